use opening_data::{Verdict, Winner, find_model};
use serde::Serialize;

use crate::ballot::Ballots;
use crate::confusion::{Agreement, CELLS, Confusion, agreement_rate, cell};
use crate::matching::{Unmatched, match_battles};
use crate::names::Names;
use crate::uncertainty::{SampleBuilder, ratio};
use crate::{AgreementRule, Bootstrap, Error, Interval, PerAgreementRule, Rate, Warning};

/// How well a candidate's verdicts agree with a reference's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Agreements {
    /// Over every battle that both decide.
    pub all: Agreement,
    /// Over battles between two models that the judge saw in training.
    pub seen: Agreement,
    /// Over battles with at least one unseen model.
    pub unseen: Agreement,
    /// Of `seen` and `unseen`; `None` where either has no battles.
    pub harmonic_mean: PerAgreementRule<Option<f64>>,
    /// Its interval.
    pub harmonic_mean_interval: PerAgreementRule<Option<Interval>>,
    /// The instances of the battles that both decide.
    pub instances: usize,
    /// What could not be compared.
    pub left_out: Unmatched,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

/// Compares verdicts on the same instance and models, whichever sides they were shown on.
/// Several votes on a battle count as their [`majority`](crate::majority). Forfeits are left
/// out, and so are verdicts that are known to be on different answers.
///
/// # Errors
///
/// Fails where a name in `unseen` matches no model. The error suggests the nearest.
pub fn agreement(
    reference: &[Verdict],
    candidate: &[Verdict],
    unseen: &[&str],
    bootstrap: &Bootstrap,
) -> Result<Agreements, Error> {
    let names = Names::of(reference.iter().chain(candidate));
    let unseen: Vec<&str> = (unseen.iter())
        .map(|name| find_model(name, names.names.iter().copied()))
        .collect::<Result<_, _>>()?;
    let reference = Ballots::opinions(reference, &names);
    let candidate = Ballots::opinions(candidate, &names);
    let matching = match_battles(&reference, &candidate);

    // In the order of the models' numbers, so that the sides change no draw.
    let battles = matching.battles.iter().map(|both| {
        let turn = |w: Winner| if both.models.is_sorted() { w } else { w.swapped() };
        let is_unseen = both.models.iter().any(|&model| unseen.contains(&names.names[model]));
        (is_unseen, (both.instance, turn(both.reference), turn(both.candidate)))
    });
    let over = |kinds: &[bool]| {
        let chosen = battles.clone().filter(|(is_unseen, _)| kinds.contains(is_unseen));
        Confusion::of(chosen.map(|(_, battle)| battle)).agreement(bootstrap)
    };
    let mut split = SampleBuilder::default();
    for (is_unseen, (instance, x, y)) in battles.clone() {
        split.add(instance, [(usize::from(is_unseen) * CELLS + cell(x, y), 1.0)]);
    }
    let harmonic = bootstrap.run_each(&split.finish(2 * CELLS), |counts| {
        AgreementRule::ALL.map(|rule| {
            let seen_rate = agreement_rate(&counts[..CELLS], rule)?;
            let unseen_rate = agreement_rate(&counts[CELLS..], rule)?;
            Some(ratio(2.0 * seen_rate * unseen_rate, seen_rate + unseen_rate).unwrap_or(0.0))
        })
    });
    let all = over(&[false, true]);
    let harmonic = Agreement::from_fn(|rule| {
        Rate::from_series(harmonic[rule as usize].clone(), all.get(rule).battles)
    });
    Ok(Agreements {
        all,
        seen: over(&[false]),
        unseen: over(&[true]),
        harmonic_mean: PerAgreementRule::from_fn(|rule| harmonic.get(rule).rate),
        harmonic_mean_interval: PerAgreementRule::from_fn(|rule| harmonic.get(rule).interval),
        instances: matching.instances,
        left_out: matching.left_out,
        warnings: matching.warnings,
    })
}
