//! The tables that the terminal and the report share.

mod regression;
mod scores;
mod weaknesses;
mod win_matrix;

use opening_display::Cell;

pub use self::scores::{beside_published, with_short_score_forms};
pub use self::win_matrix::win_matrix;
use crate::Interval;

/// A figure, and the two ends of its interval.
fn bounded(value: Option<f64>, interval: Option<Interval>, cell: fn(f64) -> Cell) -> [Cell; 3] {
    let ends = [interval.map(|ends| ends.low), interval.map(|ends| ends.high)];
    [value, ends[0], ends[1]].map(|figure| figure.map_or(Cell::Empty, cell))
}

fn score_cell(value: f64) -> Cell {
    Cell::Number(value, 2)
}

fn p_value(p: Option<f64>) -> Cell {
    p.map_or(Cell::Empty, Cell::PValue)
}

/// Columns that keep their names, for [`Table::select`](opening_display::Table::select).
fn same<const N: usize>(names: [&str; N]) -> [(&str, &str); N] {
    names.map(|name| (name, name))
}
