//! Tables for papers. They fit a column of 5.5 inches, and need no package but `booktabs`.

mod columns;
mod text;

use std::ops::Range;

use self::columns::{Column, Setting};
use self::text::escaped;
use crate::Table;

/// 5.5 inches, in points.
const PAGE_WIDTH: f64 = 397.0;
/// A longer `tabular` would run off the page.
const PAGE_LINES: usize = 40;
/// The most columns of names that are repeated in each part of a table that is too wide.
const MOST_LEAD_COLUMNS: usize = 2;

/// How [`Table::to_latex_with`] sets a table.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct LatexStyle {
    /// Puts each figure's interval under it.
    pub intervals: bool,
}

impl Table {
    /// A LaTeX `tabular` that needs the `booktabs` package, under the title as a comment. It is the
    /// table's [form for papers](Self::with_paper) where it has one, and has no intervals. A table
    /// that is too wide or too long for a page becomes several.
    ///
    /// ```
    /// use opening_display::{Cell, Table};
    ///
    /// let mut table = Table::new("Win rates", ["model", "rate"]);
    /// table.push([r"\input{a_b}".into(), Cell::Rate(0.5)]);
    /// assert!(table.to_latex().contains(r"\textbackslash{}input\{a\_b\} & 50.00\% \\"));
    /// ```
    pub fn to_latex(&self) -> String {
        self.to_latex_with(LatexStyle::default())
    }

    /// [`to_latex`](Self::to_latex) in another style.
    pub fn to_latex_with(&self, style: LatexStyle) -> String {
        if let Some(shorter) = self.paper.as_ref().or(self.brief.as_ref()) {
            return shorter.to_latex_with(style);
        }
        let (setting, columns) = fitted(self, style);
        let comments = [&self.title].into_iter().chain(&self.legend);
        let comments: String = comments.map(|line| format!("% {}\n", escaped(line))).collect();
        let mut tabulars = Vec::new();
        for part in side_by_side(&columns, setting) {
            tabulars.extend(pages(&part, self.rows.len()).into_iter().map(|of| tabular(&part, of)));
        }
        let Setting { size, padding, .. } = setting;
        format!(
            "{comments}{{\\fontsize{{{size}}}{{{}}}\\selectfont\\setlength{{\\tabcolsep}}{{{padding}pt}}%\n\
             {}\\par}}\n",
            size + 2,
            tabulars.join("\\par\\medskip\n"),
        )
    }
}

/// The columns in the first setting that fits the page, or else in the tightest.
fn fitted(table: &Table, style: LatexStyle) -> (Setting, Vec<Column>) {
    let set = |setting| (setting, Column::all(table, style, setting));
    let fits = |(setting, columns): &(Setting, Vec<Column>)| setting.width(columns) <= PAGE_WIDTH;
    Setting::ROOMY.into_iter().map(set).find(fits).unwrap_or_else(|| set(Setting::TIGHTEST))
}

/// The columns in as few parts as fit the page, each opened by the rows' names.
fn side_by_side(columns: &[Column], setting: Setting) -> Vec<Vec<&Column>> {
    let names = columns.iter().take(MOST_LEAD_COLUMNS).take_while(|column| !column.is_numeric);
    let (lead, rest) = columns.split_at(names.count().max(1).min(columns.len()));
    let (mut parts, mut part) = (Vec::new(), Vec::from_iter(lead));
    for column in rest {
        let is_full = setting.width(part.iter().copied().chain([column])) > PAGE_WIDTH;
        if is_full && part.len() > lead.len() {
            parts.push(std::mem::replace(&mut part, Vec::from_iter(lead)));
        }
        part.push(column);
    }
    parts.push(part);
    parts
}

/// The rows of each page.
fn pages(columns: &[&Column], rows: usize) -> Vec<Range<usize>> {
    let (mut pages, mut start, mut lines) = (Vec::new(), 0, 0);
    for row in 0..rows {
        let height = columns.iter().map(|column| column.cells[row].len()).max().unwrap_or(1);
        if lines + height > PAGE_LINES && row > start {
            pages.push(start..row);
            (start, lines) = (row, 0);
        }
        lines += height;
    }
    pages.push(start..rows);
    pages
}

fn tabular(columns: &[&Column], rows: Range<usize>) -> String {
    let line = |cell: &dyn Fn(&Column) -> String| {
        Vec::from_iter(columns.iter().map(|column| cell(column))).join(" & ") + " \\\\\n"
    };
    let alignments: String = columns.iter().map(|column| column.alignment()).collect();
    let header = line(&|column| column.stacked(&column.heading, 'b'));
    let body: String =
        rows.map(|row| line(&|column| column.stacked(&column.cells[row], 't'))).collect();
    format!(
        "\\noindent\\begin{{tabular}}{{@{{}}{alignments}@{{}}}}\n\\toprule\n{header}\\midrule\n{body}\
         \\bottomrule\n\\end{{tabular}}%\n"
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Cell;

    #[test]
    fn no_text_ends_a_comment_a_cell_or_a_row() {
        let mut table = Table::new("one\n\\two", ["a&b", "n"]);
        table.push([" [1cm] 5% ^^5c--\\\\".into(), Cell::Number(-1.0, 1)]);
        let latex = table.to_latex();
        let lines: Vec<&str> = latex.lines().collect();
        assert_eq!(lines[0], r"% one\textbackslash{}n\textbackslash{}two");
        assert_eq!(lines[4], r"a\&b & n \\");
        let (caret, slash) = (r"\textasciicircum{}", r"\textbackslash{}");
        assert_eq!(
            lines[6],
            format!(r"{{[}}1cm] 5\% {caret}{caret}5c-{{}}-{slash}{slash} & $-$1.0 \\")
        );
    }

    #[test]
    fn the_best_are_bold_and_intervals_come_on_request() {
        let mut table = Table::new("", ["model", "win_rate", "low", "high"]);
        for (model, rate) in [("x", 0.500_01), ("y", 0.5), ("z", 0.25)] {
            table.push([model.into()].into_iter().chain([rate, 0.1, 0.9].map(Cell::Rate)));
        }
        let table = table.with_best(1..2, None);
        let rows = "model & win rate \\\\\n\\midrule\nx & \\textbf{50.00\\%} \\\\\n\
                    y & \\textbf{50.00\\%} \\\\\nz & 25.00\\% \\\\\n";
        assert!(table.to_latex().contains(rows), "{}", table.to_latex());
        assert!(table.to_latex_with(LatexStyle { intervals: true }).contains("[10.00, 90.00]"));
    }

    #[test]
    fn a_wide_and_long_table_is_split_and_loses_no_cell() {
        let numbers = || 0..30_usize;
        let mut table =
            Table::new("", ["name".into()].into_iter().chain(numbers().map(|n| format!("c{n}"))));
        for row in 0..50 {
            let cells = numbers().map(|column| Cell::Count(100_000 + 100 * row + column));
            table.push([format!("row{row}").into()].into_iter().chain(cells));
        }
        let latex = table.to_latex();
        assert_eq!(latex.matches("\\toprule").count(), 2 * latex.matches("row49 &").count());
        assert!(latex.matches("row49 &").count() > 1);
        for cell in table.rows.iter().flat_map(|row| &row[1..]) {
            assert_eq!(latex.matches(&cell.to_string()).count(), 1);
        }
    }
}
