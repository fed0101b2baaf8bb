/// How a judge likes to be called. It never changes a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Capacity {
    /// Items in one call. A run commits after each call, so a kill loses at most these.
    pub batch: usize,
    /// Calls at once.
    pub concurrency: usize,
}

impl Capacity {
    /// So many items in one call, and so many calls at once.
    pub fn new(batch: usize, concurrency: usize) -> Self {
        Self { batch, concurrency }
    }
}

impl Default for Capacity {
    fn default() -> Self {
        Self::new(1, 1)
    }
}
