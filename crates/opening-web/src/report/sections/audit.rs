//! Each judge against the reference, and raters against each other.

use maud::{Markup, html};
use opening_data::{AnswerSizes, Verdict, Winner};
use opening_display::{Cell, Table};
use opening_metrics::{Agreement, AgreementRule, AuditOptions, Bias, Calibration, Coefficients};
use opening_metrics::{Error as MetricsError, JudgeAudit, JudgeComparison, audit, rater_agreement};

use super::cells;
use super::titled;
use crate::Result;
use crate::report::Report;
use crate::report::folder::Folder;
use crate::report::page::{warnings, words};
use crate::report::sources::Judge;

pub(super) fn publish(report: &Report<'_>, folder: &Folder) -> Result<Markup> {
    let votes = report.judges.iter().find(|judge| judge.is_votes);
    let Some(reference) = votes.or(report.judges.first()) else { return Ok(html! {}) };
    let body = html! {
        (judges(report, reference, folder)?)
        @for (at, judge) in report.judges.iter().enumerate() {
            (folder.publish(&raters(report, judge), &format!("raters-{}", at + 1))?)
        }
    };
    let unchecked = "These verdicts have not been checked against anyone's. Collect votes with \
        “opening serve”, or give a file of people's verdicts as well.";
    let is_unchecked = body.0.is_empty() && !reference.is_votes;
    let rules = "The tie rule does not apply here: each table names the rules that it follows.";
    Ok(html! {
        @if !body.0.is_empty() { p.muted { (rules) } (body) }
        @if is_unchecked { p.muted { (unchecked) } }
    })
}

fn judges(report: &Report<'_>, reference: &Judge, folder: &Folder) -> Result<Markup> {
    let (people, against) = (&reference.decided.verdicts, &reference.name);
    let others = report.judges.iter().filter(|judge| judge.name != *against);
    let mut others: Vec<(&str, &[Verdict])> =
        others.map(|judge| (judge.name.as_str(), &judge.decided.verdicts[..])).collect();
    if others.is_empty() {
        return Ok(html! {});
    }
    let mut notes = Vec::new();
    let sizes = report.benchmark.zip(report.outputs).and_then(|(benchmark, outputs)| {
        let sizes = AnswerSizes::measure(benchmark, outputs, people.iter().map(|v| &v.battle));
        sizes.map_err(|why| notes.push(format!("the bias to length is unknown: {why}"))).ok()
    });
    let mut options = AuditOptions::default();
    options.benchmark = report.tasks();
    options.sizes = sizes.as_ref();
    let found = loop {
        match audit(people, &others, &options, &report.bootstrap()) {
            Err(MetricsError::NothingShared(name)) => {
                others.retain(|(other, _)| *other != name);
                notes.push(format!("{name} and {against} share no battle"));
            }
            other => break other?,
        }
    };
    for JudgeAudit { name, left_out, .. } in &found.judges {
        let counts = [
            (left_out.forfeits, "forfeits"),
            (left_out.other_answers, "verdicts on other answers"),
        ];
        let counts = counts.into_iter().filter(|&(count, _)| count > 0);
        notes
            .extend(counts.map(|(count, what)| format!("for {name}, {count} {what} are left out")));
    }
    let number = |name: &str| report.judges.iter().take_while(|j| j.name != name).count() + 1;
    Ok(html! {
        (folder.publish(&overview(&found.judges, against), "audit")?)
        (warnings(notes))
        @for judge in &found.judges {
            (warnings(judge.warnings.iter().map(|warning| format!("for {}, {warning}", judge.name))))
        }
        (folder.publish(&comparisons(&found.comparisons, against), "audit-comparisons")?)
        @for judge in &found.judges {
            @let file = |what| format!("audit-{}-{what}", number(&judge.name));
            details {
                summary { (judge.name) ": bias, confusion, topics and calibration" }
                (folder.publish(&biases(judge, against), &file("bias"))?)
                (folder.publish(&confusion(judge, against), &file("confusion"))?)
                (folder.publish(&topics(judge, against), &file("topics"))?)
                @match &judge.calibration {
                    Some(found) => (folder.publish(&calibration(&judge.name, found), &file("calibration"))?),
                    None => p.muted { "It gives no probabilities, so its calibration is unknown." },
                }
            }
        }
    })
}

fn rule_names() -> [String; 3] {
    AgreementRule::ALL.map(|rule| words(rule.name()))
}

fn rates(agreement: &Agreement) -> [Cell; 3] {
    AgreementRule::ALL.map(|rule| cells::of_rate(agreement.get(rule)))
}

