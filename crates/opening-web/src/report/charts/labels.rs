//! Names that are short enough for a chart, and still tell the models apart.

use super::xml_safe;

/// A generous mean for 12-pixel text, since the reader's font is unknown.
pub(super) const CHAR_WIDTH: usize = 7;
const LABEL_CHARS: usize = 26;
/// The most of a word that is kept on each side of the place where two names part.
const CONTEXT: usize = 8;

/// A label for each name. A long one keeps the words in which it first differs from the others,
/// and as much of its start and its end as there is room for.
pub(super) fn labels<'a>(names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    let names =
        Vec::from_iter(names.into_iter().map(|name| Vec::from_iter(xml_safe(name).chars())));
    names.iter().map(|name| label(name, &names)).collect()
}

fn label(name: &[char], all: &[Vec<char>]) -> String {
    let mut is_kept = vec![false; name.len()];
    for other in all {
        let parting = name.iter().zip(other).take_while(|(x, y)| x == y).count();
        if parting < name.len() {
            let in_word = |c: &&char| c.is_alphanumeric() || **c == '.';
            let before = name[..parting].iter().rev().take(CONTEXT).take_while(in_word).count();
            let after = name[parting + 1..].iter().take(CONTEXT).take_while(in_word).count();
            is_kept[parting - before..=parting + after].fill(true);
        }
    }
    let from_both_ends = (0..name.len()).flat_map(|at| [at, name.len() - 1 - at]);
    // The marks of what is left out take room too.
    let room = if name.len() <= LABEL_CHARS { name.len() } else { LABEL_CHARS - 2 };
    let mut kept = is_kept.iter().filter(|&&is_kept| is_kept).count();
    for at in from_both_ends {
        if kept < room && !std::mem::replace(&mut is_kept[at], true) {
            kept += 1;
        }
    }
    let shown = |at: usize| match (is_kept[at], at > 0 && !is_kept[at - 1]) {
        (true, _) => Some(name[at]),
        (false, is_within_gap) => (!is_within_gap).then_some('…'),
    };
    (0..name.len()).filter_map(shown).collect()
}

/// In pixels, about.
pub(super) fn text_width(text: &str) -> usize {
    CHAR_WIDTH * text.chars().map(|c| if c < '\u{2e80}' { 1 } else { 2 }).sum::<usize>()
}

/// The room that the widest of some labels needs.
pub(super) fn label_width(labels: &[String]) -> usize {
    labels.iter().map(|label| text_width(label)).max().unwrap_or(0) + 18
}

/// The text as lines of at most so many characters, except where one word is longer.
pub(super) fn wrapped(text: &str, line_chars: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        let has_room = |line: &&mut String| line.chars().chain(word.chars()).count() < line_chars;
        match lines.last_mut().filter(has_room) {
            Some(line) => line.extend([" ", word]),
            None => lines.push(word.into()),
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    #[test]
    fn long_names_keep_what_tells_them_apart() {
        let name = |rate, step| {
            format!("my-lab-interleaved-7b-{rate}-warmup-step{step}-final-merged-bf16")
        };
        let names = [name("lr1e4", 100), name("lr3e4", 100), name("lr3e4", 2000), "Emu2".into()];
        let labels = super::labels(names.iter().map(String::as_str));
        assert_eq!(labels[0], "my-lab-int…lr1e4…rged-bf16");
        assert!(
            labels[1].contains("lr3e4…step100") && labels[2].contains("lr3e4…step2000"),
            "{labels:?}"
        );
        assert_eq!(labels[3], "Emu2");
        assert!(labels.iter().all(|label| label.chars().count() <= 28));
    }
}
