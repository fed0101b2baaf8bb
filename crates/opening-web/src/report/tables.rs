//! Puts a table into the report: on the page, and in files for programs and for papers.

use maud::{Markup, PreEscaped, html};
use opening_display::{HtmlStyle, Table};

use super::charts::heat_colour;
use super::folder::Folder;
use crate::Result;

/// Past this many rows, the page leaves the rest to the files.
const MOST_ROWS: usize = 200;

impl Folder {
    /// Writes `tables/NAME.csv` and `.tex`, and returns the links to them.
    pub(super) fn export(&self, table: &Table, name: &str) -> Result<Markup> {
        self.export_as(name, &table.to_csv(), &table.to_latex())
    }

    /// Exports the table and draws it. A table with no rows is nothing.
    pub(super) fn publish(&self, table: &Table, name: &str) -> Result<Markup> {
        if table.rows.is_empty() {
            return Ok(html! {});
        }
        Ok(draw(table, HtmlStyle::default(), &self.export(table, name)?))
    }

    /// For a wide grid of win rates, whose intervals fit only into tooltips and the CSV.
    pub(super) fn publish_grid(&self, table: &Table, name: &str) -> Result<Markup> {
        let links = self.export_as(name, &table.to_csv(), &table.without_intervals().to_latex())?;
        let mut style = HtmlStyle::default();
        style.rate_colour = Some(heat_colour);
        Ok(draw(table, style, &links))
    }

    fn export_as(&self, name: &str, csv: &str, latex: &str) -> Result<Markup> {
        let (csv_file, latex_file) = (format!("tables/{name}.csv"), format!("tables/{name}.tex"));
        self.write(&csv_file, csv)?;
        self.write(&latex_file, latex)?;
        Ok(html! { a href=(csv_file) download { "CSV" } a href=(latex_file) download { "LaTeX" } })
    }
}

fn draw(table: &Table, mut style: HtmlStyle, links: &Markup) -> Markup {
    style.no_caption = true;
    style.most_rows = Some(MOST_ROWS);
    let body = html! {
        (PreEscaped(table.to_html_with(style)))
        @if table.rows.len() > MOST_ROWS {
            p.absent { "The first " (MOST_ROWS) " of " (table.rows.len()) " rows; the files have all." }
        }
    };
    super::page::figure(&table.title, links, &body)
}
