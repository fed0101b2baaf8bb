//! The flags of the reward route of `opening serve`.

use std::num::NonZeroU16;

use anyhow::Result;
use opening_web::serve::Rewarding;

use crate::judging::JudgeArgs;
use opening_display::one_line;

#[derive(clap::Args)]
#[command(next_help_heading = "Rewards")]
pub struct RewardArgs {
    /// Give rewards from --judge at POST /api/reward and /api/score, with the organiser's token
    #[arg(long)]
    rewards: bool,
    /// The most requests for rewards held at once; any more get 429
    #[arg(long, value_name = "N", default_value = "256", requires = "rewards")]
    queue: NonZeroU16,
    #[command(flatten)]
    judge: JudgeArgs,
}

impl RewardArgs {
    pub fn open(self) -> Result<Option<Rewarding>> {
        if !self.rewards {
            return Ok(None);
        }
        let judge = self.judge.load()?;
        say!("Rewards at POST /api/reward, from {}", one_line(&judge.identity().name));
        Ok(Some(Rewarding::new(judge, self.queue)))
    }
}
