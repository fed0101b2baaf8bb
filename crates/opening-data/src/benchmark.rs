//! The questions that models answer.

mod building;
mod question;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub(crate) use self::building::Builder;
pub use self::question::Question;
use crate::fields::Fields;
use crate::layouts::{self, interleaved_bench, mmie, opening, plain};
use crate::paths::{Finder, Folder};
use crate::records::sheet;
use crate::{Error, Image, Instance, Resolved, Result, Rubric, StepRecord, TaskId};
use crate::{instance_key, limits, read_text, records, write_json_lines};

/// The instances of a benchmark, from a file or from memory. It is cheap to clone.
///
/// ```
/// use opening_data::Benchmark;
///
/// let benchmark = Benchmark::from_prompts(["How do I boil an egg?", "Draw a cat."])?;
/// assert_eq!(benchmark.instances()[1].id, "2");
/// # Ok::<(), opening_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Benchmark {
    path: PathBuf,
    folder: Folder,
    questions: Arc<Questions>,
}

#[derive(Debug, Default)]
struct Questions {
    instances: Vec<Instance>,
    by_key: HashMap<String, usize>,
    /// The images that were given in memory, by the names that their steps have for them.
    held_images: HashMap<String, Image>,
    layouts: BTreeSet<&'static str>,
    unread: BTreeMap<String, usize>,
    numbered_by_row: bool,
}

