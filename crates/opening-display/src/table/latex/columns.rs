//! A table's columns as lines of LaTeX, with the room that they take.

use super::LatexStyle;
use super::text::{escaped, longest_word, width, wrapped};
use crate::table::joined;
use crate::{Cell, Table, one_line};

/// How much wider bold digits are.
const BOLD_WIDTH: f64 = 1.16;
/// The width of an interval's smaller type, beside the table's.
const INTERVAL_WIDTH: f64 = 0.87;

/// One way to set a table.
#[derive(Clone, Copy)]
pub(super) struct Setting {
    /// The type's size in points.
    pub(super) size: u8,
    /// The space on each side of a column, in points.
    pub(super) padding: u8,
    /// The width, in ems, at which text is wrapped.
    text_width: f64,
    wraps_headings: bool,
}

impl Setting {
    const ROOMIEST: Self = Self { size: 9, padding: 6, text_width: 40.0, wraps_headings: false };
    pub(super) const ROOMY: [Self; 4] = [
        Self::ROOMIEST,
        Self { padding: 4, text_width: 24.0, wraps_headings: true, ..Self::ROOMIEST },
        Self { text_width: 16.0, ..Self::TIGHTEST },
        Self { text_width: 12.0, ..Self::TIGHTEST },
    ];
    pub(super) const TIGHTEST: Self =
        Self { size: 8, padding: 3, text_width: 9.5, wraps_headings: true };

    /// In points.
    pub(super) fn width<'a>(self, columns: impl IntoIterator<Item = &'a Column>) -> f64 {
        // Computer Modern's small sizes are cut wider than its 10 points.
        let em = 0.75 * f64::from(self.size) + 2.5;
        let gap = 2.0 * f64::from(self.padding);
        columns.into_iter().map(|column| em * column.width + gap).sum::<f64>() - gap
    }
}

pub(super) struct Column {
    /// The lines of its heading.
    pub(super) heading: Vec<String>,
    /// The lines of each cell.
    pub(super) cells: Vec<Vec<String>>,
    pub(super) is_numeric: bool,
    /// In ems.
    width: f64,
}

impl Column {
    /// The columns `low` and `high` that follow a figure are its interval, and no columns here.
    pub(super) fn all(table: &Table, style: LatexStyle, setting: Setting) -> Vec<Self> {
        let column = |place @ (figure, _): (usize, bool)| {
            let cells = table.rows.iter().map(|row| joined(row, place));
            let cells = cells.map(|cell| if style.intervals { cell } else { cell.value().clone() });
            Self::new(table, figure, cells, setting)
        };
        table.figures_and_ends().into_iter().map(column).collect()
    }

    fn new(table: &Table, at: usize, cells: impl Iterator<Item = Cell>, setting: Setting) -> Self {
        let is_numeric = table.is_numeric(at);
        let mut column = Self { heading: Vec::new(), cells: Vec::new(), is_numeric, width: 0.0 };
        for (row, cell) in cells.enumerate() {
            let lines = match cell.is_numeric() {
                true => column.figure(&cell, table.best.contains(&(row, at))),
                false => column.text(&cell.to_string(), setting.text_width),
            };
            column.cells.push(lines);
        }
        let heading = one_line(&table.header[at].replace('_', " "));
        let room = match setting.wraps_headings {
            true => longest_word(&heading).max(column.width).min(setting.text_width),
            false => setting.text_width,
        };
        column.heading = column.text(&heading, room);
        column
    }

    /// The lines of a figure, for which the column is widened.
    fn figure(&mut self, cell: &Cell, is_best: bool) -> Vec<String> {
        let mut line = |text: String, scale: f64| {
            self.width = self.width.max(scale * width(&text.replace('-', "+")));
            escaped(&text).replace('-', "$-$")
        };
        let value = match cell.value().to_string() {
            value if is_best => format!("\\textbf{{{}}}", line(value, BOLD_WIDTH)),
            value => line(value, 1.0),
        };
        let interval = cell.interval().map(|ends| {
            let ends = line(ends, INTERVAL_WIDTH).replacen("{[}", "[", 1);
            format!("{{\\fontsize{{6}}{{7}}\\selectfont {ends}}}")
        });
        [value].into_iter().chain(interval).collect()
    }

    /// The lines of a text, likewise.
    fn text(&mut self, text: &str, room: f64) -> Vec<String> {
        let lines = wrapped(text, room);
        self.width = lines.iter().map(|line| width(line)).fold(self.width, f64::max);
        lines.iter().map(|line| escaped(line)).collect()
    }

    pub(super) fn alignment(&self) -> char {
        if self.is_numeric { 'r' } else { 'l' }
    }

    /// Some lines as one cell, whose top (`t`) or bottom (`b`) line is level with the row.
    pub(super) fn stacked(&self, lines: &[String], level: char) -> String {
        if lines.len() < 2 {
            return lines.concat();
        }
        let (alignment, lines) = (self.alignment(), lines.join("\\\\"));
        format!("\\begin{{tabular}}[{level}]{{@{{}}{alignment}@{{}}}}{lines}\\end{{tabular}}")
    }
}
