//! Figures as the cells of a table.

use opening_display::{Cell, Table};
use opening_metrics::{Correlation, Difference, Interval};

pub(crate) fn number(value: Option<f64>, places: usize) -> Cell {
    value.map_or(Cell::Empty, |value| Cell::Number(value, places))
}

pub(crate) fn coefficient(value: Option<f64>) -> Cell {
    number(value, 3)
}

pub(crate) fn points(value: Option<f64>) -> Cell {
    number(value, 1)
}

pub(crate) fn p_value(p: Option<f64>) -> Cell {
    p.map_or(Cell::Empty, Cell::PValue)
}

/// A value and the two ends of its interval, each shown by `cell`.
pub(crate) fn bounded(
    value: Option<f64>,
    interval: Option<Interval>,
    cell: fn(Option<f64>) -> Cell,
) -> [Cell; 3] {
    [value, interval.map(|ends| ends.low), interval.map(|ends| ends.high)].map(cell)
}

/// The headings of [`difference`].
pub(crate) const DIFFERENCE: [&str; 5] = ["difference", "low", "high", "p", "p_adjusted"];

pub(crate) fn difference(found: Difference, cell: fn(Option<f64>) -> Cell) -> Vec<Cell> {
    let p_values = [found.p, found.p_adjusted].map(p_value);
    [&bounded(found.value, found.interval, cell)[..], &p_values].concat()
}

/// The headings of [`correlation`].
pub(crate) const CORRELATION: [&str; 3] = ["spearman", "kendall", "pearson"];

pub(crate) fn correlation(found: &Correlation) -> [Cell; 3] {
    [found.spearman, found.kendall, found.pearson].map(coefficient)
}

/// A table that starts with each group's id and name, without the ids where they are the names.
pub(crate) fn without_repeated_ids(mut table: Table) -> Table {
    if !table.rows.is_empty() && table.rows.iter().all(|row| row[0] == row[1]) {
        table.header.remove(0);
        table.rows.iter_mut().for_each(|row| _ = row.remove(0));
    }
    table
}

/// Joins the parts of a row.
macro_rules! row {
    ($($part:expr),+ $(,)?) => {
        std::iter::empty::<opening_display::Cell>()$(.chain($part.into_iter().map(Into::into)))+
    };
}
pub(crate) use row;
