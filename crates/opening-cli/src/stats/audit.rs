use std::path::PathBuf;

use anyhow::Result;
use opening_data::{Cell, Table, Winner};
use opening_metrics::{AgreementRule, Audit, AuditOptions, Bias, JudgeAudit, Rate, audit};
use opening_run::results::LoadedVerdicts;

use super::json::Json;
use super::options::{IntervalArgs, SizeArgs};
use crate::cells::{CORRELATION, DIFFERENCE, bounded, coefficient, correlation, difference};
use crate::cells::{note_unmatched, note_warnings, number, row};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// People's votes
    human: PathBuf,
    /// Each judge's verdicts
    #[arg(required = true, value_name = "JUDGE")]
    judges: Vec<PathBuf>,
    #[command(flatten)]
    answers: SizeArgs,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let bootstrap = &self.intervals.bootstrap()?;
        let (people, judges) = LoadedVerdicts::read_people_and_judges(&self.human, &self.judges)?;
        let (benchmark, sizes) = self.answers.read(&people.verdicts)?;
        let mut options = AuditOptions::default();
        let recorded = judges.iter().chain([&people]).find_map(|loaded| loaded.tasks.as_ref());
        options.benchmark = benchmark.as_ref().or(recorded);
        options.sizes = sizes.as_ref();
        let named: Vec<_> = judges.iter().map(|j| (j.source.as_str(), &j.verdicts[..])).collect();
        let found = audit(&people.verdicts, &named, &options, bootstrap)?;

        let mut tables = vec![summary(&found, &people.source), between_judges(&found)];
        for judge in &found.judges {
            tables
                .extend([confusion, biases, leaderboards, topics, calibration].map(|of| of(judge)));
        }
        tables.retain(|table| !table.rows.is_empty());
        let omissions = judges.iter().chain([&people]).map(|loaded| &loaded.omissions);
        let mut output = Json::new(&found, omissions, bootstrap).output(tables)?;
        if sizes.is_none() {
            output
                .notes
                .push("The bias to length and images needs --benchmark and --outputs".into());
        }
        for judge in &found.judges {
            let start = output.notes.len();
            note_unmatched(&mut output, &judge.left_out, [&people.source, "it"]);
            output.note_count(
                judge.unplaced,
                "In no topic, as their task is unknown without --benchmark",
            );
            if judge.calibration.is_none() {
                output.notes.push("No calibration, as it gives no probabilities".into());
            }
            output.notes[start..].iter_mut().for_each(|n| *n = format!("{}: {n}", judge.name));
        }
        note_warnings(&mut output, found.judges.iter().flat_map(|judge| &judge.warnings));
        Ok(output)
    }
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
            [number(pair.mcnemar_p_adjusted, 4)],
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
    for (kind, &Bias { battles, people, judge, difference: gap, .. }) in kinds.chain(models) {
        let rates = [people.value, judge.value].map(Cell::rate);
        table.push(row![[kind], [battles], rates, difference(gap, Cell::rate)]);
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
    table
}

fn calibration(judge: &JudgeAudit) -> Table {
    let mut table = Table::new("", ["confidence", "battles", "agreement", "low", "high"]);
    if let Some(found) = &judge.calibration {
        let (brier, error) = (coefficient(found.brier.value), Cell::Rate(found.expected_error));
        table.title =
            format!("{}: calibration (Brier score {brier}, mean error {error})", judge.name);
        for bin in &found.bins {
            table.push(row![[Cell::Rate(bin.confidence)], rate(bin.agreement)]);
        }
    }
    table
}
