use opening_data::Winner;
use opening_display::{Cell, Printout, Table};
use opening_metrics::{AgreementRule, Audit, AuditOptions, Bias, Bootstrap, JudgeAudit, Rate};
use opening_run::results::LoadedVerdicts;

use super::Context;
use crate::Result;
use crate::show::cells::{CORRELATION, DIFFERENCE, bounded, coefficient, correlation, difference};
use crate::show::cells::{p_value, row, without_repeated_ids};
use crate::show::notes::{note_unmatched, note_warnings, with_intervals};

/// Each judge against people's votes, as `opening audit` prints it: agreement, biases and
/// calibration.
///
/// # Errors
///
/// Fails where an answer cannot be read, or a judge shares no battle with the people.
pub fn audit(
    people: &LoadedVerdicts,
    judges: &[LoadedVerdicts],
    context: Context<'_>,
    bootstrap: &Bootstrap,
) -> Result<Printout> {
    let sizes = context.sizes(&people.verdicts)?;
    let mut options = AuditOptions::default();
    let recorded = judges.iter().chain([people]).find_map(|loaded| loaded.tasks.as_ref());
    options.benchmark = context.benchmark.or(recorded);
    options.sizes = sizes.as_ref();
    let named: Vec<_> = judges.iter().map(|j| (j.source.as_str(), &j.verdicts[..])).collect();
    let found = opening_metrics::audit(&people.verdicts, &named, &options, bootstrap)?;

    let mut tables = vec![summary(&found, &people.source), between_judges(&found)];
    for judge in &found.judges {
        tables.extend([confusion, biases, leaderboards, topics, calibration].map(|of| of(judge)));
    }
    tables.retain(|table| !table.rows.is_empty());
    let omissions = judges.iter().chain([people]).map(|loaded| &loaded.omissions);
    let mut printout = with_intervals(&found, tables, omissions, bootstrap);
    if sizes.is_none() {
        printout.notes.push("The bias to length and images needs --benchmark and --outputs".into());
    }
    for judge in &found.judges {
        let start = printout.notes.len();
        note_unmatched(&mut printout, &judge.left_out, [&people.source, "it"]);
        printout.note_count(
            judge.unplaced,
            "In no topic, as their task is unknown without --benchmark",
        );
        if judge.calibration.is_none() {
            printout.notes.push("No calibration, as it gives no probabilities".into());
        }
        printout.notes[start..].iter_mut().for_each(|n| *n = format!("{}: {n}", judge.name));
    }
    note_warnings(&mut printout, found.judges.iter().flat_map(|judge| &judge.warnings));
    Ok(printout)
}

fn rate(rate: Rate) -> impl Iterator<Item = Cell> {
    row![[rate.battles], bounded(rate.rate, rate.interval, Cell::rate)]
}

fn summary(found: &Audit, people: &str) -> Table {
    let header = "judge rule battles agreement low high kappa kappa_low kappa_high names_alone";
    let mut table = Table::new(format!("Agreement with {people}"), header.split(' '));
    for judge in &found.judges {
        for rule in AgreementRule::ALL {
            let kappa = judge.kappa.get(rule);
            let guess = judge.names_alone.rate.filter(|_| rule == AgreementRule::ForceDivided);
            table.push(row![
                [&judge.name, rule.name()],
                rate(judge.agreement.get(rule)),
                bounded(kappa.value, kappa.interval, coefficient),
                [Cell::rate(guess)],
            ]);
        }
    }
    table
}

fn between_judges(found: &Audit) -> Table {
    let counts = ["first", "second", "only_first", "only_second"];
    let header = [&counts[..], &DIFFERENCE, &["mcnemar_p_adjusted"]].concat();
    let mut table = Table::new("Which judge agrees more, force divided", header);
    for pair in &found.comparisons {
        table.push(row![
            [pair.first.as_str(), &pair.second],
            [pair.only_first, pair.only_second],
            difference(pair.difference, Cell::rate),
            [p_value(pair.mcnemar_p_adjusted)],
        ]);
    }
    table
}

fn confusion(judge: &JudgeAudit) -> Table {
    let title = format!("{}: its verdicts by people's", judge.name);
    let mut table = Table::new(title, ["people"].into_iter().chain(Winner::ALL.map(Winner::label)));
    for (winner, counts) in Winner::ALL.into_iter().zip(judge.confusion) {
        table.push(row![[winner.label()], counts]);
    }
    table
}

fn biases(judge: &JudgeAudit) -> Table {
    let title = format!("{}: what wins more with it than with people", judge.name);
    let header = [&["answer", "battles", "people", "judge"][..], &DIFFERENCE].concat();
    let mut table = Table::new(title, header);
    let kinds = [
        ("shown first", Some(&judge.side_bias)),
        ("with more text", judge.length_bias.as_ref()),
        ("with more images", judge.image_bias.as_ref()),
    ];
    let kinds = kinds.into_iter().filter_map(|(kind, bias)| Some((kind.to_owned(), bias?)));
    let models = judge.models.iter().map(|model| (format!("by {}", model.name), &model.bias));
    for (kind, &Bias { battles, people, judge, difference: excess, .. }) in kinds.chain(models) {
        let rates = [people.value, judge.value].map(Cell::rate);
        table.push(row![[kind], [battles], rates, difference(excess, Cell::rate)]);
    }
    table
}

fn leaderboards(judge: &JudgeAudit) -> Table {
    let title = format!("{}: its leaderboard against people's", judge.name);
    let mut table = Table::new(title, [&["models"][..], &CORRELATION].concat());
    table.push(row![[judge.correlation.items], correlation(&judge.correlation)]);
    table
}

fn topics(judge: &JudgeAudit) -> Table {
    let title = format!("{}: agreement per topic, force divided", judge.name);
    let mut table = Table::new(title, ["id", "topic", "battles", "agreement", "low", "high"]);
    for topic in &judge.topics {
        let names = [&topic.id, topic.name.as_deref().unwrap_or("")];
        table.push(row![names, rate(topic.agreement.force_divided)]);
    }
    without_repeated_ids(table)
}

fn calibration(judge: &JudgeAudit) -> Table {
    let mut table = Table::new("", ["confidence", "battles", "agreement", "low", "high"]);
    if let Some(found) = &judge.calibration {
        let brier = coefficient(found.brier.value);
        let error = Cell::Rate(found.expected_error);
        table.title =
            format!("{}: calibration (Brier score {brier}, mean error {error})", judge.name);
        for bin in &found.bins {
            table.push(row![[Cell::Rate(bin.confidence)], rate(bin.agreement)]);
        }
    }
    table
}
