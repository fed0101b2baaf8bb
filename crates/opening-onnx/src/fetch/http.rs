use std::sync::Arc;
use std::time::Duration;

use ureq::config::RedirectAuthHeaders;
use ureq::http::{Request, Response};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use crate::cache::variable;
use crate::{Error, Result};

const RETRIES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// The Hub counts requests in windows of five minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// A file on a server.
pub(super) struct Remote<'a> {
    pub(super) url: String,
    pub(super) token: Option<&'a str>,
}

impl Remote<'_> {
    pub(super) fn error(&self, cause: impl ToString) -> Error {
        Error::Download { url: self.url.clone(), cause: cause.to_string() }
    }

    /// The headers, without following a redirect.
    pub(super) fn head(&self) -> Result<Response<Body>> {
        self.send("HEAD", 0, 0)
    }

    /// The file from byte `start` on. A server may send all of it even so.
    pub(super) fn get(&self, start: u64) -> Result<Response<Body>> {
        self.send("GET", 10, start)
    }

    /// Asks again while the server is busy or failing, after the wait that it names or a growing
    /// one.
    fn send(&self, method: &str, redirects: u32, start: u64) -> Result<Response<Body>> {
        for retry in 0..RETRIES {
            let response = self.send_once(method, redirects, start)?;
            if !matches!(response.status().as_u16(), 429 | 500 | 502..) {
                return Ok(response);
            }
            let asked = response.headers().get("retry-after");
            let asked = asked.and_then(|seconds| seconds.to_str().ok()?.trim().parse().ok());
            let wait = asked.map_or(FIRST_WAIT * (1 << retry), Duration::from_secs);
            std::thread::sleep(wait.min(LONGEST_WAIT));
        }
        self.send_once(method, redirects, start)
    }

    fn send_once(&self, method: &str, redirects: u32, start: u64) -> Result<Response<Body>> {
        let is_on = |value: String| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase());
        if variable("HF_HUB_OFFLINE").is_some_and(is_on) {
            return Err(self.error("it is not cached, and HF_HUB_OFFLINE is set"));
        }
        #[expect(deprecated, reason = "the other provider takes minutes to build")]
        let cryptography = Arc::new(rustls::crypto::ring::default_provider());
        // The system's roots, so that a company's or a mirror's certificate is trusted.
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(cryptography);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("opening/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(redirects)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(Duration::from_secs(30)))
            .timeout_recv_response(Some(Duration::from_secs(300)));
        let mut request = Request::builder().method(method).uri(&self.url);
        if let Some(token) = self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        let request = request.body(()).map_err(|cause| self.error(cause))?;
        config.build().new_agent().run(request).map_err(|cause| self.error(cause))
    }
}
