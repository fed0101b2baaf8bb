//! A judge's training pairs in LLaMA-Factory's conversation format.

use std::path::Path;

use opening_data::internal::read_json;
use opening_data::{Side, Winner, write_json};
use opening_judge::{Part, Prompt};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::{Exported, ImageFolder, SIDES, Selection};
use crate::split::shuffle_key;
use crate::{Example, Pairs, Result, Source, Split};

/// What LLaMA-Factory or the tokenizer would read as an image or as a control token.
const ESCAPES: [(&str, &str); 4] =
    [("<image>", "[image]"), ("<video>", "[video]"), ("<audio>", "[audio]"), ("<|", "< |")];

#[derive(Serialize)]
struct Record {
    messages: [Message; 3],
    images: Vec<String>,
    data_id: String,
    #[serde(rename = "model_A")]
    a: String,
    #[serde(rename = "model_B")]
    b: String,
    source: Source,
}

#[derive(Serialize)]
struct Message {
    role: &'static str,
    content: String,
}

/// Writes conversations that end in a label, with their images and `dataset_info.json`.
///
/// The user turn is [`Prompt::user_turn`], as the judge will get it. Within each side of the
/// split, A and B win equally often. A tie that leans nowhere has no label, and is left out.
///
/// # Errors
///
/// Fails where no pair has a label, or a file cannot be written.
pub fn judge(pairs: &Pairs<'_>, split: &Split, prompt: &Prompt, out: &Path) -> Result<Exported> {
    let index_file = out.join("dataset_info.json");
    let mut index = read_index(&index_file)?;
    let mut selection = Selection::of(pairs, split, out, |winner| label(winner).is_some())?;
    selection.sides = selection.sides.map(|examples| balanced(examples, split.seed()));

    let mut escaped = 0;
    let mut exported = selection.write(out, "judge", |example, images| {
        let (record, changed) = record(example, prompt, images)?;
        escaped += usize::from(changed);
        Ok(record)
    })?;
    index.extend(SIDES.map(|side| (format!("opening_judge_{side}"), index_entry(side))));
    write_json(&index_file, &index)?;
    exported.files.push(index_file);
    Ok(Exported { escaped, ..exported })
}

fn label(winner: Winner) -> Option<&'static str> {
    Prompt::LABELS.into_iter().find(|&(known, _)| known == winner).map(|(_, label)| label)
}

/// Alternates the winner's side within each kind of label, source and winning model, then shuffles.
fn balanced(examples: Vec<Example<'_>>, seed: u64) -> Vec<Example<'_>> {
    let mut examples =
        Vec::from_iter(examples.into_iter().map(|example| example.with_winner_on(Side::A)));
    let draw = |purpose, example: &Example<'_>| {
        shuffle_key(seed, purpose, example.verdict.battle.to_string())
    };
    examples.sort_by_cached_key(|example| {
        (
            example.verdict.winner.is_tie(),
            example.source,
            example.verdict.battle.a.key(),
            draw("side", example),
        )
    });
    let sides = Side::BOTH.into_iter().cycle();
    let mut examples = Vec::from_iter(
        examples.into_iter().zip(sides).map(|(example, side)| example.with_winner_on(side)),
    );
    examples.sort_by_cached_key(|example| draw("order", example));
    examples
}

/// The record, and whether any of its text had to be escaped.
fn record(example: &Example<'_>, prompt: &Prompt, folder: &ImageFolder) -> Result<(Record, bool)> {
    let mut changed = false;
    let mut escape = |text: &str| {
        let safe = ESCAPES.iter().fold(text.to_owned(), |text, (from, to)| text.replace(from, to));
        changed |= safe != text;
        safe
    };
    let (mut user, mut images) = (String::new(), Vec::new());
    for part in prompt.user_turn(example.pair()) {
        match part {
            Part::Text(text) => user += &escape(&text),
            Part::Image(image) => {
                user += "<image>";
                images.push(folder.path(image)?);
            }
        }
    }
    let reply = label(example.verdict.winner).unwrap_or_default().into();
    let turns = [("system", escape(&prompt.system)), ("user", user), ("assistant", reply)];
    let battle = example.verdict.battle.clone();
    let record = Record {
        messages: turns.map(|(role, content)| Message { role, content }),
        images,
        data_id: battle.instance,
        a: battle.a.name,
        b: battle.b.name,
        source: example.source,
    };
    Ok((record, changed))
}

/// The data sets that the folder already lists, which are kept.
fn read_index(file: &Path) -> opening_data::Result<Map<String, Value>> {
    if file.exists() { read_json(file) } else { Ok(Map::new()) }
}

fn index_entry(side: &str) -> Value {
    json!({
        "file_name": format!("judge_{side}.jsonl"),
        "formatting": "sharegpt",
        "columns": { "messages": "messages", "images": "images" },
        "tags": {
            "role_tag": "role",
            "content_tag": "content",
            "system_tag": "system",
            "user_tag": "user",
            "assistant_tag": "assistant",
        },
    })
}
