//! Mean scores that papers report, which come with no scores on single answers.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde::Serialize;

use super::Rubric;
use super::rubric::name_key;
use crate::fields::Fields;
use crate::records::{self, sheet};
use crate::{Error, GOLD_MODEL, Result, model_key, read_text};

/// The overall scores of OpenING's authors (Zhou et al., 2025), that of the gold answers first.
const BY_AUTHORS: [(&str, f64); 11] = [
    (GOLD_MODEL, 8.57),
    ("GPT-4o+DALL-E3", 8.20),
    ("Gemini1.5+Flux", 7.23),
    ("SEED-X", 5.84),
    ("Anole", 5.75),
    ("SEED-LLaMA", 5.19),
    ("Emu2", 4.96),
    ("GILL", 4.55),
    ("Show-o", 4.41),
    ("MiniGPT-5", 4.12),
    ("NExT-GPT", 3.95),
];

/// Each column, and the other headings that papers give it, as [`name_key`] has them.
const HEADINGS: [(&str, &[&str]); 16] = [
    ("model", &["modelname", "method", "name", "system"]),
    ("judge", &["judgemodel", "evaluator"]),
    ("source", &["paper", "reference"]),
    ("overall", &["overallscore", "average", "avg", "mean"]),
    ("Completeness", &["compl", "complete"]),
    ("Content Quality", &["quality", "qual"]),
    ("Content Richness", &["richness", "rich"]),
    ("Correctness", &["corr", "correct"]),
    ("Human Preference Alignment", &["humanalignment", "humanpreference", "preference", "pref"]),
    ("Image-Text Coherency", &["itcoherence", "coherence", "coher"]),
    ("Multi-step Consistency", &["multistep", "consistency", "consist"]),
    ("Text Quality", &[]),
    ("Perceptual Quality", &[]),
    ("Image Coherence", &[]),
    ("Text-Image Coherence", &["tic"]),
    ("Helpfulness", &[]),
];
/// The columns of the authors' file that say nothing of a score.
const NUMBERINGS: [&str; 2] = ["rank", "modelid"];
/// What stands in a paper's table for no figure.
const BLANKS: [&str; 5] = ["-", "–", "—", "n/a", "na"];

const COLUMNS: sheet::Columns = sheet::Columns {
    field: |heading| {
        let key = name_key(heading);
        let is_meant =
            |(name, others): &(&str, &[&str])| name_key(name) == key || others.contains(&&*key);
        HEADINGS.into_iter().find(is_meant).map(|(name, _)| name)
    },
    is_header: |fields| fields.contains(&"model") && fields.len() > 1,
    is_id: |_| false,
    is_prose: |_| false,
    keeps_others: true,
    expected: "`model`, and `overall` or a rubric's criteria",
};

/// One model's row in a published table.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PublishedScore {
    /// The model.
    pub model: String,
    /// The model that gave the scores, where that is known.
    pub judge: Option<String>,
    /// The paper, or else the file.
    pub source: String,
    /// The built-in rubric whose criteria it has, if it has any.
    pub rubric: Option<String>,
    /// As published, or else the mean of all the rubric's criteria.
    pub overall: Option<f64>,
    /// Its mean on each criterion.
    pub criteria: BTreeMap<String, f64>,
}

/// A table of published scores.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PublishedScores {
    /// The rows, in the file's order.
    pub rows: Vec<PublishedScore>,
    /// The columns that mean nothing here, such as a criterion under an unknown heading.
    pub unread_columns: BTreeSet<String>,
}

impl PublishedScores {
    /// The model that gave the authors' scores.
    pub const AUTHORS_JUDGE: &str = "gpt-4o";

    /// The overall scores of OpenING's paper, that of the gold answers first.
    pub fn by_authors() -> Self {
        let row = |(model, overall): (&str, f64)| PublishedScore {
            model: model.into(),
            judge: Some(Self::AUTHORS_JUDGE.into()),
            source: "Zhou et al., 2025".into(),
            rubric: Some(Rubric::opening().name),
            overall: Some(overall),
            criteria: BTreeMap::new(),
        };
        Self { rows: BY_AUTHORS.map(row).into(), ..Self::default() }
    }

    /// Reads the authors' `model_score_summaries.csv`, or any table with the columns `model` and
    /// `overall` or a built-in rubric's criteria, and optionally `judge` and `source`. It gives
    /// `None` for a folder or a file of JSON, which hold scores on single answers.
    ///
    /// # Errors
    ///
    /// Fails where there is no such header, or a figure is no number on its rubric's scale.
    pub fn read(path: impl AsRef<Path>) -> Result<Option<Self>> {
        let path = path.as_ref();
        if path.is_dir() {
            return Ok(None);
        }
        let text = read_text(path)?;
        if records::is_json(&text, &COLUMNS) {
            return Ok(None);
        }
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        let mut unread_columns = BTreeSet::new();
        let rows = sheet::read(path, &text, &COLUMNS, |fields| {
            let others = fields.iter().filter_map(|(name, _)| name.rsplit_once(" (column "));
            let unread = others.filter(|(name, _)| !NUMBERINGS.contains(&&*name_key(name)));
            unread_columns.extend(unread.map(|(name, _)| name.to_owned()));
            parse(fields, &file)
        })?;
        if rows.is_empty() {
            return Err(Error::file(path, "holds no scores"));
        }
        unread_columns.remove("");
        Ok(Some(Self { rows, unread_columns }))
    }

