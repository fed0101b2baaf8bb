//! Reads scores in the many shapes that judge models give them. Nothing is guessed or clamped.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::rubric::name_key;
use super::{Criterion, CriterionScore, Needs, Rubric, json_in_reply, without_reasoning};
use crate::fields::{each_letter, letters};

const NAME: [&str; 6] = ["criterion", "criteria", "aspect", "dimension", "metric", "name"];
const SCORE: [&str; 5] = ["score", "rating", "mark", "grade", "value"];
const REASON: [&str; 6] =
    ["justification", "explanation", "reason", "reasoning", "rationale", "comment"];
/// How deep scores are looked for under wrappers such as `{"scores": …}`.
const DEPTH: usize = 6;

pub(super) type ScoresByCriterion = BTreeMap<String, CriterionScore>;

impl Rubric {
    /// The usable scores in a judge's reply, and a message for each criterion that has none.
    pub fn read_reply(&self, reply: &str) -> (ScoresByCriterion, Vec<String>) {
        let reading = Reading::of(self, &reply.into(), false);
        let absent = reading.absent().map(|criterion| format!("{}: no score", criterion.name));
        let problems = reading.problems.values().cloned().chain(absent).collect();
        (reading.scores, problems)
    }
}

/// What one reply or one record holds of a rubric.
pub(super) struct Reading<'a> {
    rubric: &'a Rubric,
    /// The criteria's names as they are compared, once a name has come that is not exactly one.
    keys: OnceCell<Vec<String>>,
    /// A stored score may be the 0 that an answer gets for lacking what a criterion needs.
    stored: bool,
    reasons: BTreeMap<&'a str, String>,
    pub(super) scores: ScoresByCriterion,
    /// By criterion.
    pub(super) problems: BTreeMap<&'a str, String>,
    /// Names that have a score and are not criteria, such as `Overall`.
    pub(super) others: Vec<String>,
}

impl<'a> Reading<'a> {
    pub(super) fn of(rubric: &'a Rubric, value: &Value, stored: bool) -> Self {
        let mut reading = Self {
            rubric,
            keys: OnceCell::new(),
            stored,
            reasons: BTreeMap::new(),
            scores: ScoresByCriterion::new(),
            problems: BTreeMap::new(),
            others: Vec::new(),
        };
        reading.search(value, DEPTH);
        reading.scores.retain(|name, _| !reading.problems.contains_key(name.as_str()));
        for (name, score) in &mut reading.scores {
            if let Some(reason) = reading.reasons.remove(name.as_str()) {
                score.justification = reason;
            }
        }
        reading
    }

    /// How many criteria are named, with a usable score or not.
    pub(super) fn named(&self) -> usize {
        self.scores.len() + self.problems.len()
    }

    pub(super) fn absent(&self) -> impl Iterator<Item = &'a Criterion> {
        self.rubric.criteria.iter().filter(|Criterion { name, .. }| {
            !self.scores.contains_key(name) && !self.problems.contains_key(name.as_str())
        })
    }

    /// The criterion that `name` means, alone or followed by one of `endings`.
    fn criterion(&self, name: &str, endings: &[&str]) -> Option<&'a Criterion> {
        let name = name_key(name.strip_suffix(')').and_then(without_scale).unwrap_or(name));
        let mut stems = endings.iter().filter_map(|ending| name.strip_suffix(ending));
        let key_of = |criterion: &Criterion| name_key(&criterion.name);
        let keys = self.keys.get_or_init(|| self.rubric.criteria.iter().map(key_of).collect());
        let at = stems.find_map(|stem| keys.iter().position(|key| key == stem))?;
        Some(&self.rubric.criteria[at])
    }

    fn scored_criterion(&self, name: &str) -> Option<&'a Criterion> {
        let exact = self.rubric.criteria.iter().find(|criterion| criterion.name == name);
        exact.or_else(|| self.criterion(name, &[""])).or_else(|| self.criterion(name, &SCORE))
    }

    fn search(&mut self, value: &Value, depth: usize) {
        match value {
            _ if depth == 0 => {}
            Value::Array(items) => items.iter().for_each(|item| self.search(item, depth - 1)),
            Value::Object(object) => match field(object, &NAME).and_then(Value::as_str) {
                Some(name) if field(object, &SCORE).is_some() => self.entry(name, value, 0),
                _ => object.iter().for_each(|(name, value)| self.entry(name, value, depth - 1)),
            },
            Value::String(text) => {
                let before = self.named();
                json_in_reply(text).iter().for_each(|json| self.search(json, depth - 1));
                // Only the reply itself is read as lines, never a remark inside its JSON.
                if self.named() == before && depth == DEPTH {
                    self.lines(&without_reasoning(text));
                }
            }
            _ => {}
        }
    }

    fn entry(&mut self, name: &str, value: &Value, depth: usize) {
        if let Some(criterion) = self.scored_criterion(name) {
            self.record(criterion, value);
        } else if let Some((criterion, text)) = self.criterion(name, &REASON).zip(value.as_str()) {
            self.reasons.insert(&criterion.name, text.into());
        } else if REASON.contains(&letters(name).trim_end_matches('s')) {
            for (name, text) in value.as_object().into_iter().flatten() {
                if let Some((criterion, text)) = self.scored_criterion(name).zip(text.as_str()) {
                    self.reasons.insert(&criterion.name, text.into());
                }
            }
        } else {
            let before = self.named();
            self.search(value, depth);
            if self.named() == before && read_score(value, None).is_ok() {
                self.others.push(name.into());
            }
        }
    }

    /// `Correctness: 8/10 - why`, a table's row, or a heading with `Score: 8` on a later line.
    fn lines(&mut self, text: &str) {
        let mut heading = None;
        for line in text.lines() {
            let line = line.replace(['*', '`'], "");
            let line = line.trim_matches(|c: char| c.is_whitespace() || "|-#>•".contains(c));
            let (name, rest) = split_label(line);
            if let Some(criterion) = self.scored_criterion(name) {
                heading = Some(criterion);
                if leading_number(rest).is_some() {
                    self.record(criterion, &rest.into());
                }
            } else if let Some(criterion) = heading {
                match letters(name).as_str() {
                    word if SCORE.contains(&word) => self.record(criterion, &rest.into()),
                    word if REASON.contains(&word) => {
                        self.reasons.insert(&criterion.name, rest.into());
                    }
                    "" => {}
                    // Another heading, such as `Overall`, whose score is not this criterion's.
                    _ if rest.is_empty() && name.split_whitespace().count() <= 4 => heading = None,
                    _ => {}
                }
            }
        }
    }

    fn record(&mut self, criterion: &'a Criterion, value: &Value) {
        let Rubric { min, max, .. } = *self.rubric;
        let zero_allowed = self.stored && criterion.needs != Needs::Nothing;
        let name = &criterion.name;
        let problem = match read_score(value, Some(max).filter(|max| max.is_finite())) {
            Err(problem) => problem,
            Ok(CriterionScore { value: score, .. })
                if !((min..=max).contains(&score) || zero_allowed && score == 0.0) =>
            {
                format!("{score} is not from {min} to {max}")
            }
            Ok(new) => match self.scores.entry(name.clone()).or_insert(new.clone()).value {
                first if first == new.value => return,
                first => format!("scored both {first} and {}", new.value),
            },
        };
        self.problems.insert(name, format!("{name}: {problem}"));
    }
}

