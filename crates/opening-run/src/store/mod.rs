//! The store of a run: SQLite, in a build that has it.

#[cfg(not(feature = "sqlite"))]
mod absent;
#[cfg(feature = "sqlite")]
mod sqlite;

#[cfg(not(feature = "sqlite"))]
pub(crate) use self::absent::Store;
#[cfg(feature = "sqlite")]
pub(crate) use self::sqlite::{Fallible, Store};

/// The version of the store's format, kept in SQLite's `user_version`.
pub const FORMAT_VERSION: u32 = 2;
