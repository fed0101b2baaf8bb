//! A ballot's input and answers, as a rater is shown them.

use opening_data::{Battle, Benchmark, Instance, Outputs, Resolved, Side};
use opening_run::Answers;
use opening_run::votes::{Ballot, Review};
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

    pub(super) fn check(&self, battle: &Battle) -> Result<()> {
        if battle.is_self_battle() {
            return Err(Error::Invalid("a model meets itself".into()));
        }
        [Part::Input, Part::A, Part::B].iter().try_for_each(|&p| self.load(battle, p).map(drop))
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

    pub(super) fn show(
        &self,
        Ballot { number, battle, seen, review, .. }: Ballot,
    ) -> Result<ShownBallot> {
        let shown = |part, name: &str| {
            let address = |step, _: &_| Ok(format!("api/ballots/{number}/{name}/{step}"));
            self.load(&battle, part).map(|resolved| Shown::new(&resolved, address))
        };
        let input = shown(Part::Input, "input")?;
        let mut answers = [shown(Part::A, "a")?, shown(Part::B, "b")?];
        for (answer, side) in answers.iter_mut().zip(Side::BOTH) {
            mask_name(answer, &battle.model(side).name, &input);
        }
        // A vote cast on the new answers would be recorded as one on the old.
        if seen.zip(self.answers().content_digest(&battle)).is_some_and(|(then, now)| then != now) {
            let note = "This battle has changed since you saw it, so a vote here does not count.";
            answers = Side::BOTH.map(|_| Shown { steps: Vec::new(), notes: vec![note.into()] });
        }
        let task = self.instance(&battle)?.task_name.clone();
        Ok(ShownBallot { number, task, input, answers, review })
    }
}

#[derive(Serialize)]
pub(super) struct ShownBallot {
    number: u32,
    task: String,
    input: Shown,
    answers: [Shown; 2],
    review: Option<Review>,
}
