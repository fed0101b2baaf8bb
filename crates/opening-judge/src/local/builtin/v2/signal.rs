//! The trait of a named measurement.

use std::fmt;

use opening_data::Side;

use super::Reading;
use crate::JudgeError;

/// A named measurement of one answer, which the built-in judge weighs into its score.
///
/// ```no_run
/// use opening_judge::JudgeError;
/// use opening_judge::local::{BuiltinJudge, Contender, LocalOptions, Reading, Signal};
///
/// struct Links;
///
/// impl Signal for Links {
///     fn name(&self) -> &str {
///         "links"
///     }
///
///     fn measure(&self, reading: &Reading<'_>) -> Result<Option<f64>, JudgeError> {
///         let linking = reading.sentences.iter().filter(|s| s.text.contains("https://"));
///         Ok(Some(linking.count() as f64))
///     }
///
///     fn explain(&self, _better: Contender<'_>, worse: Contender<'_>) -> String {
///         format!("{worse} sends the reader elsewhere")
///     }
/// }
///
/// let judge = BuiltinJudge::load(&LocalOptions::default())?.with_signal(Links, -2.0)?;
/// # Ok::<(), JudgeError>(())
/// ```
pub trait Signal: Send + Sync {
    /// Its key among a verdict's signals, such as `text_relevance`.
    fn name(&self) -> &str;

    /// Its value, or `None` where it does not apply, which adds nothing to the score.
    ///
    /// # Errors
    ///
    /// An error fails the battle, which is then recorded as failed.
    fn measure(&self, reading: &Reading<'_>) -> Result<Option<f64>, JudgeError>;

    /// A clause for the verdict's reason, which says how this signal puts one answer ahead.
    fn explain(&self, better: Contender<'_>, worse: Contender<'_>) -> String {
        format!("{better} does better than {worse} on {}", self.name())
    }

    /// Raise this when the measurement changes, so that stored judgements are made again.
    fn version(&self) -> u32 {
        1
    }
}

/// One side of a battle. It displays as `A` or `B`.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Contender<'a> {
    /// Which side it is.
    pub side: Side,
    /// Its answer.
    pub reading: &'a Reading<'a>,
}

impl fmt::Display for Contender<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.side.pick("A", "B"))
    }
}
