//! The files of `fixtures/released` open whole. If this fails, write a migration.

mod common;

use std::path::Path;

use common::{copy_folder, opening};
use opening_data::{Benchmark, Content, Outputs, Scores, Verdicts, read_battles};
use opening_judge::{AnswerScores, Drawing, FakeJudge, Generator, Identity, JudgeError, Scorer};
use opening_judge::{Script, Stage, Submission};
use opening_run::votes::{Poll, PollOptions, read_votes};
use opening_run::{Answers, Generation, Run};
use serde_json::Value;
use tempfile::TempDir;

const V1: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/released/v1");

fn copy() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(V1.as_ref(), folder.path());
    folder
}

fn frozen(name: &str) -> String {
    format!("{V1}/{name}")
}

fn identity_in(file: &str, pointer: &str) -> Identity {
    let json: Value = serde_json::from_slice(&std::fs::read(frozen(file)).unwrap()).unwrap();
    serde_json::from_value(json.pointer(pointer).unwrap().clone()).unwrap()
}

/// Goes by the stored workers' identities, whatever today's are, and can do no work itself.
struct Retired;

fn no_work<T>() -> Result<T, JudgeError> {
    Err(JudgeError::new(opening_judge::ErrorKind::BadInput, "it was not in the store"))
}

impl Scorer for Retired {
    fn identity(&self) -> Identity {
        identity_in("run/score-summary.json", "/workers/0")
    }

    fn rubric(&self) -> &str {
        "built-in signals"
    }

    fn score(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        submissions.iter().map(|_| no_work()).collect()
    }
}

impl Generator for Retired {
    fn identity(&self, stage: Stage) -> Option<Identity> {
        let pointer = format!("/workers/{}", usize::from(stage == Stage::Drawing));
        Some(identity_in("run/generation-summary.json", &pointer))
    }

    fn write(&self, _: &Content, _: Option<&Content>) -> Result<Script, JudgeError> {
        no_work()
    }

    fn draw(&self, _: &str) -> Result<Drawing, JudgeError> {
        no_work()
    }
}

fn data() -> (Benchmark, Outputs) {
    (Benchmark::read(frozen("benchmark.jsonl")).unwrap(), Outputs::open(frozen("outputs")).unwrap())
}

/// What the store in `run` answers to the battles and the judge of the frozen run `like`.
fn stored_verdicts(run: &Path, like: &str) -> Vec<opening_data::Verdict> {
    let ((benchmark, outputs), summary) = (data(), format!("{like}/summary.json"));
    let judge = FakeJudge::from_fn(|_| no_work()).with_identity(identity_in(&summary, "/judge"));
    let battles = read_battles(frozen(&format!("{like}/battles.json"))).unwrap();
    let answers = Answers::new(&benchmark, &outputs);
    Run::open(run).unwrap().judge(&judge, &answers, &battles, &|_| {}).unwrap().verdicts
}

#[test]
fn a_store_gives_back_its_verdicts_scores_and_generated_answers() {
    let (folder, (benchmark, outputs)) = (copy(), data());
    let run = folder.path().join("run");
    let verdicts = Verdicts::read(frozen("run/verdicts.json")).unwrap().verdicts;
    assert_eq!((stored_verdicts(&run, "run"), 2), (verdicts.clone(), verdicts.len()));

    let (run, answers) = (Run::open(run).unwrap(), Answers::new(&benchmark, &outputs));
    let scored = run.score(&Retired, &answers, &answers.entries(&[]).unwrap(), &|_| {}).unwrap();
    assert_eq!(scored.scores, Scores::read(frozen("run/scores.json"), None).unwrap().scores);
    assert_eq!(scored.summary.counts.reused, 4);

    let generation = Generation::new(&benchmark, folder.path(), "made");
    let made = run.generate(&Retired, &generation, &|_| {}).unwrap();
    assert_eq!((made.counts.reused, made.cost.results.input_tokens), (2, 200));
    assert!(folder.path().join("made_output/0101002-o-0.bmp").is_file());
}

#[test]
fn a_store_gives_back_its_votes_and_its_poll_goes_on() {
    let folder = copy();
    let run = folder.path().join("run");
    let votes = read_votes(&run).unwrap();
    assert_eq!(votes.verdicts, Verdicts::read(frozen("votes.json")).unwrap().verdicts);
    assert_eq!((votes.verdicts.len(), votes.undecided), (3, 1));

    let battles = read_battles(run.join("battles.json")).unwrap();
    let poll = Poll::open(&run, &battles, PollOptions::default()).unwrap();
    assert_eq!((poll.raters().unwrap().len(), poll.turnout().unwrap().cast), (2, 2));
}