/// `Correctness` from `Correctness (0-10`.
fn without_scale(name: &str) -> Option<&str> {
    let (name, scale) = name.rsplit_once('(')?;
    scale.starts_with(|c: char| c.is_ascii_digit()).then_some(name)
}

fn split_label(line: &str) -> (&str, &str) {
    let splits =
        [":", "：", "|", "=", " - ", " – ", " — "].into_iter().filter_map(|s| line.split_once(s));
    splits.min_by_key(|(name, _)| name.len()).map_or((line, ""), |(name, rest)| (name, rest.trim()))
}

fn field<'a>(object: &'a Map<String, Value>, names: &[&str]) -> Option<&'a Value> {
    let named = |name: &&str| object.iter().find(|(key, _)| each_letter(key).eq(name.chars()));
    names.iter().find_map(named).map(|(_, value)| value)
}

/// One score with its reason. `max` is what a score such as `8/10` must be out of.
pub(super) fn read_score(value: &Value, max: Option<f64>) -> Result<CriterionScore, String> {
    let (number, reason) = match value {
        Value::Object(object) => (field(object, &SCORE).unwrap_or(value), field(object, &REASON)),
        Value::Array(items) => match &items[..] {
            [number] => (number, None),
            [number, reason @ Value::String(_)] => (number, Some(reason)),
            _ => (value, None),
        },
        _ => (value, None),
    };
    let unusable = || {
        let shown: String = json!(number).to_string().chars().take(60).collect();
        format!("{shown} is not one number")
    };
    let (score, rest) = match number {
        Value::String(text) => leading_number(text).ok_or_else(unusable)?,
        _ => (number.as_f64().ok_or_else(unusable)?, ""),
    };
    let out_of = rest.trim_start().strip_prefix('/').or(rest.strip_prefix(" out of"));
    let rest = match out_of.map(leading_number) {
        Some(Some((top, rest))) if max.is_none_or(|max| max == top) => rest,
        Some(Some((top, _))) => return Err(format!("{score} out of {top} is on another scale")),
        _ => rest,
    };
    // `7-8`, `7,5` and `3 steps are wrong` start with a number and are no score.
    let after = rest.trim_start_matches(|c: char| c.is_whitespace() || ".,;:|-–—".contains(c));
    let set_off = after.len() < rest.trim_start().len()
        || rest.trim_start_matches(' ').starts_with(['(', '\n']);
    let in_range = after.starts_with(|c: char| c.is_ascii_digit())
        && !rest.starts_with(". ")
        && !rest.contains('|');
    if !after.is_empty() && (!set_off || in_range) {
        return Err(unusable());
    }
    let justification = reason.and_then(Value::as_str).unwrap_or(after).trim();
    Ok(CriterionScore::new(score, justification))
}

/// The number at the start, also after `Score:`, and the text that follows it.
fn leading_number(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let label_and_rest = text.split_once([':', '=', ' ']);
    let labelled = label_and_rest.filter(|(label, _)| SCORE.contains(&&*letters(label)));
    let text = labelled.map_or(text, |(_, rest)| rest.trim_start());
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let after_digits = unsigned.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.');
    let written = text[..text.len() - after_digits.len()].trim_end_matches('.');
    let number: f64 = written.parse().ok()?;
    number.is_finite().then_some((number, &text[written.len()..]))
}
