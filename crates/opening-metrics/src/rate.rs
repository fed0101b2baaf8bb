use serde::{Deserialize, Serialize};

use crate::uncertainty::Series;
use crate::{Bootstrap, Interval};

/// A fraction and the number of battles behind it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rate {
    /// `None` over no battles.
    pub rate: Option<f64>,
    /// The denominator.
    pub battles: usize,
    /// The rate's interval.
    pub interval: Option<Interval>,
}

impl Rate {
    /// From each battle's instance and its credit, from 0 to 1.
    pub fn of<'a>(
        credits: impl IntoIterator<Item = (&'a str, f64)>,
        bootstrap: &Bootstrap,
    ) -> Self {
        let mut battles = 0;
        let series = bootstrap.mean_series(credits.into_iter().inspect(|_| battles += 1));
        Self::from_series(series, battles)
    }

    pub(crate) fn from_series(series: Series, battles: usize) -> Self {
        let rate = series.of_battles(battles, battles).rate();
        Self { rate: rate.value, battles, interval: rate.interval }
    }
}
