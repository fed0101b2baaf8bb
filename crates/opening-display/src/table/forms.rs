//! The shorter forms that a table takes in a terminal and in a paper.

use std::collections::HashMap;
use std::ops::Range;

use crate::{Cell, Table};

impl Table {
    /// Some of the columns, each given as its name here and its name there. One that the table
    /// lacks is left out.
    #[must_use]
    pub fn select<'a>(&self, columns: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let place = |(name, renamed)| Some((self.column(name)?, renamed));
        let (places, header): (Vec<usize>, Vec<&str>) =
            columns.into_iter().filter_map(place).unzip();
        let mut selected = Self::new(&self.title, header);
        for row in &self.rows {
            selected.push(places.iter().map(|&at| row.get(at).cloned().unwrap_or(Cell::Empty)));
        }
        selected
    }

    /// The place of the first column of this name.
    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|heading| heading == name)
    }

    /// Has a terminal and LaTeX show `brief` instead. CSV, Markdown and HTML keep every column.
    ///
    /// ```
    /// use opening_display::{Cell, Table};
    ///
    /// let mut table = Table::new("Win rates", ["model", "ties_half", "ties_zero"]);
    /// table.push(["mine".into(), Cell::Rate(0.5), Cell::Rate(0.25)]);
    /// let brief = table.select([("model", "model"), ("ties_half", "win_rate")]);
    /// let table = table.with_brief(brief);
    /// assert!(!table.to_string().contains("25") && table.to_csv().contains("0.25"));
    /// assert!(table.with_all_columns().to_string().contains("25"));
    /// ```
    #[must_use]
    pub fn with_brief(self, brief: Self) -> Self {
        Self { brief: Some(Box::new(brief)), ..self }
    }

    /// Has LaTeX alone show `paper` instead.
    #[must_use]
    pub fn with_paper(self, paper: Self) -> Self {
        Self { paper: Some(Box::new(paper)), ..self }
    }

    /// The table without its brief form and its form for papers.
    #[must_use]
    pub fn with_all_columns(self) -> Self {
        Self { brief: None, paper: None, ..self }
    }

    /// Adds a line that says what the columns mean: under the table in a terminal, and as a comment
    /// in LaTeX.
    #[must_use]
    pub fn with_legend(mut self, line: impl Into<String>) -> Self {
        self.legend.push(line.into());
        self
    }

    /// Has LaTeX set the highest figure of each of these columns in bold: of all the rows, or of
    /// those that have the same cell in the column `within`.
    #[must_use]
    pub fn with_best(mut self, columns: Range<usize>, within: Option<usize>) -> Self {
        let mut groups: HashMap<Option<String>, Vec<usize>> = HashMap::new();
        for (at, row) in self.rows.iter().enumerate() {
            let group = within.and_then(|column| row.get(column)).map(Cell::to_string);
            groups.entry(group).or_default().push(at);
        }
        for rows in groups.values() {
            columns
                .clone()
                .for_each(|column| self.mark_best(rows.iter().map(|&row| (row, column))));
        }
        self
    }

    /// The same for the highest figure of each row, among these columns.
    #[must_use]
    pub fn with_best_in_rows(mut self, columns: Range<usize>) -> Self {
        for row in 0..self.rows.len() {
            self.mark_best(columns.clone().map(|column| (row, column)));
        }
        self
    }

    /// Figures that read alike are equally the best, and a figure with no rival is not.
    fn mark_best(&mut self, places: impl Iterator<Item = (usize, usize)>) {
        let as_shown = |(row, column): (usize, usize)| {
            let cell = self.rows[row].get(column).filter(|cell| cell.is_numeric())?;
            let figure: f64 = cell.value().to_string().trim_end_matches('%').parse().ok()?;
            Some((figure, (row, column)))
        };
        let figures = Vec::from_iter(places.filter_map(as_shown));
        let highest = figures.iter().map(|&(figure, _)| figure).reduce(f64::max);
        let best =
            figures.iter().filter(|(figure, _)| Some(*figure) == highest && figures.len() > 1);
        self.best.extend(best.map(|&(_, place)| place));
    }
}
