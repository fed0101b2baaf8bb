//! Lets Ctrl-C end a long call.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use opening::judge::Stop;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const BETWEEN_CHECKS: Duration = Duration::from_millis(50);
/// Time for the batch in hand to end, so that the run's folder is free when the call returns.
const GRACE: Duration = Duration::from_secs(2);

/// Does the work on another thread, because Python handles signals only on the calling one. After
/// Ctrl-C the work is asked to stop, and a batch that outlasts the grace ends in the background.
pub(crate) fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&Stop) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    let stop = Stop::default();
    let workers_stop = stop.clone();
    std::thread::Builder::new().spawn(move || _ = sender.send(work(&workers_stop)))?;
    let mut wait = |time| {
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time))
    };
    loop {
        match wait(BETWEEN_CHECKS) {
            Ok(result) => return result,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("the work ended in a panic"));
            }
            Err(RecvTimeoutError::Timeout) => {}
        }
        if let Err(interrupt) = py.check_signals() {
            stop.request();
            _ = wait(GRACE);
            return Err(interrupt);
        }
    }
}
