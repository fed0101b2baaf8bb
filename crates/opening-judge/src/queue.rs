//! A queue that batches the items of many callers, in turns.
//!
//! Its threads start when there is work and end when there is none. An idle queue therefore holds
//! no thread, and survives the `fork` with which Python's trainers start their workers.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use futures_channel::mpsc::{self, UnboundedSender};
use futures_lite::StreamExt;

use crate::parallel::fatal_error;
use crate::{Capacity, ErrorKind, JudgeError};

/// A client's turn lasts for several items, since neighbours share what a local judge has cached.
const ITEMS_PER_TURN: usize = 8;

type Results<Output> = Vec<Result<Output, JudgeError>>;
type Perform<Item, Output> = dyn Fn(&[&Item]) -> Results<Output> + Send + Sync;

/// What the queue of an [`AsyncJudge`](crate::AsyncJudge) holds now, and has done so far. An item
/// is a pair to judge or an answer to score.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct QueueStats {
    /// The items that wait for their turn.
    pub waiting: usize,
    /// The items that the judge is working on.
    pub in_progress: usize,
    /// The calls of the judge.
    pub batches: u64,
    /// The items that got a result.
    pub succeeded: u64,
    /// The items that failed, by the kind of failure.
    pub failed: std::collections::BTreeMap<ErrorKind, u64>,
    /// The items that were never started, because their caller had gone or had met a fatal error.
    pub dropped: u64,
    /// When the latest batch ended, if it ended in a fatal error.
    pub last_fatal: Option<Instant>,
}

pub(crate) struct Queue<Item, Output> {
    perform: Box<Perform<Item, Output>>,
    capacity: Capacity,
    state: Mutex<State<Item, Output>>,
}

struct State<Item, Output> {
    /// The clients that have items waiting. It is the turn of the first.
    clients: VecDeque<Client<Item, Output>>,
    taken_in_turn: usize,
    threads: usize,
    next_request: u64,
    stats: QueueStats,
}

struct Client<Item, Output> {
    /// A request with no name is a client of its own.
    name: Option<Arc<str>>,
    waiting: VecDeque<Entry<Item, Output>>,
}

struct Entry<Item, Output> {
    request: u64,
    /// The item's place in its request.
    index: usize,
    item: Item,
    reply: UnboundedSender<(usize, Result<Output, JudgeError>)>,
}

impl<Item: Send + 'static, Output: Send + 'static> Queue<Item, Output> {
    pub(crate) fn new(
        capacity: Capacity,
        perform: impl Fn(&[&Item]) -> Results<Output> + Send + Sync + 'static,
    ) -> Self {
        let state = State {
            clients: VecDeque::new(),
            taken_in_turn: 0,
            threads: 0,
            next_request: 0,
            stats: QueueStats::default(),
        };
        let capacity = Capacity::new(capacity.batch.max(1), capacity.concurrency.max(1));
        Self { perform: Box::new(perform), capacity, state: Mutex::new(state) }
    }

    /// One result for each item, in order. After a fatal error, the items that have not started get
    /// that error. Dropping the future drops them too.
    pub(crate) async fn submit(
        self: &Arc<Self>,
        client: Option<Arc<str>>,
        items: Vec<Item>,
    ) -> Results<Output> {
        let count = items.len();
        let (reply, replies) = mpsc::unbounded();
        let request = self.lock().add(client, items, reply);
        let _withdraw_when_dropped = Withdrawal { queue: self, request };
        if let Err(cause) = self.start_threads(count.div_ceil(self.capacity.batch)) {
            return (0..count).map(|_| Err(JudgeError::fatal(&cause))).collect();
        }
        // The stream ends when the last entry of the request is dropped.
        let finished: Vec<_> = replies.collect().await;

        let fatal = finished.iter().find_map(|(_, result)| fatal_error(result));
        let not_reached = JudgeError::fatal(fatal.map_or("", |error| &error.cause));
        let mut results = Vec::from_iter((0..count).map(|_| Err(not_reached.clone())));
        for (index, result) in finished {
            results[index] = result;
        }
        results
    }

    /// Fails only where no thread is left to do the work.
    fn start_threads(self: &Arc<Self>, wanted: usize) -> std::io::Result<()> {
        let mut state = self.lock();
        for _ in 0..wanted.min(self.capacity.concurrency - state.threads) {
            let queue = Arc::clone(self);
            let thread = std::thread::Builder::new().name("opening-judge".into());
            match thread.spawn(move || queue.work()) {
                Ok(_) => state.threads += 1,
                Err(cause) if state.threads == 0 => return Err(cause),
                Err(_) => break,
            }
        }
        Ok(())
    }

