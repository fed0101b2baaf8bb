//! One well-behaved client for OpenAI, Azure and compatible servers.
//!
//! A [`Client`] blocks, and may be shared by many threads. It bounds concurrency and rate, times
//! requests out, retries what a retry can help, waits out an outage, and stops on what nothing can
//! mend. Its [`Ledger`] counts tokens against a budget, or takes the requests offline: to be
//! counted, written in the Batch format, or answered from a batch's results.
//!
//! ```
//! use opening_openai::mock::{Mock, Response};
//! use opening_openai::{ChatRequest, Client, Endpoint, Ledger, Limits, Part};
//!
//! let server = Mock::start(|_| Response::chat("Paris"))?;
//! let client = Client::new(&Endpoint::new(&server.url())?, Limits::default(), Ledger::default())?;
//! let question = vec![Part::Text("What is the capital of France?".into())];
//! assert_eq!(client.chat(&ChatRequest::new("my-model", "Be brief.", question))?.text, "Paris");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod batch;
mod body;
mod call;
mod chat;
mod client;
mod dialect;
mod endpoint;
mod error;
mod fault;
mod gate;
mod health;
mod images;
mod ledger;
#[cfg(feature = "mock")]
pub mod mock;
mod receipt;
mod request;
mod transport;

pub use batch::BatchResults;
pub use chat::{ChatReply, ChatRequest, Function, ImageFile, Part, Sampling, Token};
pub use client::Client;
pub use endpoint::Endpoint;
pub use error::{Error, ErrorKind};
pub use gate::Limits;
pub use images::{ImageReply, ImageRequest};
pub use ledger::{Ledger, Totals};
pub use receipt::Receipt;
