//! A ballot's input and answers, as a rater is shown them.

use std::collections::BTreeSet;

use opening_data::{Battle, Benchmark, Instance, Outputs, Resolved, Side};
use opening_run::Answers;
use opening_run::votes::{Ballot, BallotState, Review};
use serde::{Deserialize, Serialize};

use super::blind::mask_name;
use crate::shown::Shown;
use crate::{Error, Result};

#[derive(Debug)]
pub(super) struct Sources {
    pub(super) benchmark: Benchmark,
    pub(super) outputs: Outputs,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Part {
    Input,
    A,
    B,
}

impl Sources {
    pub(super) fn answers(&self) -> Answers<'_> {
        Answers::new(&self.benchmark, &self.outputs)
    }

    /// Fails where the battle cannot be shown. Otherwise it names the images that are not on disk.
    pub(super) fn check(&self, battle: &Battle) -> Result<BTreeSet<String>> {
        if battle.is_self_battle() {
            return Err(Error::Invalid("a model meets itself".into()));
        }
        let owners =
            [(Part::Input, "the input"), (Part::A, &battle.a.name), (Part::B, &battle.b.name)];
        let mut missing = BTreeSet::new();
        for (part, owner) in owners {
            let paths = self.load(battle, part)?.missing_images;
            missing
                .extend(paths.iter().map(|path| format!("{path} ({}, {owner})", battle.instance)));
        }
        Ok(missing)
    }

    // These are `File` errors, which never reach a rater in full.
    fn instance(&self, battle: &Battle) -> Result<&Instance> {
        let absent = || Error::file(self.benchmark.path(), format!("has no {}", battle.instance));
        self.benchmark.get(&battle.instance).ok_or_else(absent)
    }

    pub(super) fn load(&self, battle: &Battle, part: Part) -> Result<Resolved> {
        let instance = self.instance(battle)?;
        let model = match part {
            Part::Input => return Ok(self.benchmark.input(instance)?),
            Part::A => &battle.a.name,
            Part::B => &battle.b.name,
        };
        let absent = || Error::file(format!("{model}_output"), format!("has no {}", instance.id));
        self.outputs.answer(&self.benchmark, model, instance)?.ok_or_else(absent)
    }

    pub(super) fn show(&self, ballot: &Ballot) -> Result<ShownBallot> {
        let Ballot { number, battle, seen, .. } = ballot;
        let shown = |part, name: &str| {
            let address = |step, _: &_| Ok(format!("api/ballots/{number}/{name}/{step}"));
            self.load(battle, part).map(|resolved| Shown::new(&resolved, address))
        };
        let input = shown(Part::Input, "input")?;
        let mut answers = [shown(Part::A, "a")?, shown(Part::B, "b")?];
        for (answer, side) in answers.iter_mut().zip(Side::BOTH) {
            mask_name(answer, &battle.model(side).name, &input);
        }
        let mut shown = ShownBallot::without_answers(
            ballot,
            "This battle has changed since you saw it, so a vote here would not count.",
        );
        shown.task = self.instance(battle)?.task_name.clone();
        shown.input = input.with_markdown();
        // A vote cast on the new answers would be recorded as one on the old.
        if seen.zip(self.answers().content_digest(battle)).is_none_or(|(then, now)| then == now) {
            shown.answers = answers.map(Shown::with_markdown);
            shown.is_votable = true;
        }
        Ok(shown)
    }
}

/// `Ballot` in `assets/ballot.js`.
#[derive(Serialize)]
pub(super) struct ShownBallot {
    number: u32,
    task: String,
    input: Shown,
    answers: [Shown; 2],
    is_votable: bool,
    review: Option<Review>,
    state: BallotState,
}

impl ShownBallot {
    /// A ballot that the rater can only pass, with a note that says why.
    pub(super) fn without_answers(ballot: &Ballot, note: &str) -> Self {
        let absent = || Shown { steps: Vec::new(), notes: vec![note.into()] };
        Self {
            number: ballot.number,
            task: String::new(),
            input: absent(),
            answers: [absent(), absent()],
            is_votable: false,
            review: ballot.review.clone(),
            state: ballot.state(),
        }
    }
}
