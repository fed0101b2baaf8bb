//! Which models fix the scale, by having a mean rating of 1000.

use opening_data::find_model;

use crate::Error;
use crate::names::Names;

/// A model is barely seen with fewer battles than this, and under [`BARELY_SEEN_SHARE`] of its
/// group's mean. The error of its rating would pass into every other one.
const BARELY_SEEN_BATTLES: f64 = 100.0;
const BARELY_SEEN_SHARE: f64 = 0.1;

/// For each model, whether it is among `new_models`.
pub(super) fn new_models(names: &Names<'_>, new_models: &[String]) -> Result<Vec<bool>, Error> {
    let known = |name: &String| find_model(name, names.names.iter().copied());
    let new: Vec<&str> = new_models.iter().map(known).collect::<Result<_, _>>()?;
    let is_new: Vec<bool> = names.names.iter().map(|name| new.contains(name)).collect();
    if new.is_empty() || is_new.contains(&false) {
        Ok(is_new)
    } else {
        Err(Error::NoEstablishedModel)
    }
}

/// The barely seen ones among the models that are not new.
pub(super) fn barely_seen(groups: &[Vec<usize>], battles: &[f64], is_new: &[bool]) -> Vec<usize> {
    let mut barely_seen = Vec::new();
    for group in groups {
        let established = || group.iter().copied().filter(|&model| !is_new[model]);
        // The mean, since a baseline that everyone meets dwarfs the rest, and a few stray models
        // can be the median.
        let total: f64 = established().map(|model| battles[model]).sum();
        let mean = total / established().count().max(1) as f64;
        let enough = BARELY_SEEN_BATTLES.min(BARELY_SEEN_SHARE * mean);
        barely_seen.extend(established().filter(|&model| battles[model] < enough));
    }
    barely_seen
}

#[cfg(test)]
mod tests {
    use super::*;

    fn barely_seen_among(battles: &[f64]) -> Vec<usize> {
        barely_seen(&[(0..battles.len()).collect()], battles, &vec![false; battles.len()])
    }

    #[test]
    fn models_that_all_meet_one_baseline_stay_in_the_centre() {
        let battles = [&[1000.0][..], &[50.0; 20]].concat();
        assert!(barely_seen_among(&battles).is_empty());
    }

    #[test]
    fn stray_models_are_left_out_even_where_they_are_the_majority() {
        assert_eq!(barely_seen_among(&[503.0, 503.0, 2.0, 2.0, 2.0]), [2, 3, 4]);
    }
}
