//! The keyword arguments of `opening.Judge` and `opening.Scorer`.

use std::num::{NonZeroU16, NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use opening::judge::hosted::{HostedOptions, Ledger};
use opening::judge::local::{Device, LocalOptions};
use opening::judge::{JudgeOptions, Official, Price, Prompt};
use pyo3::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::convert::{judge_error, value_error};

/// The fields of `opening.Settings`. What is absent keeps the library's default.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    both_orders: bool,
    only: Option<String>,
    prompt: Option<PathBuf>,
    official: Option<PathBuf>,
    precision: Option<String>,
    device: Option<String>,
    threads: Option<NonZeroUsize>,
    max_pixels: Option<NonZeroU64>,
    image_max_pixels: Option<NonZeroU64>,
    base_url: Option<String>,
    api_key_env: Option<String>,
    azure_api_version: Option<String>,
    endpoint_name: Option<String>,
    temperature: Option<Value>,
    max_tokens: Option<u32>,
    extra_body: Map<String, Value>,
    max_image_side: Option<NonZeroU32>,
    image_detail: Option<String>,
    local_prompt: bool,
    no_logprobs: bool,
    no_structured_output: bool,
    concurrency: Option<NonZeroU16>,
    requests_per_minute: Option<NonZeroU32>,
    tokens_per_minute: Option<NonZeroU32>,
    timeout: Option<f64>,
    retries: Option<u32>,
    outage_wait: Option<f64>,
    price: Option<(f64, f64)>,
    budget: Option<f64>,
}

pub(crate) fn options(json: &str) -> PyResult<JudgeOptions> {
    let settings: Settings = serde_json::from_str(json).map_err(value_error)?;
    let mut options = JudgeOptions::default();
    options.local = settings.local()?;
    options.both_orders = settings.both_orders;
    options.only = settings.only.as_deref().map(str::parse).transpose().map_err(value_error)?;
    options.prompt = settings.prompt.as_ref().map(Prompt::read).transpose().map_err(judge_error)?;
    options.official =
        settings.official.as_ref().map(Official::open).transpose().map_err(judge_error)?;
    options.hosted = settings.hosted()?;
    Ok(options)
}

impl Settings {
    fn local(&self) -> PyResult<LocalOptions> {
        let mut options = LocalOptions::default();
        options.max_pixels = self.max_pixels;
        options.image_max_pixels = self.image_max_pixels;
        let model = &mut options.model;
        model.precision =
            self.precision.as_deref().map(str::parse).transpose().map_err(value_error)?;
        model.device = self.device.as_deref().unwrap_or("cpu").parse().map_err(value_error)?;
        model.threads = self.threads;
        if model.device != Device::Cpu {
            model.python_packages =
                Python::attach(|py| py.import("sys")?.getattr("path")?.extract())?;
        }
        Ok(options)
    }

    fn hosted(self) -> PyResult<HostedOptions> {
        let mut options = HostedOptions::default();
        options.base_url = self.base_url;
        options.api_key_env = self.api_key_env;
        options.azure_api_version = self.azure_api_version;
        options.endpoint_name = self.endpoint_name;
        options.max_image_side = self.max_image_side;
        options.local_prompt = self.local_prompt;
        options.no_logprobs = self.no_logprobs;
        options.no_structured_output = self.no_structured_output;
        let price = |(input, output)| {
            Price::new(input, output)
                .ok_or_else(|| value_error("a price is two numbers of 0 or more"))
        };
        options.price = self.price.map(price).transpose()?;
        options.ledger = match (self.budget, options.price) {
            (None, _) => Ledger::default(),
            (Some(dollars @ 0.0..), Some(price)) => price.budget(dollars),
            (Some(tokens @ 0.0..), None) if tokens.fract() == 0.0 => {
                Ledger::with_budget(tokens as u64)
            }
            _ => {
                return Err(value_error(
                    "the budget is a count of tokens, or with a price dollars",
                ));
            }
        };
        options.ledger.on_notice(log_warning);

        let sampling = &mut options.sampling;
        sampling.temperature = match self.temperature {
            None => sampling.temperature,
            Some(word) if word == "default" => None,
            Some(number) => {
                Some(number.as_f64().filter(|t| (0.0..=2.0).contains(t)).ok_or_else(|| {
                    value_error("the temperature is a number from 0 to 2, or 'default'")
                })?)
            }
        };
        sampling.max_tokens = self.max_tokens.unwrap_or(sampling.max_tokens);
        sampling.extra_body = self.extra_body;
        sampling.image_detail = self.image_detail;

        let limits = &mut options.limits;
        limits.concurrency = self.concurrency.map_or(limits.concurrency, |n| n.get().into());
        limits.requests_per_minute = self.requests_per_minute;
        limits.tokens_per_minute = self.tokens_per_minute;
        limits.retries = self.retries.unwrap_or(limits.retries);
        limits.outage_wait =
            self.outage_wait.map(Duration::try_from_secs_f64).transpose().map_err(value_error)?;
        if let Some(seconds) = self.timeout {
            limits.timeout = Duration::try_from_secs_f64(seconds).map_err(value_error)?;
        }
        Ok(options)
    }
}

fn log_warning(notice: &str) {
    // A notice that cannot be logged must not end the work.
    _ = Python::try_attach(|py| {
        let logger = py.import("logging")?.call_method1("getLogger", ("opening",))?;
        logger.call_method1("warning", ("%s", notice)).map(drop)
    });
}
