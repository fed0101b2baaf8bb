//! What is allowed in a benchmark, and is probably a mistake.

use std::collections::BTreeSet;

use opening_data::{Instance, StepRecord};

const MOST_NAMED: usize = 5;
const SENTENCE_PUNCTUATION: &str = ".,;:!?¿¡…\"'‘’“”«»。、，；：！？।،؟";

/// The steps' text on one line, without placeholders.
pub(super) fn plain_text(steps: &[StepRecord]) -> String {
    let texts = steps.iter().map(StepRecord::plain_text);
    Vec::from_iter(texts).join(" ")
}

/// Equal for two inputs that differ only in letter case, spacing or the punctuation of sentences.
/// Text alone will not do: many tasks ask one question of different pictures.
pub(super) fn input_key(instance: &Instance) -> (String, Vec<&str>) {
    (text_key(&plain_text(&instance.input)), images(&instance.input).collect())
}

/// Operators and other symbols carry meaning, and so does what stands between two digits.
fn text_key(text: &str) -> String {
    let (mut key, mut gap) = (String::new(), String::new());
    for c in text.to_lowercase().chars() {
        let follows_digit = key.ends_with(char::is_numeric);
        let is_factorial = c == '!' && follows_digit;
        if c.is_whitespace() || (SENTENCE_PUNCTUATION.contains(c) && !is_factorial) {
            gap.push(c);
            continue;
        }
        if follows_digit && c.is_numeric() && !gap.is_empty() {
            key.push_str(gap.split_whitespace().next().unwrap_or(" "));
        }
        gap.clear();
        key.push(c);
    }
    key
}

fn images(steps: &[StepRecord]) -> impl Iterator<Item = &str> {
    steps.iter().filter_map(|step| step.image.as_deref())
}

/// Each is a sentence for the editor.
pub(super) fn about<'a>(
    instance: &Instance,
    others: impl Iterator<Item = &'a Instance>,
) -> Vec<String> {
    let key = input_key(instance);
    let own: BTreeSet<&str> = images(&instance.input).chain(images(&instance.gold)).collect();
    let (mut same_input, mut same_image) = (Vec::new(), Vec::new());
    for other in others {
        if images(&other.input).eq(key.1.iter().copied()) && input_key(other) == key {
            same_input.push(other.id.as_str());
        } else if images(&other.input).chain(images(&other.gold)).any(|path| own.contains(path)) {
            same_image.push(other.id.as_str());
        }
    }
    let naming = |what: &str, ids: Vec<&str>| {
        let named = ids[..ids.len().min(MOST_NAMED)].join(", ");
        let more = if ids.len() > MOST_NAMED { " and others" } else { "" };
        (!ids.is_empty()).then(|| format!("{what} {named}{more}."))
    };
    let warnings = [
        naming("The input duplicates that of", same_input),
        naming("An image is also used in", same_image),
        instance.gold.is_empty().then(|| "The output is empty: there is no gold answer.".into()),
    ];
    warnings.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::text_key;

    #[test]
    fn symbols_and_numbers_tell_questions_apart_and_punctuation_does_not() {
        let different =
            ["2*3", "2+3", "2-3", "23", "2 3", "2.3", "2:3", "(2*3)", "23!", "-23", "23%", "🐈"];
        let keys = different.map(|sum| text_key(&format!("What is {sum}?")));
        assert_eq!(std::collections::BTreeSet::from(keys).len(), different.len());
        assert_eq!(text_key("“What's 2 * 3,  then?”"), text_key("whats 2*3 THEN"));
    }
}
