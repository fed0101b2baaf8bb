use std::collections::{BTreeMap, BTreeSet};

use opening_data::{Digest, Hasher};
use serde::{Deserialize, Serialize};

use crate::Usage;
use crate::official::PROTOCOL_SETTING;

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
    /// The names in it that come from a folder or a file. They are shown, and are not in the
    /// digest.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    nicknames: BTreeSet<String>,
}

impl Identity {
    /// An identity with no settings yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), settings: BTreeMap::new(), nicknames: BTreeSet::new() }
    }

    /// Marks the name as one that may change while the judge stays the same, as a folder's does.
    /// The settings must then tell the judge from all others.
    #[must_use]
    pub fn nicknamed(mut self) -> Self {
        self.nicknames.insert(self.name.clone());
        self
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
    pub fn including(mut self, role: &str, part: &Self) -> Self {
        self.nicknames.extend(part.nicknames.iter().cloned());
        let with_setting = |this: Self, (key, value)| this.with(format!("{role}: {key}"), value);
        part.settings.iter().fold(self.with(role, &part.name), with_setting)
    }

    /// The hash of the name, less any [nickname](Self::nicknamed), and the settings.
    pub fn digest(&self) -> Digest {
        // The longest goes first, as one may end in another.
        let mut nicknames = Vec::from_iter(self.nicknames.iter().map(String::as_str));
        nicknames.sort_by_key(|nickname| std::cmp::Reverse(nickname.len()));
        self.digest_without(&nicknames)
    }

    /// The hash with the nicknames, under which format version 1 stored results.
    #[doc(hidden)]
    pub fn digest_with_nicknames(&self) -> Digest {
        self.digest_without(&[])
    }

    fn digest_without(&self, names: &[&str]) -> Digest {
        let unnamed =
            |text: &String| names.iter().fold(text.clone(), |text, name| text.replace(name, ""));
        let mut hasher = Hasher::new("identity");
        hasher.part(unnamed(&self.name));
        for (key, value) in &self.settings {
            hasher.part(key).part(unnamed(value));
        }
        hasher.finish()
    }

    /// What to call the judge beside results that had this usage. On the
    /// [official protocol](crate::Official) that includes the model that answered.
    pub fn name_for(&self, usage: &Usage) -> String {
        let is_on_protocol =
            self.settings.keys().any(|key| key.rsplit(": ").next() == Some(PROTOCOL_SETTING));
        let answered = usage.versions.values().flatten().map(String::as_str);
        let answered = Vec::from_iter(answered);
        let is_named_already =
            answered.iter().copied().eq(usage.versions.keys().map(String::as_str));
        if !is_on_protocol || is_named_already {
            return self.name.clone();
        }
        format!("{}, answered by {}", self.name, answered.join(" and "))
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
