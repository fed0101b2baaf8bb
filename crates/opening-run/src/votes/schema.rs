//! The store's tables of raters and ballots.

use rusqlite::Connection;

const RATERS: &str = "
    CREATE TABLE raters (
        id TEXT PRIMARY KEY COLLATE NOCASE,
        token TEXT NOT NULL UNIQUE
    ) STRICT;
";

/// One row per rater, battle and content seen, so a vote sent twice or changed is still one vote.
/// The models are stored on the sides that the rater saw, so nothing is ever turned back.
const BALLOTS: &str = "
    CREATE TABLE ballots (
        rater TEXT NOT NULL COLLATE NOCASE REFERENCES raters,
        number INTEGER NOT NULL,
        battle TEXT NOT NULL,
        instance TEXT NOT NULL,
        a_id TEXT NOT NULL,
        a_name TEXT NOT NULL,
        b_id TEXT NOT NULL,
        b_name TEXT NOT NULL,
        dealt_at REAL NOT NULL,
        reviewed_at REAL,
        winner TEXT,
        a_tags TEXT NOT NULL DEFAULT '[]',
        b_tags TEXT NOT NULL DEFAULT '[]',
        flag TEXT,
        seen TEXT,
        PRIMARY KEY (rater, number),
        UNIQUE (battle, rater, seen)
    ) STRICT;
";

pub(crate) const SCHEMA: [&str; 2] = [RATERS, BALLOTS];

/// Version 1 has no `seen`, and allows a rater one ballot on a battle. SQLite cannot change a
/// constraint, so the table is made again.
pub(crate) fn migrate_from_version_1(db: &Connection) -> rusqlite::Result<()> {
    db.execute_batch("ALTER TABLE ballots RENAME TO ballots_version_1")?;
    db.execute_batch(BALLOTS)?;
    db.execute_batch(
        "INSERT INTO ballots SELECT *, NULL FROM ballots_version_1; DROP TABLE ballots_version_1",
    )
}

/// For one poll's connection: what each battle shows now, and the ballots not known to be stale.
pub(super) const LIVE_BALLOTS: &str = "
    PRAGMA temp_store=MEMORY;
    CREATE TEMP TABLE shown_now (battle TEXT PRIMARY KEY, content TEXT NOT NULL);
    CREATE TEMP VIEW live_ballots AS
        SELECT ballots.* FROM ballots LEFT JOIN shown_now USING (battle)
        WHERE seen IS NULL OR content IS NULL OR seen = content;
";
