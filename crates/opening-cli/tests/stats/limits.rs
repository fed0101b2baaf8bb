//! Input past a limit is refused by name, within a gibibyte of memory.

use std::path::Path;
use std::process::Command;

use crate::common::{DEMO, Finished, write_questions};

fn within_a_gibibyte(folder: &Path, line: &str) -> Finished {
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"ulimit -v 1048576 && exec "$@""#, "sh", env!("CARGO_BIN_EXE_opening")]);
    // Each thread reserves address space, and machines differ in how many they start.
    shell.env("RAYON_NUM_THREADS", "2").current_dir(folder);
    Finished::of(shell.args(line.replace("{demo}", DEMO).split(' ')))
}

#[test]
fn an_enormous_row_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    // The parser keeps eight bytes for each cell, so the commas would take 800 MiB.
    for (filler, mebibytes) in [("x", 20), (",", 100)] {
        let sheet = format!("model_a,model_b,winner\nx,y,{}\n", filler.repeat(mebibytes << 20));
        std::fs::write(folder.path().join("v.csv"), sheet).unwrap();
        within_a_gibibyte(folder.path(), "rank v.csv").fails_with("limit of");
    }
}

#[test]
fn too_many_battles_or_models_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    write_questions(folder.path(), 2_160);
    let models = Vec::from_iter((0..500).map(|number| format!("m{number}"))).join(",");
    let line = format!("sample --benchmark questions.jsonl --models {models} --out b.json");
    for pairing in ["--all-pairs", "--per-instance 100000"] {
        within_a_gibibyte(folder.path(), &format!("{line} {pairing}"))
            .fails_with("over the limit of 2000000");
    }

    let chain = String::from_iter((0..20_000).map(|n| format!("{n},m{n},m{},model_a\n", n + 1)));
    let sheet = format!("question_id,model_a,model_b,winner\n{chain}");
    std::fs::write(folder.path().join("v.csv"), sheet).unwrap();
    within_a_gibibyte(folder.path(), "compare v.csv").fails_with("limit of 500");
    for line in ["rank v.csv", "audit v.csv v.csv", "correct v.csv v.csv"] {
        within_a_gibibyte(folder.path(), line).fails_with("limit of 10000");
    }
}
