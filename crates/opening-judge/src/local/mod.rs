//! The judges that run on this machine, on ONNX Runtime.

pub(crate) mod builtin;
mod cores;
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
    /// Precision, device, threads and cache. Without a precision, version 2 of the built-in judge
    /// and SmolVLM run in int8 on a CPU.
    pub model: ModelOptions,
    /// The most pixels that Qwen2-VL sees of an image.
    pub max_pixels: PixelBudget,
    /// For a judge that was tuned with LLaMA-Factory, the `image_max_pixels` of its training.
    /// Images then take the same tokens as they did there.
    pub image_max_pixels: PixelBudget,
    /// Keeps small models in f32 where no precision is given, as a run that began so needs.
    pub(crate) keeps_f32: bool,
}

impl LocalOptions {
    /// The options of the models in which the exam shows no loss at int8, which is then their
    /// default.
    fn model_in_int8(&self) -> ModelOptions {
        let mut model = self.model.clone();
        if !self.keeps_f32 {
            model.int8_by_default = &["siglip", "bert", "idefics3"];
        }
        model
    }
}

/// What this machine has of ONNX Runtime, of devices and of the judges' models. It downloads
/// nothing.
///
/// # Errors
///
/// Fails where the cache folders cannot be found.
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
