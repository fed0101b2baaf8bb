//! Throughput and memory of a hosted judge's run, against a server that only waits.
//!
//! `cargo run --release -p opening-bench-hosted` ends with one line of JSON. The server shares the
//! process, so its time and memory count against the client.

#![allow(clippy::print_stdout)]

use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use opening_data::{Battle, Benchmark, Instance, Outputs, Phase, Progress, StepRecord, TaskId};
use opening_judge::hosted::{Endpoint, HostedJudge, HostedModel, HostedOptions};
use opening_openai::mock::{Mock, Response};
use opening_run::{Answers, Run};
use serde_json::json;

const LATENCY: Duration = Duration::from_millis(200);
const AT_ONCE: usize = 64;
const INSTANCES: u32 = 2160;
const IMAGES_PER_ANSWER: usize = 3;
const PHOTO: &[u8] = include_bytes!("../../../fixtures/demo/images/gravel.jpg");

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (benchmark, battles) = lay_out(folder.path())?;
    let outputs = Outputs::open(folder.path())?;
    let answers = Answers::new(&benchmark, &outputs);

    let server = Mock::start(|_| {
        std::thread::sleep(LATENCY);
        Response::chat("A is better")
    })?;
    let mut options = HostedOptions::default();
    options.limits.concurrency = AT_ONCE;
    let judge = HostedJudge::new(HostedModel::new("m", &Endpoint::new(&server.url())?, &options)?);

    // The time and the memory at the start of the requests, and after each quarter of them.
    let samples = Mutex::new(Vec::new());
    let progress = |step: Progress| {
        if step.phase == Phase::Judging && step.done.is_multiple_of(step.total / 4) {
            samples.lock().expect("no holder panics").push((Instant::now(), resident_megabytes()));
        }
    };
    let start = Instant::now();
    let judged =
        Run::open(folder.path().join(".run"))?.judge(&judge, &answers, &battles, &progress)?;
    let whole = start.elapsed().as_secs_f64();
    ensure!(judged.summary.counts.judged == battles.len(), "{:?}", judged.summary.counts);
    ensure!(server.most_at_once() <= AT_ONCE, "{} requests at once", server.most_at_once());

    let samples = samples.into_inner()?;
    let (first, last) = samples.first().zip(samples.last()).context("no progress was reported")?;
    let ideal = LATENCY.as_secs_f64() * battles.len() as f64 / AT_ONCE as f64;
    let result = json!({
        "battles": battles.len(),
        "image_megabytes_sent": battles.len() * 2 * IMAGES_PER_ANSWER * PHOTO.len() / 1_000_000,
        "ideal_seconds": ideal,
        "seconds": whole,
        "share_of_ideal": ideal / whole,
        "share_of_ideal_while_sending": ideal / (last.0 - first.0).as_secs_f64(),
        "resident_megabytes_by_quarter": Vec::from_iter(samples[1..].iter().map(|sample| sample.1)),
    });
    println!("{result}");
    Ok(())
}

/// Two models' answers, whose images all differ, and two battles on each instance.
fn lay_out(folder: &Path) -> Result<(Benchmark, Vec<Battle>)> {
    let step = StepRecord::new;
    let (mut instances, mut battles) = (Vec::new(), Vec::new());
    for n in 0..INSTANCES {
        let question = vec![step(format!("Question {n}"), None)];
        let instance = Instance::new(TaskId { topic: 1 + n / 100, task: 1 }, n % 100, question);
        for model in ["x", "y"] {
            let (answers, mut answer) = (folder.join(format!("{model}_output")), instance.clone());
            std::fs::create_dir_all(&answers)?;
            for number in 0..IMAGES_PER_ANSWER {
                let name = format!("{}-o-{number}.jpg", instance.id);
                std::fs::write(
                    answers.join(&name),
                    [PHOTO, model.as_bytes(), name.as_bytes()].concat(),
                )?;
                answer.gold.push(step("A step of usual length. ".repeat(10), Some(name)));
            }
            std::fs::write(
                answers.join(format!("{}.json", instance.id)),
                serde_json::to_vec(&answer)?,
            )?;
        }
        battles.extend([Battle::new(&instance.id, "x", "y"), Battle::new(&instance.id, "y", "x")]);
        instances.push(instance);
    }
    Ok((Benchmark::new(folder.join("benchmark.jsonl"), instances)?, battles))
}

/// `None` except on Linux.
fn resident_megabytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    Some(line.trim().trim_end_matches(" kB").parse::<u64>().ok()? / 1000)
}
