//! Where requests go, and with which key.

use secrecy::{ExposeSecret, SecretString};
use url::Url;

use crate::Error;
use crate::request::Route;

/// A server and the key to it. Its `Debug` form hides the key.
///
/// ```
/// use opening_openai::Endpoint;
///
/// let endpoint = Endpoint::new("http://localhost:8000/v1/")?.with_key("sk-secret\n")?;
/// assert_eq!(endpoint.base_url(), "http://localhost:8000/v1");
/// assert!(!format!("{endpoint:?}").contains("sk-secret"));
/// # Ok::<(), opening_openai::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Endpoint {
    base_url: String,
    key: SecretString,
    /// The deployment and the API version.
    azure: Option<(String, String)>,
}

impl Endpoint {
    /// OpenAI's own base URL.
    pub const OPENAI: &str = "https://api.openai.com/v1";

    /// A server with no key. `/chat/completions` and the other routes follow `base_url`.
    ///
    /// # Errors
    ///
    /// Fails where the address is not one of HTTP, or holds a password or a query.
    pub fn new(base_url: &str) -> Result<Self, Error> {
        // The URL is not repeated in these messages, since it might hold a secret.
        let url =
            Url::parse(base_url.trim()).ok().filter(|u| matches!(u.scheme(), "http" | "https"));
        let url =
            url.ok_or_else(|| Error::fatal("the base URL is not like http://HOST:PORT/v1"))?;
        let has_user = !url.username().is_empty() || url.password().is_some();
        if has_user || url.query().is_some() || url.fragment().is_some() {
            return Err(Error::fatal(
                "the base URL is stored with results, so it cannot hold a user, a password or a query",
            ));
        }
        let base_url = url.as_str().trim_end_matches('/').into();
        Ok(Self { base_url, key: SecretString::default(), azure: None })
    }

    /// Adds a key, without the white space around it. A blank one is no key.
    ///
    /// # Errors
    ///
    /// Fails where the key cannot stand in a header.
    pub fn with_key(self, key: &str) -> Result<Self, Error> {
        let key = key.trim();
        if !key.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(Error::fatal(
                "the API key holds a space, a line break or a non-ASCII sign",
            ));
        }
        Ok(Self { key: key.into(), ..self })
    }

    /// Uses Azure's routes and header. The base URL is then the resource's, with no path.
    ///
    /// # Errors
    ///
    /// Fails where that is no name of a deployment.
    pub fn on_azure(self, deployment: &str, api_version: &str) -> Result<Self, Error> {
        let plain = |c: char| c.is_ascii_alphanumeric() || "-_.".contains(c);
        if !deployment.chars().all(plain) || deployment.trim_matches('.').is_empty() {
            return Err(Error::fatal(format!("{deployment:?} is not an Azure deployment's name")));
        }
        Ok(Self { azure: Some((deployment.into(), api_version.into())), ..self })
    }

    /// The base URL, without a slash at its end.
    pub fn base_url(&self) -> &str {
        &self.base_url
    }

    pub(crate) fn lacks_needed_key(&self) -> bool {
        self.key.expose_secret().is_empty() && self.base_url == Self::OPENAI
    }

    /// The text without the key, which some servers echo.
    pub(crate) fn redact(&self, text: String) -> String {
        // Open servers take a placeholder such as `EMPTY`, which a reply may hold by chance.
        match self.key.expose_secret() {
            key if key.len() < 8 => text,
            key => text.replace(key, "[key]").replace(&key.replace('/', "\\/"), "[key]"),
        }
    }

    /// Whether it is OpenAI or Azure's dated routes, whose rules are known beforehand.
    pub(crate) fn is_openai(&self) -> bool {
        self.base_url == Self::OPENAI || self.azure.is_some()
    }

    pub(crate) fn url(&self, route: Route) -> String {
        let (base, path) = (&self.base_url, route.path());
        match (route, &self.azure) {
            (Route::OllamaChat | Route::OllamaVersion, _) => {
                format!("{}{path}", base.strip_suffix("/v1").unwrap_or(base))
            }
            (_, Some((deployment, version))) => {
                let version =
                    String::from_iter(url::form_urlencoded::byte_serialize(version.as_bytes()));
                format!("{base}/openai/deployments/{deployment}{path}?api-version={version}")
            }
            (_, None) => format!("{base}{path}"),
        }
    }

    /// The header that carries the key, if there is a key.
    pub(crate) fn key_header(&self) -> Option<(&'static str, String)> {
        let key = Some(self.key.expose_secret()).filter(|key| !key.is_empty())?;
        Some(match self.azure {
            Some(_) => ("api-key", key.into()),
            None => ("authorization", format!("Bearer {key}")),
        })
    }
}
