use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use opening_data::internal::write_bytes;
use opening_eval::Printout;

use opening_display::one_line;

/// Each file's path and bytes, as `build.rs` lists them.
const FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/demo.rs"));

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the demo and its run; a file that is there already is kept
    #[arg(value_name = "DIR", default_value = "demo")]
    folder: PathBuf,
}

impl Args {
    pub fn run(self) -> Result<Printout> {
        for (name, bytes) in FILES.iter().filter(|(name, _)| !self.folder.join(name).exists()) {
            write_bytes(self.folder.join(name), bytes)?;
        }
        let mut line = Vec::from(["opening", "eval", "--all-pairs"].map(OsString::from));
        for (flag, name) in
            [("--benchmark", "benchmark.jsonl"), ("--outputs", "outputs"), ("--run", "run")]
        {
            line.extend([flag.into(), self.folder.join(name).into()]);
        }
        say!("Running: {}", one_line(&line.join(" ".as_ref()).to_string_lossy()));
        crate::Cli::try_parse_from(line)?.command.run()
    }
}
