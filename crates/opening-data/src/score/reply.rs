//! Finds the JSON in what a language model wrote.

use serde_json::{Deserializer, Value};

use super::without_reasoning;

/// Brackets that lead nowhere before the search gives up, which keeps it linear.
const FALSE_STARTS: usize = 64;

/// Every outermost JSON object or list in a reply, whatever prose or code fence is around it.
/// Single quotes, trailing commas and line breaks inside strings are forgiven.
///
/// ```
/// let found = opening_data::internal::json_in_reply("Sure!\n```json\n{'score': 7,}\n```");
/// assert_eq!(found, [serde_json::json!({"score": 7})]);
/// ```
pub fn json_in_reply(reply: &str) -> Vec<Value> {
    let reply = without_reasoning(reply);
    let (mut rest, mut found, mut false_starts) = (reply.as_str(), Vec::new(), 0);
    while let Some(start) = rest.find(['{', '[']).filter(|_| false_starts < FALSE_STARTS) {
        let parsed = bracketed(&rest[start..]).and_then(|(json, length)| {
            Some((Deserializer::from_str(&json).into_iter().next()?.ok()?, length))
        });
        let (value, length) = parsed.unzip();
        false_starts += usize::from(value.is_none());
        found.extend::<Option<Value>>(value);
        rest = &rest[start + length.unwrap_or(1)..];
    }
    found
}

/// The text up to the bracket that closes its first, as strict JSON, and its length in `text`.
fn bracketed(text: &str) -> Option<(String, usize)> {
    let (mut json, mut depth, mut quote) = (String::new(), 0, None);
    let mut chars = text.char_indices();
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (Some(_), '\\') => match chars.next()?.1 {
                '\'' => json.push('\''),
                escaped => json.extend(['\\', escaped]),
            },
            (Some(open), _) if c == open => {
                quote = None;
                json.push('"');
            }
            (Some(_), '"' | '\n' | '\r' | '\t') => json.extend(c.escape_default()),
            (None, '"' | '\'') => {
                quote = Some(c);
                json.push('"');
            }
            (None, '}' | ']') => {
                json.truncate(json.trim_end().trim_end_matches(',').len());
                json.push(c);
                depth -= 1;
                if depth == 0 {
                    return Some((json, at + 1));
                }
            }
            _ => {
                depth += usize::from(quote.is_none() && matches!(c, '{' | '['));
                json.push(c);
            }
        }
    }
    None
}
