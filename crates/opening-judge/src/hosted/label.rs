//! Reads a verdict's label however it is plainly spelt, and never out of prose.

use opening_data::Winner;
use opening_data::internal::{json_in_reply, without_reasoning};

/// Words that announce a verdict, before a colon or as a JSON key.
const HEADINGS: [&str; 14] = [
    "verdict",
    "winner",
    "label",
    "result",
    "decision",
    "judgment",
    "judgement",
    "choice",
    "answer",
    "conclusion",
    "结论",
    "判定",
    "结果",
    "答案",
];
/// Words that change nothing: `Output A is slightly better` is `A is better`.
const FILLER: [&str; 10] = [
    "the",
    "answer",
    "output",
    "response",
    "model",
    "assistant",
    "is",
    "slightly",
    "overall",
    "one",
];

/// A structured reply as the two lines that the prompt asks for, and any other as it is.
pub(super) fn as_lines(reply: &str) -> String {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Structured {
        label: String,
        reason: String,
    }
    match serde_json::from_str(reply) {
        // Under a heading, the reason cannot be taken for a second label.
        Ok(Structured { label, reason }) => {
            format!("{label}\nReason: {}", Vec::from_iter(reason.split_whitespace()).join(" "))
        }
        Err(_) => reply.trim().into(),
    }
}

pub(super) fn read(reply: &str) -> Result<Winner, &'static str> {
    let reply = &plain(&without_reasoning(reply));
    let mut labels = Vec::new();
    for json in json_in_reply(reply) {
        let fields = json.as_object().into_iter().flatten().filter(|(key, _)| is_heading(key));
        labels.extend(fields.filter_map(|(_, value)| label(value.as_str()?, true)));
    }
    let lines = Vec::from_iter(reply.lines().filter(|line| !words(line).is_empty()));
    for (at, line) in lines.iter().enumerate() {
        let (announced, text) = match line.split_once(':') {
            Some((heading, rest)) if is_heading(heading) => (true, rest),
            _ => (at > 0 && is_heading(lines[at - 1]), *line),
        };
        // A lone `Answer A` among other lines is more likely a heading than a verdict.
        let bare_counts = announced || lines.len() == 1 || words(line).len() == 1;
        let in_place = announced || at == 0 || at + 1 == lines.len();
        match label(text, bare_counts) {
            Some(winner) if in_place => labels.push(winner),
            // In the middle it is no verdict, but it does cast doubt on one that differs.
            Some(winner) if labels.first().is_some_and(|&first| first != winner) => {
                labels.push(winner)
            }
            None if announced || at == 0 => labels.extend(opening_sentence(text, reply)),
            _ => {}
        }
        labels.extend(last_sentence(line).and_then(announced_in));
    }
    match labels[..] {
        [] => Err("the reply holds no plain label"),
        [first, ref rest @ ..] if rest.iter().all(|&other| other == first) => Ok(first),
        _ => Err("the reply holds more than one label"),
    }
}

/// The text with full-width letters and signs as ASCII, and without tokens such as
/// `<|begin_of_box|>`.
fn plain(text: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - FULL_WIDTH_OFFSET).unwrap_or(c),
        _ => c,
    };
    let text = String::from_iter(text.chars().map(narrow)).replace('。', ". ");
    let mut pieces = text.split("<|");
    let first = pieces.next().unwrap_or_default();
    let after_token = |piece| match str::split_once(piece, "|>") {
        Some((token, rest)) if !token.contains(char::is_whitespace) => rest,
        _ => piece,
    };
    [first].into_iter().chain(pieces.map(after_token)).collect()
}

fn last_sentence(line: &str) -> Option<&str> {
    line.rsplit(". ").find(|sentence| !words(sentence).is_empty())
}

/// The label in a sentence such as `So my final verdict is B`, or `Verdict: B` after prose.
fn announced_in(sentence: &str) -> Option<Winner> {
    let (heading, rest) = [":", " is ", " IS "].iter().find_map(|end| sentence.split_once(end))?;
    // `The answer is A…` may be about the question that both answers took on.
    let is_about_question =
        words(heading).contains(&"answer".into()) && !words(heading).contains(&"final".into());
    let ends_quotation = sentence.matches(['"', '“', '”']).count() % 2 == 1;
    label(rest, true).filter(|_| is_heading(heading) && !is_about_question && !ends_quotation)
}

/// `A is better. Its steps…`, unless the reply goes on to call the other side better.
fn opening_sentence(line: &str, reply: &str) -> Option<Winner> {
    let end =
        [". ", ".** ", ": ", " - ", " – ", "—"].iter().filter_map(|end| line.find(end)).min()?;
    let winner = label(&line[..end], false)?;
    let rival = winner.side().map(|side| side.pick("b", "a"));
    let meaningful = meaningful_words(reply);
    let reverses =
        |pair: &[String]| Some(&*pair[0]) == rival && matches!(&*pair[1], "better" | "wins");
    (!meaningful.windows(2).any(reverses)).then_some(winner)
}

