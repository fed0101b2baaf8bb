//! The commands that use hosted models, against scripted servers on loopback.

#[path = "../common/mod.rs"]
mod common;
mod generating;
mod judging;
mod keeping;
mod official;
mod omissions;
mod paying;
mod scoring;
mod splitting;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;

use common::Finished;
use opening_openai::mock::{Mock, Request, Response};
use serde_json::Value;
use tempfile::TempDir;

const KEY: &str = "sk-never-shown-0123456789";
const DEMO: &str = "--benchmark {demo}/benchmark.jsonl --outputs {demo}/outputs";

/// A folder to work in, and a server for every command run there.
struct Desk {
    folder: TempDir,
    server: Mock,
}

impl Desk {
    fn new(rule: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        Self { folder: tempfile::tempdir().unwrap(), server: Mock::start(rule).unwrap() }
    }

    /// With `battles.json`: the demo's 36 battles.
    fn with_battles(rule: impl Fn(&Request) -> Response + Send + Sync + 'static) -> Self {
        let desk = Self::new(rule);
        let models = "--models careful,wordy,hasty,off-topic --all-pairs";
        desk.local(&format!(
            "sample --benchmark {{demo}}/benchmark.jsonl {models} --out battles.json"
        ))
        .succeeds();
        desk
    }

    fn hosted(&self, line: &str) -> Finished {
        let line = format!("{line} --base-url {} --format json", self.server.url());
        Finished::of(common::command(self.path(), &line).env("OPENAI_API_KEY", KEY))
    }

    fn judge(&self, flags: &str) -> Finished {
        self.hosted(&format!("judge {DEMO} --battles battles.json --judge openai {flags}"))
    }

    fn local(&self, line: &str) -> Finished {
        common::opening(self.path(), line)
    }

    fn path(&self) -> &Path {
        self.folder.path()
    }

    fn read(&self, file: &str) -> String {
        std::fs::read_to_string(self.path().join(file)).unwrap()
    }

    fn json(&self, file: &str) -> Value {
        serde_json::from_str(&self.read(file)).unwrap()
    }

    fn write(&self, file: &str, text: impl ToString) {
        let path = self.path().join(file);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text.to_string()).unwrap();
    }
}

fn hash(value: impl Hash) -> usize {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish() as usize
}

/// A label that depends on the messages alone.
fn label_for(body: &Value) -> &'static str {
    ["A is better", "B is better", "Tie(A is better)", "Tie(B is better)"]
        [hash(body["messages"].to_string()) % 4]
}

fn steady_judge(request: &Request) -> Response {
    Response::chat(label_for(&request.json()))
}

/// Prefers the answer that says `GOOD`, and refuses a battle in which one says `TABOO`.
fn keyword_judge(request: &Request) -> Response {
    let turn = request.json()["messages"][1].to_string();
    let (before_b, _) = turn.split_once("<OUTPUT_B>").unwrap();
    match (turn.contains("TABOO"), before_b.contains("GOOD")) {
        (true, _) => Response::error(400, "content_filter", "Not this one."),
        (false, true) => Response::chat("A is better"),
        (false, false) => Response::chat("B is better"),
    }
}

/// Scores of 1 to 5 that depend on the messages alone, on the criteria of both built-in rubrics.
fn steady_scorer(request: &Request) -> Response {
    let rubrics = [opening_data::Rubric::opening(), opening_data::Rubric::interleaved_eval()];
    let given = 1 + hash(request.json()["messages"].to_string()) % 5;
    let criterion_scores = rubrics.into_iter().flat_map(|r| r.criteria).map(|c| (c.name, given));
    Response::chat(&format!("```json\n{}\n```", Value::from_iter(criterion_scores)))
}
