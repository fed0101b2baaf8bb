//! Spreads images and answers over the cores.

use opening_onnx::ModelOptions;
use opening_onnx::internal::{in_lane, lane_count};

use opening_data::internal::map_on_threads;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cores {
    lanes: usize,
}

impl Cores {
    pub(super) fn of(options: &ModelOptions) -> Self {
        Self { lanes: lane_count(options) }
    }

    /// Each item's result, in order. With enough items, each runs its models on a share of the
    /// cores. With fewer, they take turns on all cores, and decode their images meanwhile.
    pub(super) fn map<T: Sync, R: Send>(
        self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        if items.len() < self.lanes {
            return map_on_threads(self.lanes, items, work);
        }
        map_on_threads(self.lanes, items, |item| in_lane(|| work(item)))
    }
}
