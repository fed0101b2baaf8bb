//! Turns Hugging Face checkpoints into ONNX graphs, and runs them. No Python is needed.
//!
//! A model is named by its Hub id or its folder. On first use its files and ONNX Runtime are
//! downloaded and its graphs are built; after that everything works offline.
//!
//! ```
//! use opening_onnx::{ModelOptions, SentenceEncoder};
//!
//! let encoder = SentenceEncoder::load("sentence-transformers/all-MiniLM-L6-v2", &ModelOptions::default())?;
//! let cat = encoder.embed("A cat sleeps on the sofa.")?;
//! let kitten = encoder.embed("The kitten naps on a couch.")?;
//! let tax = encoder.embed("Income tax is due in April.")?;
//! assert!(cat[0].cosine(&kitten[0]) > cat[0].cosine(&tax[0]));
//! # Ok::<(), opening_onnx::Error>(())
//! ```

mod bounded;
mod cache;
mod checkpoint;
mod cuda;
mod diagnosis;
mod embedding;
mod error;
mod fetch;
mod graph;
mod lanes;
mod models;
mod options;
mod pixels;
mod provenance;
mod runtime;
mod session;
mod tokenizer;
mod vlm;

pub use diagnosis::{Diagnosis, Finding, Status, diagnose};
pub use embedding::Embedding;
pub use error::{Error, Result};
pub use image::RgbImage;
pub use models::bert::SentenceEncoder;
pub use models::siglip::Siglip;
pub use options::{Device, LoadProgress, ModelOptions, Precision};
pub use provenance::Provenance;
pub use runtime::{environment, use_environment};
pub use vlm::{Chat, EncodedImage, ImageSize, Part, PixelBudget, PreparedImage, Tokens, Vlm};

/// For the other `opening` crates, which depend on this exact version. It may change in any
/// release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bounded::BoundedCache;
    pub use crate::lanes::{in_lane, lane_count};
}
