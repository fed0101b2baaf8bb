//! The built-in signals. Each is a merit or a fault, and the fit keeps its weight on that side of
//! 0.

mod images;
mod structure;
mod text;

use super::{Contender, Reading, Signal};
use crate::JudgeError;

/// Whether more of a signal is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "it is internal")]
pub enum Direction {
    /// Its weight is 0 or more.
    Merit,
    /// Its weight is 0 or less.
    Fault,
}

/// One of the signals that the judge ships with.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// Its key among a verdict's signals.
    pub name: &'static str,
    /// Whether more of it is better.
    pub direction: Direction,
    measure: fn(&Reading<'_>) -> Option<f64>,
    /// Takes the better answer first.
    explain: fn(Contender<'_>, Contender<'_>) -> String,
}

/// Every built-in signal, in a fixed order.
pub fn all() -> impl Iterator<Item = &'static BuiltIn> {
    [text::SIGNALS, images::SIGNALS, structure::SIGNALS].into_iter().flatten()
}

impl Signal for BuiltIn {
    fn name(&self) -> &str {
        self.name
    }

    fn measure(&self, reading: &Reading<'_>) -> Result<Option<f64>, JudgeError> {
        // Adding 0 turns −0, the sum of nothing, into 0.
        Ok((self.measure)(reading).map(|value| value + 0.0))
    }

    fn explain(&self, better: Contender<'_>, worse: Contender<'_>) -> String {
        (self.explain)(better, worse)
    }
}

/// A count as a reader would write it.
fn in_words(count: f64) -> String {
    const SMALL: [&str; 11] =
        ["no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
    let count = count.round() as usize;
    SMALL.get(count).map_or_else(|| count.to_string(), |word| (*word).into())
}
