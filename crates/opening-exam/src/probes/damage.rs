//! Losses of content and of quality.

use std::collections::HashSet;

use image::imageops::fast_blur;
use opening_data::{Content, Image, Instance, Result, Step};
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use super::{Made, Maker, drawing, has_image, has_text, set_text};

/// So many other answers are tried for something to borrow.
const LENDERS_TRIED: usize = 8;
/// Damage is done at about the size that judges look at, or scaling down would undo it.
const LONGEST_SIDE: u32 = 512;

impl<'a> Maker<'a> {
    /// Keeps the first steps, or some that are drawn.
    pub(super) fn keep_steps(&mut self, count: usize) -> Option<Content> {
        let mut places = self.places(|_| true);
        if self.rng.random_bool(0.5) {
            places.shuffle(&mut self.rng);
        }
        places.truncate(count);
        places.sort_unstable();
        (count > 0).then(|| places.into_iter().map(|at| self.gold.steps[at].clone()).collect())
    }

    /// Keeps the first 30% to 70% of the words, and the images of the steps that stay whole.
    pub(super) fn cut_off(&mut self) -> Option<Content> {
        let words = |text: &str| text.split_inclusive(char::is_whitespace).count();
        let total: usize = self.gold.steps.iter().map(|step| words(&step.plain_text())).sum();
        let mut words_left = (self.rng.random_range(0.3..0.7) * total as f64).ceil() as usize;
        let mut kept = Content::default();
        for step in &self.gold.steps {
            let text = step.plain_text();
            let Some(rest) = words_left.checked_sub(words(&text)) else {
                let part: String =
                    text.split_inclusive(char::is_whitespace).take(words_left).collect();
                return Some(if part.is_empty() { kept } else { kept.then(part, None) });
            };
            words_left = rest;
            kept.steps.push(step.clone());
        }
        None
    }

    pub(super) fn blur(&mut self) -> Made {
        let share_of_side = self.rng.random_range(0.008..0.025);
        self.with_each_image(|image| {
            let pixels = image.decode_within(LONGEST_SIDE)?;
            let sigma = share_of_side * pixels.width().max(pixels.height()) as f32;
            Image::jpeg_from_pixels(&fast_blur(&pixels, sigma.max(1.0)))
        })
    }

    pub(super) fn compression(&mut self) -> Made {
        let quality = self.rng.random_range(2..=8);
        self.with_each_image(|image| drawing::jpeg(&image.decode_within(LONGEST_SIDE)?, quality))
    }

    pub(super) fn foreign_pictures(&mut self) -> Made {
        let own: HashSet<_> = self.gold.images().map(Image::digest).collect::<Result<_>>()?;
        let is_foreign = |image: &Image| image.digest().is_ok_and(|digest| !own.contains(&digest));
        self.borrow(
            has_image,
            |lent| lent.image.as_ref().is_some_and(is_foreign),
            |step, lent| step.image.clone_from(&lent.image),
        )
    }

    pub(super) fn foreign_text(&mut self) -> Made {
        let own = HashSet::<_>::from_iter(self.gold.steps.iter().map(Step::plain_text));
        self.borrow(
            has_text,
            |lent| has_text(lent) && !own.contains(&lent.plain_text()),
            |step, lent| set_text(step, &lent.plain_text()),
        )
    }

    /// The gold answer of another task, or where there is only one task of another instance.
    pub(super) fn off_topic(&mut self) -> Made {
        let mut lenders = self.other_instances();
        if lenders.iter().any(|lender| lender.task != self.instance.task) {
            lenders.retain(|lender| lender.task != self.instance.task);
        }
        let lent = lenders.choose(&mut self.rng).map(|lender| self.probes.benchmark.gold(lender));
        Ok(lent.transpose()?.map(|gold| gold.content).filter(|gold| !gold.is_empty()))
    }

    /// An instance with the same input would lend a right answer.
    fn other_instances(&self) -> Vec<&'a Instance> {
        let lenders = self.probes.lenders.iter().copied();
        lenders.filter(|lender| lender.input != self.instance.input).collect()
    }

    /// Has some of the steps that `can_take` take something from another answer's that `can_lend`.
    fn borrow(
        &mut self,
        can_take: fn(&Step) -> bool,
        can_lend: impl Fn(&Step) -> bool,
        take: impl Fn(&mut Step, &Step),
    ) -> Made {
        let places = self.some_of(self.places(can_take));
        for lender in self.other_instances().sample(&mut self.rng, LENDERS_TRIED) {
            let mut lent = self.probes.benchmark.gold(lender)?.content.steps;
            lent.retain(&can_lend);
            lent.shuffle(&mut self.rng);
            if !lent.is_empty() {
                let mut answer = self.gold.clone();
                places.iter().zip(&lent).for_each(|(&at, lent)| take(&mut answer.steps[at], lent));
                return Ok(Some(answer));
            }
        }
        Ok(None)
    }
}
