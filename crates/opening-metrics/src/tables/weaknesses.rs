use opening_display::{Cell, Table};

use super::{bounded, p_value, same, score_cell};
use crate::grouping::title;
use crate::{CauseSource, Weaknesses};

/// The groups that a brief table shows.
const WEAKEST: usize = 8;

impl Weaknesses {
    /// Its figure in each group, against its own mean.
    pub fn groups_table(&self) -> Table {
        let (measure, cell): (_, fn(f64) -> Cell) =
            if self.is_win_rate { ("win_rate", Cell::Rate) } else { ("score", score_cell) };
        let (by, mean) = (self.by.name(), self.overall.value.map_or(Cell::Empty, cell));
        let heading =
            format!("{} by {by}, weakest first, against its own mean of {mean}", self.model);
        let header = [by, "instances", measure, "difference", "low", "high", "p_adjusted"];
        let mut table = Table::new(heading, header);
        for group in &self.groups {
            let lead = [title(&group.id, group.name.as_deref()).into(), group.instances.into()];
            let value = group.value.map_or(Cell::Empty, cell);
            let difference = bounded(group.difference.value, group.difference.interval, cell);
            table.push(
                [&lead[..], &[value], &difference, &[p_value(group.difference.p_adjusted)]]
                    .concat(),
            );
        }
        let mut brief = table.clone();
        brief.rows.truncate(WEAKEST);
        if let all @ 1.. = self.groups.len().saturating_sub(WEAKEST) {
            brief = brief.with_legend(format!(
                "And {all} more; the weakest of many look worse than they are, unless p is small"
            ));
        }
        table.with_brief(brief)
    }

    /// Its mean on each criterion, and its lead over the other models.
    pub fn criteria_table(&self) -> Table {
        let heading = format!("{} by criterion, weakest first", self.model);
        let mut table = Table::new(heading, ["criterion", "mean", "against_others", "low", "high"]);
        for criterion in &self.criteria {
            let lead =
                [criterion.name.as_str().into(), criterion.mean.map_or(Cell::Empty, score_cell)];
            let difference = bounded(
                criterion.against_others.value,
                criterion.against_others.interval,
                score_cell,
            );
            table.push([&lead[..], &difference].concat());
        }
        match self.criteria.iter().any(|criterion| criterion.against_others.value.is_some()) {
            true => table,
            false => table.select(same(["criterion", "mean"])),
        }
    }

    /// Its losses by cause.
    pub fn causes_table(&self) -> Table {
        let heading = format!(
            "The {} losses of {} by cause; a loss can have several",
            self.losses, self.model
        );
        let mut table =
            Table::new(heading, ["its_answer", "source", "losses", "of_losses", "of_wins"]);
        for cause in &self.causes {
            let words = match cause.source {
                CauseSource::Tags => format!("is tagged {:?}", cause.cause),
                _ => cause.cause.clone(),
            };
            let shares = [Cell::Rate(cause.share_of_losses), Cell::rate(cause.share_of_wins)];
            table.push(
                [words.into(), cause.source.name().into(), cause.losses.into()]
                    .into_iter()
                    .chain(shares),
            );
        }
        table
    }

    /// Its clearest losses, with their reasons.
    pub fn battles_table(&self) -> Table {
        let heading = format!("The worst battles of {}", self.model);
        let mut table = Table::new(heading, ["instance", "lost_to", "its_side", "reason"]);
        for battle in &self.worst_battles {
            let reason =
                battle.reason.as_deref().map_or("No reason was given.".into(), on_one_line);
            table.push([&battle.instance, &battle.opponent, battle.side, &reason].map(Cell::from));
        }
        table.clone().with_brief(table)
    }

    /// Its lowest scores, each with its lowest criterion and the scorer's words on that.
    pub fn answers_table(&self) -> Table {
        let heading = format!("The lowest scores of {}", self.model);
        let mut table =
            Table::new(heading, ["instance", "overall", "lowest_criterion", "justification"]);
        for answer in &self.worst_answers {
            // The lowest of the built-in judge's signals would mean nothing.
            let criteria = answer
                .criteria
                .iter()
                .filter(|(name, _)| self.criteria.iter().any(|c| c.name == **name));
            let lowest = criteria.min_by(|(_, x), (_, y)| x.value.total_cmp(&y.value));
            let words = lowest
                .map(|(_, score)| on_one_line(&score.justification))
                .filter(|words| !words.is_empty());
            table.push([
                answer.instance.as_str().into(),
                score_cell(answer.overall),
                lowest
                    .map_or(String::new(), |(name, score)| format!("{name} {}", score.value))
                    .into(),
                words.unwrap_or("No justification was given.".into()).into(),
            ]);
        }
        table.clone().with_brief(table)
    }

    /// What a reader needs with the tables.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.causes.is_empty() {
            notes.push("A cause explains losses where it is much rarer in the wins".into());
        }
        let counts = [
            (
                "Losses of unknown cause, as they have no signals, scores or tags",
                self.unexplained_losses,
            ),
            ("Results in no group, as their task is unknown", self.unplaced),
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

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}
