//! The local judges.

use opening_data::Verdicts;

use crate::common::{SHARED, opening};

const HELD_OUT: [&str; 2] = ["asp-0209", "asp-0278"];
const REAL_BATTLES: &str = "judge --benchmark {shared}/opening/OpenING-benchmark/test_data.jsonl \
    --outputs {shared}/opening/gen_outputs --out verdicts.json \
    --battles {shared}/opening/tutorials/sampled_modelAB_PK_Pairs.json";

#[test]
fn the_two_real_battles_are_judged_and_their_input_images_are_missed() {
    let folder = tempfile::tempdir().unwrap();
    let judged = opening(folder.path(), REAL_BATTLES).succeeds();
    assert!(judged.stdout.contains("Input images are missing: 4"), "{}", judged.stdout);
    let verdicts = Verdicts::read(folder.path().join("verdicts.json")).unwrap().verdicts;
    let notes = verdicts.iter().map(|verdict| verdict.notes.concat());
    assert!(notes.eq(["the input is missing 3 images", "the input is missing 1 image"]));
}

#[test]
fn smolvlm_gives_the_label_probabilities_of_transformers() {
    let folder = tempfile::tempdir().unwrap();
    let line =
        format!("{REAL_BATTLES} --judge local:HuggingFaceTB/SmolVLM-256M-Instruct --precision f32");
    opening(folder.path(), &line).succeeds();
    let verdicts = Verdicts::read(folder.path().join("verdicts.json")).unwrap().verdicts;
    let golden =
        std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/golden/smolvlm.json"));
    let golden: Vec<serde_json::Value> = serde_json::from_slice(&golden.unwrap()).unwrap();
    assert_eq!((verdicts.len(), golden.len()), (2, 2));
    for (verdict, case) in verdicts.iter().zip(golden) {
        let theirs: [f64; 4] = serde_json::from_value(case["labels"].clone()).unwrap();
        let theirs = theirs.map(|chance| chance / theirs.iter().sum::<f64>());
        let ours = verdict.probabilities.unwrap().to_array();
        println!("{ours:.4?} against {theirs:.4?}");
        assert!(ours.iter().zip(theirs).all(|(x, y)| (x - y).abs() <= 0.02));
    }
}

/// The full exam is in `tools/builtin-judge`. These two books are among those that the fit never
/// saw.
#[test]
fn the_builtin_judge_passes_a_small_exam() {
    let folder = tempfile::tempdir().unwrap();
    let stories = format!("{SHARED}/exam/stories");
    let books = std::fs::read_to_string(format!("{stories}/gold.jsonl")).unwrap();
    let is_held_out = |line: &&str| HELD_OUT.iter().any(|id| line.contains(&format!("\"{id}\"")));
    let books = Vec::from_iter(books.lines().filter(is_held_out)).join("\n");
    std::fs::write(
        folder.path().join("books.jsonl"),
        books.replace("images/", &format!("{stories}/images/")),
    )
    .unwrap();

    let kinds = "hack,one_step,half_steps,swapped_pictures,white_space,list_marks";
    let line =
        format!("exam --benchmark books.jsonl --allow-outside --kinds {kinds} --format json");
    let results = opening(folder.path(), &line).succeeds().says("It may serve as a reward").json();
    let probes = results["probes"].as_array().unwrap();
    assert_eq!(probes.len(), 16);
    assert!(
        probes.iter().all(|probe| probe["passed"] == true && probe["cases"] == 2),
        "{results:#}"
    );
}