    fn work(&self) {
        loop {
            let mut state = self.lock();
            let batch = state.take(self.capacity.batch);
            if batch.is_empty() {
                state.threads -= 1;
                return;
            }
            drop(state);

            let started = Instant::now();
            let results =
                self.perform_safely(&Vec::from_iter(batch.iter().map(|entry| &entry.item)));
            tracing::debug!(
                items = batch.len(),
                seconds = started.elapsed().as_secs_f64(),
                "batch"
            );
            for error in results.iter().filter_map(|result| result.as_ref().err()) {
                tracing::warn!(kind = %error.kind, cause = ?error.cause, "an item failed");
            }
            self.lock().finish(batch, results);
        }
    }

    /// A panic fails only the item that causes it, and not the other callers' items beside it.
    fn perform_safely(&self, items: &[&Item]) -> Results<Output> {
        match catch_unwind(AssertUnwindSafe(|| (self.perform)(items))) {
            Ok(results) => JudgeError::one_each(results, items.len()),
            Err(_) if items.len() == 1 => vec![Err(JudgeError::fatal("the judge panicked"))],
            Err(_) => items.chunks(1).flat_map(|one| self.perform_safely(one)).collect(),
        }
    }
}

impl<Item, Output> Queue<Item, Output> {
    pub(crate) fn stats(&self) -> QueueStats {
        self.lock().stats.clone()
    }

    fn lock(&self) -> MutexGuard<'_, State<Item, Output>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<Item, Output> State<Item, Output> {
    /// Returns the number of the new request.
    fn add(
        &mut self,
        name: Option<Arc<str>>,
        items: Vec<Item>,
        reply: UnboundedSender<(usize, Result<Output, JudgeError>)>,
    ) -> u64 {
        let request = self.next_request;
        self.next_request += 1;
        self.stats.waiting += items.len();
        let entry = |(index, item)| Entry { request, index, item, reply: reply.clone() };
        let entries = VecDeque::from_iter(items.into_iter().enumerate().map(entry));
        match self.clients.iter_mut().find(|client| name.is_some() && client.name == name) {
            Some(client) => client.waiting.extend(entries),
            None if entries.is_empty() => {}
            None => self.clients.push_back(Client { name, waiting: entries }),
        }
        request
    }

    fn take(&mut self, most: usize) -> Vec<Entry<Item, Output>> {
        let mut batch = Vec::new();
        while batch.len() < most
            && let Some(client) = self.clients.front_mut()
        {
            batch.extend(client.waiting.pop_front());
            self.taken_in_turn += 1;
            if client.waiting.is_empty() {
                self.clients.pop_front();
                self.taken_in_turn = 0;
            } else if self.taken_in_turn >= ITEMS_PER_TURN {
                self.clients.rotate_left(1);
                self.taken_in_turn = 0;
            }
        }
        self.stats.waiting -= batch.len();
        self.stats.in_progress += batch.len();
        batch
    }

    fn finish(&mut self, batch: Vec<Entry<Item, Output>>, results: Results<Output>) {
        self.stats.batches += 1;
        self.stats.in_progress -= batch.len();
        self.stats.last_fatal = results.iter().find_map(fatal_error).map(|_| Instant::now());
        for (entry, result) in batch.into_iter().zip(results) {
            match &result {
                Ok(_) => self.stats.succeeded += 1,
                Err(error) => *self.stats.failed.entry(error.kind).or_default() += 1,
            }
            if fatal_error(&result).is_some() {
                self.withdraw(entry.request);
            }
            // Nobody listens where the caller has gone meanwhile.
            _ = entry.reply.unbounded_send((entry.index, result));
        }
    }

    fn withdraw(&mut self, request: u64) {
        for client in &mut self.clients {
            // A client's entries are in the order of their requests.
            let start = client.waiting.partition_point(|entry| entry.request < request);
            let end = client.waiting.partition_point(|entry| entry.request <= request);
            client.waiting.drain(start..end);
            self.stats.waiting -= end - start;
            self.stats.dropped += (end - start) as u64;
        }
        self.clients.retain(|client| !client.waiting.is_empty());
    }
}

struct Withdrawal<'a, Item, Output> {
    queue: &'a Queue<Item, Output>,
    request: u64,
}

impl<Item, Output> Drop for Withdrawal<'_, Item, Output> {
    fn drop(&mut self) {
        self.queue.lock().withdraw(self.request);
    }
}
