//! Keeps an answer from naming its own model.

use std::ops::Range;
use std::sync::LazyLock;

use opening_data::{GOLD_MODEL, model_key};
use regex::Regex;

use crate::shown::Shown;

const MASK: &str = "[model]";
/// A shorter name, such as `a`, is more likely a word of the answer.
const FEWEST_CHARS: usize = 3;
/// What joins the models of a pipeline, or a model to its maker.
const JOINERS: [char; 6] = ['+', '/', '&', ',', '@', ':'];
/// What writers put between the words and numbers of a name: `DALL-E3`, `DALL·E 3`.
const GAP: &str = r"[\pP+ ]?";
/// A version after a name tells nearly as much as the name.
const VERSION: &str = r"(?:-?[0-9](?:\.?[0-9a-z])*)?";

/// A name's words and numbers.
static RUNS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[\pL\pM]+|\pN+").expect("it is valid"));

/// One way to name a model.
struct Alias {
    pattern: Regex,
    /// One word of a longer name, which may be an ordinary word too: `Show` of `Show-o`.
    is_lone_word: bool,
}

/// Masks the model's name and its parts in its answer, except those that the input uses too.
pub(super) fn mask_name(answer: &mut Shown, model: &str, input: &Shown) {
    let mut aliases = aliases(model);
    aliases
        .retain(|alias| input.steps.iter().all(|step| alias.uses_in(&step.text).next().is_none()));
    for step in &mut answer.steps {
        step.text = masked(&step.text, &aliases);
    }
}

fn aliases(model: &str) -> Vec<Alias> {
    if model_key(model) == model_key(GOLD_MODEL) {
        return Vec::new();
    }
    let mut aliases = Vec::new();
    for name in [model].into_iter().chain(model.split(JOINERS)) {
        let runs = Vec::from_iter(RUNS.find_iter(name));
        for (at, run) in runs.iter().enumerate() {
            let is_whole = at + 1 == runs.len();
            // `GPT-4` is no part of `GPT-4o`, but `Step 1` would be one of `Step-1V`.
            let ends_in_a_word = !run.as_str().starts_with(char::is_numeric);
            if is_whole || (at > 0 && ends_in_a_word) {
                aliases.extend(Alias::in_any_case(&Vec::from_iter(
                    runs[..=at].iter().map(|r| r.as_str()),
                )));
            }
            let capitals = run.as_str().chars().filter(|c| c.is_uppercase()).count();
            if ends_in_a_word && (at == 0 || capitals > 1) {
                aliases.extend(Alias::lone_word(run.as_str()));
            }
        }
    }
    aliases
}

impl Alias {
    fn in_any_case(runs: &[&str]) -> Option<Self> {
        let is_telling = runs.concat().chars().count() >= FEWEST_CHARS
            && runs.concat().contains(char::is_alphabetic);
        let pattern = Regex::new(&format!("(?i){}", runs.join(GAP))).ok()?;
        is_telling.then_some(Self { pattern, is_lone_word: false })
    }

    /// Only as a proper name: with the capitals that it has, or else with its first or all.
    fn lone_word(word: &str) -> Option<Self> {
        let (first, rest) = word.split_at(word.chars().next()?.len_utf8());
        let spellings = match word == word.to_lowercase() {
            true => format!("{}|{}{rest}", word.to_uppercase(), first.to_uppercase()),
            false => word.into(),
        };
        let pattern = Regex::new(&format!("(?:{spellings}){VERSION}")).ok()?;
        (word.chars().count() >= FEWEST_CHARS).then_some(Self { pattern, is_lone_word: true })
    }

    /// Whole words only. `_` ends a word, as in `NAME_output`, and so does a script without spaces.
    fn uses_in<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let is_word = |c: char| c.is_ascii_alphanumeric();
        let is_use = move |found: &Range<usize>| {
            let (before, word) = (&text[..found.start], &text[found.clone()]);
            let may_be_ordinary = self.is_lone_word
                && word.chars().skip(1).all(char::is_lowercase)
                && !before.trim_end_matches([' ', ',']).ends_with(char::is_alphabetic);
            !before.ends_with(is_word)
                && !text[found.end..].starts_with(is_word)
                && !may_be_ordinary
        };
        self.pattern.find_iter(text).map(|found| found.range()).filter(is_use)
    }
}

fn masked(text: &str, aliases: &[Alias]) -> String {
    let mut uses = Vec::from_iter(aliases.iter().flat_map(|alias| alias.uses_in(text)));
    uses.sort_by_key(|found| found.start);
    let (mut result, mut copied) = (String::new(), 0);
    for Range { start, end } in uses {
        if start >= copied {
            result.extend([&text[copied..start], MASK]);
        }
        copied = copied.max(end);
    }
    result + &text[copied..]
}

#[cfg(test)]
mod tests {
    use super::{aliases, masked};

    #[test]
    fn a_name_and_its_parts_are_masked_however_they_are_written() {
        for (model, text, expected) in [
            ("Emu2", "我是EMU2。See Emu2_output/1.jpg", "我是[model]。See [model]_output/1.jpg"),
            ("GPT-4o+DALL-E3", "As GPT-4o, I use DALL·E 3.", "As [model], I use [model]."),
            (
                "GPT-4o+DALL-E3",
                "gpt4o, GPT-4, dall-e or GPT-4o+DALL-E3",
                "[model], [model], [model] or [model]",
            ),
            (
                "Gemini1.5+Flux",
                "I am Gemini. Gemini 1.5 and FLUX",
                "I am [model]. [model] and [model]",
            ),
            ("qwen/qwen2-vl-7b", "I am Qwen, or Qwen2-VL.", "I am [model], or [model]."),
            ("SEED-LLaMA", "LLaMA and SEED", "[model] and [model]"),
        ] {
            assert_eq!(masked(text, &aliases(model)), expected);
        }
    }

    #[test]
    fn ordinary_words_stay() {
        for (model, text) in [
            ("Show-o", "Show the picture. **Show** it off, and show others."),
            ("SEED-X", "Plant the Seed, or a seed."),
            ("Step-1V", "Step 1: stir.\nStep 2: wait."),
            ("Emu2", "An emu, to emulate."),
            ("a", "a cat"),
            ("run/2000", "In 2000"),
            ("Human", "Human"),
        ] {
            assert_eq!(masked(text, &aliases(model)), text);
        }
    }
}
