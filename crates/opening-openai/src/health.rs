//! What the requests of one client have learnt of their server between them.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::gate::lock;

/// So many rejections in a row raise the question whether every request would be rejected.
const SUSPICIOUS_REJECTIONS: u32 = 3;

#[derive(Default)]
pub(crate) struct Health(Mutex<State>);

#[derive(Default)]
struct State {
    last_answer: Option<Instant>,
    down_since: Option<Instant>,
    rejections_in_a_row: u32,
}

impl Health {
    /// Records that the server is up, and returns whether that ends an outage.
    pub(crate) fn answered(&self, accepted: bool) -> bool {
        let mut state = lock(&self.0);
        state.last_answer = Some(Instant::now());
        if accepted {
            state.rejections_in_a_row = 0;
        }
        state.down_since.take().is_some()
    }

    pub(crate) fn last_answer(&self) -> Option<Instant> {
        lock(&self.0).last_answer
    }

    /// Records that the server is down, and returns for how long that has been known, unless it is
    /// news.
    pub(crate) fn down(&self) -> Option<Duration> {
        let mut state = lock(&self.0);
        let known_for = state.down_since.map(|since| since.elapsed());
        state.down_since.get_or_insert_with(Instant::now);
        known_for
    }

    /// Records a rejected request, and returns whether there have now been suspiciously many.
    pub(crate) fn rejected(&self) -> bool {
        let mut state = lock(&self.0);
        state.rejections_in_a_row = (state.rejections_in_a_row + 1) % SUSPICIOUS_REJECTIONS;
        state.rejections_in_a_row == 0
    }
}
