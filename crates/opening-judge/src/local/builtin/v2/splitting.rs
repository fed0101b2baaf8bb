//! Cuts text into sentences, without regard to its white space or list markers.
//!
//! Unicode's rules do not serve here: they never cut before a lower-case letter, so words that are
//! appended to an answer would hide in its last sentence.

/// Longer runs are cut, so that a few odd words cannot vanish in a long sentence's embedding.
const MOST_WORDS: usize = 60;
/// A word of up to this many letters before a full stop, as in "Dr.", is taken for an abbreviation.
const ABBREVIATION_LETTERS: usize = 3;
const BULLETS: [char; 12] = ['-', '*', '+', '#', '>', '•', '–', '—', '·', '▪', '◦', '‣'];

/// The sentences of a text, in order.
pub fn sentences(text: &str) -> Vec<String> {
    let mut sentences = Vec::new();
    for paragraph in paragraphs(text) {
        let pieces = cut_at_stops(&paragraph);
        let last = pieces.len().saturating_sub(1);
        for (at, piece) in pieces.into_iter().enumerate() {
            // The marker of a list on one line; at the very end, a number is an answer.
            if at < last && is_number_label(piece.trim()) {
                continue;
            }
            let words = Vec::from_iter(without_label(piece).split_whitespace());
            sentences.extend(words.chunks(MOST_WORDS).map(|words| words.join(" ")));
        }
    }
    sentences.retain(|sentence| sentence.chars().any(char::is_alphanumeric));
    sentences
}

/// The number in a label such as "2." or "Step 2:" that opens the text.
pub(super) fn leading_number(text: &str) -> Option<u32> {
    let label = &text[..text.len() - without_label(text).len()];
    label.matches(|c: char| c.is_ascii_digit()).collect::<String>().parse().ok()
}

/// The lines, where those that were only wrapped are joined again.
fn paragraphs(text: &str) -> Vec<String> {
    let mut paragraphs: Vec<String> = Vec::new();
    for line in text.replace("**", "").lines().map(str::trim) {
        let may_go_on =
            |open: &&mut String| open.ends_with(|c: char| c.is_alphanumeric() || c == ',');
        match paragraphs.last_mut().filter(may_go_on) {
            Some(open) if line.starts_with(char::is_lowercase) => open.extend([" ", line]),
            _ => paragraphs.push(line.into()),
        }
    }
    paragraphs
}

fn cut_at_stops(paragraph: &str) -> Vec<&str> {
    let is_stop = |c: char| ".!?…。！？।؟".contains(c);
    let is_closer = |c: char| "\"'”’)»」".contains(c);
    let (mut pieces, mut start) = (Vec::new(), 0);
    for (at, stop) in paragraph.char_indices().filter(|&(_, c)| is_stop(c)) {
        if at < start {
            continue;
        }
        let rest = paragraph[at..].trim_start_matches(|c| is_stop(c) || is_closer(c));
        let end = paragraph.len() - rest.len();
        let before = &paragraph[start..at];
        let is_followed_by_gap = !stop.is_ascii() || rest.starts_with(char::is_whitespace);
        let lacks_only_the_gap =
            before.ends_with(char::is_lowercase) && rest.starts_with(char::is_uppercase);
        let is_reported_speech = paragraph[..end].ends_with(is_closer)
            && rest.trim_start().starts_with(char::is_lowercase);
        let is_abbreviation = stop == '.' && ends_in_abbreviation(before);
        if (is_followed_by_gap || lacks_only_the_gap) && !is_reported_speech && !is_abbreviation {
            pieces.push(&paragraph[start..end]);
            start = end;
        }
    }
    pieces.extend(Some(&paragraph[start..]).filter(|rest| !rest.trim().is_empty()));
    pieces
}

/// "Mrs" and "e.g" are abbreviations, and so is a short name, which does no harm.
fn ends_in_abbreviation(text: &str) -> bool {
    let word = text.rsplit(char::is_whitespace).next().unwrap_or_default();
    let is_short = word.len() <= ABBREVIATION_LETTERS;
    let is_title =
        word.starts_with(char::is_uppercase) && !word.contains(['a', 'e', 'i', 'o', 'u']);
    is_short && (is_title || word.contains('.') && word.ends_with(char::is_alphabetic))
}

/// "2.", "2)", "(2)" or "2:".
fn is_number_label(word: &str) -> bool {
    let digits = word.trim_start_matches('(').strip_suffix(['.', ')', ':']).unwrap_or_default();
    (1..=2).contains(&digits.len()) && digits.chars().all(|c| c.is_ascii_digit())
}

/// The text after any bullet, and after any label such as "2." or "Step 2:" that has text after it.
fn without_label(text: &str) -> &str {
    let mut text = text.trim_start();
    while let Some((marker, rest)) = text.split_once(char::is_whitespace)
        && marker.chars().all(|c| BULLETS.contains(&c))
    {
        text = rest.trim_start();
    }
    let first_word = |text| {
        str::split_once(text, char::is_whitespace).filter(|(_, rest)| !rest.trim().is_empty())
    };
    let Some((first, after_first)) = first_word(text) else { return text };
    if is_number_label(first) {
        return after_first.trim_start();
    }
    match first_word(after_first.trim_start()) {
        Some((second, rest)) if is_number_label(second) && second.ends_with(':') => {
            rest.trim_start()
        }
        _ => text,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_space_and_list_marks_change_nothing() {
        for text in [
            "Boil the water. Add the tea.",
            "  Boil  the\u{a0}water.\r\n\r\nAdd the\ntea.\n",
            "1. Boil the water.\n2. Add the tea.",
            "1) Boil the water. 2. Add the tea.",
            "- **Boil** the water.\n• Add the tea.",
            "Step 1: Boil the water.Add the tea.",
        ] {
            assert_eq!(sentences(text), ["Boil the water.", "Add the tea."], "{text:?}");
        }
    }

    #[test]
    fn sentences_end_where_a_reader_would_end_them() {
        assert_eq!(sentences("先烧水。再放茶！"), ["先烧水。", "再放茶！"]);
        assert_eq!(sentences("पानी उबालें। चाय डालें।"), ["पानी उबालें।", "चाय डालें।"]);
        assert_eq!(sentences("The end. tea, cup, pot"), ["The end.", "tea, cup, pot"]);
        for whole in ["\"Run!\" said Dr. Li.", "Add 2.5 g, e.g. of salt.", "42.", "-7"] {
            assert_eq!(sentences(whole), [whole]);
        }
        assert!(sentences(" … --- ").is_empty());
    }

    #[test]
    fn a_label_gives_its_number() {
        let numbers = ["Step 3: Stir.", "- 12) Stir.", "3 eggs", "Stir."].map(leading_number);
        assert_eq!(numbers, [Some(3), Some(12), None, None]);
    }
}
