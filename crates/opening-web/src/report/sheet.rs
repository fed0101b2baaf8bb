//! A table of the report, as HTML, CSV and LaTeX.

use maud::{Markup, html};
use opening_data::{Cell, Table};
use opening_metrics::{Estimate, Interval, Rate};

use super::charts::heat_colour;
use super::folder::Folder;
use crate::Result;

/// Past this many rows, the page leaves the rest to the files.
const MOST_ROWS: usize = 200;

/// A cell, and for an estimate the ends of its interval.
#[derive(Clone)]
pub(super) struct Value {
    cell: Cell,
    interval: Option<[Cell; 2]>,
    /// What readers see in place of a value that would round to zero.
    bound: Option<&'static str>,
}

impl Value {
    pub(super) fn rate(rate: Option<f64>, interval: Option<Interval>) -> Self {
        Self::estimate(rate, interval, Cell::Rate)
    }

    pub(super) fn number(value: Option<f64>, interval: Option<Interval>, places: usize) -> Self {
        Self::estimate(value, interval, |value| Cell::Number(value, places))
    }

    pub(super) fn p(p: Option<f64>) -> Self {
        Self { bound: p.filter(|&p| p < 0.0001).map(|_| "< 0.0001"), ..Self::number(p, None, 4) }
    }

    pub(super) fn of_rate(rate: Rate) -> Self {
        Self::rate(rate.rate, rate.interval)
    }

    pub(super) fn of_share(share: Estimate) -> Self {
        Self::rate(share.value, share.interval)
    }

    fn estimate(
        value: Option<f64>,
        interval: Option<Interval>,
        as_cell: impl Fn(f64) -> Cell,
    ) -> Self {
        let interval = interval.map(|ends| [ends.low, ends.high].map(&as_cell));
        Self { cell: value.map_or(Cell::Empty, &as_cell), interval, bound: None }
    }

    fn shown(&self) -> Cell {
        self.bound.map_or_else(|| self.cell.clone(), Cell::from)
    }

    fn range(&self) -> Option<String> {
        let [low, high] = self.interval.as_ref()?;
        Some(format!("[{low}, {high}]").replace('%', ""))
    }
}

impl<T: Into<Cell>> From<T> for Value {
    fn from(cell: T) -> Self {
        Self { cell: cell.into(), interval: None, bound: None }
    }
}

pub(super) struct Sheet {
    title: String,
    header: Vec<String>,
    rows: Vec<Vec<Value>>,
    /// A wide grid of win rates: coloured by value, with its intervals in tooltips and the CSV.
    pub(super) is_grid: bool,
}

impl From<Table> for Sheet {
    fn from(table: Table) -> Self {
        let mut sheet =
            Self::new(table.title, table.header.iter().map(|name| super::page::words(name)));
        table.rows.into_iter().for_each(|row| sheet.push(row.into_iter().map(Value::from)));
        sheet
    }
}

impl Sheet {
    pub(super) fn new(
        title: impl Into<String>,
        header: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { title: title.into(), header, rows: Vec::new(), is_grid: false }
    }

    pub(super) fn push(&mut self, row: impl IntoIterator<Item = Value>) {
        self.rows.push(row.into_iter().collect());
    }

    /// Writes `tables/NAME.csv` and `.tex`, and returns the links to them.
    pub(super) fn export(&self, folder: &Folder, name: &str) -> Result<Markup> {
        let (csv, tex) = (format!("tables/{name}.csv"), format!("tables/{name}.tex"));
        folder.write(&csv, self.for_programs().to_csv())?;
        folder.write(&tex, self.for_papers().to_latex())?;
        Ok(html! { a href=(csv) download { "CSV" } a href=(tex) download { "LaTeX" } })
    }

    /// Exports the table and draws it. A table with no rows is nothing.
    pub(super) fn publish(&self, folder: &Folder, name: &str) -> Result<Markup> {
        if self.rows.is_empty() {
            return Ok(html! {});
        }
        let is_numeric = |at| self.column(at).all(|value| value.cell.is_numeric());
        let numeric: Vec<bool> = (0..self.header.len()).map(is_numeric).collect();
        let table = html! {
            table.grid[self.is_grid] {
                thead { tr {
                    @for (name, &numeric) in self.header.iter().zip(&numeric) {
                        th.number[numeric] { (Cell::from(name.as_str())) }
                    }
                } }
                tbody {
                    @for row in self.rows.iter().take(MOST_ROWS) {
                        tr { @for (value, &numeric) in row.iter().zip(&numeric) {
                            (self.draw(value, numeric))
                        } }
                    }
                }
            }
            @if self.rows.len() > MOST_ROWS {
                p.absent { "The first " (MOST_ROWS) " of " (self.rows.len()) " rows; the files have all." }
            }
        };
        Ok(super::page::figure(&self.title, &self.export(folder, name)?, &table))
    }

    fn draw(&self, value: &Value, numeric: bool) -> Markup {
        match value.cell {
            Cell::Rate(rate) if self.is_grid => html! {
                td.number style={ "background:" (heat_colour(rate)) } title=[value.range()] {
                    (format!("{:.1}", 100.0 * rate))
                }
            },
            _ => html! {
                td.number[numeric] {
                    (value.shown())
                    @if let Some(range) = value.range() { " " small { (range) } }
                }
            },
        }
    }

    fn column(&self, at: usize) -> impl Iterator<Item = &Value> {
        self.rows.iter().filter_map(move |row| row.get(at))
    }

    /// Unrounded, with each interval in two columns of its own.
    fn for_programs(&self) -> Table {
        let has_interval = |at| self.column(at).any(|value| value.interval.is_some());
        let wide: Vec<bool> = (0..self.header.len()).map(has_interval).collect();
        let width = |wide: &bool| if *wide { 3 } else { 1 };
        let header = self.header.iter().zip(&wide).flat_map(|(name, wide)| {
            ["", " low", " high"].map(|end| format!("{name}{end}")).into_iter().take(width(wide))
        });
        let mut table = Table::new(&self.title, header);
        for row in &self.rows {
            table.push(row.iter().zip(&wide).flat_map(|(value, wide)| {
                let [low, high] = value.interval.clone().unwrap_or([Cell::Empty, Cell::Empty]);
                [value.cell.clone(), low, high].into_iter().take(width(wide))
            }));
        }
        table
    }

    fn for_papers(&self) -> Table {
        let mut table = Table::new(&self.title, &self.header);
        for row in &self.rows {
            table.push(row.iter().map(|value| match value.range().filter(|_| !self.is_grid) {
                Some(range) => format!("{} {range}", value.cell).into(),
                None => value.shown(),
            }));
        }
        table
    }
}
