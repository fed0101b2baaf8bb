//! Shows the libraries' `tracing` events on request.

use anyhow::{Context, Result};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// A level such as `info`, or levels by crate such as `opening_judge=debug,warn`.
const VARIABLE: &str = "OPENING_LOG";

pub fn start() -> Result<()> {
    let wanted = std::env::var(VARIABLE).unwrap_or_default();
    if !wanted.is_empty() {
        let filter: Targets = wanted.parse().context(VARIABLE)?;
        let to_standard_error = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
        tracing_subscriber::registry().with(to_standard_error).with(filter).try_init()?;
    }
    Ok(())
}
