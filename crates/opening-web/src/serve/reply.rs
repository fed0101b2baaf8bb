//! What handlers answer with, and how they leave the async threads.

use std::sync::LazyLock;

use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use opening_data::Image;
use opening_run::votes::PollError;
use tokio::sync::Semaphore;

use crate::Error;
use crate::shown::plain_jpeg;

const LONGEST_SIDE: u16 = 2_048;

/// A decoded image can take 400 MB, so only as many are decoded at once as there are cores.
static DECODERS: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(std::thread::available_parallelism().map_or(1, usize::from)));

/// A status and a sentence, sent as plain text.
#[derive(Debug)]
pub(super) struct Refusal {
    status: StatusCode,
    message: String,
}

impl Refusal {
    pub(super) fn new(status: StatusCode, message: impl ToString) -> Self {
        Self { status, message: message.to_string() }
    }

    pub(super) fn not_found(what: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, format!("there is no such {what}"))
    }

    /// For a browser's window, where a phone would set plain text too small to read.
    pub(super) fn into_page(self) -> Response {
        let page = maud::html! {
            (maud::DOCTYPE)
            html lang="en" {
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "This page cannot be opened" }
                h1 { "This page cannot be opened" }
                p { "The server says: " (self.message) "." }
            }
        };
        (self.status, Html(page.into_string())).into_response()
    }

    /// For raters: a failure's cause names files, and their paths name models. It goes to `keep`.
    pub(super) fn concealed(self, keep: impl FnOnce(String)) -> Self {
        if !self.status.is_server_error() {
            return self;
        }
        keep(self.message);
        Self::new(self.status, "the server failed; the organiser's page says why")
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::Invalid(_) | Error::Poll(PollError::Invalid(_)) => {
                StatusCode::UNPROCESSABLE_ENTITY
            }
            Error::UnknownInstance(_)
            | Error::Poll(PollError::UnknownRater(_) | PollError::UnknownBallot(_)) => {
                StatusCode::NOT_FOUND
            }
            Error::Conflict(_) => StatusCode::CONFLICT,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        Self::new(status, error)
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        (self.status, self.message).into_response()
    }
}

/// Runs work that touches the disk.
pub(super) async fn blocking<T: Send + 'static, E: Into<Error>>(
    work: impl FnOnce() -> Result<T, E> + Send + 'static,
) -> Result<T, Refusal> {
    match tokio::task::spawn_blocking(|| work().map_err(Into::into)).await {
        Ok(result) => Ok(result?),
        Err(cause) => Err(Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, cause)),
    }
}

/// Runs work that decodes an image.
pub(super) async fn decoding<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Refusal> {
    // The work holds the permit, since it goes on when a browser hangs up.
    let permit = DECODERS.acquire().await;
    blocking(move || {
        let _permit = permit;
        work()
    })
    .await
}

pub(super) async fn picture(image: Option<Image>) -> Result<Response, Refusal> {
    let image = image.ok_or_else(|| Refusal::not_found("image"))?;
    let jpeg = decoding(move || plain_jpeg(&image, LONGEST_SIDE)).await?;
    let headers =
        [(header::CONTENT_TYPE, "image/jpeg"), (header::CACHE_CONTROL, "private, max-age=3600")];
    Ok((headers, jpeg).into_response())
}
