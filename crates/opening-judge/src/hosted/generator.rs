use opening_data::internal::json_in_reply;
use opening_data::{Content, Hasher, Image};
use opening_openai::ImageRequest;
use serde_json::{Map, Value};

use super::model_reply::{ModelReply, review_failure};
use super::schema::Schema;
use super::{HostedModel, turn};
use crate::{
    Drawing, ErrorKind, Generator, Identity, JudgeError, Script, ScriptStep, Stage, Usage,
};

/// Twice what any gold answer of OpenING has. It bounds what one runaway reply can cost.
const MAX_IMAGES: usize = 20;
/// About what five steps take, each with a paragraph and a description of its image.
const TOKENS_PER_SCRIPT: u32 = 700;

const ROLE: &str = "You answer a question with a sequence of steps, each some text and usually an \
    image after it. You write the text, and an illustrator draws each image from your description \
    alone, seeing neither the question nor the other steps. So make every description complete in \
    itself, and repeat the look of recurring people, objects and style word for word. Give as many \
    steps as the question asks for, or else as few as answer it well, and at most ten.";
const WITH_REFERENCE: &str = "\nThe reference is a good answer to the same question. Learn from its \
    facts and structure, and write an answer of your own.";
const REQUEST: &str = "\nReply with JSON of this form and nothing else, with null for the \
    image_prompt of a step that needs no image:\n{\"steps\": [{\"text\": \"…\", \"image_prompt\": \"…\"}]}";

/// A language model that writes the steps, and an image model that draws them.
#[derive(Debug)]
pub struct HostedGenerator {
    language_model: Option<HostedModel>,
    image_model: Option<HostedModel>,
    image_body: Map<String, Value>,
}

impl HostedGenerator {
    /// A generator with either stage or both.
    pub fn new(language_model: Option<HostedModel>, image_model: Option<HostedModel>) -> Self {
        Self { language_model, image_model, image_body: Map::new() }
    }

    /// Adds fields to every image request, such as `size` or `quality`.
    #[must_use]
    pub fn with_image_body(self, image_body: Map<String, Value>) -> Self {
        Self { image_body, ..self }
    }

    fn model(&self, stage: Stage) -> Result<&HostedModel, JudgeError> {
        let (model, kind) = match stage {
            Stage::Writing => (&self.language_model, "language"),
            Stage::Drawing => (&self.image_model, "image"),
        };
        let missing = || JudgeError::fatal(format!("the generator has no {kind} model"));
        model.as_ref().ok_or_else(missing)
    }
}

impl Generator for HostedGenerator {
    fn identity(&self, stage: Stage) -> Option<Identity> {
        let model = self.model(stage).ok()?;
        let prompt =
            Hasher::new("writing layout 1").part(ROLE).part(WITH_REFERENCE).part(REQUEST).finish();
        Some(match stage {
            Stage::Writing => model.chat_identity().with("prompt", prompt),
            Stage::Drawing => {
                model.bare_identity().with("image", Value::from(self.image_body.clone()))
            }
        })
    }

    fn write(&self, input: &Content, reference: Option<&Content>) -> Result<Script, JudgeError> {
        let turn = match reference {
            None => turn::sections(&[("QUESTION", input)], REQUEST),
            Some(reference) => turn::sections(
                &[("QUESTION", input), ("REFERENCE", reference)],
                &format!("{WITH_REFERENCE}{REQUEST}"),
            ),
        };
        let step = Schema::closed_object([
            ("text", Schema::of_type("string")),
            ("image_prompt", Schema::of_type(["string", "null"])),
        ]);
        let language_model = self.model(Stage::Writing)?;
        let mut request = language_model.request(ROLE, turn)?;
        request.schema =
            language_model.structured(Schema::closed_object([("steps", Schema::list(step))]));
        request.likely_reply_tokens = TOKENS_PER_SCRIPT;
        script(language_model.chat(&request)?)
    }

