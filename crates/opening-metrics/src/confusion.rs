//! Two verdicts on each of some battles, counted, and the agreement and κ that follow.

use opening_data::Winner;

use crate::uncertainty::{Sample, SampleBuilder, ratio};
use crate::{AgreementRule, Bootstrap, Estimate, PerAgreementRule, Rate};

/// Agreement under each [`AgreementRule`].
pub type Agreement = PerAgreementRule<Rate>;

const LABELS: usize = Winner::ALL.len();
/// The slots of one confusion matrix.
pub(crate) const CELLS: usize = LABELS * LABELS;

pub(crate) fn cell(x: Winner, y: Winner) -> usize {
    x as usize * LABELS + y as usize
}

fn cells(counts: &[f64]) -> impl Iterator<Item = (Winner, Winner, f64)> {
    let filled = counts.iter().enumerate().filter(|(_, count)| **count > 0.0);
    filled.map(|(at, &count)| (Winner::ALL[at / LABELS], Winner::ALL[at % LABELS], count))
}

/// The battles agreed on, and those that the rule counts.
fn agreed(counts: &[f64], rule: AgreementRule) -> (f64, f64) {
    let credits = cells(counts).filter_map(|(x, y, count)| Some((rule.credit(x, y)?, count)));
    let (mut agreed, mut battles) = (0.0, 0.0);
    for (credit, count) in credits {
        agreed += credit * count;
        battles += count;
    }
    (agreed, battles)
}

pub(crate) fn agreement_rate(counts: &[f64], rule: AgreementRule) -> Option<f64> {
    let (agreed, battles) = agreed(counts, rule);
    ratio(agreed, battles)
}

/// Cohen's κ; `None` where both always give the same one class.
pub(crate) fn kappa(counts: &[f64], rule: AgreementRule) -> Option<f64> {
    let (mut rows, mut columns) = ([0.0; 3], [0.0; 3]);
    for (x, y, count) in cells(counts) {
        if let Some((x, y)) = rule.classes(x).zip(rule.classes(y)) {
            rows = std::array::from_fn(|class| rows[class] + count * x[class]);
            columns = std::array::from_fn(|class| columns[class] + count * y[class]);
        }
    }
    let (agreed, battles) = agreed(counts, rule);
    let by_chance = dot(rows, columns);
    ratio(agreed * battles - by_chance, battles * battles - by_chance)
}

pub(crate) fn dot(x: [f64; 3], y: [f64; 3]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

pub(crate) struct Confusion(Sample);

impl Confusion {
    /// From each battle's instance and two verdicts.
    pub(crate) fn of<'a>(battles: impl IntoIterator<Item = (&'a str, Winner, Winner)>) -> Self {
        let mut sample = SampleBuilder::default();
        battles.into_iter().for_each(|(instance, x, y)| sample.add(instance, [(cell(x, y), 1.0)]));
        Self(sample.finish(CELLS))
    }

    pub(crate) fn counts(&self) -> [[usize; LABELS]; LABELS] {
        let totals = self.0.totals();
        Winner::ALL.map(|x| Winner::ALL.map(|y| totals[cell(x, y)] as usize))
    }

    pub(crate) fn agreement(&self, bootstrap: &Bootstrap) -> Agreement {
        let rates = |counts: &[f64]| AgreementRule::ALL.map(|rule| agreement_rate(counts, rule));
        let (series, totals) = (bootstrap.run_each(&self.0, rates), self.0.totals());
        Agreement::from_fn(|rule| {
            let (_, battles) = agreed(&totals, rule);
            Rate::from_series(series[rule as usize].clone(), battles as usize)
        })
    }

    pub(crate) fn kappa(&self, bootstrap: &Bootstrap) -> PerAgreementRule<Estimate> {
        let kappas = |counts: &[f64]| AgreementRule::ALL.map(|rule| kappa(counts, rule));
        let (series, totals) = (bootstrap.run_each(&self.0, kappas), self.0.totals());
        PerAgreementRule::from_fn(|rule| {
            let (_, battles) = agreed(&totals, rule);
            series[rule as usize].clone().coefficient(battles as usize)
        })
    }
}
