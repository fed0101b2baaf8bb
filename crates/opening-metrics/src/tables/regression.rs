use opening_display::{Cell, Table};

use super::{bounded, p_value, same, score_cell};
use crate::{Change, Finding, Grouping, Regression};

impl Regression {
    /// The change overall, and in each group.
    pub fn table(&self) -> Table {
        let Self { baseline, candidate, measure, .. } = self;
        let is_of_battles = self.overall.battles.is_some();
        let (unit, cell): (_, fn(f64) -> Cell) =
            if is_of_battles { ("battles", Cell::Rate) } else { ("instances", score_cell) };
        let group = self.by.map_or("where", Grouping::name);
        let more = format!("more_{unit}");
        let figures = ["baseline", "candidate", "difference", "low", "high", "p", "p_adjusted"];
        let header = [&[group, unit][..], &figures, &["finding", &more]].concat();
        let title = format!("{candidate} against {baseline}, by {}", measure.replace('_', " "));
        let mut table = Table::new(title, header);
        for (name, change) in self.rows() {
            let Change { difference, .. } = change;
            let lead = [name.into(), change.battles.unwrap_or(change.instances).into()];
            let means = [change.baseline, change.candidate].map(cell);
            let difference_cells = bounded(difference.value, difference.interval, cell);
            let tests = [difference.p, difference.p_adjusted].map(p_value);
            let needed =
                change.more_battles.or(change.more_instances).map_or(Cell::Empty, Cell::from);
            table.push(
                [
                    &lead[..],
                    &means,
                    &difference_cells,
                    &tests,
                    &[change.finding.name().into(), needed],
                ]
                .concat(),
            );
        }
        let columns = same([group, unit, "difference", "low", "high"]).into_iter();
        let columns = columns.chain([("p_adjusted", "p"), ("finding", "finding"), (&more, "more")]);
        let mut brief = table.select(columns);
        if self.has_unsettled() {
            brief = brief.with_legend(format!(
                "More: about how many more {unit} would settle a difference of that size"
            ));
        }
        table.with_brief(brief)
    }

    fn has_unsettled(&self) -> bool {
        self.rows().any(|(_, change)| change.finding == Finding::Unsettled)
    }

    /// What a reader needs with the [table](Self::table), besides its warnings.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.groups.is_empty() {
            let groups = self.groups.len();
            notes.push(format!(
                "The p-values, and not the intervals, are corrected across the {groups} groups"
            ));
        }
        let unpaired = match self.overall.battles {
            Some(_) => {
                "Battles left out, as only one of the two met that opponent on that instance"
            }
            None => "Scores left out, as the other model has none on that instance",
        };
        let counts = [
            (unpaired, self.unpaired),
            ("Pairs in no group, as their task is unknown", self.unplaced),
        ];
        notes.extend(
            counts
                .iter()
                .filter(|(_, count)| *count > 0)
                .map(|(what, count)| format!("{what}: {count}")),
        );
        notes
    }
}
