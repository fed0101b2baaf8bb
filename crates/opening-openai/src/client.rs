//! The client, and its requests that are answered offline.

use std::sync::{Mutex, OnceLock};

use crate::call::{Call, Server, read};
use crate::dialect::Dialect;
use crate::gate::Gate;
use crate::health::Health;
use crate::request::Request;
use crate::transport::Transport;
use crate::{ChatReply, ChatRequest, Endpoint, Error, ErrorKind};
use crate::{ImageReply, ImageRequest, Ledger, Limits};

/// A connection to one model's server. After a fatal error other than an outage, it sends nothing
/// for a minute.
///
/// Where the server rejects a request by naming one of its optional fields, the request is sent
/// again without it, and if that helps the field is left out from then on. Ollama is asked on its
/// own route. Nothing else of a request ever changes.
///
/// The [crate](crate)'s documentation has an example.
pub struct Client {
    server: Server,
}

impl Client {
    /// Makes the client. Nothing is sent yet.
    ///
    /// # Errors
    ///
    /// Fails where the server needs a key and has none.
    pub fn new(endpoint: &Endpoint, limits: Limits, ledger: Ledger) -> Result<Self, Error> {
        if ledger.is_live() && endpoint.lacks_needed_key() {
            return Err(Error::fatal("OpenAI needs a key: set OPENAI_API_KEY, or give a base URL"));
        }
        let server = Server {
            transport: Transport::new(endpoint, &limits),
            limits,
            ledger,
            gate: Gate::new(limits),
            dialect: Mutex::new(Dialect::at_first(endpoint)),
            health: Health::default(),
            models: OnceLock::new(),
        };
        Ok(Self { server })
    }

    /// How many threads keep it busy: a few more than may send, so that the next requests are
    /// ready, or one where it is offline, so that a batch's lines keep their order.
    pub fn threads(&self) -> usize {
        let sending = self.server.limits.concurrency.max(1);
        if self.server.ledger.is_live() { sending.saturating_add(sending / 4) } else { 1 }
    }

    /// Asks for a chat completion.
    ///
    /// # Errors
    ///
    /// Fails where no usable reply comes, after any retries. The error's kind says what can be
    /// done.
    pub fn chat(&self, request: &ChatRequest) -> Result<ChatReply, Error> {
        self.call(request)
    }

    /// Asks for an image.
    ///
    /// # Errors
    ///
    /// Fails where no usable reply comes, after any retries. The error's kind says what can be
    /// done.
    pub fn draw(&self, request: &ImageRequest) -> Result<ImageReply, Error> {
        self.call(request)
    }

    fn call<R: Request>(&self, request: &R) -> Result<R::Reply, Error> {
        if !self.server.ledger.is_live() {
            let dialect = Dialect::of_batches();
            let (route, body) = request.body(&dialect)?;
            return read(
                request,
                &self.server.ledger.look_up(route, body, request.estimate())?,
                &dialect,
            );
        }
        let result = Call::new(&self.server, request).with_retries();
        match result {
            Err(error) if is_rejection(&error) && self.server.health.rejected() => {
                Err(self.stop_if_all_are_rejected(request).unwrap_or(error))
            }
            result => result,
        }
    }

    /// A bad key or spent credit comes from some servers as a plain 400, in words that no list
    /// would cover. A request whose content cannot be at fault tells it from a run of bad items.
    fn stop_if_all_are_rejected(&self, request: &impl Request) -> Option<Error> {
        let error = Call::new(&self.server, &request.control()).once().err()?;
        let fatal = Error::fatal(format!("{error}; it rejects even a small test request"));
        is_rejection(&error).then_some(fatal).inspect(|fatal| self.server.gate.stop(fatal))
    }
}

/// Whether the server turned the request down without working on it.
fn is_rejection(error: &Error) -> bool {
    matches!(error.kind, ErrorKind::BadRequest | ErrorKind::TooLong) && error.receipt.is_none()
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").field("limits", &self.server.limits).finish_non_exhaustive()
    }
}
