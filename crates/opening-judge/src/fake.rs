use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use opening_data::Winner;

use crate::{Capacity, Identity, Judge, JudgeError, Judgement, Pair};

type Rule = dyn Fn(Pair<'_>) -> Result<Judgement, JudgeError> + Send + Sync;

/// A judge for tests, which does what it is told and counts what it is asked.
///
/// ```
/// use opening_data::{Content, Winner};
/// use opening_judge::{ErrorKind, FakeJudge, Judge, JudgeError, Pair};
///
/// let outage = JudgeError::new(ErrorKind::Transient, "the server is down");
/// let judge = FakeJudge::scripted([Err(outage), Ok(Winner::B.into())]);
/// let empty = Content::default();
/// let pair = Pair::new(&empty, &empty, &empty);
///
/// assert!(judge.judge_one(pair).is_err());
/// assert_eq!(judge.judge_one(pair)?.winner, Winner::B);
/// assert_eq!(judge.pairs_judged(), 2);
/// # Ok::<(), JudgeError>(())
/// ```
pub struct FakeJudge {
    rule: Box<Rule>,
    identity: Identity,
    capacity: Capacity,
    judged: AtomicUsize,
}

impl FakeJudge {
    /// Decides each pair by calling `rule`.
    pub fn from_fn(
        rule: impl Fn(Pair<'_>) -> Result<Judgement, JudgeError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            rule: Box::new(rule),
            identity: Identity::new("fake"),
            capacity: Capacity::default(),
            judged: AtomicUsize::new(0),
        }
    }

    /// Gives every pair the same winner.
    pub fn always(winner: Winner) -> Self {
        Self::from_fn(move |_| Ok(winner.into()))
    }

    /// Gives these results in turn, and a fatal error once they run out.
    pub fn scripted(script: impl IntoIterator<Item = Result<Judgement, JudgeError>>) -> Self {
        let script = Mutex::new(Vec::from_iter(script).into_iter());
        Self::from_fn(move |_| {
            let next = script.lock().ok().and_then(|mut script| script.next());
            next.unwrap_or_else(|| Err(JudgeError::fatal("the script has run out")))
        })
    }

    /// Replaces the identity, which is otherwise the same for every fake.
    #[must_use]
    pub fn with_identity(self, identity: Identity) -> Self {
        Self { identity, ..self }
    }

    /// Replaces the capacity.
    #[must_use]
    pub fn with_capacity(self, capacity: Capacity) -> Self {
        Self { capacity, ..self }
    }

    /// How many pairs it has been asked about.
    pub fn pairs_judged(&self) -> usize {
        self.judged.load(Ordering::Relaxed)
    }
}

impl std::fmt::Debug for FakeJudge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (self as &dyn Judge).fmt(f)
    }
}

impl Judge for FakeJudge {
    fn identity(&self) -> Identity {
        self.identity.clone()
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        self.judged.fetch_add(pairs.len(), Ordering::Relaxed);
        pairs.iter().map(|&pair| (self.rule)(pair)).collect()
    }

    fn capacity(&self) -> Capacity {
        self.capacity
    }
}
