//! The judges that run on this machine, on ONNX Runtime.

pub(crate) mod builtin;
mod memo;
mod shrink;
mod signal_scorer;
pub(crate) mod trained;
mod vlm;

pub use builtin::BuiltinJudge;
pub use builtin::v2::{Contender, Picture, Reading, Request, Sentence, Signal};
pub use opening_onnx::{Device, Embedding, LoadProgress, ModelOptions, PixelBudget, Precision};
pub use opening_onnx::{Diagnosis, Error as ModelError, Finding, Status};
pub use opening_onnx::{environment, use_environment};
pub use signal_scorer::SignalScorer;
pub use trained::TrainedJudge;
pub use vlm::VlmJudge;

use crate::{ErrorKind, Judge, JudgeError, JudgeOptions, JudgeSpec};

/// The settings of the local judges.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LocalOptions {
    /// Precision, device, threads and cache.
    pub model: ModelOptions,
    /// The most pixels that Qwen2-VL sees of an image.
    pub max_pixels: PixelBudget,
}

/// What this machine has of ONNX Runtime, of devices and of the judges' models. It downloads nothing.
pub fn diagnose(options: &LocalOptions) -> Result<Diagnosis, JudgeError> {
    let [siglip, sentences] = builtin::encoders::MULTILINGUAL_MODELS;
    let models = [siglip, sentences, vlm::INTJUDGE];
    Ok(opening_onnx::diagnose(&models, &options.model)?)
}

pub(crate) fn load(spec: &JudgeSpec, options: &JudgeOptions) -> Result<Box<dyn Judge>, JudgeError> {
    let prompt = || Ok::<_, JudgeError>(options.local_prompt()?.unwrap_or_default());
    Ok(match spec {
        JudgeSpec::IntJudge => Box::new(VlmJudge::intjudge(prompt()?, &options.local)?),
        JudgeSpec::Local(file) if TrainedJudge::is_file_name(file) => {
            if options.prompt.is_some() || options.official.is_some() {
                return Err(JudgeError::fatal("a trained judge reads no prompt"));
            }
            Box::new(TrainedJudge::load(file, &options.local)?)
        }
        JudgeSpec::Local(source) => Box::new(VlmJudge::load(source, prompt()?, &options.local)?),
        _ => Box::new(load_builtin(spec, &options.local)?),
    })
}

pub(crate) fn load_builtin(
    spec: &JudgeSpec,
    options: &LocalOptions,
) -> Result<BuiltinJudge, JudgeError> {
    match spec {
        JudgeSpec::Builtin1 => BuiltinJudge::load_version_1(options),
        _ => BuiltinJudge::load(options),
    }
}

impl From<opening_onnx::Error> for JudgeError {
    fn from(error: opening_onnx::Error) -> Self {
        let kind = match error {
            opening_onnx::Error::Input(_) => ErrorKind::BadInput,
            // Such as memory running out on one large battle.
            opening_onnx::Error::Inference(_) => ErrorKind::Transient,
            _ => ErrorKind::Fatal,
        };
        Self::new(kind, error)
    }
}

/// An error of the model about one image, with the image's name.
fn about(image: &opening_data::Image) -> impl FnOnce(opening_onnx::Error) -> JudgeError {
    move |error| {
        let error = JudgeError::from(error);
        JudgeError::new(error.kind, format!("{image}: {error}"))
    }
}