fn overview(judges: &[JudgeAudit], against: &str) -> Table {
    let lead = ["judge", "shared battles", "not shared"].map(String::from);
    let more = ["Cohen's kappa", "guess from names alone", "Spearman of win rates"];
    let header = lead.into_iter().chain(rule_names()).chain(more.map(String::from));
    let mut table = Table::new(format!("Agreement with {against}"), header);
    for judge in judges {
        let unshared = judge.left_out.only_reference + judge.left_out.only_candidate;
        let lead = [judge.name.as_str().into(), judge.battles.into(), unshared.into()];
        let kappa = judge.kappa.force_divided;
        let more = [
            cells::number(kappa.value, kappa.interval, 3),
            cells::of_rate(judge.names_alone),
            cells::number(judge.correlation.spearman, None, 3),
        ];
        table.push([lead, rates(&judge.agreement), more].concat());
    }
    table
}

fn comparisons(pairs: &[JudgeComparison], against: &str) -> Table {
    let header = ["judge", "other judge", "battles", "difference", "corrected p"];
    let title = format!("How much more one judge agrees with {against}, force divided");
    let mut table = Table::new(title, header);
    for JudgeComparison { first, second, battles, difference, .. } in pairs {
        table.push([
            first.as_str().into(),
            second.as_str().into(),
            (*battles).into(),
            cells::rate(difference.value, difference.interval),
            cells::p(difference.p_adjusted),
        ]);
    }
    table
}

fn biases(judge: &JudgeAudit, against: &str) -> Table {
    let by = [against, &judge.name].map(|name| format!("wins by {name}"));
    let header = ["answer", "battles", &by[0], &by[1], "difference"];
    let mut table = Table::new(format!("What {} favours, force divided", judge.name), header);
    let kinds = [
        ("the one shown first".into(), Some(judge.side_bias)),
        ("the longer one".into(), judge.length_bias),
        ("the one with more images".into(), judge.image_bias),
    ];
    let models = judge.models.iter().map(|model| (model.name.clone(), Some(model.bias)));
    for (what, bias) in kinds.into_iter().chain(models) {
        if let Some(Bias { battles: battles @ 1.., people, judge, difference, .. }) = bias {
            let [people, judge] = [people, judge].map(cells::of_share);
            let difference = cells::rate(difference.value, difference.interval);
            table.push([what.into(), battles.into(), people, judge, difference]);
        }
    }
    table
}

fn confusion(judge: &JudgeAudit, against: &str) -> Table {
    let title =
        format!("Battles by the verdict of {against} (rows) and of {} (columns)", judge.name);
    let mut table = Table::new(title, [against].into_iter().chain(Winner::ALL.map(Winner::label)));
    for (winner, counts) in Winner::ALL.into_iter().zip(judge.confusion) {
        table.push([winner.label().into()].into_iter().chain(counts.map(Cell::from)));
    }
    table
}

fn topics(judge: &JudgeAudit, against: &str) -> Table {
    let header = ["topic", "battles"].map(String::from).into_iter().chain(rule_names());
    let mut table = Table::new(format!("{} with {against}, per topic", judge.name), header);
    for topic in &judge.topics {
        let name = titled(&topic.id, topic.name.as_deref());
        let lead = [name.into(), topic.agreement.force_divided.battles.into()];
        table.push(lead.into_iter().chain(rates(&topic.agreement)));
    }
    table
}

fn calibration(judge: &str, found: &Calibration) -> Table {
    let error = Cell::Rate(found.expected_error);
    let title = format!("Calibration of {judge}, with an expected error of {error}");
    let mut table = Table::new(title, ["confidence", "battles", "agreement"]);
    for bin in &found.bins {
        let confidence = Cell::Rate(bin.confidence);
        table.push([confidence, bin.agreement.battles.into(), cells::of_rate(bin.agreement)]);
    }
    table
}

/// Empty unless some battle has two named raters.
fn raters(report: &Report<'_>, judge: &Judge) -> Table {
    let votes = &judge.decided.verdicts;
    let header =
        ["raters", "battles with several", "agreement", "Fleiss' kappa", "Krippendorff's alpha"];
    let mut table = Table::new(format!("Agreement within {}, with ties", judge.name), header);
    if votes.iter().any(|vote| vote.judge != votes[0].judge) {
        let found = rater_agreement(votes, AgreementRule::WithTies, &report.bootstrap());
        let Coefficients { agreement, fleiss_kappa, krippendorff_alpha, .. } = found.coefficients;
        if found.battles_with_several > 0 {
            table.push([
                found.raters.len().into(),
                found.battles_with_several.into(),
                cells::rate(agreement, found.interval.agreement),
                cells::number(fleiss_kappa, found.interval.fleiss_kappa, 3),
                cells::number(krippendorff_alpha, found.interval.krippendorff_alpha, 3),
            ]);
        }
    }
    table
}
