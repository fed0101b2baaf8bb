//! JSON as Python's `json.dump` writes it: `NaN` and the infinities are read, as null.

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use serde_json::{Map, Value};

use crate::limits;

/// The most values in one record. Each takes far more memory than its shortest text.
const MOST_VALUES: usize = limits::RECORD_BYTES / 2;

/// Why some text is not a JSON value.
pub(super) enum Fault {
    /// The text ends inside the value.
    CutOff,
    /// An escape holds one half of a surrogate pair.
    HalfCharacter,
    TooDeep,
    TooManyValues,
    /// What else is wrong, and at which byte.
    Syntax(String, usize),
}

impl From<JiterError> for Fault {
    fn from(error: JiterError) -> Self {
        use JsonErrorType::*;
        match error.error_type {
            JiterErrorType::JsonError(
                EofWhileParsingList
                | EofWhileParsingObject
                | EofWhileParsingString
                | EofWhileParsingValue,
            ) => Self::CutOff,
            JiterErrorType::JsonError(
                LoneLeadingSurrogateInHexEscape | UnexpectedEndOfHexEscape,
            ) => Self::HalfCharacter,
            JiterErrorType::JsonError(RecursionLimitExceeded) => Self::TooDeep,
            other => Self::Syntax(other.to_string(), error.index),
        }
    }
}

/// The bytes that the first value of `text` takes.
pub(super) fn length(text: &str) -> Result<usize, Fault> {
    let mut parser = Parser::new(text).tokens;
    parser.next_skip()?;
    Ok(parser.current_index())
}

/// The first value of `text`.
pub(super) fn value(text: &str) -> Result<Value, Fault> {
    Parser::new(text).next_value(0)
}

/// The fields of a broken object that come before its fault.
pub(super) fn leading_fields(text: &str) -> Value {
    let mut fields = Map::new();
    _ = Parser::new(text).fill_object(&mut fields, 0);
    Value::Object(fields)
}

/// Where the brackets that `text` opens with close, for a value that the parser stops inside.
pub(super) fn bracketed_length(text: &str) -> Option<usize> {
    let (mut depth, mut in_string) = (0_usize, false);
    let mut bytes = text.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => in_string = !in_string,
            b'{' | b'[' if !in_string => depth += 1,
            b'}' | b']' if !in_string && depth == 1 => return Some(at + 1),
            b'}' | b']' if !in_string => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

struct Parser<'a> {
    tokens: Jiter<'a>,
    values: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self { tokens: Jiter::new(text.as_bytes()).with_allow_inf_nan(), values: 0 }
    }

    fn next_value(&mut self, depth: usize) -> Result<Value, Fault> {
        let kind = self.tokens.peek()?;
        self.value_of_kind(kind, depth)
    }

    fn value_of_kind(&mut self, kind: Peek, depth: usize) -> Result<Value, Fault> {
        self.values += 1;
        if self.values > MOST_VALUES {
            return Err(Fault::TooManyValues);
        }
        Ok(match kind {
            Peek::Array | Peek::Object if depth >= limits::NESTING => return Err(Fault::TooDeep),
            Peek::Null => self.tokens.known_null().map(|()| Value::Null)?,
            Peek::True | Peek::False => self.tokens.known_bool(kind)?.into(),
            Peek::String => self.tokens.known_str()?.into(),
            Peek::Array => {
                let (mut items, mut next) = (Vec::new(), self.tokens.known_array()?);
                while let Some(kind) = next {
                    items.push(self.value_of_kind(kind, depth + 1)?);
                    next = self.tokens.array_step()?;
                }
                items.into()
            }
            Peek::Object => {
                let mut fields = Map::new();
                self.fill_object(&mut fields, depth)?;
                fields.into()
            }
            // What has no finite value is no JSON number, and so becomes null.
            _ => serde_json::from_slice(self.tokens.known_number_bytes(kind)?).unwrap_or_default(),
        })
    }

    fn fill_object(&mut self, fields: &mut Map<String, Value>, depth: usize) -> Result<(), Fault> {
        let mut next = self.tokens.next_object()?.map(str::to_owned);
        while let Some(key) = next {
            fields.insert(key, self.next_value(depth + 1)?);
            next = self.tokens.next_key()?.map(str::to_owned);
        }
        Ok(())
    }
}
