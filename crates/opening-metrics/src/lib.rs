//! Turns verdicts into figures. Every function is pure, and a rate over no battles is `None`.
//!
//! | Question | Function |
//! |---|---|
//! | Which model is best? | [`leaderboard()`], [`ratings()`], [`by_topic`], [`head_to_head()`] |
//! | Is the difference real? | [`compare_win_rates`], [`compare_scores`], [`settling()`] |
//! | Did my model get worse? | [`Regression`] |
//! | Why does it lose? | [`Weaknesses`] |
//! | Can the judge be trusted? | [`agreement()`], [`audit()`], [`correlation()`] |
//! | Do the raters agree? | [`rater_agreement`], [`majority`] |
//! | What would people say? | [`corrected_win_rates`] |
//!
//! Intervals come from a seeded [`Bootstrap`] over instances.
//!
//! ```
//! use opening_data::{Battle, Verdict, Winner};
//! use opening_metrics::{Bootstrap, leaderboard};
//!
//! let verdicts = [
//!     Verdict::new(Battle::new("0101001", "anole", "Emu2"), Winner::A),
//!     Verdict::new(Battle::new("0101002", "Emu2", "anole"), Winner::TieB),
//! ];
//! let best = &leaderboard(&verdicts, &Bootstrap::default()).models[0];
//! assert_eq!(best.name, "anole");
//! assert_eq!(best.win_rate.force_divided, Some(1.0));
//! assert_eq!(best.win_rate.ties_half, Some(0.75));
//! ```

mod agreement;
mod agreement_rule;
mod answer_means;
mod audit;
mod ballot;
mod breakdown;
mod comparison;
mod confusion;
mod correction;
mod correlation;
mod dissent;
mod error;
mod grouping;
mod head_to_head;
mod leaderboard;
mod matching;
mod names;
mod pooling;
mod rate;
mod raters;
mod ratings;
mod regression;
pub mod scores;
mod settling;
pub mod signals;
pub mod tables;
mod tally;
mod titles;
mod uncertainty;
mod warning;
mod weaknesses;
mod wins;

pub use agreement::{Agreements, agreement};
pub use agreement_rule::{AgreementRule, PerAgreementRule};
pub use audit::{Audit, AuditOptions, JudgeAudit, JudgeComparison, TopicAgreement, audit};
pub use audit::{Bias, Calibration, CalibrationBin, ModelBias};
pub use ballot::majority;
pub use breakdown::{Breakdown, GroupLeaderboard, by_task, by_topic};
pub use comparison::{Comparison, Comparisons, compare_scores, compare_win_rates};
pub use confusion::Agreement;
pub use correction::{Corrected, CorrectedStanding, corrected_win_rates};
pub use correlation::{Correlation, correlate_models, correlate_scores, correlation};
pub use dissent::Dissent;
pub use error::Error;
pub use grouping::Grouping;
pub use head_to_head::{Matchup, head_to_head};
pub use leaderboard::rated_leaderboard_under;
pub use leaderboard::{Leaderboard, RankedBy, Standing, leaderboard, rated_leaderboard};
pub use matching::Unmatched;
pub use rate::Rate;
pub use raters::{Coefficients, RaterAgreement, RaterPair, RaterStanding, rater_agreement};
pub use ratings::{Control, Effect, POINTS_PER_LOG_ODDS, RatedModel, Rating, RatingOptions};
pub use ratings::{Ratings, ratings};
pub use regression::{Change, Finding, GroupChange, Regression, RegressionOptions};
pub use settling::{Settling, settling};
pub use tally::{PerTieRule, Tally, TieRule, WinRates};
pub use uncertainty::{Bootstrap, Difference, Estimate, Interval, RankRange, holm, mcnemar};
pub use warning::{FEW_INSTANCES, Warning};
pub use weaknesses::{
    Cause, CauseSource, CriterionDifference, Evidence, GroupDifference, Weaknesses,
};
pub use weaknesses::{LostBattle, LowAnswer};
