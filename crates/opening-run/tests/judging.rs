//! Resuming, failures and the policy for what is missing.

use std::fs;
use std::path::PathBuf;

use opening_data::{Answer, Battle, Benchmark, Instance, Outputs, StepRecord, TaskId, Winner};
use opening_judge::{Capacity, ErrorKind, FakeJudge, Identity, Judge, JudgeError, RandomJudge};
use opening_run::{Answers, Error, Judged, OnMissing, Policy, Run};

/// Four instances, each answered by `x` and `y` with a text and an image.
struct Arena {
    folder: tempfile::TempDir,
    benchmark: Benchmark,
    battles: Vec<Battle>,
}

impl Arena {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let question = |n| vec![StepRecord::new(format!("Question {n}"), None)];
        let instances = (0..4).map(|n| Instance::new(TaskId { topic: 1, task: 1 }, n, question(n)));
        let benchmark = Benchmark::new(folder.path().join("benchmark.jsonl"), instances).unwrap();
        let battles = benchmark.instances().iter().map(|i| Battle::new(&i.id, "x", "y")).collect();
        let arena = Self { folder, benchmark, battles };
        for (n, instance) in arena.benchmark.instances().iter().enumerate() {
            for model in ["x", "y"] {
                let step = StepRecord::new(model, Some(format!("{}.png", instance.id)));
                Answer::write(arena.file(model, n, "json"), instance, &[step]).unwrap();
                fs::write(arena.file(model, n, "png"), model).unwrap();
            }
        }
        arena
    }

    fn file(&self, model: &str, instance: usize, extension: &str) -> PathBuf {
        self.folder.path().join(format!("{model}_output/010100{instance}.{extension}"))
    }

    fn run(&self) -> Result<Run, Error> {
        Run::open(self.folder.path().join("run"))
    }

    fn judge_under(&self, judge: &dyn Judge, policy: Policy) -> Result<Judged, Error> {
        let outputs = Outputs::open(self.folder.path()).unwrap();
        let answers = Answers::new(&self.benchmark, &outputs).with_policy(policy);
        self.run()?.judge(judge, &answers, &self.battles, &|_| {})
    }

    fn judge(&self, judge: &dyn Judge) -> Judged {
        self.judge_under(judge, Policy::default()).unwrap()
    }
}

fn winners(judged: &Judged) -> Vec<Winner> {
    judged.verdicts.iter().map(|verdict| verdict.winner).collect()
}

#[test]
fn a_rerun_judges_only_what_is_new_or_changed() {
    let arena = Arena::new();
    let judged_now = |judge: FakeJudge| {
        assert_eq!(arena.judge(&judge).verdicts.len(), 4);
        judge.pairs_judged()
    };
    assert_eq!(judged_now(FakeJudge::always(Winner::A)), 4);
    assert_eq!(judged_now(FakeJudge::always(Winner::A)), 0);
    fs::write(arena.file("y", 2, "png"), "other pixels").unwrap();
    assert_eq!(judged_now(FakeJudge::always(Winner::A)), 1);
    let retuned = Identity::new("fake").with("weights", 2);
    assert_eq!(judged_now(FakeJudge::always(Winner::A).with_identity(retuned)), 4);
}

#[test]
fn failures_are_recorded_and_tried_again_and_a_fatal_one_stops_the_run() {
    let arena = Arena::new();
    let error = |kind| Err(JudgeError::new(kind, "the cause"));
    let script = [Ok(Winner::A.into()), error(ErrorKind::Transient), error(ErrorKind::Fatal)];
    let first = arena.judge(&FakeJudge::scripted(script)).summary;
    assert_eq!((first.counts.judged, first.counts.failed, first.counts.not_reached), (1, 2, 1));
    assert_eq!(first.failures[0].battle, arena.battles[1]);
    assert!(
        fs::read_to_string(arena.run().unwrap().folder().summary()).unwrap().contains("the cause")
    );

    let second = arena.judge(&FakeJudge::always(Winner::B));
    assert_eq!(winners(&second), [Winner::A, Winner::B, Winner::B, Winner::B]);
    assert_eq!((second.summary.counts.reused, second.summary.counts.unfinished()), (1, 0));
}

