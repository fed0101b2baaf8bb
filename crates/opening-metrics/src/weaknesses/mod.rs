//! Why one model loses: on which tasks, by what causes, and in which battles worst.

mod causes;
mod differences;
mod worst;

use opening_data::{Benchmark, Score, Side, Verdict, find_model, model_key};
use serde::Serialize;

pub use self::causes::{Cause, CauseSource};
pub use self::differences::{CriterionDifference, GroupDifference};
pub use self::worst::{LostBattle, LowAnswer};
use crate::names::Names;
use crate::pooling::Sources;
use crate::scores::ScoreSet;
use crate::{Bootstrap, Error, Estimate, Grouping, TieRule, Warning};

/// All that is known of some models' answers.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Evidence<'a> {
    /// The verdicts that say who lost. Without any, the lower score loses.
    pub verdicts: &'a [Verdict],
    /// Other judges' verdicts on those battles, whose signals and tags are causes too.
    pub other_verdicts: &'a [&'a [Verdict]],
    /// The answers' scores, on one rubric.
    pub scores: &'a [Score],
    /// Where tasks and their names come from. Without it, tasks come from MMSSDDD ids.
    pub benchmark: Option<&'a Benchmark>,
    /// The level at which weak groups are sought.
    pub by: Grouping,
}

/// Where and why one model does badly. A tie counts for the side that it leans to.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Weaknesses {
    /// The model.
    pub model: String,
    /// Whether `overall` and `groups` are win rates. They are mean scores where it has no battle.
    pub is_win_rate: bool,
    /// Its own mean.
    pub overall: Estimate,
    /// What the groups are.
    pub by: Grouping,
    /// Its figure in each group against its own mean, the weakest first.
    pub groups: Vec<GroupDifference>,
    /// Results that are in no group, because their task is unknown.
    pub unplaced: usize,
    /// Its mean on each criterion, the weakest first. The built-in judge's signals are no criteria.
    pub criteria: Vec<CriterionDifference>,
    /// Its lost battles, or without battles its scores below another model's on the same instance.
    pub losses: usize,
    /// The losses that have no signals, scores or tags.
    pub unexplained_losses: usize,
    /// The causes, the commonest first. A loss can have several.
    pub causes: Vec<Cause>,
    /// Its clearest losses.
    pub worst_battles: Vec<LostBattle>,
    /// Its lowest scores.
    pub worst_answers: Vec<LowAnswer>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

/// One of the model's battles.
#[derive(Clone, Copy)]
struct OwnBattle<'a> {
    verdict: &'a Verdict,
    side: Side,
}

impl OwnBattle<'_> {
    /// `None` for a plain tie.
    fn is_lost(&self) -> Option<bool> {
        self.verdict.winner.side().map(|winner| winner != self.side)
    }
}

fn battles_of<'a>(key: &str, verdicts: &'a [Verdict]) -> Vec<OwnBattle<'a>> {
    let own_battle = |verdict: &'a Verdict| {
        let side = Side::BOTH.into_iter().find(|&side| verdict.battle.model(side).key() == key)?;
        (!verdict.battle.is_self_battle()).then_some(OwnBattle { verdict, side })
    };
    verdicts.iter().filter_map(own_battle).collect()
}

impl Weaknesses {
    /// The weaknesses of one model.
    ///
    /// # Errors
    ///
    /// Fails where the model has no verdict or score, or the scores are on different rubrics.
    pub fn of(model: &str, evidence: &Evidence<'_>, bootstrap: &Bootstrap) -> Result<Self, Error> {
        let totals = ScoreSet::of(evidence.scores, None)?.answers;
        let known = Names::of(evidence.verdicts).names.into_iter();
        let model = find_model(model, known.chain(totals.iter().map(|&(name, ..)| name)))?;
        let key = model_key(model);
        let battles = battles_of(&key, evidence.verdicts);
        let is_win_rate = !battles.is_empty();

        let results = match is_win_rate {
            true => Vec::from_iter(battles.iter().filter_map(|&OwnBattle { verdict, side }| {
                let value = TieRule::ForceDivided.credit(verdict.winner, side)?;
                Some(differences::Observation {
                    instance: &verdict.battle.instance,
                    cluster: verdict.battle.cluster(),
                    value,
                })
            })),
            false => {
                let own = totals.iter().filter(|(name, ..)| model_key(name) == key);
                own.map(|&(_, instance, value)| differences::Observation {
                    instance,
                    cluster: instance,
                    value,
                })
                .collect()
            }
        };
        let (overall, groups, unplaced) =
            differences::of_groups(&results, is_win_rate, evidence, bootstrap);
        let tally = match is_win_rate {
            true => causes::of_battles(&key, &battles, evidence),
            false => causes::of_scores(&key, &totals, evidence.scores),
        };
        let mut warnings = Sources::of_verdicts(evidence.verdicts).verdict_warnings();
        warnings.extend(Sources::of_scores(evidence.scores).score_warnings());
        Ok(Self {
            model: model.into(),
            is_win_rate,
            overall,
            by: evidence.by,
            groups,
            unplaced,
            criteria: differences::of_criteria(&key, evidence.scores, bootstrap),
            losses: tally.losses,
            unexplained_losses: tally.unexplained_losses,
            causes: tally.causes(),
            worst_battles: worst::battles(&battles),
            worst_answers: worst::answers(&key, &totals, evidence.scores),
            warnings,
        })
    }
}
