//! How sure a figure is: the bootstrap over instances, and what is read from its draws.

mod bootstrap;
pub(crate) mod dense;
mod interval;
mod ranks;
mod sample;
mod series;
mod sign_flips;
mod testing;

pub use bootstrap::Bootstrap;
pub use interval::{Estimate, Interval};
pub use ranks::RankRange;
pub(crate) use ranks::rank_ranges;
pub(crate) use sample::{Sample, SampleBuilder};
pub(crate) use series::{Series, ratio};
pub(crate) use sign_flips::SignFlips;
pub(crate) use testing::adjust;
pub use testing::{Difference, holm, mcnemar};
