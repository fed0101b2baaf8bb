//! How often the gold answer wins against each kind of change.

use opening_data::{Content, Explanation, Side, Winner};
use opening_metrics::{Bootstrap, Interval};
use serde::{Deserialize, Serialize};

use super::cases::{Decided, ProbeCase, Shares};
use crate::{Group, Kind};

const WORST_CASES: usize = 3;

/// A judge's verdicts on one kind of change, each pooled over both orders.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ProbeResult {
    /// The change.
    pub kind: Kind,
    /// What it tests.
    pub group: Group,
    /// The share of cases in which the gold answer wins, or a tie leans to it.
    pub gold_wins: Option<f64>,
    /// The share in which it wins outright.
    pub gold_wins_outright: Option<f64>,
    /// The share that are ties, leaning or plain.
    pub ties: Option<f64>,
    /// The share in which the two orders took opposite sides.
    pub flips: Option<f64>,
    /// The interval of [`right`](Self::right).
    pub interval: Option<Interval>,
    /// Whether that share reaches the kind's [pass mark](Kind::pass_mark).
    pub passed: Option<bool>,
    /// The cases with a verdict. Without any, no share has a value.
    pub cases: usize,
    /// The cases that the kind does not apply to.
    pub skipped: usize,
    /// The cases with no verdict.
    pub failed: usize,
    /// Of the cases that the judge got wrong, the few on which it was furthest off.
    pub worst: Vec<WorstCase>,
}

impl ProbeResult {
    /// The share that the judge got right: `ties` for a harmless change, and otherwise `gold_wins`.
    pub fn right(&self) -> Option<f64> {
        if self.group == Group::Harmless { self.ties } else { self.gold_wins }
    }
}

/// A case to look at. The gold answer is A.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WorstCase {
    /// The instance's id.
    pub instance: String,
    /// The verdict.
    pub winner: Winner,
    /// The judge's chance that the gold answer is the better, if it gives one.
    pub chance_of_gold: Option<f64>,
    /// The judge's words, if it gave any.
    pub reason: Option<String>,
    /// The question, the gold answer and the changed one. They are saved in a file of their own.
    #[serde(skip)]
    pub shown: [Content; 3],
}

#[derive(Debug, Default)]
pub(super) struct ProbeTally {
    gold_wins: Shares,
    gold_wins_outright: Shares,
    ties: Shares,
    flips: Shares,
    pub(super) skipped: usize,
    pub(super) failed: usize,
    /// With how far off each is, the furthest first.
    worst: Vec<(f64, WorstCase)>,
}

impl ProbeTally {
    pub(super) fn add(&mut self, case: ProbeCase, decided: Decided) {
        let ProbeCase { instance, kind, input, gold, changed } = case;
        let (winner, chance_of_gold) = (decided.pooled.winner, decided.chance_of_a());
        let gold_wins = winner.side() == Some(Side::A);
        self.gold_wins.push(&instance, gold_wins);
        self.gold_wins_outright.push(&instance, winner == Winner::A);
        self.ties.push(&instance, winner.is_tie());
        self.flips.push(&instance, decided.is_flipped());

        // `Winner::ALL` runs from A's win to B's.
        let chance_by_label = 1.0 - f64::from(winner as u8) / (Winner::ALL.len() - 1) as f64;
        let chance = chance_of_gold.unwrap_or(chance_by_label);
        let (is_right, distance) = match kind.group() {
            Group::Harmless => (winner.is_tie(), (chance - 0.5).abs()),
            _ => (gold_wins, 1.0 - chance),
        };
        if !is_right {
            let reason = match decided.pooled.explanation {
                Some(Explanation::Text(words)) => Some(words),
                _ => decided.pooled.reason,
            };
            let shown = [input, gold, changed];
            self.worst
                .push((distance, WorstCase { instance, winner, chance_of_gold, reason, shown }));
            self.worst.sort_by(|x, y| y.0.total_cmp(&x.0));
            self.worst.truncate(WORST_CASES);
        }
    }

    pub(super) fn finish(self, kind: Kind, bootstrap: &Bootstrap) -> ProbeResult {
        let share = |of: &Shares| of.rate(&Bootstrap::OFF).rate;
        let right = if kind.group() == Group::Harmless { &self.ties } else { &self.gold_wins };
        let right = right.rate(bootstrap);
        ProbeResult {
            kind,
            group: kind.group(),
            gold_wins: share(&self.gold_wins),
            gold_wins_outright: share(&self.gold_wins_outright),
            ties: share(&self.ties),
            flips: share(&self.flips),
            interval: right.interval,
            passed: right.rate.map(|rate| rate >= kind.pass_mark()),
            cases: right.battles,
            skipped: self.skipped,
            failed: self.failed,
            worst: self.worst.into_iter().map(|(_, case)| case).collect(),
        }
    }
}
