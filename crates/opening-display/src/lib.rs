//! Tables, notes and progress, as the OpenING benchmark shows them to people.
//!
//! One [`Table`] serves the terminal, CSV, Markdown, LaTeX and HTML. A [`Printout`] is the tables
//! of one result with its notes. Nothing here prints.
//!
//! ```
//! use opening_display::{Cell, Table};
//!
//! let mut table = Table::new("Win rates", ["model", "rate"]);
//! let rate = Cell::Estimate(Box::new([0.5, 0.25, 0.75].map(Cell::Rate)));
//! table.push(["<mine>".into(), rate]);
//!
//! assert!(table.to_string().contains("<mine>  50.00% [25.00, 75.00]"));
//! assert!(table.to_html().contains("<td class=\"\">&lt;mine&gt;</td>"));
//! assert_eq!(table.to_csv(), "model,rate,rate low,rate high\n<mine>,0.5,0.25,0.75\n");
//! ```

mod cell;
mod printout;
mod progress;
mod table;

pub use cell::Cell;
pub use printout::Printout;
pub use progress::{OnProgress, Phase, Progress};
pub use table::{HtmlStyle, LatexStyle, Table};

/// The text with its control characters spelt out, so that it cannot drive a terminal.
pub fn one_line(text: &str) -> String {
    Cell::from(text).to_string()
}
