//! Prints a command's results in the format asked for.

use std::io::{ErrorKind, Write};

use anyhow::{Result, anyhow, bail};
use opening_display::{Printout, Table, one_line};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
    Latex,
    Html,
}

/// JSON and CSV are for programs, so what they cannot hold goes to stderr.
pub fn print(printout: Printout, format: Format) -> Result<()> {
    let text = match format {
        Format::Json => format!("{}\n", printout.json().map_err(|cause| anyhow!("{cause}"))?),
        Format::Csv => printout.tables.first().map(Table::to_csv).unwrap_or_default(),
        Format::Table => printout.to_text(),
        Format::Markdown => printout.to_markdown(),
        Format::Latex => printout.to_latex(),
        Format::Html => printout.to_html(),
    };
    if let (Format::Csv, [first, others @ ..]) = (format, &printout.tables[..]) {
        say!("{}", one_line(&first.title));
        others.iter().for_each(|table| say!("{}", table.to_string().trim_end()));
    }
    if matches!(format, Format::Json | Format::Csv) {
        printout.notes.iter().for_each(|note| say!("{}", one_line(note)));
    }
    write_stdout(&text)?;
    printout.failure.map_or(Ok(()), |failure| bail!(failure))
}

/// A reader that has had enough, such as `head`, is no error.
pub fn write_stdout(text: &str) -> Result<()> {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("stdout: {error}"),
        _ => Ok(()),
    }
}
