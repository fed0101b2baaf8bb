//! What every request passes first, and the roles that routes then ask for.
//!
//! The token is the first part of the path, which the guard takes off, or a bearer token. Pages
//! use only relative addresses, so they need no cookie, and no other site can act for a visitor.

use std::sync::Arc;

use axum::Router;
use axum::extract::{FromRequestParts, Request, State};
use axum::http::header::{self, HeaderName};
use axum::http::request::Parts;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Redirect, Response};

use super::reply::Refusal;
use super::site::Site;
use super::{Links, Voting, token};
use crate::Result;

const HEADERS: [(HeaderName, &str); 4] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    ),
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

pub(super) struct Guard {
    pub(super) site: Site,
    pub(super) organiser_token: String,
    pub(super) editor_token: Option<String>,
    pub(super) voting: Option<Arc<Voting>>,
}

/// Whose token a request carries.
#[derive(Clone, Debug)]
pub(super) enum Caller {
    Organiser,
    Editor,
    Rater(String),
}

impl Guard {
    /// Routes that no request reaches without passing the guard, unknown paths included.
    pub(super) fn protect(self: Arc<Self>, routes: Router) -> Router {
        Router::new().fallback_service(routes).layer(from_fn_with_state(self, answer))
    }

    pub(super) fn links(&self) -> Result<Links> {
        let raters = self.voting.as_ref().map(|voting| voting.poll.raters()).transpose()?;
        let raters = raters.into_iter().flatten();
        Ok(Links {
            organiser: self.site.link(&self.organiser_token),
            editors: self.editor_token.as_ref().map(|token| self.site.link(token)),
            raters: raters.map(|rater| (rater.id, self.site.link(&rater.token))).collect(),
        })
    }

    async fn admit(&self, request: Request, next: Next) -> Result<Response, Refusal> {
        let (mut head, body) = request.into_parts();
        let text = |name| head.headers.get(name).map(|value| value.to_str().unwrap_or("?"));
        let host = text(header::HOST).unwrap_or_default();
        if !self.site.answers_to(host) {
            let message = "this server does not go by that host name; give it as the public URL";
            return Err(Refusal::new(StatusCode::FORBIDDEN, message));
        }
        if text(header::ORIGIN).is_some_and(|origin| !self.site.is_own(origin, host)) {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "another site's page may not call"));
        }
        let bearer = text(header::AUTHORIZATION).and_then(|value| value.split_once(' '));
        let caller = match bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")) {
            Some((_, token)) => self.identify(token.trim().into()).await?,
            None => {
                let path = head.uri.path().trim_start_matches('/').to_owned();
                let (token, rest) = path.split_at(path.find('/').unwrap_or(path.len()));
                let caller = self.identify(token.into()).await?;
                let query = head.uri.query().map(|query| format!("?{query}"));
                match format!("{rest}{}", query.unwrap_or_default()).parse() {
                    Ok(uri) if !rest.is_empty() => head.uri = uri,
                    _ => return Ok(Redirect::temporary(&format!("{token}/")).into_response()),
                }
                caller
            }
        };
        head.extensions.insert(caller);
        Ok(next.run(Request::from_parts(head, body)).await)
    }

    async fn identify(&self, offered: String) -> Result<Caller, Refusal> {
        if token::matches(&offered, &self.organiser_token) {
            return Ok(Caller::Organiser);
        }
        if self.editor_token.as_ref().is_some_and(|secret| token::matches(&offered, secret)) {
            return Ok(Caller::Editor);
        }
        let rater = match &self.voting {
            Some(voting) => voting.for_rater(move |v| Ok(v.poll.holder_of(&offered)?)).await?,
            None => None,
        };
        let unknown = "this link is not valid; ask the organiser for a new one";
        rater.map(Caller::Rater).ok_or_else(|| Refusal::new(StatusCode::UNAUTHORIZED, unknown))
    }
}

async fn answer(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let accepted = request.headers().get(header::ACCEPT).and_then(|value| value.to_str().ok());
    let is_for_a_person = accepted.is_some_and(|kinds| kinds.starts_with("text/html"));
    let mut response = match guard.admit(request, next).await {
        Err(refusal) if is_for_a_person => refusal.into_page(),
        answered => answered.into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// A handler that takes this is for the organiser alone.
pub(super) struct Organiser;

/// A handler that takes this is for editors and the organiser.
pub(super) struct Editor;

/// A handler that takes this is for raters, and gets the caller's id.
pub(super) struct Rater(pub(super) String);

fn role<T>(request: &Parts, of: impl FnOnce(&Caller) -> Option<T>) -> Result<T, Refusal> {
    let refusal = || Refusal::new(StatusCode::FORBIDDEN, "this link does not allow that");
    request.extensions.get().and_then(of).ok_or_else(refusal)
}

impl<S: Sync> FromRequestParts<S> for Organiser {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Refusal> {
        role(request, |caller| matches!(caller, Caller::Organiser).then_some(Self))
    }
}

impl<S: Sync> FromRequestParts<S> for Editor {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Refusal> {
        role(request, |caller| matches!(caller, Caller::Organiser | Caller::Editor).then_some(Self))
    }
}

impl<S: Sync> FromRequestParts<S> for Rater {
    type Rejection = Refusal;

    async fn from_request_parts(request: &mut Parts, _: &S) -> Result<Self, Refusal> {
        role(request, |caller| match caller {
            Caller::Rater(id) => Some(Self(id.clone())),
            _ => None,
        })
    }
}
