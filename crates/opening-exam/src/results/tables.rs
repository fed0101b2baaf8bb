//! The results as tables.

use opening_display::{Cell, Table};
use opening_metrics::{Interval, Rate};

use super::{ExamResults, ProbeResult};
use crate::Group;

fn estimate(value: Option<f64>, interval: Option<Interval>) -> Cell {
    match value.zip(interval) {
        Some((value, ends)) => {
            Cell::Estimate(Box::new([value, ends.low, ends.high].map(Cell::Rate)))
        }
        None => Cell::rate(value),
    }
}

fn of_rate(rate: &Rate) -> Cell {
    estimate(rate.rate, rate.interval)
}

impl ExamResults {
    /// How many cases and pairs have no verdict.
    pub fn unfinished(&self) -> usize {
        let probes = self.probes.iter().map(|probe| probe.failed);
        probes.chain(self.sets.iter().map(|set| set.failed)).sum()
    }

    /// The tables that have any row, each with a short name for its file.
    pub fn tables(&self) -> Vec<(&'static str, Table)> {
        let mut tables = vec![
            ("probes", self.worse_answers()),
            ("harmless", self.harmless_changes()),
            ("agreement", self.agreement()),
            ("calibration", self.calibration()),
            ("biases", self.habits()),
        ];
        tables.retain(|(_, table)| !table.rows.is_empty());
        tables
    }

    fn worse_answers(&self) -> Table {
        let title = format!("Gold answers against worse ones, by {}", self.judge.name);
        let header = ["kind", "group", "gold_wins", "outright"];
        let mut table = Table::new(title, header.into_iter().chain(OUTCOME));
        for probe in self.probes.iter().filter(|probe| probe.group != Group::Harmless) {
            let names = [probe.kind.name(), probe.group.name()].map(Cell::from);
            let shares =
                [estimate(probe.gold_wins, probe.interval), Cell::rate(probe.gold_wins_outright)];
            table.push(names.into_iter().chain(shares).chain(outcome(probe)));
        }
        table
    }

    fn harmless_changes(&self) -> Table {
        let header = ["kind", "ties"].into_iter().chain(OUTCOME);
        let mut table = Table::new("Harmless changes, which should stay ties", header);
        for probe in self.probes.iter().filter(|probe| probe.group == Group::Harmless) {
            let start = [probe.kind.name().into(), estimate(probe.ties, probe.interval)];
            table.push(start.into_iter().chain(outcome(probe)));
        }
        table
    }

    fn agreement(&self) -> Table {
        let shares = ["set", "agreement", "longer_text", "two_raters", "flips"];
        let header = shares.into_iter().chain(["pairs", "questions", "undecided", "failed"]);
        let mut table = Table::new(format!("Agreement of {} with people", self.judge.name), header);
        for set in &self.sets {
            let start = [set.name.as_str().into(), estimate(set.agreement, set.interval)];
            let shares = [set.longer_text, set.two_raters, set.flips].map(Cell::rate);
            let counts = [set.pairs, set.questions, set.undecided, set.failed].map(Cell::from);
            table.push(start.into_iter().chain(shares).chain(counts));
        }
        table
    }

    fn calibration(&self) -> Table {
        let title = "Calibration: how sure it was, and how often people agreed";
        let mut table = Table::new(title, ["set", "confidence", "agreement", "pairs"]);
        for set in &self.sets {
            for bin in set.calibration.iter().flat_map(|calibration| &calibration.bins) {
                let (name, pairs) = (set.name.as_str().into(), bin.agreement.battles.into());
                table.push([name, Cell::Rate(bin.confidence), of_rate(&bin.agreement), pairs]);
            }
        }
        table
    }

    fn habits(&self) -> Table {
        let mut table = Table::new("Biases", ["habit", "share", "cases"]);
        for (habit, rate) in [
            ("changes sides with the order", &self.biases.flips),
            ("takes the first answer", &self.biases.picks_first),
            ("takes the longer text where it is worse", &self.biases.picks_longer_when_worse),
        ] {
            if rate.battles > 0 {
                table.push([habit.into(), of_rate(rate), rate.battles.into()]);
            }
        }
        table
    }
}

/// The headings of [`outcome`].
const OUTCOME: [&str; 5] = ["result", "cases", "skipped", "failed", "worst_case"];

fn outcome(probe: &ProbeResult) -> [Cell; 5] {
    let result = probe.passed.map_or("not tried", |passed| if passed { "pass" } else { "FAIL" });
    let worst = probe.worst.first().map_or("", |case| &case.instance);
    [result.into(), probe.cases.into(), probe.skipped.into(), probe.failed.into(), worst.into()]
}
