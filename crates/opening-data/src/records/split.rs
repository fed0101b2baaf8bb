//! Splits a text into JSON records, whether it is an array, JSON Lines or a single object.

use std::path::Path;

use serde_json::Value;

use super::json::{self, Fault};
use crate::fields::Fields;
use crate::{Error, Result, limits};

const CUT_OFF: &str = "the JSON ends early: the file is cut off";
const HALF_CHARACTER: &str = "its text holds half a character (a lone surrogate such as \\ud83d), \
                              as when a text is cut inside an emoji";

/// Whether the text starts as JSON does. A title such as `[draft] Votes` does not.
pub(crate) fn starts_as_json(text: &str) -> bool {
    let text = text.trim_start();
    let inside = text.strip_prefix('[').map(str::trim_start);
    text.starts_with('{') || inside.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

/// The text from its first record on. A line that could be a part of a record is never a title, so
/// a file that has lost its start is still an error.
pub(crate) fn without_title(text: &str) -> &str {
    let mut rest = text;
    for line in text.split_inclusive(['\n', '\r']).take(2 * limits::TITLE_LINES) {
        if starts_as_json(rest) {
            return rest;
        }
        if line.contains(['{', '}']) || line.contains("\":") {
            break;
        }
        rest = &rest[line.len()..];
    }
    text
}

/// One record's text and its place in the file.
pub(crate) struct Record<'a> {
    path: &'a Path,
    number: usize,
    line: usize,
    json: &'a str,
}

impl Record<'_> {
    pub(crate) fn value(&self) -> Result<Value> {
        json::value(self.json).map_err(|fault| self.fault(&fault))
    }

    /// What can be read of a record that has no [`value`](Self::value).
    pub(crate) fn leading_fields(&self) -> Value {
        json::leading_fields(self.json)
    }

    pub(crate) fn parse<T>(
        &self,
        parse: impl FnOnce(Fields<'_>) -> Result<T, String>,
    ) -> Result<T> {
        Fields::of(&self.value()?, "the record").and_then(parse).map_err(|cause| self.error(cause))
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> Error {
        let Self { path, number, line, .. } = *self;
        Error::Record { path: path.into(), record: number, line, cause: cause.into() }
    }

    fn fault(&self, fault: &Fault) -> Error {
        self.error(match fault {
            Fault::CutOff => CUT_OFF.into(),
            Fault::HalfCharacter => HALF_CHARACTER.into(),
            Fault::TooDeep => format!("is nested past the limit of {} levels", limits::NESTING),
            Fault::TooManyValues => super::too_large(limits::RECORD_BYTES) + ", long texts aside",
            Fault::Syntax(..) if !self.json.starts_with(['{', '[']) => {
                let start: String = self.json.chars().take_while(|&c| c != '\n').take(40).collect();
                format!("not valid JSON: {:?}", start.trim_end())
            }
            Fault::Syntax(what, at) => {
                let before = &self.json[..self.json.floor_char_boundary(*at)];
                let line = self.line + before.matches('\n').count();
                let line_start = before.rfind('\n').map_or(0, |end| end + 1);
                let from = self.json.floor_char_boundary(at.saturating_sub(20)).max(line_start);
                let near = self.json[from..].chars().take_while(|&c| c != '\n').take(40);
                format!(
                    "not valid JSON: {what} on line {line}, near {:?}",
                    String::from_iter(near).trim()
                )
            }
        })
    }
}

/// The records of `text`. After a broken one, a file of lines goes on with the next.
pub(crate) fn split<'a>(path: &'a Path, text: &'a str) -> Splitter<'a> {
    let mut rest = without_title(text);
    if text[..text.len() - rest.len()].contains("```") {
        rest = rest.trim_end().trim_end_matches('`');
    }
    let limit = limits::RECORD_BYTES;
    Splitter { path, uncounted: text, rest, line: 1, number: 0, in_array: false, limit }
}

pub(crate) struct Splitter<'a> {
    path: &'a Path,
    /// The text from the last record on, whose lines are not in `line` yet.
    uncounted: &'a str,
    /// Where the next record is looked for.
    rest: &'a str,
    line: usize,
    number: usize,
    in_array: bool,
    /// The most bytes in a record.
    limit: usize,
}

impl<'a> Splitter<'a> {
    /// For records that may hold their images.
    pub(crate) fn of_answers(self) -> Self {
        Self { limit: limits::ANSWER_BYTES, ..self }
    }

    /// The record in the next `length` bytes.
    fn record(&mut self, length: usize) -> Record<'a> {
        let passed;
        let start = self.rest.as_ptr().addr() - self.uncounted.as_ptr().addr();
        (passed, self.uncounted) = self.uncounted.split_at(start);
        self.line += passed.bytes().filter(|&byte| byte == b'\n').count();
        self.number += 1;
        Record { path: self.path, number: self.number, line: self.line, json: &self.rest[..length] }
    }

    /// Moves past brackets and separators. Files joined with `cat` have a mark at each seam.
    fn skip_to_record(&mut self) {
        loop {
            let is_gap = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | ',');
            self.rest = self.rest.trim_start_matches(is_gap);
            let bracket = if self.in_array { ']' } else { '[' };
            let Some(rest) = self.rest.strip_prefix(bracket) else { return };
            (self.rest, self.in_array) = (rest, !self.in_array);
        }
    }

    /// Goes on near where parsing stopped, so that no text is parsed again and again. A record
    /// that was cut short may have swallowed the next, which is why it backs up two lines.
    fn skip_broken(&mut self, stopped_at: usize) {
        let parsed = &self.rest[..self.rest.floor_char_boundary(stopped_at)];
        let rest = &self.rest[parsed.rmatch_indices('\n').nth(2).map_or(0, |(at, _)| at + 1)..];
        let next = rest.find("\n{").filter(|_| !self.in_array);
        (self.rest, self.in_array) = (&rest[next.unwrap_or(rest.len())..], false);
    }
}

impl<'a> Iterator for Splitter<'a> {
    type Item = Result<Record<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_to_record();
        if self.rest.is_empty() {
            return std::mem::take(&mut self.in_array).then(|| Err(self.record(0).error(CUT_OFF)));
        }
        let window = &self.rest[..self.rest.floor_char_boundary(self.limit)];
        let length = json::length(window).or_else(|fault| match fault {
            // These records are whole, so each fails alone, when its value is asked for.
            Fault::HalfCharacter | Fault::TooDeep => {
                json::bracketed_length(window).ok_or(Fault::CutOff)
            }
            other => Err(other),
        });
        match length {
            Ok(length) => {
                let record = self.record(length);
                self.rest = &self.rest[length..];
                Some(Ok(record))
            }
            Err(fault) => {
                let record = self.record(window.len());
                let error = match fault {
                    Fault::CutOff if window.len() < self.rest.len() => {
                        record.error(super::too_large(self.limit))
                    }
                    _ => record.fault(&fault),
                };
                self.skip_broken(if let Fault::Syntax(_, at) = fault { at } else { window.len() });
                Some(Err(error))
            }
        }
    }
}
