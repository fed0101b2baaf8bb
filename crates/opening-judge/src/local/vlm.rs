//! IntJudge, and any other vision-language model asked the same question.

use std::path::Path;

use opening_data::{Hasher, Image, Probabilities};
use opening_onnx::{Chat, EncodedImage, ImageSize, Part as Piece, PixelBudget, Tokens, Vlm};

use super::cores::Cores;
use super::memo::Memo;
use super::shrink::Limits;
use super::{LocalOptions, about};
use crate::{ErrorKind, Identity, Judge, JudgeError, Judgement, Pair, Part, Prompt, Standing};

pub(super) const INTJUDGE: &str = "IntJudge/IntJudge";
/// With less than this on the four labels together, the model is saying something else.
const LEAST_LABEL_MASS: f64 = 0.1;
const IMAGE_CACHE_BYTES: usize = 512 << 20;

/// Asks Qwen2-VL or SmolVLM which answer is better, and reads the four labels' probabilities
/// without generating.
///
/// ```no_run
/// use opening_data::Content;
/// use opening_judge::local::{LocalOptions, VlmJudge};
/// use opening_judge::{Judge, Pair, Prompt};
///
/// let judge = VlmJudge::intjudge(Prompt::default(), &LocalOptions::default())?;
/// let [input, a, b] = ["How do I brew tea?", "Steep it.", "No."].map(Content::text);
/// println!("{}", judge.judge_one(Pair::new(&input, &a, &b))?.winner);
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
#[derive(Debug)]
pub struct VlmJudge {
    name: String,
    is_named_after_folder: bool,
    model: Vlm,
    prompt: Prompt,
    max_pixels: PixelBudget,
    image_max_pixels: PixelBudget,
    cores: Cores,
    images: Memo<EncodedImage>,
}

/// A battle that fits the context.
struct Fitted {
    tokens: Tokens,
    sizes: Vec<ImageSize>,
    budget: PixelBudget,
    note: Option<String>,
}

impl VlmJudge {
    /// Loads the benchmark's official judge. Its name says whether `prompt` is its authors'.
    ///
    /// # Errors
    ///
    /// Fails where [`load`](Self::load) does.
    pub fn intjudge(prompt: Prompt, options: &LocalOptions) -> Result<Self, JudgeError> {
        Self::load(INTJUDGE, prompt, options)
    }

    /// Loads a Hub id or a folder, which may hold a LoRA adapter.
    ///
    /// # Errors
    ///
    /// Fails where the checkpoint cannot be fetched, is damaged or is of another kind, or the
    /// device cannot be used.
    pub fn load(source: &str, prompt: Prompt, options: &LocalOptions) -> Result<Self, JudgeError> {
        let model = Vlm::load(source, &options.model_in_int8())?;
        let model = model.with_image_max_pixels(options.image_max_pixels);
        Ok(Self {
            name: format!("{} ({})", name_of(source, &prompt), model.provenance().precision),
            is_named_after_folder: Path::new(source).is_dir(),
            model,
            prompt,
            max_pixels: options.max_pixels,
            image_max_pixels: options.image_max_pixels,
            cores: Cores::of(&options.model),
            images: Memo::new(IMAGE_CACHE_BYTES, EncodedImage::bytes),
        })
    }

    /// The tokens that the model reads for a pair, after any shrinking.
    #[doc(hidden)]
    pub fn tokens(&self, pair: Pair<'_>) -> Result<Tokens, JudgeError> {
        Ok(self.fit(pair)?.tokens)
    }

    /// The logits of the reply's first token, to compare with another implementation.
    #[doc(hidden)]
    pub fn logits(&self, pair: Pair<'_>) -> Result<Vec<f32>, JudgeError> {
        self.with_images(pair, |fitted, images| Ok(self.model.logits(&fitted.tokens, images)?))
    }

    /// Drops the images and prefixes kept from earlier battles. It changes no result.
    pub fn forget(&self) {
        self.images.clear();
        self.model.forget();
    }

    fn decide(&self, pair: Pair<'_>) -> Result<Judgement, JudgeError> {
        self.with_images(pair, |fitted, images| {
            let labels = Prompt::LABELS.map(|(_, label)| label);
            let chances = self.model.reply_probabilities(&fitted.tokens, images, &labels)?;
            let mass: f64 = chances.iter().sum();
            let probabilities = chances.try_into().ok().and_then(Probabilities::from_weights);
            let probabilities = probabilities.filter(|_| mass >= LEAST_LABEL_MASS).ok_or_else(|| {
                let cause = format!("the four labels have probability {mass:.3} together, under {LEAST_LABEL_MASS}");
                JudgeError::new(ErrorKind::Unparsable, cause)
            })?;
            let mut judgement = Judgement::from(probabilities);
            judgement.notes.extend(fitted.note.clone());
            Ok(judgement)
        })
    }

