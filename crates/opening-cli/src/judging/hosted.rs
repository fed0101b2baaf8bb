//! The flags of hosted models.

use std::num::{NonZeroU16, NonZeroU32};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use opening_display::one_line;
use opening_judge::hosted::{HostedOptions, Ledger, Limits, Sampling, read_batch_results};
use opening_judge::{JudgeSpec, Price};
use serde_json::{Map, Value};

const FOR_HOSTED_JUDGES: &str = "--base-url, --budget, --price, --dry-run and batches are for hosted judges: add --judge openai:MODEL";

#[derive(clap::Args)]
#[command(next_help_heading = "Hosted models")]
pub struct HostedArgs {
    #[arg(
        help = "The server, such as http://localhost:8000/v1 [default: $OPENAI_BASE_URL, or OpenAI]"
    )]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// The environment variable that holds the key [default: OPENAI_API_KEY]
    #[arg(long, value_name = "NAME")]
    api_key_env: Option<String>,
    /// Use Azure's routes and $AZURE_OPENAI_API_KEY; the model is then a deployment
    #[arg(long, value_name = "VERSION")]
    azure_api_version: Option<String>,
    /// Store results under this name, and not the URL, for servers whose address changes
    #[arg(long, value_name = "NAME")]
    endpoint_name: Option<String>,
    /// A number, or `default` to leave it to the server
    #[arg(long, value_name = "T", default_value = "0", value_parser = temperature)]
    temperature: Temperature,
    /// The cap on one reply, reasoning included
    #[arg(long, value_name = "N", default_value_t = Sampling::default().max_tokens)]
    max_tokens: u32,
    /// More fields for each chat request, such as {"reasoning_effort": "low"}
    #[arg(long, value_name = "JSON", value_parser = json_object)]
    extra_body: Option<Map<String, Value>>,
    /// Do not ask the server to hold replies to a schema
    #[arg(long)]
    no_structured_output: bool,
    /// Scale longer images down to this [default: 2048; none with a local prompt]
    #[arg(long, value_name = "PIXELS")]
    max_image_side: Option<NonZeroU32>,
    /// How closely OpenAI's models look at images
    #[arg(long, value_parser = ["low", "high"])]
    image_detail: Option<String>,
    /// Requests at once, for each model
    #[arg(long, value_name = "N", default_value = "8", value_parser = clap::value_parser!(u16).range(1..=4096))]
    concurrency: u16,
    /// The most requests a minute, for each model
    #[arg(long, value_name = "N")]
    requests_per_minute: Option<NonZeroU32>,
    /// The most input tokens a minute, for each model
    #[arg(long, value_name = "N")]
    tokens_per_minute: Option<NonZeroU32>,
    /// The time for one attempt
    #[arg(long, value_name = "SECONDS", default_value = "300")]
    timeout: NonZeroU16,
    /// Attempts after the first
    #[arg(long, value_name = "N", default_value_t = Limits::default().retries)]
    retries: u32,
    /// How long to wait for a server that is down [default: 600, once it has answered]
    #[arg(long, value_name = "SECONDS")]
    outage_wait: Option<u32>,
    /// Ask again for the refused, filtered and unparsable replies that the run has kept
    #[arg(long)]
    retry_failed: bool,
    /// Dollars for a million tokens read and written, for estimates, --budget and the summary
    #[arg(long, value_name = "IN,OUT")]
    price: Option<Price>,
    /// Stop once this many tokens are spent, or with --price this many dollars
    #[arg(long, value_name = "AMOUNT", value_parser = amount)]
    #[arg(conflicts_with_all = ["dry_run", "export_batch", "import_batch"])]
    budget: Option<Amount>,
    /// Send nothing, and estimate the tokens of what is left to do
    #[arg(long, conflicts_with_all = ["export_batch", "import_batch"])]
    dry_run: bool,
    /// Send nothing, and write the requests here in the OpenAI Batch format
    #[arg(long, value_name = "DIR")]
    export_batch: Option<PathBuf>,
    /// Send nothing, and take the replies from a batch's output and error files
    #[arg(long, value_name = "FILE", num_args = 1..)]
    import_batch: Vec<PathBuf>,
}

