//! One attempt at a request.

use std::sync::Arc;
use std::time::Duration;

use serde_json::Value;
use ureq::Agent;
use ureq::http::{Method, Request};
use ureq::tls::{RootCerts, TlsConfig};

use crate::body::Body;
use crate::fault::{Fault, Reach, wait_asked};
use crate::request::Route;
use crate::{Endpoint, Error, ErrorKind, Limits};

const REPLY_BYTES: u64 = 128 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) struct Transport {
    agent: Agent,
    pub(crate) endpoint: Endpoint,
}

impl Transport {
    pub(crate) fn new(endpoint: &Endpoint, limits: &Limits) -> Self {
        #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds quickly")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("opening/", env!("CARGO_PKG_VERSION")))
            .timeout_global(Some(limits.timeout))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .http_status_as_error(false)
            // A redirect would carry Azure's key header to another host.
            .max_redirects(0)
            .max_idle_connections(limits.concurrency)
            .max_idle_connections_per_host(limits.concurrency);
        Self { agent: config.build().new_agent(), endpoint: endpoint.clone() }
    }

    pub(crate) fn post(&self, route: Route, body: &Body) -> Result<Value, Box<Fault>> {
        let json = serde_json::to_vec(body).map_err(|cause| Fault::from(Error::fatal(cause)))?;
        self.send(Method::POST, route, json)
    }

    pub(crate) fn get(&self, route: Route) -> Result<Value, Box<Fault>> {
        self.send(Method::GET, route, ())
    }

    fn send(
        &self,
        method: Method,
        route: Route,
        body: impl ureq::AsSendBody,
    ) -> Result<Value, Box<Fault>> {
        let mut request = Request::builder()
            .method(method)
            .uri(self.endpoint.url(route))
            .header("content-type", "application/json");
        if let Some((name, value)) = self.endpoint.key_header() {
            request = request.header(name, value);
        }
        let request = request.body(body).map_err(|cause| Fault::from(Error::fatal(cause)))?;
        let mut response = self.agent.run(request).map_err(|error| self.broken(error))?;
        let status = response.status().as_u16();
        let wait = wait_asked(response.headers());
        let bytes = response.body_mut().with_config().limit(REPLY_BYTES).read_to_vec();
        let bytes = bytes.map_err(|error| self.broken(error))?;
        let text = self.endpoint.redact(String::from_utf8_lossy(&bytes).into_owned());
        Fault::sift(status, &text).map_err(|fault| Box::new(Fault { wait, ..*fault }))
    }

    fn broken(&self, error: ureq::Error) -> Box<Fault> {
        use std::io::ErrorKind as Io;
        use ureq::Error::{BodyExceedsLimit, Rustls, Timeout, Tls};

        let url = self.endpoint.base_url();
        let (kind, reach) = match &error {
            BodyExceedsLimit(_) => (ErrorKind::Unusable, Reach::Up),
            Timeout(ureq::Timeout::Connect | ureq::Timeout::Resolve) => {
                (ErrorKind::Transient, Reach::Unreachable)
            }
            Timeout(_) | ureq::Error::Protocol(_) => (ErrorKind::Transient, Reach::Doubtful),
            // No wait mends a certificate.
            Rustls(_) | Tls(_) => (ErrorKind::Fatal, Reach::Doubtful),
            ureq::Error::Io(cause) => match cause.kind() {
                Io::InvalidData if cause.to_string().contains("certificate") => {
                    (ErrorKind::Fatal, Reach::Doubtful)
                }
                Io::UnexpectedEof
                | Io::BrokenPipe
                | Io::ConnectionReset
                | Io::ConnectionAborted => (ErrorKind::Transient, Reach::Doubtful),
                _ => (ErrorKind::Transient, Reach::Unreachable),
            },
            _ => (ErrorKind::Transient, Reach::Unreachable),
        };
        let cause = match error {
            BodyExceedsLimit(_) => {
                format!("the reply is over the limit of {} MiB", REPLY_BYTES >> 20)
            }
            Timeout(_) => format!("{url} did not answer in time"),
            ureq::Error::Io(cause) => format!("{url}: {cause}"),
            other => format!("{url}: {other}"),
        };
        Box::new(Fault { reach, ..Error::new(kind, cause).into() })
    }
}
