//! The names that the server goes by.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::http::Uri;
use axum::http::uri::Authority;

use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Site {
    /// What links start with.
    base: String,
    is_loopback: bool,
    public: Option<Public>,
}

#[derive(Debug)]
struct Public {
    host: String,
    origin: String,
}

impl Site {
    pub(super) fn new(mut bound: SocketAddr, public_url: Option<&str>) -> Result<Self> {
        let is_loopback = bound.ip().is_loopback();
        if bound.ip().is_unspecified() {
            bound.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        let base = public_url.map(|url| url.trim().trim_end_matches('/').to_owned());
        let public = base.as_deref().map(|url| {
            Public::parse(url).ok_or_else(|| {
                Error::Invalid(format!("the public URL {url:?} is not like https://lab.example"))
            })
        });
        let public = public.transpose()?;
        Ok(Self { base: base.unwrap_or_else(|| format!("http://{bound}")), is_loopback, public })
    }

    pub(super) fn link(&self, token: &str) -> String {
        format!("{}/{token}/", self.base)
    }

    /// Any other name could be a stranger's, pointed at this machine. The port is free, for
    /// tunnels.
    pub(super) fn answers_to(&self, host_header: &str) -> bool {
        let Ok(authority) = host_header.parse::<Authority>() else { return false };
        let host = authority.host().to_ascii_lowercase();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host == "localhost"
            || address.is_ok_and(|address| address.is_loopback() || !self.is_loopback)
            || self.public.as_ref().is_some_and(|public| public.host == host)
    }

    /// Whether a page at `origin` is one of ours.
    pub(super) fn is_own(&self, origin: &str, host_header: &str) -> bool {
        origin.eq_ignore_ascii_case(&format!("http://{host_header}"))
            || self
                .public
                .as_ref()
                .is_some_and(|public| origin.eq_ignore_ascii_case(&public.origin))
    }
}

impl Public {
    fn parse(url: &str) -> Option<Self> {
        let url: Uri = url.parse().ok().filter(|url: &Uri| url.query().is_none())?;
        let (scheme, host) = (url.scheme_str()?, url.host()?.to_ascii_lowercase());
        // A browser leaves the scheme's own port out of an origin.
        let origin = match (scheme, url.port_u16()) {
            ("http", None | Some(80)) | ("https", None | Some(443)) => format!("{scheme}://{host}"),
            ("http" | "https", Some(port)) => format!("{scheme}://{host}:{port}"),
            _ => return None,
        };
        Some(Self { host, origin })
    }
}

#[cfg(test)]
mod tests {
    use super::Site;

    #[test]
    fn only_a_server_that_is_open_to_the_network_answers_to_its_addresses() {
        let site = |address: &str| Site::new(address.parse().unwrap(), None).unwrap();
        let (closed, open) = (site("127.0.0.1:1"), site("0.0.0.0:1"));
        assert!(closed.answers_to("[::1]:9") && closed.answers_to("LocalHost"));
        assert!(!closed.answers_to("192.0.2.7:1") && open.answers_to("192.0.2.7:1"));
        assert!(!open.answers_to("localhost.example") && !open.answers_to(""));
    }

    #[test]
    fn a_public_url_adds_its_host_and_origin() {
        let bound = "127.0.0.1:1".parse().unwrap();
        let site = Site::new(bound, Some("https://Lab.example:443/arena/")).unwrap();
        assert_eq!(site.link("t"), "https://Lab.example:443/arena/t/");
        assert!(site.answers_to("lab.example"));
        assert!(site.is_own("https://lab.example", "127.0.0.1:1"));
        assert!(!site.is_own("https://lab.example:8", "lab.example"));
        assert!(Site::new(bound, Some("lab.example")).is_err());
    }
}
