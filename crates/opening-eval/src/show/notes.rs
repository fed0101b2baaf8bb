//! What a reader must know beside the figures.

use opening_display::{Printout, Table};
use opening_metrics::{Bootstrap, Unmatched, Warning};
use opening_run::results::{Decider, Omissions, SetAside};
use serde::Serialize;

/// How many failures or flaws the notes spell out. The JSON has them all.
pub(crate) const EXAMPLES: usize = 5;

/// Figures with intervals, and what their inputs leave out.
pub(crate) fn with_intervals<'a>(
    figures: impl Serialize,
    tables: impl IntoIterator<Item = Table>,
    of_inputs: impl IntoIterator<Item = &'a Omissions>,
    bootstrap: &Bootstrap,
) -> Printout {
    #[derive(Serialize)]
    struct Json<'a, T> {
        #[serde(flatten)]
        figures: T,
        undecided: usize,
        omissions: &'a Omissions,
        bootstrap: &'a Bootstrap,
    }
    let omissions: &Omissions = &of_inputs.into_iter().sum();
    let json = Json { figures, undecided: omissions.undecided, omissions, bootstrap };
    let mut printout = Printout::new(&json, tables);
    note_intervals(&mut printout, bootstrap);
    note_omissions(&mut printout, omissions);
    printout
}

pub(crate) fn note_intervals(printout: &mut Printout, bootstrap: &Bootstrap) {
    if bootstrap.rounds() > 0 {
        printout.notes.push(format!(
            "Low and high bound {}% intervals, from {} resamples of the instances with seed {}",
            (bootstrap.confidence() * 1e4).round() / 100.0,
            bootstrap.rounds(),
            bootstrap.seed()
        ));
    }
}

pub(crate) fn note_warnings<'a>(
    printout: &mut Printout,
    warnings: impl IntoIterator<Item = &'a Warning>,
) {
    for note in warnings.into_iter().map(|warning| format!("Warning: {warning}")) {
        if !printout.notes.contains(&note) {
            printout.notes.push(note);
        }
    }
}

pub(crate) fn note_omissions(printout: &mut Printout, omissions: &Omissions) {
    printout.tables.extend(omissions.tables());
    for (what, count) in omissions.counts() {
        printout.note_count(count, what);
    }
    for SetAside { run, decider, verdicts, .. } in &omissions.set_aside {
        let whose = if *decider == Decider::People { "people's votes" } else { "judge's verdicts" };
        let (run, flag) = (run.display(), decider.name());
        printout.notes.push(format!(
            "Set aside: the {whose} in {run} ({verdicts}); --from {flag} reads them"
        ));
    }
    printout.notes.extend(omissions.warnings().iter().map(|warning| format!("Warning: {warning}")));
}

pub(crate) fn note_forfeits(printout: &mut Printout, count: usize) {
    printout.note_count(count, "Left out, as they are forfeits and nobody judged them");
}

pub(crate) fn note_self_battles(printout: &mut Printout, count: usize) {
    printout.note_count(count, "Left out, as a model met itself");
}

/// `sets` are what to call the reference and the candidate.
pub(crate) fn note_unmatched(printout: &mut Printout, left_out: &Unmatched, sets: [&str; 2]) {
    for (count, set) in [left_out.only_reference, left_out.only_candidate].into_iter().zip(sets) {
        printout.note_count(count, &format!("Left out, as only {set} has them"));
    }
    printout.note_count(left_out.repeated, "Further votes on a battle, counted by their majority");
    note_self_battles(printout, left_out.self_battles);
    note_forfeits(printout, left_out.forfeits);
    printout.note_count(
        left_out.other_answers,
        "Verdicts left out, as the two sets saw different answers",
    );
}
