//! `GET /health`, for load balancers. It tells one word, and so needs no token.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;
use axum::routing::get;

use super::Rewarding;

pub(super) fn routes(rewards: Option<Arc<Rewarding>>) -> Router {
    let health = move || async move {
        match rewards.is_none_or(|rewards| rewards.is_healthy()) {
            true => (StatusCode::OK, "ok"),
            false => (StatusCode::SERVICE_UNAVAILABLE, "failing"),
        }
    };
    Router::new().route("/health", get(health))
}
