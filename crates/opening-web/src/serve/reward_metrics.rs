//! The reward server's metrics, for Prometheus.

use std::fmt;

use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use opening_judge::QueueStats;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

type CountsBy = Family<[(&'static str, String); 1], Counter>;

#[derive(Debug)]
pub(super) struct RewardMetrics {
    requests_by_status: CountsBy,
    latency: Histogram,
}

impl Default for RewardMetrics {
    fn default() -> Self {
        let from_5_ms_to_11_minutes = exponential_buckets(0.005, 2.0, 18);
        Self {
            requests_by_status: CountsBy::default(),
            latency: Histogram::new(from_5_ms_to_11_minutes),
        }
    }
}

impl RewardMetrics {
    pub(super) fn count_request(&self, status: StatusCode, seconds: f64) {
        self.requests_by_status.get_or_create(&[("status", status.as_str().into())]).inc();
        // Refusals are instant, and would make an overloaded server look fast.
        if status.is_success() {
            self.latency.observe(seconds);
        }
    }

    pub(super) fn response(&self, queue: &QueueStats) -> Response {
        match self.text(queue) {
            Ok(text) => ([(header::CONTENT_TYPE, MEDIA_TYPE)], text).into_response(),
            Err(fmt::Error) => StatusCode::INTERNAL_SERVER_ERROR.into_response(),
        }
    }

    fn text(&self, queue: &QueueStats) -> Result<String, fmt::Error> {
        let failures = CountsBy::default();
        for (kind, &count) in &queue.failed {
            let name = kind.to_string().replace([' ', '-'], "_");
            failures.get_or_create(&[("kind", name)]).inc_by(count);
        }
        let gauge = |items: usize| ConstGauge::new(items as i64);

        let mut registry = Registry::with_prefix("opening");
        registry.register("requests", "Requests for rewards", self.requests_by_status.clone());
        registry.register("request_seconds", "Time to a reward", self.latency.clone());
        registry.register("items_waiting", "Items in the queue", gauge(queue.waiting));
        registry.register("items_in_progress", "Items with the judge", gauge(queue.in_progress));
        registry.register("batches", "Calls of the judge", ConstCounter::new(queue.batches));
        registry.register(
            "items_succeeded",
            "Items with a result",
            ConstCounter::new(queue.succeeded),
        );
        registry.register("items_failed", "Items with none", failures);
        registry.register("items_dropped", "Items never started", ConstCounter::new(queue.dropped));
        let mut text = String::new();
        encode(&mut text, &registry).map(|()| text)
    }
}
