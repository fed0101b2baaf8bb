use std::path::PathBuf;

use anyhow::Result;

use opening_eval::{Printout, analysis};
use opening_judge::Prompt;
use opening_run::results::Omissions;
use opening_train::export::{self, Exported};
use opening_train::{Pairs, Split};

use super::input::{CorpusArgs, PairArgs};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Labelled pairs for a judge, in LLaMA-Factory's conversation format
    Judge {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        pairs: PairArgs,
        /// Other wording for the judge, as JSON: {"system": …, "request": …}
        #[arg(long, value_name = "FILE")]
        prompt: Option<PathBuf>,
    },
    /// A benchmark's gold answers for a generator, in the VIST layout
    Vist(Common),
    /// Chosen and rejected answers for a generator
    Dpo {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        pairs: PairArgs,
    },
}

#[derive(clap::Args)]
pub struct Common {
    #[command(flatten)]
    corpus: CorpusArgs,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Command {
    pub fn run(self) -> Result<Printout> {
        match self {
            Self::Judge { common, pairs, prompt } => {
                let prompt = prompt.map(Prompt::read).transpose()?.unwrap_or_default();
                common.export(&pairs, |p, split| export::judge(p, split, &prompt, &common.out))
            }
            Self::Dpo { common, pairs } => {
                common.export(&pairs, |pairs, split| export::dpo(pairs, split, &common.out))
            }
            Self::Vist(common) => {
                let (corpus, split) = common.corpus.read(0.0)?;
                common.show(&export::vist(&corpus, &split, &common.out)?, &Omissions::default())
            }
        }
    }
}

impl Common {
    fn export(
        &self,
        pairs: &PairArgs,
        write: impl FnOnce(&Pairs<'_>, &Split) -> opening_train::Result<Exported>,
    ) -> Result<Printout> {
        let (corpus, split) = self.corpus.read(0.0)?;
        let (pairs, omissions) = pairs.read(&corpus, self.corpus.seed)?;
        self.show(&write(&pairs, &split)?, &omissions)
    }

    fn show(&self, exported: &Exported, omissions: &Omissions) -> Result<Printout> {
        Ok(analysis::exported(exported, &self.out, omissions))
    }
}
