use crate::combining::{Member, joint_capacity, usage_of};
use crate::{Capacity, ErrorKind, Identity, Judge, JudgeError, Judgement, Pair};

/// How likely a cheap judge must find one side, leaning ties included, for its verdict to stand.
/// The default is 0.8.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold(f64);

// `new` lets no NaN in.
impl Eq for Threshold {}

impl Threshold {
    /// `None` unless `probability` is from 0.5 to 1.
    pub fn new(probability: f64) -> Option<Self> {
        (0.5..=1.0).contains(&probability).then_some(Self(probability))
    }
}

impl Default for Threshold {
    fn default() -> Self {
        Self(0.8)
    }
}

/// Sends a costly judge only the pairs that a cheap one is unsure of.
///
/// A cheap judge with no probabilities is unsure of its ties. So is one that refuses a pair, finds
/// it too long or gives no label. A verdict's notes say when the costly judge gave it.
///
/// ```
/// use opening_data::{Content, Winner};
/// use opening_judge::{Cascade, Threshold, FakeJudge, Judge, Pair};
///
/// let (cheap, costly) = (FakeJudge::always(Winner::TieA), FakeJudge::always(Winner::B));
/// let cascade = Cascade::new(cheap, costly, Threshold::default());
/// let empty = Content::default();
/// assert_eq!(cascade.judge_one(Pair::new(&empty, &empty, &empty))?.winner, Winner::B);
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
#[derive(Debug)]
pub struct Cascade {
    cheap: Member,
    costly: Member,
    threshold: Threshold,
    note: String,
}

impl Cascade {
    /// Asks `cheap` first.
    pub fn new(
        cheap: impl Judge + 'static,
        costly: impl Judge + 'static,
        threshold: Threshold,
    ) -> Self {
        let note = format!("passed on to {}", costly.identity().name);
        Self { cheap: Member::new(cheap), costly: Member::new(costly), threshold, note }
    }

    fn is_unsure(&self, result: &Result<Judgement, JudgeError>) -> bool {
        match result {
            Ok(Judgement { probabilities: Some(p), .. }) => {
                (p.a + p.tie_a).max(p.b + p.tie_b) < self.threshold.0
            }
            Ok(judgement) => judgement.winner.is_tie(),
            // Not a passing fault, or luck would choose the judge.
            Err(error) => {
                matches!(
                    error.kind,
                    ErrorKind::Unparsable | ErrorKind::Refused | ErrorKind::TooLong
                )
            }
        }
    }
}

impl Judge for Cascade {
    fn identity(&self) -> Identity {
        let cheap = self.cheap.judge.identity();
        let costly = self.costly.judge.identity();
        Identity::new(format!("{}, then {} under {}", cheap.name, costly.name, self.threshold.0))
            .including("cheap", &cheap)
            .including("costly", &costly)
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        let mut results = self.cheap.judge(pairs);
        let unsure = Vec::from_iter((0..pairs.len()).filter(|&at| self.is_unsure(&results[at])));
        let passed_on = Vec::from_iter(unsure.iter().map(|&at| pairs[at]));
        for (at, mut second) in unsure.into_iter().zip(self.costly.judge(&passed_on)) {
            let first = usage_of(&results[at]);
            match &mut second {
                Ok(judgement) => {
                    judgement.usage.add(first);
                    judgement.notes.push(self.note.clone());
                }
                Err(error) => error.usage.add(first),
            }
            results[at] = second;
        }
        results
    }

    fn revision(&self, pair: Pair<'_>) -> u32 {
        self.cheap.judge.revision(pair) + self.costly.judge.revision(pair)
    }

    fn review(
        &self,
        pair: Pair<'_>,
        stored: Result<Judgement, JudgeError>,
    ) -> Option<Result<Judgement, JudgeError>> {
        // The cheap judge's paid failures are passed on, so a stored one is the costly judge's.
        if stored.as_ref().is_ok_and(|judgement| !judgement.notes.contains(&self.note)) {
            return self.cheap.judge.review(pair, stored);
        }
        let mut reviewed = self.costly.judge.review(pair, stored)?;
        if let Ok(Judgement { notes, .. }) = &mut reviewed
            && !notes.contains(&self.note)
        {
            notes.push(self.note.clone());
        }
        Some(reviewed)
    }

    fn capacity(&self) -> Capacity {
        joint_capacity([&self.cheap, &self.costly])
    }
}
