//! The attempts at one request: in other dialects, after passing faults, and through an outage.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::body::Body;
use crate::chat::{as_completion, check_version, is_from_ollama};
use crate::dialect::Dialect;
use crate::fault::{Fault, Reach};
use crate::gate::{Gate, lock};
use crate::health::Health;
use crate::request::{Request, Route};
use crate::transport::Transport;
use crate::{Error, ErrorKind, Ledger, Limits, Receipt};

const LONGEST_BACKOFF: Duration = Duration::from_secs(60);
/// A server that asks for more has in effect said "not today".
const LONGEST_WAIT: Duration = Duration::from_secs(15 * 60);
/// During an outage a request waits as before this retry, which is 4 seconds by default.
const RETRY_THAT_PACES_AN_OUTAGE: u32 = 3;
const MOST_MODELS_LISTED: usize = 100;

/// The way to one server, and all that its requests have learnt of it.
pub(crate) struct Server {
    pub(crate) transport: Transport,
    pub(crate) limits: Limits,
    pub(crate) ledger: Ledger,
    pub(crate) gate: Gate,
    pub(crate) dialect: Mutex<Dialect>,
    pub(crate) health: Health,
    /// The names of the server's models, once they have been asked for.
    pub(crate) models: OnceLock<Vec<String>>,
}

pub(crate) struct Call<'a, R> {
    server: &'a Server,
    request: &'a R,
    dialect: Dialect,
    /// The dialects that this request has been turned away in.
    abandoned: Vec<Dialect>,
}

impl<'a, R: Request> Call<'a, R> {
    pub(crate) fn new(server: &'a Server, request: &'a R) -> Self {
        Self { server, request, dialect: lock(&server.dialect).clone(), abandoned: Vec::new() }
    }

    pub(crate) fn once(mut self) -> Result<R::Reply, Error> {
        self.attempt().map_err(|fault| fault.error)
    }

    pub(crate) fn with_retries(mut self) -> Result<R::Reply, Error> {
        let Server { limits, gate, .. } = self.server;
        let (mut retries, mut last_failure) = (0, Instant::now());
        loop {
            let fault = match self.attempt() {
                Err(fault) if fault.may_pass() => fault,
                result => return result.map_err(|fault| fault.error),
            };
            if let Some(wait) = fault.wait.filter(|&wait| wait > LONGEST_WAIT) {
                let seconds = wait.as_secs();
                let error = Error::fatal(format!("{fault} (it asks for {seconds} s of rest)"));
                gate.stop(&error);
                return Err(error);
            }
            let backoff = if retries < limits.retries {
                retries += 1;
                backoff(limits, retries - 1)
            } else {
                self.go_on_waiting(&fault, last_failure)?;
                backoff(limits, RETRY_THAT_PACES_AN_OUTAGE)
            };
            last_failure = Instant::now();
            let wait = fault.wait.unwrap_or(backoff);
            tracing::info!(?wait, cause = ?fault.error.cause, "a request will be sent again");
            gate.sleep(wait)?;
        }
    }

    /// Lets a request whose retries are spent go on, if the server is down and there is time left.
    fn go_on_waiting(&self, fault: &Fault, last_failure: Instant) -> Result<(), Error> {
        let Server { limits, health, ledger, transport, .. } = self.server;
        let last_answer = health.last_answer();
        let by_default =
            (last_answer.is_some() && limits.retries > 0).then_some(Limits::OUTAGE_WAIT);
        let patience = limits.outage_wait.or(by_default).unwrap_or_default();
        let serves_others = last_answer.is_some_and(|answer| answer > last_failure);
        let is_down = match fault.reach {
            Reach::Unreachable => !(serves_others && patience.is_zero()),
            _ if serves_others || patience.is_zero() => false,
            Reach::Unavailable => true,
            Reach::Doubtful => transport.get(Route::Models).is_err_and(|f| f.reach != Reach::Up),
            Reach::Up => false,
        };
        if !is_down {
            return Err(fault.error.clone());
        }
        // The other items would fare no better. The gate stays open, as the server may come back.
        if patience.is_zero() {
            return Err(Error::fatal(fault));
        }
        let seconds = patience.as_secs();
        match health.down() {
            Some(down_for) if down_for >= patience => {
                Err(Error::fatal(format!("{fault}; it has been down for {seconds} s")))
            }
            Some(_) => Ok(()),
            None => {
                ledger.announce(&format!(
                    "The server is down; waiting up to {seconds} s for it: {fault}"
                ));
                Ok(())
            }
        }
    }

