//! A table of results. In each of its forms, names and other text stay text.

mod csv;
mod forms;
mod html;
mod latex;
mod markdown;
mod text;

use std::collections::BTreeSet;

pub use self::html::HtmlStyle;
pub use self::latex::LatexStyle;
use crate::Cell;

/// Rows under a header. It displays as aligned text for a terminal.
///
/// ```
/// use opening_display::{Cell, Table};
///
/// let mut table = Table::new("Win rates", ["model", "rate"]);
/// table.push(["=cmd()".into(), Cell::Rate(0.5)]);
/// assert_eq!(table.to_csv(), "model,rate\n'=cmd(),0.5\n");
/// ```
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Table {
    /// What the table shows.
    pub title: String,
    /// The columns' names.
    pub header: Vec<String>,
    /// The rows, each as long as the header.
    pub rows: Vec<Vec<Cell>>,
    #[serde(skip)]
    brief: Option<Box<Table>>,
    #[serde(skip)]
    paper: Option<Box<Table>>,
    #[serde(skip)]
    legend: Vec<String>,
    /// The row and the column of each figure that LaTeX sets in bold.
    #[serde(skip)]
    best: BTreeSet<(usize, usize)>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(
        title: impl Into<String>,
        header: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        let (rows, brief, paper, legend, best) = Default::default();
        Self { title: title.into(), header, rows, brief, paper, legend, best }
    }

    /// Appends a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    /// Whether a column holds no text.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().filter_map(|row| row.get(column)).all(Cell::is_numeric)
    }

    /// The same table with each figure that the columns `low` and `high` follow, or `…_low` and
    /// `…_high`, made one [`Cell::Estimate`] with them.
    #[must_use]
    pub fn with_joined_intervals(&self) -> Self {
        let columns = self.figures_and_ends();
        let mut table = Self::new(&self.title, columns.iter().map(|&(at, _)| &self.header[at]));
        for row in &self.rows {
            table.push(columns.iter().map(|&column| joined(row, column)));
        }
        table
    }

    /// The place of each column that is no end of an interval, and whether two ends follow it.
    fn figures_and_ends(&self) -> Vec<(usize, bool)> {
        let is_end = |at: usize, end: &str| {
            let last_word = self.header.get(at).and_then(|name| name.rsplit(['_', ' ']).next());
            last_word == Some(end) && self.is_numeric(at)
        };
        let (mut columns, mut at) = (Vec::new(), 0);
        while at < self.header.len() {
            let has_ends = self.is_numeric(at) && is_end(at + 1, "low") && is_end(at + 2, "high");
            columns.push((at, has_ends));
            at += if has_ends { 3 } else { 1 };
        }
        columns
    }

    /// The same table with each [`Cell::Estimate`] reduced to its value.
    #[must_use]
    pub fn without_intervals(&self) -> Self {
        let mut table = Self::new(&self.title, &self.header);
        for row in &self.rows {
            table.push(row.iter().map(|cell| cell.value().clone()));
        }
        table
    }
}

fn joined(row: &[Cell], (at, has_ends): (usize, bool)) -> Cell {
    let cell = |at: usize| row.get(at).cloned().unwrap_or(Cell::Empty);
    match has_ends && cell(at + 1) != Cell::Empty {
        true => Cell::Estimate(Box::new([at, at + 1, at + 2].map(cell))),
        false => cell(at),
    }
}
