//! The cells and the notes that several printouts share.

pub(crate) mod cells;
pub(crate) mod notes;
