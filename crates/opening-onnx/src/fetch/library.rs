//! Microsoft's own build of ONNX Runtime, taken from its wheel on PyPI.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::path::{Path, PathBuf};

use super::http::Remote;
use crate::{Error, ModelOptions, Result, cache};

const VERSION: &str = "1.32.0";

struct Wheel {
    platform: &'static str,
    folder: &'static str,
    sha256: &'static str,
}

fn wheel() -> Option<Wheel> {
    let (platform, folder, sha256) = match (OS, ARCH) {
        ("linux", "x86_64") => (
            "manylinux_2_28_x86_64",
            "a3/81/55845186c20cba59f614991f4065dea148e48eeb9749893768c85ce64327",
            "99e1074c4b2197accd5073052a465361be17b89c093b8ffb6e6bd8f986c52df8",
        ),
        ("linux", "aarch64") => (
            "manylinux_2_28_aarch64",
            "4a/8f/1e43fb994513c7c7a9c6965272ef89d963c1bd4080993a6267bf913701d1",
            "e36c187006e7a7c8b8d6d57f1a209dd63f52430dca6c282b177718ad6b841054",
        ),
        ("macos", "aarch64") => (
            "macosx_14_0_arm64",
            "6f/a4/480cd367bc135dd9951c89d461cc6af6be9302cd2ce91e231f6cb0e7ee1b",
            "d52510bbbcc880c13b826f7d75cdf33ac5cf0bb864d960000fc29ce73f0cb83e",
        ),
        ("windows", "x86_64") => (
            "win_amd64",
            "a9/3e/27039badc39a1b01628b6b40b1ff1bf4a886e6dfb2f311c483606b7c86f7",
            "efe7456952c243a05a53d5b8732953625144642c2f3989094277f6217f0c0c40",
        ),
        ("windows", "aarch64") => (
            "win_arm64",
            "5d/e1/2ee4e15cebe7c2868e1d9ef391450db0951e6bbb2f01b2eb926722e19397",
            "64d394c69d561af3efd4d4f49dcac8f11d0ce135a20701c16d53b74056cd4cf8",
        ),
        _ => return None,
    };
    Some(Wheel { platform, folder, sha256 })
}

fn published_wheel() -> Result<Wheel> {
    wheel().ok_or_else(|| Error::Runtime(format!("none is published for {OS} on {ARCH}")))
}

/// The folder that holds the shared library once it is downloaded, and its name there.
pub(crate) fn place(options: &ModelOptions) -> Result<(PathBuf, String)> {
    let library = match OS {
        "windows" => "onnxruntime.dll".into(),
        "macos" => format!("libonnxruntime.{VERSION}.dylib"),
        _ => format!("libonnxruntime.so.{VERSION}"),
    };
    let folder = format!("onnxruntime-{VERSION}-{}", published_wheel()?.platform);
    Ok((cache::root(options)?.join(folder), library))
}

/// The shared library's path, downloading it on first use.
pub(crate) fn get(options: &ModelOptions) -> Result<PathBuf> {
    let (wheel, (folder, library)) = (published_wheel()?, place(options)?);
    let folder = cache::once(folder, |scratch| {
        let name = format!("onnxruntime-{VERSION}-cp312-cp312-{}.whl", wheel.platform);
        let url = format!("https://files.pythonhosted.org/packages/{}/{name}", wheel.folder);
        // Beside the scratch folder, which a failure clears, so that a cut download resumes.
        let archive = scratch.with_added_extension("whl");
        let download = Remote { url, token: None }.download(&archive, Some(wheel.sha256), options);
        download.map_err(|cause| match cause {
            Error::Download { .. } => Error::Runtime(cause.to_string()),
            other => other,
        })?;
        extract(&archive, &library, scratch).map_err(Error::io(&archive))
    })?;
    Ok(folder.join(library))
}

fn extract(archive: &Path, library: &str, folder: &Path) -> std::io::Result<()> {
    let mut wheel = zip::ZipArchive::new(File::open(archive)?)?;
    std::fs::create_dir(folder)?;
    let mut file = File::create(folder.join(library))?;
    std::io::copy(&mut wheel.by_name(&format!("onnxruntime/capi/{library}"))?, &mut file)?;
    file.sync_all()?;
    drop(wheel);
    std::fs::remove_file(archive)
}
