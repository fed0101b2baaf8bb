use maud::{Markup, html};

use crate::{Cell, Table, one_line};

/// How [`Table::to_html_with`] draws a table.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct HtmlStyle {
    /// Leaves the title out, for a page that has a heading of its own.
    pub no_caption: bool,
    /// The rows to draw, if not all.
    pub most_rows: Option<usize>,
    /// Makes a heat map: it gives each rate's background as a CSS colour, and the rates lose
    /// their percent signs.
    pub rate_colour: Option<fn(f64) -> String>,
}

impl Table {
    /// A `<table>` element. Numeric cells have the class `number`.
    pub fn to_html(&self) -> String {
        self.to_html_with(HtmlStyle::default())
    }

    /// [`to_html`](Self::to_html) in another style.
    pub fn to_html_with(&self, style: HtmlStyle) -> String {
        let numeric = Vec::from_iter((0..self.header.len()).map(|column| self.is_numeric(column)));
        let markup = html! {
            table.grid[style.rate_colour.is_some()] {
                @if !style.no_caption { caption { (one_line(&self.title)) } }
                thead { tr {
                    @for (name, &numeric) in self.header.iter().zip(&numeric) {
                        th.number[numeric] { (one_line(name)) }
                    }
                } }
                tbody {
                    @for row in self.rows.iter().take(style.most_rows.unwrap_or(usize::MAX)) {
                        tr { @for (cell, &numeric) in row.iter().zip(&numeric) {
                            (draw(cell, numeric, style))
                        } }
                    }
                }
            }
        };
        markup.into_string()
    }
}

fn draw(cell: &Cell, numeric: bool, style: HtmlStyle) -> Markup {
    match (cell.value(), style.rate_colour) {
        (&Cell::Rate(rate), Some(colour)) => html! {
            td.number style={ "background:" (colour(rate)) } title=[cell.interval()] {
                (format!("{:.1}", 100.0 * rate))
                @if let Some(interval) = cell.interval() { " " small { (interval) } }
            }
        },
        (value, _) => html! {
            td.number[numeric] {
                (value)
                @if let Some(interval) = cell.interval() { " " small { (interval) } }
            }
        },
    }
}
