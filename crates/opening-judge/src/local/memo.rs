//! Remembers what a model has computed, within a bound on memory.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError, mpsc};

use opening_data::Digest;
use opening_onnx::internal::BoundedCache;

use crate::JudgeError;

pub(super) struct Memo<T> {
    held: Mutex<BoundedCache<Digest, T>>,
    bytes: fn(&T) -> usize,
}

impl<T> std::fmt::Debug for Memo<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Memo").finish_non_exhaustive()
    }
}

impl<T> Memo<T> {
    pub(super) fn new(most_bytes: usize, bytes: fn(&T) -> usize) -> Self {
        Self { held: Mutex::new(BoundedCache::new(most_bytes, usize::MAX)), bytes }
    }

    fn lock(&self) -> MutexGuard<'_, BoundedCache<Digest, T>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn clear(&self) {
        self.lock().clear();
    }

    fn get(&self, key: &Digest) -> Option<Arc<T>> {
        self.lock().get(key)
    }

    fn put(&self, key: Digest, value: T) -> Arc<T> {
        let value = Arc::new(value);
        self.lock().put(key, Arc::clone(&value), (self.bytes)(&value));
        value
    }

    pub(super) fn get_or(
        &self,
        key: Digest,
        compute: impl FnOnce() -> Result<T, JudgeError>,
    ) -> Result<Arc<T>, JudgeError> {
        self.get(&key).map_or_else(|| Ok(self.put(key, compute()?)), Ok)
    }

    /// A value for each item, computed once for each distinct key. While `finish` runs the model
    /// on one item, another thread is in `prepare` for the next.
    pub(super) fn get_all<I: Sync, P: Send>(
        &self,
        items: &[(Digest, I)],
        prepare: impl Fn(&I) -> Result<P, JudgeError> + Sync,
        finish: impl Fn(P) -> Result<T, JudgeError>,
    ) -> Result<Vec<Arc<T>>, JudgeError> {
        let mut found = std::collections::HashMap::new();
        let mut missing = Vec::new();
        for (key, item) in items {
            found.entry(*key).or_insert_with(|| {
                self.get(key).or_else(|| {
                    missing.push((*key, item));
                    None
                })
            });
        }
        if !missing.is_empty() {
            std::thread::scope(|scope| {
                let (sender, prepared) = mpsc::sync_channel(1);
                let work = missing.into_iter().map(|(key, item)| (key, prepare(item)));
                scope.spawn(move || work.into_iter().try_for_each(|next| sender.send(next).ok()));
                prepared.into_iter().try_for_each(|(key, prepared)| {
                    found.insert(key, Some(self.put(key, finish(prepared?)?)));
                    Ok::<_, JudgeError>(())
                })
            })?;
        }
        Ok(items.iter().filter_map(|(key, _)| found[key].clone()).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use opening_data::Hasher;

    use super::*;

    #[test]
    fn each_distinct_item_is_computed_once_within_the_bound() {
        let memo = Memo::new(2, |_: &u8| 1);
        let computed = AtomicUsize::new(0);
        let get = |numbers: &[u8]| {
            let items: Vec<_> =
                numbers.iter().map(|&n| (Hasher::new("n").part([n]).finish(), n)).collect();
            let count = |n| Ok(n).inspect(|_| _ = computed.fetch_add(1, Ordering::Relaxed));
            let values = memo.get_all(&items, |&n| Ok(n), count).unwrap();
            assert!(values.iter().map(|value| **value).eq(numbers.iter().copied()));
            computed.swap(0, Ordering::Relaxed)
        };
        assert_eq!(get(&[1, 2, 1, 3, 1]), 3);
        assert_eq!(get(&[2, 3]), 0);
        assert_eq!(get(&[1]), 1);
    }
}
