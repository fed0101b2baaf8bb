//! Downloads: checkpoints from the Hugging Face Hub, and ONNX Runtime from PyPI.

mod download;
mod http;
pub(crate) mod hub;
pub(crate) mod library;
