//! The native half of the Python package `opening`, whose typed half is in `python/`.
//!
//! Answers cross as lists of `(text, image)`, and all else as JSON. Every call that does work
//! releases the GIL. The bindings need the `python` feature, which `maturin build` turns on.
//!
//! ```python
//! import opening
//!
//! opening.Judge("random").rewards("How do I brew tea?", ["Steep it.", "No."])
//! ```

#![cfg(feature = "python")]

mod analysis;
mod convert;
mod data;
mod evaluation;
mod exam;
mod function;
mod interrupt;
mod judge;
mod metrics;
mod rewards;
mod scorer;
mod settings;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::analysis::{audit, compare, explain, rank, regression, report};
    #[pymodule_export]
    use crate::data::{Benchmark, Outputs, read_battles, read_verdicts, write_verdicts};
    #[pymodule_export]
    use crate::evaluation::{Evaluated, EvaluatedScores, evaluate, score};
    #[pymodule_export]
    use crate::exam::{Examined, exam};
    #[pymodule_export]
    use crate::judge::Judge;
    #[pymodule_export]
    use crate::metrics::{agreement, leaderboard};
    #[pymodule_export]
    use crate::rewards::markdown_steps;
    #[pymodule_export]
    use crate::scorer::Scorer;

    /// Runs the `opening` command, and returns its exit status.
    #[pyo3::pyfunction]
    fn run_command(py: pyo3::Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| opening_cli::main(arguments))
    }
}
