//! The flags that say which part of the work to do, and what becomes of earlier results.

use opening_run::Shard;

#[derive(clap::Args)]
pub struct KeepingArgs {
    /// Make these the run's results even where it has fuller ones, which are then set aside
    #[arg(long)]
    pub replace: bool,
}

#[derive(clap::Args)]
pub struct ShardArgs {
    /// Do only part I of N, counted from 0 or from 1; each part needs its own run folder
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,
}

impl ShardArgs {
    /// What tells one shard's folder from another's.
    pub fn suffix(&self) -> String {
        self.shard.map(|shard| format!("-{shard}").replace('/', "-of-")).unwrap_or_default()
    }
}
