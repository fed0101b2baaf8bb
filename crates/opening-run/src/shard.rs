//! One part of a run, for one job of an array.

use serde::{Deserialize, Serialize};

use crate::{Error, Result};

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
        let parse = |(index, count): (&str, &str)| {
            Self::new(index.trim().parse().ok()?, count.trim().parse().ok()?)
        };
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
