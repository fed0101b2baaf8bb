//! Fields that no layout reads and that may hold a part of a question or an answer.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::fields::{Fields, letters};

/// Parts of the names that people give to fields of content.
const CONTENT_WORDS: [&str; 19] = [
    "answer",
    "caption",
    "choice",
    "content",
    "context",
    "gold",
    "image",
    "img",
    "input",
    "instruction",
    "option",
    "output",
    "photo",
    "picture",
    "prompt",
    "question",
    "reference",
    "response",
    "text",
];
/// Endings of the names of fields that describe content, such as `question_id` and `image_size`.
const DESCRIPTIVE_ENDINGS: [&str; 7] = ["id", "type", "size", "format", "model", "source", "count"];
/// A text of this many bytes is more than a label, whatever its field is called.
const PROSE_BYTES: usize = 200;
const IMAGE_EXTENSIONS: [&str; 10] =
    ["png", "jpg", "jpeg", "webp", "gif", "bmp", "avif", "tif", "tiff", "svg"];

/// What one record holds that looks like content and was not read.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unread(BTreeSet<String>);

impl Unread {
    pub(super) fn add(&mut self, what: impl Into<String>) {
        self.0.insert(what.into());
    }

    /// Notes the fields besides the `known` ones that look like content.
    pub(super) fn others(&mut self, record: Fields<'_>, known: &[&[&str]]) {
        for (name, value) in record.iter() {
            let mut known = known.iter().copied().flatten();
            let is_known = known.any(|known| name.trim().eq_ignore_ascii_case(known));
            if !is_known && looks_like_content(name, value) {
                self.add(format!("the field `{name:.80}`"));
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &String> {
        self.0.iter()
    }
}

fn looks_like_content(name: &str, value: &Value) -> bool {
    // A table's columns carry their place after their heading.
    let name = letters(name.split(" (column").next().unwrap_or(name));
    let has_content_name = CONTENT_WORDS.iter().any(|word| name.contains(word))
        && !DESCRIPTIVE_ENDINGS.iter().any(|ending| name.ends_with(ending));
    has_text(value, &|text| {
        let is_filled = !text.trim().is_empty() && text.trim().parse::<f64>().is_err();
        (has_content_name && is_filled)
            || text.len() >= PROSE_BYTES
            || text.starts_with("data:image")
            || is_image_name(text)
    })
}

fn has_text(value: &Value, fits: &impl Fn(&str) -> bool) -> bool {
    match value {
        Value::String(text) => fits(text),
        Value::Array(items) => items.iter().any(|item| has_text(item, fits)),
        Value::Object(fields) => fields.values().any(|field| has_text(field, fits)),
        _ => false,
    }
}

pub(crate) fn is_image_name(name: &str) -> bool {
    let extension = name.trim().rsplit_once('.').map_or("", |(_, extension)| extension);
    IMAGE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
