use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, Result};

/// Up to this size, a model is cheap to hold in f32, or several times over.
pub(crate) const SMALL_MODEL_PARAMETERS: usize = 1_000_000_000;

/// The number format of a model's large matrix products. All else stays in f32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// Equal to `transformers`, up to rounding.
    F32,
    /// For a GPU. It runs on a CPU too, slowly.
    F16,
    /// The fastest on a CPU.
    Int8,
    /// The smallest: a language model's weights in 4 bits, and other towers as for `Int8`.
    Int4,
}

impl FromStr for Precision {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        [Self::F32, Self::F16, Self::Int8, Self::Int4]
            .into_iter()
            .find(|known| known.to_string().eq_ignore_ascii_case(name))
            .ok_or_else(|| Error::Setting(format!("{name:?} is none of f32, f16, int8, int4")))
    }
}

impl fmt::Display for Precision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::F32 => "f32",
            Self::F16 => "f16",
            Self::Int8 => "int8",
            Self::Int4 => "int4",
        })
    }
}

/// Where a model runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Device {
    /// `cpu`.
    #[default]
    Cpu,
    /// `cuda` or `cuda:N`. A GPU that is missing is an error, never a fallback to the CPU.
    Cuda(u16),
}

impl FromStr for Device {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let device = match name.to_lowercase().as_str() {
            "cpu" => Some(Self::Cpu),
            "cuda" => Some(Self::Cuda(0)),
            other => other.strip_prefix("cuda:").and_then(|n| n.parse().ok()).map(Self::Cuda),
        };
        device.ok_or_else(|| Error::Setting(format!("{name:?} is none of cpu, cuda, cuda:N")))
    }
}

/// How far a download or a conversion has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct LoadProgress<'a> {
    /// What is being done, such as `downloading model.safetensors (MB)`.
    pub activity: &'a str,
    /// The units done.
    pub done: u64,
    /// The units in all.
    pub total: u64,
}

type Listener = dyn Fn(LoadProgress<'_>) + Send + Sync;

/// How to load a model.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct ModelOptions {
    /// By default f16 on a GPU; on a CPU, f32 up to a billion parameters and int8 beyond.
    pub precision: Option<Precision>,
    /// The device.
    pub device: Device,
    /// Threads for one model call; by default one a core. It changes no result.
    pub threads: Option<NonZeroUsize>,
    /// Where graphs and ONNX Runtime are kept. By default `OPENING_CACHE`, or `opening` in the
    /// user's cache folder. Checkpoints are kept in Hugging Face's own cache.
    pub cache: Option<PathBuf>,
    /// The folders of Python packages in which to look for `onnxruntime-gpu` and NVIDIA's
    /// libraries. By default they are those of the `python3` on the path.
    pub python_packages: Vec<PathBuf>,
    /// The values of `model_type` whose default on a CPU is int8 at any size.
    #[doc(hidden)]
    pub int8_by_default: &'static [&'static str],
    progress: Option<Arc<Listener>>,
}

impl ModelOptions {
    /// Has `callback` told about downloads and conversions.
    pub fn on_progress(&mut self, callback: impl Fn(LoadProgress<'_>) + Send + Sync + 'static) {
        self.progress = Some(Arc::new(callback));
    }

    pub(crate) fn report(&self, activity: &str, done: u64, total: u64) {
        if let Some(callback) = &self.progress {
            callback(LoadProgress { activity, done, total });
        }
    }

    pub(crate) fn thread_count(&self) -> usize {
        self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }

    pub(crate) fn precision_for(&self, model_type: &str, parameters: usize) -> Result<Precision> {
        match (self.device, self.precision) {
            (Device::Cuda(_), Some(precision @ (Precision::Int8 | Precision::Int4))) => {
                Err(Error::Device(format!("{precision} runs on the CPU only; use f16 on a GPU")))
            }
            (_, Some(precision)) => Ok(precision),
            (Device::Cuda(_), None) => Ok(Precision::F16),
            (Device::Cpu, None) if self.int8_by_default.contains(&model_type) => {
                Ok(Precision::Int8)
            }
            (Device::Cpu, None) if parameters <= SMALL_MODEL_PARAMETERS => Ok(Precision::F32),
            (Device::Cpu, None) => Ok(Precision::Int8),
        }
    }
}

impl fmt::Debug for ModelOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("ModelOptions").field("precision", &self.precision))
            .field("device", &self.device)
            .field("threads", &self.threads)
            .field("cache", &self.cache)
            .finish_non_exhaustive()
    }
}
