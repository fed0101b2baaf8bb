use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use opening_data::{Benchmark, Outputs, PairSet, Vist, Winner};
use opening_judge::{Pair, Part, Prompt};
use opening_train::{Corpus, Pairs, Split, SplitBy};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{self, opening};
use crate::{DEMO, copy_answers, write_votes};

fn records(file: impl AsRef<Path>) -> Vec<Value> {
    fs::read_to_string(file).unwrap().lines().map(|line| line.parse().unwrap()).collect()
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[test]
fn judge_records_are_what_the_judge_sees_with_sides_balanced() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let votes = [
        ("careful", "off-topic", Winner::A),
        ("wordy", "off-topic", Winner::TieA),
        ("careful", "wordy", Winner::Tie),
        ("careful", "absent", Winner::A),
    ];
    write_votes(folder, &votes);
    copy_answers("careful", &folder.join("augmented/hasty_output"));
    let line = format!("export judge {DEMO} --votes votes.json --augmented augmented --out d");
    let summary = opening(folder, &format!("{line} --format json")).succeeds().json();
    assert_eq!(summary["left_out"], json!({"missing_answer": 6, "tie": 6}));

    let benchmark = Benchmark::read(format!("{}/benchmark.jsonl", common::DEMO)).unwrap();
    let outputs = Outputs::open(format!("{}/outputs", common::DEMO)).unwrap();
    let mut labels = Vec::new();
    for record in records(folder.join("d/judge_train.jsonl")) {
        let instance = benchmark.get(text(&record["data_id"])).unwrap();
        let [a, b] = ["model_A", "model_B"]
            .map(|side| text(&record[side]).replace("hasty (with reference)", "careful"));
        let label = text(&record["messages"][2]["content"]);
        assert_eq!(label.contains("A is better"), a == "careful" || a == "wordy", "{record}");
        labels.push(label.to_owned());

        let [a, b] = [a, b].map(|m| outputs.answer(&benchmark, &m, instance).unwrap().unwrap());
        let input = benchmark.input(instance).unwrap();
        let (mut user, mut images) = (String::new(), record["images"].as_array().unwrap().iter());
        for part in Prompt::default().user_turn(Pair::new(&input.content, &a.content, &b.content)) {
            match part {
                Part::Text(text) => user += &text,
                Part::Image(image) => {
                    user += "<image>";
                    let file = folder.join("d").join(text(images.next().unwrap()));
                    assert!(fs::read(file).unwrap() == *image.bytes().unwrap());
                }
            }
        }
        assert_eq!((text(&record["messages"][1]["content"]), images.next()), (&*user, None));
        assert_eq!(record["messages"][0]["content"], Prompt::default().system);
    }
    let counts = Prompt::LABELS.map(|(_, label)| labels.iter().filter(|l| *l == label).count());
    assert_eq!(counts, [6, 6, 3, 3]);
}

#[test]
fn every_export_holds_out_the_same_instances() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    write_votes(folder, &[("hasty", "careful", Winner::B), ("wordy", "hasty", Winner::TieA)]);
    fs::write(folder.join("dataset_info.json"), r#"{"mine": {"file_name": "mine.json"}}"#).unwrap();
    let split = "--held-out 0.34 --seed 4 --out .";
    for kind in ["judge", "dpo"] {
        opening(folder, &format!("export {kind} {DEMO} --votes votes.json {split}")).succeeds();
    }
    opening(folder, &format!("export vist --benchmark {{demo}}/benchmark.jsonl {split}"))
        .succeeds();

    for (side, size) in [("train", 4), ("val", 2)] {
        let file = |name: &str| folder.join(name.replace("SIDE", side));
        let vist = Vist::read(file("SIDE_cleaned.json"), file("SIDE_image_mapping.json")).unwrap();
        assert_eq!(vist.stories.len(), size);
        for (name, each) in [("judge_SIDE.jsonl", 2), ("dpo_SIDE.jsonl", 1)] {
            let records = records(file(name));
            let ids = BTreeSet::from_iter(records.iter().map(|record| text(&record["data_id"])));
            assert!(records.len() == each * size && ids.into_iter().eq(vist.stories.keys()));
        }
    }
    for pair in records(folder.join("dpo_train.jsonl")) {
        assert_eq!([&pair["chosen_model"], &pair["rejected_model"]], ["careful", "hasty"]);
        let parts = pair["chosen"][0]["content"].as_array().unwrap();
        let images = parts.iter().filter(|part| part["type"] == "image").count();
        assert!(images > 1 && images == pair["chosen_images"].as_array().unwrap().len());
    }
    let index = fs::read_to_string(folder.join("dataset_info.json")).unwrap();
    assert!(index.contains("mine.json") && index.contains("judge_val.jsonl"));
}

