use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Result;

use opening_eval::Printout;
use opening_judge::hosted::{HostedGenerator, HostedModel, ModelKind};
use opening_run::{Generation, GenerationMode, Run, RunFolder};
use serde_json::{Map, Value};

use super::hosted::{HostedArgs, json_object};
use super::run::ShardArgs;
use crate::inputs::{open_outputs, read_benchmark};
use crate::progress::meter;

#[derive(clap::Args)]
pub struct Args {
    /// The questions, as CSV, JSON or JSON Lines
    #[arg(long, value_name = "FILE")]
    benchmark: PathBuf,
    /// The folder that gets NAME_output
    #[arg(long, value_name = "DIR")]
    outputs: PathBuf,
    /// The name of the new model
    #[arg(long)]
    name: String,
    #[arg(help = with_default("The language model: MODEL, or MODEL@URL#KEY_VARIABLE on a server of its own", ModelKind::Language))]
    #[arg(long, conflicts_with = "redraw")]
    model: Option<String>,
    #[arg(help = with_default("The image model, in the same form", ModelKind::Image))]
    #[arg(long, value_name = "MODEL")]
    image_model: Option<String>,
    /// More fields for each image request, such as {"size": "1024x1024", "quality": "low"}
    #[arg(long, value_name = "JSON", value_parser = json_object)]
    image_body: Option<Map<String, Value>>,
    /// Write the steps and draw nothing
    #[arg(long, conflicts_with_all = ["redraw", "image_model", "image_body"])]
    text_only: bool,
    /// Show the language model the gold answer
    #[arg(long, conflicts_with = "redraw")]
    reference: bool,
    /// Keep the text of this model of --outputs, and draw its images again
    #[arg(long, value_name = "MODEL")]
    redraw: Option<String>,
    /// The folder that lets the work resume [default: .NAME.run in --outputs, one for each shard]
    #[arg(long, value_name = "DIR")]
    run: Option<PathBuf>,
    /// Answer only the first N instances, for a trial
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,
    #[command(flatten)]
    shard: ShardArgs,
    #[command(flatten)]
    hosted: HostedArgs,
}

fn with_default(help: &str, kind: ModelKind) -> String {
    format!("{help} [default: the run's, or {}]", kind.default_model())
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        let benchmark = read_benchmark(&self.benchmark)?;
        let all = benchmark.instances();
        let instances = &all[..self.limit.map_or(all.len(), |limit| limit.get().min(all.len()))];
        let existing = self.redraw.as_ref().map(|_| open_outputs(&self.outputs)).transpose()?;
        let mode = match existing.as_ref().zip(self.redraw.as_deref()) {
            Some((outputs, model)) => GenerationMode::Redraw { outputs, model },
            None if self.reference => GenerationMode::Reference,
            None => GenerationMode::ZeroShot,
        };
        let mut generation = Generation::new(&benchmark, &self.outputs, &self.name);
        generation.instances = instances;
        generation.mode = mode;
        let folder = generation.folder()?;

        let options = self.hosted.options()?;
        let default_run =
            || self.outputs.join(format!(".{}{}.run", self.name, self.shard.suffix()));
        let run_folder = RunFolder::new(self.run.unwrap_or_else(default_run));
        let earlier = Run::open_dry(&run_folder)?.workers()?;
        let load = |named: &Option<String>, kind: ModelKind| {
            let spec = named.clone().unwrap_or_else(|| kind.model_in_run(&earlier, &options));
            HostedModel::load(&spec, &options)
        };
        let language_model = self.redraw.is_none().then(|| load(&self.model, ModelKind::Language));
        let image_model = (!self.text_only).then(|| load(&self.image_model, ModelKind::Image));
        let generator = HostedGenerator::new(language_model.transpose()?, image_model.transpose()?)
            .with_image_body(self.image_body.unwrap_or_default());
        let open = if self.hosted.is_dry_run() { Run::open_dry } else { Run::open };
        let run = self.shard.shard.into_iter().try_fold(open(&run_folder)?, Run::for_shard)?;
        let run = run.with_retry_of_failed(self.hosted.retries_failed()).with_price(options.price);
        let made = run.generate(&generator, &generation, &meter())?;
        let mut printout = opening_eval::work::generated(&made, &run, &options.ledger)?;
        if run.is_dry_run() {
            if !self.text_only && options.ledger.totals().deferred_chats > 0 {
                printout.notes.push(
                    "Images come on top: one request for each, once the steps are written".into(),
                );
            }
            return Ok(printout);
        }

        printout.note_count(all.len() - instances.len(), "Instances left out by --limit");
        printout.notes.push(format!("Answers: {}", folder.display()));
        Ok(printout)
    }
}
