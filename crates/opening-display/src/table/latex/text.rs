//! Text for LaTeX: escaped, measured and wrapped.

use crate::one_line;

/// A line may end after these.
const BREAKS: [char; 5] = [' ', '-', '+', '/', '_'];

pub(super) fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        match c {
            '-' if escaped.ends_with('-') => escaped.push_str("{}-"),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // At the start of a row, these would be read as arguments of the line break.
            '[' | '*' if escaped.trim().is_empty() => escaped.extend(['{', c, '}']),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '`' => escaped.push_str(r"\textasciigrave{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// In ems, and no less than in Computer Modern, which is wider than the fonts of most venues.
pub(super) fn width(text: &str) -> f64 {
    let of_char = |c| match c {
        'i' | 'l' | '.' | ',' | ':' | ';' | '\'' | '!' | '[' | ']' => 0.28,
        'f' | 'j' | '-' => 0.34,
        // The space after a full stop is the widest.
        'r' | 's' | 't' | 'I' | '(' | ')' | ' ' | 'c' | 'e' | 'z' => 0.45,
        '0'..='9' | 'a' | 'g' | 'o' | '/' | '_' | '–' => 0.5,
        'm' | '%' | '#' => 0.84,
        'M' | 'W' => 1.03,
        'w' => 0.73,
        'a'..='z' | 'J' | 'S' => 0.56,
        _ if c.is_ascii() => 0.79,
        _ => 1.0,
    };
    text.chars().map(of_char).sum()
}

pub(super) fn longest_word(text: &str) -> f64 {
    text.split_inclusive(BREAKS).map(|word| width(word.trim_end())).fold(0.0, f64::max)
}

/// The text as lines of at most `room` ems. Only a word that is longer than a line is cut.
pub(super) fn wrapped(text: &str, room: f64) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for word in text.trim().split_inclusive(BREAKS) {
        let is_cut = width(word.trim_end()) > room;
        for piece in word.split_inclusive(|_| is_cut) {
            if !line.is_empty() && width(&line) + width(piece.trim_end()) > room {
                lines.push(std::mem::take(&mut line).trim().to_owned());
            }
            line += piece;
        }
    }
    lines.push(line.trim().to_owned());
    lines
}
