use std::path::PathBuf;

use anyhow::{Result, ensure};
use opening_data::Table;
use opening_metrics::scores::ScoreSet;
use opening_metrics::{Bootstrap, Correlation, TieRule, Warning, leaderboard};
use opening_metrics::{correlate_models, correlate_scores};
use opening_run::results::{Loaded, Omissions};
use serde::Serialize;

use super::options::{FromArg, one_of};
use crate::cells::{CORRELATION, correlation, note_omissions, note_warnings, row};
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
    #[command(flatten)]
    from: FromArg,
}

#[derive(Serialize)]
struct Json<'a> {
    models: Correlation,
    /// Where both files hold scores.
    answers: Option<Correlation>,
    undecided: usize,
    unusable_scores: usize,
    omissions: &'a Omissions,
    warnings: &'a [Warning],
}

impl Args {
    pub fn run(self) -> Result<Output> {
        let paths = [&self.first, &self.second];
        let sets = paths.into_iter().map(|path| Loaded::read(path, self.from.decider));
        let sets = sets.collect::<Result<Vec<_>, _>>()?;
        let (mut boards, mut answers, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for set in &sets {
            match set {
                Loaded::Verdicts(votes) => {
                    let board = leaderboard(&votes.verdicts, &Bootstrap::OFF);
                    boards.push(board.ranking_figures(self.rule));
                    warnings.extend(board.warnings.into_iter().filter(Warning::is_about_the_order));
                }
                Loaded::Scores(loaded) => {
                    let set = ScoreSet::of(&loaded.scores, self.criterion.as_deref())?;
                    boards.push(set.models);
                    answers.push(set.answers);
                    warnings.extend(set.warnings.into_iter().filter(Warning::is_about_the_order));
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
        let omissions: &Omissions = &sets.iter().map(Loaded::omissions).sum();
        let Omissions { undecided, unusable_scores, .. } = *omissions;
        let json =
            Json { models, answers, undecided, unusable_scores, omissions, warnings: &warnings };
        let mut output = Output::new(&json, [])?;
        for (level, found) in levels.into_iter().filter_map(|(level, x)| Some((level, x?))) {
            table.push(row![[level], [found.items], correlation(&found)]);
            output.note_count(found.unmatched, &format!("Left out, as {level} of only one file"));
        }
        output.tables.push(table);
        note_omissions(&mut output, omissions);
        note_warnings(&mut output, &warnings);
        Ok(output)
    }
}
