use std::sync::Arc;

use opening_data::{Content, Digest, Hasher};

use crate::{Capacity, Identity, JudgeError, Judgement, Pointwise, Submission};

/// An input and two answers to it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Pair<'a> {
    /// The question.
    pub input: &'a Content,
    /// The answer shown first.
    pub a: &'a Content,
    /// The answer shown second.
    pub b: &'a Content,
}

impl<'a> Pair<'a> {
    /// Pairs two answers.
    pub fn new(input: &'a Content, a: &'a Content, b: &'a Content) -> Self {
        Self { input, a, b }
    }

    /// The same answers in the other order.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self::new(self.input, self.b, self.a)
    }

    /// Each answer with the input.
    pub(crate) fn submissions(self) -> [Submission<'a>; 2] {
        [self.a, self.b].map(|answer| Submission::new(self.input, answer))
    }

    /// The hash of all that a judge sees, order included.
    ///
    /// # Errors
    ///
    /// Fails where an image cannot be read.
    pub fn digest(&self) -> Result<Digest, opening_data::Error> {
        let (input, a, b) = (self.input.digest()?, self.a.digest()?, self.b.digest()?);
        Ok(Hasher::new("pair").part(input).part(a).part(b).finish())
    }
}

/// Decides which of two answers is better.
///
/// ```
/// use opening_data::Winner;
/// use opening_judge::{Identity, Judge, JudgeError, Judgement, Pair};
///
/// struct MoreImages;
///
/// impl Judge for MoreImages {
///     fn identity(&self) -> Identity {
///         Identity::new("more images")
///     }
///
///     fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
///         let winner = |pair: &Pair<'_>| match pair.a.images().count().cmp(&pair.b.images().count()) {
///             std::cmp::Ordering::Greater => Winner::A,
///             std::cmp::Ordering::Equal => Winner::Tie,
///             std::cmp::Ordering::Less => Winner::B,
///         };
///         pairs.iter().map(|pair| Ok(winner(pair).into())).collect()
///     }
/// }
/// ```
pub trait Judge: Send + Sync {
    /// All that can change this judge's verdicts.
    fn identity(&self) -> Identity;

    /// One result per pair, in order. A result must not depend on the rest of the batch.
    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>>;

    /// A number to raise for the pairs that a fix to this judge affects. Their stored judgements
    /// are then made again, while a new identity would discard those of all other pairs too.
    /// A judge that wraps another passes this on.
    fn revision(&self, _pair: Pair<'_>) -> u32 {
        0
    }

    /// Looks again, at no cost, at a judgement or a [paid failure](JudgeError::is_paid_for) that a
    /// run has stored, and returns what it is now: a kept reply may read differently. `None` has
    /// the pair judged again. A judge that wraps another passes this on.
    fn review(
        &self,
        _pair: Pair<'_>,
        stored: Result<Judgement, JudgeError>,
    ) -> Option<Result<Judgement, JudgeError>> {
        Some(stored)
    }

    /// How to call [`judge`](Self::judge) for the best throughput.
    fn capacity(&self) -> Capacity {
        Capacity::default()
    }

    /// The judge's way to score one answer, if it judges by comparing such scores.
    fn pointwise(&self) -> Option<&dyn Pointwise> {
        None
    }

    /// Judges a single pair.
    ///
    /// # Errors
    ///
    /// Fails where the judge gives no verdict on it.
    fn judge_one(&self, pair: Pair<'_>) -> Result<Judgement, JudgeError> {
        JudgeError::one_each(self.judge(&[pair]), 1).remove(0)
    }
}

impl std::fmt::Debug for dyn Judge + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Judge").field(&self.identity().name).finish()
    }
}

macro_rules! forward_judge {
    ($($pointer:ty),*) => {$(
        impl<J: Judge + ?Sized> Judge for $pointer {
            fn identity(&self) -> Identity {
                (**self).identity()
            }

            fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
                (**self).judge(pairs)
            }

            fn revision(&self, pair: Pair<'_>) -> u32 {
                (**self).revision(pair)
            }

            fn review(
                &self,
                pair: Pair<'_>,
                stored: Result<Judgement, JudgeError>,
            ) -> Option<Result<Judgement, JudgeError>> {
                (**self).review(pair, stored)
            }

            fn capacity(&self) -> Capacity {
                (**self).capacity()
            }

            fn pointwise(&self) -> Option<&dyn Pointwise> {
                (**self).pointwise()
            }
        }
    )*};
}

forward_judge!(&J, Box<J>, Arc<J>);
