use std::collections::BTreeMap;

use opening_data::Verdicts;
use opening_display::{Printout, Table};

/// How many votes each rater has cast, as `opening votes` prints it.
pub fn votes(votes: &Verdicts) -> Printout {
    let mut raters: BTreeMap<&str, usize> = BTreeMap::new();
    for rater in votes.verdicts.iter().filter_map(|vote| vote.judge.as_deref()) {
        *raters.entry(rater).or_default() += 1;
    }
    let mut table = Table::new(format!("Votes: {}", votes.verdicts.len()), ["rater", "votes"]);
    raters.iter().for_each(|(&rater, &count)| table.push([rater.into(), count.into()]));
    let json = serde_json::json!({
        "votes": votes.verdicts.len(), "skipped": votes.undecided, "stale": votes.stale,
        "raters": raters,
    });
    let mut printout = Printout::new(&json, [table]);
    printout.note_count(votes.undecided, "Skipped");
    printout.note_count(votes.stale, "Left out, as the answers have changed since");
    printout
}
