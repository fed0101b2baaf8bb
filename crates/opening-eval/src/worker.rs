//! The judge or scorer of an evaluation or an exam, and the run that it works in.

use opening_data::Rubric;
use opening_judge::{Judge, JudgeOptions, JudgeSpec, Scorer, ScorerJudge};
use opening_run::{Run, RunFolder};

use crate::Result;
use crate::error::ensure;

#[derive(Debug)]
pub(crate) enum Worker<'a> {
    Named(JudgeSpec),
    Judge(Box<dyn Judge + 'a>),
    Scorer(&'a dyn Scorer),
}

impl Worker<'_> {
    pub(crate) fn is_hosted(&self) -> bool {
        matches!(self, Self::Named(spec) if spec.is_hosted())
    }

    /// Makes `builtin` the version that the run began with, and returns a note if that is an old one.
    pub(crate) fn resume(&mut self, run: &Run) -> Result<Option<String>> {
        let Self::Named(spec) = self else { return Ok(None) };
        let resumed = spec.resuming(&run.workers()?);
        let note = "This run began with builtin:1, and goes on with it; --judge builtin:2 is the \
            current version, which is harder to fool";
        Ok((std::mem::replace(spec, resumed) != *spec).then(|| note.into()))
    }

    /// `rubric` is that of a hosted scorer that serves as the judge.
    pub(crate) fn load_judge(
        &self,
        options: &JudgeOptions,
        rubric: Option<Rubric>,
    ) -> Result<Box<dyn Judge + '_>> {
        let judge: Box<dyn Judge> = match self {
            Self::Named(spec) => {
                let mut options = options.clone();
                options.rubric = rubric;
                return Ok(spec.load(&options)?);
            }
            Self::Judge(judge) => Box::new(judge),
            Self::Scorer(scorer) => Box::new(ScorerJudge::new(*scorer)),
        };
        ensure!(options.prompt.is_none(), "this judge reads no prompt");
        Ok(options.wrap(judge))
    }
}

pub(crate) fn open_run(folder: Option<&RunFolder>, dry_run: bool) -> Result<Run> {
    Ok(match folder {
        None => Run::in_memory(),
        Some(folder) if dry_run => Run::rehearse(folder)?,
        Some(folder) => Run::open(folder)?,
    })
}
