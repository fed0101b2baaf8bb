//! The routes of the labelling page.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, RawQuery, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use opening_data::Image;
use serde::Deserialize;

use super::guard::Editor;
use super::reply::{Refusal, blocking, decoding, picture};
use crate::Error;
use crate::labels::{
    Draft, Entry, ExportOptions, Exported, Level, Outcome, Saved, Version, Workspace,
};

/// Also in `assets/step-editor.js`, which says so before sending.
const UPLOAD_BYTES: usize = 25 << 20;

#[derive(Deserialize)]
struct Change {
    base: Option<Version>,
    draft: Draft,
    #[serde(default)]
    accepted_warnings: Vec<String>,
}

#[derive(Deserialize)]
struct Renaming {
    /// An instance of the topic or the task.
    base: Version,
    level: Level,
    name: String,
}

pub(super) fn routes(workspace: Arc<Workspace>) -> Router {
    Router::new()
        .route("/api/instances", get(list).post(save).delete(delete))
        .route("/api/instances/{id}", get(open))
        .route("/api/names", post(rename))
        .route("/api/images", post(upload).layer(DefaultBodyLimit::max(UPLOAD_BYTES)))
        .route("/api/images/{name}", get(image))
        .route("/api/exports", post(export))
        .with_state(workspace)
}

type Shared = State<Arc<Workspace>>;
type Reply<T> = Result<Json<T>, Refusal>;

async fn list(_: Editor, State(workspace): Shared, RawQuery(query): RawQuery) -> Reply<Vec<Entry>> {
    let query = query.unwrap_or_default();
    let words = form_urlencoded::parse(query.as_bytes()).find(|(key, _)| key == "words");
    let words = words.unwrap_or_default().1.into_owned();
    blocking(move || Ok::<_, Error>(workspace.list(&words))).await.map(Json)
}

async fn rename(
    _: Editor,
    State(workspace): Shared,
    Json(renaming): Json<Renaming>,
) -> Reply<Saved> {
    let Renaming { base, level, name } = renaming;
    blocking(move || workspace.rename(&base, level, &name)).await.map(Json)
}

async fn open(_: Editor, State(workspace): Shared, Path(id): Path<String>) -> Reply<Saved> {
    blocking(move || workspace.get(&id)).await.map(Json)
}

async fn save(_: Editor, State(workspace): Shared, Json(change): Json<Change>) -> Reply<Outcome> {
    let Change { base, draft, accepted_warnings } = change;
    blocking(move || workspace.save(base.as_ref(), &draft, &accepted_warnings)).await.map(Json)
}

async fn delete(_: Editor, State(workspace): Shared, Json(version): Json<Version>) -> Reply<()> {
    blocking(move || workspace.delete(&version)).await.map(Json)
}

async fn upload(_: Editor, State(workspace): Shared, bytes: Bytes) -> Reply<String> {
    let add = move || {
        let image = Image::from_bytes(bytes);
        match image.decode() {
            Err(opening_data::Error::Image { cause, .. }) => Err(Error::Invalid(cause)),
            _ => workspace.folder.add_image(&image),
        }
    };
    decoding(add).await.map(Json)
}

async fn image(
    _: Editor,
    State(workspace): Shared,
    Path(name): Path<String>,
) -> Result<Response, Refusal> {
    picture(workspace.folder.image(&format!("./images/{name}"))).await
}

async fn export(
    _: Editor,
    State(workspace): Shared,
    Json(split): Json<ExportOptions>,
) -> Reply<Exported> {
    blocking(move || workspace.export(split)).await.map(Json)
}
