//! Text and images in order, as all the layouts of records write them.

use serde_json::Value;

use super::{Unread, markdown};
use crate::fields::{Fields, wrong_kind};
use crate::{StepRecord, limits};

pub(super) const IMAGE_PLACEHOLDER: &str = "<image>";
pub(super) const IMAGE_FIELDS: [&str; 5] =
    ["image", "images", "image_path", "image_paths", "image_url"];
const TEXT_KINDS: [&str; 3] = ["text", "input_text", "output_text"];
const IMAGE_KINDS: [&str; 4] = ["image", "image_url", "input_image", "output_image"];

/// Steps being put together from parts.
#[derive(Default)]
pub(super) struct Steps(Vec<StepRecord>);

impl Steps {
    /// Starts a step, unless the text is blank.
    pub(super) fn text(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.0.push(StepRecord::new(text, None));
        }
    }

    /// Gives the image to the text before it, or a step of its own where that has one.
    pub(super) fn image(&mut self, path: impl Into<String>) {
        match self.0.last_mut() {
            Some(step) if step.image.is_none() => step.image = Some(path.into()),
            _ => self.0.push(StepRecord::new("", Some(path.into()))),
        }
    }

    /// A text with a list of images. They take the places of its `<image>` placeholders where it
    /// has one for each, and otherwise follow it.
    pub(super) fn text_with_images(&mut self, text: &str, paths: Vec<String>) {
        if paths.is_empty() || text.matches(IMAGE_PLACEHOLDER).count() != paths.len() {
            self.text(text);
            return paths.into_iter().for_each(|path| self.image(path));
        }
        let mut paths = paths.into_iter();
        for piece in text.split(IMAGE_PLACEHOLDER) {
            self.text(piece.trim());
            paths.next().into_iter().for_each(|path| self.image(path));
        }
    }

    /// Adds an answer, which is Markdown or a list, and the images that are listed beside it.
    pub(super) fn answer(
        &mut self,
        answer: &Value,
        paths: Vec<String>,
        name: &str,
        unread: &mut Unread,
    ) -> Result<(), String> {
        match answer {
            Value::String(text) if !paths.is_empty() && text.contains(IMAGE_PLACEHOLDER) => {
                self.text_with_images(text, paths);
                return Ok(());
            }
            Value::String(text) => markdown::add_steps(self, text, unread),
            Value::Null => {}
            list => self.list(list, name, unread)?,
        }
        // A list beside Markdown often repeats the images that it shows.
        let shown = std::collections::HashSet::<String>::from_iter(
            self.0.iter().filter_map(|step| step.image.clone()),
        );
        paths.into_iter().filter(|path| !shown.contains(path)).for_each(|path| self.image(path));
        Ok(())
    }

    /// Adds a list of steps, of typed parts, of `[kind, value]` pairs or of texts.
    pub(super) fn list(
        &mut self,
        list: &Value,
        name: &str,
        unread: &mut Unread,
    ) -> Result<(), String> {
        let items = crate::fields::list(list, &format!("`{name}`"))?;
        for (at, item) in items.iter().enumerate() {
            self.item(item, unread).map_err(|cause| format!("{name} step {}: {cause}", at + 1))?;
            self.within_limit(name)?;
        }
        Ok(())
    }

    fn item(&mut self, item: &Value, unread: &mut Unread) -> Result<(), String> {
        match (item, item.as_array().map(Vec::as_slice)) {
            (Value::String(text), _) => {
                self.text(text);
                Ok(())
            }
            (_, Some([Value::String(kind), value])) => self.part(kind, value, unread),
            _ => self.object(Fields::of(item, "the step")?, unread),
        }
    }

    fn object(&mut self, fields: Fields<'_>, unread: &mut Unread) -> Result<(), String> {
        let kind = fields.get("type").and_then(Value::as_str);
        let is_whole_step = fields.get("text").is_some() && fields.get("image").is_some();
        let Some(kind) = kind.filter(|_| !is_whole_step) else { return self.step(fields, unread) };
        let holders: &[&'static str] = if is_one_of(kind, &IMAGE_KINDS) {
            &["image", "image_url", "image_path", "url", "path", "content", "value"]
        } else if is_one_of(kind, &TEXT_KINDS) {
            &["text", "content", "value"]
        } else if fields.raw("image").is_some() {
            return self.step(fields, unread);
        } else {
            return self.part(kind, &Value::Null, unread);
        };
        let absent = || format!("is of the type {kind:?}, and has no `{}`", holders[0]);
        let (holder, value) = fields.first(holders).ok_or_else(absent)?;
        unread.others(fields, &[&[holder]]);
        self.part(kind, value, unread)
    }

    fn part(&mut self, kind: &str, value: &Value, unread: &mut Unread) -> Result<(), String> {
        if is_one_of(kind, &TEXT_KINDS) {
            self.text(text_of(value, "its text")?);
        } else if is_one_of(kind, &IMAGE_KINDS) {
            image_paths(value)?.into_iter().for_each(|path| self.image(path));
        } else {
            unread.add(format!("a part of the type {:?}", format!("{kind:.40}")));
        }
        Ok(())
    }

    /// A step stays one step, with its text as it is.
    fn step(&mut self, fields: Fields<'_>, unread: &mut Unread) -> Result<(), String> {
        let images = fields.first(&IMAGE_FIELDS);
        if fields.raw("text").is_none() && images.is_none() {
            return Err("has neither `text` nor `image`".into());
        }
        let text = text_of(fields.get("text").unwrap_or(&Value::Null), "`text`")?;
        let (image_field, images) = images.unwrap_or(("image", &Value::Null));
        unread.others(fields, &[&["text", image_field]]);
        let mut paths = image_paths(images)?.into_iter();
        self.0.push(StepRecord::new(text, paths.next()));
        paths.for_each(|path| self.image(path));
        Ok(())
    }

    fn within_limit(&self, name: &str) -> Result<(), String> {
        if self.0.len() > limits::STEPS {
            return Err(format!("`{name}` is over the limit of {} steps", limits::STEPS));
        }
        Ok(())
    }

    pub(super) fn finish(self, name: &str) -> Result<Vec<StepRecord>, String> {
        self.within_limit(name).map(|()| self.0)
    }
}

