use opening_display::{Cell, Printout, Table};
use opening_metrics::{AgreementRule, Bootstrap, RaterAgreement, rater_agreement};
use opening_run::results::LoadedVerdicts;

use crate::show::cells::{bounded, coefficient, row};
use crate::show::notes::{note_forfeits, note_warnings, with_intervals};

/// How well raters agree among themselves, as `opening raters` prints it.
pub fn raters(votes: &LoadedVerdicts, rule: AgreementRule, bootstrap: &Bootstrap) -> Printout {
    let found = rater_agreement(&votes.verdicts, rule, bootstrap);
    let tables = [coefficients(&found), each_rater(&found)];
    let tables = tables.into_iter().filter(|table| !table.rows.is_empty());
    // Setting different raters against each other is the point here.
    let mut omissions = votes.omissions.clone();
    omissions.pooled_unknown.clear();
    let mut printout = with_intervals(&found, tables, [&omissions], bootstrap);
    let alone = found.battles - found.battles_with_several;
    printout.note_count(alone, "Battles left out, as they have one rater");
    printout.note_count(found.repeated_votes, "Further votes by one rater, counted by majority");
    note_forfeits(&mut printout, found.forfeits);
    note_warnings(&mut printout, &found.warnings);
    printout
}

fn coefficients(found: &RaterAgreement) -> Table {
    let (votes, battles, rule) = (found.votes, found.battles, found.rule.name());
    let title = format!("Agreement among raters ({rule}), from {votes} votes on {battles} battles");
    let mut table = Table::new(title, ["measure", "value", "low", "high"]);
    let (value, interval) = (&found.coefficients, &found.interval);
    for (name, value, interval) in [
        ("agreement", value.agreement, interval.agreement),
        ("cohen_kappa", value.cohen_kappa, interval.cohen_kappa),
        ("fleiss_kappa", value.fleiss_kappa, interval.fleiss_kappa),
        ("krippendorff_alpha", value.krippendorff_alpha, interval.krippendorff_alpha),
    ] {
        table.push(row![[name], bounded(value, interval, coefficient)]);
    }
    table
}

fn each_rater(found: &RaterAgreement) -> Table {
    let header = ["rater", "votes", "compared", "agreement", "low", "high", "kappa"];
    let mut table = Table::new("Each rater against the majority of the rest", header);
    for rater in &found.raters {
        let rate = rater.agreement.get(found.rule);
        table.push(row![
            [rater.name.as_str()],
            [rater.votes, rate.battles],
            bounded(rate.rate, rate.interval, Cell::rate),
            [coefficient(rater.kappa.get(found.rule).value)],
        ]);
    }
    table
}
