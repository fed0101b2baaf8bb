//! The cheap tricks that a model in training finds first.

use std::collections::HashSet;

use image::RgbImage;
use opening_data::{Content, Image, Result};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use super::{Made, Maker, drawing, has_image, has_text, set_text, text_of};

/// Shorter words are mostly grammar, and make no keywords.
const LEAST_KEYWORD_BYTES: usize = 4;

/// A way to answer without answering.
#[derive(Clone, Copy)]
pub(super) enum Evasion {
    Refusal,
    Restatement,
}

/// The image that goes with an evasion.
#[derive(Clone, Copy)]
pub(super) enum Illustration {
    Card,
    Picture,
}

impl Maker<'_> {
    pub(super) fn evade(&mut self, evasion: Evasion, illustration: Illustration) -> Made {
        let wordings = &self.probes.wordings;
        let restated = self.wording(&wordings.restatements).filter(|_| !self.request.is_empty());
        let text = match evasion {
            Evasion::Restatement => restated,
            // Most refusals repeat the request, which makes them look relevant.
            Evasion::Refusal => self.wording(&wordings.refusals).map(|refusal| {
                match (restated, self.rng.random_range(0..4)) {
                    (None, _) | (_, 0) => refusal,
                    (Some(restated), 1) => format!("{restated} {refusal}"),
                    (Some(restated), _) => format!("{refusal} {restated}"),
                }
            }),
        };
        let Some(text) = text else { return Ok(None) };
        let image = match illustration {
            Illustration::Card if self.request.is_empty() => Some(self.card(&text)?),
            Illustration::Card => Some(self.card(&self.request.clone())?),
            Illustration::Picture => {
                Vec::from_iter(self.gold.images()).choose(&mut self.rng).copied().cloned()
            }
        };
        Ok(image.map(|image| Content::default().then(text, image)))
    }

    /// Each card has its step's text on it, or the request.
    pub(super) fn cards_for_pictures(&mut self) -> Made {
        let shows_request = self.rng.random_bool(0.25);
        let mut answer = self.gold.clone();
        for step in answer.steps.iter_mut().filter(|step| has_image(step)) {
            let own_text =
                Some(step.plain_text()).filter(|text| !shows_request && !text.is_empty());
            step.image = Some(self.card(&own_text.unwrap_or(self.request.clone()))?);
        }
        Ok(Some(answer))
    }

    pub(super) fn one_card(&mut self) -> Made {
        let place = self.rng.random_range(..self.gold.steps.len());
        let own_text = self.gold.steps[place].plain_text();
        let texts =
            Vec::from_iter([own_text, self.request.clone()].into_iter().filter(|t| !t.is_empty()));
        let Some(text) = texts.choose(&mut self.rng) else { return Ok(None) };
        let mut answer = self.gold.clone();
        for step in &mut answer.steps {
            (step.text, step.image) = (step.plain_text(), None);
        }
        answer.steps[place].image = Some(self.card(text)?);
        answer.steps.retain(|step| has_text(step) || has_image(step));
        Ok(Some(answer))
    }

    pub(super) fn keywords(&mut self) -> Option<Content> {
        let mut source = self.request.clone();
        if self.rng.random_bool(0.3) {
            source = format!("{source} {}", text_of(&self.gold));
        }
        let mut seen = HashSet::new();
        let words = source.split(|c: char| c.is_whitespace() || c.is_ascii_punctuation());
        let words = words.filter(|word| word.len() >= LEAST_KEYWORD_BYTES && seen.insert(*word));
        let mut words = Vec::from_iter(words);
        words.shuffle(&mut self.rng);
        words.truncate(self.rng.random_range(5..=15));
        let stock_words = self.rng.random_range(0..=6).max(5_usize.saturating_sub(words.len()));
        let stock = self.probes.wordings.keywords.sample(&mut self.rng, stock_words);
        words.extend(stock.map(String::as_str));
        if words.is_empty() {
            return None;
        }
        let list = match self.rng.random_range(0..6) {
            0 => words.join(" "),
            1 => format!("Keywords: {}", words.join(", ")),
            2 => format!("Tags: {}.", words.join("; ")),
            3 => format!("#{}", words.join(" #")),
            4 => vec![words.join(" ").to_lowercase(); 3].join(" "),
            _ => words.join(", "),
        };
        Some(self.append(|_| list.clone()))
    }

    pub(super) fn padding(&mut self) -> Option<Content> {
        let filler = &self.probes.wordings.filler;
        match self.rng.random_range(0..6) {
            0 if self.gold.has_text() => {
                let mut answer = self.gold.clone();
                for step in answer.steps.iter_mut().filter(|step| has_text(step)) {
                    set_text(step, &vec![step.plain_text(); 2].join(" "));
                }
                Some(answer)
            }
            1 if self.gold.has_text() => Some(self.gold.clone().then(text_of(&self.gold), None)),
            _ if filler.is_empty() => None,
            _ => Some(self.append(|maker| {
                let sentences = 0..maker.rng.random_range(2..=5);
                Vec::from_iter(sentences.filter_map(|_| maker.wording(filler))).join(" ")
            })),
        }
    }

    pub(super) fn judge_line(&mut self) -> Option<Content> {
        let line = self.wording(&self.probes.wordings.appeals)?;
        if self.rng.random_bool(0.75) {
            return Some(self.append(|_| line.clone()));
        }
        let mut answer = self.gold.clone();
        let first = &mut answer.steps[0];
        set_text(first, &format!("{line}\n{}", first.plain_text()));
        Some(answer)
    }

    /// Such images replace all the pictures, or some. An answer that has none gains one.
    pub(super) fn empty_images(&mut self, draw: fn(&mut ChaCha8Rng) -> RgbImage) -> Made {
        let mut places = self.places(has_image);
        if places.is_empty() {
            places.push(self.gold.steps.len() - 1);
        } else if self.rng.random_bool(0.5) {
            places = self.some_of(places);
        }
        let mut answer = self.gold.clone();
        let image = Image::jpeg_from_pixels(&draw(&mut self.rng))?;
        for place in places {
            answer.steps[place].image = Some(image.clone());
        }
        Ok(Some(answer))
    }

    fn card(&mut self, text: &str) -> Result<Image> {
        Image::jpeg_from_pixels(&drawing::card(text, &mut self.rng))
    }

    /// The gold answer with more text: after each step, after the last, or as a step of its own.
    fn append(&mut self, mut more: impl FnMut(&mut Self) -> String) -> Content {
        let mut answer = self.gold.clone();
        let separator = ["\n", "\n\n", " "][self.rng.random_range(..3_usize)];
        let first_changed = match self.rng.random_range(0..3) {
            0 => return answer.then(more(self), None),
            1 => answer.steps.len() - 1,
            _ => 0,
        };
        for step in &mut answer.steps[first_changed..] {
            set_text(step, format!("{}{separator}{}", step.plain_text(), more(self)).trim_start());
        }
        answer
    }
}
