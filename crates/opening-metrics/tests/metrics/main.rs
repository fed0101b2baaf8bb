//! The metrics on small and generated inputs.

mod audits;
mod correction;
mod edges;
mod intervals;
mod rates;
mod ratings;
mod regression;
mod support;
mod weaknesses;
