//! Runs several small items at once, each on its own share of the cores.
//!
//! An int8 product is too quick to split well: two threads finish two images sooner by taking one
//! each than by sharing both. ONNX Runtime fixes a session's threads, so each lane has a session of
//! its own.

use std::cell::Cell;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use crate::{ModelOptions, Result, session};

/// Each lane holds its own packed copy of the weights, about 100 MB for an encoder.
const MOST_LANES: usize = 8;

thread_local! {
    static IS_IN_LANE: Cell<bool> = const { Cell::new(false) };
}

/// How many items it takes to keep all the threads of these options busy.
pub fn lane_count(options: &ModelOptions) -> usize {
    options.thread_count().min(MOST_LANES)
}

/// Has the models that `work` runs use one lane's share of the threads. It changes no result.
pub fn in_lane<R>(work: impl FnOnce() -> R) -> R {
    let was_in_lane = IS_IN_LANE.replace(true);
    let result = work();
    IS_IN_LANE.set(was_in_lane);
    result
}

/// The sessions of one graph's lanes, each loaded when it is first needed.
pub(crate) struct Lanes {
    model_file: PathBuf,
    options: ModelOptions,
    sessions: Vec<Mutex<Option<ort::session::Session>>>,
}

// The encoders were released as unwind-safe. The options, which can hold a callback, are only read.
impl std::panic::UnwindSafe for Lanes {}
impl std::panic::RefUnwindSafe for Lanes {}

impl Lanes {
    pub(crate) fn new(model_file: PathBuf, options: &ModelOptions) -> Self {
        let count = lane_count(options);
        let mut options = options.clone();
        options.threads = NonZeroUsize::new(options.thread_count() / count);
        Self { model_file, options, sessions: (0..count).map(|_| Mutex::new(None)).collect() }
    }

    /// Whether the calling thread should use one of these.
    pub(crate) fn serve_this_thread(&self) -> bool {
        self.sessions.len() > 1 && IS_IN_LANE.get()
    }

    /// Gives `run` a free lane's session, or waits for the first lane where none is free.
    pub(crate) fn with_session<R>(
        &self,
        run: impl FnOnce(&mut ort::session::Session) -> Result<R>,
    ) -> Result<R> {
        let free = self.sessions.iter().find_map(|lane| lane.try_lock().ok());
        let wait = || self.sessions[0].lock().unwrap_or_else(PoisonError::into_inner);
        let mut lane = free.unwrap_or_else(wait);
        let session = match &mut *lane {
            Some(session) => session,
            empty => empty.insert(session::load(&self.model_file, &self.options)?),
        };
        run(session)
    }
}