    fn with_images<T>(
        &self,
        pair: Pair<'_>,
        read: impl FnOnce(&Fitted, &[&EncodedImage]) -> Result<T, JudgeError>,
    ) -> Result<T, JudgeError> {
        let fitted = self.fit(pair)?;
        let budget = fitted.budget;
        let keyed = images_of(pair).zip(&fitted.sizes).map(|(image, size)| {
            // The budget can change the pixels even where the final size is the same.
            let how = format!("{size:?} {budget:?}");
            Ok((Hasher::new("encoded").part(image.digest()?).part(how).finish(), image))
        });
        let keyed = keyed.collect::<Result<Vec<_>, JudgeError>>()?;
        let encoded = self.images.get_all(self.cores, &keyed, |image| {
            let prepared =
                self.model.prepare_image(&image.decode()?, budget).map_err(about(image))?;
            Ok(self.model.encode_image(&prepared)?)
        });
        let encoded = encoded.into_iter().collect::<Result<Vec<_>, _>>()?;
        read(&fitted, &encoded.iter().map(AsRef::as_ref).collect::<Vec<_>>())
    }

    fn fit(&self, pair: Pair<'_>) -> Result<Fitted, JudgeError> {
        let dimensions = images_of(pair).map(|image| Ok((image, image.dimensions()?)));
        let dimensions: Vec<_> = dimensions.collect::<Result<_, JudgeError>>()?;
        let sizes_under = |budget| -> Result<Vec<ImageSize>, JudgeError> {
            let size = |&(image, sides)| self.model.image_size(sides, budget).map_err(about(image));
            dimensions.iter().map(size).collect()
        };
        let parts = [pair.input, pair.a, pair.b];
        let steps = parts.iter().flat_map(|content| &content.steps);
        let longest_step = steps.map(|step| step.text.chars().count()).max().unwrap_or(0);

        let whole = sizes_under(self.max_pixels)?;
        let mut limits = Limits::default();
        loop {
            let budget = limits.pixels.or(self.max_pixels);
            let sizes = sizes_under(budget)?;
            let [input, a, b] = parts.map(|content| limits.cut(content));
            let tokens = self.tokenize(Pair::new(&input, &a, &b), &sizes)?;
            let (length, most) = (tokens.ids().len(), self.model.context());
            if length <= most {
                return Ok(Fitted { tokens, budget, note: limits.note(sizes != whole), sizes });
            }
            let pixels = sizes.iter().map(|size| u64::from(size.width) * u64::from(size.height));
            limits = limits.tighter(pixels.max().unwrap_or(0), longest_step).ok_or_else(|| {
                let cause =
                    format!("shrunk as far as it goes, the battle has {length} tokens of {most}");
                JudgeError::new(ErrorKind::TooLong, cause)
            })?;
        }
    }

    fn tokenize(&self, pair: Pair<'_>, sizes: &[ImageSize]) -> Result<Tokens, JudgeError> {
        let parts = self.prompt.user_turn(pair);
        // What comes before answer A is shared by an instance, and before B by A's battles.
        let mut labels = ["<OUTPUT_A>:", "<OUTPUT_B>:"].into_iter().peekable();
        let (mut sizes, mut user) = (sizes.iter().copied(), Vec::new());
        for part in &parts {
            let Part::Text(text) = part else {
                user.extend(sizes.next().map(Piece::Image));
                continue;
            };
            let mut rest = text.as_str();
            while let Some(end) =
                labels.peek().and_then(|label| Some(rest.find(label)? + label.len()))
            {
                user.extend([Piece::Text(&rest[..end]), Piece::SharedSoFar]);
                rest = &rest[end..];
                labels.next();
            }
            user.push(Piece::Text(rest));
        }
        Ok(self.model.tokenize(&Chat::new(&self.prompt.system, user))?)
    }
}

fn images_of(pair: Pair<'_>) -> impl Iterator<Item = &Image> {
    pair.input.images().chain(pair.a.images()).chain(pair.b.images())
}

fn name_of(source: &str, prompt: &Prompt) -> String {
    let folder = Path::new(source).canonicalize().ok();
    let name =
        folder.as_deref().and_then(Path::file_name).map_or(source.into(), |n| n.to_string_lossy());
    let authors = Standing::of_intjudge(prompt) == Standing::Official;
    match (name.rsplit('/').next() == Some("IntJudge"), *prompt == Prompt::default()) {
        (true, _) if authors => "IntJudge".into(),
        (true, true) => "IntJudge, reworded prompt".into(),
        (true, false) => "IntJudge, custom prompt".into(),
        (false, true) => name.into(),
        (false, false) => format!("{name}, custom prompt"),
    }
}

impl Judge for VlmJudge {
    fn identity(&self) -> Identity {
        let identity = Identity::new(&self.name);
        let identity = if self.is_named_after_folder { identity.nicknamed() } else { identity };
        let identity = match self.image_max_pixels {
            Some(pixels) => identity.with("image_max_pixels", pixels),
            None => identity,
        };
        identity
            .with("model", &self.model.provenance().fingerprint)
            .with("prompt", self.prompt.digest())
            .with("max_pixels", self.max_pixels.map_or("none".into(), |most| most.to_string()))
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        pairs.iter().map(|&pair| self.decide(pair)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn intjudge_is_named_after_its_prompt() {
        let other = Prompt::new("Judge.", "Which?");
        assert_eq!(name_of(INTJUDGE, &Prompt::default()), "IntJudge, reworded prompt");
        assert_eq!(name_of(INTJUDGE, &other), "IntJudge, custom prompt");
        assert_eq!(name_of("some/model", &Prompt::default()), "some/model");
    }
}
