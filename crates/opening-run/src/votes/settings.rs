//! What a poll keeps from one start of its server to the next.

use std::num::NonZeroU32;
use std::path::Path;

use opening_data::internal::read_json;
use opening_data::{Battle, write_json};
use serde::{Deserialize, Serialize};

use super::PollOptions;
use crate::{Result, RunFolder};

/// The settings that a poll was given, as `poll.json` holds them. One that is `None` was never
/// given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PollSettings {
    /// How many raters each battle is dealt to.
    pub votes_per_battle: Option<NonZeroU32>,
    /// The seed of the battles' order and of each rater's sides.
    pub seed: Option<u64>,
    /// The battles to vote on, in place of the run's own.
    pub battles: Option<Vec<Battle>>,
}

impl PollSettings {
    /// These settings, and for those not given, the ones that the run has kept.
    ///
    /// # Errors
    ///
    /// Fails where the kept settings cannot be read.
    pub fn or_kept_in(self, run_folder: impl AsRef<Path>) -> Result<Self> {
        let file = RunFolder::new(run_folder.as_ref()).poll();
        let kept: Self = if file.exists() { read_json(&file)? } else { Self::default() };
        Ok(Self {
            votes_per_battle: self.votes_per_battle.or(kept.votes_per_battle),
            seed: self.seed.or(kept.seed),
            battles: self.battles.or(kept.battles),
        })
    }

    /// Keeps them in a run, in place of any earlier ones.
    ///
    /// # Errors
    ///
    /// Fails where the run cannot be written.
    pub fn keep_in(&self, run_folder: impl AsRef<Path>) -> Result<()> {
        Ok(write_json(RunFolder::new(run_folder.as_ref()).poll(), self)?)
    }

    /// The options, with the default for each that was never given.
    pub fn options(&self) -> PollOptions {
        let default = PollOptions::default();
        PollOptions {
            votes_per_battle: self.votes_per_battle.unwrap_or(default.votes_per_battle),
            seed: self.seed.unwrap_or(default.seed),
            ..default
        }
    }
}
