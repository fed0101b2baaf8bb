//! Messages for the person at the terminal.

use opening_data::Cell;

/// Prints a line on stderr. Unlike `eprintln!`, it survives a log on a full disk.
macro_rules! say {
    ($($message:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($message)*);
    }};
}

/// The text with its control characters spelt out, so that it cannot drive the terminal.
pub fn one_line(text: &str) -> String {
    Cell::from(text).to_string()
}
