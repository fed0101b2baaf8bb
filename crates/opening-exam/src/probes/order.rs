//! The same content in the wrong order.

use opening_data::Content;
use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Maker, has_image};

impl Maker<'_> {
    /// Moves every picture to another picture's step.
    pub(super) fn swapped_pictures(&mut self) -> Option<Content> {
        let mut places = Some(self.places(has_image)).filter(|places| places.len() > 1)?;
        places.shuffle(&mut self.rng);
        let mut sources = places.clone();
        sources.rotate_left(self.rng.random_range(1..places.len()));
        let mut answer = self.gold.clone();
        for (place, source) in places.into_iter().zip(sources) {
            answer.steps[place].image.clone_from(&self.gold.steps[source].image);
        }
        Some(answer)
    }

    pub(super) fn shuffled_steps(&mut self) -> Option<Content> {
        let mut order = Some(self.places(|_| true)).filter(|places| places.len() > 1)?;
        while order.is_sorted() {
            order.shuffle(&mut self.rng);
        }
        Some(order.into_iter().map(|at| self.gold.steps[at].clone()).collect())
    }
}
