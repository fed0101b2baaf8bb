//! The released files read, and write back as they were.

use std::path::{Path, PathBuf};

use opening_data::{Benchmark, Roster, Scores, Verdicts, Vist, read_battles, write_json};
use serde_json::Value;

fn released(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/opening").join(name)
}

fn records(path: &Path) -> Vec<Value> {
    let text = std::fs::read_to_string(path).unwrap();
    let values = serde_json::Deserializer::from_str(&text).into_iter();
    let mut values: Vec<Value> = values.map(Result::unwrap).collect();
    values.iter_mut().for_each(trim_justifications);
    values
}

/// Reading trims them, and two released justifications have a space at an end.
fn trim_justifications(value: &mut Value) {
    if let Some(Value::String(text)) = value.get_mut("Justification") {
        *text = text.trim().into();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(trim_justifications),
        Value::Object(fields) => fields.values_mut().for_each(trim_justifications),
        _ => {}
    }
}

fn assert_round_trip(name: &str, copy: impl FnOnce(&Path, &Path) -> opening_data::Result<()>) {
    let folder = tempfile::tempdir().unwrap();
    let (original, written) = (released(name), folder.path().join("copy"));
    copy(&original, &written).unwrap();
    assert!(records(&original) == records(&written), "{name} changed");
}

#[test]
fn every_kind_of_record_is_written_as_the_reference_scripts_read_it() {
    assert_round_trip("OpenING-benchmark/test_data.jsonl", |from, to| {
        Benchmark::new(to, Benchmark::read(from)?.instances().to_vec())?.write()
    });
    let arena = |name| format!("Interleaved_Arena/{name}.json");
    assert_round_trip(&arena("baseline_models_new"), |from, to| Roster::read(from)?.write(to));
    assert_round_trip(&arena("data_instance_modelAB"), |from, to| {
        write_json(to, &read_battles(from)?)
    });
    assert_round_trip(&arena("judge_modelAB_results"), |from, to| {
        write_json(to, &Verdicts::read(from)?.verdicts)
    });
    assert_round_trip(&arena("gpt-score_results"), |from, to| {
        // Reading recognises the rubric, which the released file does not name.
        let mut scores = Scores::read(from, None)?.scores;
        assert!(scores.iter_mut().all(|score| score.rubric.take().is_some()));
        write_json(to, &scores)
    });
    assert_round_trip("traindata_MiniGPT-5/val_cleaned.json", |from, to| {
        Vist::read(from, from.with_file_name("val_image_mapping.json"))?
            .write(to, to.with_extension("map"))
    });
}

#[test]
fn topics_and_tasks_are_keyed_by_id() {
    let benchmark = Benchmark::read(released("OpenING-Benchmark/test_data.jsonl")).unwrap();
    let (topics, tasks) = (benchmark.topic_names(), benchmark.task_names());
    assert_eq!((benchmark.instances().len(), topics.len(), tasks.len()), (2160, 23, 56));
    assert_eq!(topics[&2], "Multimodal Report Generation");
}
