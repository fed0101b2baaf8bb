//! Opens the questions and the answers that flags name.

use std::path::Path;
use std::sync::OnceLock;

use opening_data::{Benchmark, Outputs, Result};

/// The value of `--allow-outside`, which holds for every command.
pub static ALLOW_OUTSIDE: OnceLock<bool> = OnceLock::new();

pub fn allows_outside() -> bool {
    ALLOW_OUTSIDE.get() == Some(&true)
}

pub fn read_benchmark(file: impl AsRef<Path>) -> Result<Benchmark> {
    Ok(Benchmark::read(file)?.allowing_outside(allows_outside()))
}

pub fn open_outputs(folder: impl AsRef<Path>) -> Result<Outputs> {
    Ok(Outputs::open(folder)?.allowing_outside(allows_outside()))
}