#[derive(Clone)]
struct Temperature(Option<f64>);

fn temperature(text: &str) -> Result<Temperature, &'static str> {
    match text.parse() {
        Ok(number @ 0.0..=2.0) => Ok(Temperature(Some(number))),
        _ if text == "default" => Ok(Temperature(None)),
        _ => Err("is neither a number from 0 to 2 nor `default`"),
    }
}

#[derive(Clone, Copy)]
struct Amount {
    number: f64,
    has_dollar_sign: bool,
}

fn amount(text: &str) -> Result<Amount, &'static str> {
    let digits = text.trim_start_matches('$');
    let number = digits.parse().ok().filter(|number: &f64| number.is_finite() && *number >= 0.0);
    let number = number.ok_or("is not a number of 0 or more")?;
    Ok(Amount { number, has_dollar_sign: digits != text })
}

pub fn json_object(text: &str) -> serde_json::Result<Map<String, Value>> {
    serde_json::from_str(text)
}

impl HostedArgs {
    /// The options for `judge`, which must be hosted if they name a server or go offline.
    pub fn options_for(&self, judge: &JudgeSpec) -> Result<HostedOptions> {
        self.refuse_server_flags_for(judge)?;
        ensure!(judge.is_hosted() || !self.dry_run, FOR_HOSTED_JUDGES);
        self.options()
    }

    pub fn refuse_server_flags_for(&self, judge: &JudgeSpec) -> Result<()> {
        let uses_batches = self.export_batch.is_some() || !self.import_batch.is_empty();
        let needs_hosted = self.base_url.is_some()
            || self.budget.is_some()
            || self.price.is_some()
            || uses_batches;
        ensure!(judge.is_hosted() || !needs_hosted, FOR_HOSTED_JUDGES);
        Ok(())
    }

    pub fn options(&self) -> Result<HostedOptions> {
        let mut options = HostedOptions::default();
        options.base_url.clone_from(&self.base_url);
        options.api_key_env.clone_from(&self.api_key_env);
        options.azure_api_version.clone_from(&self.azure_api_version);
        options.endpoint_name.clone_from(&self.endpoint_name);
        options.max_image_side = self.max_image_side;
        options.sampling.temperature = self.temperature.0;
        options.sampling.max_tokens = self.max_tokens;
        options.sampling.extra_body = self.extra_body.clone().unwrap_or_default();
        options.sampling.image_detail.clone_from(&self.image_detail);
        options.limits.concurrency = self.concurrency.into();
        options.limits.requests_per_minute = self.requests_per_minute;
        options.limits.tokens_per_minute = self.tokens_per_minute;
        options.limits.timeout = Duration::from_secs(self.timeout.get().into());
        options.limits.retries = self.retries;
        options.limits.outage_wait =
            self.outage_wait.map(|seconds| Duration::from_secs(seconds.into()));
        options.no_structured_output = self.no_structured_output;
        options.price = self.price;
        options.ledger = self.ledger()?;
        options.ledger.on_notice(|notice| say!("{}", one_line(notice)));
        Ok(options)
    }

    fn ledger(&self) -> Result<Ledger> {
        if self.is_offline() {
            let results = read_batch_results(&self.import_batch)?;
            return Ok(Ledger::offline(results, self.export_batch.as_deref())?);
        }
        Ok(match (self.budget, self.price) {
            (None, _) => Ledger::default(),
            (Some(dollars), Some(price)) => price.budget(dollars.number),
            (Some(Amount { number, has_dollar_sign }), None) => {
                ensure!(
                    !has_dollar_sign && number.fract() == 0.0,
                    "a --budget in dollars needs --price"
                );
                Ledger::with_budget(number as u64)
            }
        })
    }

    /// A batch's results are paid for already, so they may always take a kept failure's place.
    pub fn retries_failed(&self) -> bool {
        self.retry_failed || !self.import_batch.is_empty()
    }

    fn is_offline(&self) -> bool {
        self.is_dry_run() || !self.import_batch.is_empty()
    }

    /// Whether requests are only counted or exported.
    pub fn is_dry_run(&self) -> bool {
        self.dry_run || self.export_batch.is_some()
    }
}
