//! Messages for the person at the terminal.

/// Prints a line on stderr. Unlike `eprintln!`, it survives a log on a full disk.
macro_rules! say {
    ($($message:tt)*) => {{
        use std::io::Write;
        _ = writeln!(std::io::stderr(), $($message)*);
    }};
}
