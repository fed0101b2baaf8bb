//! A model's settings and weights, with an adapter merged in.

mod config;
mod lora;
mod processor;
mod source;
mod tensors;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

pub(crate) use config::Config;
use ndarray::Array2;
use source::Source;
pub(crate) use tensors::Stored;

use crate::{Error, ModelOptions, Result, cache};

pub(crate) struct Checkpoint {
    name: String,
    pub(crate) model_type: String,
    pub(crate) config: Config,
    /// The image processor's settings, for a model that has a vision tower.
    processor: Option<Config>,
    tokenizer: PathBuf,
    tensors: BTreeMap<String, Stored>,
    deltas: BTreeMap<String, lora::Delta>,
    digest: String,
}

impl Checkpoint {
    /// Opens a folder or a Hub id. A model of another type is refused before its weights are
    /// fetched.
    pub(crate) fn open(name: &str, model_types: &[&str], options: &ModelOptions) -> Result<Self> {
        let given = Source::open(name)?;
        let settings = given.require(&["adapter_config.json", "config.json"], options)?;
        let mut files = vec![settings.clone()];
        let mut config = Config::read(&settings)?;
        let mut adapter = None;
        if settings.ends_with("adapter_config.json") {
            let base = Source::open(&base_of(&settings, &config)?)?;
            files.push(base.require(&["config.json"], options)?);
            adapter = Some((std::mem::replace(&mut config, Config::read(&files[1])?), base));
        }
        let base = adapter.as_ref().map_or(&given, |(_, base)| base);
        let model_type: String = config.require("model_type")?;
        if !model_types.contains(&model_type.as_str()) {
            let known = model_types.join(" or ");
            return Err(config.error(format!("`model_type` is {model_type:?}, not {known}")));
        }

        let tokenizer = given.find(&["tokenizer.json"], options)?;
        let tokenizer = tokenizer.map_or_else(|| base.require(&["tokenizer.json"], options), Ok)?;
        files.push(tokenizer.clone());
        let mut processor = None;
        if model_type != "bert" {
            let mut found = processor::find(&given, options)?;
            if found.is_none() {
                found = processor::find(base, options)?;
            }
            let (file, settings) = found.ok_or_else(|| processor::missing(base))?;
            files.push(file);
            processor = Some(settings);
        }

        let mut tensors = BTreeMap::new();
        for shard in shards(base, options)? {
            tensors.extend(tensors::index(&shard)?);
            files.push(shard);
        }
        let mut deltas = BTreeMap::new();
        if let Some((adapter, _)) = &adapter {
            let weights = given.require(&["adapter_model.safetensors"], options)?;
            deltas = lora::apply(adapter, &tensors::index(&weights)?, &mut tensors)?;
            files.push(weights);
        }
        let digests = files.iter().map(|file| cache::file_digest(file, options));
        let mut digest = digests.collect::<Result<String>>()?;
        if relies_on_corrected_default(&model_type, &config, processor.as_ref()) {
            digest += " with the defaults of transformers";
        }
        Ok(Self {
            name: name.into(),
            model_type,
            config,
            processor,
            tokenizer,
            tensors,
            deltas,
            digest,
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The hashes of every file that is used.
    pub(crate) fn digest(&self) -> &str {
        &self.digest
    }

    pub(crate) fn tokenizer_file(&self) -> &Path {
        &self.tokenizer
    }

    pub(crate) fn processor(&self) -> Result<&Config> {
        self.processor.as_ref().ok_or_else(|| Error::checkpoint(&self.name, "takes no images"))
    }

    pub(crate) fn parameters(&self) -> usize {
        count(&self.tensors)
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.tensors.contains_key(name)
    }

    pub(crate) fn stored(&self, name: &str) -> Result<&Stored> {
        let tensor = self.tensors.get(name).filter(|tensor| !tensor.shape.contains(&0));
        tensor.ok_or_else(|| Error::checkpoint(&self.name, format!("has no tensor {name}")))
    }

    /// A tensor in f32, as its first axis by all the others, with any adapter merged in.
    pub(crate) fn matrix(&self, name: &str) -> Result<Array2<f32>> {
        let mut weight = self.stored(name)?.read()?;
        if let Some(delta) = self.deltas.get(name) {
            delta.add_to(&mut weight)?;
        }
        Ok(weight)
    }

    pub(crate) fn vector(&self, name: &str) -> Result<Vec<f32>> {
        Ok(self.matrix(name)?.into_raw_vec_and_offset().0)
    }
}

/// Whether the checkpoint omits a setting whose default was wrong in version 0.1.0. Results that
/// were stored under that default must not be reused.
fn relies_on_corrected_default(
    model_type: &str,
    config: &Config,
    processor: Option<&Config>,
) -> bool {
    match model_type {
        "qwen2_vl" => !config.text_settings().rope().has("mrope_section"),
        "idefics3" => processor.is_some_and(|settings| {
            !settings.has("resample") || !settings.section("size").has("longest_edge")
        }),
        _ => false,
    }
}

/// The `model_type` of a folder's checkpoint, where it says.
pub(crate) fn model_type_in(folder: &Path) -> Option<String> {
    Config::read(&folder.join("config.json")).ok()?.get("model_type").ok()?
}

/// How many parameters a folder holds, from its files' headers alone.
pub(crate) fn parameters_in(folder: &Path, options: &ModelOptions) -> Result<usize> {
    let source = Source::open(&folder.to_string_lossy())?;
    source.require(&["tokenizer.json"], options)?;
    shards(&source, options)?.iter().map(|shard| Ok(count(&tensors::index(shard)?))).sum()
}

fn count(tensors: &BTreeMap<String, Stored>) -> usize {
    tensors.values().map(|tensor| tensor.shape.iter().product::<usize>()).sum()
}

/// An adapter's base model: a folder, also one relative to the adapter, or a Hub id.
fn base_of(settings: &Path, config: &Config) -> Result<String> {
    let base: String = config.require("base_model_name_or_path")?;
    let beside = settings.with_file_name(&base);
    Ok(if beside.is_dir() && !Path::new(&base).is_dir() {
        beside.display().to_string()
    } else {
        base
    })
}

fn shards(source: &Source, options: &ModelOptions) -> Result<Vec<PathBuf>> {
    let file = source.require(&["model.safetensors", "model.safetensors.index.json"], options)?;
    if file.ends_with("model.safetensors") {
        return Ok(vec![file]);
    }
    let shard_of: BTreeMap<String, String> = Config::read(&file)?.require("weight_map")?;
    let names = BTreeSet::from_iter(shard_of.values());
    names.into_iter().map(|name| source.require(&[name], options)).collect()
}
