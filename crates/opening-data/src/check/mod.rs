//! Finds every problem in a benchmark and its answers, without stopping at the first.

mod findings;
mod unread_files;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use self::findings::{Findings, ModelAnswers, ProblemGroup, ProblemKind};

use self::unread_files::UsedFiles;
use crate::outputs::{Held, Source};
use crate::{
    Benchmark, Error, Instance, OnProgress, Outputs, Phase, Progress, Resolved, Result,
    instance_key,
};

/// Reads every record and decodes every image.
///
/// # Errors
///
/// Fails only where the benchmark's file or the folder of answers cannot be opened at all.
pub fn check(
    benchmark: &Path,
    outputs: Option<&Path>,
    progress: OnProgress<'_>,
) -> Result<Findings> {
    check_allowing_outside(benchmark, outputs, false, progress)
}

/// [`check`], with a choice of whether paths and links may lead out of their folders.
///
/// # Errors
///
/// Fails as [`check`] does.
pub fn check_allowing_outside(
    benchmark: &Path,
    outputs: Option<&Path>,
    allowed: bool,
    progress: OnProgress<'_>,
) -> Result<Findings> {
    let (benchmark, bad_records) = Benchmark::read_usable(benchmark)?;
    let benchmark = benchmark.allowing_outside(allowed);
    let outputs =
        outputs.map(Outputs::open).transpose()?.map(|outputs| outputs.allowing_outside(allowed));
    let mut log = Log::default();
    let sources =
        outputs.as_ref().map(|outputs| log.models(&benchmark, outputs)).unwrap_or_default();
    let total = benchmark.instances().len() * (1 + sources.len());
    let mut done = 0;
    let mut tick = || {
        done += 1;
        progress(Progress::new(Phase::Checking, done, total));
    };

    for error in bad_records {
        log.add(ProblemKind::BadRecord, error);
    }
    for (what, records) in benchmark.unread() {
        log.add(ProblemKind::UnreadField, format!("{what}, in {records} of the records"));
    }
    log.names(&benchmark);
    for instance in benchmark.instances() {
        log.instance(&benchmark, instance);
        tick();
    }
    let models = sources.iter().map(|source| log.answers(&benchmark, source, &mut tick)).collect();
    if let Some(outputs) = &outputs {
        log.leftovers(outputs, &sources);
    }

    let group = |((kind, model), details): (_, Vec<_>)| ProblemGroup {
        kind,
        model,
        count: details.len(),
        details,
    };
    Ok(Findings {
        layouts: benchmark.layouts(),
        instances: benchmark.instances().len(),
        topics: benchmark.topic_names().len(),
        tasks: benchmark.task_names().len(),
        problems: log.groups.into_iter().map(group).collect(),
        models,
    })
}

#[derive(Default)]
struct Log {
    groups: BTreeMap<(ProblemKind, Option<String>), Vec<String>>,
    /// Whose answers are being checked.
    model: Option<String>,
    used: UsedFiles,
}

impl Log {
    fn add(&mut self, kind: ProblemKind, detail: impl ToString) {
        self.groups.entry((kind, self.model.clone())).or_default().push(detail.to_string());
    }

