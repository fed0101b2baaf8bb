use opening_display::{Printout, Table};
use opening_metrics::scores::ScoreSet;
use opening_metrics::{Bootstrap, Correlation, TieRule, Warning, leaderboard};
use opening_metrics::{correlate_models, correlate_scores};
use opening_run::results::{Loaded, Omissions};
use serde::Serialize;

use crate::Result;
use crate::error::ensure;
use crate::show::cells::{CORRELATION, correlation, row};
use crate::show::notes::{note_omissions, note_warnings};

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

/// The correlation of two leaderboards or two sets of scores, as `opening correlate` prints it.
/// Verdicts rank by the win rate under `rule`, and scores by `criterion` or else overall.
///
/// # Errors
///
/// Fails where the two share no model, or the criterion is unknown.
pub fn correlate(sets: &[Loaded; 2], rule: TieRule, criterion: Option<&str>) -> Result<Printout> {
    let mut boards = Vec::new();
    let mut answers = Vec::new();
    let mut warnings = Vec::new();
    for set in sets {
        match set {
            Loaded::Verdicts(votes) => {
                let board = leaderboard(&votes.verdicts, &Bootstrap::OFF);
                boards.push(board.ranking_figures(rule));
                warnings.extend(board.warnings.into_iter().filter(Warning::is_about_the_order));
            }
            Loaded::Scores(loaded) => {
                let set = ScoreSet::of(&loaded.scores, criterion)?;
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

    let title = format!("{} against {}", sets[0].source(), sets[1].source());
    let mut table = Table::new(title, [&["over", "count"][..], &CORRELATION].concat());
    let levels = [("models", Some(models)), ("answers", answers)];
    let omissions: &Omissions = &sets.iter().map(Loaded::omissions).sum();
    let Omissions { undecided, unusable_scores, .. } = *omissions;
    let json = Json { models, answers, undecided, unusable_scores, omissions, warnings: &warnings };
    let mut printout = Printout::new(&json, []);
    for (level, found) in levels.into_iter().filter_map(|(level, x)| Some((level, x?))) {
        table.push(row![[level], [found.items], correlation(&found)]);
        printout.note_count(found.unmatched, &format!("Left out, as {level} of only one file"));
    }
    printout.tables.push(table);
    note_omissions(&mut printout, omissions);
    note_warnings(&mut printout, &warnings);
    Ok(printout)
}
