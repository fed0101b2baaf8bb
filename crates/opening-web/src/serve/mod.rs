//! The server for the voting and labelling pages.
//!
//! Each service is a set of routes behind one guard, which checks the token, the Host and the
//! Origin of every request but that for `/health`. The server has a runtime of its own, so a caller
//! needs no async code.
//!
//! ```
//! use opening_web::serve::{ServeOptions, Server};
//!
//! # let folder = tempfile::tempdir()?;
//! let mut options = ServeOptions::default();
//! options.address.set_port(0);
//! options.labels = Some(folder.path().into());
//! let server = Server::bind(options)?;
//! assert!(server.links().organiser.starts_with("http://127.0.0.1:"));
//! std::thread::spawn(|| server.run());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod ballots;
mod blind;
mod guard;
mod health;
mod labelling;
mod organising;
mod rating;
mod reply;
mod reward;
mod reward_metrics;
mod reward_request;
mod site;
mod token;
mod voting;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::sync::Arc;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use serde::Serialize;

pub use self::reward::Rewarding;
pub use self::voting::Voting;
use self::{guard::Guard, site::Site};
use crate::labels::Workspace;
use crate::{Error, Result};

/// Bytes in a request, unless its route sets another limit.
const BODY_BYTES: usize = 2 << 20;

/// Where a [`Server`] listens, and what it serves. At least one service is needed.
#[non_exhaustive]
pub struct ServeOptions {
    /// `127.0.0.1:8642` by default. Port 0 takes any free port.
    pub address: SocketAddr,
    /// The address that people use, where it is a host name or a proxy: `https://lab.example`.
    pub public_url: Option<String>,
    /// The organiser's token: 16 or more letters, digits, `-` or `_`. Random by default.
    pub token: Option<String>,
    /// Battles to vote on.
    pub voting: Option<Voting>,
    /// A folder of [labels](crate::labels) to edit, which is made if need be.
    pub labels: Option<PathBuf>,
    /// A judge that gives rewards to trainers.
    pub rewards: Option<Rewarding>,
}

impl Default for ServeOptions {
    fn default() -> Self {
        let address = (Ipv4Addr::LOCALHOST, 8642).into();
        Self { address, public_url: None, token: None, voting: None, labels: None, rewards: None }
    }
}

/// The links to hand out. Each holds a secret.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Links {
    /// The page that shows progress and invites raters.
    pub organiser: String,
    /// The labelling page, which all editors share.
    pub editors: Option<String>,
    /// Each rater's id and voting page.
    pub raters: Vec<(String, String)>,
}

// By hand, to leave the token out.
impl std::fmt::Debug for ServeOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ServeOptions").field("address", &self.address).finish_non_exhaustive()
    }
}

/// A server that has its port, and answers once it is [run](Self::run).
///
/// The [module](self)'s documentation has an example.
pub struct Server {
    listener: TcpListener,
    router: Router,
    links: Links,
}

impl std::fmt::Debug for Server {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Server").field("listener", &self.listener).finish_non_exhaustive()
    }
}

impl Server {
    /// Takes the port, and opens the folder of labels.
    ///
    /// # Errors
    ///
    /// Fails where there is nothing to serve, the token or the public URL cannot be used, the port
    /// is taken, or the labels cannot be opened.
    pub fn bind(options: ServeOptions) -> Result<Self> {
        let ServeOptions { address, public_url, token, voting, labels, rewards } = options;
        if voting.is_none() && labels.is_none() && rewards.is_none() {
            return Err(Error::Invalid("nothing to serve: no battles, labels or rewards".into()));
        }
        let organiser_token = token.map_or_else(token::random, token::checked)?;
        let failed = |cause| Error::Server { action: format!("listen on {address}"), cause };
        let listener = TcpListener::bind(address).map_err(failed)?;
        let site = Site::new(listener.local_addr().map_err(failed)?, public_url.as_deref())?;

        let rewards = rewards.map(Arc::new);
        let health = health::routes(rewards.clone());
        let mut routes = assets::routes().merge(health.clone());
        routes = routes.merge(rewards.map(Rewarding::routes).unwrap_or_default());
        let voting = voting.map(Arc::new);
        if let Some(voting) = &voting {
            routes = routes.merge(rating::routes(voting.clone()));
        }
        let mut editor_token = None;
        if let Some(folder) = labels {
            let workspace = Workspace::open(&folder)?;
            editor_token = Some(token::kept_in(&workspace.token_file())?);
            routes = routes.merge(labelling::routes(Arc::new(workspace)));
        }
        let guard = Arc::new(Guard { site, organiser_token, editor_token, voting });
        routes = routes.merge(organising::routes(guard.clone()));

        let links = guard.links()?;
        let guarded = guard.protect(routes.layer(DefaultBodyLimit::max(BODY_BYTES)));
        let router = health.fallback_service(guarded);
        Ok(Self { listener, router, links })
    }

    /// The links, with the raters invited so far.
    pub fn links(&self) -> &Links {
        &self.links
    }

    /// Answers requests until the process ends. That is safe at any moment: whatever was
    /// acknowledged is already on disk.
    ///
    /// # Errors
    ///
    /// Fails where the runtime cannot start.
    pub fn run(self) -> Result<()> {
        let serve = || {
            self.listener.set_nonblocking(true)?;
            let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build()?;
            runtime.block_on(async {
                let listener = tokio::net::TcpListener::from_std(self.listener)?;
                axum::serve(listener, self.router).await
            })
        };
        serve().map_err(|cause| Error::Server { action: "serve".into(), cause })
    }
}
