//! An evaluation from memory, as a harness uses it.

use std::sync::atomic::{AtomicUsize, Ordering};

use opening_data::{Benchmark, Content, Question, Winner};
use opening_eval::analysis::{RankBy, RankOptions, rank};
use opening_eval::{Error, Evaluation};
use opening_judge::{ErrorKind, FnJudge, FnScorer, JudgeError, JudgeOptions, Pair, Stop};
use opening_metrics::Bootstrap;

fn benchmark() -> Benchmark {
    let question = |(id, category)| {
        Question::new(format!("What of {id}?")).with_id(id).with_category(category)
    };
    Benchmark::from_questions([("tea", "drinks"), ("egg", "food"), ("jam", "food")].map(question))
        .unwrap()
}

fn two_models(benchmark: &Benchmark) -> Evaluation<'_> {
    Evaluation::new(benchmark)
        .answers("long", ["Steep it well.", "Boil it well.", "No."])
        .answers_by_id("short", [("jam", "Stir it."), ("tea", "Steep."), ("egg", "Boil.")])
}

fn length(content: &Content) -> usize {
    content.steps[0].text.len()
}

fn longer(pair: Pair<'_>) -> std::cmp::Ordering {
    length(pair.a).cmp(&length(pair.b))
}

#[test]
fn a_closure_and_a_scorer_rank_alike() {
    let benchmark = benchmark();
    let scorer = FnScorer::new("length", |submission| length(submission.answer) as f64);
    let by_closure = two_models(&benchmark).judge(FnJudge::new("longer", longer)).run().unwrap();
    let by_scorer = two_models(&benchmark).scorer(&scorer).run().unwrap();
    for done in [&by_closure, &by_scorer] {
        let best = done.ranking().unwrap().leaderboard.models.remove(0);
        assert_eq!((best.name.as_str(), best.win_rate.ties_half), ("long", Some(2.0 / 3.0)));
        assert!(done.folder().is_none() && done.leaderboard().failure.is_none());
    }

    let mut options = RankOptions::default();
    options.by = Some(RankBy::Category);
    let by_category = rank(by_closure.loaded(), &options, by_closure.context(), &Bootstrap::OFF);
    assert!(by_category.unwrap().tables[0].to_csv().contains("\ndrinks,long,1,1"));

    let means = two_models(&benchmark).scorer(&scorer).score().unwrap().means().unwrap();
    assert_eq!((means.models[0].name.as_str(), means.models[0].overall), ("long", Some(10.0)));
}

#[test]
fn answers_that_do_not_fit_the_questions_are_refused() {
    let benchmark = benchmark();
    let refusal = |evaluation: Evaluation<'_>| evaluation.run().unwrap_err().to_string();
    assert!(
        refusal(two_models(&benchmark).answers("few", ["One."]))
            .contains("few has 1 answers for 3")
    );
    assert!(
        refusal(two_models(&benchmark).answers_by_id("x", [("pie", "Bake.")])).contains("\"pie\"")
    );
    assert!(
        refusal(two_models(&benchmark).answers("LONG", ["", "", ""])).contains("a name of its own")
    );
    let judge = FnJudge::new("longer", longer);
    assert!(refusal(two_models(&benchmark).judge(&judge).dry_run(true)).contains("hosted judge"));
    let scored = two_models(&benchmark).judge(&judge).score();
    assert!(scored.unwrap_err().to_string().contains("gives no scores"));
}

#[test]
fn a_failure_is_shown_with_every_figure() {
    let benchmark = benchmark();
    let judge = FnJudge::fallible("picky", |pair| match pair.input.steps[0].text.contains("egg") {
        true => Err(JudgeError::new(ErrorKind::Refused, "no eggs")),
        false => Ok(longer(pair).into()),
    });
    let done = two_models(&benchmark).judge(judge).run().unwrap();
    let shown = done.to_string();
    assert!(shown.contains("no eggs") && shown.contains("Incomplete: 1 of 3 battles"), "{shown}");
    let again = rank(done.loaded(), &RankOptions::default(), done.context(), &Bootstrap::OFF);
    assert!(
        again.unwrap().to_string().contains("1 of the 3 battles of this evaluation have no result")
    );
    assert!(matches!(done.complete(), Err(Error::Incomplete(_))));
}

#[test]
fn both_orders_apply_to_a_judge_of_ones_own() {
    let benchmark = benchmark();
    let mut options = JudgeOptions::default();
    options.both_orders = true;
    let first = FnJudge::new("first", |_| Winner::A);
    let done = two_models(&benchmark).judge(first).judge_options(options).run().unwrap();
    assert_eq!(Vec::from_iter(done.verdicts().iter().map(|v| v.winner)), [Winner::Tie; 3]);
}

#[test]
fn a_stop_ends_the_work_and_keeps_what_is_done() {
    let (benchmark, stop, calls) = (benchmark(), Stop::default(), AtomicUsize::new(0));
    let judge = FnJudge::new("longer", |pair| {
        stop.request();
        calls.fetch_add(1, Ordering::Relaxed);
        longer(pair)
    });
    let done = two_models(&benchmark).judge(&judge).stop_on(&stop).run().unwrap();
    assert_eq!((done.verdicts().len(), calls.load(Ordering::Relaxed)), (1, 1));
    assert!(done.work().failure.unwrap().starts_with("stopped: interrupted; 2 of 3"));
}

#[cfg(all(feature = "runs", feature = "report"))]
#[test]
fn a_folder_resumes_and_changes_no_figure() {
    let (benchmark, folder) = (benchmark(), tempfile::tempdir().unwrap());
    let evaluation = || two_models(&benchmark).judge(FnJudge::new("longer", longer)).seed(5);
    let in_memory = evaluation().run().unwrap();
    let resumed = || evaluation().resume_in(folder.path().join("run")).run().unwrap();
    assert_eq!(resumed().summary().counts.judged, 3);
    let again = resumed();
    assert_eq!((again.summary().counts.reused, again.verdicts()), (3, in_memory.verdicts()));

    let tables = [("a", &in_memory), ("b", &again)].map(|(name, done)| {
        let page = done.write_report(folder.path().join(name)).unwrap();
        let files =
            page.with_file_name("tables").read_dir().unwrap().map(|file| file.unwrap().path());
        let leaderboards = files.filter(|file| file.to_string_lossy().contains("leaderboard"));
        std::collections::BTreeSet::from_iter(leaderboards.map(|file| std::fs::read(file).unwrap()))
    });
    assert!(!tables[0].is_empty() && tables[0] == tables[1]);

    let scorer = FnScorer::new("length", |submission| length(submission.answer) as f64);
    let scored = two_models(&benchmark).scorer(&scorer).score().unwrap();
    let page =
        std::fs::read_to_string(scored.write_report(folder.path().join("c")).unwrap()).unwrap();
    assert!(page.contains("10.00"));
}
