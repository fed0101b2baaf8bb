//! The reward routes, for trainers on other machines. `docs/rewards.md` describes their JSON.

use std::future::poll_fn;
use std::num::NonZeroU16;
use std::pin::Pin;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, HttpBody};
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use opening_judge::reward::{Group, RewardError, Rewards};
use opening_judge::{AsyncJudge, Judge};
use serde::Serialize;
use tokio::sync::{Semaphore, SemaphorePermit};

use super::guard::Organiser;
use super::reply::Refusal;
use super::reward_metrics::RewardMetrics;
use super::reward_request::RewardRequest;

const BODY_BYTES: usize = 64 << 20;
/// The bodies of all requests in the queue together.
const QUEUE_BYTES: usize = 1 << 30;
const MOST_ANSWERS_TO_SCORE: usize = 32_768;
/// A stalled upload would otherwise keep its place in the queue for ever.
const UPLOAD_TIME: Duration = Duration::from_secs(120);
/// A load balancer sends nothing to an unhealthy server, so that state must end by itself.
const UNHEALTHY_AFTER_A_FATAL_ERROR: Duration = Duration::from_secs(30);
/// Requests with the same value here share their turns.
const CLIENT_HEADER: &str = "x-opening-client";

/// A judge that gives [rewards](opening_judge::reward) at `POST /api/reward`, and each answer's own
/// score at `POST /api/score`. All requests share the queue of one [`AsyncJudge`].
#[derive(Debug)]
pub struct Rewarding {
    judge: AsyncJudge,
    judge_name: String,
    free_bytes: Semaphore,
    metrics: RewardMetrics,
}

#[derive(Clone, Copy, Debug)]
enum Route {
    Reward,
    Score,
}

#[derive(Serialize)]
struct Answer<'a> {
    judge: &'a str,
    #[serde(flatten)]
    rewards: Rewards,
    best: Option<usize>,
}

impl Rewarding {
    /// Holds at most `queue` requests, those being judged included, and answers 429 to more.
    pub fn new(judge: Box<dyn Judge>, queue: NonZeroU16) -> Self {
        Self {
            judge_name: judge.identity().name,
            judge: AsyncJudge::with_places(judge, queue.into()),
            free_bytes: Semaphore::new(QUEUE_BYTES),
            metrics: RewardMetrics::default(),
        }
    }

    pub(super) fn routes(self: Arc<Self>) -> Router {
        let handler = |route| {
            post(move |_: Organiser, State(service): State<Arc<Self>>, headers, body| async move {
                service.respond(route, &headers, body).await
            })
        };
        let metrics = |_: Organiser, State(service): State<Arc<Self>>| async move {
            service.metrics.response(&service.judge.stats())
        };
        Router::new()
            .route("/api/reward", handler(Route::Reward))
            .route("/api/score", handler(Route::Score))
            .route("/metrics", get(metrics))
            .with_state(self)
    }

    pub(super) fn is_healthy(&self) -> bool {
        let last_fatal = self.judge.stats().last_fatal;
        last_fatal.is_none_or(|time| time.elapsed() > UNHEALTHY_AFTER_A_FATAL_ERROR)
    }

    /// When a client hangs up, the server drops this future, and with it the request's work.
    async fn respond(&self, route: Route, headers: &HeaderMap, body: Body) -> Response {
        let started = Instant::now();
        let mut response = self.answer(route, headers, body).await.map(Json).into_response();
        let status = response.status();
        if status == StatusCode::TOO_MANY_REQUESTS {
            response.headers_mut().insert(header::RETRY_AFTER, 1.into());
        }
        let seconds = started.elapsed().as_secs_f64();
        self.metrics.count_request(status, seconds);
        tracing::info!(?route, status = status.as_u16(), seconds, "request");
        response
    }

    async fn answer(
        &self,
        route: Route,
        headers: &HeaderMap,
        body: Body,
    ) -> Result<Answer<'_>, Refusal> {
        let Some((mut judge, _held_bytes)) = self.admit(&body) else {
            // A client that is still sending would see a reset in place of the status.
            read(body, |_| {}).await?;
            return Err(Refusal::new(
                StatusCode::TOO_MANY_REQUESTS,
                "the queue is full; try again",
            ));
        };
        if let Some(client) = headers.get(CLIENT_HEADER) {
            judge = judge.for_client(&String::from_utf8_lossy(client.as_bytes()));
        }
        let mut bytes = Vec::new();
        read(body, |chunk| bytes.extend_from_slice(chunk)).await?;
        let parsed = tokio::task::spawn_blocking(move || RewardRequest::parse(&bytes)).await;
        let RewardRequest { input, candidates, reference } =
            parsed.map_err(|cause| Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause))??;

        let unusable = |cause: String| Refusal::new(StatusCode::UNPROCESSABLE_ENTITY, cause);
        let groups = [Group::new(&input, &candidates).against(reference.as_ref())];
        let earned = match route {
            Route::Reward => judge.rewards(&groups).await,
            Route::Score if reference.is_some() => {
                return Err(unusable("a score takes no `reference`; /api/reward does".into()));
            }
            Route::Score if !(1..=MOST_ANSWERS_TO_SCORE).contains(&candidates.len()) => {
                return Err(unusable(format!(
                    "a request has 1 to {MOST_ANSWERS_TO_SCORE} candidates"
                )));
            }
            Route::Score => judge.scores(&groups).await,
        };
        let rewards = match earned {
            Ok(mut of_groups) => of_groups.remove(0),
            Err(error @ (RewardError::GroupSize { .. } | RewardError::NotPointwise(_))) => {
                return Err(unusable(error.to_string()));
            }
            Err(error) => return Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, error)),
        };
        Ok(Answer { judge: &self.judge_name, best: rewards.best().ok(), rewards })
    }

    /// A place in the queue, and room for the body. One of unknown length counts as the largest.
    fn admit(&self, body: &Body) -> Option<(AsyncJudge, SemaphorePermit<'_>)> {
        let length = body.size_hint().upper().unwrap_or(u64::MAX).min(BODY_BYTES as u64);
        Some((self.judge.try_reserve()?, self.free_bytes.try_acquire_many(length as u32).ok()?))
    }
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
