//! Which rater gets which battle.

use std::collections::{HashMap, HashSet};
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use opening_data::{Battle, BattleKey, Digest, Hasher};
use rusqlite::{Connection, OptionalExtension, TransactionBehavior, params};
use serde::Serialize;

use super::{Ballot, PollError, schema, stored};
use crate::answers::Loader;
use crate::store::{Fallible, Store};
use crate::{Answers, Result, RunFolder};

/// How a [`Poll`] shares out its battles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PollOptions {
    /// How many raters each battle is dealt to, not counting those who skip it. 1 by default.
    pub votes_per_battle: NonZeroU32,
    /// The seed of the battles' order and of each rater's sides.
    pub seed: u64,
    /// How long an unanswered ballot keeps its battle from other raters. Half an hour by default.
    pub hold: Duration,
}

impl Default for PollOptions {
    fn default() -> Self {
        Self { votes_per_battle: NonZeroU32::MIN, seed: 0, hold: Duration::from_secs(30 * 60) }
    }
}

/// How far a [`Poll`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Turnout {
    /// The battles on offer.
    pub battles: usize,
    /// The votes that they need in all.
    pub needed: u64,
    /// How many of those are in.
    pub cast: u64,
}

/// Battles put to people. Every change is on disk before its call returns.
#[derive(Debug)]
pub struct Poll {
    pub(super) store: Store,
    folder: RunFolder,
    /// Each battle under its key, in the order of dealing.
    battles: Vec<(String, Battle)>,
    pub(super) options: PollOptions,
}

impl Poll {
    /// Offers `battles` in a run's folder, which is made if need be. A battle listed twice, on
    /// either sides, is offered once. Votes from earlier polls in the folder count.
    ///
    /// # Errors
    ///
    /// Fails where the store cannot be opened or written.
    pub fn open(
        run_folder: impl AsRef<Path>,
        battles: &[Battle],
        options: PollOptions,
    ) -> Result<Self> {
        let folder = run_folder.as_ref();
        std::fs::create_dir_all(folder).map_err(opening_data::Error::io(folder))?;
        let store = Store::open(RunFolder::new(folder).store())?;
        // A judgement can be made again after a power cut, and a person's vote cannot.
        store.with(|db| Ok(db.execute_batch("PRAGMA synchronous=FULL; PRAGMA fullfsync=ON")?))?;
        store.with(|db| Ok(db.execute_batch(schema::LIVE_BALLOTS)?))?;

        let mut battles: Vec<_> = battles.iter().map(|b| (key_of(b), b.clone())).collect();
        // Shuffled, so that a poll stopped early holds a random sample.
        battles.sort_by_cached_key(|(key, _)| {
            Hasher::new("poll order").part(options.seed.to_le_bytes()).part(key).finish()
        });
        battles.dedup_by(|(later, _), (earlier, _)| later == earlier);
        Ok(Self { store, folder: RunFolder::new(folder), battles, options })
    }

    /// Says which answers are shown. Votes on other content then no longer fill their battles,
    /// which are dealt again, and the run remembers where these answers are.
    ///
    /// Returns how many votes are stale.
    ///
    /// # Errors
    ///
    /// Fails where the run cannot be written.
    pub fn show_answers(&self, answers: &Answers<'_>) -> Result<usize> {
        self.folder.record_inputs(answers)?;
        let recorded = self.store.with(|db| stored::select(db, "seen IS NOT NULL", []))?;
        let mut loader = Loader::new(*answers);
        let mut stale = 0;
        for ballot in recorded {
            let Some(now) = loader.content_digest(&ballot.battle) else { continue };
            self.store.with(|db| note_shown(db, &key_of(&ballot.battle), now))?;
            stale += usize::from(ballot.seen != Some(now) && ballot.verdict().is_some());
        }
        Ok(stale)
    }

