//! Loads the ONNX Runtime library, once a process.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use ort::environment::Environment;

use crate::cuda::Packages;
use crate::{Device, Error, ModelOptions, Result, cache, fetch};

static ENVIRONMENT: Mutex<Option<Environment>> = Mutex::new(None);

/// The library that the user has named in place of ours.
pub(crate) fn chosen() -> Option<PathBuf> {
    cache::variable("ORT_DYLIB_PATH").map(PathBuf::from)
}

/// Runs every model in the `ort` environment that the program has made for itself.
///
/// `ort` allows one environment a process, and does not hand it out again. Call this before the
/// first model is loaded. The environment's log level and providers are left as they are.
pub fn use_environment(environment: &Environment) {
    *ENVIRONMENT.lock().unwrap_or_else(PoisonError::into_inner) = Some(environment.clone());
}

/// The `ort` environment that the models run in, for a program that wants sessions of its own
/// beside them. On first use ONNX Runtime is downloaded and loaded.
///
/// # Errors
/// ONNX Runtime cannot be had, or the program has made an environment and has not passed it to
/// [`use_environment`].
pub fn environment(options: &ModelOptions) -> Result<Environment> {
    let mut slot = ENVIRONMENT.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(environment) = &*slot {
        return Ok(environment.clone());
    }
    let library = match chosen() {
        // A bare name is left to the system's search path.
        Some(path) if path.components().count() == 1 && !path.exists() => path,
        Some(path) => path.canonicalize().map_err(|cause| {
            Error::Runtime(format!("ORT_DYLIB_PATH is {}: {cause}", path.display()))
        })?,
        None => {
            let path = match options.device {
                Device::Cpu => fetch::library::get(options)?,
                Device::Cuda(index) => {
                    Packages::find(options).gpu_runtime().map_err(|problem| {
                        Error::Device(format!("cannot use cuda:{index}: {problem}"))
                    })?
                }
            };
            path.canonicalize().map_err(Error::io(&path))?
        }
    };
    // Left to itself, `ort` would load the library on first use and panic where it cannot.
    let builder = ort::init_from(library).map_err(|cause| Error::Runtime(cause.to_string()))?;
    let environment = builder.with_name("opening").with_telemetry(false).build();
    let environment = environment.map_err(|cause| {
        let remedy =
            "a program that makes its own `ort` environment passes it to `use_environment`";
        Error::inference(format!("{cause}; {remedy}"))
    })?;
    environment.set_log_level(ort::logging::LogLevel::Fatal);
    Ok(slot.insert(environment).clone())
}
