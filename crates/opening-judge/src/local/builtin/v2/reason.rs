//! Puts a verdict into words.

use opening_data::Winner;

use super::{Assessed, Contender, Signal};

const MOST_CLAUSES: usize = 3;
/// A signal that gives less than this share of what the strongest gives is not mentioned.
const LEAST_SHARE: f64 = 0.3;

/// Names the signals that do most for the side that wins, or that the tie leans to.
pub(super) fn in_words(
    terms: &[(Box<dyn Signal>, f64)],
    [a, b]: [&Assessed<'_>; 2],
    winner: Winner,
) -> String {
    let Some(side) = winner.side() else {
        return "The answers measure the same. Facts were not checked.".into();
    };
    let (ahead, behind) = side.pick((a, b), (b, a));
    let better = Contender { side, reading: &ahead.reading };
    let worse = Contender { side: side.other(), reading: &behind.reading };
    if behind.reading.answer.is_empty() {
        return format!("{worse} is empty.");
    }

    let gain = |signal: &dyn Signal, weight: f64| {
        let [own, other] = [ahead, behind].map(|of| of.signals.get(signal.name()).unwrap_or(&0.0));
        weight * (own - other)
    };
    let mut gains = Vec::from_iter(terms.iter().map(|(signal, w)| (gain(&**signal, *w), signal)));
    gains.sort_by(|x, y| y.0.total_cmp(&x.0));
    let least_gain = gains.first().map_or(0.0, |(strongest, _)| LEAST_SHARE * strongest);
    let mut clauses = Vec::new();
    for (_, signal) in gains.iter().take_while(|(gain, _)| *gain >= least_gain) {
        let clause = signal.explain(better, worse);
        if clauses.len() < MOST_CLAUSES && !clauses.contains(&clause) {
            clauses.push(clause);
        }
    }
    let opening = if winner.is_tie() { "Too close to call, though " } else { "" };
    format!("{opening}{}. Facts were not checked.", clauses.join("; "))
}
