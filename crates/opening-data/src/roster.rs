use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use crate::fields::Fields;
use crate::{Error, Model, Result, find_model, model_key, records, write_json};

/// The models of an arena, as in the released `baseline_models.json`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Roster {
    /// The models in file order.
    pub entries: Vec<RosterEntry>,
}

/// One model of a [`Roster`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RosterEntry {
    /// Its id and name.
    pub model: Model,
    /// Where its code is.
    pub github: Option<String>,
    /// How it makes its answers, such as `pipeline`, `two-stage` or `end-to-end`. A report groups
    /// models by it.
    pub family: Option<String>,
}

impl From<Model> for RosterEntry {
    fn from(model: Model) -> Self {
        Self { model, github: None, family: None }
    }
}

impl FromIterator<RosterEntry> for Roster {
    fn from_iter<I: IntoIterator<Item = RosterEntry>>(entries: I) -> Self {
        Self { entries: entries.into_iter().collect() }
    }
}

impl Roster {
    /// Numbers the models from 0.
    pub fn from_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let entry = |(id, name): (usize, &str)| Model::new(id.to_string(), name.trim()).into();
        Self { entries: (0..).zip(names).map(|(id, name)| entry((id, name.as_ref()))).collect() }
    }

    /// Reads `[{"0": {"name": …, "github": …, "family": …}}, …]`. Only the name is needed.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be read, or an entry has no name.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let groups = records::read(path.as_ref(), |group| {
            let entry = |(id, value)| {
                let fields = Fields::of(value, &format!("model {id:?}"))?;
                let model = Model::new(id, fields.require_label("name")?);
                Ok(RosterEntry {
                    model,
                    github: fields.label("github")?,
                    family: fields.label("family")?,
                })
            };
            group.iter().map(entry).collect::<Result<Vec<_>, String>>()
        })?;
        let roster = Self { entries: groups.concat() };
        if roster.entries.is_empty() {
            Err(Error::file(path.as_ref(), "holds no models"))
        } else {
            Ok(roster)
        }
    }

    /// Writes the form that [`read`](Self::read) reads.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be written, and leaves any earlier one as it was.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        #[derive(Serialize)]
        struct Released<'a> {
            name: &'a str,
            github: &'a Option<String>,
            #[serde(skip_serializing_if = "Option::is_none")]
            family: &'a Option<String>,
        }
        let records: Vec<_> = (self.entries.iter())
            .map(|RosterEntry { model, github, family }| {
                BTreeMap::from([(&model.id, Released { name: &model.name, github, family })])
            })
            .collect();
        write_json(path, &records)
    }

    /// The entries of these names, in the roster's order. An unknown name is an error.
    ///
    /// # Errors
    ///
    /// Fails where a name is not in the roster.
    pub fn select(&self, names: &[impl AsRef<str>]) -> Result<Self> {
        let known = || self.entries.iter().map(|entry| entry.model.name.as_str());
        let chosen = names.iter().map(|name| find_model(name.as_ref(), known()).map(model_key));
        let chosen: Vec<String> = chosen.collect::<Result<_>>()?;
        Ok(self.entries.iter().filter(|e| chosen.contains(&e.model.key())).cloned().collect())
    }

    /// The models alone.
    pub fn models(&self) -> Vec<Model> {
        self.entries.iter().map(|entry| entry.model.clone()).collect()
    }
}
