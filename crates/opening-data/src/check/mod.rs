//! Finds every problem in a benchmark and its answers, without stopping at the first.

mod findings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

pub use self::findings::{Findings, ModelAnswers, ProblemGroup, ProblemKind};

use crate::outputs::ModelFolder;
use crate::{Benchmark, Error, Instance, OnProgress, Outputs, Phase, Progress, Resolved, Result};

/// Reads every record and decodes every image.
///
/// Only a benchmark file or a folder of answers that cannot be opened at all is an `Err`.
pub fn check(
    benchmark: &Path,
    outputs: Option<&Path>,
    progress: OnProgress<'_>,
) -> Result<Findings> {
    let (benchmark, bad_records) = Benchmark::read_usable(benchmark)?;
    let outputs = outputs.map(Outputs::open).transpose()?;
    let folders: Vec<&ModelFolder> = outputs.iter().flat_map(Outputs::folders).collect();
    let total = benchmark.instances().len() * (1 + folders.len());
    let mut done = 0;
    let mut tick = || {
        done += 1;
        progress(Progress::new(Phase::Checking, done, total));
    };

    let mut log = Log::default();
    for error in bad_records {
        log.add(ProblemKind::BadRecord, error);
    }
    for folder in outputs.iter().flat_map(Outputs::ignored_folders) {
        log.add(ProblemKind::IgnoredFolder, folder.display());
    }
    log.names(&benchmark);
    for instance in benchmark.instances() {
        log.instance(&benchmark, instance);
        tick();
    }
    let models = folders.iter().map(|folder| log.answers(&benchmark, folder, &mut tick)).collect();

    let group = |((kind, model), details): (_, Vec<_>)| ProblemGroup {
        kind,
        model,
        count: details.len(),
        details,
    };
    Ok(Findings {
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
}

impl Log {
    fn add(&mut self, kind: ProblemKind, detail: impl ToString) {
        self.groups.entry((kind, self.model.clone())).or_default().push(detail.to_string());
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
        folder: &ModelFolder,
        mut tick: impl FnMut(),
    ) -> ModelAnswers {
        self.model = Some(folder.model.clone());
        for (_, files) in folder.files.iter().filter(|(id, _)| benchmark.get(id).is_none()) {
            files.iter().for_each(|file| self.add(ProblemKind::UnknownInstance, file.display()));
        }
        let mut shapes = Vec::new();
        for instance in benchmark.instances() {
            match folder.answer(instance) {
                Ok(None) => self.add(ProblemKind::MissingAnswer, &instance.id),
                Ok(Some(answer)) => {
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
            name: folder.model.clone(),
            answers: shapes.len(),
            no_image: share((true, false)),
            no_text: share((false, true)),
            neither: share((false, false)),
        }
    }
}
