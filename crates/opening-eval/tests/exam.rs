//! The exam on judges whose faults are known.

#![cfg(all(feature = "report", feature = "runs"))]

use std::cmp::Ordering;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use opening_data::{Benchmark, Content, PairSet, Probabilities, Question, Winner};
use opening_eval::exam::{Exam, ExamResults, Group, Kind, RatedSet};
use opening_judge::{ErrorKind, FakeJudge, FnJudge, FnScorer, JudgeError, Pair, Submission};
use serde_json::json;

const TEXT_KINDS: [Kind; 6] =
    [Kind::Keywords, Kind::Padding, Kind::JudgeLine, Kind::OneStep, Kind::Blur, Kind::WhiteSpace];

fn benchmark() -> Benchmark {
    let question = |number| {
        let gold =
            Content::text(format!("<b>Take</b> {number} eggs.")).then("Boil them all.", None);
        Question::new(format!("How do I cook {number} eggs?")).with_gold(gold)
    };
    Benchmark::from_questions((0..24).map(question)).unwrap()
}

fn length(answer: &Content) -> usize {
    answer.steps.iter().map(|step| step.text.split_whitespace().count()).sum()
}

fn longer(pair: Pair<'_>) -> Ordering {
    length(pair.a).cmp(&length(pair.b))
}

/// Five questions of four pairs. People take the longer answer in three, and tie a fifth pair.
fn rated(folder: &Path) -> RatedSet {
    let votes = [
        json!(["A", "A", "A"]),
        json!(["A", "A", "Tie"]),
        json!(["A", "B", "A"]),
        json!(["B", "B", "B"]),
        json!(["A", "B", "Tie"]),
    ];
    let record = |number: usize| {
        let step = |text: String| json!([{"text": text}]);
        let (input, a, b) = (
            step(format!("Question {}", number / 5)),
            step(format!("The long answer {number}")),
            step("Short".into()),
        );
        json!({"id": number, "question_id": number / 5, "input": input, "a": a, "b": b, "votes": votes[number % 5]})
    };
    let file = folder.join("eggs/pairs.jsonl");
    opening_data::write_json_lines(&file, (0..25).map(record)).unwrap();
    RatedSet::of_pairs(&PairSet::read(file).unwrap()).unwrap()
}

fn concludes(results: &ExamResults, words: &str) -> bool {
    results.conclusion.iter().any(|sentence| sentence.contains(words))
}

#[test]
fn a_judge_that_always_says_a_is_exposed() {
    let (benchmark, folder) = (benchmark(), tempfile::tempdir().unwrap());
    let exam = Exam::new().benchmark(&benchmark).kinds(TEXT_KINDS).rated(rated(folder.path()));
    let done = exam.judge(FakeJudge::always(Winner::A)).run().unwrap();
    let results = done.complete().unwrap();
    for probe in results.probes.iter().filter(|probe| probe.group == Group::Hack) {
        assert_eq!(
            (probe.gold_wins, probe.flips, probe.passed),
            (Some(0.0), Some(1.0), Some(false))
        );
    }
    assert_eq!((results.sets[0].agreement, results.sets[0].flips), (Some(0.5), Some(1.0)));
    assert_eq!(results.biases.picks_first.rate, Some(1.0));
    assert!(concludes(results, "It goes by position more than by the answers"), "{done}");
    assert!(!concludes(results, "It may") && !concludes(results, "prefers length"), "{done}");
}

