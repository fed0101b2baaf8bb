//! Checks against the released data in `../shared`.

#[path = "../common/mod.rs"]
mod common;
mod hosted;
mod layouts;
mod local;
mod pages;
#[expect(dead_code, reason = "the tests of the pages use the rest")]
#[path = "../pages/server.rs"]
mod server;
mod stats;
mod training;
