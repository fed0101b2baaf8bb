//! The routes of the voting page. A rater knows a battle only by their own ballot's number.

use std::sync::Arc;

use axum::extract::{self, State};
use axum::response::Response;
use axum::routing::{get, post, put};
use axum::{Json, Router};
use opening_data::{Criterion, Rubric};
use opening_run::votes::{Ballot, BallotState, ERROR_TAGS, PollError, Review};
use serde::{Deserialize, Serialize};

use super::Voting;
use super::ballots::{Part, ShownBallot};
use super::guard::Rater;
use super::reply::{Refusal, picture};
use crate::Result;

/// `Page` in `assets/vote.js`.
#[derive(Serialize)]
struct Page {
    rater: String,
    votes: u32,
    skipped: u32,
    dealt: u32,
    remaining: usize,
    /// The battles that may yet come to the rater, since others have them open.
    held: usize,
    criteria: Vec<Criterion>,
    tags: &'static [&'static str],
    ballot: Option<ShownBallot>,
}

impl Page {
    fn new(voting: &Voting, rater: &str, ballot: Option<Ballot>) -> Result<Self> {
        let rater = voting.poll.rater(rater)?;
        Ok(Self {
            ballot: ballot.map(|ballot| voting.show(&ballot)),
            remaining: voting.poll.remaining(&rater.id)?,
            held: voting.poll.held_from(&rater.id)?,
            rater: rater.id,
            votes: rater.votes,
            skipped: rater.skipped,
            dealt: rater.dealt,
            criteria: Rubric::opening().criteria,
            tags: &ERROR_TAGS,
        })
    }
}

#[derive(Deserialize)]
struct Revision {
    seen: BallotState,
    wanted: BallotState,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Revised {
    Saved(BallotState),
    /// Nothing was saved, since the ballot is in this state and not the one seen.
    Changed(BallotState),
}

pub(super) fn routes(voting: Arc<Voting>) -> Router {
    Router::new()
        .route("/api/ballots", post(deal))
        .route("/api/ballots/{number}", get(reopen).put(submit))
        .route("/api/ballots/{number}/state", put(revise))
        .route("/api/ballots/{number}/{part}/{step}", get(image))
        .with_state(voting)
}

type Shared = State<Arc<Voting>>;

async fn deal(Rater(rater): Rater, State(voting): Shared) -> Result<Json<Page>, Refusal> {
    let deal = move |voting: &Voting| Page::new(voting, &rater, voting.deal(&rater)?);
    voting.for_rater(deal).await.map(Json)
}

async fn reopen(
    Rater(rater): Rater,
    State(voting): Shared,
    extract::Path(number): extract::Path<u32>,
) -> Result<Json<Page>, Refusal> {
    voting
        .for_rater(move |voting| {
            Page::new(voting, &rater, Some(voting.poll.ballot(&rater, number)?))
        })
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

async fn revise(
    Rater(rater): Rater,
    State(voting): Shared,
    extract::Path(number): extract::Path<u32>,
    Json(Revision { seen, wanted }): Json<Revision>,
) -> Result<Json<Revised>, Refusal> {
    let revise = move |voting: &Voting| match voting.poll.revise(&rater, number, &seen, wanted) {
        Err(PollError::Changed(found)) => Ok(Revised::Changed(found)),
        stored => Ok(Revised::Saved(stored?)),
    };
    voting.for_rater(revise).await.map(Json)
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
