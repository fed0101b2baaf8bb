//! A cache that drops the least recently used values to stay within a bound on memory.

use std::hash::Hash;
use std::sync::Arc;

use lru::LruCache;

/// Shared values by key, within a number of bytes and a number of entries.
#[derive(Debug)]
pub struct BoundedCache<K: Hash + Eq, V> {
    /// Each value with its size in bytes.
    entries: LruCache<K, (Arc<V>, usize)>,
    bytes: usize,
    most_bytes: usize,
    most_entries: usize,
}

impl<K: Hash + Eq, V> BoundedCache<K, V> {
    /// An empty cache.
    pub fn new(most_bytes: usize, most_entries: usize) -> Self {
        Self { entries: LruCache::unbounded(), bytes: 0, most_bytes, most_entries }
    }

    /// The value of this key, which then counts as just used.
    pub fn get(&mut self, key: &K) -> Option<Arc<V>> {
        self.entries.get(key).map(|(value, _)| Arc::clone(value))
    }

    /// Keeps a value of this size, unless it alone is over the bound.
    pub fn put(&mut self, key: K, value: Arc<V>, bytes: usize) {
        if bytes > self.most_bytes {
            return;
        }
        self.bytes += bytes;
        if let Some((_, replaced_bytes)) = self.entries.put(key, (value, bytes)) {
            self.bytes -= replaced_bytes;
        }
        while (self.bytes > self.most_bytes || self.entries.len() > self.most_entries)
            && let Some((_, (_, dropped_bytes))) = self.entries.pop_lru()
        {
            self.bytes -= dropped_bytes;
        }
    }

    /// Drops every value.
    pub fn clear(&mut self) {
        *self = Self::new(self.most_bytes, self.most_entries);
    }
}
