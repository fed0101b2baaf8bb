//! A run that does one shard of its work.

use std::collections::HashMap;

use opening_data::instance_key;

use crate::manifest::Manifest;
use crate::{Error, Result, Run, Shard};

impl Run {
    /// Makes the run do only this shard of whatever it is given, for [`merge`](crate::merge()) to
    /// join. Every shard needs a folder of its own.
    ///
    /// # Errors
    ///
    /// Fails where the run has no folder, or its folder belongs to another shard.
    pub fn for_shard(mut self, shard: Shard) -> Result<Self> {
        if self.is_in_memory() {
            return Err(Error::Shards("a shard needs a folder, for `merge` to read".into()));
        }
        if let Some(other) = Manifest::read(self.folder()).ok().filter(|m| m.shard != shard) {
            let (folder, other) = (self.folder(), other.shard);
            return Err(Error::Shards(format!("{folder}: belongs to shard {other}; use another")));
        }
        self.shard = Some(shard);
        Ok(self)
    }

    /// This run's items, each with its place among them all.
    pub(crate) fn share<'a, T>(
        &self,
        items: &'a [T],
        instance: impl Fn(&'a T) -> &'a str,
    ) -> Vec<(usize, &'a T)> {
        let Shard { index, count } = self.shard.unwrap_or(Shard { index: 0, count: 1 });
        let mut turns: HashMap<&str, usize> = HashMap::new();
        let is_ours = |&(_, item): &(usize, &'a T)| {
            let next = turns.len();
            *turns.entry(instance_key(instance(item))).or_insert(next) % count == index
        };
        items.iter().enumerate().filter(is_ours).collect()
    }
}
