//! A poll, with the answers that it shows.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use opening_data::{Battle, Benchmark, Outputs, read_battles};
use opening_run::votes::{Ballot, Poll, PollOptions, PollSettings};
use opening_run::{RunFolder, Skipped};

use super::ballots::{ShownBallot, Sources};
use super::reply::{Refusal, blocking};
use super::token;
use crate::{Error, Result};

const MOST_FAILURES: usize = 100;

/// Battles for people to vote on, with the run that takes their votes.
#[derive(Debug)]
pub struct Voting {
    pub(super) poll: Poll,
    pub(super) sources: Sources,
    skipped: Vec<Skipped>,
    missing_images: BTreeSet<String>,
    stale_votes: usize,
    /// The causes that raters were not told, for the organiser's page.
    failures: Mutex<BTreeSet<String>>,
}

impl Voting {
    /// Offers those of `battles` that have an input and two readable answers. None is an error.
    ///
    /// # Errors
    ///
    /// Fails where no battle can be offered, or the run's store cannot be opened.
    pub fn open(
        run_folder: impl AsRef<Path>,
        benchmark: Benchmark,
        outputs: Outputs,
        battles: Vec<Battle>,
        options: PollOptions,
    ) -> Result<Self> {
        let sources = Sources { benchmark, outputs };
        let (mut offered, mut skipped) = (Vec::new(), Vec::new());
        let mut missing_images = BTreeSet::new();
        for battle in battles {
            match sources.check(&battle) {
                Ok(missing) => {
                    missing_images.extend(missing);
                    offered.push(battle);
                }
                Err(error) => skipped.push(Skipped::new(battle, error)),
            }
        }
        if offered.is_empty() {
            let example = skipped.first().map(|first| format!("; {}", first.reason));
            let message = format!("no battle can be shown{}", example.unwrap_or_default());
            return Err(Error::Invalid(message));
        }
        let poll = Poll::open(run_folder, &offered, options)?;
        let stale_votes = poll.show_answers(&sources.answers())?;
        Ok(Self { poll, sources, skipped, missing_images, stale_votes, failures: Mutex::default() })
    }

    /// [`open`](Self::open) with the settings given, and for the others those that the poll had
    /// before. The run keeps them. Where no battles were ever given, they are the run's own.
    ///
    /// # Errors
    ///
    /// Fails where no battle can be shown, or the run cannot be read or written.
    pub fn resume(
        run_folder: impl AsRef<Path>,
        benchmark: Benchmark,
        outputs: Outputs,
        given: PollSettings,
    ) -> Result<Self> {
        let run = RunFolder::new(run_folder.as_ref());
        let settings = given.or_kept_in(&run)?;
        let battles = match settings.battles.clone() {
            Some(battles) => battles,
            None if run.battles().exists() => read_battles(run.battles())?,
            None => {
                let remedy = "the run has no battles; give --battles, as `opening sample` writes";
                return Err(Error::file(run.path(), remedy));
            }
        };
        let voting = Self::open(&run, benchmark, outputs, battles, settings.options())?;
        settings.keep_in(&run)?;
        Ok(voting)
    }

    /// Gives a rater a link, unless they have one.
    ///
    /// # Errors
    ///
    /// Fails where the id cannot be used, or the store cannot be written.
    pub fn invite(&self, rater: &str) -> Result<()> {
        self.poll.invite(rater, &token::random()?)?;
        Ok(())
    }

    /// Where an invitation for this id would add nobody, a sentence that says so.
    pub fn already_invited(&self, id: &str) -> Option<String> {
        let (id, known) = (id.trim(), self.poll.rater(id.trim()).ok()?.id);
        Some(match known == id {
            true => format!("{id} is already invited, and keeps their link."),
            false => format!(
                "{id} was not added beside {known}: letter case does not tell two raters apart."
            ),
        })
    }

    /// The poll behind the pages.
    pub fn poll(&self) -> &Poll {
        &self.poll
    }

    /// The images of the offered battles that are not on disk, each with its instance and model.
    pub fn missing_images(&self) -> &BTreeSet<String> {
        &self.missing_images
    }

    /// What the organiser should know before anyone votes, in sentences.
    pub fn notices(&self) -> Vec<String> {
        let skipped = &self.skipped;
        let missing = &self.missing_images;
        let stale = self.stale_votes;
        let notices = [
            skipped.first().map(|Skipped { battle, reason, .. }| {
                let count = skipped.len();
                format!("Battles that cannot be shown: {count}, such as {battle} ({reason})")
            }),
            missing.first().map(|first| {
                let count = missing.len();
                format!("Images that are not on disk, so raters vote without them: {count}, such as {first}")
            }),
            (stale > 0).then(|| {
                format!("Votes on answers that have changed since, whose battles are dealt again: {stale}")
            }),
        ];
        notices.into_iter().flatten().collect()
    }

    /// The battles that are not offered.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// How many of the run's votes are on answers that have changed since. Their battles are
    /// dealt again.
    pub fn stale_votes(&self) -> usize {
        self.stale_votes
    }

    pub(super) fn failures(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.failures.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn for_rater<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Self) -> Result<T> + Send + 'static,
    ) -> Result<T, Refusal> {
        let voting = self.clone();
        blocking(move || work(&voting)).await.map_err(|refusal| self.conceal(refusal))
    }

    pub(super) fn conceal(&self, refusal: Refusal) -> Refusal {
        refusal.concealed(|cause| self.note_failure(cause))
    }

    fn note_failure(&self, cause: impl ToString) {
        let mut failures = self.failures();
        if failures.len() < MOST_FAILURES {
            failures.insert(cause.to_string());
        }
    }

    /// Passes over a battle whose files have gone. It is dealt again once they are back.
    pub(super) fn deal(&self, rater: &str) -> Result<Option<Ballot>> {
        let can_show = |battle: &Battle| match self.sources.check(battle) {
            Ok(missing) => {
                for image in missing.difference(&self.missing_images) {
                    self.note_failure(format!("{image} is no longer on disk"));
                }
                true
            }
            Err(cause) => {
                self.note_failure(cause);
                false
            }
        };
        Ok(self.poll.deal_among(rater, &self.sources.answers(), can_show)?)
    }

    pub(super) fn show(&self, ballot: &Ballot) -> ShownBallot {
        self.sources.show(ballot).unwrap_or_else(|cause| {
            self.note_failure(cause);
            let note = "This battle cannot be shown now. The organiser's page says why.";
            ShownBallot::without_answers(ballot, note)
        })
    }
}
