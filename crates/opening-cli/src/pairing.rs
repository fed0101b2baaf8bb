//! The flags that say who meets whom, which `sample` and `eval` share.

use opening_arena::Pairing;

#[derive(clap::Args)]
#[command(next_help_heading = "Pairing")]
pub struct PairingArgs {
    /// Battles on each instance [default: 2, or 1 where there is only one pair]
    #[arg(long, value_name = "N")]
    per_instance: Option<usize>,
    /// Every pair on every instance, instead of roulette matching
    #[arg(long, conflicts_with_all = ["per_instance", "new_model"])]
    all_pairs: bool,
    /// Only battles between this model and the others
    #[arg(long, value_name = "NAME")]
    new_model: Option<String>,
    /// The seed of the pairing
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    /// Keep only the first N battles, for a trial
    #[arg(long, value_name = "N")]
    pub limit: Option<std::num::NonZeroUsize>,
}

impl PairingArgs {
    pub fn pairing(&self) -> Pairing {
        let per_instance = self.per_instance;
        match self.new_model.clone() {
            Some(model) => Pairing::NewModel { model, per_instance },
            None if self.all_pairs => Pairing::AllPairs,
            None => Pairing::Roulette { per_instance },
        }
    }
}
