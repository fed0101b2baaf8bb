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
        let latex_file = format!("tables/{name}.tex");
        self.write(&latex_file, table.to_latex())?;
        Ok(
            html! { (self.export_csv(table, name, "CSV")?) a href=(latex_file) download { "LaTeX" } },
        )
    }

    /// Exports a table that has every tie rule, and links to its CSV alone.
    pub(super) fn export_under_all_rules(&self, table: &Table, name: &str) -> Result<Markup> {
        self.write(&format!("tables/{name}.tex"), table.to_latex())?;
        self.export_csv(table, name, "All rules")
    }

    /// Writes `tables/NAME.csv` alone, and returns a link with this text.
    pub(super) fn export_csv(&self, table: &Table, name: &str, link: &str) -> Result<Markup> {
        let file = format!("tables/{name}.csv");
        self.write(&file, table.to_csv())?;
        Ok(html! { a href=(file) download { (link) } })
    }

    /// Exports the table and draws it. A table with no rows is nothing.
    pub(super) fn publish(&self, table: &Table, name: &str) -> Result<Markup> {
        if table.rows.is_empty() {
            return Ok(html! {});
        }
        Ok(draw(table, HtmlStyle::default(), &self.export(table, name)?))
    }

    /// For a wide grid of win rates, whose intervals the page shows on request.
    pub(super) fn publish_grid(&self, table: &Table, name: &str) -> Result<Markup> {
        let links = self.export(table, name)?;
        let mut style = HtmlStyle::default();
        style.rate_colour = Some(heat_colour);
        Ok(draw(table, style, &links))
    }
}

/// Draws the first rows of a table that is exported elsewhere. A table with no rows is nothing.
pub(super) fn draw_rows(table: &Table, most_rows: usize, links: &Markup) -> Markup {
    let mut style = HtmlStyle::default();
    style.most_rows = Some(most_rows);
    html! { @if !table.rows.is_empty() { (draw(table, style, links)) } }
}

fn draw(table: &Table, mut style: HtmlStyle, links: &Markup) -> Markup {
    let most_rows = style.most_rows.unwrap_or(MOST_ROWS).min(MOST_ROWS);
    style.no_caption = true;
    style.most_rows = Some(most_rows);
    let body = html! {
        (PreEscaped(table.with_joined_intervals().to_html_with(style)))
        @if table.rows.len() > most_rows {
            p.absent { "The first " (most_rows) " of " (table.rows.len()) " rows; the files have all." }
        }
    };
    super::page::figure(&table.title, links, &body)
}
