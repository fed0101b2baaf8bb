//! Did I regress, and why do I lose?

use std::path::Path;

use opening_data::{Benchmark, CriterionScore, Question};
use opening_eval::Evaluation;
use opening_judge::{AnswerScores, FnScorer, Submission};

use crate::common::opening;

const TASKS: [&str; 8] =
    ["art", "code", "cooking", "maps", "maths", "repairs", "stories", "travel"];

/// 320 prompts, on which `new` is as good as `old` but for its answers on maps. An answer is its
/// score.
fn evaluate(folder: &Path) {
    let question =
        |number: usize| Question::new(format!("Prompt {number}")).with_category(TASKS[number % 8]);
    let benchmark = Benchmark::from_questions((0..320).map(question)).unwrap();
    let answers = |step: usize, lag: usize| {
        let given = move |n: usize| {
            4 + (n / 8 * step + n) % 5 - if TASKS[n % 8] == "maps" { lag } else { 0 }
        };
        (0..320).map(move |number| given(number).to_string())
    };
    let scorer = FnScorer::new("reader", |one: Submission<'_>| {
        let text = &one.answer.steps[0].text;
        let mut scores = AnswerScores::default();
        scores.criteria.insert(
            "Detail".into(),
            CriterionScore::new(text.parse().unwrap(), format!("It says {text}.")),
        );
        scores
    });
    let evaluation = || {
        let both =
            Evaluation::new(&benchmark).answers("old", answers(1, 0)).answers("new", answers(3, 3));
        both.scorer(&scorer).resume_in(folder.join("run"))
    };
    evaluation().score().unwrap();
    evaluation().run().unwrap().write_run_report(&|_| {}).unwrap();
}

#[test]
fn one_command_names_the_task_that_got_worse_and_exits_with_3() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    evaluate(folder);
    for results in ["run", "run/scores.json"] {
        let line = format!("compare {results} --baseline old --candidate new");
        let gate = opening(folder, &format!("{line} --fail-on-regression"));
        assert_eq!(gate.code, Some(3), "{gate:#?}");
        assert!(
            gate.stderr.starts_with("regression: new is worse")
                && gate.stderr.ends_with(" on maps\n")
        );
        assert!(gate.stdout.lines().all(|line| line.chars().count() <= 100), "{}", gate.stdout);

        let found = opening(folder, &format!("{line} --by task --format json")).succeeds().json();
        let findings = found["groups"]
            .as_array()
            .unwrap()
            .iter()
            .map(|group| group["finding"].as_str().unwrap());
        assert_eq!(Vec::from_iter(findings), [&["worse"][..], &["unsettled"; 7]].concat());
        opening(
            folder,
            &format!("compare {results} --baseline new --candidate old --fail-on-regression"),
        )
        .succeeds()
        .says("old is better than new");
    }
    opening(folder, "compare run --baseline old --candidate mew")
        .fails_with("did you mean \"new\"");
    opening(folder, "compare run --baseline old --candidate OLD").fails_with("are both old");
    opening(folder, "compare run --fail-on-regression").fails_with("--baseline");
}

#[test]
fn a_models_losses_are_explained_with_the_scorers_words_and_links() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    evaluate(folder);
    let found = opening(folder, "explain run --model new --format json").succeeds().json();
    assert_eq!(found["groups"][0]["id"], "maps");
    assert_eq!(found["causes"][0]["cause"], "scores lower on Detail");
    assert_eq!(found["worst_answers"][0]["criteria"]["Detail"]["Justification"], "It says 1.");
    let worst = &found["worst_battles"][0];
    assert!(worst["reason"].as_str().unwrap().contains("3 for B: It says 3."), "{worst}");
    let query = format!(
        "index.html?model=new&opponent=old&instance={}#battles",
        worst["instance"].as_str().unwrap()
    );
    assert!(found["links"][0].as_str().unwrap().ends_with(&query));
    opening(folder, "explain run/scores.json --model new")
        .succeeds()
        .says("maps 40 3.00")
        .never_says("worst battles");
}
