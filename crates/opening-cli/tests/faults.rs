//! Input past the limits, a full disk, Ctrl-C and a second process.

#![cfg(unix)]

mod common;

use std::fs::{self, File};
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Mutex, mpsc};

use common::{Finished, command, opening};
use opening_openai::mock::{Mock, Response};
use serde_json::{Value, json};

const EVAL: &str = "eval --benchmark {demo}/benchmark.jsonl --outputs {demo}/outputs --all-pairs \
    --format json --no-report";

/// Runs `opening LINE` after `prelude`, which is for the shell.
fn after(prelude: &str, folder: &Path, line: &str) -> Finished {
    let inner = command(folder, line);
    let mut shell = Command::new("sh");
    shell.current_dir(folder).args(["-c", &format!("{prelude}; exec \"$@\""), "sh"]);
    Finished::of(shell.arg(inner.get_program()).args(inner.get_args()))
}

fn with_input(steps: Value) -> String {
    json!({"total_uid": "0101001", "conversations": [{"input": steps}]}).to_string()
}

#[test]
fn input_past_a_limit_is_refused_within_200_mib() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    let refused = |line: &str, cause: &str| {
        let finished = after("ulimit -d 204800", folder.path(), line);
        assert_eq!(finished.code, Some(1), "{finished:?}");
        assert!((finished.stdout + &finished.stderr).contains(cause), "{line} lacks {cause:?}");
    };
    let hollow = |name: &str, start: &[u8], bytes: u64| {
        fs::write(path(name), start).unwrap();
        File::options().write(true).open(path(name)).unwrap().set_len(bytes).unwrap();
    };

    for (start, gib, cause) in
        [(0, 5, "limit of 4096 MiB"), (0, 3, "binary file"), (8192, 3, "out of memory")]
    {
        hollow("huge", &vec![b' '; start], gib << 30);
        refused("rank huge", cause);
    }
    refused("rank /dev/zero", "binary file");
    let nested = |levels| format!(r#"{{"a": {}{}}}"#, "[".repeat(levels), "]".repeat(levels));
    for (text, cause) in [
        (nested(200), "limit of 128 levels"),
        (nested(20 << 20), "limit of 16 MiB"),
        (with_input(json!([{"text": "a".repeat(17 << 20)}])), "limit of 16 MiB"),
        (with_input(vec![json!({"text": "a"}); 1_001].into()), "limit of 1000 steps"),
        ("{\"a\":\n".repeat(200_000), "cut off"),
    ] {
        fs::write(path("b.json"), text).unwrap();
        refused("check --benchmark b.json", cause);
    }
    fs::write(path("v.json"), format!("[{}]", "[],".repeat(20 << 20))).unwrap();
    refused("rank v.json", "record 1");
    refused("sample --benchmark v.json --models a,b --out out.json", "record 1");
    refused("scores v.json", "record 1");
    refused("check --benchmark v.json", "record 1");

    fs::write(path("b.json"), with_input(json!([{"text": "?", "image": "image"}]))).unwrap();
    hollow("image", b"BM", 300 << 20);
    refused("check --benchmark b.json", "limit of 256 MiB");
    let side = 20_000_u32.to_le_bytes();
    let header: [&[u8]; 6] =
        [b"BM\0\0\0\0\0\0\0\0\x36\0\0\0", b"\x28\0\0\0", &side, &side, b"\x01\0\x18\0", &[0; 24]];
    fs::write(path("image"), header.concat()).unwrap();
    refused("check --benchmark b.json", "20000×20000 is not within");
}

#[test]
fn a_full_disk_stops_a_run_and_keeps_what_was_finished() {
    let folder = tempfile::tempdir().unwrap();
    let eval = |run: &str| format!("{EVAL} --judge random --run {run}");
    // Past this size a write fails, as it does on a full disk.
    let full = |kib: usize| format!("trap '' XFSZ; ulimit -f {}", 2 * kib);
    let whole = opening(folder.path(), &eval("whole")).succeeds().json();

    after(&full(160), folder.path(), &eval("cut")).fails_with("cut/store.sqlite: ");
    let resumed = opening(folder.path(), &eval("cut")).succeeds().json();
    assert_eq!(resumed["models"], whole["models"]);
    assert!(
        ["reused", "judged"].iter().all(|count| resumed["run"]["counts"][count].as_u64() > Some(0))
    );

    let sample = "sample --benchmark {demo}/benchmark.jsonl --models a,b,c --out out/battles.json";
    opening(folder.path(), sample).succeeds();
    let before = fs::read(folder.path().join("out/battles.json")).unwrap();
    after(&full(1), folder.path(), &format!("{sample} --seed 1")).fails_with("out/battles.json: ");
    assert_eq!(fs::read(folder.path().join("out/battles.json")).unwrap(), before);
    assert_eq!(folder.path().join("out").read_dir().unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn a_log_on_a_full_disk_costs_nothing_and_results_on_one_are_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let eval = format!("{EVAL} --judge random --run run");
    assert_eq!(after("exec 2>/dev/full", folder.path(), &eval).succeeds().json()["battles"], 36);
    after("exec >/dev/full", folder.path(), &eval).fails_with("stdout: No space left");
}

#[test]
fn a_second_process_is_turned_away_and_ctrl_c_keeps_what_was_finished() {
    let folder = tempfile::tempdir().unwrap();
    let ((stalled, has_stalled), (_release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let released = Mutex::new(released);
    let server = Mock::start(move |request| {
        if request.number == 10 {
            stalled.send(()).unwrap();
            _ = released.lock().unwrap().recv();
        }
        Response::chat("A is better")
    });
    let server = server.unwrap();
    let eval = format!("{EVAL} --judge openai:m@{} --concurrency 1 --run run", server.url());
    let first = command(folder.path(), &eval).stderr(Stdio::piped()).spawn().unwrap();
    has_stalled.recv().unwrap();

    opening(folder.path(), &eval).fails_with("another process is using this run");
    let interrupt = Command::new("sh").args(["-c", &format!("kill -INT {}", first.id())]).status();
    assert!(interrupt.unwrap().success());
    let ended = first.wait_with_output().unwrap();
    assert_eq!(ended.status.signal(), Some(2));
    assert!(String::from_utf8_lossy(&ended.stderr).contains("interrupted; finished work is kept"));

    let counts = opening(folder.path(), &eval).succeeds().json()["run"]["counts"].take();
    assert_eq!([&counts["reused"], &counts["judged"]], [10, 26]);
}
