//! Prints a command's results in the format asked for.

use std::io::{ErrorKind, Write};

use anyhow::{Result, anyhow, bail};
use opening_display::{LatexStyle, Printout, Table, one_line};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    #[default]
    Table,
    Json,
    Csv,
    Markdown,
    Latex,
    Html,
}

#[derive(clap::Args)]
pub struct OutputArgs {
    /// How results are printed
    #[arg(long, global = true, value_enum, default_value_t, ignore_case = true)]
    format: Format,
    /// Show every column of a table, where the terminal and LaTeX show the main ones
    #[arg(long, global = true)]
    all_columns: bool,
    /// In LaTeX, put each figure's interval under it
    #[arg(long = "intervals", global = true)]
    latex_intervals: bool,
}

impl OutputArgs {
    /// Returns the printout's regression, if it has one. JSON and CSV are for programs, so what
    /// they cannot hold goes to stderr.
    pub fn print(&self, printout: Printout) -> Result<Option<String>> {
        let printout = if self.all_columns { printout.with_all_columns() } else { printout };
        let mut latex = LatexStyle::default();
        latex.intervals = self.latex_intervals;
        let text = match self.format {
            Format::Json => format!("{}\n", printout.json().map_err(|cause| anyhow!("{cause}"))?),
            Format::Csv => printout.tables.first().map(Table::to_csv).unwrap_or_default(),
            Format::Table => printout.to_text(),
            Format::Markdown => printout.to_markdown(),
            Format::Latex => printout.to_latex_with(latex),
            Format::Html => printout.to_html(),
        };
        if let (Format::Csv, [first, others @ ..]) = (self.format, &printout.tables[..]) {
            say!("{}", one_line(&first.title));
            others.iter().for_each(|table| say!("{}", table.to_string().trim_end()));
        }
        if matches!(self.format, Format::Json | Format::Csv) {
            printout.notes.iter().for_each(|note| say!("{}", one_line(note)));
        }
        write_stdout(&text)?;
        printout.failure.map_or(Ok(printout.regression), |failure| bail!(failure))
    }
}

/// A reader that has had enough, such as `head`, is no error.
pub fn write_stdout(text: &str) -> Result<()> {
    let mut stdout = std::io::stdout();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => bail!("stdout: {error}"),
        _ => Ok(()),
    }
}
