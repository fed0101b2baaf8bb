//! What this machine has for running models. Nothing is downloaded or converted.

use std::collections::BTreeMap;
use std::fmt;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::cuda::Packages;
use crate::fetch::{hub, library};
use crate::{Device, Error, ModelOptions, Result, cache, checkpoint, runtime, session, vlm};

/// What [`diagnose`] found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Diagnosis {
    /// ONNX Runtime.
    pub runtime: Finding,
    /// The CPU, and CUDA.
    pub devices: Vec<Finding>,
    /// The models asked about, then any other cached one that [`Vlm`](crate::Vlm) can load.
    pub models: Vec<Finding>,
    /// Where graphs and ONNX Runtime are kept.
    pub cache: PathBuf,
    /// Where checkpoints are kept.
    pub hub_cache: PathBuf,
}

/// The state of one runtime, device or model.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// What it is called.
    pub name: String,
    /// Whether it can be used.
    pub status: Status,
    /// Where it is, or what is wrong.
    pub detail: String,
}

/// Whether something can be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// It can, without the network.
    Ready,
    /// It is not here. A runtime or a model is downloaded on first use.
    Absent,
    /// It is here or was asked for, and cannot be used.
    Broken,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

const ON_FIRST_USE: &str = "downloaded on first use";

/// Loads ONNX Runtime if it is here, tries the devices, and looks for `models` in the Hub's cache.
///
/// # Errors
///
/// Fails where the cache folders cannot be found.
pub fn diagnose(models: &[&str], options: &ModelOptions) -> Result<Diagnosis> {
    let finding = |name: &str, (status, detail)| Finding { name: name.into(), status, detail };
    let runtime = finding("ONNX Runtime", runtime(options));
    let cpu = (Status::Ready, format!("{} threads", options.thread_count()));
    let mut others: BTreeMap<String, PathBuf> = hub::cached()?;
    let mut asked = Vec::new();
    for &source in models {
        let (id, commit) = source.split_once('@').map_or((source, None), |(id, at)| (id, Some(at)));
        let pinned = commit.map(|commit| hub::snapshot_of(id, commit)).transpose()?;
        let main = others.remove(id);
        asked.push((id.to_owned(), pinned.or(main)));
    }
    others.retain(|_, folder| {
        checkpoint::model_type_in(folder).is_some_and(|kind| vlm::MODEL_TYPES.contains(&&*kind))
    });
    let models = asked.into_iter().chain(others.into_iter().map(|(id, folder)| (id, Some(folder))));
    Ok(Diagnosis {
        devices: vec![finding("cpu", cpu), finding("cuda", cuda(runtime.status, options))],
        runtime,
        models: models.map(|(id, at)| finding(&id, model(at.as_deref(), options))).collect(),
        cache: cache::root(options)?,
        hub_cache: hub::cache_folder()?,
    })
}

fn runtime(options: &ModelOptions) -> (Status, String) {
    let load = || {
        let path = match runtime::chosen() {
            Some(path) => path,
            None => match library::place(options)? {
                (folder, name) if folder.exists() => folder.join(name),
                _ => return Ok((Status::Absent, ON_FIRST_USE.into())),
            },
        };
        runtime::environment(options).map(|_| (Status::Ready, path.display().to_string()))
    };
    load().unwrap_or_else(|error: Error| (Status::Broken, error.to_string()))
}

fn cuda(runtime: Status, options: &ModelOptions) -> (Status, String) {
    if runtime::chosen().is_none() {
        // The CPU's library is loaded by now, so the GPU's can only be looked for.
        let packages = Packages::find(options);
        return match packages.gpu_runtime().map(|file| (file, packages.load_nvidia_libraries())) {
            Ok((file, None)) => (Status::Ready, file.display().to_string()),
            Ok((_, Some(missing))) | Err(missing) => (Status::Absent, missing),
        };
    }
    if runtime != Status::Ready {
        return (Status::Absent, "not tried without ONNX Runtime".into());
    }
    let mut options = options.clone();
    options.device = Device::Cuda(0);
    match session::builder(&options) {
        Ok(_) => (Status::Ready, "the CUDA provider loads".into()),
        Err(error) => (Status::Absent, error.to_string()),
    }
}

fn model(folder: Option<&Path>, options: &ModelOptions) -> (Status, String) {
    let Some(folder) = folder.filter(|folder| folder.is_dir()) else {
        return (Status::Absent, ON_FIRST_USE.into());
    };
    match checkpoint::parameters_in(folder, options) {
        Ok(count) => (Status::Ready, format!("{} million parameters", count / 1_000_000)),
        // An error about the folder, and not about a file in it, is that it lacks one.
        Err(Error::Checkpoint { model, cause }) if Path::new(&model) == folder => {
            (Status::Absent, format!("{cause} yet; {ON_FIRST_USE}"))
        }
        Err(error) => (Status::Broken, error.to_string()),
    }
}
