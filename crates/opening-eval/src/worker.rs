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

    /// Makes a default judge the one that the run began with, and returns notes on any old one.
    pub(crate) fn resume(&mut self, run: &Run, options: &mut JudgeOptions) -> Result<Vec<String>> {
        let Self::Named(spec) = self else { return Ok(Vec::new()) };
        let earlier = run.workers()?;
        let (resumed, notes) = spec.resuming(&earlier, options);
        *spec = resumed;
        #[cfg(feature = "onnx")]
        let notes = notes.into_iter().chain(options.keep_precision_of(&earlier, spec)).collect();
        Ok(notes)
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
        ensure!(
            options.prompt.is_none() && options.official.is_none(),
            "this judge reads no prompt"
        );
        Ok(options.wrap(judge))
    }
}

#[cfg_attr(not(feature = "openai"), expect(unused_variables))]
pub(crate) fn open_run(
    folder: Option<&RunFolder>,
    dry_run: bool,
    options: &JudgeOptions,
) -> Result<Run> {
    let run = match folder {
        None => Run::in_memory(),
        Some(folder) if dry_run => Run::open_dry(folder)?,
        Some(folder) => Run::open(folder)?,
    };
    #[cfg(feature = "openai")]
    let run = run.with_price(options.hosted.price);
    Ok(run)
}