#[test]
fn batches_and_threads_change_nothing() {
    let with = |batch, concurrency| {
        let judge = FakeJudge::from_fn(|pair| RandomJudge::new(3).judge_one(pair));
        Arena::new().judge(&judge.with_capacity(Capacity::new(batch, concurrency))).verdicts
    };
    assert_eq!(with(1, 1), with(3, 8));
}

#[test]
fn what_is_missing_follows_the_policy_and_is_counted_per_model() {
    let arena = Arena::new();
    for (model, instance, extension) in
        [("x", 0, "json"), ("x", 1, "png"), ("x", 2, "json"), ("y", 2, "json")]
    {
        fs::remove_file(arena.file(model, instance, extension)).unwrap();
    }
    let under = |answer, image| {
        arena.judge_under(&FakeJudge::always(Winner::A), Policy::new(answer, image)).unwrap()
    };
    use OnMissing::{Forfeit, Judge, Skip};
    use Winner::{A, B};

    let default = under(Skip, Judge);
    assert_eq!((winners(&default), default.summary.counts.skipped), (vec![A, A], 2));
    assert_eq!(default.verdicts[0].notes, ["x's answer is missing 1 image"]);
    let gaps = default
        .summary
        .models
        .iter()
        .map(|m| (m.name.as_str(), m.missing_answers, m.missing_images));
    assert!(gaps.eq([("x", 2, 1), ("y", 1, 0)]));
    assert_eq!(winners(&under(Skip, Skip)), [A]);
    assert_eq!(winners(&under(Judge, Judge)), [A; 4]);

    let forfeits = under(Forfeit, Forfeit);
    assert_eq!(winners(&forfeits), [B, B, A]);
    assert_eq!(forfeits.verdicts[0].judge.as_deref(), Some("forfeit"));
    assert_eq!(forfeits.summary.skipped[0].reason, "both models forfeit");
}

#[test]
fn a_verdict_gets_back_the_zero_that_its_battle_lost() {
    let mut arena = Arena::new();
    arena.battles[0].instance.remove(0);
    let verdict = arena.judge(&FakeJudge::always(Winner::A)).verdicts.remove(0);
    assert_eq!(verdict.battle.instance, format!("0{}", arena.battles[0].instance));
}

#[test]
fn a_bad_battle_fails_alone_and_a_misspelt_model_forfeits_nothing() {
    let mut arena = Arena::new();
    fs::write(arena.file("x", 0, "json"), "{\"conversations\": [").unwrap();
    arena.battles.extend(
        [("9", "y"), ("0101001", "X"), ("0101001", "y")].map(|(id, b)| Battle::new(id, "x", b)),
    );
    let summary = arena.judge(&RandomJudge::new(0)).summary;
    assert_eq!((summary.counts.judged, summary.counts.failed, summary.counts.skipped), (3, 2, 2));
    assert!(summary.failures[0].error.cause.contains("0101000.json: record 1"));

    arena.battles.push(Battle::new("0101001", "x", "yy"));
    let error =
        arena.judge_under(&RandomJudge::new(0), Policy::new(OnMissing::Forfeit, OnMissing::Judge));
    assert!(error.unwrap_err().to_string().contains("did you mean \"y\""));
}

#[test]
fn a_store_in_use_from_the_future_or_of_another_kind_is_refused_untouched() {
    let arena = Arena::new();
    let held = arena.run().unwrap();
    assert!(matches!(arena.run(), Err(Error::InUse(_))));
    drop(held);

    let store = arena.folder.path().join("run/store.sqlite");
    let set = |pragma| {
        rusqlite::Connection::open(&store).unwrap().pragma_update(None, pragma, 99).unwrap()
    };
    set("user_version");
    assert!(matches!(arena.run(), Err(Error::NewerFormat { found: 99, .. })));
    set("application_id");
    assert!(arena.run().unwrap_err().to_string().contains("not a run store"));
    fs::write(&store, "somebody's notes").unwrap();
    assert!(arena.run().unwrap_err().to_string().contains("store.sqlite"));
    assert_eq!(fs::read_to_string(&store).unwrap(), "somebody's notes");
}
