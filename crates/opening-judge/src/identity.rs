use std::collections::BTreeMap;

use opening_data::{Digest, Hasher};
use serde::{Deserialize, Serialize};

/// Everything about a judge that can change a verdict, and nothing else.
///
/// Stored judgements are reused only under the same identity. Put in weights, prompts,
/// preprocessing and precision; leave out keys, timeouts and thread counts.
///
/// ```
/// use opening_judge::Identity;
///
/// let identity = |limit: u32| Identity::new("longest answer").with("limit", limit);
/// assert_ne!(identity(100).digest(), identity(200).digest());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Identity {
    /// What leaderboards call the judge.
    pub name: String,
    /// Its settings.
    pub settings: BTreeMap<String, String>,
}

impl Identity {
    /// An identity with no settings yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), settings: BTreeMap::new() }
    }

    /// Adds a setting.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl ToString) -> Self {
        self.settings.insert(key.into(), value.to_string());
        self
    }

    /// The identity of a judge that wraps this one.
    #[must_use]
    pub fn wrapped(mut self, how: &str) -> Self {
        self.name = format!("{}, {how}", self.name);
        self
    }

    /// Adds the name and settings of a judge that is a part of this one.
    #[must_use]
    pub fn including(self, role: &str, part: &Self) -> Self {
        let with_setting = |this: Self, (key, value)| this.with(format!("{role}: {key}"), value);
        part.settings.iter().fold(self.with(role, &part.name), with_setting)
    }

    /// The hash of the name and the settings.
    pub fn digest(&self) -> Digest {
        let mut hasher = Hasher::new("identity");
        hasher.part(&self.name);
        for (key, value) in &self.settings {
            hasher.part(key).part(value);
        }
        hasher.finish()
    }
}

impl From<&str> for Identity {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

impl From<String> for Identity {
    fn from(name: String) -> Self {
        Self::new(name)
    }
}
