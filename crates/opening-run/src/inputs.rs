//! What a run remembers of its benchmark and its answers.

use std::path::{Path, PathBuf};

use opening_data::internal::read_json;
use opening_data::{Benchmark, Instance, Outputs, PairSet, write_json};
use serde::{Deserialize, Serialize};

use crate::{Answers, Result, RunFolder};

/// `inputs.json`. The paths are relative to the run, so a project can be moved or copied whole.
#[derive(Serialize, Deserialize)]
struct Inputs {
    benchmark: PathBuf,
    outputs: PathBuf,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    allow_outside: bool,
}

impl RunFolder {
    /// The run's instances with their topics and tasks, and with no input or gold answer. `None`
    /// for a run that does not record them.
    ///
    /// # Errors
    ///
    /// Fails where the record cannot be read.
    pub fn read_tasks(&self) -> Result<Option<Benchmark>> {
        Ok(self.tasks().exists().then(|| Benchmark::read(self.tasks())).transpose()?)
    }

    /// Adds the benchmark's instances to those that the run knows.
    pub(crate) fn record_tasks(&self, benchmark: &Benchmark) -> Result<()> {
        let known = self.read_tasks().ok().flatten();
        let all = outline(self.tasks(), [benchmark].into_iter().chain(&known))?;
        if known.is_none_or(|known| known.instances() != all.instances()) {
            all.write()?;
        }
        Ok(())
    }

    pub(crate) fn record_inputs(&self, answers: &Answers<'_>) -> Result<()> {
        self.record_tasks(answers.benchmark)?;
        let Answers { benchmark, outputs, .. } = answers;
        self.record_paths(&Inputs {
            benchmark: benchmark.path().into(),
            outputs: outputs.path().into(),
            allow_outside: benchmark.allows_outside() || outputs.allows_outside(),
        })
    }

    /// Takes over what a shard remembers.
    pub(crate) fn record_inputs_of(&self, other: &Self) -> Result<()> {
        if let Some(tasks) = other.read_tasks()? {
            self.record_tasks(&tasks)?;
        }
        other.read_paths().map_or(Ok(()), |paths| self.record_paths(&paths))
    }

    /// The benchmark and the answers as they are now, if they are still where they were.
    pub(crate) fn read_inputs(&self) -> Option<(Benchmark, Outputs)> {
        let Inputs { benchmark, outputs, allow_outside } = self.read_paths()?;
        let (benchmark, outputs) = if benchmark == outputs {
            let PairSet { benchmark, outputs, .. } = PairSet::read(benchmark).ok()?;
            (benchmark, outputs)
        } else {
            (Benchmark::read(benchmark).ok()?, Outputs::open(outputs).ok()?)
        };
        Some((benchmark.allowing_outside(allow_outside), outputs.allowing_outside(allow_outside)))
    }

    fn record_paths(&self, inputs: &Inputs) -> Result<()> {
        let Some((benchmark, outputs)) =
            self.route_to(&inputs.benchmark).zip(self.route_to(&inputs.outputs))
        else {
            // Inputs that are on no disk must not pass for those recorded earlier.
            return crate::keeping::remove_if_there(&self.inputs());
        };
        Ok(write_json(self.inputs(), &Inputs { benchmark, outputs, ..*inputs })?)
    }

    fn read_paths(&self) -> Option<Inputs> {
        let Inputs { benchmark, outputs, allow_outside } = read_json(&self.inputs()).ok()?;
        Some(Inputs {
            benchmark: self.path().join(benchmark),
            outputs: self.path().join(outputs),
            allow_outside,
        })
    }

    /// A link in the last part is kept: a benchmark's images lie beside the link, not its target.
    fn route_to(&self, target: &Path) -> Option<PathBuf> {
        let target = std::path::absolute(target).ok().filter(|target| target.exists())?;
        let target = match target.parent().zip(target.file_name()) {
            Some((folder, name)) => folder.canonicalize().ok()?.join(name),
            None => target.canonicalize().ok()?,
        };
        let route = pathdiff::diff_paths(target, self.path().canonicalize().ok()?)?;
        route.to_str().is_some().then_some(route)
    }
}

/// The instances of all the benchmarks without their content. The first to have an id counts.
pub(crate) fn outline<'a>(
    path: PathBuf,
    benchmarks: impl IntoIterator<Item = &'a Benchmark>,
) -> Result<Benchmark> {
    let mut ids = std::collections::HashSet::new();
    let instances = benchmarks.into_iter().flat_map(Benchmark::instances);
    let without_content = |instance: &Instance| {
        let mut bare = instance.clone();
        (bare.input, bare.gold) = Default::default();
        bare
    };
    let distinct =
        instances.filter(|instance| ids.insert(opening_data::instance_key(&instance.id)));
    Ok(Benchmark::new(path, distinct.map(without_content))?)
}
