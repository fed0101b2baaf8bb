//! The settings of hosted models, and those that come from the environment.

use std::num::NonZeroU32;

use super::{Endpoint, Ledger, Limits, Sampling};
use crate::{JudgeError, Price};

/// The settings of hosted models.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HostedOptions {
    /// The server. The default is `OPENAI_BASE_URL`, or else OpenAI; on Azure it is
    /// `AZURE_OPENAI_ENDPOINT`.
    pub base_url: Option<String>,
    /// The environment variable that holds the key. The default is `OPENAI_API_KEY`, or on Azure
    /// `AZURE_OPENAI_API_KEY`.
    pub api_key_env: Option<String>,
    /// Uses Azure's routes with this API version. A model's name is then its deployment's.
    pub azure_api_version: Option<String>,
    /// Stands for the URL in identities, so that results outlive the address of a cluster's node.
    pub endpoint_name: Option<String>,
    /// How models write.
    pub sampling: Sampling,
    /// Whether a judge does without the probabilities of its labels.
    pub no_logprobs: bool,
    /// Whether to do without asking the server to hold replies to a schema.
    pub no_structured_output: bool,
    /// Whether a judge gets the local judges' [`Prompt`](crate::Prompt) where no other is given.
    pub local_prompt: bool,
    /// Longer images are scaled down. The default is 2,048, or no limit with a local prompt.
    pub max_image_side: Option<NonZeroU32>,
    /// How hard each model's server is pressed.
    pub limits: Limits,
    /// The budget, dry run or batch that all the models share.
    pub ledger: Ledger,
    /// What tokens cost, so that estimates and summaries give dollars. See [`Price::budget`].
    pub price: Option<Price>,
}

impl HostedOptions {
    /// What identities call the server of this model.
    pub(super) fn server_name(&self, spec: &str) -> Option<String> {
        let by_address = || Some(self.resolve(spec).ok()?.1.base_url().into());
        self.endpoint_name.clone().or_else(by_address)
    }

    /// The model and server in `MODEL`, `MODEL@URL` or `MODEL@URL#KEY_VARIABLE`.
    pub(super) fn resolve<'a>(&self, spec: &'a str) -> Result<(&'a str, Endpoint), JudgeError> {
        // Model names may hold an `@` of their own.
        if let Some(at) = spec.find("@http://").or(spec.find("@https://")) {
            let server = &spec[at + 1..];
            // Another server is never sent the default key.
            let (url, key) = match server.split_once('#') {
                Some((url, name)) => (url, named_key(name)?),
                None => (server, String::new()),
            };
            return Ok((&spec[..at], Endpoint::new(url)?.with_key(&key)?));
        }
        let (url_name, default_url, key_name) = match self.azure_api_version {
            Some(_) => ("AZURE_OPENAI_ENDPOINT", None, "AZURE_OPENAI_API_KEY"),
            None => ("OPENAI_BASE_URL", Some(Endpoint::OPENAI.into()), "OPENAI_API_KEY"),
        };
        let url = self.base_url.clone().or_else(|| variable(url_name)).or(default_url);
        let url =
            url.ok_or_else(|| JudgeError::fatal(format!("Azure needs a base URL, or {url_name}")))?;
        let key = match &self.api_key_env {
            Some(name) => named_key(name)?,
            None => variable(key_name).unwrap_or_default(),
        };
        let endpoint = Endpoint::new(&url)?.with_key(&key)?;
        match &self.azure_api_version {
            Some(version) => Ok((spec, endpoint.on_azure(spec, version)?)),
            None => Ok((spec, endpoint)),
        }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

fn named_key(name: &str) -> Result<String, JudgeError> {
    // The name is not repeated, in case it is the key itself, given by mistake.
    variable(name)
        .ok_or_else(|| JudgeError::fatal("the environment variable named for the key is not set"))
}
