use anyhow::Result;
use opening_data::Table;
use opening_metrics::Bootstrap;
use opening_run::results::Omissions;
use serde::Serialize;

use crate::cells::{note_intervals, note_omissions};
use crate::output::Output;

/// A command's JSON: the library's figures, and what only the command knows.
#[derive(Serialize)]
pub struct Json<'a, T> {
    #[serde(flatten)]
    figures: T,
    undecided: usize,
    omissions: Omissions,
    bootstrap: &'a Bootstrap,
}

impl<'a, T: Serialize> Json<'a, T> {
    pub fn new<'o>(
        figures: T,
        of_inputs: impl IntoIterator<Item = &'o Omissions>,
        bootstrap: &'a Bootstrap,
    ) -> Self {
        let omissions: Omissions = of_inputs.into_iter().sum();
        Self { figures, undecided: omissions.undecided, omissions, bootstrap }
    }

    pub fn output(&self, tables: impl IntoIterator<Item = Table>) -> Result<Output> {
        let mut output = Output::new(self, tables)?;
        note_intervals(&mut output, self.bootstrap);
        note_omissions(&mut output, &self.omissions);
        Ok(output)
    }
}