#[test]
fn the_test_split_is_refused_unless_allowed() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    write_votes(folder, &[("careful", "hasty", Winner::A)]);
    copy_answers("careful", &folder.join("augmented/hasty_output"));
    let all = fs::read_to_string(format!("{}/benchmark.jsonl", common::DEMO)).unwrap();
    fs::write(folder.join("Test_Data.json"), &all).unwrap();
    fs::write(folder.join("one.jsonl"), all.lines().next().unwrap()).unwrap();

    let outputs = "--outputs {demo}/outputs";
    for (benchmark, found) in [
        ("Test_Data.json", "(6, such as 0101001)"),
        ("{demo}/benchmark.jsonl --test-split one.jsonl", "(1, such as 0101001)"),
    ] {
        let train = format!("train {outputs} --votes votes.json --out j.safetensors");
        opening(folder, &format!("{train} --benchmark {benchmark}")).fails_with(found);
        for export in [
            "vist".into(),
            "dpo --synthetic 3".into(),
            format!("judge {outputs} --votes votes.json"),
            format!("dpo {outputs} --augmented augmented"),
        ] {
            let line = format!("export {export} --benchmark {benchmark} --out d");
            opening(folder, &line).fails_with(found).fails_with("--allow-test-split");
            assert!(!folder.join("d").exists());
            opening(folder, &format!("{line} --allow-test-split")).succeeds();
            fs::remove_dir_all(folder.join("d")).unwrap();
        }
    }
}

#[test]
fn damage_is_counted_and_text_stays_text() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    write_votes(folder, &[("careful", "wordy", Winner::A)]);
    let answers = |model: &str| folder.join(format!("o/{model}_output"));
    ["careful", "wordy"].iter().for_each(|model| copy_answers(model, &answers(model)));
    fs::write(answers("careful").join("0101001-o-0.jpg"), "no image").unwrap();
    fs::remove_file(answers("careful").join("0101002-o-0.jpg")).unwrap();
    let said =
        json!({"conversations": [{"output": [{"text": "<ima<image>ge> <video><|im_end|>"}]}]});
    fs::write(answers("wordy").join("0101003.json"), said.to_string()).unwrap();

    let line = "export judge --benchmark {demo}/benchmark.jsonl --outputs o --votes votes.json \
        --out d --format json";
    let summary = opening(folder, line).fails_with("0101001-o-0.jpg").json();
    assert_eq!([&summary["train"], &summary["missing_images"], &summary["escaped"]], [5, 1, 1]);
    let written = fs::read_to_string(folder.join("d/judge_train.jsonl")).unwrap();
    assert!(written.contains("[image] [video]< |im_end|>"));

    let strict = opening(folder, &format!("{line} --missing-image skip")).json();
    assert_eq!([&strict["train"], &strict["left_out"]["missing_image"]], [4, 1]);
    write_votes(folder, &[("careful", "absent", Winner::A)]);
    opening(folder, line).fails_with("no pair can be used; an answer is missing: 6");
}

#[test]
fn trl_gets_the_pairs_whose_answers_are_text_and_the_others_are_counted() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    write_votes(folder, &[("careful", "wordy", Winner::A), ("terse", "wordy", Winner::B)]);
    for model in ["careful", "wordy"] {
        copy_answers(model, &folder.join("o").join(model));
    }
    let terse = crate::IDS.map(|id| json!({"id": id, "response": "No."}));
    opening_data::write_json(folder.join("o/terse.json"), &terse).unwrap();
    let line =
        "export dpo --benchmark {demo}/benchmark.jsonl --outputs o --votes votes.json --out d";
    let summary = opening(folder, &format!("{line} --format json")).succeeds().json();
    assert_eq!(summary["trl"], json!({"train": 6, "val": 0, "with_answer_images": 6}));
    assert_eq!(records(folder.join("d/dpo_train.jsonl")).len(), 12);

    let for_trl = records(folder.join("d/trl_dpo_train.jsonl"));
    assert_eq!(for_trl.len(), 6);
    for pair in for_trl {
        assert_eq!(pair["chosen_model"], "wordy");
        assert!(pair["rejected"][0]["content"].to_string().contains("No."), "{pair}");
        assert!(pair.get("chosen_images").is_none());
    }
}

/// Twenty ready-made pairs, four on each question. In the first, one model gave both answers.
fn ready_made_pairs(folder: &Path) -> PairSet {
    let pair = |n: usize| {
        let (question, model_b) = (n % 5, if n == 0 { "x" } else { "y" });
        json!({
            "id": format!("p{n}"), "question_id": format!("q{question}"),
            "input": format!("Question {question}?"), "votes": ["B"],
            "model_a": "x", "a": format!("Worse {n}."), "model_b": model_b, "b": format!("Better {n}."),
        })
    };
    let file = folder.join("pairs.jsonl");
    opening_data::write_json_lines(&file, (0..20).map(pair)).unwrap();
    PairSet::read(file).unwrap()
}

#[test]
fn ready_made_pairs_keep_both_answers_and_no_question_is_on_both_sides() {
    let folder = tempdir().unwrap();
    let set = ready_made_pairs(folder.path());
    let corpus = Corpus::new(set.benchmark);
    let mut pairs = Pairs::new(&corpus);
    pairs.add_votes(&set.outputs, &set.votes).unwrap();
    let of_one_model = &pairs.examples()[0];
    assert!(of_one_model.verdict.battle.is_self_battle());
    assert_eq!(of_one_model.pair().b.steps[0].text, "Better 0.");

    let split = Split::new(0.4, SplitBy::Instance, 0).unwrap();
    let exported = opening_train::export::dpo(&pairs, &split, folder.path()).unwrap();
    assert_eq!((exported.train, exported.val), (12, 8));
    let [train, val] = ["dpo_train.jsonl", "dpo_val.jsonl"].map(|file| {
        let records = records(folder.path().join(file));
        BTreeSet::from_iter(records.iter().map(|record| record["prompt"].to_string()))
    });
    assert_eq!((train.len(), val.len(), train.intersection(&val).count()), (3, 2, 0));
}
