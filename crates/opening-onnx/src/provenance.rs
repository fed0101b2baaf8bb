use crate::Precision;
use crate::checkpoint::Checkpoint;
use crate::graph;

/// What a loaded model was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// A hash of the checkpoint's files.
    pub files: String,
    /// The precision that it runs in.
    pub precision: Precision,
    /// A hash of all that can change a result: the files, the precision and the graphs.
    pub fingerprint: String,
}

impl Provenance {
    pub(crate) fn of(checkpoint: &Checkpoint, precision: Precision) -> Self {
        let hash = |text: &str| blake3::hash(text.as_bytes()).to_hex()[..32].into();
        let parts = format!("{} {} {precision}", checkpoint.digest(), graph::VERSION);
        Self { files: hash(checkpoint.digest()), precision, fingerprint: hash(&parts) }
    }
}
