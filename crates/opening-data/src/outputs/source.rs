//! One model's answers.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::layouts::{AnswerRecord, Read};
use crate::paths::Folder;
use crate::{Benchmark, Content, Error, Image, Instance, Resolved, Result, instance_key};

pub(crate) type Saved = Read<AnswerRecord>;

/// Where one answer is.
#[derive(Debug)]
pub(crate) enum Held {
    /// An entry of the model's folder, which is read when it is asked for.
    Entry(PathBuf),
    Record(Saved),
    Unreadable(Fault),
    Content(Content),
}

/// What is wrong with a record of a model's file.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub(super) record: usize,
    pub(super) line: usize,
    pub(super) cause: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub(crate) model: String,
    /// The model's folder or file, or an empty path for answers in memory.
    pub(crate) path: PathBuf,
    /// What image paths are relative to.
    pub(crate) folder: Folder,
    /// By instance key. Several for one key must all be the same answer.
    pub(crate) answers: Arc<BTreeMap<String, Vec<Held>>>,
    /// Answer B of each ready-made pair whose answers are both this model's.
    pub(crate) second_answers: Arc<BTreeMap<String, Saved>>,
    /// Broken records whose ids are unknown. Any of them may be an answer that seems missing.
    pub(super) unplaced: Arc<Vec<Fault>>,
    /// The number of records, where they have no ids and so go by their order.
    pub(super) rows_without_ids: Option<usize>,
    /// The base names that the folder's answers write under more than one path, in lower case.
    pub(super) base_names: Arc<OnceLock<HashSet<String>>>,
}

impl Source {
    pub(crate) fn new(
        model: &str,
        path: PathBuf,
        folder: Folder,
        answers: BTreeMap<String, Vec<Held>>,
    ) -> Self {
        Self {
            model: model.into(),
            path,
            folder,
            answers: Arc::new(answers),
            second_answers: Arc::default(),
            unplaced: Arc::default(),
            rows_without_ids: None,
            base_names: Arc::default(),
        }
    }

    pub(super) fn has_answer(&self, instance: &Instance) -> bool {
        self.answers.contains_key(instance_key(&instance.id)) || !self.unplaced.is_empty()
    }

    /// The errors of the broken records whose ids are unknown.
    pub(crate) fn unplaced_errors(&self) -> impl Iterator<Item = Error> {
        self.unplaced.iter().map(|fault| self.error_of(fault))
    }

    pub(super) fn error_of(&self, fault: &Fault) -> Error {
        let Fault { record, line, cause } = fault.clone();
        Error::Record { path: self.path.clone(), record, line, cause }
    }

    /// An error about the model's answers as a whole.
    pub(super) fn error(&self, cause: impl ToString) -> Error {
        if self.path.as_os_str().is_empty() {
            return Error::file(format!("the answers of {:?}", self.model), cause);
        }
        Error::file(&self.path, cause)
    }

    /// Refuses numbering that would pair answers with the wrong questions.
    pub(crate) fn check_numbering(&self, benchmark: &Benchmark) -> Result<()> {
        let questions = benchmark.instances().len();
        let cause = match (self.rows_without_ids, benchmark.is_numbered_by_row()) {
            (Some(_), false) => "its records have no `id`, and the questions have ids".into(),
            (Some(rows), true) if rows != questions => {
                format!("it has {rows} records with no `id` for {questions} questions")
            }
            (None, true) if self.answers.contains_key("0") => {
                "it answers the id 0, but questions without ids are numbered from 1".into()
            }
            _ => return Ok(()),
        };
        Err(self.error(cause + "; give the questions and the answers the same ids"))
    }

    /// The answer and the name of its layout.
    pub(crate) fn answer(
        &self,
        benchmark: &Benchmark,
        instance: &Instance,
    ) -> Result<Option<(Resolved, &'static str)>> {
        self.check_numbering(benchmark)?;
        let Some(places) = self.answers.get(instance_key(&instance.id)) else {
            return self.unplaced_errors().next().map_or(Ok(None), Err);
        };
        let mut first: Option<(Saved, &Held)> = None;
        for place in places {
            let saved = match place {
                Held::Content(content) => return Ok(Some((content.clone().into(), "in memory"))),
                Held::Unreadable(fault) => return Err(self.error_of(fault)),
                Held::Record(saved) => saved.clone(),
                Held::Entry(path) => self.read_entry(path, instance)?,
            };
            match &first {
                Some((known, _)) if known.value.steps == saved.value.steps => {}
                Some((_, known)) => return Err(self.two_answers(instance, [known, place])),
                None => first = Some((saved, place)),
            }
        }
        let Some((saved, place)) = first.filter(|(saved, _)| saved.value.steps.is_some()) else {
            return Ok(None);
        };
        let resolved = match place {
            Held::Entry(path) => self.resolve_entry(path, &saved, instance)?,
            _ => self.resolve(&saved)?,
        };
        Ok(Some((resolved, saved.layout)))
    }

    fn two_answers(&self, instance: &Instance, places: [&Held; 2]) -> Error {
        match places {
            [Held::Entry(one), Held::Entry(other)] => {
                Error::file(one, format!("{} holds another answer; remove one", other.display()))
            }
            _ => self.error(format!(
                "two records hold different answers to {}; remove one",
                instance.id
            )),
        }
    }

    pub(super) fn resolve(&self, saved: &Saved) -> Result<Resolved> {
        resolve_with(saved, |written| self.folder.find_also_in(saved.value.image_folder, written))
    }
}

pub(super) fn resolve_with(
    saved: &Saved,
    mut find: impl FnMut(&str) -> Result<Option<PathBuf>>,
) -> Result<Resolved> {
    let steps = saved.value.steps.as_deref().unwrap_or_default();
    let resolved = Resolved::new(steps, |written| Ok(find(written)?.map(Image::from_path)))?;
    Ok(Resolved { unread: saved.unread.iter().cloned().collect(), ..resolved })
}
