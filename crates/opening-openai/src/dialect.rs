//! What one server has been found to take.

use std::collections::BTreeSet;

use serde::Serialize;

use crate::Endpoint;
use crate::body::{Body, Field};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    left_out: BTreeSet<Field>,
    pub(crate) is_ollama: bool,
}

impl Dialect {
    /// An unknown server gets the cap under both names, since one that reads only the other name
    /// ignores it without a word. OpenAI refuses the two together.
    pub(crate) fn at_first(endpoint: &Endpoint) -> Self {
        let left_out = endpoint.is_openai().then_some(Field::MaxTokens).into_iter().collect();
        Self { left_out, is_ollama: false }
    }

    /// A batch cannot be sent again without a field, so it does without the schema.
    pub(crate) fn of_batches() -> Self {
        Self { left_out: [Field::MaxTokens, Field::Schema].into(), is_ollama: false }
    }

    pub(crate) fn takes(&self, field: Field) -> bool {
        !self.left_out.contains(&field)
    }

    /// Adds a field, unless the server has refused it.
    pub(crate) fn offer(&self, body: &mut Body, field: Field, value: impl Serialize) {
        if self.takes(field) {
            body.set_optional(field, value);
        }
    }

    /// The same without the fields of `sent` that a complaint names. The cap is never given up: it
    /// goes under its other name.
    pub(crate) fn without_named(&self, complaint: &str, sent: &[Field]) -> Self {
        let named = sent.iter().filter_map(|&field| Some((field.place_in(complaint)?, field)));
        let mut adapted = self.clone();
        // Of the cap's two names, a complaint gives the refused one first, so that one goes last.
        for (_, field) in BTreeSet::from_iter(named).into_iter().rev() {
            adapted.left_out.insert(field);
            adapted.left_out.retain(|&other| Some(other) != field.other_name_of_cap());
        }
        adapted
    }
}
