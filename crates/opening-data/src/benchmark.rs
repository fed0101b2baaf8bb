mod interleaved_bench;

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use crate::fields::Fields;
use crate::paths::Finder;
use crate::{Error, Instance, Resolved, Result, StepRecord, TaskId};
use crate::{instance_key, limits, paths, read_text, records, write_json_lines};

/// The instances of a benchmark file, and the folder that its images are under.
#[derive(Clone, Debug)]
pub struct Benchmark {
    path: PathBuf,
    instances: Vec<Instance>,
    by_key: HashMap<String, usize>,
    finder: Finder,
}

impl Benchmark {
    /// Reads a JSON or JSON Lines file. A bad record, a repeated id or no instance is an error.
    ///
    /// Records of InterleavedBench are read too. They get two topics: 1 for the instances
    /// whose prompt has an image, which is a given context, and 2 for the others.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let (benchmark, problems) = Self::read_usable(path.as_ref())?;
        problems.into_iter().next().map_or(Ok(benchmark), Err)
    }

    /// The records that can be used, and what is wrong with the others.
    pub(crate) fn read_usable(path: &Path) -> Result<(Self, Vec<Error>)> {
        let path = Finder::default().match_case(path);
        let text = read_text(&path)?;
        let mut benchmark = Self::empty(path.clone());
        let mut unnumbered = Vec::new();
        let mut add = |fields: Fields<'_>| {
            if !interleaved_bench::holds(fields) {
                return benchmark.push(Instance::parse(fields)?);
            }
            benchmark.push(interleaved_bench::parse(fields)?)?;
            unnumbered.push(benchmark.instances.len() - 1);
            Ok(())
        };
        let mut problems: Vec<Error> = records::split(&path, &text)
            .filter_map(|record| record.and_then(|record| record.parse(&mut add)).err())
            .take(limits::BAD_RECORDS + 1)
            .collect();
        records::give_up_on_many(&path, &problems)?;
        interleaved_bench::number_tasks(&mut benchmark.instances, &unnumbered);
        if benchmark.instances.is_empty() && problems.is_empty() {
            problems.push(Error::file(&path, "holds no instances"));
        }
        Ok((benchmark, problems))
    }

    /// A benchmark that will live at `path`; image paths are relative to that file's folder.
    pub fn new(
        path: impl Into<PathBuf>,
        instances: impl IntoIterator<Item = Instance>,
    ) -> Result<Self> {
        let mut benchmark = Self::empty(path.into());
        for instance in instances {
            benchmark.push(instance).map_err(|cause| Error::file(&benchmark.path, cause))?;
        }
        Ok(benchmark)
    }

    fn empty(path: PathBuf) -> Self {
        Self { path, instances: Vec::new(), by_key: HashMap::new(), finder: Finder::default() }
    }

    fn push(&mut self, instance: Instance) -> Result<(), String> {
        if self.get(&instance.id).is_some() {
            return Err(format!("the id {} is used twice", instance.id));
        }
        self.by_key.insert(instance_key(&instance.id).into(), self.instances.len());
        self.instances.push(instance);
        Ok(())
    }

    /// Replaces the file at [`path`](Self::path) with the instances, as JSON Lines.
    pub fn write(&self) -> Result<()> {
        write_json_lines(&self.path, &self.instances)
    }

    /// The benchmark's file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The instances in file order.
    pub fn instances(&self) -> &[Instance] {
        &self.instances
    }

    /// The instance with this id.
    pub fn get(&self, id: &str) -> Option<&Instance> {
        self.by_key.get(instance_key(id)).map(|&at| &self.instances[at])
    }

    /// An instance's question, with its images looked up.
    pub fn input(&self, instance: &Instance) -> Result<Resolved> {
        self.resolve(&instance.input)
    }

    /// An instance's gold answer, with its images looked up.
    pub fn gold(&self, instance: &Instance) -> Result<Resolved> {
        self.resolve(&instance.gold)
    }

    pub(crate) fn resolve(&self, steps: &[StepRecord]) -> Result<Resolved> {
        let folder = paths::or_current(self.path.parent().unwrap_or(Path::new("")));
        Resolved::new(steps, |written| self.finder.find_inside(folder, written))
    }

    /// Whether the topics are InterleavedBench's two: with a given context and without.
    pub fn is_split_by_context(&self) -> bool {
        self.instances.iter().all(|i| interleaved_bench::TOPICS.contains(&i.topic_name.as_str()))
    }

    /// Each topic's name: the commonest, where its instances disagree.
    pub fn topic_names(&self) -> BTreeMap<u32, &str> {
        commonest(self.instances.iter().map(|i| (i.task.topic, i.topic_name.as_str())))
    }

    /// Each task's name: the commonest, where its instances disagree.
    pub fn task_names(&self) -> BTreeMap<TaskId, &str> {
        commonest(self.instances.iter().map(|i| (i.task, i.task_name.as_str())))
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
