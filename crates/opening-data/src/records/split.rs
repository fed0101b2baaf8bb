//! Splits a text into JSON records, whether it is an array, JSON Lines or a single object.

use std::path::Path;

use serde_json::Value;
use serde_json::value::RawValue;

use crate::fields::Fields;
use crate::{Error, Result, limits};

const CUT_OFF: &str = "the JSON ends early: the file is cut off";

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
        serde_json::from_str(self.json).map_err(|cause| self.syntax_error(&cause))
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

    fn syntax_error(&self, error: &serde_json::Error) -> Error {
        if error.is_eof() {
            return self.error(CUT_OFF);
        }
        if !self.json.starts_with(['{', '[']) {
            let start: String = self.json.chars().take_while(|&c| c != '\n').take(40).collect();
            return self.error(format!("not valid JSON: {:?}", start.trim_end()));
        }
        let message = error.to_string();
        let what = message.split(" at line ").next().unwrap_or_default();
        if what.starts_with("recursion limit") {
            return self.error(format!("is nested past the limit of {} levels", limits::NESTING));
        }
        // The parser counts lines from the start of the record, not of the file.
        let line = self.line + error.line().saturating_sub(1);
        let text = self.json.split('\n').nth(error.line().saturating_sub(1)).unwrap_or_default();
        let before = text.floor_char_boundary(error.column().saturating_sub(20));
        let near = String::from_iter(text[before..].chars().take(40));
        self.error(format!("not valid JSON: {what} on line {line}, near {:?}", near.trim()))
    }
}

/// The records of `text`. After a broken one, a file of lines goes on with the next.
pub(crate) fn split<'a>(path: &'a Path, text: &'a str) -> Splitter<'a> {
    let mut rest = without_title(text);
    if text[..text.len() - rest.len()].contains("```") {
        rest = rest.trim_end().trim_end_matches('`');
    }
    Splitter { path, uncounted: text, rest, line: 1, number: 0, in_array: false }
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
}

impl<'a> Splitter<'a> {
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

    /// Goes on near the line where parsing stopped, so that no text is parsed again and again.
    fn skip_broken(&mut self, stopped_on: usize) {
        let passed = self.rest.split_inclusive('\n').take(stopped_on.saturating_sub(3));
        let rest = &self.rest[passed.map(str::len).sum()..];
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
        let window = &self.rest[..self.rest.floor_char_boundary(limits::RECORD_BYTES)];
        match serde_json::Deserializer::from_str(window).into_iter::<&RawValue>().next()? {
            Ok(value) => {
                let record = self.record(value.get().len());
                self.rest = &self.rest[record.json.len()..];
                Some(Ok(record))
            }
            Err(cause) => {
                let record = self.record(window.len());
                let error = match cause.is_eof() && window.len() < self.rest.len() {
                    true => record.error(super::too_large()),
                    false => record.syntax_error(&cause),
                };
                self.skip_broken(cause.line());
                Some(Err(error))
            }
        }
    }
}
