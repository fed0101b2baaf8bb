//! A folder of instances that people write on the labelling page, and its export as a benchmark.
//!
//! Each instance is a file `ID.json` in the benchmark's own form, and its images are under
//! `images/`. [`import`] starts a folder from a benchmark, and [`export`] makes one from a folder.
//!
//! ```
//! use opening_data::Benchmark;
//! use opening_web::labels::{ExportOptions, export, import};
//!
//! # let demo = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures/demo");
//! # let scratch = tempfile::tempdir()?;
//! # let (labels, out) = (scratch.path().join("labels"), scratch.path().join("out"));
//! import(&Benchmark::read(demo.join("benchmark.jsonl"))?, &labels)?;
//! let exported = export(&labels, &out, ExportOptions::default())?;
//! assert_eq!((exported.dev, exported.test), (4, 2));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod draft;
mod export;
mod folder;
mod groups;
mod level;
mod listing;
mod warnings;
mod workspace;

pub(crate) use draft::Draft;
pub use export::{ExportOptions, Exported, export};
pub use folder::import;
pub(crate) use level::Level;
pub(crate) use listing::Entry;
pub(crate) use workspace::{Outcome, Saved, Version, Workspace};
