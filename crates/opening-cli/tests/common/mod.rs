//! Runs the built binary as a user would.

// Each test program uses its own part of this.
#![allow(dead_code, unreachable_pub)]

use std::path::Path;
use std::process::Command;

use opening_data::internal::write_bytes;
use serde_json::json;

pub const DEMO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures/demo");
pub const SHARED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared");
/// The flags for what [`write_questions`] and [`write_answers`] make.
pub const OWN: &str = "--benchmark questions.jsonl --outputs outputs";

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

    /// Asserts that either stream has the text, with any run of spaces read as one.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.words().contains(text), "no {text:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.words().contains(text), "{text:?} in\n{}{}", self.stdout, self.stderr);
        self
    }

    fn words(&self) -> String {
        let words = self.stdout.split_whitespace().chain(self.stderr.split_whitespace());
        Vec::from_iter(words).join(" ")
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

/// Writes `questions.jsonl`, with the ids `q0`, `q1` and so on, in the tasks `Even` and `Odd`.
pub fn write_questions(folder: &Path, count: usize) {
    let line = |number: usize| {
        let record = json!({
            "total_uid": format!("q{number}"),
            "meta_task_id": 1,
            "meta_task_name": "Numbers",
            "subtask_id": 1 + number % 2,
            "subtask_name": if number.is_multiple_of(2) { "Even" } else { "Odd" },
            "conversations": [{"input": [{"text": format!("Question {number}")}]}],
        });
        format!("{record}\n")
    };
    let lines = String::from_iter((0..count).map(line));
    write_bytes(folder.join("questions.jsonl"), lines.as_bytes()).unwrap();
}

/// Writes a model's answers to the first `count` questions, from their numbers.
pub fn write_answers(folder: &Path, model: &str, count: usize, text: impl Fn(usize) -> String) {
    let answers = folder.join(format!("outputs/{model}_output"));
    std::fs::create_dir_all(&answers).unwrap();
    for number in 0..count {
        let answer = json!({"conversations": [{"output": [{"text": text(number)}]}]});
        std::fs::write(answers.join(format!("q{number}.json")), answer.to_string()).unwrap();
    }
}
