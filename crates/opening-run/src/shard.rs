//! One part of a run, for one job of an array.

use std::collections::HashMap;

use opening_data::instance_key;
use serde::{Deserialize, Serialize};

use crate::manifest::Manifest;
use crate::{Error, Result, Run};

/// One of N parts of some work. Instances are dealt to the parts in turn.
///
/// `N/N` is `0/N`, so an array may count from 0 or from 1.
///
/// ```
/// use opening_run::Shard;
///
/// assert_eq!("4/4".parse().ok(), Shard::new(0, 4));
/// assert!("5/4".parse::<Shard>().is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    pub(crate) index: usize,
    pub(crate) count: usize,
}

impl Shard {
    /// Part `index` of `count`, or `None` where there is no such part.
    pub fn new(index: usize, count: usize) -> Option<Self> {
        (index <= count && (1..=1_000_000).contains(&count))
            .then(|| Self { index: index % count, count })
    }
}

impl std::str::FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse =
            |(i, n): (&str, &str)| Self::new(i.trim().parse().ok()?, n.trim().parse().ok()?);
        let shape = "is not I/N, with N from 1 to a million and I from 0 to N";
        text.split_once('/')
            .and_then(parse)
            .ok_or_else(|| Error::Shards(format!("{text:?} {shape}")))
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl Run {
    /// Makes the run do only this shard of whatever it is given, for [`merge`](crate::merge()) to
    /// join. Every shard needs a folder of its own.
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