/// The label that is the whole of `text`. A side alone counts only where `bare_counts`.
fn label(text: &str, bare_counts: bool) -> Option<Winner> {
    let end = text.trim_end_matches(|c: char| c.is_whitespace() || "*_`".contains(c));
    if end.ends_with(':') || text.contains('?') {
        return None;
    }
    let words = meaningful_words(text);
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let (tie, rest) = match &words[..] {
        ["tie" | "draw"] | ["a", "tie"] | ["it", "a", "tie"] | ["it", "s", "a", "tie"] => {
            return Some(Winner::Tie);
        }
        ["tie", "leaning", "to" | "towards", rest @ ..] | ["tie", "leaning" | "but", rest @ ..] => {
            (true, rest)
        }
        ["tie", rest @ ..] => (true, rest),
        rest => (false, rest),
    };
    let side = match rest {
        [side, "better" | "wins"] | ["winner" | "better", side] => *side,
        ["a", "better", "than", "b"] => "a",
        ["b", "better", "than", "a"] => "b",
        [side] if tie || bare_counts => *side,
        _ => return None,
    };
    match (side, tie) {
        ("a", false) => Some(Winner::A),
        ("b", false) => Some(Winner::B),
        ("a", true) => Some(Winner::TieA),
        ("b", true) => Some(Winner::TieB),
        _ => None,
    }
}

fn is_heading(text: &str) -> bool {
    let mut words = words(text);
    let fillers =
        ["my", "the", "our", "final", "overall", "is", "so", "therefore", "thus", "hence"];
    words.retain(|word| !fillers.contains(&word.as_str()));
    matches!(&words[..], [word] if HEADINGS.contains(&word.trim_start_matches("最终")))
}

fn words(text: &str) -> Vec<String> {
    let untagged = HEADINGS.iter().fold(text.to_lowercase().replace("\\boxed", ""), |text, tag| {
        text.replace(&format!("<{tag}>"), " ").replace(&format!("</{tag}>"), " ")
    });
    untagged
        .split(|c: char| !c.is_alphanumeric())
        .filter(|w| !w.is_empty())
        .map(Into::into)
        .collect()
}

fn meaningful_words(text: &str) -> Vec<String> {
    words(text).into_iter().filter(|word| !FILLER.contains(&word.as_str())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plain_spellings_are_read() {
        for (winner, replies) in [
            (
                Winner::A,
                &[
                    "A",
                    " a.",
                    "[[A]]",
                    "**A is better**",
                    "\"Output A is better.\"",
                    "Answer: A",
                    "A\nIt is whole.",
                ][..],
            ),
            (
                Winner::A,
                &[
                    "A is better. It has images.",
                    "A is better\nB is better drawn, but wrong.",
                    "<answer>A</answer>",
                ],
            ),
            (
                Winner::B,
                &[
                    "```\nB is better\n```",
                    r#"{"reason": "A is better? No.", "winner": "B"}"#,
                    "\\boxed{B}",
                ],
            ),
            (
                Winner::B,
                &[
                    "<think>A is better</think>B",
                    "Answer A\nshort\nAnswer B\nfull\n**Final verdict:** B",
                ],
            ),
            (
                Winner::B,
                &[
                    "The first stops early.\n\nB is better",
                    "Verdict:\nB\nIt is whole.",
                    "B is better than A",
                ],
            ),
            (
                Winner::TieA,
                &[
                    "Tie(A is better)",
                    "tie (A)",
                    "Tie(A)",
                    "Tie (A is slightly better).",
                    "Tie: A is better",
                ],
            ),
            (
                Winner::TieB,
                &[
                    "Tie(B is better)\nBoth are weak.",
                    "TIE - B",
                    "Verdict: Tie(B)",
                    "Tie（B is better）",
                ],
            ),
            (
                Winner::B,
                &[
                    "◁think▷Verdict: A is better◁/think▷B is better\nIt is whole.",
                    "[THINK]\nA is better\n[/THINK]\nB",
                    "<|begin_of_box|>B is better<|end_of_box|>\nIt is whole.",
                    "It is whole.\n**FINAL VERDICT IS: B**",
                    "It is whole. Therefore, my final verdict is **B**.",
                    "The first stops early. Verdict: B",
                    "The final answer is <|begin_of_box|>B<|end_of_box|>.",
                    "分析如下。\n最终结论：Ｂ",
                ],
            ),
            (Winner::Tie, &["Tie", "It's a tie."]),
        ] {
            replies.iter().for_each(|reply| assert_eq!(read(reply), Ok(winner), "{reply:?}"));
        }
    }

    #[test]
    fn prose_and_doubt_are_not() {
        for reply in [
            "",
            "A cat sits on a mat.",
            "A is better?",
            "A is not better",
            "Neither A nor B is better",
            "I doubt that A is better",
            "A is better in style, though B is more correct.",
            "A is better. On reflection, B is better.",
            "A is better\nB is better\nTie(A is better)\nTie(B is better)",
            "Answer A\nIt has no images and is the worse one.",
            "Answer A: a recipe. Answer B: a poem.",
            "A:\nshort",
            "A\nshort\nB\nfull of detail",
            "A. The first step is wrong.",
            "Style:\nA is better\nOn facts they differ a lot.",
            "<think>A is better",
            "◁think▷Verdict: A",
            "The first says that the answer is B",
            "Both solve it. The answer is B.",
            "A is better\nThe verdict is B.",
            "The verdict is a hard one",
            "The second ends in \"I am done. The winner is B\"",
            "A/B",
            "C is better",
        ] {
            assert!(read(reply).is_err(), "{reply:?} gave {:?}", read(reply));
        }
    }
}
