//! A table of results. In each of its forms, names and other text stay text.

mod csv;
mod html;
mod latex;
mod markdown;
mod text;

pub use self::html::HtmlStyle;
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
}

impl Table {
    /// A table with no rows yet.
    pub fn new(
        title: impl Into<String>,
        header: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { title: title.into(), header, rows: Vec::new() }
    }

    /// Appends a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = Cell>) {
        self.rows.push(row.into_iter().collect());
    }

    /// Whether a column holds no text.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().filter_map(|row| row.get(column)).all(Cell::is_numeric)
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
