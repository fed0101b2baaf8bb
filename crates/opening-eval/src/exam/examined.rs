//! The result of an exam.

use std::path::{Path, PathBuf};

use opening_data::Hasher;
use opening_display::Printout;
use opening_run::Cost;
use serde::Serialize;

use super::{Exam, ExamResults};
use crate::work::RunContext;
use crate::work::notes::{Failures, note_failures, note_work, one_row};
use crate::{Error, Result};

/// What became of an exam's judgements. Each case takes two.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(super) struct WorkDone {
    pub(super) judged: usize,
    pub(super) reused: usize,
    pub(super) failed: usize,
    pub(super) not_reached: usize,
    pub(super) without_gold: usize,
    pub(super) missing_images: usize,
}

/// The result of [`Exam::run`]. It displays as `opening exam` prints it.
#[derive(Debug)]
pub struct Examined {
    results: ExamResults,
    work: WorkDone,
    cost: Cost,
    context: RunContext,
    /// What a dry run prints in place of the results.
    left_to_do: Option<Printout>,
    folder: Option<PathBuf>,
}

impl Examined {
    /// Writes the results into the exam's run, unless it has none or nothing was decided.
    pub(super) fn new(
        exam: &Exam<'_>,
        results: ExamResults,
        work: WorkDone,
        cost: Cost,
        context: RunContext,
    ) -> Result<Self> {
        let mut done = Self { results, work, cost, context, left_to_do: None, folder: None };
        if exam.dry_run {
            done.left_to_do = Some(done.count_what_is_left(exam)?);
        } else if let Some(run) = exam.folder.as_ref().filter(|_| work.judged + work.reused > 0) {
            let folder = run.exams().join(done.folder_name());
            done.results.write(&folder)?;
            done.folder = Some(folder);
        }
        Ok(done)
    }

    /// Another judge's results, or those on other questions, do not replace these.
    fn folder_name(&self) -> String {
        let mut name = Hasher::new("exam");
        name.part(self.results.judge.digest())
            .part(self.results.benchmark.as_deref().unwrap_or(""));
        self.results.sets.iter().for_each(|set| _ = name.part(&set.name));
        format!("{:.10}", name.finish())
    }

    /// The figures and the conclusion. After a dry run they are of the stored judgements alone.
    pub fn results(&self) -> &ExamResults {
        &self.results
    }

    /// The results, provided that every case has a verdict.
    ///
    /// # Errors
    ///
    /// Says how many have none.
    pub fn complete(&self) -> Result<&ExamResults> {
        match self.results.unfinished() {
            0 => Ok(&self.results),
            unfinished => Err(Error::Incomplete(format!("{unfinished} cases have no verdict"))),
        }
    }

    /// The folder in the run that has these results, if they were written.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// The tables, with the conclusion as the last notes.
    pub fn printout(&self) -> Printout {
        #[derive(Serialize)]
        struct Json<'a> {
            #[serde(flatten)]
            results: &'a ExamResults,
            work: WorkDone,
            #[serde(skip_serializing_if = "Cost::is_empty")]
            cost: &'a Cost,
        }
        if let Some(left_to_do) = &self.left_to_do {
            return left_to_do.clone();
        }
        let Self { results, work, cost, .. } = self;
        let counts = [
            ("judged", work.judged),
            ("reused", work.reused),
            ("failed", work.failed),
            ("not_reached", work.not_reached),
        ];
        let tables = results.tables().into_iter().map(|(_, table)| table);
        let tables = tables.chain([one_row("Judgements, two for each case".into(), counts)]);
        let mut printout = Printout::new(&Json { results, work: *work, cost }, tables);
        self.note_unfinished(&mut printout);
        let stopped = note_failures(self.failures(), &mut printout);
        note_work(&self.context, cost, &mut printout);
        printout.notes.extend(
            self.folder
                .iter()
                .map(|folder| format!("Results and worst cases: {}", folder.display())),
        );
        printout.notes.extend(results.conclusion.iter().cloned());
        printout.failure = self.complete().err().map(|incomplete| {
            let stopped = stopped.map(|cause| cause + "; ").unwrap_or_default();
            format!("{stopped}{incomplete}; {}", self.context.remedy(&self.failures()))
        });
        printout
    }

    fn failures(&self) -> Failures<'_> {
        self.results.failures.iter().map(|failure| (failure.case.clone(), &failure.error)).collect()
    }

    fn note_unfinished(&self, printout: &mut Printout) {
        printout
            .note_count(self.work.without_gold, "Instances left out, as they have no gold answer");
        printout.note_count(
            self.work.missing_images,
            "Warning: images that are not on disk, and so were not shown",
        );
    }

    #[cfg_attr(not(feature = "openai"), expect(unused_variables))]
    fn count_what_is_left(&self, exam: &Exam<'_>) -> Result<Printout> {
        let WorkDone { not_reached, reused, failed, .. } = self.work;
        #[cfg(feature = "openai")]
        if exam.worker.is_hosted() {
            let ledger = &exam.options.hosted.ledger;
            let mut printout =
                crate::work::hosted::left_to_do(ledger, reused, &self.cost, self.failures())?;
            self.note_unfinished(&mut printout);
            return Ok(printout);
        }
        let counts = [("judgements", not_reached), ("reused", reused), ("failed", failed)];
        let table = one_row("Left to do; nothing was judged".into(), counts);
        let mut printout = Printout::new(&std::collections::BTreeMap::from(counts), [table]);
        self.note_unfinished(&mut printout);
        note_failures(self.failures(), &mut printout);
        printout.failure = (!self.results.failures.is_empty())
            .then(|| format!("{} cases failed", self.results.failures.len()));
        Ok(printout)
    }
}

#[cfg(feature = "report")]
impl Examined {
    /// Writes an HTML report of the exam with its worst cases, and returns the page to open.
    ///
    /// # Errors
    ///
    /// Fails in a dry run, and where `folder` is neither new, empty nor an earlier report.
    pub fn write_report(&self, folder: impl AsRef<Path>) -> Result<PathBuf> {
        crate::error::ensure!(self.left_to_do.is_none(), "a dry run has no report");
        let mut report = opening_web::Report::default();
        report.add_exam(self.results.clone());
        Ok(report.write(folder, &|_| {})?)
    }
}

impl std::fmt::Display for Examined {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.printout().fmt(f)
    }
}
