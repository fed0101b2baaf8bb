use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_arena::draw_for_raters;
use opening_data::{Benchmark, Cell, Table, write_json};
use opening_metrics::{AgreementRule, RaterAgreement, majority, rater_agreement};
use opening_run::results::LoadedVerdicts;

use super::json::Json;
use super::options::{FromArg, IntervalArgs, one_of};
use crate::cells::{bounded, coefficient, note_forfeits, note_warnings, row};
use crate::output::Output;
use crate::overwrite::refuse_overwrite;

#[derive(clap::Args)]
pub struct Args {
    /// Vote files or run folders. Of several files, one that names no raters is one rater
    #[arg(required = true, value_name = "VOTES")]
    files: Vec<PathBuf>,
    /// What a tie counts for: by default, a third class
    #[arg(long, default_value = "with_ties", value_parser = one_of(&AgreementRule::ALL, AgreementRule::name))]
    rule: AgreementRule,
    /// Write each battle's majority verdict to this file
    #[arg(long, value_name = "FILE")]
    majority: Option<PathBuf>,
    /// Draw this many of the voted battles, stratified by topic, for other raters
    #[arg(long, value_name = "N", requires = "out")]
    draw: Option<usize>,
    /// Where the drawn battles go
    #[arg(long, value_name = "FILE", requires = "draw")]
    out: Option<PathBuf>,
    /// The benchmark, for the topics where ids are not MMSSDDD
    #[arg(long, value_name = "FILE", requires = "draw")]
    benchmark: Option<PathBuf>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let bootstrap = &self.intervals.bootstrap()?;
        let mut votes = match &self.files[..] {
            [only] => LoadedVerdicts::read(only, self.from.decider)?,
            several => LoadedVerdicts::pool(several, self.from.decider)?,
        };
        let written = self.write_files(&votes, bootstrap.seed())?;
        let found = rater_agreement(&votes.verdicts, self.rule, bootstrap);

        let tables = [coefficients(&found), each_rater(&found)];
        // Setting different raters against each other is the point here.
        votes.omissions.pooled_unknown.clear();
        let json = Json::new(&found, [&votes.omissions], bootstrap);
        let mut output = json.output(tables.into_iter().filter(|table| !table.rows.is_empty()))?;
        let alone = found.battles - found.battles_with_several;
        output.note_count(alone, "Battles left out, as they have one rater");
        output.note_count(found.repeated_votes, "Further votes by one rater, counted by majority");
        note_forfeits(&mut output, found.forfeits);
        note_warnings(&mut output, &found.warnings);
        output.notes.extend(written);
        Ok(output)
    }

    /// Writes the files asked for, and says so.
    fn write_files(&self, votes: &LoadedVerdicts, seed: u64) -> Result<Vec<String>> {
        for out in self.majority.iter().chain(&self.out) {
            refuse_overwrite(out, self.files.iter().chain(&self.benchmark))?;
        }
        ensure!(
            self.out.is_none() || self.out != self.majority,
            "--out and --majority are one file"
        );
        let (verdicts, mut notes) = (majority(&votes.verdicts), Vec::new());
        if let Some((count, out)) = self.draw.zip(self.out.as_ref()) {
            let benchmark = self.benchmark.as_ref().map(Benchmark::read).transpose()?;
            let tasks = benchmark.as_ref().or(votes.tasks.as_ref());
            write_json(out, &draw_for_raters(&verdicts, tasks, count, seed)?)?;
            notes.push(format!("{count} battles for other raters: {}", out.display()));
        }
        if let Some(out) = &self.majority {
            write_json(out, &verdicts)?;
            notes.push(format!("{} majority verdicts: {}", verdicts.len(), out.display()));
        }
        Ok(notes)
    }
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
