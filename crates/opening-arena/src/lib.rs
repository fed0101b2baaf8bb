//! Decides which models meet on which instance.
//!
//! Every schedule is a function of its seed, repeats no battle, and shows each model on side A
//! as often as on side B, to within one battle. For [`all_pairs`] on an odd number of instances,
//! that holds against each opponent.
//!
//! ```
//! use opening_arena::{Coverage, roulette};
//! use opening_data::{Instance, Roster, TaskId};
//!
//! let task = TaskId { topic: 1, task: 1 };
//! let instances: Vec<_> = (1..=10).map(|n| Instance::new(task, n, Vec::new())).collect();
//! let models = Roster::from_names(["anole", "Emu2", "gill", "Show-o"]).models();
//!
//! let battles = roulette(&instances, &models, 2, 7)?;
//! assert_eq!(battles.len(), 20);
//! assert_eq!(Coverage::measure(&instances, &models, &battles).tasks_covered, 1);
//! # Ok::<(), opening_arena::Error>(())
//! ```

mod adaptive;
mod coverage;
mod error;
mod fixed;
mod pairing;
mod posterior;
mod roulette;
mod schedule;
mod sides;
mod stratified;

pub use adaptive::adaptive;
pub use coverage::{Coverage, ModelCoverage};
pub use error::Error;
pub use fixed::{all_pairs, all_pairs_where, new_model};
pub use pairing::Pairing;
pub use roulette::roulette;
use schedule::pair_count;
pub use stratified::{draw_for_raters, stratified};
