use opening_data::check::{Findings, ProblemKind};
use opening_display::{Cell, Printout, Table};

/// How many of a group's details the notes show by default.
const EXAMPLES: usize = 3;

/// How [`check`] shows its findings.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// Lists every problem, and not a few of each kind.
    pub all: bool,
    /// Counts warnings as failures too.
    pub strict: bool,
}

/// The findings of [`opening_data::check::check`], as `opening check` prints them.
pub fn check(findings: &Findings, options: CheckOptions) -> Printout {
    let mut problems = Table::new("Problems", ["severity", "problem", "in", "count"]);
    let mut notes = vec![format!(
        "{} instances in {} topics and {} tasks",
        findings.instances, findings.topics, findings.tasks
    )];
    if !findings.layouts.is_empty() {
        notes.push(format!("Layout of the questions: {}", findings.layouts.join(", ")));
    }
    for group in &findings.problems {
        let severity = if group.kind.is_error() { "error" } else { "warning" };
        let folder = if group.kind == ProblemKind::IgnoredFolder { "outputs" } else { "benchmark" };
        let what = group.kind.to_string();
        let place = group.model.as_deref().unwrap_or(folder);
        problems.push([severity.into(), what.as_str().into(), place.into(), group.count.into()]);
        let shown = if options.all { group.count } else { EXAMPLES.min(group.count) };
        notes.extend(group.details[..shown].iter().map(|at| format!("{what} ({place}): {at}")));
        if shown < group.count {
            notes.push(format!("  and {} more; --all lists them", group.count - shown));
        }
    }
    if findings.problems.is_empty() {
        problems.title = "No problems".into();
    }
    let mut answers =
        Table::new("Answers", ["model", "answers", "no_image", "no_text", "neither", "layout"]);
    for model in &findings.models {
        let shares = [model.no_image, model.no_text, model.neither].map(Cell::rate);
        answers.push(
            [model.name.as_str().into(), model.answers.into()]
                .into_iter()
                .chain(shares)
                .chain([model.layouts.join(", ").into()]),
        );
    }

    let mut printout = Printout::new(findings, [problems]);
    printout.tables.extend((!findings.models.is_empty()).then_some(answers));
    printout.notes = notes;
    let all = findings.problems.iter().map(|group| group.count).sum();
    let fatal = if options.strict { all } else { findings.errors() };
    printout.failure = (fatal > 0).then(|| format!("problems to fix: {fatal}"));
    printout
}