    /// Adds another table's rows.
    pub fn extend(&mut self, other: Self) {
        self.rows.extend(other.rows);
        self.unread_columns.extend(other.unread_columns);
    }
}

fn parse(fields: Fields<'_>, file: &str) -> Result<PublishedScore, String> {
    let model = fields.require_label("model")?;
    let mut score = PublishedScore {
        judge: fields.label("judge")?,
        source: fields.label("source")?.unwrap_or_else(|| file.into()),
        rubric: None,
        overall: figure(fields, "overall")?,
        criteria: BTreeMap::new(),
        model,
    };
    for rubric in Rubric::all_built_in() {
        score.take_criteria(fields, &rubric)?;
    }
    if score.overall.is_none() && score.criteria.is_empty() {
        return Err(format!("{} has no score", score.model));
    }
    // The authors' file names no judge, and `--compat reference` writes the same columns for any.
    let is_this = |&(model, overall): &(&str, f64)| {
        model_key(model) == model_key(&score.model) && Some(overall) == score.overall
    };
    if score.judge.is_none() && BY_AUTHORS.iter().any(is_this) {
        score.judge = Some(PublishedScores::AUTHORS_JUDGE.into());
    }
    Ok(score)
}

impl PublishedScore {
    fn take_criteria(&mut self, fields: Fields<'_>, rubric: &Rubric) -> Result<(), String> {
        let mut means = BTreeMap::new();
        for criterion in &rubric.criteria {
            means.extend(
                figure(fields, &criterion.name)?.map(|mean| (criterion.name.clone(), mean)),
            );
        }
        if means.is_empty() {
            return Ok(());
        }
        if let Some(other) = self.rubric.replace(rubric.name.clone()) {
            return Err(format!("has criteria of both {other} and {}", rubric.name));
        }
        let mut figures = means.values().chain(&self.overall);
        if let Some(stray) = figures.find(|&mean| !(0.0..=rubric.max).contains(mean)) {
            return Err(format!("{stray} is not from 0 to {}, as on {}", rubric.max, rubric.name));
        }
        if self.overall.is_none() && means.len() == rubric.criteria.len() {
            self.overall = Some(means.values().sum::<f64>() / means.len() as f64);
        }
        self.criteria = means;
        Ok(())
    }
}

fn figure(fields: Fields<'_>, name: &str) -> Result<Option<f64>, String> {
    let given = fields.label(name)?.filter(|text| !BLANKS.contains(&&*text.to_lowercase()));
    let number = |text: String| {
        // A decimal comma, and Markdown's bold for the best.
        let parsed = text.trim_matches('*').replacen(',', ".", 1).parse::<f64>().ok();
        parsed
            .filter(|n| n.is_finite())
            .ok_or_else(|| format!("`{name}` is {text:?}, not one number"))
    };
    given.map(number).transpose()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Option<PublishedScores>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        PublishedScores::read(&file)
    }

    #[test]
    fn a_table_typed_from_a_paper_is_read() {
        let typed = "\u{feff}Table 19\r\nMethod;Judge;Params;Quality;IT Coherency;OVERALL\r\n\r\n\
                     New;gpt-5;8B;**9,5**;–;9,16\r\nHuman;;;;;8,57\r\nEmu2;;;;;5\r\n";
        let PublishedScores { rows, unread_columns } = read(typed).unwrap().unwrap();
        assert_eq!(rows[0].criteria, BTreeMap::from([("Content Quality".into(), 9.5)]));
        assert_eq!((rows[0].overall, rows[0].rubric.as_deref()), (Some(9.16), Some("OpenING")));
        let judges = Vec::from_iter(rows.iter().map(|row| row.judge.as_deref()));
        assert_eq!(judges, [Some("gpt-5"), Some("gpt-4o"), None]);
        assert_eq!(Vec::from_iter(unread_columns), ["Params"]);
        assert_eq!(read(r#"[{"model": "x", "score": {}}]"#).unwrap(), None);
    }

    #[test]
    fn a_figure_that_cannot_be_a_mean_is_refused() {
        for (table, cause) in [
            ("model,Correctness\nx,85.7", "85.7 is not from 0 to 10"),
            ("model,overall\nx,8.1 ± 0.2", "not one number"),
            ("model,overall\nx,NaN", "not one number"),
            ("model,overall\nx,", "x has no score"),
            ("model,Correctness,Helpfulness\nx,4,4", "both OpenING and InterleavedEval"),
            ("who,what\nx,4", "no header"),
        ] {
            let message = read(table).unwrap_err().to_string();
            assert!(message.contains(cause), "{message}");
        }
    }
}
