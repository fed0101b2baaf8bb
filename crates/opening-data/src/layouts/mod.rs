//! The shapes in which questions, answers and ready-made pairs are saved, one file each.

mod chat;
mod emu;
pub(crate) mod interleaved_bench;
mod isg;
pub(crate) mod markdown;
pub(crate) mod mmie;
mod mmrb2;
pub(crate) mod opening;
pub(crate) mod plain;
mod steps;
mod ueval;
mod unread;

use std::path::Path;

#[cfg(feature = "image")]
pub(crate) use self::emu::is_set_aside;
pub(crate) use self::unread::{Unread, is_image_name};
use crate::fields::Fields;
use crate::paths::Folder;
use crate::{Instance, Result, StepRecord, Winner};

/// What a layout makes of a record: `None` where the record is in another layout, and an error
/// where it is in this one and faulty.
pub(crate) type Recognised<T> = Result<Option<T>, String>;

/// One way of saving things. A layout overrides the methods for what it can hold.
pub(crate) trait Layout: Sync {
    /// What `check` calls it.
    fn name(&self) -> &'static str;

    /// Reads a record of a benchmark. The id is empty where the record has none.
    fn question(&self, _record: Fields<'_>, _unread: &mut Unread) -> Recognised<Instance> {
        Ok(None)
    }

    /// Reads a record that holds one answer.
    fn answer(&self, _record: Fields<'_>, _unread: &mut Unread) -> Recognised<AnswerRecord> {
        Ok(None)
    }

    /// Reads a record that holds an input and two answers.
    fn pair(&self, _record: Fields<'_>, _unread: &mut Unread) -> Recognised<PairRecord> {
        Ok(None)
    }

    /// The id of the instance that an entry of a model's folder answers, if it is in this layout.
    fn entry_id<'a>(&self, _name: &'a str, _path: &Path) -> Option<&'a str> {
        None
    }

    /// Reads an entry of `folder` that [`entry_id`](Self::entry_id) has accepted.
    fn entry(&self, _path: &Path, _folder: &Folder) -> Result<Option<Read<AnswerRecord>>> {
        Ok(None)
    }
}

/// The layouts with the most particular fields come first.
const LAYOUTS: [&dyn Layout; 10] = [
    &interleaved_bench::InterleavedBench,
    &opening::OpenIng,
    &chat::Chat,
    &isg::IsgBench,
    &mmie::Mmie,
    &ueval::UEval,
    &mmrb2::Mmrb2,
    &plain::Plain,
    &markdown::Markdown,
    &emu::Emu,
];

/// Something that was read, with its layout's name and the fields that were passed over.
#[derive(Clone, Debug)]
pub(crate) struct Read<T> {
    pub(crate) value: T,
    pub(crate) layout: &'static str,
    pub(crate) unread: Unread,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct AnswerRecord {
    /// The instance that the record says it answers.
    pub(crate) id: Option<String>,
    /// `None` where the answer is null, which is how a failed generation is saved.
    pub(crate) steps: Option<Vec<StepRecord>>,
    /// A folder beside the file in which the layout keeps its images.
    pub(crate) image_folder: Option<&'static str>,
}

impl AnswerRecord {
    fn new(record: Fields<'_>, steps: Option<Vec<StepRecord>>) -> Result<Self, String> {
        Ok(Self { id: plain::id(record)?, steps, image_folder: None })
    }
}

pub(crate) struct PairRecord {
    pub(crate) instance: Instance,
    pub(crate) question: Option<String>,
    /// The model and the steps of answers A and B.
    pub(crate) answers: [(String, Vec<StepRecord>); 2],
    /// Each rater's vote, where a blank keeps its rater's place.
    pub(crate) votes: Vec<Option<Winner>>,
}

const QUESTION_EXAMPLE: &str =
    r#"{"id": "q1", "prompt": "How do I boil an egg?", "category": "cooking"}"#;
const ANSWER_EXAMPLE: &str =
    r#"{"id": "q1", "steps": [{"text": "Boil the water.", "image": "q1-1.png"}]}"#;
const PAIR_EXAMPLE: &str = r#"{"id": "p1", "input": "Draw a cat.", "a": [{"text": "A cat.", "image": "cat.png"}], "b": [{"text": "No."}]}"#;

pub(crate) fn question(record: Fields<'_>) -> Result<Read<Instance>, String> {
    let found = first_that_fits(|layout, unread| layout.question(record, unread))?;
    found.ok_or_else(|| unknown_shape(record, "a question", QUESTION_EXAMPLE))
}

pub(crate) fn answer(record: Fields<'_>) -> Result<Read<AnswerRecord>, String> {
    let found = first_that_fits(|layout, unread| layout.answer(record, unread))?;
    found.ok_or_else(|| unknown_shape(record, "an answer", ANSWER_EXAMPLE))
}

pub(crate) fn pair(record: Fields<'_>) -> Result<Read<PairRecord>, String> {
    let found = first_that_fits(|layout, unread| layout.pair(record, unread))?;
    found.ok_or_else(|| unknown_shape(record, "a pair", PAIR_EXAMPLE))
}

/// The id of the instance that an entry of a model's folder answers, if the entry is an answer.
pub(crate) fn entry_id<'a>(name: &'a str, path: &Path) -> Option<&'a str> {
    LAYOUTS.iter().find_map(|layout| layout.entry_id(name, path))
}

/// Reads an entry of a model's folder, or gives `None` where it is no answer.
pub(crate) fn entry(path: &Path, folder: &Folder) -> Result<Option<Read<AnswerRecord>>> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let layout = LAYOUTS.iter().find(|layout| layout.entry_id(&name, path).is_some());
    layout.map_or(Ok(None), |layout| layout.entry(path, folder))
}

fn first_that_fits<T>(
    read: impl Fn(&dyn Layout, &mut Unread) -> Recognised<T>,
) -> Recognised<Read<T>> {
    for layout in LAYOUTS {
        let mut unread = Unread::default();
        if let Some(value) = read(layout, &mut unread)? {
            return Ok(Some(Read { value, layout: layout.name(), unread }));
        }
    }
    Ok(None)
}

fn unknown_shape(record: Fields<'_>, wanted: &str, example: &str) -> String {
    let names = Vec::from_iter(record.iter().take(8).map(|(name, _)| format!("{name:.40}")));
    format!("has the fields {names:?}, which fit no known layout; {wanted} looks like {example}")
}
