//! Finds ONNX Runtime's GPU build and NVIDIA's libraries where pip has put them.
//!
//! The wheel's libraries have no search path of their own. Its Python code loads NVIDIA's first,
//! and so must we.

use std::path::{Path, PathBuf};
use std::process::Command;

use ort::ep::cuda::{CUDA_DYLIBS, CUDNN_DYLIBS};
use ort::util::preload_dylib;

use crate::{ModelOptions, runtime};

const INSTALL: &str = "pip install 'onnxruntime-gpu[cuda,cudnn]'";
const DRIVER: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
/// Where NVIDIA's wheels put their libraries, below a folder of packages.
const NVIDIA_FOLDERS: [&str; 4] =
    ["nvidia/cu13/lib", "nvidia/cudnn/lib", "nvidia/cu13/bin/x86_64", "nvidia/cudnn/bin"];

/// The folders in which pip may have installed the libraries.
pub(crate) struct Packages(Vec<PathBuf>);

impl Packages {
    /// That of any library in `ORT_DYLIB_PATH`, and those of the options or else of `python3`.
    pub(crate) fn find(options: &ModelOptions) -> Self {
        let chosen = runtime::chosen().and_then(|file| Some(file.ancestors().nth(3)?.to_owned()));
        let listed = match &options.python_packages[..] {
            [] => import_path_of_python(),
            given => given.to_vec(),
        };
        // The working folder, which Python lists as "", is no place to load code from.
        Self(chosen.into_iter().chain(listed).filter(|folder| folder.is_absolute()).collect())
    }

    /// The library of `onnxruntime-gpu`, or else how to get it.
    pub(crate) fn gpu_runtime(&self) -> Result<PathBuf, String> {
        let gpu_runtime_in = |packages: &PathBuf| {
            let folder = packages.join("onnxruntime/capi");
            file_in(&folder, "onnxruntime_providers_cuda.")?;
            file_in(&folder, "onnxruntime.")
        };
        self.0.iter().find_map(gpu_runtime_in).ok_or_else(|| {
            format!(
                "onnxruntime-gpu is not installed; run {INSTALL}, or set ORT_DYLIB_PATH to its \
                 library"
            )
        })
    }

    /// Loads NVIDIA's libraries, and says which are missing and how to get them. That is no error
    /// yet, since a build for another version of CUDA needs other libraries.
    pub(crate) fn load_nvidia_libraries(&self) -> Option<String> {
        let folders = self.0.iter().flat_map(|folder| NVIDIA_FOLDERS.map(|sub| folder.join(sub)));
        let folders = Vec::from_iter(folders);
        let loads = |name: &str| {
            let installed = folders.iter().map(|folder| folder.join(name)).find(|at| at.exists());
            preload_dylib(installed.unwrap_or_else(|| name.into())).is_ok()
        };
        let needed = CUDA_DYLIBS.iter().chain(CUDNN_DYLIBS).copied();
        let missing = Vec::from_iter(needed.filter(|name| !loads(name)));

        let mut problems = Vec::new();
        if !missing.is_empty() {
            problems.push(format!("{} cannot be loaded: run {INSTALL}", missing.join(", ")));
        }
        if !loads(DRIVER) {
            problems.push(format!("{DRIVER} cannot be loaded: NVIDIA's driver is not installed"));
        }
        (!problems.is_empty()).then(|| problems.join("; "))
    }
}

/// A shared library whose name starts so, with or without `lib` before it.
fn file_in(folder: &Path, name_start: &str) -> Option<PathBuf> {
    let is_wanted = |file: &std::fs::DirEntry| {
        file.file_name().to_string_lossy().trim_start_matches("lib").starts_with(name_start)
    };
    folder.read_dir().ok()?.flatten().find(is_wanted).map(|file| file.path())
}

fn import_path_of_python() -> Vec<PathBuf> {
    let python = if cfg!(windows) { "python" } else { "python3" };
    let script = r"import sys; print(*sys.path, sep='\n')";
    let printed = Command::new(python).args(["-c", script]).output().map(|output| output.stdout);
    String::from_utf8_lossy(&printed.unwrap_or_default()).lines().map(PathBuf::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gpu_build_is_told_from_the_cpu_build_by_its_provider() {
        let folder = tempfile::tempdir().unwrap();
        let install = |environment: &str, files: &[&str]| {
            let capi = folder.path().join(environment).join("onnxruntime/capi");
            std::fs::create_dir_all(&capi).unwrap();
            files.iter().for_each(|file| std::fs::write(capi.join(file), "").unwrap());
            folder.path().join(environment)
        };
        let cpu = install("cpu", &["libonnxruntime.so.1.32.0"]);
        let gpu = install("gpu", &["libonnxruntime.so.1.32.0", "libonnxruntime_providers_cuda.so"]);

        let refusal = Packages(vec![cpu.clone()]).gpu_runtime().unwrap_err();
        assert!(refusal.contains(INSTALL), "{refusal}");
        let found = Packages(vec![cpu, gpu.clone()]).gpu_runtime().unwrap();
        assert_eq!(found, gpu.join("onnxruntime/capi/libonnxruntime.so.1.32.0"));
    }
}
