//! The report and the server, driven through the binary. `crates/opening-web/browser` has the
//! tests that need a browser.

#[path = "../common/mod.rs"]
mod common;
mod guard;
mod labelling;
#[cfg(unix)]
mod read_only;
mod report;
mod reward;
mod server;
mod voting;
