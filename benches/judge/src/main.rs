//! Our side of `benches/compare judge`: reads one job a line, and answers with its time and
//! results.

#![allow(clippy::print_stdout)]

use std::num::NonZeroUsize;
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use opening_data::{Content, Image, Probabilities};
use opening_judge::local::{BuiltinJudge, LocalOptions, Precision, VlmJudge};
use opening_judge::reward::{Group, rewards};
use opening_judge::{BothOrders, ErrorKind, Judge, JudgeError, Judgement, Pair, Prompt};
use serde::Deserialize;

#[derive(Parser)]
struct Arguments {
    model: String,
    threads: NonZeroUsize,
    /// Without it, each judge has its default.
    precision: Option<Precision>,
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
    EncodeImages(Vec<Step>),
    /// Rewards the candidates, with the images of `seen` in the cache.
    Rewards {
        input: Vec<Step>,
        candidates: Vec<Vec<Step>>,
        seen: Vec<Step>,
    },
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
    options.model.precision = arguments.precision;
    options.model.threads = Some(arguments.threads);
    let builtin = BuiltinJudge::load(&options)?;
    let vlm = VlmJudge::load(&arguments.model, Prompt::default(), &options)?;

    for line in std::io::stdin().lines() {
        let job = serde_json::from_str(&line?)?;
        builtin.forget();
        vlm.forget();
        let encoders = builtin.encoders();
        if let Job::Rewards { seen, .. } = &job {
            encoders.embed_images(content(seen).images())?;
        }
        let start = Instant::now();
        let results = match job {
            Job::Encode(steps) => {
                encoders.embed_images(content(&steps).images())?;
                let embed = |step: &Step| {
                    encoders.embed_text(&step.text).and(encoders.embed_caption(&step.text))
                };
                encoders
                    .on_all_cores(&steps, embed)
                    .into_iter()
                    .try_for_each(|done| done.map(drop))?;
                Vec::new()
            }
            Job::EncodeImages(steps) => {
                encoders.embed_images(content(&steps).images())?;
                Vec::new()
            }
            Job::Rewards { input, candidates, .. } => {
                let candidates = Vec::from_iter(candidates.iter().map(|steps| content(steps)));
                rewards(&builtin, Group::new(&content(&input), &candidates))?.values()?;
                Vec::new()
            }
            Job::OneOrder(battles) => probabilities(&vlm, &battles)?,
            Job::BothOrders(battles) => probabilities(&BothOrders::new(&vlm), &battles)?,
        };
        let seconds = start.elapsed().as_secs_f64();
        println!("{}", serde_json::json!({ "seconds": seconds, "probabilities": results }));
    }
    Ok(())
}
