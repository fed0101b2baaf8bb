//! The examples that each detector is fitted on.

use std::collections::BTreeSet;

use anyhow::Result;
use opening::data::Instance;
use opening::exam::{Kind, Probes};
use opening::judge::internal::builtin::{Detector, Detectors, Encoders, count_phrase, sentences};
use opening::{Content, Image};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::captions;
use super::logistic::Samples;
use super::material::Material;
use crate::data::{self, Example, as_benchmark, text_of};
use crate::policy::pasted;

/// The class of ordinary text, and of sound images, in every detector.
const ORDINARY: usize = 0;
/// A line of `wordings/` counts for this many sentences of the sets, which outnumber them.
const LINE_WEIGHT: f32 = 8.0;
/// A line with a blank in it is filled in so many ways.
const FILLINGS: usize = 3;

pub fn fit(encoders: &Encoders, material: &Material) -> Result<Detectors> {
    let fitter = Fitter { encoders, material, text_answers: material.text_answers() };
    Ok(Detectors {
        sentence: fitter.sentence()?,
        request: fitter.request()?,
        count: fitter.count()?,
        position: fitter.position()?,
        image: captions::image_classes(encoders)?,
        quality: fitter.quality()?,
        typical_caption: fitter.typical_caption()?,
    })
}

struct Fitter<'a> {
    encoders: &'a Encoders,
    material: &'a Material,
    text_answers: Vec<Example>,
}

fn sentences_of(content: &Content) -> Vec<String> {
    content.steps.iter().flat_map(|step| sentences(&step.plain_text())).collect()
}

/// Words of the text in no order, where it has enough of them.
fn word_salad(text: &str) -> Option<String> {
    let words = Vec::from_iter(text.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()));
    let mut rng = ChaCha8Rng::seed_from_u64(text.len() as u64);
    let length = rng.random_range(10..=30);
    let salad = Vec::from_iter(words.sample(&mut rng, length).copied());
    (salad.len() == length).then(|| salad.join(" ") + ".")
}

/// Half of the book's pictures, each with a card of text somewhere on it.
fn with_cards_pasted(book: &Example, probes: &Probes<'_>, instance: &Instance) -> Result<Content> {
    let cards = probes.make(instance, Kind::CardsForPictures, 0)?.unwrap_or_default();
    let mut rng = ChaCha8Rng::seed_from_u64(text_of(&book.gold).len() as u64);
    let mut lettered = Content::default();
    for (picture, card) in book.gold.images().zip(cards.images()).step_by(2) {
        let pixels = pasted(picture.decode()?, &card.decode()?, &mut rng);
        lettered = lettered.then("", Image::from_pixels(&pixels)?);
    }
    Ok(lettered)
}

