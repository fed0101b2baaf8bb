//! Our side of `benches/compare judge`: reads one job a line, and answers with its time and results.

#![allow(clippy::print_stdout)]

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use opening_data::{Content, Image, Probabilities};
use opening_judge::local::{BuiltinJudge, LocalOptions, Precision, VlmJudge};
use opening_judge::{BothOrders, ErrorKind, Judge, JudgeError, Judgement, Pair, Prompt};
use serde::Deserialize;

#[derive(Parser)]
struct Arguments {
    model: String,
    precision: Precision,
    threads: NonZeroUsize,
}

#[derive(Deserialize)]
struct Step {
    text: String,
    image: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Job {
    /// Embeds each step's text with both text models, and its image.
    Encode(Vec<Step>),
    Builtin(Vec<[Vec<Step>; 3]>),
    OneOrder(Vec<[Vec<Step>; 3]>),
    BothOrders(Vec<[Vec<Step>; 3]>),
}

fn content(steps: &[Step]) -> Content {
    let add =
        |all: Content, step: &Step| all.then(&step.text, step.image.as_ref().map(Image::from_path));
    steps.iter().fold(Content::default(), add)
}

/// `None` where the model would have said something else, which takes it just as long.
fn probabilities(judge: &dyn Judge, battles: &[[Vec<Step>; 3]]) -> Result<Vec<Option<[f64; 4]>>> {
    let battles: Vec<[Content; 3]> =
        battles.iter().map(|b| b.each_ref().map(|s| content(s))).collect();
    let pairs: Vec<Pair<'_>> = battles.iter().map(|[input, a, b]| Pair::new(input, a, b)).collect();
    let read = |result: Result<Judgement, JudgeError>| match result {
        Err(error) if error.kind == ErrorKind::Unparsable => Ok(None),
        result => Ok(result?.probabilities.map(Probabilities::to_array)),
    };
    judge.judge(&pairs).into_iter().map(read).collect()
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut options = LocalOptions::default();
    options.model.precision = Some(arguments.precision);
    options.model.threads = Some(arguments.threads);
    let builtin = BuiltinJudge::load_version_1(&options)?;
    let vlm = VlmJudge::load(&arguments.model, Prompt::default(), &options)?;

    for line in std::io::stdin().lines() {
        let job = serde_json::from_str(&line?)?;
        builtin.forget();
        vlm.forget();
        let start = Instant::now();
        let results = match job {
            Job::Encode(steps) => {
                let mut images = content(&steps);
                images.steps.iter_mut().for_each(|step| step.text.clear());
                builtin.encoders().embed(&images)?;
                for step in &steps {
                    builtin.encoders().embed(&Content::text(&step.text))?;
                    builtin.encoders().embed_caption(&step.text)?;
                }
                Vec::new()
            }
            Job::Builtin(battles) => probabilities(&builtin, &battles)?,
            Job::OneOrder(battles) => probabilities(&vlm, &battles)?,
            Job::BothOrders(battles) => probabilities(&BothOrders::new(&vlm), &battles)?,
        };
        let seconds = start.elapsed().as_secs_f64();
        println!("{}", serde_json::json!({ "seconds": seconds, "probabilities": results }));
    }
    Ok(())
}
