//! Takes a model's reasoning out of its reply, so that a draft is never read as its answer.

/// What the names of reasoning's tags hold, as in `<seed:think>` and `<|begin_of_thought|>`.
const REASONING: [&str; 9] = [
    "think",
    "thought",
    "reasoning",
    "analysis",
    "reflect",
    "scratch",
    "draft",
    "思考",
    "monologue",
];
/// What the names of the tags around an answer hold. A reply that opens with a tag of any other
/// name opens with reasoning.
const ANSWER: [&str; 18] = [
    "answer",
    "verdict",
    "winner",
    "label",
    "result",
    "decision",
    "judg",
    "choice",
    "conclusion",
    "final",
    "box",
    "output",
    "response",
    "solution",
    "score",
    "json",
    "tool",
    "text",
];
const HTML: [&str; 12] =
    ["a", "b", "i", "p", "em", "strong", "div", "span", "code", "pre", "html", "br"];
const BRACKETS: [(char, char); 4] = [('<', '>'), ('◁', '▷'), ('[', ']'), ('【', '】')];
const LONGEST_TAG: usize = 48;
/// Delimiters that are no pair of tags, each with the one that ends its reasoning.
const OTHER_DELIMITERS: [(&str, &str); 5] = [
    ("<|channel|>analysis", "<|channel|>final<|message|>"),
    ("<|channel>", "<channel|>"),
    ("analysis", "assistantfinal"),
    ("```think", "\n```"),
    ("Thinking...", "done thinking."),
];

/// The reply without its reasoning. Reasoning that never ends leaves nothing after its start, and
/// an end with no start, which the chat template wrote, leaves nothing before it.
///
/// ```
/// use opening_data::internal::without_reasoning;
///
/// assert_eq!(without_reasoning("◁think▷Perhaps A.◁/think▷B"), "B");
/// ```
pub fn without_reasoning(reply: &str) -> String {
    let mut rest = reply.trim();
    // A tag in a string of JSON is quoted from the answer that is being judged.
    if serde_json::from_str::<serde_json::Map<_, _>>(rest).is_ok() {
        return rest.into();
    }
    if let Some((_, end)) = OTHER_DELIMITERS.iter().find(|(start, _)| rest.starts_with(start)) {
        rest = rest.split_once(end).map_or("", |(_, answer)| answer);
    }
    let mut kept = String::new();
    while let Some((before, tag, after)) = next_tag(rest) {
        let opens_reply = kept.trim().is_empty() && before.trim().is_empty();
        kept += before;
        let following = match tag.closes {
            true if tag.is_named_in(&REASONING) => {
                kept.clear();
                Some(after)
            }
            false if tag.is_named_in(&REASONING) || (opens_reply && tag.is_unknown()) => {
                Some(after_end_of(&tag, after))
            }
            _ => None,
        };
        if following.is_none() {
            kept += &rest[before.len()..rest.len() - after.len()];
        }
        rest = following.unwrap_or(after);
    }
    (kept + rest).trim().into()
}

struct Tag {
    /// In lower case, and without the words and signs that say whether it opens or closes.
    name: String,
    closes: bool,
    is_square: bool,
}

impl Tag {
    fn parse(inside: &str, bracket: char) -> Option<Self> {
        let inside = inside.trim_matches(['|', '｜']).to_lowercase();
        let after_any =
            |starts: &[&str]| starts.iter().find_map(|start| inside.strip_prefix(start));
        let closed = after_any(&["/", "end_of_", "end_"]);
        let name = closed.or(after_any(&["begin_of_", "start_of_", "begin_", "start_"]));
        // Attributes follow the name.
        let name = name.unwrap_or(&inside).split(' ').next()?;
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "_-:".contains(c));
        let is_square = matches!(bracket, '[' | '【');
        // `[Analysis of both]` is prose.
        let is_tag = is_name && !(is_square && inside.contains(' '));
        is_tag.then(|| Self { name: name.into(), closes: closed.is_some(), is_square })
    }

    fn is_named_in(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.name.contains(word))
    }

    /// Square brackets are left out, as labels come in them.
    fn is_unknown(&self) -> bool {
        !(self.is_square || self.is_named_in(&ANSWER) || HTML.contains(&self.name.as_str()))
    }
}

/// The text before the first tag, the tag, and the text after it.
fn next_tag(text: &str) -> Option<(&str, Tag, &str)> {
    text.char_indices().find_map(|(at, c)| {
        let (open, close) = BRACKETS.into_iter().find(|&(open, _)| open == c)?;
        let inside = &text[at + open.len_utf8()..];
        let (end, _) = inside.char_indices().take(LONGEST_TAG).find(|&(_, c)| c == close)?;
        Some((&text[..at], Tag::parse(&inside[..end], open)?, &inside[end + close.len_utf8()..]))
    })
}

/// What follows the tag that closes `opening`, which is nothing where none does.
fn after_end_of<'a>(opening: &Tag, mut text: &'a str) -> &'a str {
    while let Some((_, tag, after)) = next_tag(text) {
        if tag.closes && tag.name == opening.name {
            return after;
        }
        text = after;
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_goes_whatever_its_tags() {
        for reply in [
            "<think>A</think>B",
            "A\n</think>\nB",
            "<THINKING>A</THINKING> B",
            "[THINK]A[/THINK]B",
            "<seed:think>A</seed:think>B",
            "<|begin_of_thought|>A<|end_of_thought|>B",
            "<|START_THINKING|>A<|END_THINKING|>B",
            "<ponder depth=\"2\">A <b>or</b> not</ponder>B",
            "<think>A</think><reflection>A</reflection>B",
            "<think>It says </think>A</think>B",
            "B\n<think>A</think>",
            "B\n<reasoning>A",
            "<|channel|>analysis<|message|>A<|end|><|start|>assistant<|channel|>final<|message|>B",
            "<|channel>thought\nA<channel|>B",
            "analysisA.assistantfinalB",
            "```thinking\nA\n```\nB",
        ] {
            assert_eq!(without_reasoning(reply), "B", "{reply:?}");
        }
        for unfinished in
            ["<think>A", "◁ponder▷A", "<|channel|>analysis<|message|>A", "<mull>A</mull>"]
        {
            assert_eq!(without_reasoning(unfinished), "", "{unfinished:?}");
        }
    }

    #[test]
    fn an_answer_stays_whole() {
        for reply in [
            "<answer>A</answer>",
            "<OUTPUT_A> is better",
            "[[A]]",
            "[Analysis of both] 1 < 2 > 0",
            "<b>A</b>",
            r#"{"label": "A", "reason": "B ends in </think>B"}"#,
        ] {
            assert_eq!(without_reasoning(reply), reply);
        }
    }
}
