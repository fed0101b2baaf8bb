//! Figures as the cells and notes that several commands print.

use opening_data::Cell;
use opening_metrics::{Bootstrap, Correlation, Difference, Interval, Unmatched, Warning};
use opening_run::results::{Decider, Omissions, SetAside};

use crate::output::Output;

pub fn number(value: Option<f64>, places: usize) -> Cell {
    value.map_or(Cell::Empty, |value| Cell::Number(value, places))
}

pub fn coefficient(value: Option<f64>) -> Cell {
    number(value, 3)
}

pub fn points(value: Option<f64>) -> Cell {
    number(value, 1)
}

/// A value and the two ends of its interval, each shown by `cell`.
pub fn bounded(
    value: Option<f64>,
    interval: Option<Interval>,
    cell: fn(Option<f64>) -> Cell,
) -> [Cell; 3] {
    [value, interval.map(|ends| ends.low), interval.map(|ends| ends.high)].map(cell)
}

/// The headings of [`difference`].
pub const DIFFERENCE: [&str; 5] = ["difference", "low", "high", "p", "p_adjusted"];

pub fn difference(found: Difference, cell: fn(Option<f64>) -> Cell) -> Vec<Cell> {
    let p_values = [found.p, found.p_adjusted].map(|p| number(p, 4));
    [&bounded(found.value, found.interval, cell)[..], &p_values].concat()
}

/// The headings of [`correlation`].
pub const CORRELATION: [&str; 3] = ["spearman", "kendall", "pearson"];

pub fn correlation(found: &Correlation) -> [Cell; 3] {
    [found.spearman, found.kendall, found.pearson].map(coefficient)
}

pub fn note_intervals(output: &mut Output, bootstrap: &Bootstrap) {
    if bootstrap.rounds() > 0 {
        output.notes.push(format!(
            "Low and high bound {}% intervals, from {} resamples of the instances with seed {}",
            (bootstrap.confidence() * 1e4).round() / 100.0,
            bootstrap.rounds(),
            bootstrap.seed()
        ));
    }
}

pub fn note_warnings<'a>(output: &mut Output, warnings: impl IntoIterator<Item = &'a Warning>) {
    for note in warnings.into_iter().map(|warning| format!("Warning: {warning}")) {
        if !output.notes.contains(&note) {
            output.notes.push(note);
        }
    }
}

pub fn note_omissions(output: &mut Output, omissions: &Omissions) {
    output.tables.extend(omissions.tables());
    for (what, count) in omissions.counts() {
        output.note_count(count, what);
    }
    for SetAside { run, decider, verdicts, .. } in &omissions.set_aside {
        let whose = if *decider == Decider::People { "people's votes" } else { "judge's verdicts" };
        let (run, flag) = (run.display(), decider.name());
        output.notes.push(format!(
            "Set aside: the {whose} in {run} ({verdicts}); --from {flag} reads them"
        ));
    }
    output.notes.extend(omissions.warnings().iter().map(|warning| format!("Warning: {warning}")));
}

pub fn note_forfeits(output: &mut Output, count: usize) {
    output.note_count(count, "Left out, as they are forfeits and nobody judged them");
}

pub fn note_self_battles(output: &mut Output, count: usize) {
    output.note_count(count, "Left out, as a model met itself");
}

/// `sets` are what to call the reference and the candidate.
pub fn note_unmatched(output: &mut Output, left_out: &Unmatched, sets: [&str; 2]) {
    for (count, set) in [left_out.only_reference, left_out.only_candidate].into_iter().zip(sets) {
        output.note_count(count, &format!("Left out, as only {set} has them"));
    }
    output.note_count(left_out.repeated, "Further votes on a battle, counted by their majority");
    note_self_battles(output, left_out.self_battles);
    note_forfeits(output, left_out.forfeits);
    output.note_count(
        left_out.other_answers,
        "Verdicts left out, as the two sets saw different answers",
    );
}

/// Joins the parts of a row.
macro_rules! row {
    ($($part:expr),+ $(,)?) => {
        std::iter::empty::<opening_data::Cell>()$(.chain($part.into_iter().map(Into::into)))+
    };
}
pub(crate) use row;
