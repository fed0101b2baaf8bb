//! The reward route, for trainers on other machines. `docs/rewards.md` describes its JSON.

use std::future::poll_fn;
use std::num::NonZeroU16;
use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, HttpBody};
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use opening_judge::Judge;
use opening_judge::reward::{Group, RewardError, Rewards, rewards};
use serde::Serialize;
use tokio::sync::Semaphore;

use super::guard::Organiser;
use super::reply::Refusal;
use super::reward_request::RewardRequest;

const BODY_BYTES: usize = 64 << 20;
/// A stalled upload would otherwise keep its place in the queue for ever.
const UPLOAD_TIME: Duration = Duration::from_secs(120);

/// A judge that gives [rewards](opening_judge::reward) at `POST /api/reward`, one request at a
/// time and in turn.
#[derive(Debug)]
pub struct Rewarding {
    judge: Box<dyn Judge>,
    places: Arc<Semaphore>,
    turn: Arc<Semaphore>,
}

impl Rewarding {
    /// Holds at most `queue` requests, the one being judged included, and answers 429 to more.
    pub fn new(judge: Box<dyn Judge>, queue: NonZeroU16) -> Self {
        let [places, turn] = [queue.get().into(), 1].map(|size| Arc::new(Semaphore::new(size)));
        Self { judge, places, turn }
    }

    pub(super) fn routes(self) -> Router {
        Router::new().route("/api/reward", post(reward)).with_state(Arc::new(self))
    }

    fn answer(&self, body: &[u8]) -> Result<Answer, Refusal> {
        let RewardRequest { input, candidates, reference } = RewardRequest::parse(body)?;
        let group = Group::new(&input, &candidates).against(reference.as_ref());
        let rewards = rewards(&self.judge, group).map_err(|error| match error {
            RewardError::GroupSize { .. } => Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, error),
            _ => Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error),
        })?;
        Ok(Answer { judge: self.judge.identity().name, best: rewards.best().ok(), rewards })
    }
}

#[derive(Serialize)]
struct Answer {
    judge: String,
    #[serde(flatten)]
    rewards: Rewards,
    best: Option<usize>,
}

async fn reward(
    _: Organiser,
    State(service): State<Arc<Rewarding>>,
    body: Body,
) -> Result<Response, Refusal> {
    let Ok(place) = Arc::clone(&service.places).try_acquire_owned() else {
        // A client that is still sending would see a reset in place of the status.
        read(body, |_| {}).await?;
        let full = Refusal::new(StatusCode::TOO_MANY_REQUESTS, "the queue is full; try again");
        return Ok(([(header::RETRY_AFTER, "1")], full).into_response());
    };
    let mut bytes = Vec::new();
    read(body, |chunk| bytes.extend_from_slice(chunk)).await?;
    let turn = Arc::clone(&service.turn).acquire_owned().await;
    // The work holds the permits, since it goes on when a client hangs up.
    let work = tokio::task::spawn_blocking(move || {
        let _held = (place, turn);
        service.answer(&bytes)
    });
    let answer = work.await.map_err(|cause| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause));
    Ok(Json(answer??).into_response())
}

async fn read(mut body: Body, mut take: impl FnMut(&[u8])) -> Result<(), Refusal> {
    let whole = async {
        let mut length = 0;
        while length + body.size_hint().lower() <= BODY_BYTES as u64 {
            let Some(frame) = poll_fn(|context| Pin::new(&mut body).poll_frame(context)).await
            else {
                return Ok(());
            };
            let frame = frame.map_err(|cause| Refusal::new(StatusCode::BAD_REQUEST, cause))?;
            let chunk = frame.into_data().unwrap_or_default();
            length += chunk.len() as u64;
            take(&chunk);
        }
        let limit = format!("a request is limited to {} MiB", BODY_BYTES >> 20);
        Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, limit))
    };
    let late = |_| Refusal::new(StatusCode::REQUEST_TIMEOUT, "the request took too long to arrive");
    tokio::time::timeout(UPLOAD_TIME, whole).await.map_err(late)?
}