    /// The ballot that the rater has open, or else a new one on the first battle that is new to
    /// them and short of votes. `None` where there is no such battle.
    ///
    /// It records no content, so the vote can never be found stale; prefer
    /// [`deal_showing`](Self::deal_showing).
    ///
    /// # Errors
    ///
    /// Fails where the rater is unknown, or the store cannot be written.
    pub fn deal(&self, rater: &str) -> Result<Option<Ballot>, PollError> {
        self.deal_with(rater, |_| true, |_| None)
    }

    /// [`deal`](Self::deal), recording the content that `answers` holds for the battle.
    ///
    /// # Errors
    ///
    /// Fails for an unknown rater, or where the store cannot be written.
    pub fn deal_showing(
        &self,
        rater: &str,
        answers: &Answers<'_>,
    ) -> Result<Option<Ballot>, PollError> {
        self.deal_among(rater, answers, |_| true)
    }

    /// [`deal_showing`](Self::deal_showing), passing over the battles that cannot be shown now.
    ///
    /// # Errors
    ///
    /// Fails for an unknown rater, or where the store cannot be written.
    pub fn deal_among(
        &self,
        rater: &str,
        answers: &Answers<'_>,
        can_show: impl Fn(&Battle) -> bool,
    ) -> Result<Option<Ballot>, PollError> {
        self.deal_with(rater, can_show, |battle| answers.content_digest(battle))
    }

    fn deal_with(
        &self,
        rater: &str,
        can_show: impl Fn(&Battle) -> bool,
        content: impl Fn(&Battle) -> Option<Digest>,
    ) -> Result<Option<Ballot>, PollError> {
        let rater = self.rater(rater)?.id;
        Ok(self.store.with(|db| {
            let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let available = self.available(&db, &rater, self.options.hold)?;
            let open = stored::select(&db, "rater = ?1 AND reviewed_at IS NULL", [&rater])?;
            let open: HashSet<String> = open.iter().map(|ballot| key_of(&ballot.battle)).collect();
            let resumed = available.iter().filter(|(key, _)| open.contains(key));
            let first = resumed.chain(&available).find(|(_, battle)| can_show(battle));
            let Some((key, battle)) = first else { return Ok(None) };

            let seen = content(battle);
            seen.map(|seen| note_shown(&db, key, seen)).transpose()?;
            let number = hold(&db, &rater, key, &self.as_shown(&rater, key, battle), seen)?;
            let dealt = stored::find(&db, &rater, number)?;
            db.commit()?;
            Ok(dealt)
        })?)
    }

    /// A ballot that the rater was dealt earlier.
    ///
    /// # Errors
    ///
    /// Fails where the rater was dealt no such ballot, or the run's store cannot be read.
    pub fn ballot(&self, rater: &str, number: u32) -> Result<Ballot, PollError> {
        let found = self.store.with(|db| stored::find(db, rater, number))?;
        found.ok_or(PollError::UnknownBallot(number))
    }

    /// How it shares out its battles.
    pub fn options(&self) -> PollOptions {
        self.options
    }

    /// How many battles the rater could still vote on, their open ballot included.
    ///
    /// # Errors
    ///
    /// Fails where the run's store cannot be read.
    pub fn remaining(&self, rater: &str) -> Result<usize> {
        self.store.with(|db| Ok(self.available(db, rater, self.options.hold)?.len()))
    }

    /// How many more they could vote on but for other raters' holds.
    ///
    /// # Errors
    ///
    /// Fails where the store cannot be read.
    pub fn held_from(&self, rater: &str) -> Result<usize> {
        self.store.with(|db| {
            let count = |hold| self.available(db, rater, hold).map(|battles| battles.len());
            Ok(count(Duration::ZERO)?.saturating_sub(count(self.options.hold)?))
        })
    }

    pub(super) fn offers(&self, battle: &Battle) -> bool {
        let wanted = key_of(battle);
        self.battles.iter().any(|(key, _)| *key == wanted)
    }

