//! Fits the detectors, and then the head on their readings.
//!
//! A detector is surer of the sentences that it was fitted on than of new ones. So the head is
//! fitted on readings by detectors that saw neither the questions nor the wordings being read.

mod captions;
mod comparisons;
mod detectors;
mod head;
mod logistic;
mod material;

use std::path::Path;

use anyhow::Result;
use opening::data::internal::write_bytes;
use opening::data::write_json;
use opening::judge::internal::builtin::Encoders;
use opening::judge::local::{LocalOptions, Precision};

use self::material::{FOLDS, Material};

const FITTED: &str = "../../crates/opening-judge/src/local/builtin/v2/fitted";
const CREDITS: [&str; 5] = [
    "PandaLM's test set, with its raters' votes (Wang et al., 2023; github.com/WeOpenML/PandaLM; Apache-2.0)",
    "LLMBar (Zeng et al., 2023; github.com/princeton-nlp/LLMBar; MIT)",
    "Picture books of the African Storybook initiative (africanstorybook.org; CC BY; their makers are in CREDITS.txt)",
    "Picture books of Book Dash (bookdash.org; CC BY; their makers are in CREDITS.txt)",
    "Model-written and model-labelled sentences, in tools/builtin-judge/wordings",
];

pub fn run(shared: &Path) -> Result<()> {
    let mut options = LocalOptions::default();
    options.model.precision = Some(Precision::F32);
    let encoders = Encoders::multilingual(&options)?;
    let material = Material::read(shared)?;
    let mut measured = Vec::new();
    for fold in 0..FOLDS {
        println!("Reading fold {} of {FOLDS}", fold + 1);
        let detectors = detectors::fit(&encoders, &material.keeping(|of| of != fold))?;
        for comparison in comparisons::make(&material.keeping(|of| of == fold))? {
            measured.push(head::Measured::of(&encoders, &detectors, comparison)?);
        }
    }
    let mut head = head::fit(&measured);
    head.credits = CREDITS.map(String::from).into();
    println!("{}", head::summary(&head, &measured));

    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(FITTED);
    write_bytes(
        folder.join("detectors.safetensors"),
        &detectors::fit(&encoders, &material)?.encode()?,
    )?;
    write_json(folder.join("head.json"), &head)?;
    write_bytes(folder.join("CREDITS.txt"), material.book_credits(shared)?.as_bytes())?;
    Ok(())
}
