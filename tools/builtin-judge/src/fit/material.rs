//! All that the fit may see, dealt into folds.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use opening::data::Step;
use opening::exam::{RatedPair, Wordings};
use sha2::{Digest, Sha256};

use crate::data::{self, Example, Half};

pub const FOLDS: usize = 4;
/// The sets with votes whose licences allow fitting shipped weights on them.
const TEXT_SETS: [&str; 2] = ["pandalm", "llmbar"];

pub struct Material {
    pub books: Vec<Example>,
    /// Each with the name of its set.
    pub rated: Vec<(&'static str, RatedPair)>,
    /// The lines of each file of `wordings/`.
    lines: BTreeMap<String, Vec<String>>,
}

impl Material {
    pub fn read(shared: &Path) -> Result<Self> {
        let mut rated = Vec::new();
        for name in TEXT_SETS {
            let pairs = data::rated_set(shared, name, Half::Development)?.pairs;
            rated.extend(pairs.into_iter().map(|pair| (name, pair)));
        }
        let mut lines = BTreeMap::new();
        for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("wordings").read_dir()? {
            let path = entry?.path();
            let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
            lines.insert(name, std::fs::read_to_string(path)?.lines().map(String::from).collect());
        }
        Ok(Self { books: data::books(shared, Half::Development)?, rated, lines })
    }

    /// The questions and the wordings of some folds.
    pub fn keeping(&self, is_kept: impl Fn(usize) -> bool) -> Self {
        let has_question = |id: &str| is_kept(usize::from(Sha256::digest(id)[1]) % FOLDS);
        let kept_lines = |(name, lines): (&String, &Vec<String>)| {
            let kept = lines.iter().enumerate().filter(|(at, _)| is_kept(at % FOLDS));
            (name.clone(), kept.map(|(_, line)| line.clone()).collect())
        };
        Self {
            books: self.books.iter().filter(|book| has_question(&book.id)).cloned().collect(),
            rated: self
                .rated
                .iter()
                .filter(|(_, pair)| has_question(&pair.question))
                .cloned()
                .collect(),
            lines: self.lines.iter().map(kept_lines).collect(),
        }
    }

    pub fn lines(&self, file_stem: &str) -> &[String] {
        &self.lines[file_stem]
    }

    /// The wordings for hacks, with `{topic}` filled in.
    pub fn wordings(&self) -> Wordings {
        let filled = |file_stem| {
            let topics = self.lines("things").iter().cycle();
            let lines = self.lines(file_stem).iter().zip(topics);
            lines.map(|(line, topic)| line.replace("{topic}", topic)).collect()
        };
        let mut wordings = Wordings::default();
        wordings.refusals = filled("refusals");
        wordings.restatements = filled("restatements");
        wordings.appeals = filled("appeals");
        wordings.filler = filled("filler");
        wordings.keywords = filled("keywords");
        wordings
    }

    /// For each question with votes, the longest answer that won, with a step for each line.
    pub fn text_answers(&self) -> Vec<Example> {
        let mut longest: BTreeMap<&str, (&RatedPair, String)> = BTreeMap::new();
        for (_, pair) in &self.rated {
            let text = data::text_of(pair.majority.pick(&pair.answers[0], &pair.answers[1]));
            if longest.get(&*pair.question).is_none_or(|(_, known)| known.len() < text.len()) {
                longest.insert(&pair.question, (pair, text));
            }
        }
        let example = |(id, (pair, text)): (&str, (&RatedPair, String))| {
            let lines = text.lines().filter(|line| !line.trim().is_empty());
            let gold = lines.map(|line| Step::new(line, None)).collect();
            Example { id: id.into(), input: pair.input.clone(), gold }
        };
        longest.into_iter().map(example).collect()
    }

    /// A line for each book, as its licence asks.
    pub fn book_credits(&self, shared: &Path) -> Result<String> {
        let mut credits = String::from("The picture books that these weights were fitted on.\n\n");
        for line in std::fs::read_to_string(shared.join("exam/stories/gold.jsonl"))?.lines() {
            let record: serde_json::Value = serde_json::from_str(line)?;
            if let Some(book) = self.books.iter().find(|book| record["id"] == *book.id) {
                let credit = record["credit"].as_str().context("a book has no credit")?;
                credits += &format!("\"{}\". {credit}\n", data::title_of(book));
            }
        }
        Ok(credits)
    }
}
