use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_metrics::{Control, RatingOptions};
use opening_metrics::{by_task, by_topic, head_to_head, majority, settling};
use opening_run::results::LoadedVerdicts;

use super::options::{FromArg, IntervalArgs, SizeArgs, one_of};
use super::ranking::{Detail, Ranking};
use crate::output::Output;

#[derive(Clone, Copy, clap::ValueEnum)]
enum By {
    /// Win rates per topic
    Topic,
    /// Win rates per task
    Task,
    /// Win rates head to head
    Opponent,
    /// The interval of the win rate under every tie rule
    Rule,
    /// How the ranking settles as battles are added
    Size,
}

#[derive(clap::Args)]
pub struct Args {
    /// Vote files or run folders, which are pooled
    #[arg(required = true, value_name = "VERDICTS")]
    files: Vec<PathBuf>,
    /// Print one view of the leaderboard in detail
    #[arg(long, value_enum)]
    by: Option<By>,
    /// Count each battle once, by the majority of its votes
    #[arg(long)]
    majority: bool,
    /// What to take out of the ratings; length and images need --outputs
    #[arg(long, value_name = "A,B", value_delimiter = ',', value_parser = one_of(Control::ALL, Control::name))]
    control: Vec<Control>,
    /// Models left out of the ratings' mean of 1000, so that the others keep their published scale
    #[arg(long, value_name = "A,B,C", value_delimiter = ',')]
    new_model: Vec<String>,
    #[command(flatten)]
    from: FromArg,
    #[command(flatten)]
    answers: SizeArgs,
    #[command(flatten)]
    intervals: IntervalArgs,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let bootstrap = self.intervals.bootstrap()?;
        let LoadedVerdicts { mut verdicts, omissions, source, tasks, .. } =
            LoadedVerdicts::pool(&self.files, self.from.decider)?;
        let votes = verdicts.len();
        if self.majority {
            ensure!(
                verdicts.iter().all(|verdict| !verdict.battle.instance.is_empty()),
                "{source}: --majority needs instance ids, to tell which votes are on one battle"
            );
            verdicts = majority(&verdicts);
        }
        let (benchmark, sizes) = self.answers.read(&verdicts)?;
        ensure!(
            sizes.is_some() || self.control.iter().all(|&control| control == Control::Side),
            "to control for length or images, give the answers with --benchmark and --outputs"
        );
        let mut options = RatingOptions::default();
        (options.controls, options.new_models) = (self.control, self.new_model);
        options.sizes = sizes.as_ref();

        let mut ranking = Ranking::new(&verdicts, &options, bootstrap)?;
        let (benchmark, bootstrap) = (benchmark.as_ref().or(tasks.as_ref()), &bootstrap);
        (ranking.undecided, ranking.omissions) = (omissions.undecided, omissions);
        ranking.detail = self.by.map(|by| match by {
            By::Topic => Detail::Breakdown(by_topic(&verdicts, benchmark, bootstrap)),
            By::Task => Detail::Breakdown(by_task(&verdicts, benchmark, bootstrap)),
            By::Opponent => Detail::HeadToHead(head_to_head(&verdicts, bootstrap)),
            By::Rule => Detail::Rules(opening_metrics::TieRule::ALL),
            By::Size => Detail::Settling(settling(&verdicts, bootstrap)),
        });
        if let Some(Detail::Breakdown(breakdown)) = &ranking.detail {
            ensure!(
                !breakdown.groups.is_empty(),
                "{source}: no instance has a known task; name their benchmark with --benchmark"
            );
        }
        let mut output = Output::new(&ranking, [])?;
        ranking.describe(&mut output);
        output.note_count(votes - verdicts.len(), "Votes merged by --majority");
        output.failure = ranking.is_empty().then(|| "no battle is between two models".into());
        Ok(output)
    }
}
