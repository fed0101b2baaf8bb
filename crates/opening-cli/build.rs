//! Lists the demo's files for `opening demo`, which carries them in the binary.

use std::io;
use std::path::{Path, PathBuf};

fn files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut found = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        found.extend(if path.is_dir() { files(&path)? } else { vec![path] });
    }
    found.sort();
    Ok(found)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // `demo` is a folder in the package, and in the repository a link that Windows may not follow.
    let demo = ["demo", "../../fixtures/demo"].map(Path::new).into_iter().find(|at| at.is_dir());
    let demo = demo.ok_or("the demo's folder is missing")?.canonicalize()?;
    println!("cargo::rerun-if-changed={}", demo.display());
    let mut list = String::new();
    for file in files(&demo)? {
        list += &format!("({:?}, include_bytes!({file:?})),\n", file.strip_prefix(&demo)?);
    }
    Ok(std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("demo.rs"), format!("&[{list}]"))?)
}
