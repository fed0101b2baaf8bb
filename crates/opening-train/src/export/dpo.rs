//! Preference pairs for a generator.

use std::path::Path;

use opening_data::{Content, Side, write_json_lines};
use serde::Serialize;

use super::{Exported, ImageFolder, SIDES, Selection, TrlExport};
use crate::{Example, Pairs, Result, Source, Split};

#[derive(Serialize)]
struct Record {
    prompt: [Message; 1],
    chosen: [Message; 1],
    rejected: [Message; 1],
    #[serde(skip_serializing_if = "Option::is_none")]
    images: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    chosen_images: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rejected_images: Option<Vec<String>>,
    data_id: String,
    chosen_model: String,
    rejected_model: String,
    source: Source,
}

#[derive(Serialize)]
struct Message {
    role: &'static str,
    content: MessageContent,
}

#[derive(Serialize)]
#[serde(untagged)]
enum MessageContent {
    /// The chat templates of language models take nothing else.
    Text(String),
    Parts(Vec<Part>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
enum Part {
    Text { text: String },
    Image,
}

/// Where the trainer that a file is for takes images.
#[derive(Clone, Copy, PartialEq)]
enum Images {
    Everywhere,
    InPrompts,
    Nowhere,
}

/// Writes each clear win as `prompt`, `chosen` and `rejected` chat messages, with their images, to
/// `dpo_*.jsonl`. Ties, leaning or not, are left out.
///
/// TRL's `DPOTrainer` takes images in the prompt only. The pairs whose answers have none are also
/// written for it, to `trl_dpo_*.jsonl`, and the others are counted in [`Exported::trl`].
///
/// # Errors
///
/// Fails where no pair is a clear win, or a file cannot be written.
pub fn dpo(pairs: &Pairs<'_>, split: &Split, out: &Path) -> Result<Exported> {
    let selection = Selection::of(pairs, split, out, |winner| !winner.is_tie())?;
    let has_text_answers = |example: &&Example<'_>| {
        let pair = example.pair();
        !pair.a.has_image() && !pair.b.has_image()
    };
    let for_trl =
        selection.sides.each_ref().map(|side| Vec::from_iter(side.iter().filter(has_text_answers)));
    // TRL takes a set that has the column `images` for a vision model's, even where it is empty.
    let has_images = for_trl.iter().flatten().any(|example| example.pair().input.has_image());
    let images = if has_images { Images::InPrompts } else { Images::Nowhere };
    let trl_files = SIDES.map(|side| out.join(format!("trl_dpo_{side}.jsonl")));
    for (file, examples) in trl_files.iter().zip(&for_trl) {
        let records = examples.iter().map(|example| record(example, &selection.images, images));
        write_json_lines(file, records.collect::<Result<Vec<_>>>()?)?;
    }

    let [train, val] = for_trl.map(|examples| examples.len());
    let mut exported = selection
        .write(out, "dpo", |example, folder| record(example, folder, Images::Everywhere))?;
    let with_answer_images = exported.train + exported.val - train - val;
    exported.trl = Some(TrlExport { train, val, with_answer_images });
    exported.files.extend(trl_files);
    Ok(exported)
}

fn record(example: &Example<'_>, folder: &ImageFolder, images: Images) -> Result<Record> {
    let example = example.clone().with_winner_on(Side::A);
    let (pair, battle) = (example.pair(), example.verdict.battle.clone());
    let paths_if = |is_taken: bool, content: &Content| {
        is_taken.then(|| content.images().map(|image| folder.path(image)).collect()).transpose()
    };
    Ok(Record {
        prompt: [message("user", pair.input, images)],
        chosen: [message("assistant", pair.a, images)],
        rejected: [message("assistant", pair.b, images)],
        images: paths_if(images != Images::Nowhere, pair.input)?,
        chosen_images: paths_if(images == Images::Everywhere, pair.a)?,
        rejected_images: paths_if(images == Images::Everywhere, pair.b)?,
        data_id: battle.instance,
        chosen_model: battle.a.name,
        rejected_model: battle.b.name,
        source: example.source,
    })
}

fn message(role: &'static str, turn: &Content, images: Images) -> Message {
    if images == Images::Nowhere {
        let texts = turn.steps.iter().map(|step| step.plain_text()).filter(|text| !text.is_empty());
        return Message { role, content: MessageContent::Text(Vec::from_iter(texts).join("\n\n")) };
    }
    let mut parts = Vec::new();
    for step in &turn.steps {
        let text = Some(step.plain_text()).filter(|text| !text.is_empty());
        parts.extend(text.map(|text| Part::Text { text }));
        parts.extend(step.image.as_ref().map(|_| Part::Image));
    }
    // Chat templates look at a message's first part.
    if parts.is_empty() && images == Images::InPrompts {
        parts.push(Part::Text { text: String::new() });
    }
    Message { role, content: MessageContent::Parts(parts) }
}
