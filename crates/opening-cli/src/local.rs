//! The flags of the judges that run on this machine.

use std::num::{NonZeroU64, NonZeroUsize};

use opening_judge::local::{Device, LocalOptions, Precision};

use crate::progress::Meter;

#[derive(clap::Args)]
#[command(next_help_heading = "Local judges")]
pub struct LocalArgs {
    /// f32, int8, int4 or f16 [default: int8, but f32 for builtin:1; f16 on a GPU]
    #[arg(long)]
    precision: Option<Precision>,
    /// cpu, cuda or cuda:N
    #[arg(long, default_value = "cpu")]
    device: Device,
    /// Threads for the model [default: one a core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// The most pixels that Qwen2-VL sees of an image; 784 make a token
    #[arg(long, value_name = "N")]
    max_pixels: Option<NonZeroU64>,
    /// For a judge tuned with LLaMA-Factory, the image_max_pixels of its training
    #[arg(long, value_name = "N")]
    image_max_pixels: Option<NonZeroU64>,
}

impl LocalArgs {
    pub fn options(&self) -> LocalOptions {
        let mut options = LocalOptions::default();
        options.max_pixels = self.max_pixels;
        options.image_max_pixels = self.image_max_pixels;
        options.model.precision = self.precision;
        options.model.device = self.device;
        options.model.threads = self.threads;
        let meter = Meter::default();
        options.model.on_progress(move |step| meter.show(step.activity, step.done, step.total, ""));
        options
    }
}
