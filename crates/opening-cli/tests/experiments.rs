//! Experiments on the data in `../shared`, which take too long for every change.

mod common;

use common::{SHARED, opening};
use opening_data::{Benchmark, Content, Instance, Side, Verdicts};
use opening_judge::local::{BuiltinJudge, LocalOptions};
use opening_judge::{Judge, Pair};
use tempfile::tempdir;

const TEST_SPLIT: &str = "--benchmark {shared}/opening/OpenING-benchmark/test_data.jsonl";

#[test]
fn builtin_1_prefers_the_gold_text_to_another_instances() {
    let benchmark =
        Benchmark::read(format!("{SHARED}/opening/OpenING-benchmark/test_data.jsonl")).unwrap();
    let all = benchmark.instances();
    let judge = BuiltinJudge::load_version_1(&LocalOptions::default()).unwrap();
    let text = |steps: &[opening_data::StepRecord]| {
        steps.iter().fold(Content::default(), |all, step| all.then(&step.text, None))
    };
    // Five rivals an instance, at strides that are fixed, so the test needs no seed.
    let preferred = |is_rival: fn(&Instance, &Instance) -> bool| {
        let mut wins = 0;
        for (at, instance) in all.iter().enumerate() {
            let rivals: Vec<_> = all
                .iter()
                .filter(|other| other.id != instance.id && is_rival(instance, other))
                .collect();
            let (input, gold) = (text(&instance.input), text(&instance.gold));
            for round in 0..5 {
                let rival = text(&rivals[(5 * at + round) * 7919 % rivals.len()].gold);
                let winner = judge.judge_one(Pair::new(&input, &gold, &rival)).unwrap().winner;
                wins += usize::from(winner.side() == Some(Side::A));
            }
        }
        wins as f64 / (5 * all.len()) as f64
    };
    let (other_task, same_task) =
        (preferred(|x, y| x.task != y.task), preferred(|x, y| x.task == y.task));
    println!(
        "gold preferred: {other_task:.4} against another task, {same_task:.4} against the same"
    );
    assert!(other_task >= 0.95 && same_task >= 0.85);
}

#[test]
fn the_builtin_judge_picks_peoples_side_on_rated_images() {
    let folder = tempfile::tempdir().unwrap();
    let rated = "{shared}/rated-images";
    let line = format!(
        "judge --benchmark {rated}/benchmark.jsonl --outputs {rated}/outputs --battles {rated}/people.json --out ours.json"
    );
    opening(folder.path(), &line).succeeds();
    let ours = Verdicts::read(folder.path().join("ours.json")).unwrap().verdicts;
    let people = Verdicts::read(format!("{SHARED}/rated-images/people.json")).unwrap().verdicts;
    assert!(ours.iter().map(|v| &v.battle).eq(people.iter().map(|v| &v.battle)));
    let clear: Vec<_> =
        people.iter().zip(&ours).filter(|(people, _)| !people.winner.is_tie()).collect();
    let agreed =
        clear.iter().filter(|(people, ours)| people.winner.side() == ours.winner.side()).count();
    println!("people's side in {agreed} of {} clear battles", clear.len());
    assert!(clear.len() == 133 && agreed as f64 >= 0.77 * 133.0);
}

/// The experiment in `docs/measurements.md`.
#[test]
fn training_on_synthetic_pairs_beats_the_untrained_judge_on_held_out_tasks() {
    let folder = tempdir().unwrap();
    let line = format!(
        "train {TEST_SPLIT} --allow-test-split --synthetic 3 --split-by task --folds 4 \
        --out j.safetensors --format json"
    );
    let report = opening(folder.path(), &line).succeeds().json();
    let all = &report["held_out"][1];
    assert!(all["source"].is_null() && all["judge"] == "trained");
    assert!(all["gain"]["interval"]["low"].as_f64().unwrap() > 0.0, "{all}");
}
