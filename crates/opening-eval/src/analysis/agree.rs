use opening_display::{Cell, Printout, Table};
use opening_metrics::{AgreementRule, Bootstrap, agreement};
use opening_run::results::LoadedVerdicts;

use crate::Result;
use crate::show::cells::{bounded, row};
use crate::show::notes::{note_unmatched, note_warnings, with_intervals};

/// How well `candidate` agrees with `reference`, as `opening agree` prints it. `unseen` are the
/// models that the judge did not see in training.
///
/// # Errors
///
/// Fails where an unseen model is in neither set.
pub fn agree(
    reference: &LoadedVerdicts,
    candidate: &LoadedVerdicts,
    unseen: &[String],
    bootstrap: &Bootstrap,
) -> Result<Printout> {
    let unseen: Vec<&str> = unseen.iter().map(String::as_str).collect();
    let found = agreement(&reference.verdicts, &candidate.verdicts, &unseen, bootstrap)?;

    let title = format!("Agreement of {} with {}", candidate.source, reference.source);
    let mut table = Table::new(title, ["models", "rule", "agreement", "low", "high", "battles"]);
    let groups = [("all", found.all), ("seen", found.seen), ("unseen", found.unseen)];
    for &(name, group) in &groups[..if unseen.is_empty() { 1 } else { 3 }] {
        for rule in AgreementRule::ALL {
            let rate = group.get(rule);
            let cells = bounded(rate.rate, rate.interval, Cell::rate);
            table.push(row![[name, rule.name()], cells, [rate.battles]]);
        }
    }
    for rule in AgreementRule::ALL.into_iter().filter(|_| !unseen.is_empty()) {
        let mean = found.harmonic_mean.get(rule);
        let cells = bounded(mean, found.harmonic_mean_interval.get(rule), Cell::rate);
        table.push(row![["harmonic mean", rule.name()], cells, [Cell::Empty]]);
    }

    let omissions = [&reference.omissions, &candidate.omissions];
    let mut printout = with_intervals(&found, [table], omissions, bootstrap);
    note_unmatched(&mut printout, &found.left_out, ["the reference", "the candidate"]);
    note_warnings(&mut printout, &found.warnings);
    printout.failure =
        (found.all.force_divided.battles == 0).then(|| "the files share no battle".into());
    Ok(printout)
}
