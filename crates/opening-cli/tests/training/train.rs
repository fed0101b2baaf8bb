use std::fs;

use opening_data::{Verdicts, Winner};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::opening;
use crate::{DEMO, copy_answers, write_votes};

/// Version 1 of the built-in judge has these the other way round, so only training can get them
/// right.
const CONTRARY: [(&str, &str, Winner); 2] =
    [("wordy", "Human", Winner::A), ("hasty", "wordy", Winner::B)];

#[test]
fn a_trained_judge_learns_the_votes_and_loads() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    // A few votes would not outweigh the prior.
    write_votes(folder, &CONTRARY.repeat(6));
    copy_answers("wordy", &folder.join("augmented/off-topic_output"));
    let line = format!(
        "train {DEMO} --votes votes.json --augmented augmented --unseen Hasty --held-out 0.34 \
        --epochs 5 --batch 4 --learning-rate 0.15 --builtin 1 --out mine.safetensors --format json"
    );
    let report = opening(folder, &line).succeeds().json();
    assert_eq!(report["trained_on"], json!({"vote": 24, "augmented": 4}));
    assert_eq!(report["unseen_pairs"], 36);
    let rows = report["held_out"].as_array().unwrap();
    let votes = |judge: &str, models: &str| -> (Value, Value) {
        let row = rows.iter().find(|row| row["source"] == "vote" && row["judge"] == judge).unwrap();
        let rate = &row["agreement"][models]["force_divided"];
        (rate["rate"].clone(), rate["battles"].clone())
    };
    assert_eq!(votes("untrained", "seen"), (json!(0.0), json!(2)));
    assert_eq!(votes("without_augmented", "seen"), (json!(1.0), json!(2)));
    assert_eq!(votes("trained", "seen"), (json!(1.0), json!(2)));
    assert_eq!(votes("trained", "unseen").1, 2);

    let judge = format!("judge {DEMO} --battles votes.json --limit 1 --out v.json --judge");
    opening(folder, &format!("{judge} local:mine.safetensors")).succeeds();
    let verdict = &Verdicts::read(folder.join("v.json")).unwrap().verdicts[0];
    assert_eq!(verdict.winner, Winner::A);
    assert_eq!(verdict.judge.as_deref(), Some("mine (trained on SigLIP + MiniLM, f32)"));
    opening(folder, &format!("{judge} local:mine.safetensors --precision int8"))
        .fails_with("was trained in f32");

    let mut bytes = fs::read(folder.join("mine.safetensors")).unwrap();
    let key = br#"encoders\":\""#;
    let fingerprint = bytes.windows(key.len()).position(|found| found == key).unwrap() + key.len();
    bytes[fingerprint] = b'x';
    fs::write(folder.join("other.safetensors"), bytes).unwrap();
    opening(folder, &format!("{judge} local:other.safetensors")).fails_with("other encoders");
}

#[test]
fn training_starts_from_version_2_and_its_file_is_the_same_at_any_thread_count() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    // Version 2 prefers `hasty`, which has a picture.
    write_votes(folder, &[("wordy", "hasty", Winner::A)].repeat(6));
    let [one, two] = [1, 2].map(|threads| {
        let line = format!(
            "train {DEMO} --votes votes.json --folds 2 --learning-rate 0.15 --threads {threads} \
            --out j.safetensors --format json"
        );
        (opening(folder, &line).succeeds().json(), fs::read(folder.join("j.safetensors")).unwrap())
    });
    assert!(one == two, "{:#}", one.0);
    let gains =
        one.0["held_out"].as_array().unwrap().iter().map(|row| row["gain"]["value"].as_f64());
    assert!(gains.flatten().any(|gain| gain >= 0.5), "{:#}", one.0);

    let line = format!(
        "judge {DEMO} --battles votes.json --limit 1 --out v.json --judge local:j.safetensors"
    );
    opening(folder, &line).succeeds().says("j (trained on builtin:2, int8)");
}

#[test]
fn what_cannot_work_is_refused_before_embedding() {
    let folder = tempdir().unwrap();
    write_votes(folder.path(), &CONTRARY);
    for (flags, message) in [
        ("--out judge.bin", "must end in .safetensors"),
        ("--out j.safetensors --unseen wordi", "did you mean \"wordy\""),
        ("--out j.safetensors --unseen wordy", "no pair to train on"),
        ("--out j.safetensors --folds 7", "7 folds"),
    ] {
        let finished = opening(folder.path(), &format!("train {DEMO} --votes votes.json {flags}"));
        assert!(!finished.fails_with(message).stderr.contains("embedding"));
    }
}