    /// The entries that are models. The others are reported.
    fn models<'a>(&mut self, benchmark: &Benchmark, outputs: &'a Outputs) -> Vec<&'a Source> {
        self.used.insert(benchmark.path());
        for reason in outputs.ignored_for(benchmark) {
            self.add(ProblemKind::IgnoredFolder, reason);
        }
        let mut models = Vec::new();
        for (source, is_model) in outputs.sources_for(benchmark) {
            match is_model {
                Ok(true) => models.push(source),
                Ok(false) => self.used.insert(&source.path),
                Err(error) => {
                    self.used.insert(&source.path);
                    self.add(ProblemKind::BadAnswer, error);
                }
            }
        }
        models
    }

    /// Reports the folders and the files that nothing has read.
    fn leftovers(&mut self, outputs: &Outputs, sources: &[&Source]) {
        self.model = None;
        for folder in outputs.ignored_folders() {
            if !self.used.has_any_in(folder) {
                self.add(ProblemKind::IgnoredFolder, folder.display());
                self.used.insert(folder);
            }
        }
        for file in self.used.unread_under(outputs.path()) {
            let owner = sources.iter().find(|source| file.starts_with(&source.path));
            self.model = owner.map(|source| source.model.clone());
            self.add(ProblemKind::UnreadFile, file.display());
        }
    }

    fn names(&mut self, benchmark: &Benchmark) {
        let mut names: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
        for Instance { task, topic_name, task_name, .. } in benchmark.instances() {
            names.entry(format!("topic {}", task.topic)).or_default().insert(topic_name);
            names.entry(format!("task {task}")).or_default().insert(task_name);
        }
        for (what, names) in names.into_iter().filter(|(_, names)| names.len() > 1) {
            self.add(ProblemKind::SeveralNames, format!("{what}: {:?}", Vec::from_iter(names)));
        }
    }

    fn instance(&mut self, benchmark: &Benchmark, instance: &Instance) {
        if instance.input.iter().all(|step| step.image.is_none())
            && benchmark.input(instance).is_ok_and(|input| input.content.is_empty())
        {
            self.add(ProblemKind::EmptyInput, &instance.id);
        }
        let input = instance.input.iter().map(|step| (step, ProblemKind::MissingInputImage));
        let gold = instance.gold.iter().map(|step| (step, ProblemKind::MissingGoldImage));
        // Step by step, so that one bad path does not hide the next.
        for (step, missing) in input.chain(gold) {
            match benchmark.resolve(std::slice::from_ref(step)) {
                Ok(resolved) => self.images(instance, &resolved, missing),
                Err(error) => self.failure(instance, &error, ProblemKind::BadImage),
            }
        }
    }

    fn images(&mut self, instance: &Instance, resolved: &Resolved, missing: ProblemKind) {
        for written in &resolved.missing_images {
            self.add(missing, format!("{}: {written}", instance.id));
        }
        for path in resolved.content.images().filter_map(|image| image.path()) {
            self.used.insert(path);
        }
        for what in &resolved.unread {
            self.add(ProblemKind::UnreadField, format!("{}: {what}", instance.id));
        }
        for written in &resolved.found_by_base_name {
            self.add(ProblemKind::ImageByBaseName, format!("{}: {written}", instance.id));
        }
        for error in resolved.content.images().filter_map(|image| image.decode().err()) {
            self.failure(instance, &error, ProblemKind::BadImage);
        }
    }

    fn failure(&mut self, instance: &Instance, error: &Error, otherwise: ProblemKind) {
        let escapes = matches!(error, Error::PathEscapes { .. });
        let kind = if escapes { ProblemKind::PathEscapes } else { otherwise };
        self.add(kind, format!("{}: {error}", instance.id));
    }

    fn answers(
        &mut self,
        benchmark: &Benchmark,
        source: &Source,
        mut tick: impl FnMut(),
    ) -> ModelAnswers {
        self.model = Some(source.model.clone());
        if source.path.is_file() {
            self.used.insert(&source.path);
        }
        for (id, places) in source.answers.iter() {
            for place in places {
                let entry = if let Held::Entry(path) = place { path } else { &source.path };
                self.used.insert(entry);
                if benchmark.get(id).is_none() {
                    let which =
                        if *entry == source.path { format!(": {id}") } else { String::new() };
                    self.add(ProblemKind::UnknownInstance, format!("{}{which}", entry.display()));
                }
            }
        }
        let mut has_unplaced = false;
        for error in source.unplaced_errors() {
            has_unplaced = true;
            self.add(ProblemKind::BadAnswer, error);
        }
        let (mut shapes, mut layouts) = (Vec::new(), BTreeSet::new());
        for instance in benchmark.instances() {
            let is_absent =
                has_unplaced && !source.answers.contains_key(instance_key(&instance.id));
            match if is_absent { Ok(None) } else { source.answer(benchmark, instance) } {
                Ok(None) => self.add(ProblemKind::MissingAnswer, &instance.id),
                Ok(Some((answer, layout))) => {
                    layouts.insert(layout);
                    self.images(instance, &answer, ProblemKind::MissingAnswerImage);
                    shapes.push((answer.content.has_text(), answer.content.has_image()));
                }
                Err(error) => self.failure(instance, &error, ProblemKind::BadAnswer),
            }
            tick();
        }
        let share = |text_and_image| {
            let count = shapes.iter().filter(|&&shape| shape == text_and_image).count();
            (!shapes.is_empty()).then(|| count as f64 / shapes.len() as f64)
        };
        ModelAnswers {
            name: source.model.clone(),
            layouts: Vec::from_iter(layouts),
            answers: shapes.len(),
            no_image: share((true, false)),
            no_text: share((false, true)),
            neither: share((false, false)),
        }
    }
}
