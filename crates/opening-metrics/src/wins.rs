//! Each model's outcomes, ready to be resampled.

use opening_data::{Side, Verdict, Winner};

use crate::uncertainty::{Sample, SampleBuilder, Series};
use crate::{Bootstrap, Tally, TieRule};

const OUTCOMES: usize = Winner::ALL.len();

pub(crate) struct Wins {
    pub(crate) sample: Sample,
    /// By model number.
    pub(crate) tallies: Vec<Tally>,
    /// By model number.
    pub(crate) instances: Vec<usize>,
}

/// A battle's outcome for each of its two models, as if that model were on side A.
pub(crate) fn outcomes(winner: Winner) -> [usize; 2] {
    Side::BOTH.map(|side| side.pick(winner, winner.swapped()) as usize)
}

impl Wins {
    pub(crate) fn of<'a>(
        contests: impl IntoIterator<Item = (&'a Verdict, [usize; 2])>,
        models: usize,
    ) -> Self {
        let mut sample = SampleBuilder::default();
        for (verdict, pair) in contests {
            let slot = |(model, outcome)| (model * OUTCOMES + outcome, 1.0);
            let slots = pair.into_iter().zip(outcomes(verdict.winner)).map(slot);
            sample.add(verdict.battle.cluster(), slots);
        }
        let sample = sample.finish(models * OUTCOMES);
        let instances = sample.instances_by(models, |slot| [slot / OUTCOMES]);
        Self { tallies: Self::tallies(&sample.totals()).collect(), instances, sample }
    }

    pub(crate) fn tallies(totals: &[f64]) -> impl Iterator<Item = Tally> {
        totals.as_chunks::<OUTCOMES>().0.iter().map(|counts| Tally::from_counts(*counts))
    }

    /// Each model's win rates, in the order of [`TieRule::ALL`].
    pub(crate) fn rates(&self, bootstrap: &Bootstrap) -> Vec<[Series; 4]> {
        let rates = |totals: &[f64]| -> Vec<Option<f64>> {
            Self::tallies(totals).flat_map(|t| TieRule::ALL.map(|rule| t.win_rate(rule))).collect()
        };
        let mut series = bootstrap.run(&self.sample, rates).into_iter();
        let of_model = |(tally, &instances): (&Tally, &usize)| {
            TieRule::ALL.map(|rule| {
                let series = series.next().expect("there is one series per model and rule");
                series.of_battles(tally.battles_under(rule), instances)
            })
        };
        self.tallies.iter().zip(&self.instances).map(of_model).collect()
    }

    /// The numbers of the models that have a battle, best first under the rule.
    pub(crate) fn order(&self, rule: TieRule) -> Vec<usize> {
        let mut order: Vec<usize> =
            (0..self.tallies.len()).filter(|&model| self.tallies[model].battles() > 0).collect();
        let rate = |model: usize| self.tallies[model].win_rate(rule).unwrap_or(-1.0);
        order.sort_by(|&x, &y| rate(y).total_cmp(&rate(x)));
        order
    }
}
