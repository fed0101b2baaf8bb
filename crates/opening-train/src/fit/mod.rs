//! Fits a judge to pairs, and measures it on those held out.

mod embed;
mod holdout;
mod loss;
mod optimiser;
mod summary;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

pub use loss::LossTerms;
use opening_data::{OnProgress, Phase, Progress, Winner};
use opening_judge::internal::Head;
use opening_judge::local::BuiltinJudge;
use opening_metrics::Bootstrap;
pub use optimiser::FitOptions;
pub use summary::{HeldOut, TrainSummary, Variant};

use self::embed::Embedded;
use self::holdout::{Holdout, is_in, starved};
use self::optimiser::Start;
use self::summary::Predictions;
use crate::{Error, Pairs, Result, Source, Split};

/// What to hold out, and how to fit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TrainOptions {
    /// The instances held out. Its seed is that of the training and of the intervals too.
    pub split: Split,
    /// Cross-validates over this many folds of the split's units, in place of its one share. The
    /// head returned is then fitted to all of them.
    pub folds: Option<usize>,
    /// Generators whose pairs are never trained on, and are reported apart.
    pub unseen: Vec<String>,
    /// The optimiser's settings.
    pub fit: FitOptions,
}

impl TrainOptions {
    /// The defaults, with a split.
    pub fn new(split: Split) -> Self {
        Self { split, folds: None, unseen: Vec::new(), fit: FitOptions::default() }
    }
}

/// The result of [`train`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained<'a> {
    /// How it went.
    pub summary: TrainSummary,
    head: Head,
    judge: &'a BuiltinJudge,
}

impl Trained<'_> {
    /// Replaces the file with the judge, which [`TrainedJudge`](opening_judge::local::TrainedJudge)
    /// loads.
    ///
    /// # Errors
    ///
    /// Fails where the file cannot be written, and leaves any earlier one as it was.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        Ok(self.head.write(path, self.judge)?)
    }
}

/// Fits a head on the frozen embeddings of `judge`, and compares the two on held-out pairs.
///
/// ```no_run
/// use opening_data::{Benchmark, Outputs, Verdicts};
/// use opening_judge::local::{BuiltinJudge, LocalOptions};
/// use opening_train::{Corpus, Pairs, Split, TrainOptions, SplitBy, train};
///
/// let corpus = Corpus::new(Benchmark::read("train_data.jsonl")?);
/// let mut pairs = Pairs::new(&corpus);
/// pairs.add_votes(&Outputs::open("outputs")?, &Verdicts::read("votes.json")?.verdicts)?;
///
/// let judge = BuiltinJudge::load(&LocalOptions::default())?;
/// let options = TrainOptions::new(Split::new(0.2, SplitBy::Instance, 0)?);
/// train(&judge, &pairs, &options, &|_| {})?.write("judge.safetensors")?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// Fails where the options or the split leave nothing to train on, or the encoders cannot be run.
pub fn train<'a>(
    judge: &'a BuiltinJudge,
    pairs: &Pairs<'_>,
    options: &TrainOptions,
    progress: OnProgress<'_>,
) -> Result<Trained<'a>> {
    // Embedding is slow, so whatever can be refused is refused first.
    let plan = Holdout::of(pairs, options)?;
    let mut accounts = pairs.accounts().clone();

    let embedded = embed::embed(judge, pairs, &mut accounts, progress)?;
    let seen = |pair: &&Embedded<'_>| plan.is_seen(pair.example);
    let augmented = |pair: &Embedded<'_>| pair.example.source == Source::Augmented;
    let kinds: HashSet<bool> = embedded.iter().filter(seen).map(augmented).collect();
    let variants = &[Variant::WithoutAugmented, Variant::Trained][usize::from(kinds.len() < 2)..];

    let fits = plan.held_out.len() * variants.len() + usize::from(options.folds.is_some());
    let (start, seed) = (Start::of(judge), options.split.seed());
    let mut epochs = 0;
    let mut fit = |held_out: &HashSet<&str>, variant| {
        let chosen = (embedded.iter().filter(seen))
            .filter(|pair| !is_in(held_out, pair.example))
            .filter(|pair| variant == Variant::Trained || !augmented(pair));
        let mut trained_on: BTreeMap<Source, usize> = BTreeMap::new();
        chosen.clone().for_each(|pair| *trained_on.entry(pair.example.source).or_default() += 1);
        let labelled = Vec::from_iter(chosen.map(Embedded::labelled));
        if labelled.is_empty() {
            return Err(if embedded.is_empty() {
                Error::NoPairs(accounts.clone().into())
            } else {
                starved()
            });
        }
        let (head, loss) = optimiser::fit(&labelled, start, &options.fit, seed, || {
            epochs += 1;
            progress(Progress::new(Phase::Fitting, epochs, fits * options.fit.epochs));
        });
        Ok((head, loss, trained_on))
    };

    let (mut predictions, mut last) = (Predictions::new(), None);
    for held_out in &plan.held_out {
        let tested = embedded.iter().filter(|pair| is_in(held_out, pair.example));
        let before = tested.clone().map(|pair| (pair.example, pair.untrained));
        predictions.entry(Variant::Untrained).or_default().extend(before);
        for &variant in variants {
            let (head, ..) = last.insert(fit(held_out, variant)?);
            for pair in tested.clone() {
                predictions.entry(variant).or_default().push((pair.example, predict(head, pair)?));
            }
        }
    }
    let (head, loss, trained_on) = match last.filter(|_| options.folds.is_none()) {
        Some(measured) => measured,
        None => fit(&HashSet::new(), Variant::Trained)?,
    };
    let bootstrap = Bootstrap::new(options.split.seed());
    let held_out = summary::held_out(&predictions, &plan.unseen, &bootstrap)?;
    let unseen_pairs = embedded.len() - embedded.iter().filter(seen).count();
    Ok(Trained {
        head,
        judge,
        summary: TrainSummary { trained_on, held_out, unseen_pairs, loss, accounts },
    })
}

fn predict(head: &Head, pair: &Embedded<'_>) -> Result<Winner> {
    let [a, b] = pair.answers.each_ref().map(|answer| head.score(answer));
    let diverged = || Error::Setting("the training diverged; lower the learning rate".into());
    Ok(head.probabilities(a - b).ok_or_else(diverged)?.winner())
}
