use std::collections::BTreeMap;

use opening_data::Verdict;
use serde::Serialize;

use crate::names::Names;
use crate::wins::Wins;
use crate::{Bootstrap, Standing};

/// One model's results against one opponent.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Matchup {
    /// The model and its results.
    #[serde(flatten)]
    pub standing: Standing,
    /// Whom they are against.
    pub opponent: String,
}

/// Every pair of models that met, once from each model's point of view, in name order.
///
/// Without ties, a tie is not in the denominator; the reference script keeps it there.
pub fn head_to_head(verdicts: &[Verdict], bootstrap: &Bootstrap) -> Vec<Matchup> {
    let names = Names::of(verdicts);
    let mut met: BTreeMap<[usize; 2], Vec<_>> = BTreeMap::new();
    for (verdict, [a, b]) in names.contests(verdicts) {
        let places = [usize::from(a > b), usize::from(a < b)];
        met.entry([a.min(b), a.max(b)]).or_default().push((verdict, places));
    }
    let mut matchups = BTreeMap::new();
    for ([a, b], contests) in met {
        let wins = Wins::of(contests, 2);
        let rates = wins.rates(bootstrap);
        for (place, pair @ [model, opponent]) in [[a, b], [b, a]].into_iter().enumerate() {
            let standing = Standing::new(names.names[model], place, &wins, &rates);
            matchups.insert(pair, Matchup { standing, opponent: names.names[opponent].into() });
        }
    }
    matchups.into_values().collect()
}
