//! Whether a judge is right as often as it says.

use opening_data::{Side, Winner};
use serde::{Deserialize, Serialize};
use statrs::statistics::Statistics;

use crate::matching::Matched;
use crate::{Bootstrap, Estimate, Rate, TieRule};

/// Confidence runs from a half to 1, in this many equal bins.
const BINS: usize = 5;

/// How well a judge's probabilities foretell people's side, force divided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Calibration {
    /// The shared battles for which the judge gives probabilities.
    pub battles: usize,
    /// The mean squared error of its chance for side A. A coin's is 0.25.
    pub brier: Estimate,
    /// The mean difference between a bin's confidence and its agreement, weighted by its battles.
    pub expected_error: f64,
    /// The bins that hold a battle, the least confident first.
    pub bins: Vec<CalibrationBin>,
}

/// The battles on which a judge was about equally sure.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CalibrationBin {
    /// The mean chance that it gave to its likelier side.
    pub confidence: f64,
    /// How often people took that side.
    pub agreement: Rate,
}

impl Calibration {
    /// From each battle's instance, the judge's chance that A is the better, and people's side.
    /// It is `None` over no battles, and where any chance is not from 0 to 1.
    pub fn of<'a>(
        forecasts: impl IntoIterator<Item = (&'a str, f64, Side)>,
        bootstrap: &Bootstrap,
    ) -> Option<Self> {
        let as_verdict =
            |(id, chance, side): (_, _, Side)| (id, chance, side.pick(Winner::A, Winner::B));
        of_forecasts(forecasts.into_iter().map(as_verdict), bootstrap)
    }
}

/// `None` where the judge gives no probabilities.
pub(super) fn calibration(battles: &[Matched<'_>], bootstrap: &Bootstrap) -> Option<Calibration> {
    let forecasts = battles.iter().filter_map(|b| Some((b.instance, b.chance_of_a?, b.reference)));
    of_forecasts(forecasts, bootstrap)
}

/// How sure a judge was of the side that it favoured, and how far people agreed.
struct Forecast<'a> {
    instance: &'a str,
    confidence: f64,
    credit: f64,
}

fn of_forecasts<'a>(
    forecasts: impl Iterator<Item = (&'a str, f64, Winner)>,
    bootstrap: &Bootstrap,
) -> Option<Calibration> {
    let mut bins: [Vec<Forecast<'a>>; BINS] = Default::default();
    for (instance, chance, reference) in forecasts {
        if !(0.0..=1.0).contains(&chance) {
            return None;
        }
        let side = if chance >= 0.5 { Side::A } else { Side::B };
        let confidence = side.pick(chance, 1.0 - chance);
        let credit = TieRule::ForceDivided.credit(reference, side)?;
        // Confidence is a half at least, so the bins are the upper half of twice as many.
        let bin = (confidence * (2 * BINS) as f64) as usize;
        let bin = bin.saturating_sub(BINS).min(BINS - 1);
        bins[bin].push(Forecast { instance, confidence, credit });
    }
    let count = bins.iter().map(Vec::len).sum::<usize>();
    let squared_error = |one: &Forecast<'a>| (one.instance, (one.confidence - one.credit).powi(2));
    let brier = bootstrap.mean(bins.iter().flatten().map(squared_error));
    let bins: Vec<CalibrationBin> = (bins.iter().filter(|bin| !bin.is_empty()))
        .map(|bin| CalibrationBin {
            confidence: bin.iter().map(|one| one.confidence).mean(),
            agreement: Rate::of(bin.iter().map(|one| (one.instance, one.credit)), bootstrap),
        })
        .collect();
    let weighted_error = |bin: &CalibrationBin| {
        Some((bin.confidence - bin.agreement.rate?).abs() * bin.agreement.battles as f64)
    };
    let expected_error = bins.iter().filter_map(weighted_error).sum::<f64>() / count as f64;
    (count > 0).then_some(Calibration { battles: count, brier, expected_error, bins })
}
