//! Without the `sqlite` feature no store can be opened, so the type has no values.

use std::path::PathBuf;

use opening_data::Digest;
use opening_judge::{Identity, JudgeError};

use crate::votes::Ballot;
use crate::{Error, Result};

#[derive(Debug)]
pub(crate) enum Store {}

impl Store {
    pub(crate) fn open(path: PathBuf) -> Result<Self> {
        let cause =
            "a run's store needs the `runs` feature of `opening`, or `sqlite` of `opening-run`";
        Err(Error::Store { path, cause: cause.into() })
    }

    pub(crate) fn open_existing(path: PathBuf) -> Result<Self> {
        Self::open(path)
    }

    pub(crate) fn register(&self, _: &Identity) -> Result<()> {
        match *self {}
    }

    pub(crate) fn workers(&self) -> Result<Vec<Identity>> {
        match *self {}
    }

    pub(crate) fn outcome<T>(
        &self,
        _: &[Digest],
        _: Digest,
    ) -> Result<Option<Result<T, JudgeError>>> {
        match *self {}
    }

    pub(crate) fn has_outcome(&self, _: &[Digest], _: Digest) -> Result<bool> {
        match *self {}
    }

    pub(crate) fn absorb(&self, _: &Self) -> Result<()> {
        match *self {}
    }

    pub(crate) fn commit<T>(&self, _: Digest, _: &[(Digest, Result<T, JudgeError>)]) -> Result<()> {
        match *self {}
    }

    pub(crate) fn reviewed_ballots(&self) -> Result<Vec<Ballot>> {
        match *self {}
    }
}
