//! A Python function as a judge or a scorer.

use opening::data::Content;
use opening::judge::{Capacity, ErrorKind, FnJudge, FnScorer, Identity, JudgeError};
use pyo3::prelude::*;
use serde::de::DeserializeOwned;

use crate::convert::steps_for_python;

/// `_function.Function`, which takes lists of steps and returns `{"Ok": …}` or `{"Err": …}`.
#[derive(FromPyObject)]
pub(crate) struct Function {
    call: Py<PyAny>,
    name: String,
    version: Option<String>,
    concurrency: usize,
}

impl Function {
    pub(crate) fn into_judge(self) -> FnJudge<'static> {
        let capacity = Capacity::new(1, self.concurrency);
        FnJudge::fallible(self.identity(), move |pair| self.ask(&[pair.input, pair.a, pair.b]))
            .with_capacity(capacity)
    }

    pub(crate) fn into_scorer(self) -> FnScorer<'static> {
        let capacity = Capacity::new(1, self.concurrency);
        FnScorer::fallible(self.identity(), move |one| self.ask(&[one.input, one.answer]))
            .with_capacity(capacity)
    }

    fn identity(&self) -> Identity {
        let identity = Identity::new(&self.name);
        self.version.iter().fold(identity, |identity, version| identity.with("version", version))
    }

    fn ask<T: DeserializeOwned>(&self, contents: &[&Content]) -> Result<T, JudgeError> {
        let arguments = contents.iter().map(|content| steps_for_python(content));
        let arguments = arguments.collect::<Result<Vec<_>, _>>()?;
        let reply = Python::attach(|py| {
            let reply = self.call.call1(py, (arguments,)).and_then(|r| r.extract::<String>(py));
            reply.map_err(|cause| JudgeError::new(ErrorKind::Fatal, cause))
        })?;
        serde_json::from_str(&reply).map_err(|cause| {
            JudgeError::new(ErrorKind::Unparsable, format!("{} returned {cause}", self.name))
        })?
    }
}
