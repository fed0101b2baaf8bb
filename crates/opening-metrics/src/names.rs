use std::collections::BTreeMap;

use foldhash::HashMap;
use opening_data::{Battle, Verdict, limits, model_key};

use crate::Error;

/// Numbers the models of some verdicts, treating names that differ in letter case as one.
pub(crate) struct Names<'a> {
    /// One spelling per model, in the order of their keys.
    pub(crate) names: Vec<&'a str>,
    index: HashMap<&'a str, usize>,
}

impl<'a> Names<'a> {
    pub(crate) fn of(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let mut uses: HashMap<&str, usize> = HashMap::default();
        for Verdict { battle, .. } in verdicts {
            *uses.entry(&battle.a.name).or_default() += 1;
            *uses.entry(&battle.b.name).or_default() += 1;
        }
        let mut spellings: BTreeMap<String, Vec<(usize, &str)>> = BTreeMap::new();
        for (name, count) in uses {
            spellings.entry(model_key(name)).or_default().push((count, name));
        }
        let mut this = Self { names: Vec::new(), index: HashMap::default() };
        for (at, spellings) in spellings.into_values().enumerate() {
            // The commonest spelling, so that the order of the verdicts does not matter.
            this.names.extend(spellings.iter().max().map(|&(_, name)| name));
            this.index.extend(spellings.iter().map(|&(_, name)| (name, at)));
        }
        this
    }

    /// Refuses more models than the bootstrap's draws have room for.
    pub(crate) fn within_limit(&self) -> Result<(), Error> {
        Error::unless_models_within(self.names.len(), limits::MODELS)
    }

    /// The numbers of a battle's two models, which must be among those given to `of`.
    pub(crate) fn numbers(&self, battle: &Battle) -> [usize; 2] {
        [&battle.a, &battle.b].map(|model| self.index[model.name.as_str()])
    }

    /// Each verdict with the numbers of its two models, except where a model met itself.
    pub(crate) fn contests<'v>(
        &self,
        verdicts: impl IntoIterator<Item = &'v Verdict>,
    ) -> impl Iterator<Item = (&'v Verdict, [usize; 2])> {
        let numbered = verdicts.into_iter().map(|verdict| (verdict, self.numbers(&verdict.battle)));
        numbered.filter(|(_, [a, b])| a != b)
    }
}