impl Benchmark {
    /// Reads a CSV, JSON or JSON Lines file: records with a `prompt`, or those of OpenING,
    /// InterleavedBench, ISG-Bench, MMIE or UEval. Without ids, the rows are numbered from 1.
    ///
    /// InterleavedBench gets two topics: 1 for the instances whose prompt has an image, which is a
    /// given context, and 2 for the others.
    ///
    /// # Errors
    ///
    /// Fails on a bad record, a repeated id, or a file with no instance.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (benchmark, problems) = Self::read_usable(path.as_ref())?;
        problems.into_iter().next().map_or(Ok(benchmark), Err)
    }

    /// The records that can be used, and what is wrong with the others.
    pub(crate) fn read_usable(path: &Path) -> Result<(Self, Vec<Error>)> {
        let path = Finder::default().match_case(path);
        let text = read_text(&path)?;
        let mut builder = Builder::default();
        let mut add = |record: Fields<'_>| builder.push_read(layouts::question(record)?);
        let mut problems: Vec<Error> = if records::is_json(&text, &plain::COLUMNS) {
            records::split(&path, &text)
                .filter_map(|record| record.and_then(|record| record.parse(&mut add)).err())
                .take(limits::BAD_RECORDS + 1)
                .collect()
        } else {
            Vec::from_iter(sheet::read(&path, &text, &plain::COLUMNS, add).err())
        };
        records::give_up_on_many(&path, &problems)?;
        let benchmark = builder.finish(path);
        if benchmark.instances().is_empty() && problems.is_empty() {
            problems.push(Error::file(&benchmark.path, "holds no instances"));
        }
        Ok((benchmark, problems))
    }

    /// A benchmark that will live at `path`; image paths are relative to that file's folder.
    ///
    /// # Errors
    ///
    /// Fails on a repeated id.
    pub fn new(
        path: impl Into<PathBuf>,
        instances: impl IntoIterator<Item = Instance>,
    ) -> Result<Self> {
        let (path, mut builder) = (path.into(), Builder::default());
        for instance in instances {
            builder.push(instance).map_err(|cause| Error::file(&path, cause))?;
        }
        Ok(builder.finish(path))
    }

    /// Whether image paths and links may lead out of the benchmark's folder. They may not by
    /// default, since a file from someone else could then send any image to a hosted judge.
    #[must_use]
    pub fn allowing_outside(mut self, allowed: bool) -> Self {
        self.folder.allows_outside = allowed;
        self
    }

    /// Whether [`allowing_outside`](Self::allowing_outside) is on.
    pub fn allows_outside(&self) -> bool {
        self.folder.allows_outside
    }

    /// Replaces the file at [`path`](Self::path) with the instances, in OpenING's layout.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be written, or the benchmark is in memory and so has none. A
    /// table, or a file in another layout than OpenING's or InterleavedBench's, is left as it is:
    /// give its instances a path of their own with [`new`](Self::new).
    pub fn write(&self) -> Result<()> {
        if self.is_in_memory() {
            return Err(Error::file(&self.path, "has no file to write to"));
        }
        let replaceable = [opening::NAME, interleaved_bench::NAME];
        if let Some(layout) = self.layouts().iter().find(|layout| !replaceable.contains(layout)) {
            let cause = format!("is in the layout {layout:?}, which writing would lose");
            return Err(Error::file(&self.path, cause));
        }
        write_json_lines(&self.path, self.instances())
    }

    /// The benchmark's file, or words that say that it is in memory.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The instances in file order.
    pub fn instances(&self) -> &[Instance] {
        &self.questions.instances
    }

    /// The instance with this id.
    pub fn get(&self, id: &str) -> Option<&Instance> {
        self.questions.by_key.get(instance_key(id)).map(|&at| &self.instances()[at])
    }

    /// The names of the layouts that its records were read in.
    pub fn layouts(&self) -> Vec<&'static str> {
        self.questions.layouts.iter().copied().collect()
    }

    /// What looks like content and was not read, with the number of records that hold it.
    pub fn unread(&self) -> &BTreeMap<String, usize> {
        &self.questions.unread
    }

    /// Whether the questions came without ids, and have the numbers of their rows.
    pub fn is_numbered_by_row(&self) -> bool {
        self.questions.numbered_by_row
    }

    /// Whether its topics are categories, which have names and no numbers of their own.
    pub fn has_named_categories(&self) -> bool {
        self.instances().iter().any(|instance| instance.numbered_by_name)
    }

    /// The rubric that its authors score with: InterleavedEval's for InterleavedBench, and
    /// otherwise OpenING's.
    pub fn rubric(&self) -> Rubric {
        if self.is_split_by_context() { Rubric::interleaved_eval() } else { Rubric::opening() }
    }

    /// An instance's question, with its images looked up.
    ///
    /// # Errors
    ///
    /// Fails on a path that leaves the benchmark's folder, or a damaged data URL.
    pub fn input(&self, instance: &Instance) -> Result<Resolved> {
        self.resolve(&instance.input)
    }

    /// An instance's gold answer, with its images looked up.
    ///
    /// # Errors
    ///
    /// Fails as [`input`](Self::input) does.
    pub fn gold(&self, instance: &Instance) -> Result<Resolved> {
        self.resolve(&instance.gold)
    }

    pub(crate) fn resolve(&self, steps: &[StepRecord]) -> Result<Resolved> {
        let subfolder = self.questions.layouts.contains(mmie::NAME).then_some(mmie::IMAGE_FOLDER);
        Resolved::new(steps, |written| match self.questions.held_images.get(written) {
            Some(image) => Ok(Some(image.clone())),
            None => Ok(self.folder.find_also_in(subfolder, written)?.map(Image::from_path)),
        })
    }

    /// Whether the topics are InterleavedBench's two: with a given context and without.
    pub fn is_split_by_context(&self) -> bool {
        self.instances().iter().all(|i| interleaved_bench::TOPICS.contains(&i.topic_name.as_str()))
    }

    /// Each topic's name: the commonest, where its instances disagree.
    pub fn topic_names(&self) -> BTreeMap<u32, &str> {
        commonest(self.instances().iter().map(|i| (i.task.topic, i.topic_name.as_str())))
    }

    /// Each task's name: the commonest, where its instances disagree.
    pub fn task_names(&self) -> BTreeMap<TaskId, &str> {
        commonest(self.instances().iter().map(|i| (i.task, i.task_name.as_str())))
    }
}

fn commonest<'a, K: Ord>(named: impl Iterator<Item = (K, &'a str)>) -> BTreeMap<K, &'a str> {
    let mut counts: BTreeMap<K, BTreeMap<&str, usize>> = BTreeMap::new();
    for (key, name) in named {
        *counts.entry(key).or_default().entry(name).or_default() += 1;
    }
    let best = |names: BTreeMap<&'a str, usize>| {
        names.into_iter().min_by_key(|&(_, count)| Reverse(count)).map_or("", |(name, _)| name)
    };
    counts.into_iter().map(|(key, names)| (key, best(names))).collect()
}

/// An instance's task: the one that the benchmark lists, or without a benchmark the one in its id.
pub fn task_of(instance: &str, benchmark: Option<&Benchmark>) -> Option<TaskId> {
    match benchmark {
        Some(benchmark) => benchmark.get(instance).map(|instance| instance.task),
        None => TaskId::of_instance(instance),
    }
}
