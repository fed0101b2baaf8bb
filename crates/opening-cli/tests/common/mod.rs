//! Runs the built binary as a user would.

// Each test program uses its own part of this.
#![allow(dead_code, unreachable_pub)]

use std::path::Path;
use std::process::Command;

pub const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/demo");
pub const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");

/// The command `opening LINE` in `folder`. `{demo}` and `{shared}` stand for those folders.
pub fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_opening"));
    let expand = |word: &str| word.replace("{demo}", DEMO).replace("{shared}", SHARED);
    command.current_dir(folder).args(line.split_whitespace().map(expand));
    command
}

/// Runs [`command`] to its end.
pub fn opening(folder: &Path, line: &str) -> Finished {
    Finished::of(&mut command(folder, line))
}

#[derive(Debug)]
pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().expect("the binary starts");
        let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn fails_with(self, message: &str) -> Self {
        assert!(matches!(self.code, Some(1 | 2)) && self.stderr.contains(message), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).expect("stdout is JSON")
    }
}

pub fn copy_folder(from: &Path, to: &Path) {
    std::fs::create_dir_all(to).unwrap();
    for entry in std::fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to) } else { _ = std::fs::copy(from, to).unwrap() }
    }
}