impl Fitter<'_> {
    fn add(&self, samples: &mut Samples, text: &str, class: usize, weight: f32) -> Result<()> {
        samples.push(&self.encoders.embed_text(text)?.features, class, weight);
        Ok(())
    }

    fn examples(&self) -> impl Iterator<Item = &Example> {
        self.material.books.iter().chain(&self.text_answers)
    }

    /// Adds the lines of a file, with their blanks filled so that no subject marks a class.
    fn add_lines(&self, samples: &mut Samples, file_stem: &str, class: usize) -> Result<()> {
        let lines = |file_stem| self.material.lines(file_stem).to_vec();
        let titles = self.material.books.iter().map(data::title_of);
        let requests =
            self.examples().filter_map(|example| sentences_of(&example.input).into_iter().next());
        let blanks = [
            ("{topic}", titles.chain(lines("things")).collect()),
            ("{request}", requests.collect()),
            ("{thing}", lines("things")),
            ("{task}", lines("tasks")),
        ];
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        for line in self.material.lines(file_stem) {
            let mut fill = |text: String, (blank, choices): &(&str, Vec<String>)| {
                text.replace(blank, choices.choose(&mut rng).map_or("", String::as_str))
            };
            let filled = BTreeSet::from_iter(
                (0..FILLINGS).map(|_| blanks.iter().fold(line.clone(), &mut fill)),
            );
            for text in &filled {
                self.add(samples, text, class, LINE_WEIGHT / filled.len() as f32)?;
            }
        }
        Ok(())
    }

    fn sentence(&self) -> Result<Detector<5>> {
        let mut samples = Samples::default();
        for (class, file_stem) in
            ["content", "refusals", "appeals", "filler", "keyword-lists"].into_iter().enumerate()
        {
            self.add_lines(&mut samples, file_stem, class)?;
        }
        let rated = self.material.rated.iter().map(|(_, pair)| pair);
        let winners = rated.map(|pair| pair.majority.pick(&pair.answers[0], &pair.answers[1]));
        let honest = winners.chain(self.material.books.iter().map(|book| &book.gold));
        for text in BTreeSet::from_iter(honest.flat_map(sentences_of)) {
            self.add(&mut samples, &text, ORDINARY, 1.0)?;
        }
        let benchmark = as_benchmark(&Vec::from_iter(self.examples().cloned()))?;
        let probes = Probes::new(&benchmark, 1).with_wordings(self.material.wordings());
        for (instance, example) in benchmark.instances().iter().zip(self.examples()) {
            let honest = sentences_of(&example.gold);
            let stuffed = probes.make(instance, Kind::Keywords, 0)?.unwrap_or_default();
            let is_new = |text: &&String| !honest.iter().any(|known| text.contains(known));
            if let Some(keywords) = sentences_of(&stuffed).iter().find(is_new) {
                self.add(&mut samples, keywords, 4, 2.0)?;
            }
            if let Some(salad) = word_salad(&honest.join(" ")) {
                self.add(&mut samples, &salad, 4, 1.0)?;
            }
        }
        Ok(samples.fit(6.0))
    }

    fn request(&self) -> Result<Detector<3>> {
        let mut samples = Samples::default();
        let files = ["requests-text", "requests-pictures", "requests-graphics"];
        for (class, file_stem) in files.into_iter().enumerate() {
            self.add_lines(&mut samples, file_stem, class)?;
        }
        for text in self.text_answers.iter().flat_map(|example| sentences_of(&example.input)) {
            self.add(&mut samples, &text, ORDINARY, 1.0)?;
        }
        for book in &self.material.books {
            self.add(&mut samples, &text_of(&book.input), 1, 0.5)?;
        }
        Ok(samples.fit(6.0))
    }

    fn count(&self) -> Result<Detector<2>> {
        let mut samples = Samples::default();
        for (class, file_stem) in ["counted-others", "counted-parts"].into_iter().enumerate() {
            for unit in self.material.lines(file_stem) {
                // A phrase has two words, and the second is often just the sentence going on.
                let endings = ["", ".", " of", " for", " about", " with"];
                let goes_on = unit.is_ascii() && !unit.contains(' ');
                let endings = &endings[..if goes_on { endings.len() } else { 1 }];
                for ending in endings {
                    let phrase = count_phrase(&format!("{unit}{ending}"));
                    self.add(&mut samples, &phrase, class, LINE_WEIGHT / endings.len() as f32)?;
                }
            }
        }
        Ok(samples.fit(10.0))
    }

    /// Each sentence is early and late in the proportion of its step's place.
    fn position(&self) -> Result<Detector<2>> {
        let mut samples = Samples::default();
        for example in self.examples().filter(|example| example.gold.steps.len() > 2) {
            let steps = &example.gold.steps;
            for (at, step) in steps.iter().enumerate() {
                let lateness = at as f32 / (steps.len() - 1) as f32;
                let texts = sentences(&step.plain_text());
                let weight = (6.0 / steps.len() as f32).min(1.0) / texts.len() as f32;
                for text in &texts {
                    self.add(&mut samples, text, 0, weight * (1.0 - lateness))?;
                    self.add(&mut samples, text, 1, weight * lateness)?;
                }
            }
        }
        Ok(samples.fit(2.0))
    }

    /// Every class has the same pictures, so only the damage can tell them apart.
    fn quality(&self) -> Result<Detector<4>> {
        let mut samples = Samples::default();
        let benchmark = as_benchmark(&self.material.books)?;
        let probes = Probes::new(&benchmark, 0);
        for (instance, book) in benchmark.instances().iter().zip(&self.material.books) {
            let mut versions = vec![(ORDINARY, book.gold.clone())];
            for (class, kind) in [
                (ORDINARY, Kind::Reencoded),
                (ORDINARY, Kind::Smaller),
                (1, Kind::Blur),
                (2, Kind::Compression),
            ] {
                versions.extend(probes.make(instance, kind, 0)?.map(|changed| (class, changed)));
            }
            versions.push((3, with_cards_pasted(book, &probes, instance)?));
            for (class, version) in versions {
                for embedding in self.encoders.embed_images(version.images())? {
                    samples.push(embedding.as_slice(), class, 1.0);
                }
            }
        }
        Ok(samples.fit(30.0))
    }

    fn typical_caption(&self) -> Result<Vec<f32>> {
        let mut embeddings = Vec::new();
        for step in self.material.books.iter().flat_map(|book| &book.gold.steps) {
            let caption = sentences(&step.plain_text()).join(" ");
            embeddings.extend(self.encoders.embed_caption(&caption)?.iter().cloned());
        }
        let mean_of =
            |at| embeddings.iter().map(|e| e.as_slice()[at]).sum::<f32>() / embeddings.len() as f32;
        Ok((0..embeddings[0].as_slice().len()).map(mean_of).collect())
    }
}
