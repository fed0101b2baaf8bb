//! A run on a disk that cannot be written.

use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use crate::common::{Finished, copy_folder};
use crate::server::judge_demo;

const NOBODY: u32 = 65_534;

fn set_mode(path: &Path, of_folders: u32) {
    for entry in path.read_dir().into_iter().flatten() {
        set_mode(&entry.unwrap().path(), of_folders);
    }
    let mode = if path.is_dir() { of_folders } else { of_folders & 0o666 };
    set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

#[test]
fn a_read_only_run_is_ranked_and_reported_in_either_format_version() {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    judge_demo(folder.path());
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/released/v1/run");
    copy_folder(released.as_ref(), &at("old"));
    set_permissions(folder.path(), Permissions::from_mode(0o777)).unwrap();
    // Permissions do not bind root, and another user may not reach the build folder.
    let is_root = at("run").metadata().unwrap().uid() == 0;
    let copied = Command::new("cp").arg(env!("CARGO_BIN_EXE_opening")).arg(at("opening")).status();
    assert!(copied.unwrap().success());
    let opening = |line: &str| {
        let mut command = Command::new(at("opening"));
        command.current_dir(folder.path()).args(line.split(' '));
        Finished::of(if is_root { command.uid(NOBODY) } else { &mut command })
    };

    for (run, battles) in [("run", 36), ("old", 3)] {
        set_mode(&at(run), 0o555);
        let ranked = opening(&format!("rank {run} --format json"));
        let reported = opening(&format!("report {run} --out {run}-report"));
        set_mode(&at(run), 0o755);
        assert_eq!(ranked.succeeds().json()["battles"], battles);
        reported.succeeds();
    }
}
