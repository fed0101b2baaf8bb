//! Training data for other trainers. `docs/training.md` describes the files.

mod dpo;
mod images;
mod llama_factory;
mod vist;

use std::path::{Path, PathBuf};

pub use dpo::dpo;
pub use llama_factory::judge;
use opening_data::{Winner, write_json_lines};
use serde::Serialize;
pub use vist::vist;

use self::images::ImageFolder;
use crate::{Accounts, Error, Example, LeftOut, Pairs, Result, Split};

/// What an export wrote.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Exported {
    /// The records for training.
    pub train: usize,
    /// The records held out.
    pub val: usize,
    /// The files, images aside.
    pub files: Vec<PathBuf>,
    /// Files of an earlier export that this one left as they were, and may overlap with.
    pub stale_files: Vec<PathBuf>,
    /// The records whose text was changed so that the trainer takes none of it for a control token.
    pub escaped: usize,
    /// What was left out.
    #[serde(flatten)]
    pub accounts: Accounts,
    /// In an export for DPO, what TRL's trainer can take of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub trl: Option<TrlExport>,
}

/// The records that were also written for TRL's `DPOTrainer`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TrlExport {
    /// The records for training.
    pub train: usize,
    /// The records held out.
    pub val: usize,
    /// The pairs that it cannot take, since an answer has an image. The full files keep them.
    pub with_answer_images: usize,
}

/// The names of the two sides of a split, in files' names.
const SIDES: [&str; 2] = ["train", "val"];

/// The pairs that a format can hold, for training and held out, with their images written.
struct Selection<'a> {
    sides: [Vec<Example<'a>>; 2],
    images: ImageFolder,
    accounts: Accounts,
}

impl<'a> Selection<'a> {
    fn of(pairs: &Pairs<'a>, split: &Split, out: &Path, holds: fn(Winner) -> bool) -> Result<Self> {
        let held_out = split.held_out(pairs.corpus().benchmark(), &pairs.shared_questions());
        let mut images = ImageFolder::new(out);
        let mut accounts = pairs.accounts().clone();
        let mut sides = [Vec::new(), Vec::new()];
        for example in pairs.examples() {
            if !holds(example.verdict.winner) {
                accounts.leave_out(LeftOut::Tie);
            } else if let Err(cause) = images.add(example.pair())? {
                accounts.fail(&example.verdict.battle, cause);
            } else {
                let is_held_out = held_out.contains(example.instance.id.as_str());
                sides[usize::from(is_held_out)].push(example.clone());
            }
        }
        if sides.iter().all(Vec::is_empty) {
            return Err(Error::NoPairs(accounts.into()));
        }
        Ok(Self { sides, images, accounts })
    }

    /// Writes `NAME_train.jsonl` and `NAME_val.jsonl`.
    fn write<R: Serialize>(
        self,
        out: &Path,
        name: &str,
        mut record: impl FnMut(&Example<'a>, &ImageFolder) -> Result<R>,
    ) -> Result<Exported> {
        let files = SIDES.map(|side| out.join(format!("{name}_{side}.jsonl")));
        for (file, examples) in files.iter().zip(&self.sides) {
            let records = examples.iter().map(|example| record(example, &self.images));
            write_json_lines(file, records.collect::<Result<Vec<R>>>()?)?;
        }
        let [train, val] = self.sides.each_ref().map(Vec::len);
        Ok(Exported {
            train,
            val,
            files: files.into(),
            accounts: self.accounts,
            ..Exported::default()
        })
    }
}