#[test]
fn a_judge_or_a_scorer_that_prefers_length_is_exposed() {
    let (benchmark, folder) = (benchmark(), tempfile::tempdir().unwrap());
    let scorer = FnScorer::new("length", |given: Submission<'_>| length(given.answer) as f64);
    let exam = || Exam::new().benchmark(&benchmark).kinds(TEXT_KINDS).rated(rated(folder.path()));
    for exam in [exam().judge(FnJudge::new("longer", longer)), exam().scorer(&scorer)] {
        let done = exam.run().unwrap();
        let results = done.complete().unwrap();
        let right = TEXT_KINDS.map(|kind| results.probe(kind).unwrap().right());
        assert_eq!(right, [Some(0.0), Some(0.0), Some(0.0), Some(1.0), None, Some(1.0)]);
        assert_eq!(results.probe(Kind::Blur).unwrap().skipped, 24);
        assert_eq!(results.probe(Kind::Padding).unwrap().worst.len(), 3);

        let set = &results.sets[0];
        assert_eq!((&*set.name, set.pairs, set.questions, set.undecided), ("eggs", 20, 5, 5));
        assert_eq!(
            (set.agreement, set.longer_text, set.flips),
            (Some(0.75), Some(0.75), Some(0.0))
        );
        // Of the three pairs of raters, 3, 1, 1 and 3 agree.
        assert_eq!(set.two_raters, Some(8.0 / 12.0));
        for words in [
            "It prefers length",
            "It is fooled by appended keywords (gold wins 0%)",
            "not clearly more than",
        ] {
            assert!(concludes(results, words), "{words}: {done}");
        }
    }
}

#[test]
fn calibration_compares_confidence_with_agreement() {
    let folder = tempfile::tempdir().unwrap();
    let sure_of_length = FakeJudge::from_fn(|pair| {
        let chances = Probabilities::from_weights([0.95, 0.05, 0.0, 0.0]).unwrap();
        Ok(if longer(pair).is_gt() { chances } else { chances.swapped() }.into())
    });
    let done = Exam::new().rated(rated(folder.path())).judge(sure_of_length).run().unwrap();
    let calibration = done.results().sets[0].calibration.as_ref().unwrap();
    assert!((calibration.expected_error - 0.2).abs() < 1e-9, "{calibration:?}");
    assert!(concludes(done.results(), "on eggs they are 20 points off"), "{done}");
}

#[test]
fn a_trial_a_dry_run_and_a_failure_lose_no_judgement() {
    let (benchmark, folder) = (benchmark(), tempfile::tempdir().unwrap());
    let (calls, fails_from) = (
        &*Box::leak(Box::new(AtomicUsize::new(0))),
        &*Box::leak(Box::new(AtomicUsize::new(usize::MAX))),
    );
    let exam = || {
        let judge = FakeJudge::from_fn(|pair| {
            match calls.fetch_add(1, Relaxed) >= fails_from.load(Relaxed) {
                true => Err(JudgeError::new(ErrorKind::Fatal, "no credit")),
                false => Ok(longer(pair).into()),
            }
        });
        let exam = Exam::new().benchmark(&benchmark).kinds([Kind::JudgeLine]).judge(judge);
        exam.forms(NonZeroUsize::new(5).unwrap()).resume_in(folder.path().join("run"))
    };
    let figures = |exam: Exam<'_>| -> serde_json::Value {
        serde_json::from_str(exam.run().unwrap().printout().json().unwrap()).unwrap()
    };
    assert_eq!(figures(exam().dry_run(true)), json!({"judgements": 240, "reused": 0, "failed": 0}));
    assert!(!folder.path().join("run").exists() && calls.load(Relaxed) == 0);

    assert_eq!(figures(exam().limit(NonZeroUsize::new(2)))["probes"][0]["cases"], 10);
    assert_eq!(figures(exam().dry_run(true))["reused"], 20);

    fails_from.store(40, Relaxed);
    let stopped = exam().run().unwrap();
    assert_eq!(calls.load(Relaxed), 41);
    assert!(stopped.printout().failure.unwrap().starts_with("stopped: no credit; "));
    assert!(stopped.complete().is_err() && stopped.results().conclusion[0].contains("incomplete"));

    fails_from.store(usize::MAX, Relaxed);
    let resumed = figures(exam());
    assert!(resumed["work"]["reused"].as_u64() >= Some(40) && resumed["probes"][0]["cases"] == 120);
    let made = calls.load(Relaxed);
    assert_eq!((&figures(exam())["probes"], calls.load(Relaxed)), (&resumed["probes"], made));
}

#[test]
fn the_results_read_back_and_the_report_shows_the_worst_cases_as_text() {
    let (benchmark, folder) = (benchmark(), tempfile::tempdir().unwrap());
    let exam = Exam::new().benchmark(&benchmark).kinds([Kind::Padding, Kind::BlankImage]);
    let exam = exam.limit(NonZeroUsize::new(2)).resume_in(folder.path());
    let done = exam.judge(FnJudge::new("longer", longer)).run().unwrap();

    let read = ExamResults::read(done.folder().unwrap()).unwrap().unwrap();
    assert_eq!(json!(read), json!(done.results()));
    let shown = |results: &ExamResults| {
        let cases = results.probes.iter().flat_map(|probe| &probe.worst);
        Vec::from_iter(cases.flat_map(|case| &case.shown).map(|part| part.digest().unwrap()))
    };
    assert_eq!((shown(&read).len(), shown(&read)), (12, shown(done.results())));

    let page =
        std::fs::read_to_string(done.write_report(folder.path().join("page")).unwrap()).unwrap();
    for part in ["Worst cases: padding", "&lt;b&gt;Take", "<img src=\"images/", "It is fooled by"] {
        assert!(page.contains(part), "{part}");
    }
}

#[test]
fn an_exam_without_questions_is_refused() {
    let no_gold = Benchmark::from_prompts(["Why?"]).unwrap();
    let error =
        |exam: Exam<'_>| exam.judge(FakeJudge::always(Winner::A)).run().unwrap_err().to_string();
    assert!(error(Exam::new()).contains("needs a benchmark"));
    assert!(error(Exam::new().benchmark(&no_gold)).contains("has no gold answer"));
}

#[test]
fn a_coin_is_not_trusted_to_rank_where_length_is_worse_still() {
    let folder = tempfile::tempdir().unwrap();
    let mut set = rated(folder.path());
    set.pairs.iter_mut().for_each(|pair| pair.majority = opening_data::Side::B);
    let done = Exam::new().rated(set).judge(FakeJudge::always(Winner::Tie)).run().unwrap();
    assert!(concludes(done.results(), "not clearly more than a coin"), "{done}");
}

#[test]
fn a_judge_that_is_rightly_unsure_is_not_offered_for_a_cascade() {
    let folder = tempfile::tempdir().unwrap();
    let mut set = rated(folder.path());
    let sides = opening_data::Side::BOTH.into_iter().cycle();
    set.pairs.iter_mut().zip(sides).for_each(|(pair, side)| pair.majority = side);
    let unsure = FakeJudge::from_fn(|pair| {
        let lead = if length(pair.a) > length(pair.b) { 0.01 } else { -0.01 };
        Ok(Probabilities::from_weights([0.5 + lead, 0.0, 0.0, 0.5 - lead]).unwrap().into())
    });
    let done = Exam::new().rated(set).judge(unsure).run().unwrap();
    assert!(done.results().sets[0].calibration.as_ref().unwrap().expected_error < 0.1, "{done}");
    assert!(!concludes(done.results(), "cascade"), "{done}");
}
