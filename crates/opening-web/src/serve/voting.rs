//! The routes of the voting page. A rater knows a battle only by their own ballot's number.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::extract::{self, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use opening_data::{Battle, Benchmark, Criterion, Outputs, Rubric};
use opening_run::Skipped;
use opening_run::votes::{Ballot, ERROR_TAGS, Poll, PollOptions, Review};
use serde::Serialize;

use super::ballots::{Part, ShownBallot, Sources};
use super::guard::Rater;
use super::reply::{Refusal, blocking, picture};
use super::token;
use crate::{Error, Result};

const MOST_FAILURES: usize = 100;

/// Battles for people to vote on, with the run that takes their votes.
#[derive(Debug)]
pub struct Voting {
    pub(super) poll: Poll,
    sources: Sources,
    skipped: Vec<Skipped>,
    stale_votes: usize,
    /// The causes that raters were not told, for the organiser's page.
    failures: Mutex<BTreeSet<String>>,
}

impl Voting {
    /// Offers those of `battles` that have an input and two readable answers. None is an error.
    pub fn open(
        run_folder: impl AsRef<Path>,
        benchmark: Benchmark,
        outputs: Outputs,
        battles: Vec<Battle>,
        options: PollOptions,
    ) -> Result<Self> {
        let sources = Sources { benchmark, outputs };
        let (mut offered, mut skipped) = (Vec::new(), Vec::new());
        for battle in battles {
            match sources.check(&battle) {
                Ok(()) => offered.push(battle),
                Err(error) => skipped.push(Skipped::new(battle, error)),
            }
        }
        if offered.is_empty() {
            let example = skipped.first().map(|first| format!("; {}", first.reason));
            let message = format!("no battle can be shown{}", example.unwrap_or_default());
            return Err(Error::Invalid(message));
        }
        let poll = Poll::open(run_folder, &offered, options)?;
        let stale_votes = poll.show_answers(&sources.answers())?;
        Ok(Self { poll, sources, skipped, stale_votes, failures: Mutex::default() })
    }

    /// Gives a rater a link, unless they have one.
    pub fn invite(&self, rater: &str) -> Result<()> {
        self.poll.invite(rater, &token::random()?)?;
        Ok(())
    }

    /// The battles that are not offered.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// How many of the run's votes are on answers that have changed since. Their battles are
    /// dealt again.
    pub fn stale_votes(&self) -> usize {
        self.stale_votes
    }

    pub(super) fn failures(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.failures.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn for_rater<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let voting = self.clone();
        blocking(move || work(&voting)).await.map_err(|refusal| self.conceal(refusal))
    }

    fn conceal(&self, refusal: Refusal) -> Refusal {
        refusal.concealed(|cause| {
            let mut failures = self.failures();
            if failures.len() < MOST_FAILURES {
                failures.insert(cause);
            }
        })
    }

    fn page(&self, rater: &str, ballot: Option<Ballot>) -> Result<Page> {
        let rater = self.poll.rater(rater)?;
        Ok(Page {
            ballot: ballot.map(|ballot| self.sources.show(ballot)).transpose()?,
            remaining: self.poll.remaining(&rater.id)?,
            rater: rater.id,
            votes: rater.votes,
            skipped: rater.skipped,
            dealt: rater.dealt,
            criteria: Rubric::opening().criteria,
            tags: &ERROR_TAGS,
        })
    }
}

/// `Page` in `assets/vote.js`.
#[derive(Serialize)]
struct Page {
    rater: String,
    votes: u32,
    skipped: u32,
    dealt: u32,
    remaining: usize,
    criteria: Vec<Criterion>,
    tags: &'static [&'static str],
    ballot: Option<ShownBallot>,
}

pub(super) fn routes(voting: Arc<Voting>) -> Router {
    Router::new()
        .route("/api/ballots", post(deal))
        .route("/api/ballots/{number}", get(reopen).put(submit))
        .route("/api/ballots/{number}/{part}/{step}", get(image))
        .with_state(voting)
}

type Shared = State<Arc<Voting>>;

async fn deal(Rater(rater): Rater, State(voting): Shared) -> Result<Json<Page>, Refusal> {
    let deal = move |voting: &Voting| {
        voting.page(&rater, voting.poll.deal_showing(&rater, &voting.sources.answers())?)
    };
    voting.for_rater(deal).await.map(Json)
}

async fn reopen(
    Rater(rater): Rater,
    State(voting): Shared,
    extract::Path(number): extract::Path<u32>,
) -> Result<Json<Page>, Refusal> {
    voting
        .for_rater(move |voting| voting.page(&rater, Some(voting.poll.ballot(&rater, number)?)))
        .await
        .map(Json)
}

async fn submit(
    Rater(rater): Rater,
    State(voting): Shared,
    extract::Path(number): extract::Path<u32>,
    Json(review): Json<Review>,
) -> Result<Json<Review>, Refusal> {
    voting.for_rater(move |voting| Ok(voting.poll.submit(&rater, number, review)?)).await.map(Json)
}

async fn image(
    Rater(rater): Rater,
    State(voting): Shared,
    extract::Path((number, part, step)): extract::Path<(u32, Part, usize)>,
) -> Result<Response, Refusal> {
    let find = move |voting: &Voting| {
        let resolved = voting.sources.load(&voting.poll.ballot(&rater, number)?.battle, part)?;
        Ok(resolved.content.steps.get(step).and_then(|step| step.image.clone()))
    };
    picture(voting.for_rater(find).await?).await.map_err(|refusal| voting.conceal(refusal))
}
