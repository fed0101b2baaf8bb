use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_data::Table;
use opening_metrics::scores::ScoreSet;
use opening_metrics::{Bootstrap, Correlation, TieRule, leaderboard};
use opening_metrics::{correlate_models, correlate_scores};
use serde::Serialize;

use super::input::Results;
use super::options::one_of;
use crate::cells::{CORRELATION, correlation, note_undecided, note_unusable, row};
use crate::output::Output;

#[derive(clap::Args)]
pub struct Args {
    /// A vote file, a run folder or a score file
    first: PathBuf,
    /// Another, of either kind
    second: PathBuf,
    /// For votes, the win rate to rank by
    #[arg(long, default_value = "force_divided", value_parser = one_of(&TieRule::ALL, TieRule::name))]
    rule: TieRule,
    /// For scores, the criterion to rank by [default: the overall score]
    #[arg(long, value_name = "NAME")]
    criterion: Option<String>,
}

#[derive(Serialize)]
struct Json {
    models: Correlation,
    /// Where both files hold scores.
    answers: Option<Correlation>,
    undecided: usize,
    unusable_scores: usize,
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let sets = [Results::read(&self.first)?, Results::read(&self.second)?];
        let (mut boards, mut answers) = (Vec::new(), Vec::new());
        let (mut undecided, mut unusable_scores) = (0, 0);
        for set in &sets {
            match set {
                Results::Votes(votes) => {
                    let models = leaderboard(&votes.verdicts, &Bootstrap::OFF).models;
                    let rates = models
                        .into_iter()
                        .filter_map(|m| Some((m.name, m.win_rate.get(self.rule)?)));
                    boards.push(Vec::from_iter(rates));
                    undecided += votes.undecided;
                }
                Results::Scores { scores, unusable: more } => {
                    let set = ScoreSet::of(scores, self.criterion.as_deref())?;
                    boards.push(set.models);
                    answers.push(set.answers);
                    unusable_scores += more;
                }
            }
        }
        let [first, second] = [0, 1].map(|at| boards[at].iter().map(|(name, x)| (&**name, *x)));
        let models = correlate_models(first, second);
        ensure!(models.items > 0, "the files share no model");
        let answers = <[_; 2]>::try_from(answers).ok().map(|[x, y]| correlate_scores(x, y));

        let title = format!("{} against {}", self.first.display(), self.second.display());
        let mut table = Table::new(title, [&["over", "count"][..], &CORRELATION].concat());
        let levels = [("models", Some(models)), ("answers", answers)];
        let mut output = Output::new(&Json { models, answers, undecided, unusable_scores }, [])?;
        for (level, found) in levels.into_iter().filter_map(|(level, x)| Some((level, x?))) {
            table.push(row![[level], [found.items], correlation(&found)]);
            output.note_count(found.unmatched, &format!("Left out, as {level} of only one file"));
        }
        output.tables.push(table);
        note_undecided(&mut output, undecided);
        note_unusable(&mut output, unusable_scores);
        Ok(output)
    }
}
