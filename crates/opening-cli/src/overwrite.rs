use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use opening_run::RunFolder;

/// Refuses to write a result over a file that the command reads, or over any file of a run that it
/// reads.
pub fn refuse_overwrite(out: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    if out.is_dir() {
        bail!("{}: is a folder, where a file is expected", out.display());
    }
    let files = |input: &Path| -> Vec<PathBuf> {
        if input.is_dir() { RunFolder::new(input).files() } else { vec![input.into()] }
    };
    let mut inputs = inputs.into_iter().flat_map(|input| files(input.as_ref()));
    if let Ok(out) = out.canonicalize()
        && inputs.any(|input| input.canonicalize().is_ok_and(|input| input == out))
    {
        bail!("{}: this is an input, and would be lost; write to another file", out.display());
    }
    Ok(())
}
