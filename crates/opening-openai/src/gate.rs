//! Decides when a request may go.

use std::num::NonZeroU32;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::Error;

/// Long enough for a run to end. A program that lives on tries again, as credit may be added.
const STOP_LASTS: Duration = Duration::from_secs(60);

/// How hard a server is pressed. None of it can change a reply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Requests at once. The default is 8.
    pub concurrency: usize,
    /// Requests a minute, evenly spaced, retries included.
    pub requests_per_minute: Option<NonZeroU32>,
    /// Estimated input tokens a minute.
    pub tokens_per_minute: Option<NonZeroU32>,
    /// The time for one attempt, reply included. The default is 5 minutes.
    pub timeout: Duration,
    /// Attempts after the first. The default is 5.
    pub retries: u32,
    /// The wait before the first retry, where the server names none. It then doubles, up to a
    /// minute. The default is half a second.
    pub backoff: Duration,
    /// How long requests wait for a server that is down, once their retries are spent. By default
    /// it is [`OUTAGE_WAIT`](Self::OUTAGE_WAIT), except with no retries or for a server that has
    /// never answered, which is more likely a wrong address.
    pub outage_wait: Option<Duration>,
}

impl Limits {
    /// Ten minutes.
    pub const OUTAGE_WAIT: Duration = Duration::from_secs(600);
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            concurrency: 8,
            requests_per_minute: None,
            tokens_per_minute: None,
            timeout: Duration::from_secs(300),
            retries: 5,
            backoff: Duration::from_millis(500),
            outage_wait: None,
        }
    }
}

pub(crate) struct Gate {
    limits: Limits,
    state: Mutex<State>,
    freed: Condvar,
    stopping: Condvar,
}

struct State {
    in_flight: usize,
    next_start: Instant,
    stopped: Option<(Error, Instant)>,
}

impl State {
    fn stop(&self) -> Option<&Error> {
        self.stopped
            .as_ref()
            .filter(|(_, since)| since.elapsed() < STOP_LASTS)
            .map(|(error, _)| error)
    }
}

/// One of the places for requests in flight.
pub(crate) struct Place<'a>(&'a Gate);

impl Gate {
    pub(crate) fn new(limits: Limits) -> Self {
        let state = Mutex::new(State { in_flight: 0, next_start: Instant::now(), stopped: None });
        Self { limits, state, freed: Condvar::new(), stopping: Condvar::new() }
    }

    /// Waits for a place, and then for the request's turn under the rate limits.
    pub(crate) fn enter(&self, tokens: u64) -> Result<Place<'_>, Error> {
        let full = |state: &mut State| {
            state.in_flight >= self.limits.concurrency.max(1) && state.stop().is_none()
        };
        let mut state =
            self.freed.wait_while(lock(&self.state), full).unwrap_or_else(PoisonError::into_inner);
        let share = |amount: u64, per_minute: Option<NonZeroU32>| {
            per_minute.map_or(0.0, |rate| 60.0 * amount as f64 / f64::from(rate.get()))
        };
        let spacing = share(1, self.limits.requests_per_minute)
            .max(share(tokens, self.limits.tokens_per_minute));
        let now = Instant::now();
        let start = state.next_start.max(now);
        state.next_start = start + Duration::from_secs_f64(spacing);
        state.in_flight += 1;
        drop(state);
        let place = Place(self);
        self.sleep(start - now).map(|()| place)
    }

    /// Sleeps, unless the client is stopped first.
    pub(crate) fn sleep(&self, time: Duration) -> Result<(), Error> {
        let waited = self
            .stopping
            .wait_timeout_while(lock(&self.state), time, |state| state.stop().is_none());
        waited.unwrap_or_else(PoisonError::into_inner).0.stop().cloned().map_or(Ok(()), Err)
    }

    /// Fails every waiting request with this error, and those of the next minute. Those in flight
    /// are paid for, and may finish.
    pub(crate) fn stop(&self, error: &Error) {
        let mut state = lock(&self.state);
        if state.stop().is_none() {
            state.stopped = Some((Error::fatal(&error.cause), Instant::now()));
        }
        self.freed.notify_all();
        self.stopping.notify_all();
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        lock(&self.0.state).in_flight -= 1;
        self.0.freed.notify_one();
    }
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
