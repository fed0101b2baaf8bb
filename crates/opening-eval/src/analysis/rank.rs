use opening_display::Printout;
use opening_metrics::{Bootstrap, Control, RatingOptions, TieRule};
use opening_metrics::{by_task, by_topic, head_to_head, majority, settling};
use opening_run::results::LoadedVerdicts;

use super::Context;
use super::ranking::{Detail, Ranking};
use crate::Result;
use crate::error::ensure;

/// One view of a leaderboard in detail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RankBy {
    /// Win rates per category, which is what OpenING calls a topic.
    Category,
    /// Win rates per topic.
    Topic,
    /// Win rates per task.
    Task,
    /// Win rates head to head.
    Opponent,
    /// The interval of the win rate under every tie rule.
    Rule,
    /// How the ranking settles as battles are added.
    Size,
}

impl RankBy {
    /// Every view.
    pub const ALL: &[Self] =
        &[Self::Category, Self::Topic, Self::Task, Self::Opponent, Self::Rule, Self::Size];

    /// Its name on the command line and in Python.
    pub fn name(self) -> &'static str {
        match self {
            Self::Category => "category",
            Self::Topic => "topic",
            Self::Task => "task",
            Self::Opponent => "opponent",
            Self::Rule => "rule",
            Self::Size => "size",
        }
    }
}

/// What [`rank`] shows.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RankOptions {
    /// A view in detail, in place of the overall leaderboard.
    pub by: Option<RankBy>,
    /// Counts each battle once, by the majority of its votes.
    pub majority: bool,
    /// What to take out of the ratings. Length and images need the answers.
    pub controls: Vec<Control>,
    /// Models left out of the ratings' mean, so that the others keep their published scale.
    pub new_models: Vec<String>,
    /// The win rate that orders the models and that brief tables show. The default is force
    /// divided.
    pub rule: Option<TieRule>,
}

/// The leaderboard of some verdicts, as `opening rank` prints it.
///
/// # Errors
///
/// Fails where an option needs what the verdicts or the context lack.
pub fn rank(
    loaded: LoadedVerdicts,
    options: &RankOptions,
    context: Context<'_>,
    bootstrap: &Bootstrap,
) -> Result<Printout> {
    let LoadedVerdicts { mut verdicts, omissions, source, tasks, .. } = loaded;
    let votes = verdicts.len();
    if options.majority {
        ensure!(
            verdicts.iter().all(|verdict| !verdict.battle.instance.is_empty()),
            "{source}: --majority needs instance ids, to tell which votes are on one battle"
        );
        verdicts = majority(&verdicts);
    }
    let sizes = context.sizes(&verdicts)?;
    ensure!(
        sizes.is_some() || options.controls.iter().all(|&control| control == Control::Side),
        "to control for length or images, give the answers with --benchmark and --outputs"
    );
    let mut rating = RatingOptions::default();
    rating.controls.clone_from(&options.controls);
    rating.new_models.clone_from(&options.new_models);
    rating.sizes = sizes.as_ref();

    let rule = options.rule.unwrap_or(TieRule::ForceDivided);
    let mut ranking = Ranking::new(&verdicts, rule, &rating, *bootstrap)?;
    let benchmark = context.benchmark.or(tasks.as_ref());
    (ranking.undecided, ranking.omissions) = (omissions.undecided, omissions);
    ranking.detail = options.by.map(|by| match by {
        RankBy::Category | RankBy::Topic => {
            Detail::Breakdown(by_topic(&verdicts, benchmark, bootstrap))
        }
        RankBy::Task => Detail::Breakdown(by_task(&verdicts, benchmark, bootstrap)),
        RankBy::Opponent => Detail::HeadToHead(head_to_head(&verdicts, bootstrap)),
        RankBy::Rule => Detail::Rules(TieRule::ALL),
        RankBy::Size => Detail::Settling(settling(&verdicts, bootstrap)),
    });
    if let Some(Detail::Breakdown(breakdown)) = &ranking.detail {
        ensure!(
            !breakdown.groups.is_empty(),
            "{source}: no instance has a known task; name their benchmark with --benchmark"
        );
    }
    let mut printout = Printout::new(&ranking, []);
    ranking.describe(&mut printout);
    printout.note_count(votes - verdicts.len(), "Votes merged by --majority");
    printout.failure = ranking.is_empty().then(|| "no battle is between two models".into());
    Ok(printout)
}
