//! Remembers what a model has computed, within a bound on memory.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use opening_data::Digest;
use opening_onnx::internal::BoundedCache;

use super::cores::Cores;
use crate::JudgeError;

pub(super) struct Memo<T> {
    held: Mutex<BoundedCache<Digest, T>>,
    /// A lock for each value that some thread is computing, for others to wait on.
    being_computed: Mutex<HashMap<Digest, Arc<Mutex<()>>>>,
    bytes: fn(&T) -> usize,
}

impl<T> std::fmt::Debug for Memo<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}

impl<T: Send + Sync> Memo<T> {
    pub(super) fn new(most_bytes: usize, bytes: fn(&T) -> usize) -> Self {
        let held = Mutex::new(BoundedCache::new(most_bytes, usize::MAX));
        Self { held, being_computed: Mutex::default(), bytes }
    }

    pub(super) fn clear(&self) {
        lock(&self.held).clear();
    }

    fn get(&self, key: &Digest) -> Option<Arc<T>> {
        lock(&self.held).get(key)
    }

    fn put(&self, key: Digest, value: T) -> Arc<T> {
        let value = Arc::new(value);
        lock(&self.held).put(key, Arc::clone(&value), (self.bytes)(&value));
        value
    }

    pub(super) fn get_or(
        &self,
        key: Digest,
        compute: impl FnOnce() -> Result<T, JudgeError>,
    ) -> Result<Arc<T>, JudgeError> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let turn = Arc::clone(lock(&self.being_computed).entry(key).or_default());
        let _my_turn = lock(&turn);
        let value = self.get(&key).map_or_else(|| Ok(self.put(key, compute()?)), Ok);
        lock(&self.being_computed).remove(&key);
        value
    }

    /// A result for each item. Each distinct key that is not held is computed once, on all cores.
    pub(super) fn get_all<I: Sync>(
        &self,
        cores: Cores,
        items: &[(Digest, I)],
        compute: impl Fn(&I) -> Result<T, JudgeError> + Sync,
    ) -> Vec<Result<Arc<T>, JudgeError>> {
        let (mut found, mut missing) = (HashMap::new(), Vec::new());
        let mut seen = std::collections::HashSet::new();
        for (key, item) in items.iter().filter(|(key, _)| seen.insert(*key)) {
            match self.get(key) {
                Some(value) => _ = found.insert(*key, Ok(value)),
                None => missing.push((*key, item)),
            }
        }
        found.extend(cores.map(&missing, |&(key, item)| (key, self.get_or(key, || compute(item)))));
        items.iter().map(|(key, _)| found[key].clone()).collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use opening_data::Hasher;

    use super::*;

    #[test]
    fn each_distinct_item_is_computed_once_within_the_bound() {
        let memo = Memo::new(2, |_: &u8| 1);
        let mut options = opening_onnx::ModelOptions::default();
        options.threads = 1.try_into().ok();
        let one_core = Cores::of(&options);
        let computed = AtomicUsize::new(0);
        let get = |numbers: &[u8]| {
            let items: Vec<_> =
                numbers.iter().map(|&n| (Hasher::new("n").part([n]).finish(), n)).collect();
            let count = |&n: &u8| Ok(n).inspect(|_| _ = computed.fetch_add(1, Ordering::Relaxed));
            let values = memo.get_all(one_core, &items, count);
            assert!(values.into_iter().map(|value| *value.unwrap()).eq(numbers.iter().copied()));
            computed.swap(0, Ordering::Relaxed)
        };
        assert_eq!(get(&[1, 2, 1, 3, 1]), 3);
        assert_eq!(get(&[2, 3]), 0);
        assert_eq!(get(&[1]), 1);
    }
}
