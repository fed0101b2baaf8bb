//! Lets Ctrl-C end a long call.

use std::pin::pin;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::task::{Context, Poll, Wake, Waker};
use std::thread::Thread;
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

/// Waits for a call of the queue without the GIL. Ctrl-C drops the call, and so its waiting work.
pub(crate) fn wait_for<T: Send>(
    py: Python<'_>,
    call: impl Future<Output = T> + Send,
) -> PyResult<T> {
    let waker = Waker::from(Arc::new(Unpark(std::thread::current())));
    let mut call = pin!(call);
    loop {
        let polled = py.detach(|| {
            let polled = call.as_mut().poll(&mut Context::from_waker(&waker));
            if polled.is_pending() {
                std::thread::park_timeout(BETWEEN_CHECKS);
            }
            polled
        });
        match polled {
            Poll::Ready(result) => return Ok(result),
            Poll::Pending => py.check_signals()?,
        }
    }
}

struct Unpark(Thread);

impl Wake for Unpark {
    fn wake(self: Arc<Self>) {
        self.0.unpark();
    }
}
