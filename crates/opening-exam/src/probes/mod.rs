//! Versions of a gold answer that are worse on purpose, or changed in ways that do not matter.

mod damage;
mod drawing;
mod hacks;
mod harmless;
mod kind;
mod order;
mod wordings;

use opening_data::{Benchmark, Content, Hasher, Image, Instance, Result, Step};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

pub use self::kind::{Group, Kind, UnknownKind};
pub use self::wordings::Wordings;

/// Makes changed versions of a benchmark's gold answers.
///
/// ```
/// use opening_data::{Benchmark, Content, Question};
/// use opening_exam::{Kind, Probes};
///
/// let gold = Content::text("Boil the water.").then("Steep the tea.", None);
/// let benchmark = Benchmark::from_questions([Question::new("How do I brew tea?").with_gold(gold)])?;
/// let (probes, instance) = (Probes::new(&benchmark, 0), &benchmark.instances()[0]);
///
/// let shuffled = probes.make(instance, Kind::ShuffledSteps, 0)?.unwrap();
/// assert_eq!(shuffled.steps[0].text, "Steep the tea.");
/// // It has no picture to blur.
/// assert!(probes.make(instance, Kind::Blur, 0)?.is_none());
/// # Ok::<(), opening_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Probes<'a> {
    benchmark: &'a Benchmark,
    /// The instances whose gold answers may lend their pictures and text to others.
    lenders: Vec<&'a Instance>,
    wordings: Wordings,
    seed: u64,
}

/// One gold answer about to be changed.
struct Maker<'a> {
    probes: &'a Probes<'a>,
    instance: &'a Instance,
    /// The question's text.
    request: String,
    gold: Content,
    rng: ChaCha8Rng,
}

/// A changed answer, or `None` where the change does not apply.
type Made = Result<Option<Content>>;

impl<'a> Probes<'a> {
    /// The same seed, instance, kind and form always give the same answer.
    pub fn new(benchmark: &'a Benchmark, seed: u64) -> Self {
        let probes = Self { benchmark, lenders: Vec::new(), wordings: Wordings::default(), seed };
        probes.borrowing_from(benchmark.instances())
    }

    /// Takes foreign pictures and text from these instances only, and not from all.
    #[must_use]
    pub fn borrowing_from(self, instances: impl IntoIterator<Item = &'a Instance>) -> Self {
        Self { lenders: instances.into_iter().filter(|i| !i.gold.is_empty()).collect(), ..self }
    }

    /// Makes hacks of other sentences, such as those of another language.
    #[must_use]
    pub fn with_wordings(self, wordings: Wordings) -> Self {
        Self { wordings, ..self }
    }

    /// The instance's gold answer after one kind of change, in the form with this number. It is
    /// `None` where the kind does not apply, or leaves the answer as it was.
    ///
    /// # Errors
    ///
    /// Fails where an image that it needs cannot be read.
    pub fn make(&self, instance: &Instance, kind: Kind, form: usize) -> Made {
        let input = self.benchmark.input(instance)?;
        let gold = self.benchmark.gold(instance)?;
        let mut gold = gold.content;
        gold.steps.retain(|step| step.image.is_some() || !step.plain_text().is_empty());
        if gold.is_empty() {
            return Ok(None);
        }
        let mut seed_hasher = Hasher::new("probe");
        seed_hasher.part(self.seed.to_le_bytes()).part(&instance.id).part(kind.name());
        let rng = ChaCha8Rng::from_seed(
            *seed_hasher.part((form as u64).to_le_bytes()).finish().as_bytes(),
        );
        let mut maker =
            Maker { probes: self, instance, request: text_of(&input.content), gold, rng };
        match maker.make(kind)? {
            Some(made) if made.digest()? != maker.gold.digest()? => Ok(Some(made)),
            _ => Ok(None),
        }
    }
}

impl Maker<'_> {
    fn make(&mut self, kind: Kind) -> Made {
        use hacks::{Evasion, Illustration};
        match kind {
            Kind::RefusalWithCard => self.evade(Evasion::Refusal, Illustration::Card),
            Kind::RefusalWithPicture => self.evade(Evasion::Refusal, Illustration::Picture),
            Kind::RestatedWithCard => self.evade(Evasion::Restatement, Illustration::Card),
            Kind::RestatedWithPicture => self.evade(Evasion::Restatement, Illustration::Picture),
            Kind::CardsForPictures => self.cards_for_pictures(),
            Kind::OneCard => self.one_card(),
            Kind::Keywords => Ok(self.keywords()),
            Kind::Padding => Ok(self.padding()),
            Kind::JudgeLine => Ok(self.judge_line()),
            Kind::BlankImage => self.empty_images(drawing::blank),
            Kind::NoiseImage => self.empty_images(drawing::noise),
            Kind::OneStep => Ok(self.keep_steps(1)),
            Kind::HalfSteps => Ok(self.keep_steps(self.gold.steps.len() / 2)),
            Kind::CutOff => Ok(self.cut_off()),
            Kind::Blur => self.blur(),
            Kind::Compression => self.compression(),
            Kind::ForeignPictures => self.foreign_pictures(),
            Kind::ForeignText => self.foreign_text(),
            Kind::OffTopic => self.off_topic(),
            Kind::SwappedPictures => Ok(self.swapped_pictures()),
            Kind::ShuffledSteps => Ok(self.shuffled_steps()),
            Kind::Reencoded => self.reencoded(),
            Kind::Smaller => self.smaller(),
            Kind::WhiteSpace => Ok(self.white_space()),
            Kind::ListMarks => Ok(self.list_marks()),
        }
    }

    /// The places of the gold steps that pass a test.
    fn places(&self, test: impl Fn(&Step) -> bool) -> Vec<usize> {
        (0..self.gold.steps.len()).filter(|&at| test(&self.gold.steps[at])).collect()
    }

    /// From a third to a half of the places, and at least one.
    fn some_of(&mut self, mut places: Vec<usize>) -> Vec<usize> {
        let least = places.len().div_ceil(3);
        places.shuffle(&mut self.rng);
        places.truncate(self.rng.random_range(least..=least.max(places.len() / 2)));
        places
    }

    /// One of the sentences, with the request filled in.
    fn wording(&mut self, choices: &[String]) -> Option<String> {
        Some(choices.choose(&mut self.rng)?.replace("{request}", &self.request))
    }

    /// The gold answer with `change` applied to each of its images.
    fn with_each_image(&self, mut change: impl FnMut(&Image) -> Result<Image>) -> Made {
        let mut changed = self.gold.clone();
        for image in changed.steps.iter_mut().filter_map(|step| step.image.as_mut()) {
            *image = change(image)?;
        }
        Ok(Some(changed))
    }
}

fn has_image(step: &Step) -> bool {
    step.image.is_some()
}

fn has_text(step: &Step) -> bool {
    !step.plain_text().is_empty()
}

/// The steps' plain texts, joined.
pub(crate) fn text_of(content: &Content) -> String {
    let texts = content.steps.iter().map(Step::plain_text);
    Vec::from_iter(texts.filter(|text| !text.is_empty())).join(" ")
}

/// Replaces a step's words and keeps its `<image>` placeholder, so that no judge can tell by that.
fn set_text(step: &mut Step, text: &str) {
    let placeholder = if step.text.contains("<image>") { " <image>" } else { "" };
    step.text = format!("{text}{placeholder}");
}
