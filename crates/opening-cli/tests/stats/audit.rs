use opening_data::{Verdicts, Winner, read_battles};
use serde_json::json;

use crate::common::opening;
use crate::folder_with;

const PANEL: &str =
    "0101001 careful wordy A x, 0101001 wordy careful B y, 0101001 careful wordy B z,
    0201001 hasty careful B x, 0201001 hasty careful B y, 0201002 hasty wordy A x";
const FIRST: &str = "0101001 careful wordy A, 0201001 hasty careful A, 0201002 hasty wordy A,
    0201003 hasty wordy A";

#[test]
fn raters_gives_coefficients_majorities_and_a_sample() {
    let folder = folder_with(&[("v.json", PANEL)]);
    let line = "raters v.json --majority m.json --draw 2 --out again.json --format json";
    let found = opening(folder.path(), line).succeeds().json();
    assert_eq!((&found["votes"], &found["battles_with_several"]), (&json!(6), &json!(2)));
    assert!((found["krippendorff_alpha"].as_f64().unwrap() - 1.0 / 3.0).abs() < 1e-12);
    assert_eq!(found["raters"][2]["agreement"]["with_ties"]["rate"], 0.0);
    let majority = Verdicts::read(folder.path().join("m.json")).unwrap().verdicts;
    assert_eq!(
        Vec::from_iter(majority.iter().map(|v| v.winner)),
        [Winner::A, Winner::B, Winner::A]
    );
    assert_eq!(read_battles(folder.path().join("again.json")).unwrap().len(), 2);
    opening(folder.path(), "raters v.json --majority v.json").fails_with("this is an input");
}

#[test]
fn each_file_without_raters_is_one_rater() {
    let folder = folder_with(&[("one/v.json", FIRST), ("two/v.json", FIRST)]);
    let raters =
        |files| opening(folder.path(), &format!("raters {files} --format json")).succeeds();
    assert_eq!(raters("one/v.json two/v.json").json()["agreement"], 1.0);
    let alone = raters("one/v.json");
    assert!(alone.json()["krippendorff_alpha"].is_null() && alone.stderr.contains("two raters"));
}

#[test]
fn audit_measures_biases_with_the_answers_at_hand() {
    let folder = folder_with(&[("p.json", PANEL), ("j.json", FIRST), ("x.json", "9 a b A")]);
    let answers = "--benchmark {demo}/benchmark.jsonl --outputs {demo}/outputs";
    let line = format!("audit p.json j.json p.json {answers}");
    let found = opening(folder.path(), &format!("{line} --format json")).succeeds().json();
    let judge = &found["judges"][0];
    assert_eq!(judge["agreement"]["force_divided"]["rate"], 2.0 / 3.0);
    assert_eq!(judge["side_bias"]["judge"]["value"], 1.0);
    assert_eq!(judge["image_bias"]["people"]["value"], 1.0);
    assert_eq!(judge["length_bias"]["battles"], 3);
    assert!(judge["topics"][1]["name"].is_string());
    assert_eq!(found["comparisons"][0]["only_second"], 1);
    assert!(opening(folder.path(), &line).succeeds().stdout.contains("with more text"));
    opening(folder.path(), "audit p.json x.json").fails_with("people and x.json share no battle");

    let line = format!("rank p.json --control length,images {answers} --format json");
    assert_eq!(opening(folder.path(), &line).succeeds().json()["controls"][1]["control"], "images");
}

#[test]
fn correct_uses_every_judged_battle() {
    let folder = folder_with(&[("p.json", PANEL), ("j.json", FIRST)]);
    let found = opening(folder.path(), "correct p.json j.json --format json").succeeds().json();
    assert_eq!((&found["battles"], &found["voted"]), (&json!(4), &json!(3)));
    assert_eq!(found["models"][0]["win_rate"]["force_divided"], 1.0);
    assert_eq!(found["models"][0]["judge"]["force_divided"], 0.5);
}

#[test]
fn compare_and_correlate_take_votes_or_scores() {
    let folder = folder_with(&[("v.json", "1 a b A, 2 b c A, 3 a c A")]);
    let criterion_scores =
        [("a", "1", 9), ("a", "2", 7), ("b", "1", 2), ("b", "2", 4), ("c", "1", 5)];
    let scores = criterion_scores.map(|(name, id, wit)| {
        json!({"data_id": id, "model": name, "score": {"Wit": {"Score": wit}, "Pace": {"Score": 5}}})
    });
    opening_data::write_json(folder.path().join("s.json"), &scores).unwrap();
    let run = |line| opening(folder.path(), &format!("{line} --format json"));

    let lead = |line| run(line).succeeds().json()["comparisons"][0]["difference"]["value"].clone();
    assert_eq!(lead("compare v.json"), 0.5);
    assert_eq!(lead("compare s.json"), 2.5);
    assert_eq!(lead("compare s.json --criterion wit"), 5.0);
    run("compare s.json --criterion charm").fails_with("there are Pace, Wit");
    run("compare s.json v.json").fails_with("cannot be pooled");

    assert_eq!(run("correlate v.json s.json").succeeds().json()["models"]["spearman"], 0.5);
    let both = run("correlate s.json s.json").succeeds().json();
    assert_eq!((&both["answers"]["items"], &both["answers"]["kendall"]), (&json!(5), &json!(1.0)));
}

#[test]
fn a_small_p_value_is_never_shown_as_zero() {
    let always = |winner| Vec::from_iter((1..=60).map(|id| format!("{id} a b {winner}"))).join(",");
    let folder = folder_with(&[("p.json", &always("A")), ("j.json", &always("B"))]);
    let shown = opening(folder.path(), "audit p.json j.json p.json").succeeds().stdout;
    assert!(shown.contains("< 0.0001") && !shown.contains(" 0.0000"), "{shown}");
}
