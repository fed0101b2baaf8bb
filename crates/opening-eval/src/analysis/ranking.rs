//! A leaderboard, as `rank` and `eval` print it.

use opening_data::Verdict;
use opening_display::{Printout, Table};
use opening_metrics::{Bootstrap, Breakdown, Effect, Leaderboard, Matchup, RatingOptions};
use opening_metrics::{
    FEW_INSTANCES, Settling, Standing, TieRule, rated_leaderboard_under, ratings,
};
use opening_metrics::{GroupLeaderboard, RankedBy};
use opening_run::results::Omissions;
use serde::Serialize;

use crate::Result;
use crate::show::cells::{bounded, points, row};
use crate::show::notes::{note_intervals, note_omissions, note_self_battles, note_warnings};

/// A leaderboard with win rates, ratings and their intervals.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// Who decided the battles.
    pub judge: String,
    /// The win rate that gives the order, unless the ratings do.
    pub rule: TieRule,
    /// The models, best first.
    #[serde(flatten)]
    pub leaderboard: Leaderboard,
    pub(super) undecided: usize,
    /// What is not among the verdicts.
    pub omissions: Omissions,
    /// Verdicts that count in the win rates and not in the ratings.
    unmeasured: usize,
    controls: Vec<Effect>,
    bootstrap: Bootstrap,
    #[serde(flatten)]
    pub(super) detail: Option<Detail>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Detail {
    Breakdown(Breakdown),
    HeadToHead(Vec<Matchup>),
    Rules([TieRule; 4]),
    Settling(Vec<Settling>),
}

impl Ranking {
    /// The leaderboard that ends `eval`.
    pub(crate) fn of_run(verdicts: &[Verdict], judge: &str, seed: u64) -> Result<Self> {
        let ranking = Self::new(
            verdicts,
            TieRule::ForceDivided,
            &RatingOptions::default(),
            Bootstrap::new(seed),
        )?;
        Ok(Self { judge: judge.into(), ..ranking })
    }

    pub(super) fn new(
        verdicts: &[Verdict],
        rule: TieRule,
        options: &RatingOptions<'_>,
        bootstrap: Bootstrap,
    ) -> Result<Self> {
        let rated = ratings(verdicts, options, &bootstrap)?;
        let leaderboard = rated_leaderboard_under(rule, verdicts, &rated, &bootstrap);
        let judge = match leaderboard.judges.len() {
            ..=4 => leaderboard.judges.keys().cloned().collect::<Vec<_>>().join("; "),
            many => format!("{many} judges"),
        };
        let (unmeasured, controls) = (rated.unmeasured, rated.controls);
        let (undecided, omissions) = Default::default();
        Ok(Self {
            judge,
            rule,
            leaderboard,
            undecided,
            omissions,
            unmeasured,
            controls,
            bootstrap,
            detail: None,
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.leaderboard.models.is_empty()
    }

    pub(crate) fn describe(&self, printout: &mut Printout) {
        let board = &self.leaderboard;
        printout.tables.push(self.table());
        if !self.controls.is_empty() {
            let title = "What the controls are worth, in rating points";
            let mut table = Table::new(title, ["control", "points", "low", "high"]);
            for Effect { control, points: worth, .. } in &self.controls {
                table.push(row![[control.name()], bounded(worth.value, worth.interval, points)]);
            }
            printout.tables.push(table);
        }

        note_intervals(printout, &self.bootstrap);
        note_omissions(printout, &self.omissions);
        printout.note_count(board.forfeits, "Forfeits, which count as losses");
        printout.notes.extend(board.dissent.notes());
        note_self_battles(printout, board.self_battles);
        printout.note_count(self.unmeasured, "Left out of the ratings, as an answer is missing");
        printout.note_count(board.repeated_battles, "Counted, though they repeat a battle");
        let rows: Vec<&Standing> = match &self.detail {
            Some(Detail::Breakdown(breakdown)) => {
                printout.note_count(breakdown.unplaced, "Left out, as their task is unknown");
                let by_rating =
                    |group: &&GroupLeaderboard| group.leaderboard.ranked_by == RankedBy::Rating;
                let uneven = breakdown.groups.iter().filter(by_rating).count();
                printout.note_count(
                    uneven,
                    "Groups ranked by rating, as their models met uneven opponents",
                );
                breakdown.groups.iter().flat_map(|group| &group.leaderboard.models).collect()
            }
            Some(Detail::HeadToHead(all)) => all.iter().map(|pair| &pair.standing).collect(),
            _ => Vec::new(),
        };
        let thin = rows.iter().filter(|row| row.instances < FEW_INSTANCES).count();
        printout
            .note_count(thin, &format!("Warning: rows from fewer than {FEW_INSTANCES} instances"));
        note_warnings(printout, &board.warnings);
    }
}
