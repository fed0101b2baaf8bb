//! Charts as SVG. A file stands alone, with its title; in the page a chart takes the page's
//! colours.

mod curve;
mod heat_map;
mod intervals;
mod labels;
mod radar;

use maud::{Markup, PreEscaped, html};
use opening_data::Cell;

pub(super) use self::curve::{Point, curve};
pub(super) use self::heat_map::{heat_colour, heat_map};
pub(super) use self::intervals::intervals;
use self::labels::{CHAR_WIDTH, text_width, wrapped};
pub(super) use self::radar::{Radar, SERIES};
use super::folder::Folder;
use crate::Result;

const INK: &str = "#1c2330";
const MUTED: &str = "#5b6576";
const GRID: &str = "#dde1e8";
/// Each colour that follows the page's theme, and its variable in `assets/common.css`.
const THEMED: [(&str, &str); 4] =
    [(INK, "ink"), (MUTED, "muted"), (GRID, "line"), (SERIES[0], "accent")];
/// What fits a card in a window of 375 pixels.
const NARROW: usize = 330;
const TITLE_LINE: usize = 16;

pub(super) struct Chart {
    title: String,
    wide: Drawing,
    /// Another layout for a phone. Without one, the chart scrolls there.
    narrow: Option<Drawing>,
}

struct Drawing {
    width: usize,
    height: usize,
    body: Markup,
}

impl Chart {
    /// Writes `charts/NAME.svg`, and returns the chart for the page, with `links` to other forms.
    pub(super) fn publish(&self, folder: &Folder, name: &str, links: &Markup) -> Result<Markup> {
        let (title, file) = (xml_safe(&self.title), format!("charts/{name}.svg"));
        folder.write(&file, self.wide.under(&title).svg(&title, "img").into_string())?;
        let body = match &self.narrow {
            None => self.wide.in_page(&title),
            Some(narrow) => {
                html! { div.wide { (self.wide.in_page(&title)) } div.narrow { (narrow.in_page(&title)) } }
            }
        };
        Ok(super::page::figure(
            &self.title,
            &html! { (links) a href=(file) download { "SVG" } },
            &body,
        ))
    }
}

impl Drawing {
    /// The drawing on white, under its title.
    fn under(&self, title: &str) -> Self {
        let lines = wrapped(title, self.width.max(NARROW) / CHAR_WIDTH - 1);
        let width = lines.iter().map(|line| text_width(line) + 8).fold(self.width, usize::max);
        let top = TITLE_LINE * lines.len() + 10;
        let body = html! {
            rect width=(width) height=(top + self.height) fill="white" {}
            @for (line, number) in lines.iter().zip(1..) {
                text x="4" y=(TITLE_LINE * number) font-weight="bold" { (line) }
            }
            g transform={ "translate(0 " (top) ")" } { (self.body) }
        };
        Self { width, height: top + self.height, body }
    }

    fn in_page(&self, title: &str) -> Markup {
        // Quotes in names are escaped, so only an attribute can match.
        let themed = |svg: String, (colour, variable): &(&str, &str)| {
            svg.replace(&format!("=\"{colour}\""), &format!("=\"var(--{variable})\""))
        };
        PreEscaped(THEMED.iter().fold(self.svg(title, "group").into_string(), themed))
    }

    fn svg(&self, title: &str, role: &str) -> Markup {
        let Self { width, height, body } = self;
        html! {
            svg xmlns="http://www.w3.org/2000/svg" role=(role) aria-label=(title)
                width=(width) height=(height) viewBox={ "0 0 " (width) " " (height) }
                font-family="Helvetica, Arial, sans-serif" font-size="12" fill=(INK)
            {
                desc { (title) }
                (body)
            }
        }
    }
}

/// Without the characters that XML cannot hold.
fn xml_safe(text: &str) -> String {
    Cell::from(text).to_string().replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A coordinate to a tenth of a pixel.
fn px(value: f64) -> String {
    format!("{value:.1}")
}
