//! What a command does with the results that its run has already.

use opening_run::{RunFolder, Saved};

use crate::output::Output;

#[derive(clap::Args)]
pub struct KeepingArgs {
    /// Make these the run's results even where it has fuller ones, which are then set aside
    #[arg(long)]
    pub replace: bool,
}

/// `reader` is the command that prints the results again.
pub fn note_saved(saved: &Saved, run: &RunFolder, reader: &str, output: &mut Output) {
    match saved {
        Saved::Replacing { earlier, records } => output.notes.push(format!(
            "The run's {records} earlier results are kept: `opening {reader} {earlier}` prints them"
        )),
        Saved::Aside { folder, kept } => output.notes.push(format!(
            "The run keeps its {kept} fuller results: `opening {reader} {run}` prints them. These \
             are in {folder}; --replace makes narrower results the run's"
        )),
        _ => {}
    }
}
