//! Whether some results are all of one judge.

use std::collections::{BTreeMap, BTreeSet};

use opening_data::{Origin, Score, Verdict};

use crate::Warning;

/// What stands for the judge of a record that names none.
pub(crate) const UNKNOWN_JUDGE: &str = "unknown";

/// The different sources among some results.
#[derive(Default)]
pub(crate) struct Sources<'a> {
    /// The known identities under each judge's name.
    judges: BTreeMap<&'a str, BTreeSet<Origin>>,
}

impl<'a> Sources<'a> {
    /// Many raters are one source, as their votes are meant to be pooled. So are all verdicts of
    /// unknown origin, whose `judge` is often a rater's id.
    pub(crate) fn add_verdict(&mut self, verdict: &'a Verdict) {
        match verdict.origin {
            _ if verdict.is_forfeit() => {}
            Origin::Judge(_) => self.add(verdict.judge.as_deref(), verdict.origin),
            Origin::Rater => self.add(Some("people"), Origin::Unknown),
            _ => self.add(None, Origin::Unknown),
        }
    }

    pub(crate) fn of_verdicts(verdicts: &'a [Verdict]) -> Self {
        let mut sources = Self::default();
        verdicts.iter().for_each(|verdict| sources.add_verdict(verdict));
        sources
    }

    pub(crate) fn of_scores(scores: &'a [Score]) -> Self {
        let mut sources = Self::default();
        scores.iter().for_each(|score| sources.add(score.judge.as_deref(), score.origin));
        sources
    }

    fn add(&mut self, name: Option<&'a str>, origin: Origin) {
        let identities = self.judges.entry(name.unwrap_or(UNKNOWN_JUDGE)).or_default();
        if matches!(origin, Origin::Judge(_)) {
            identities.insert(origin);
        }
    }

    pub(crate) fn verdict_warnings(&self) -> Vec<Warning> {
        let names = Vec::from_iter(self.judges.keys().map(|&name| name.to_owned()));
        self.with_pooled_settings((names.len() > 1).then_some(Warning::PooledVerdicts(names)))
    }

    pub(crate) fn score_warnings(&self) -> Vec<Warning> {
        let judges = self.judges.len();
        self.with_pooled_settings((judges > 1).then_some(Warning::PooledJudges(judges)))
    }

    fn with_pooled_settings(&self, pooled_judges: Option<Warning>) -> Vec<Warning> {
        let several = self.judges.iter().filter(|(_, identities)| identities.len() > 1);
        let settings = several.map(|(&name, _)| Warning::PooledSettings(name.into()));
        pooled_judges.into_iter().chain(settings).collect()
    }
}
