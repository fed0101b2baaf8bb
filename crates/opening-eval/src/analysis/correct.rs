use opening_display::{Cell, Printout, Table};
use opening_metrics::{Bootstrap, TieRule, corrected_win_rates};
use opening_run::results::LoadedVerdicts;

use crate::Result;
use crate::show::cells::{bounded, number, row};
use crate::show::notes::{note_unmatched, note_warnings, with_intervals};

/// A judge's win rates, corrected by people's votes on a random part of its battles, as
/// `opening correct` prints them. The table has `rule`, and the JSON has every rule.
///
/// # Errors
///
/// Fails where the two share no battle.
pub fn correct(
    people: &LoadedVerdicts,
    judge: &LoadedVerdicts,
    rule: TieRule,
    bootstrap: &Bootstrap,
) -> Result<Printout> {
    let found = corrected_win_rates(&people.verdicts, &judge.verdicts, bootstrap)?;

    let title = format!(
        "Win rates ({}) in {} battles by {}, corrected by {} of {}",
        rule.name(),
        found.battles,
        judge.source,
        found.voted,
        people.source
    );
    let header = "model battles voted corrected low high judge_alone people_alone worth_votes";
    let mut table = Table::new(title, header.split(' '));
    for model in &found.models {
        table.push(row![
            [model.name.as_str()],
            [model.battles, model.voted],
            bounded(model.win_rate.get(rule), model.win_rate_interval.get(rule), Cell::rate),
            [model.judge.get(rule), model.people.get(rule).value].map(Cell::rate),
            [number(model.worth_votes, 0)],
        ]);
    }
    let omissions = [&people.omissions, &judge.omissions];
    let mut printout = with_intervals(&found, [table], omissions, bootstrap);
    printout.notes.push("They hold if the voted battles were drawn at random".into());
    printout.note_count(found.forfeits, "Forfeits, which count as they are and are not corrected");
    // The battles that only the judge decides are the point here, and not left out.
    let mut left_out = found.left_out;
    left_out.only_candidate = 0;
    note_unmatched(&mut printout, &left_out, [&people.source, &judge.source]);
    note_warnings(&mut printout, &found.warnings);
    Ok(printout)
}
