//! Guards for files of results, so that writing one never destroys an input.

use std::path::{Path, PathBuf};

use opening_run::RunFolder;

use crate::Result;
use crate::error::ensure;

/// Checks that a result may be written to `out`.
///
/// # Errors
///
/// `out` is a folder, one of `inputs`, or any file of a run among them.
pub fn refuse_overwrite(out: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
    ensure!(!out.is_dir(), "{}: is a folder, where a file is expected", out.display());
    let Ok(existing) = out.canonicalize() else { return Ok(()) };
    let files = |input: &Path| -> Vec<PathBuf> {
        if input.is_dir() { RunFolder::new(input).files() } else { vec![input.into()] }
    };
    let mut inputs = inputs.into_iter().flat_map(|input| files(input.as_ref()));
    let is_input = inputs.any(|input| input.canonicalize().is_ok_and(|input| input == existing));
    ensure!(
        !is_input,
        "{}: this is an input, and would be lost; write to another file",
        out.display()
    );
    Ok(())
}

/// The run that goes with the file of results `out`: `chosen`, or else the one beside the file.
///
/// # Errors
///
/// `out` would replace the run's store or one of `inputs`.
pub fn run_folder_for<'a>(
    out: &Path,
    chosen: Option<&Path>,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<RunFolder> {
    let folder = chosen.map_or_else(|| RunFolder::beside(out), RunFolder::new);
    refuse_overwrite(out, inputs.into_iter().map(PathBuf::from).chain([folder.store()]))?;
    Ok(folder)
}

/// Whether two paths name one file, which need not exist yet.
pub fn is_same_path(one: &Path, other: &Path) -> bool {
    let [one, other] =
        [one, other].map(|path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok());
    one == other
}
