//! The probabilities of the labels, from those of a reply's tokens.

use opening_data::internal::without_reasoning;
use opening_data::{Probabilities, Winner};
use opening_openai::Token;

/// The classes of a label's first token, as places in an array of probabilities.
const A: usize = 0;
const B: usize = 1;
const TIE: usize = 2;

/// `None` unless the reply opens with its label, and labels had most of the probability there.
///
/// The first token tells A, B and a tie apart. Which way a tie leans is measured only where the
/// model went on to write one; otherwise the tie's share is divided as A's and B's are.
pub(super) fn of(winner: Winner, tokens: &[Token]) -> Option<Probabilities> {
    let written = String::from_iter(tokens.iter().map(|token| token.text.as_str()));
    if without_reasoning(&written) != written.trim() {
        return None;
    }
    let is_word = |token: &Token| !letters(&token.text).is_empty();
    let mut start = tokens.iter().position(is_word)?;
    // A structured reply opens with the label's key.
    if letters(&tokens[start].text) == "label" {
        start += 1 + tokens[start + 1..].iter().position(is_word)?;
    }
    let (first, rest) = tokens[start..].split_first()?;
    let written = match winner {
        Winner::A => A,
        Winner::B => B,
        _ => TIE,
    };
    // `A` may be the start of `Answer B`, or the article.
    let runs_on = rest.first().is_some_and(|next| next.text.starts_with(char::is_alphabetic));
    if class(&first.text) != Some(written) || (runs_on && !winner.is_tie()) {
        return None;
    }
    let [a, b, tie] = masses(first)?;
    let lean_token = rest.iter().take(8).find(|token| matches!(class(&token.text), Some(A | B)));
    let measured = lean_token.filter(|_| matches!(winner, Winner::TieA | Winner::TieB));
    let [to_a, to_b] = measured.and_then(masses).map_or([a, b], |[a, b, _]| [a, b]);
    let lean = if to_a + to_b > 0.0 { to_a / (to_a + to_b) } else { 0.5 };
    Probabilities::from_weights([a, b, tie * lean, tie * (1.0 - lean)])
}

fn masses(token: &Token) -> Option<[f64; 3]> {
    let mut masses = [0.0; 3];
    for (text, probability) in &token.alternatives {
        if let Some(class) = class(text) {
            masses[class] += probability;
        }
    }
    // A server that lists only the written token would make every label look certain.
    (token.alternatives.len() > 1 && masses.iter().sum::<f64>() > 0.5).then_some(masses)
}

fn class(token: &str) -> Option<usize> {
    match letters(token) {
        "A" => Some(A),
        "B" => Some(B),
        "T" | "Ti" | "Tie" | "tie" | "TIE" => Some(TIE),
        _ => None,
    }
}

fn letters(token: &str) -> &str {
    // `Ġ` and `▁` are how some servers spell a token's leading space.
    token.trim_matches(|c: char| !c.is_alphanumeric() || c == 'Ġ')
}
