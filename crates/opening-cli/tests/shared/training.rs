//! Exports for training.

use opening_data::Vist;
use tempfile::tempdir;

use crate::common::{SHARED, opening};

const TEST_SPLIT: &str = "--benchmark {shared}/opening/OpenING-benchmark/test_data.jsonl";

#[test]
fn the_vist_export_is_the_authors_apart_from_white_space() {
    let folder = tempdir().unwrap();
    let line = format!("export vist {TEST_SPLIT} --out .");
    opening(folder.path(), &line).fails_with("test split (2160,");
    opening(folder.path(), &format!("{line} --allow-test-split")).succeeds();

    let released = format!("{SHARED}/opening/traindata_MiniGPT-5");
    let [ours, theirs] = [folder.path(), released.as_ref()].map(|folder| {
        let files = ["val_cleaned.json", "val_image_mapping.json"].map(|name| folder.join(name));
        let mut vist = Vist::read(&files[0], &files[1]).unwrap();
        let steps = vist.stories.values_mut().flatten();
        steps.for_each(|step| step.caption.retain(|c| !c.is_whitespace()));
        vist
    });
    assert_eq!((ours.stories.len(), ours.images.len()), (2_160, 6_982));
    assert!(ours == theirs);
}

#[test]
fn the_released_votes_give_the_two_pairs_whose_answers_were_released() {
    let folder = tempdir().unwrap();
    let line = format!(
        "export judge {TEST_SPLIT} --outputs {{shared}}/opening/gen_outputs --allow-test-split \
        --votes {{shared}}/opening/Interleaved_Arena/judge_modelAB_results.json --out . --format json"
    );
    let summary = opening(folder.path(), &line).succeeds().json();
    assert_eq!([&summary["train"], &summary["missing_images"]], [2, 2]);
}
