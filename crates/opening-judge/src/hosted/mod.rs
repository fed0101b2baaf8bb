//! Judges, scorers and generators on OpenAI, Azure or any compatible server.
//!
//! ```
//! use opening_data::{Content, Winner};
//! use opening_judge::hosted::{Endpoint, HostedJudge, HostedModel, HostedOptions};
//! use opening_judge::{Judge, Pair};
//!
//! # use opening_openai::mock::{Mock, Response};
//! # let server = Mock::start(|_| Response::chat("B is better"))?;
//! # let url = server.url();
//! let model = HostedModel::new("my-model", &Endpoint::new(&url)?, &HostedOptions::default())?;
//! let (input, a, b) = (Content::text("2 + 2?"), Content::text("5"), Content::text("4"));
//! let judgement = HostedJudge::new(model).judge_one(Pair::new(&input, &a, &b))?;
//! assert_eq!(judgement.winner, Winner::B);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod defaults;
mod encoding;
mod generator;
mod judge;
mod label;
mod model;
mod model_reply;
mod official;
mod options;
mod probabilities;
mod schema;
mod scorer;
mod turn;

pub use opening_openai::Error as ClientError;
pub use opening_openai::{BatchResults, Endpoint, Ledger, Limits, Sampling, Totals};

pub use self::batch::read_batch_results;
pub use self::defaults::ModelKind;
pub use self::generator::HostedGenerator;
pub use self::judge::HostedJudge;
pub use self::model::HostedModel;
pub use self::official::{OfficialJudge, OfficialScorer};
pub use self::options::HostedOptions;
pub use self::scorer::HostedScorer;
