//! The queue under `AsyncJudge`. A gate holds the judge, so that no test depends on timing.

use std::pin::Pin;
use std::sync::{Arc, Mutex, mpsc};

use futures_lite::future::{block_on, poll_once};
use opening_data::Content;
use opening_judge::reward::{Group, RewardError, batch_rewards};
use opening_judge::{AsyncJudge, Capacity, ErrorKind, FnScorer, Identity, Judge, JudgeError};
use opening_judge::{Judgement, Pair, RandomJudge, ScorerJudge};

/// Reports each batch's inputs, and then waits until the gate is dropped. The longer answer wins.
struct Gated {
    batches: mpsc::Sender<Vec<String>>,
    gate: Mutex<mpsc::Receiver<()>>,
    batch: usize,
}

impl Judge for Gated {
    fn identity(&self) -> Identity {
        Identity::new("gated")
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        let text = |content: &Content| content.steps[0].text.clone();
        self.batches.send(pairs.iter().map(|pair| text(pair.input)).collect()).unwrap();
        _ = self.gate.lock().unwrap().recv();
        let decide = |pair: &Pair<'_>| match text(pair.input).as_str() {
            "panic" => panic!("a fault in the judge"),
            "fatal" => Err(JudgeError::new(ErrorKind::Fatal, "wrong key")),
            _ => Ok(text(pair.a).len().cmp(&text(pair.b).len()).into()),
        };
        pairs.iter().map(decide).collect()
    }

    fn capacity(&self) -> Capacity {
        Capacity::new(self.batch, 1)
    }
}

type Call = Pin<Box<dyn Future<Output = Vec<Result<Judgement, JudgeError>>>>>;

/// Submits so many pairs, whose input is `name`.
fn start(judge: &AsyncJudge, name: &str, count: usize) -> Call {
    let (judge, pairs) = (judge.clone(), vec![[name, "long", "no"].map(Content::text); count]);
    let mut call: Call = Box::pin(async move { judge.judge_all(pairs).await });
    assert!(block_on(poll_once(&mut call)).is_none());
    call
}

/// A judge that is busy with a first call until the gate is dropped, and its later batches.
fn busy(
    batch: usize,
    places: usize,
) -> (AsyncJudge, Call, mpsc::Sender<()>, mpsc::Receiver<Vec<String>>) {
    let ((batches, seen), (gate, waiting)) = (mpsc::channel(), mpsc::channel());
    let gated = Gated { batches, gate: Mutex::new(waiting), batch };
    let judge = AsyncJudge::with_places(gated, places.try_into().unwrap());
    let first = start(&judge, "first", 1);
    assert_eq!(seen.recv().unwrap(), ["first"]);
    (judge, first, gate, seen)
}

#[test]
fn one_batch_holds_several_callers_and_a_panic_fails_only_its_own() {
    let (judge, _first, gate, seen) = busy(4, 9);
    let calls = ["x", "panic", "y"].map(|name| start(&judge, name, 1));
    drop(gate);
    assert_eq!(calls.map(|call| block_on(call)[0].is_ok()), [true, false, true]);
    assert_eq!(seen.recv().unwrap(), ["x", "panic", "y"]);
}

#[test]
fn a_small_request_passes_the_many_of_a_greedy_client() {
    let (judge, _first, gate, seen) = busy(1, 99);
    let greedy = judge.for_client("greedy");
    let many = Vec::from_iter((0..20).map(|_| start(&greedy, "greedy", 10)));
    let small = start(&judge, "small", 1);
    drop(gate);
    assert!(many.into_iter().chain([small]).flat_map(block_on).all(|result| result.is_ok()));
    assert_eq!(seen.try_iter().position(|batch| batch == ["small"]), Some(8));
}

#[test]
fn the_work_of_a_caller_who_has_gone_or_has_met_a_fatal_error_is_dropped() {
    let (judge, _first, gate, seen) = busy(1, 9);
    let [gone, fatal, staying] = ["gone", "fatal", "staying"].map(|name| start(&judge, name, 3));
    drop((gone, gate));
    assert!(block_on(fatal).into_iter().all(|result| result.unwrap_err().cause == "wrong key"));
    assert!(block_on(staying).iter().all(Result::is_ok));
    assert_eq!(
        Vec::from_iter(seen.try_iter().flatten()),
        ["fatal", "staying", "staying", "staying"]
    );
    let stats = judge.stats();
    assert_eq!((stats.dropped, stats.succeeded, stats.waiting, stats.last_fatal), (5, 4, 0, None));
}

#[test]
fn a_call_waits_outside_a_full_queue() {
    let (judge, first, gate, _seen) = busy(1, 1);
    assert!(judge.try_reserve().is_none());
    let second = start(&judge, "second", 5);
    assert_eq!(judge.stats().waiting, 0);
    drop(gate);
    assert_eq!([first, second].map(|call| block_on(call).len()), [1, 5]);
    assert!(judge.try_reserve().is_some());
}

#[test]
fn many_threads_get_the_rewards_that_each_would_get_alone() {
    let judge = AsyncJudge::new(RandomJudge::new(3)).unwrap();
    std::thread::scope(|scope| {
        for caller in 0..16 {
            let judge = &judge;
            scope.spawn(move || {
                let input = Content::text(format!("question {caller}"));
                let answers = ["a", "b", "c", "d"].map(Content::text);
                let group = Group::new(&input, &answers);
                let groups = [group, group.against(&answers[0])];
                assert_eq!(
                    block_on(judge.rewards(&groups)),
                    batch_rewards(&RandomJudge::new(3), &groups)
                );
            });
        }
    });
    assert!(matches!(block_on(judge.scores(&[])), Err(RewardError::NotPointwise(_))));
}

#[test]
fn a_pointwise_judge_is_asked_once_for_each_candidate_however_many_threads_it_has() {
    let asked = Arc::new(Mutex::new(0));
    let counter = Arc::clone(&asked);
    let length = FnScorer::new("length", move |one| {
        *counter.lock().unwrap() += 1;
        one.answer.steps[0].text.len() as f64
    });
    let judge = AsyncJudge::new(ScorerJudge::new(length.with_capacity(Capacity::new(1, 16))));
    let (judge, input) = (judge.unwrap(), Content::text("?"));
    let answers = Vec::from_iter((1..=9).map(|length| Content::text("x".repeat(length))));
    let earned = block_on(judge.rewards(&[Group::new(&input, &answers)])).unwrap().remove(0);
    assert_eq!(earned.values().unwrap(), Vec::from_iter((0..9).map(|wins| f64::from(wins) / 8.0)));
    assert_eq!((*asked.lock().unwrap(), judge.stats().succeeded), (9, 9));
    assert_eq!(earned.signals[2].as_ref().unwrap()["Overall"], 3.0);
}
