//! The commands that need no model, run as a user would.

mod audit;
mod claims;
#[path = "../common/mod.rs"]
mod common;
mod forfeits;
mod inputs;
#[cfg(target_os = "linux")]
mod limits;
mod rank;
mod research;
mod sample;
mod tables;

use serde_json::json;
use tempfile::TempDir;

/// A folder of verdict files, each from `INSTANCE A B WINNER [RATER]` separated by commas.
fn folder_with(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let record = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        json!({
            "data_id": words[0],
            "model_A": {"id": "0", "name": words[1]},
            "model_B": {"id": "0", "name": words[2]},
            "winner": (words[3] != "null").then_some(words[3]),
            "judge": words.get(4),
        })
    };
    for (name, votes) in files {
        let records: Vec<_> = votes.split_terminator(',').map(record).collect();
        opening_data::write_json(folder.path().join(name), &records).unwrap();
    }
    folder
}
