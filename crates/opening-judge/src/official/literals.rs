//! The string literals of a Python script, found without running it.

use std::str::Chars;

/// A literal's value, with that of any literals that Python joins to it.
#[derive(Debug, PartialEq)]
pub(super) struct Literal {
    pub(super) text: String,
    /// The code since the literal before it, without comments and white space.
    pub(super) code_before: String,
}

pub(super) fn literals(script: &str) -> Vec<Literal> {
    let mut found = Vec::<Literal>::new();
    let mut code = String::new();
    let mut chars = script.chars();
    let mut open_brackets = 0_usize;
    while let Some(c) = chars.next() {
        match c {
            '#' => chars = chars.as_str().trim_start_matches(|c| c != '\n').chars(),
            '"' | '\'' => {
                let prefix = code.rsplit(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
                let prefix = prefix.to_lowercase();
                let text =
                    read_string(c, matches!(&*prefix, "r" | "rb" | "br" | "rf" | "fr"), &mut chars);
                match found.last_mut().filter(|_| code.is_empty()) {
                    Some(earlier) => earlier.text += &text,
                    None => found.push(Literal { text, code_before: std::mem::take(&mut code) }),
                }
            }
            '\n' if open_brackets == 0 => code.push(';'),
            '\\' => _ = chars.next(),
            _ if c.is_whitespace() => {}
            _ => {
                open_brackets += usize::from("([{".contains(c));
                open_brackets = open_brackets.saturating_sub(")]}".contains(c).into());
                code.push(c);
            }
        }
    }
    found
}

/// Reads from after a string's first quote to its end.
fn read_string(quote: char, is_raw: bool, chars: &mut Chars<'_>) -> String {
    let two_more = String::from_iter([quote; 2]);
    let is_triple = skip(chars, &two_more);
    let mut text = String::new();
    while let Some(c) = chars.next() {
        match c {
            _ if c == quote && (!is_triple || skip(chars, &two_more)) => break,
            '\\' if is_raw => text.extend([Some(c), chars.next()].into_iter().flatten()),
            '\\' => read_escape(chars, &mut text),
            _ => text.push(c),
        }
    }
    text
}

fn read_escape(chars: &mut Chars<'_>, text: &mut String) {
    let letter = chars.next();
    let mut code_point = |digits: usize| {
        let hex = String::from_iter(chars.by_ref().take(digits));
        u32::from_str_radix(&hex, 16).ok().and_then(char::from_u32)
    };
    match letter {
        None | Some('\n') => {}
        Some('n') => text.push('\n'),
        Some('t') => text.push('\t'),
        Some('r') => text.push('\r'),
        Some('x') => text.extend(code_point(2)),
        Some('u') => text.extend(code_point(4)),
        Some('U') => text.extend(code_point(8)),
        Some(sign @ ('\\' | '"' | '\'')) => text.push(sign),
        Some(other) => text.extend(['\\', other]),
    }
}

fn skip(chars: &mut Chars<'_>, start: &str) -> bool {
    chars.as_str().strip_prefix(start).map(|rest| *chars = rest.chars()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literals_are_read_as_python_reads_them() {
        let script = r##"
# it's "no literal"
a = "\n\"#\" \u00e9\d"  # nor 'this'
b = ('one '
     "two")
"""say "hi"
"""
r"\"\n"; ''
"##;
        let found = literals(script);
        let texts = Vec::from_iter(found.iter().map(|literal| literal.text.as_str()));
        assert_eq!(texts, ["\n\"#\" é\\d", "one two", "say \"hi\"\n", "\\\"\\n", ""]);
        assert_eq!(found[1].code_before, ";b=(");
    }
}
