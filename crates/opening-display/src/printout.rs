//! The result of one analysis, in the forms that people and programs read.

use std::fmt;

use maud::{PreEscaped, html};
use serde::Serialize;

use crate::{LatexStyle, Table, one_line};

/// Tables, the notes that a reader needs with them, and the same figures as JSON.
///
/// It displays as the `opening` command prints it, with any failure on the last line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Printout {
    /// The first is the main result.
    pub tables: Vec<Table>,
    /// What was left out, warnings, and where files were written.
    pub notes: Vec<String>,
    /// Why the work is incomplete, although there are results to show.
    pub failure: Option<String>,
    /// Where a comparison shows its candidate to be worse, in words.
    pub regression: Option<String>,
    json: Result<String, String>,
}

impl Printout {
    /// Some figures and their tables, with no notes yet.
    pub fn new(figures: &impl Serialize, tables: impl IntoIterator<Item = Table>) -> Self {
        Self {
            tables: Vec::from_iter(tables),
            notes: Vec::new(),
            failure: None,
            regression: None,
            json: serde_json::to_string_pretty(figures).map_err(|cause| cause.to_string()),
        }
    }

    /// Notes a count of something left out or odd, unless it is zero.
    pub fn note_count(&mut self, count: usize, what: &str) {
        if count > 0 {
            self.notes.push(format!("{what}: {count}"));
        }
    }

    /// The same with [every column](Table::with_all_columns) in a terminal and in LaTeX.
    #[must_use]
    pub fn with_all_columns(self) -> Self {
        Self { tables: self.tables.into_iter().map(Table::with_all_columns).collect(), ..self }
    }

    /// The figures, unrounded, as indented JSON.
    ///
    /// # Errors
    ///
    /// Gives the cause where JSON cannot hold them, as for a path that is not Unicode.
    pub fn json(&self) -> Result<&str, &str> {
        self.json.as_deref().map_err(String::as_str)
    }

    /// The tables and the notes for a terminal.
    pub fn to_text(&self) -> String {
        self.join(Table::to_string, |note| one_line(note) + "\n")
    }

    /// The tables and the notes as Markdown.
    pub fn to_markdown(&self) -> String {
        self.join(Table::to_markdown, |note| format!("- {}\n", Table::escape_markdown(note)))
    }

    /// The tables as LaTeX, with the notes as comments.
    pub fn to_latex(&self) -> String {
        self.to_latex_with(LatexStyle::default())
    }

    /// [`to_latex`](Self::to_latex) in another style.
    pub fn to_latex_with(&self, style: LatexStyle) -> String {
        self.join(|table| table.to_latex_with(style), |note| format!("% {}\n", one_line(note)))
    }

    /// The tables, the notes and any failure as a fragment of HTML, as for a notebook.
    pub fn to_html(&self) -> String {
        let markup = html! {
            @for table in &self.tables { (PreEscaped(table.to_html())) }
            ul { @for note in &self.notes { li { (one_line(note)) } } }
            @if let Some(failure) = &self.failure { p { strong { "Incomplete: " (one_line(failure)) } } }
        };
        markup.into_string() + "\n"
    }

    fn join(&self, table: impl Fn(&Table) -> String, note: fn(&str) -> String) -> String {
        let notes: String = self.notes.iter().map(|text| note(text)).collect();
        let blocks = self.tables.iter().map(table).chain([notes]);
        Vec::from_iter(blocks.filter(|block| !block.is_empty())).join("\n")
    }
}

impl fmt::Display for Printout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_text().trim_end())?;
        match &self.failure {
            Some(failure) => write!(f, "\nIncomplete: {}", one_line(failure)),
            None => Ok(()),
        }
    }
}
