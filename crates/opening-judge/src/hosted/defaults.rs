//! The models that are used where none is named.

use super::HostedOptions;
use crate::Identity;

/// What a hosted model is used for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelKind {
    /// Judging, scoring and writing.
    Language,
    /// Drawing.
    Image,
}

impl ModelKind {
    /// The model of a new run. The `openai` Python package lists the dates on which OpenAI retires
    /// its models, in `types/shared/chat_model.py` and `types/image_model.py`.
    pub const fn default_model(self) -> &'static str {
        match self {
            Self::Language => "gpt-6.2-sol",
            Self::Image => "gpt-image-2.6-flare",
        }
    }

    /// The model of a run that has results by `earlier`: the one of this kind that it has on the
    /// options' server, so that paid results stay in use when the default changes. Where it has
    /// none or several, that is the default.
    pub fn model_in_run(self, earlier: &[Identity], options: &HostedOptions) -> String {
        self.model_besides(&[], earlier, options)
    }

    pub(crate) fn model_besides(
        self,
        named: &[&str],
        earlier: &[Identity],
        options: &HostedOptions,
    ) -> String {
        let default = self.default_model();
        let server = options.server_name(default);
        let mut models =
            Vec::from_iter(earlier.iter().flat_map(|one| self.models_in(one, server.as_deref())));
        models.retain(|model| !named.contains(model));
        models.sort_unstable();
        models.dedup();
        match models[..] {
            [only] => only.into(),
            _ if models.contains(&FIRST_DEFAULT) && !models.contains(&default) => {
                FIRST_DEFAULT.into()
            }
            _ => default.into(),
        }
    }

    /// A judge that is a part of another has its name and settings under a prefix.
    fn models_in<'a>(self, identity: &'a Identity, server: Option<&str>) -> Vec<&'a str> {
        let model_at = |(key, endpoint): (&String, &String)| {
            let prefix = key.strip_suffix("endpoint").filter(|_| Some(&**endpoint) == server)?;
            let draws = identity.settings.contains_key(&format!("{prefix}image"));
            let name = match prefix.strip_suffix(": ") {
                Some(role) => identity.settings.get(role)?,
                None => &identity.name,
            };
            name.split(", ").next().filter(|_| draws == (self == Self::Image))
        };
        identity.settings.iter().filter_map(model_at).collect()
    }
}

/// What `openai` meant in runs of format version 1.
const FIRST_DEFAULT: &str = "gpt-4o";
