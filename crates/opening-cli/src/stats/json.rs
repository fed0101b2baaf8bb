use anyhow::Result;
use opening_data::Table;
use opening_metrics::Bootstrap;
use serde::Serialize;

use crate::cells::{note_intervals, note_undecided};
use crate::output::Output;

/// A command's JSON: the library's figures, and what only the command knows.
#[derive(Serialize)]
pub struct Json<'a, T> {
    #[serde(flatten)]
    pub figures: T,
    pub undecided: usize,
    pub bootstrap: &'a Bootstrap,
}

impl<T: Serialize> Json<'_, T> {
    pub fn output(&self, tables: impl IntoIterator<Item = Table>) -> Result<Output> {
        let mut output = Output::new(self, tables)?;
        note_intervals(&mut output, self.bootstrap);
        note_undecided(&mut output, self.undecided);
        Ok(output)
    }
}
