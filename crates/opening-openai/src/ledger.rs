//! What all the clients of one run have asked for.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use serde::Serialize;
use serde_json::Value;

use crate::batch::{BatchWriter, custom_id};
use crate::body::Body;
use crate::gate::lock;
use crate::request::{Estimate, Route};
use crate::{BatchResults, Error, ErrorKind, Receipt};

/// Counts the requests of the clients that share it. Clones are the same ledger.
///
/// The default sends every request, with no budget.
#[derive(Clone, Debug, Default)]
pub struct Ledger(Arc<Mutex<State>>);

#[derive(Debug, Default)]
struct State {
    totals: Totals,
    budget: Option<Budget>,
    offline: Option<Offline>,
    listener: Option<Listener>,
}

/// A limit in tokens or in dollars.
#[derive(Debug)]
struct Budget {
    limit: f64,
    /// What a token read and a token written count for.
    rates: [f64; 2],
    /// What is spent, with the estimates of requests in flight.
    committed: f64,
    in_words: String,
}

impl Budget {
    fn cost(&self, input_tokens: u64, output_tokens: u64) -> f64 {
        self.rates[0] * input_tokens as f64 + self.rates[1] * output_tokens as f64
    }

    fn estimated_cost(&self, estimate: Estimate) -> f64 {
        self.cost(estimate.input_tokens, estimate.likely_output_tokens)
    }
}

#[derive(Clone)]
struct Listener(Arc<dyn Fn(&str) + Send + Sync>);

impl std::fmt::Debug for Listener {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Listener")
    }
}

#[derive(Debug)]
struct Offline {
    results: BatchResults,
    writer: Option<BatchWriter>,
    seen: HashSet<String>,
}

/// The sums of a [`Ledger`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// Attempts sent, retries included.
    pub sent: usize,
    /// Requests answered from a batch's results.
    pub imported: usize,
    /// Results that no request asked for.
    pub unused_results: usize,
    /// Chat requests that were not sent.
    pub deferred_chats: usize,
    /// Image requests that were not sent.
    pub deferred_images: usize,
    /// The input tokens of those not sent, at four bytes a token and GPT-4o's count for images.
    pub estimated_input_tokens: u64,
    /// The sum of their caps on output.
    pub max_output_tokens: u64,
    /// The sum of the lengths that their replies are expected to have.
    pub estimated_output_tokens: u64,
}

impl Ledger {
    /// Sends requests until the next would take the tokens past `budget`. The replies then in
    /// flight can still go over it.
    pub fn with_budget(budget: u64) -> Self {
        Self::limited(budget as f64, [1.0; 2], format!("{budget} tokens"))
    }

    /// [`with_budget`](Self::with_budget) in dollars, at these prices for a million tokens.
    pub fn with_dollar_budget(dollars: f64, input_price: f64, output_price: f64) -> Self {
        Self::limited(dollars, [input_price / 1e6, output_price / 1e6], format!("${dollars}"))
    }

    fn limited(limit: f64, rates: [f64; 2], in_words: String) -> Self {
        let budget = Some(Budget { limit, rates, committed: 0.0, in_words });
        Self(Arc::new(Mutex::new(State { budget, ..State::default() })))
    }

    /// Calls `listener`, from any thread, with what a user should hear at once: that a server is
    /// down and is being waited for, or is back.
    pub fn on_notice(&self, listener: impl Fn(&str) + Send + Sync + 'static) {
        lock(&self.0).listener = Some(Listener(Arc::new(listener)));
    }

    pub(crate) fn announce(&self, notice: &str) {
        let listener = lock(&self.0).listener.clone();
        if let Some(Listener(listener)) = listener {
            listener(notice);
        }
    }

    /// Sends nothing. A request is answered from `results`, or else counted as deferred and, with
    /// a folder in `export`, written there in the Batch format. Call [`finish`](Self::finish).
    ///
    /// # Errors
    ///
    /// Fails where the folder cannot be made, or holds an earlier export.
    pub fn offline(results: BatchResults, export: Option<&Path>) -> Result<Self, Error> {
        let writer = export.map(BatchWriter::new).transpose()?;
        let totals = Totals { unused_results: results.len(), ..Totals::default() };
        let offline = Some(Offline { results, writer, seen: HashSet::new() });
        Ok(Self(Arc::new(Mutex::new(State { totals, offline, ..State::default() }))))
    }

    /// Whether requests are sent.
    pub fn is_live(&self) -> bool {
        lock(&self.0).offline.is_none()
    }

    /// The sums so far.
    pub fn totals(&self) -> Totals {
        lock(&self.0).totals
    }

    /// Completes the exported files, and lists them.
    ///
    /// # Errors
    ///
    /// Fails where a file cannot be written.
    pub fn finish(&self) -> Result<Vec<PathBuf>, Error> {
        let writer = lock(&self.0).offline.as_mut().and_then(|offline| offline.writer.take());
        writer.map_or(Ok(Vec::new()), BatchWriter::finish)
    }

    pub(crate) fn reserve(&self, estimate: Estimate) -> Result<(), Error> {
        let mut state = lock(&self.0);
        if let Some(budget) = &mut state.budget {
            let committed = budget.committed + budget.estimated_cost(estimate);
            // Written so that a limit which is no number allows nothing.
            if committed.partial_cmp(&budget.limit).is_none_or(std::cmp::Ordering::is_gt) {
                return Err(Error::fatal(format!(
                    "the budget of {} allows no more",
                    budget.in_words
                )));
            }
            budget.committed = committed;
        }
        state.totals.sent += 1;
        Ok(())
    }

    /// Replaces an estimate with the server's count. Where it gives none, the estimate stands.
    pub(crate) fn settle(&self, estimate: Estimate, receipt: Option<Receipt>) {
        let Some(budget) = &mut lock(&self.0).budget else { return };
        let reserved = budget.estimated_cost(estimate);
        let cost = match receipt {
            None => 0.0,
            Some(Receipt { input_tokens: 0, output_tokens: 0, .. }) => reserved,
            Some(receipt) => budget.cost(receipt.input_tokens, receipt.output_tokens),
        };
        budget.committed += cost - reserved;
    }

    pub(crate) fn look_up(&self, route: Route, body: Body, size: Estimate) -> Result<Value, Error> {
        let id = custom_id(&body);
        let State { totals, offline: Some(offline), .. } = &mut *lock(&self.0) else {
            return Err(Error::fatal("the ledger is not offline"));
        };
        let is_new = offline.seen.insert(id.clone());
        if let Some(result) = offline.results.get(&id) {
            totals.imported += usize::from(is_new);
            totals.unused_results -= usize::from(is_new);
            return result.clone();
        }
        // Equal requests are each paid for when they are sent, but only once in a batch.
        if is_new || offline.writer.is_none() {
            *match route {
                Route::Images => &mut totals.deferred_images,
                _ => &mut totals.deferred_chats,
            } += 1;
            totals.estimated_input_tokens += size.input_tokens;
            totals.estimated_output_tokens += size.likely_output_tokens;
            totals.max_output_tokens += size.max_output_tokens;
            offline.writer.as_mut().map_or(Ok(()), |writer| writer.write(&id, route, body))?;
        }
        Err(Error::new(ErrorKind::Deferred, "the request was not sent"))
    }
}
