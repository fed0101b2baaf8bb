//! The routes of the organiser's page: progress, invitations, holds and flags.

use std::sync::Arc;

use axum::extract::State;
use axum::routing::{delete, get, post};
use axum::{Json, Router};
use opening_run::votes::{Ballot, Hold, Rater, Turnout};
use serde::{Deserialize, Serialize};

use super::guard::{Guard, Organiser};
use super::reply::{Refusal, blocking};
use super::{Voting, token};
use crate::Result;

/// `Overview` in `assets/organise.js`.
#[derive(Default, Serialize)]
struct Overview {
    turnout: Option<Turnout>,
    raters: Vec<Invited>,
    holds: Vec<Held>,
    flags: Vec<Flag>,
    notices: Vec<String>,
    failures: Vec<String>,
    editors: Option<String>,
    /// Why the invitation that this answers added nobody.
    already_invited: Option<String>,
}

#[derive(Serialize)]
struct Invited {
    id: String,
    link: String,
    votes: u32,
    skipped: u32,
    flagged: u32,
    median_seconds: Option<f64>,
    hasty_votes: usize,
}

#[derive(Serialize)]
struct Held {
    rater: String,
    number: u32,
    battle: String,
    minutes: u64,
}

#[derive(Serialize)]
struct Flag {
    rater: String,
    /// With A first, as the rater saw it.
    battle: String,
    reason: String,
}

#[derive(Deserialize)]
struct Invitation {
    id: String,
    /// Whether a link that the rater already has is to stop working.
    #[serde(default)]
    replace: bool,
}

#[derive(Deserialize)]
struct Release {
    rater: String,
    number: u32,
}

pub(super) fn routes(guard: Arc<Guard>) -> Router {
    Router::new()
        .route("/api/overview", get(show))
        .route("/api/raters", post(invite))
        .route("/api/holds", delete(release))
        .with_state(guard)
}

type Shared = State<Arc<Guard>>;
type Reply = Result<Json<Overview>, Refusal>;

async fn show(_: Organiser, State(guard): Shared) -> Reply {
    blocking(move || overview(&guard)).await.map(Json)
}

async fn invite(_: Organiser, State(guard): Shared, Json(invitation): Json<Invitation>) -> Reply {
    let (voting, Invitation { id, replace }) = (voting_of(&guard)?, invitation);
    let work = move || -> Result<Overview> {
        let already_invited = voting.already_invited(&id).filter(|_| !replace);
        if replace {
            voting.poll.replace_token(&id, &token::random()?)?;
        } else {
            voting.invite(&id)?;
        }
        Ok(Overview { already_invited, ..overview(&guard)? })
    };
    blocking(work).await.map(Json)
}

async fn release(_: Organiser, State(guard): Shared, Json(hold): Json<Release>) -> Reply {
    let voting = voting_of(&guard)?;
    let work = move || {
        voting.poll.release(&hold.rater, hold.number)?;
        overview(&guard)
    };
    blocking(work).await.map(Json)
}

fn voting_of(guard: &Guard) -> Result<Arc<Voting>, Refusal> {
    guard.voting.clone().ok_or_else(|| Refusal::not_found("poll"))
}

fn overview(guard: &Guard) -> Result<Overview> {
    let editors = guard.editor_token.as_ref().map(|token| guard.site.link(token));
    let Some(voting) = &guard.voting else {
        return Ok(Overview { editors, ..Overview::default() });
    };
    let poll = &voting.poll;
    let invited = |Rater { id, token, votes, skipped, flagged, .. }| {
        let pace = poll.pace(&id)?;
        Ok(Invited {
            id,
            link: guard.site.link(&token),
            votes,
            skipped,
            flagged,
            median_seconds: pace.map(|pace| pace.median.as_secs_f64()),
            hasty_votes: pace.map_or(0, |pace| pace.hasty_votes),
        })
    };
    let held = |Hold { ballot, age, .. }| Held {
        battle: ballot.battle.to_string(),
        rater: ballot.rater,
        number: ballot.number,
        minutes: age.as_secs() / 60,
    };
    let flag = |ballot: Ballot| Flag {
        battle: ballot.battle.to_string(),
        reason: ballot.state().review.flag.unwrap_or_default(),
        rater: ballot.rater,
    };
    // Copied first, since dealing takes this lock while it holds the store's.
    let failures = voting.failures().iter().cloned().collect();
    Ok(Overview {
        turnout: Some(poll.turnout()?),
        raters: poll.raters()?.into_iter().map(invited).collect::<Result<_>>()?,
        holds: poll.holds()?.into_iter().map(held).collect(),
        flags: poll.flagged()?.into_iter().map(flag).collect(),
        notices: voting.notices(),
        failures,
        editors,
        already_invited: None,
    })
}