    fn review_writing(&self, failure: JudgeError) -> Option<Result<Script, JudgeError>> {
        let sent = self.language_model.as_ref()?.text_of(ROLE, Vec::new());
        review_failure(&sent, sent.sampling.max_tokens, failure, script)
    }

    fn try_drawing(&self) -> Result<Usage, JudgeError> {
        match &self.image_model {
            Some(image_model) if image_model.options.ledger.is_live() => {
                match self.draw(ImageRequest::HARMLESS_PROMPT) {
                    Ok(drawing) => Ok(drawing.usage),
                    // Only a model that is there refuses.
                    Err(error) if error.kind == ErrorKind::Refused => Ok(error.usage),
                    Err(error) => {
                        let cause = format!(
                            "{} cannot draw, so no script was written: {error}",
                            image_model.name()
                        );
                        Err(JudgeError { kind: ErrorKind::Fatal, cause, ..error })
                    }
                }
            }
            _ => Ok(Usage::default()),
        }
    }

    fn draw(&self, prompt: &str) -> Result<Drawing, JudgeError> {
        let (bytes, usage) = self.model(Stage::Drawing)?.draw(prompt, &self.image_body)?;
        let image = Image::from_bytes(bytes);
        match image.decode() {
            Ok(_) => Ok(Drawing { image, usage }),
            Err(cause) => {
                Err(JudgeError { usage, ..JudgeError::new(ErrorKind::Unparsable, cause) })
            }
        }
    }

    fn concurrency(&self, stage: Stage) -> usize {
        self.model(stage).map_or(1, |model| model.capacity().concurrency)
    }
}

fn script(reply: ModelReply) -> Result<Script, JudgeError> {
    match steps_in(&reply.text) {
        Ok(steps) => Ok(Script { steps, usage: reply.usage }),
        Err(cause) => Err(reply.unparsable(cause)),
    }
}

fn steps_in(reply: &str) -> Result<Vec<ScriptStep>, String> {
    let found = json_in_reply(reply);
    let lists = found.iter().filter_map(|json| field(json, "steps").unwrap_or(json).as_array());
    let steps = match Vec::from_iter(lists.filter(|list| list.iter().any(Value::is_object)))[..] {
        [steps] => steps,
        [] => return Err("the reply holds no JSON list of steps".into()),
        _ => return Err("the reply holds more than one list of steps".into()),
    };
    let step = |(number, step): (usize, &Value)| {
        let text = |name| match field(step, name) {
            None | Some(Value::Null) => Ok(None),
            Some(Value::String(text)) => Ok(Some(text.trim().to_owned()).filter(|t| !t.is_empty())),
            Some(_) => Err(format!("`{name}` of step {number} is not text")),
        };
        // Under another key, the image would be lost without a word.
        let mut keys = step.as_object().into_iter().flatten().map(|(key, _)| key.to_lowercase());
        if let Some(key) = keys.find(|key| key.contains("image") && key != "image_prompt") {
            return Err(format!("step {number} has `{key}`, where `image_prompt` is expected"));
        }
        match (text("text")?, text("image_prompt")?) {
            (None, None) => Err(format!("step {number} has neither `text` nor `image_prompt`")),
            (Some(text), _) if text == "…" => Err("the reply repeats the form".into()),
            (text, image_prompt) => Ok(ScriptStep { text: text.unwrap_or_default(), image_prompt }),
        }
    };
    let steps = (1..).zip(steps).map(step).collect::<Result<Vec<_>, _>>()?;
    let images = steps.iter().filter(|step| step.image_prompt.is_some()).count();
    if images > MAX_IMAGES || steps.len() > opening_data::limits::STEPS {
        return Err(format!("{} steps with {images} images are too many", steps.len()));
    }
    Ok(steps)
}

fn field<'a>(json: &'a Value, name: &str) -> Option<&'a Value> {
    json.as_object()?.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
}
