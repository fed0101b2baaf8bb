//! The pages' own files, which are part of the binary.

use axum::extract::Path;
use axum::http::header::CONTENT_TYPE;
use axum::response::{Html, IntoResponse};
use axum::routing::get;
use axum::{Extension, Router};

use super::guard::Caller;
use super::reply::Refusal;

macro_rules! embed {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("../../assets/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embed![
    "actions.js",
    "api.js",
    "ask.js",
    "ballot.js",
    "common.css",
    "dom.js",
    "flagging.js",
    "instance-list.js",
    "label.css",
    "label.js",
    "open-instance.js",
    "organise.js",
    "saving.js",
    "step-editor.js",
    "step-view.js",
    "steps.js",
    "tags.js",
    "viewing.js",
    "vote.css",
    "vote.js"
];

pub(super) fn routes() -> Router {
    Router::new().route("/", get(page)).route("/assets/{name}", get(file))
}

async fn page(Extension(caller): Extension<Caller>) -> Html<&'static str> {
    Html(match caller {
        Caller::Organiser => include_str!("../../assets/organise.html"),
        Caller::Editor => include_str!("../../assets/label.html"),
        Caller::Rater(_) => include_str!("../../assets/vote.html"),
    })
}

async fn file(Path(name): Path<String>) -> Result<impl IntoResponse, Refusal> {
    let found = FILES.iter().find(|(known, _)| *known == name);
    let (_, text) = found.ok_or_else(|| Refusal::not_found("file"))?;
    let kind = if name.ends_with(".css") { "css" } else { "javascript" };
    Ok(([(CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))], *text))
}
