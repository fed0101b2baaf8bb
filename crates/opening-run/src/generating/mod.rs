//! Instances in, a folder of answers out.

mod folder;
mod stages;
mod start;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use opening_data::{Benchmark, Instance, OnProgress, Outputs, Phase, Progress};
use opening_judge::{ErrorKind, Generator, Stage};

use self::folder::{AnswerFolder, is_file_name};
use self::stages::{Drawing, ImageJob, Writing};
use self::start::{Start, start};

use crate::{AnswerSummary, Error, Outcome, Result, Run};

/// What a generator starts from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum GenerationMode<'a> {
    /// The question alone.
    ZeroShot,
    /// The question and the gold answer. This makes training pairs for a judge, and is no fair
    /// entry for a leaderboard.
    Reference,
    /// Another model's answer, whose text is kept and whose images are drawn again from it.
    Redraw {
        /// Where that model's folder is.
        outputs: &'a Outputs,
        /// Its name.
        model: &'a str,
    },
}

/// The answers to make, and where they go.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Generation<'a> {
    /// The benchmark.
    pub benchmark: &'a Benchmark,
    /// Those of its instances that are to be answered.
    pub instances: &'a [Instance],
    /// What the generator starts from.
    pub mode: GenerationMode<'a>,
    /// The folder that gets `NAME_output`.
    pub outputs: &'a Path,
    /// The new model's name.
    pub name: &'a str,
}

impl<'a> Generation<'a> {
    /// Zero-shot answers to every instance, as the model `name` in `outputs`.
    pub fn new(benchmark: &'a Benchmark, outputs: &'a Path, name: &'a str) -> Self {
        let (instances, mode) = (benchmark.instances(), GenerationMode::ZeroShot);
        Self { benchmark, instances, mode, outputs, name }
    }

    /// `NAME_output`, unless the name cannot be a folder's.
    ///
    /// # Errors
    ///
    /// Fails where it cannot.
    pub fn folder(&self) -> Result<PathBuf> {
        match is_file_name(self.name) {
            true => Ok(self.outputs.join(format!("{}_output", self.name))),
            false => Err(Error::Request(format!("{:?} cannot be the name of a folder", self.name))),
        }
    }
}

impl Run {
    /// Writes and draws whatever the store does not hold yet, and puts every answer that is then
    /// whole into the model's folder. `generation-summary.json` in the run's folder has the rest.
    ///
    /// A folder that holds answers from anything but this generator and mode is refused, and so
    /// is one that another process is filling.
    ///
    /// # Errors
    ///
    /// Fails where the folder is in use or holds other answers, or the store or a file cannot be
    /// written.
    pub fn generate(
        &self,
        generator: &dyn Generator,
        generation: &Generation<'_>,
        progress: OnProgress<'_>,
    ) -> Result<AnswerSummary> {
        if self.is_in_memory() {
            return Err(Error::Request(
                "generating needs a run with a folder, for its images".into(),
            ));
        }
        let redraws = matches!(generation.mode, GenerationMode::Redraw { .. });
        let language_model = generator.identity(Stage::Writing).filter(|_| !redraws);
        let image_model = generator.identity(Stage::Drawing);
        if redraws && image_model.is_none() {
            return Err(Error::Request("redrawing needs an image model".into()));
        }
        if !redraws && language_model.is_none() {
            return Err(Error::Request("writing needs a language model".into()));
        }
        let workers = Vec::from_iter(language_model.iter().chain(&image_model).cloned());
        let folder = AnswerFolder::claim(generation, &workers, self)?;
        let mut summary = AnswerSummary { workers, ..AnswerSummary::default() };

        let ours = self.share(generation.instances, |instance| &instance.id);
        let mut starts = Vec::new();
        for (done, &(_, instance)) in (1..).zip(&ours) {
            let (whose, mut missing) = ((instance.id.as_str(), generation.name), Vec::new());
            match start(generation, instance, &mut missing) {
                Ok(Start::Skip(reason)) => summary.skip(whose, reason),
                start => {
                    summary.note_missing(whose, &missing);
                    starts.push((instance, start));
                }
            }
            progress(Progress::new(Phase::Reading, done, ours.len()));
        }

        let briefs = Vec::from_iter(starts.iter().filter_map(|(_, start)| match start {
            Ok(Start::Write(brief)) => Some(brief),
            _ => None,
        }));
        let mut written = match language_model {
            Some(identity) => {
                let work = Writing { generator, identity, trial_drawing: OnceLock::new() };
                let cost = &mut summary.cost;
                let written = self.perform_at_cost(&work, &briefs, |s| &s.usage, cost, progress)?;
                if let Some(trial) = work.trial_drawing.get() {
                    cost.spent.add(trial.as_ref().unwrap_or_else(|error| &error.usage));
                    cost.set_price(self.price);
                }
                written
            }
            None => Vec::new().into_iter(),
        };
        let scripts = Vec::from_iter(starts.into_iter().map(|(instance, start)| {
            let script = match start {
                Ok(Start::Written(output)) => Outcome::Done { output, reused: true },
                Ok(_) => written.next().unwrap_or(Outcome::NotReached),
                Err(error) => Outcome::Failed(error),
            };
            (instance, script)
        }));

        let stopped = scripts.iter().any(|(_, script)| {
            matches!(script, Outcome::Failed(error) if error.kind == ErrorKind::Fatal)
        });
        let jobs = Vec::from_iter(scripts.iter().map(|(instance, script)| match script {
            Outcome::Done { output, .. } if image_model.is_some() => {
                ImageJob::all(instance, output)
            }
            _ => Vec::new(),
        }));
        let images = self.folder().images();
        let mut drawn = match image_model.filter(|_| !stopped) {
            Some(identity) => {
                let work = Drawing { generator, identity, folder: &images };
                let items = Vec::from_iter(jobs.iter().flatten());

                self.perform_at_cost(&work, &items, |d| &d.usage, &mut summary.cost, progress)?
            }
            None => Vec::new().into_iter(),
        };

        for ((instance, script), jobs) in scripts.into_iter().zip(&jobs) {
            let mut answer =
                script.and(Outcome::Done { output: Vec::new(), reused: true }, |s, f| (s, f));
            for job in jobs {
                let file = drawn.next().unwrap_or(Outcome::NotReached);
                answer = answer.and(file, |(script, mut files), drawn| {
                    files.push((job.step, images.join(drawn.file)));
                    (script, files)
                });
            }
            if let Some((script, files)) = summary.record((&instance.id, generation.name), answer) {
                folder.write(instance, &script, &files)?;
            }
        }
        self.save(&self.folder().generation_summary(), &summary)?;
        Ok(summary)
    }
}