/// The steps of the field `name`, or `None` where it is absent or null. A text is Markdown.
pub(super) fn answer_in(
    record: Fields<'_>,
    name: &str,
    unread: &mut Unread,
) -> Result<Option<Vec<StepRecord>>, String> {
    let Some(answer) = record.get(name) else { return Ok(None) };
    let mut steps = Steps::default();
    steps.answer(answer, Vec::new(), name, unread)?;
    steps.finish(name).map(Some)
}

/// The steps of the prompt in the field `name`. A text is taken as it is: a question about
/// Markdown or HTML may well hold an image's syntax.
pub(super) fn prompt_in(
    record: Fields<'_>,
    name: &str,
    paths: Vec<String>,
    unread: &mut Unread,
) -> Result<Vec<StepRecord>, String> {
    let mut steps = Steps::default();
    match record.get(name).unwrap_or(&Value::Null) {
        list @ Value::Array(_) => {
            steps.list(list, name, unread)?;
            steps.text_with_images("", paths);
        }
        text => steps.text_with_images(text_of(text, &format!("`{name}`"))?, paths),
    }
    if steps.0.is_empty() { Err(crate::fields::missing(name)) } else { steps.finish(name) }
}

/// The paths or data URLs in a field: none, one, a list, or objects such as `{"url": …}`.
pub(super) fn image_paths(value: &Value) -> Result<Vec<String>, String> {
    match value {
        Value::Null => Ok(Vec::new()),
        Value::String(path) if path.trim().is_empty() => Ok(Vec::new()),
        Value::String(path) => Ok(vec![path.trim().into()]),
        Value::Number(number) => Ok(vec![number.to_string()]),
        Value::Array(items) => {
            Ok(items.iter().map(image_paths).collect::<Result<Vec<_>, _>>()?.concat())
        }
        _ => {
            let holder = Fields::of(value, "")
                .ok()
                .and_then(|image| image.first(&["url", "image_url", "path", "image"]));
            let (_, inner) =
                holder.ok_or_else(|| wrong_kind("an image", value, "a path or a data URL"))?;
            image_paths(inner)
        }
    }
}

fn text_of<'a>(value: &'a Value, what: &str) -> Result<&'a str, String> {
    match value {
        Value::Null => Ok(""),
        _ => value.as_str().ok_or_else(|| wrong_kind(what, value, "text")),
    }
}

fn is_one_of(kind: &str, kinds: &[&str]) -> bool {
    kinds.iter().any(|known| kind.trim().eq_ignore_ascii_case(known))
}
