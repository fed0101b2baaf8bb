//! A command's results, in the format asked for.

use std::io::{ErrorKind, Write};

use anyhow::{Result, bail};
use comfy_table::CellAlignment;
use opening_data::{Cell, Table};
use serde::Serialize;

use crate::terminal::one_line;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
}

#[derive(Default)]
pub struct Output {
    json: String,
    /// Whether `json` is a text for a program, to be printed in any format.
    is_verbatim: bool,
    /// The first is the main result, and the only one that CSV can hold.
    pub tables: Vec<Table>,
    /// Under the tables, or on stderr where stdout is for a program.
    pub notes: Vec<String>,
    /// Why the exit status is not zero, although there are results to print.
    pub failure: Option<String>,
}

impl Output {
    pub fn new(json: &impl Serialize, tables: impl IntoIterator<Item = Table>) -> Result<Self> {
        let json = serde_json::to_string_pretty(json)? + "\n";
        Ok(Self { json, tables: Vec::from_iter(tables), ..Self::default() })
    }

    pub fn verbatim(text: String) -> Self {
        Self { json: text, is_verbatim: true, ..Self::default() }
    }

    /// Notes a count of something left out or odd, unless it is zero.
    pub fn note_count(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.notes.push(format!("{what}: {count}"));
        }
    }

    pub fn print(self, format: Format) -> Result<()> {
        let format = if self.is_verbatim { Format::Json } else { format };
        let text = match format {
            Format::Json => self.json.clone(),
            Format::Csv => self.tables.first().map(Table::to_csv).unwrap_or_default(),
            Format::Table => self.for_readers(for_terminal, |note| one_line(note) + "\n"),
            Format::Markdown => self.for_readers(Table::to_markdown, |note| {
                format!("- {}\n", Table::escape_markdown(note))
            }),
        };
        if format == Format::Csv {
            self.tables.first().iter().for_each(|table| say!("{}", one_line(&table.title)));
            self.tables.iter().skip(1).for_each(|table| say!("{}", for_terminal(table).trim_end()));
        }
        if matches!(format, Format::Json | Format::Csv) {
            self.notes.iter().for_each(|note| say!("{}", one_line(note)));
        }
        match std::io::stdout().write_all(text.as_bytes()) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("stdout: {error}"),
            _ => self.failure.map_or(Ok(()), |failure| bail!(failure)),
        }
    }

    fn for_readers(&self, table: fn(&Table) -> String, note: fn(&str) -> String) -> String {
        let notes: String = self.notes.iter().map(|text| note(text)).collect();
        let blocks = self.tables.iter().map(table).chain([notes]);
        blocks.filter(|block| !block.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

fn for_terminal(table: &Table) -> String {
    let mut grid = comfy_table::Table::new();
    grid.load_style(comfy_table::presets::NOTHING);
    grid.set_header(table.header.iter().map(|name| one_line(&name.replace('_', " "))));
    grid.add_rows(table.rows.iter().map(|row| row.iter().map(Cell::to_string)));
    for (at, column) in grid.column_iter_mut().enumerate() {
        if table.is_numeric(at) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    format!("{}\n{}\n", one_line(&table.title), grid.trim_fmt())
}
