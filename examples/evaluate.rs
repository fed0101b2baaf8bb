//! A whole evaluation with the built-in judge: what `opening eval` does.
//!
//! `cargo run --release --example evaluate -- BENCHMARK OUTPUTS RUN`

use opening::data::{Benchmark, Cell, Outputs};
use opening::judge::{JudgeOptions, JudgeSpec};
use opening::metrics::{Bootstrap, leaderboard};
use opening_run::{Answers, Plan, Run};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [benchmark, outputs, run] = &arguments[..] else {
        return Err("usage: evaluate BENCHMARK OUTPUTS RUN".into());
    };
    let (benchmark, outputs) = (Benchmark::read(benchmark)?, Outputs::open(outputs)?);
    let answers = Answers::new(&benchmark, &outputs);
    let schedule = Plan::default().schedule(&answers)?;

    let judge = JudgeSpec::Builtin.load(&JudgeOptions::default())?;
    let judged = Run::open(run)?.judge(&judge, &answers, &schedule.battles, &|_| {})?;

    println!("judge: {}", judged.summary.judge.name);
    for model in leaderboard(&judged.verdicts, &Bootstrap::default()).models {
        println!("{:20} {}", model.name, Cell::rate(model.win_rate.force_divided));
    }
    println!("{:?}", judged.summary.counts);
    match judged.summary.failures.first() {
        Some(failure) => Err(format!("{}: {}", failure.battle, failure.error).into()),
        None => Ok(()),
    }
}