#[test]
fn shards_merge_a_run_is_reported_and_labels_export() {
    let folder = copy();
    let merging = opening(folder.path(), "merge shard-0 shard-1 --out merged.json");
    merging.succeeds().says("it cannot be checked");
    let merged = Verdicts::read(folder.path().join("merged.json")).unwrap().verdicts;
    assert_eq!(merged.len(), 2);
    assert_eq!(stored_verdicts(&folder.path().join("merged.run"), "shard-0"), merged);

    opening(folder.path(), "report run --out report").succeeds();
    let page = std::fs::read_to_string(folder.path().join("report/index.html")).unwrap();
    assert!(["the image is cut off", "A made-up flag."].iter().all(|text| page.contains(text)));
    let exported =
        opening(folder.path(), "labels export labels --out new --format json").succeeds();
    assert_eq!([&exported.json()["dev"], &exported.json()["test"]], [1, 1]);
}

#[test]
fn a_trained_judge_gives_the_verdicts_that_it_gave() {
    let folder = copy();
    let line = "judge --benchmark benchmark.jsonl --outputs outputs --battles judge-verdicts.json \
        --judge local:judge.safetensors --out now.json";
    opening(folder.path(), line).succeeds();
    let [then, now] = ["judge-verdicts.json", "now.json"].map(|name| {
        let verdicts = Verdicts::read(folder.path().join(name)).unwrap().verdicts;
        Vec::from_iter(verdicts.iter().flat_map(|v| v.probabilities.unwrap().to_array()))
    });
    assert_eq!((then.len(), now.len()), (8, 8));
    assert!(then.iter().zip(&now).all(|(x, y)| (x - y).abs() < 1e-3), "{then:?} {now:?}");
}

#[test]
fn a_store_of_version_1_is_migrated_only_by_a_writer_and_keeps_every_ballot() {
    let folder = copy();
    let run = folder.path().join("run");
    let version = || {
        let store = rusqlite::Connection::open(run.join("store.sqlite")).unwrap();
        store.query_row("PRAGMA user_version", [], |row| row.get::<_, u32>(0)).unwrap()
    };
    let ballots = || format!("{:?}", opening_run::votes::read_ballots(&run).unwrap());
    let before = ballots();
    opening(folder.path(), "rank run").succeeds().says("cannot be checked: 3");
    assert_eq!(version(), 1);
    drop(Run::open(&run).unwrap());
    assert_eq!((version(), ballots()), (2, before));
}

#[test]
fn a_run_and_shards_of_version_2_open() {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(Path::new(V1).parent().unwrap(), folder.path());
    let opening = |line: &str| opening(&folder.path().join("v2"), line).succeeds();
    opening("rank run").says("in 1 battles").says("the answers have changed since: 1");
    opening("merge shard-0 shard-1 --out merged.json").never_says("cannot be checked");
    for run in ["run", "merged.run"] {
        let data = "--benchmark ../v1/benchmark.jsonl --outputs outputs";
        let again = opening(&format!("eval {data} --judge random --run {run} --format json"));
        assert_eq!(again.json()["run"]["counts"]["reused"], 2);
    }
}

#[test]
fn a_run_begun_with_builtin_1_resumes_with_it_and_gives_the_same_verdicts() {
    let folder = copy();
    let data = "--benchmark benchmark.jsonl --outputs outputs";
    let judge = |flags: &str| {
        let line = format!("judge {data} --battles run/verdicts.json --out now.json {flags}");
        let finished = opening(folder.path(), &line).succeeds();
        (finished, Verdicts::read(folder.path().join("now.json")).unwrap().verdicts)
    };
    let then = Verdicts::read(frozen("run/verdicts.json")).unwrap().verdicts;
    let (resumed, verdicts) = judge("--run run --format json");
    assert_eq!((&resumed.json()["counts"]["reused"], &verdicts), (&2.into(), &then));
    resumed.says("This run began with builtin:1");
    let scoring = format!("score {data} --judge builtin --run run --out scores.json");
    opening(folder.path(), &scoring).says("builtin (SigLIP + MiniLM, f32)");

    // Another processor may round otherwise, so a fresh run is compared within a tolerance.
    let (_, fresh) = judge("--run fresh --judge builtin:1");
    for (now, then) in fresh.iter().zip(&then) {
        assert_eq!((&now.judge, now.winner, &now.reason), (&then.judge, then.winner, &None));
        let [now, then] = [now, then].map(|verdict| verdict.probabilities.unwrap().to_array());
        assert!(now.iter().zip(then).all(|(x, y)| (x - y).abs() < 1e-4), "{now:?} {then:?}");
    }
}
