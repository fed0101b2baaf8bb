//! A leaderboard, as `rank` and `eval` print it.

use opening_data::Verdict;
use opening_display::{Cell, Printout, Table};
use opening_metrics::{Bootstrap, Breakdown, Effect, Leaderboard, Matchup, RatingOptions};
use opening_metrics::{FEW_INSTANCES, Settling, Standing, TieRule, rated_leaderboard, ratings};
use opening_metrics::{GroupLeaderboard, RankedBy};
use opening_run::results::Omissions;
use serde::Serialize;

use crate::Result;
use crate::show::cells::{bounded, coefficient, number, points, row, without_repeated_ids};
use crate::show::notes::{note_intervals, note_omissions, note_self_battles, note_warnings};

/// A leaderboard with win rates, ratings and their intervals.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// Who decided the battles.
    pub judge: String,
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

const HEADLINE: [&str; 5] = ["model", "battles", "force_divided", "low", "high"];
const OTHER_RULES: [TieRule; 3] = [TieRule::WithoutTies, TieRule::TiesZero, TieRule::TiesHalf];

fn rate(standing: &Standing, rule: TieRule) -> [Cell; 3] {
    bounded(standing.win_rate.get(rule), standing.win_rate_interval.get(rule), Cell::rate)
}

fn rates_table(title: String, before: &[&str], after: &[&str]) -> Table {
    Table::new(title, [before, &HEADLINE, &OTHER_RULES.map(TieRule::name), after].concat())
}

fn rates(standing: &Standing) -> impl Iterator<Item = Cell> {
    let others = OTHER_RULES.map(|rule| Cell::rate(standing.win_rate.get(rule)));
    let headline = rate(standing, TieRule::ForceDivided);
    row![[standing.name.as_str()], [standing.battles], headline, others]
}

fn ranks(standing: &Standing) -> [Cell; 1] {
    [standing.ranks().map_or(Cell::Empty, Cell::from)]
}

impl Ranking {
    /// The leaderboard that ends `eval`.
    pub(crate) fn of_run(verdicts: &[Verdict], judge: &str, seed: u64) -> Result<Self> {
        let ranking = Self::new(verdicts, &RatingOptions::default(), Bootstrap::new(seed))?;
        Ok(Self { judge: judge.into(), ..ranking })
    }

    pub(super) fn new(
        verdicts: &[Verdict],
        options: &RatingOptions<'_>,
        bootstrap: Bootstrap,
    ) -> Result<Self> {
        let rated = ratings(verdicts, options, &bootstrap)?;
        let leaderboard = rated_leaderboard(verdicts, &rated, &bootstrap);
        let judge = match leaderboard.judges.len() {
            ..=4 => leaderboard.judges.keys().cloned().collect::<Vec<_>>().join("; "),
            many => format!("{many} judges"),
        };
        let (unmeasured, controls) = (rated.unmeasured, rated.controls);
        let (undecided, omissions) = Default::default();
        Ok(Self {
            judge,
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
        let title = format!("Win rates in {} battles, by {}", board.battles, self.judge);
        printout.tables.push(match &self.detail {
            None => self.overall(title),
            Some(Detail::Breakdown(breakdown)) => by_group(title, breakdown),
            Some(Detail::HeadToHead(matchups)) => by_opponent(title, matchups),
            Some(Detail::Rules(rules)) => self.by_rule(title, rules),
            Some(Detail::Settling(sizes)) => by_size(&self.judge, sizes),
        });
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

    fn overall(&self, title: String) -> Table {
        let mut table = rates_table(title, &[], &["ranks", "rating", "rating_low", "rating_high"]);
        for model in &self.leaderboard.models {
            let (value, interval) = model.rating.map(|r| (r.value, r.interval)).unzip();
            table.push(row![
                rates(model),
                ranks(model),
                bounded(value, interval.flatten(), points)
            ]);
        }
        table
    }

    fn by_rule(&self, title: String, rules: &[TieRule]) -> Table {
        let mut table = Table::new(title, ["rule", "model", "battles", "win_rate", "low", "high"]);
        for &rule in rules {
            for model in &self.leaderboard.models {
                let battles = model.tally.battles_under(rule);
                table.push(row![[rule.name(), &model.name], [battles], rate(model, rule)]);
            }
        }
        table
    }
}

fn by_group(title: String, breakdown: &Breakdown) -> Table {
    let mut table = rates_table(title, &["id", "group"], &["ranks"]);
    for group in &breakdown.groups {
        let names = [group.id.as_str(), group.name.as_deref().unwrap_or("")];
        for model in &group.leaderboard.models {
            table.push(row![names, rates(model), ranks(model)]);
        }
    }
    without_repeated_ids(table)
}

fn by_opponent(title: String, matchups: &[Matchup]) -> Table {
    let mut table = rates_table(title, &["against"], &[]);
    for matchup in matchups {
        table.push(row![[matchup.opponent.as_str()], rates(&matchup.standing)]);
    }
    table
}

fn by_size(judge: &str, sizes: &[Settling]) -> Table {
    let header = ["instances", "battles", "kendall", "low", "high", "places_moved", "same_leader"];
    let mut table = Table::new(format!("How the ranking by {judge} settles"), header);
    for size in sizes {
        table.push(row![
            [size.instances, size.battles],
            bounded(size.kendall, size.kendall_range, coefficient),
            [number(Some(size.places_moved), 2), Cell::Rate(size.same_leader)],
        ]);
    }
    table
}