    /// Sends the request, and again for as long as the answer shows how else to put it.
    fn attempt(&mut self) -> Result<R::Reply, Box<Fault>> {
        let Server { gate, dialect: known, .. } = self.server;
        let _place = gate.enter(self.request.estimate().input_tokens).map_err(Fault::from)?;
        if self.abandoned.is_empty() {
            self.dialect = lock(known).clone();
        }
        let result = self.negotiate().and_then(|reply| {
            // Only now is it sure that the fields which were left out were the trouble.
            if !self.abandoned.is_empty() {
                *lock(known) = self.dialect.clone();
            }
            Ok(read(self.request, &reply, &self.dialect).map_err(Fault::from)?)
        });
        result.map_err(|mut fault| {
            // Before the place is freed, or a waiting request would slip through.
            if fault.error.kind == ErrorKind::Fatal {
                if fault.doubts_model {
                    fault.error.cause += &self.models_on_offer();
                }
                gate.stop(&fault.error);
            }
            fault
        })
    }

    fn negotiate(&mut self) -> Result<Value, Box<Fault>> {
        loop {
            let (route, body) = self.request.body(&self.dialect).map_err(Fault::from)?;
            let next = match self.post(route, &body) {
                Ok(reply) if route == Route::Chat && is_from_ollama(&reply) => {
                    let version = self.server.transport.get(Route::OllamaVersion).ok();
                    check_version(version).map_err(Fault::from)?;
                    lock(&self.server.dialect).is_ollama = true;
                    let mut own_route = self.dialect.clone();
                    own_route.is_ollama = true;
                    own_route
                }
                Ok(reply) => return Ok(reply),
                Err(fault) => {
                    let complaint = fault.complaint.as_deref().unwrap_or_default();
                    let without = self.dialect.without_named(complaint, &body.optional);
                    if without == self.dialect || self.abandoned.contains(&without) {
                        return Err(fault);
                    }
                    without
                }
            };
            self.abandoned.push(std::mem::replace(&mut self.dialect, next));
        }
    }

    fn post(&self, route: Route, body: &Body) -> Result<Value, Box<Fault>> {
        let Server { transport, ledger, health, .. } = self.server;
        let estimate = self.request.estimate();
        ledger.reserve(estimate).map_err(Fault::from)?;
        let mut reply = transport.post(route, body);
        if route == Route::OllamaChat {
            reply = reply.map(as_completion);
        }
        ledger.settle(estimate, reply.as_ref().ok().map(Receipt::of));
        let is_up = reply.as_ref().err().is_none_or(|fault| fault.reach == Reach::Up);
        if is_up && health.answered(reply.is_ok()) {
            ledger.announce("The server is back");
        }
        reply
    }

    /// The end of the message about an unknown model, with the likeliest names first.
    fn models_on_offer(&self) -> String {
        let names = self.server.models.get_or_init(|| {
            let list = self.server.transport.get(Route::Models).unwrap_or_default();
            let models = list["data"].as_array().into_iter().flatten();
            models.filter_map(|model| Some(model["id"].as_str()?.to_owned())).collect()
        });
        let shared_start = |name: &str| {
            name.chars().zip(self.request.model().chars()).take_while(|(x, y)| x == y).count()
        };
        let mut names = Vec::from_iter(names.iter().map(String::as_str));
        names.sort_by_key(|&name| (std::cmp::Reverse(shared_start(name)), name));
        match names.split_at(names.len().min(MOST_MODELS_LISTED)) {
            ([], _) => String::new(),
            (listed, []) => format!("; it offers {}", listed.join(", ")),
            (listed, rest) => format!("; it offers {} and {} more", listed.join(", "), rest.len()),
        }
    }
}

pub(crate) fn read<R: Request>(
    request: &R,
    reply: &Value,
    dialect: &Dialect,
) -> Result<R::Reply, Error> {
    request.read(reply, dialect).map_err(|e| Error { receipt: Some(Receipt::of(reply)), ..e })
}

fn backoff(limits: &Limits, retries: u32) -> Duration {
    let full = limits.backoff.saturating_mul(1 << retries.min(20)).min(LONGEST_BACKOFF);
    // From 75% to 100%, so that requests that failed together do not return together.
    full.mul_f64(1.0 - (RandomState::new().hash_one(retries) % 256) as f64 / 1024.0)
}