    /// The votes needed and cast on the battles on offer.
    ///
    /// # Errors
    ///
    /// Fails where the run's store cannot be read.
    pub fn turnout(&self) -> Result<Turnout> {
        let votes: HashMap<String, u32> = self.store.with(|db| {
            let mut query =
                db.prepare("SELECT battle, count(winner) FROM live_ballots GROUP BY 1")?;
            Ok(query.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?)
        })?;
        let quota = self.options.votes_per_battle.get();
        let counts = self.battles.iter().filter_map(|(key, _)| votes.get(key));
        Ok(Turnout {
            battles: self.battles.len(),
            needed: self.battles.len() as u64 * u64::from(quota),
            cast: counts.map(|&count| u64::from(count.min(quota))).sum(),
        })
    }

    /// The battles that the rater has not reviewed, and that others' votes and holds do not fill.
    fn available(
        &self,
        db: &Connection,
        rater: &str,
        hold: Duration,
    ) -> Fallible<Vec<&(String, Battle)>> {
        let mut query = db.prepare_cached(
            "SELECT battle FROM live_ballots GROUP BY battle
             HAVING max(rater = ?1 AND reviewed_at IS NOT NULL)
                 OR ?2 <= sum(winner IS NOT NULL OR (rater != ?1 AND reviewed_at IS NULL
                     AND dealt_at + ?3 > unixepoch('subsec')))",
        )?;
        let params = params![rater, self.options.votes_per_battle.get(), hold.as_secs_f64()];
        let closed: HashSet<String> =
            query.query_map(params, |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(self.battles.iter().filter(|(key, _)| !closed.contains(key)).collect())
    }

    fn as_shown(&self, rater: &str, key: &str, battle: &Battle) -> Battle {
        let seed = self.options.seed.to_le_bytes();
        let coin = Hasher::new("poll sides").part(seed).part(rater).part(key).finish();
        if coin.as_bytes()[0] & 1 == 1 { battle.clone().swapped() } else { battle.clone() }
    }
}

fn note_shown(db: &Connection, key: &str, content: Digest) -> Fallible<()> {
    let mut statement = db.prepare_cached("INSERT OR REPLACE INTO shown_now VALUES (?1, ?2)")?;
    statement.execute([key, &content.to_string()])?;
    Ok(())
}

/// Renews the rater's open ballot on this content, or makes one, and returns its number.
fn hold(
    db: &Connection,
    rater: &str,
    key: &str,
    shown: &Battle,
    seen: Option<Digest>,
) -> Fallible<u32> {
    let seen = seen.map(|seen| seen.to_string());
    let renewed = db.query_row(
        "UPDATE OR IGNORE ballots SET dealt_at = unixepoch('subsec'), seen = coalesce(?3, seen)
         WHERE rater = ?1 AND battle = ?2 AND reviewed_at IS NULL AND coalesce(seen = ?3, TRUE)
         RETURNING number",
        params![rater, key, seen],
        |row| row.get(0),
    );
    if let Some(number) = renewed.optional()? {
        return Ok(number);
    }
    let Battle { instance, a, b, .. } = shown;
    Ok(db.query_row(
        "INSERT INTO ballots
             (rater, number, battle, seen, instance, a_id, a_name, b_id, b_name, dealt_at)
         VALUES (?1, (SELECT count(*) + 1 FROM ballots WHERE rater = ?1),
             ?2, ?3, ?4, ?5, ?6, ?7, ?8, unixepoch('subsec'))
         ON CONFLICT (battle, rater, seen) DO UPDATE SET dealt_at = excluded.dealt_at
         RETURNING number",
        params![rater, key, seen, instance, a.id, a.name, b.id, b.name],
        |row| row.get(0),
    )?)
}

/// A battle's key in the store. Every turn of a conversation shows the same answers, so has one.
fn key_of(battle: &Battle) -> String {
    let BattleKey { instance, models: [first, second], .. } = battle.key();
    serde_json::json!([instance, first, second]).to_string()
}
