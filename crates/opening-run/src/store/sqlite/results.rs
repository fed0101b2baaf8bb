//! The results and failures of judging, scoring and generating.

use opening_data::Digest;
use opening_judge::{Identity, JudgeError};
use rusqlite::{OptionalExtension, TransactionBehavior, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use crate::Result;

pub(super) const SCHEMA: &str = "
    CREATE TABLE workers (
        digest TEXT PRIMARY KEY,
        identity TEXT NOT NULL
    ) STRICT;
    CREATE TABLE results (
        worker TEXT NOT NULL REFERENCES workers,
        content TEXT NOT NULL,
        output TEXT NOT NULL,
        PRIMARY KEY (worker, content)
    ) STRICT;
    CREATE TABLE failures (
        worker TEXT NOT NULL REFERENCES workers,
        content TEXT NOT NULL,
        error TEXT NOT NULL,
        attempts INTEGER NOT NULL,
        PRIMARY KEY (worker, content)
    ) STRICT;
";

impl Store {
    /// Records who is about to work.
    pub(crate) fn register(&self, identity: &Identity) -> Result<()> {
        let digest = identity.digest();
        self.with(|db| {
            let row = params![digest.to_string(), serde_json::to_string(identity)?];
            db.execute("INSERT OR IGNORE INTO workers VALUES (?1, ?2)", row)?;
            Ok(())
        })
    }

    /// Those who have a result here.
    pub(crate) fn workers(&self) -> Result<Vec<Identity>> {
        self.with(|db| {
            let mut query = db.prepare(
                "SELECT identity FROM workers
                 WHERE EXISTS (SELECT 1 FROM results WHERE worker = digest) ORDER BY digest",
            )?;
            let rows = query.query_map([], |row| row.get::<_, String>(0))?;
            rows.map(|identity| Ok(serde_json::from_str(&identity?)?)).collect()
        })
    }

    /// An item's result under any of these digests of one worker, or else its paid failure.
    pub(crate) fn outcome<T: DeserializeOwned>(
        &self,
        workers: &[Digest],
        content: Digest,
    ) -> Result<Option<Result<T, JudgeError>>> {
        for &worker in workers {
            if let Some(output) = self.result(worker, content)? {
                return Ok(Some(Ok(output)));
            }
        }
        for &worker in workers {
            if let Some(failure) = self.failure(worker, content)? {
                return Ok(failure.is_paid_for().then_some(Err(failure)));
            }
        }
        Ok(None)
    }

    fn failure(&self, worker: Digest, content: Digest) -> Result<Option<JudgeError>> {
        self.with(|db| {
            let error: Option<String> = db
                .prepare_cached("SELECT error FROM failures WHERE worker = ?1 AND content = ?2")?
                .query_row([worker.to_string(), content.to_string()], |row| row.get(0))
                .optional()?;
            // One that cannot be read is tried again.
            Ok(error.and_then(|error| serde_json::from_str(&error).ok()))
        })
    }

    fn result<T: DeserializeOwned>(&self, worker: Digest, content: Digest) -> Result<Option<T>> {
        self.with(|db| {
            let output: Option<String> = db
                .prepare_cached("SELECT output FROM results WHERE worker = ?1 AND content = ?2")?
                .query_row([worker.to_string(), content.to_string()], |row| row.get(0))
                .optional()?;
            let parsed = output.as_deref().map(serde_json::from_str).transpose();
            Ok(parsed.map_err(|cause| format!("the result for {content} is damaged: {cause}"))?)
        })
    }

    pub(crate) fn has_outcome(&self, workers: &[Digest], content: Digest) -> Result<bool> {
        Ok(self.outcome::<serde::de::IgnoredAny>(workers, content)?.is_some())
    }

    /// Copies in the results and failures of another store, which replace any that are here.
    pub(crate) fn absorb(&self, other: &Self) -> Result<()> {
        self.with(|db| {
            db.execute("ATTACH ?1 AS other", [other.file().to_string_lossy()])?;
            let copy = db.transaction()?;
            copy.execute_batch(
                "INSERT OR IGNORE INTO workers SELECT * FROM other.workers;
                 INSERT OR REPLACE INTO results SELECT * FROM other.results;
                 INSERT OR REPLACE INTO failures SELECT * FROM other.failures;
                 DELETE FROM main.failures
                 WHERE (worker, content) IN (SELECT worker, content FROM main.results);",
            )?;
            copy.commit()?;
            Ok(db.execute_batch("DETACH other")?)
        })
    }

    /// Commits one batch. A success clears the item's earlier failure.
    pub(crate) fn commit<T: Serialize>(
        &self,
        worker: Digest,
        batch: &[(Digest, Result<T, JudgeError>)],
    ) -> Result<()> {
        self.with(|db| {
            let db = db.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for (content, result) in batch {
                let (worker, content) = (worker.to_string(), content.to_string());
                match result {
                    Ok(output) => {
                        db.prepare_cached("INSERT OR REPLACE INTO results VALUES (?1, ?2, ?3)")?
                            .execute([&worker, &content, &serde_json::to_string(output)?])?;
                        db.prepare_cached(
                            "DELETE FROM failures WHERE worker = ?1 AND content = ?2",
                        )?
                        .execute([&worker, &content])?
                    }
                    Err(error) => db
                        .prepare_cached(
                            "INSERT INTO failures VALUES (?1, ?2, ?3, 1)
                             ON CONFLICT DO UPDATE SET error = ?3, attempts = attempts + 1",
                        )?
                        .execute([&worker, &content, &serde_json::to_string(error)?])?,
                };
            }
            Ok(db.commit()?)
        })
    }
}
