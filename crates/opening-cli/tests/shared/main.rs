//! Checks against the released data in `../shared`.

#[path = "../common/mod.rs"]
mod common;
mod hosted;
mod layouts;
mod local;
mod pages;
mod stats;
mod training;
