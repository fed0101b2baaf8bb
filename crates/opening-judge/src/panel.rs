use opening_data::{Explanation, Winner};

use crate::combining::{Member, POOLING_VERSION, all_or_error, joint_capacity, leaning};
use crate::combining::{points_for_a, pool, review_pooled, take_opposite_sides};
use crate::{Capacity, Identity, Judge, JudgeError, Judgement, Pair};

/// Asks several judges about every pair.
///
/// A side wins only if more than half of the members say that it does and, where every member has
/// probabilities, their mean does too. The rest are ties that lean as that mean does, or without it
/// as the labels do. If a member fails, so does the pair: a smaller panel would be another judge.
///
/// ```
/// use opening_data::{Content, Winner};
/// use opening_judge::{FakeJudge, Judge, Pair, Panel};
///
/// let panel = Panel::new([Winner::A, Winner::B, Winner::A].map(FakeJudge::always))?;
/// let empty = Content::default();
/// assert_eq!(panel.judge_one(Pair::new(&empty, &empty, &empty))?.winner, Winner::A);
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
#[derive(Debug)]
pub struct Panel {
    members: Vec<Member>,
    names: Vec<String>,
}

impl Panel {
    /// A panel of two judges or more. Box them where their types differ.
    ///
    /// # Errors
    ///
    /// Fails where there are fewer than two.
    pub fn new<J: Judge + 'static>(
        judges: impl IntoIterator<Item = J>,
    ) -> Result<Self, JudgeError> {
        let members = Vec::from_iter(judges.into_iter().map(Member::new));
        if members.len() < 2 {
            return Err(JudgeError::fatal("a panel needs two judges or more"));
        }
        Ok(Self { names: members.iter().map(|m| m.judge.identity().name).collect(), members })
    }

    fn decide(&self, opinions: &[Judgement]) -> Judgement {
        let has_majority = |winner: &Winner| {
            2 * opinions.iter().filter(|opinion| opinion.winner == *winner).count() > opinions.len()
        };
        let majority = [Winner::A, Winner::B].into_iter().find(has_majority);
        let votes =
            self.names.iter().zip(opinions).map(|(name, o)| format!("{name}: {}", o.winner));
        let pooled = pool(opinions, majority.unwrap_or(leaning(points_for_a(opinions))));
        Judgement { split: Some(take_opposite_sides(opinions)), ..pooled }
            .explained(Explanation::Text(Vec::from_iter(votes).join("\n")))
    }
}

impl Judge for Panel {
    fn identity(&self) -> Identity {
        let panel = Identity::new(format!("panel of {}", self.names.join(" + ")))
            .with("pooling of members", POOLING_VERSION);
        (1..).zip(&self.members).fold(panel, |panel, (number, member)| {
            panel.including(&format!("member {number}"), &member.judge.identity())
        })
    }

    fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        let mut columns = Vec::from_iter(self.members.iter().map(|m| m.judge(pairs).into_iter()));
        let decide = |_| {
            let opinions = all_or_error(columns.iter_mut().filter_map(Iterator::next).collect())?;
            Ok(self.decide(&opinions))
        };
        pairs.iter().map(decide).collect()
    }

    fn revision(&self, pair: Pair<'_>) -> u32 {
        self.members.iter().map(|member| member.judge.revision(pair)).sum()
    }

    fn review(
        &self,
        pair: Pair<'_>,
        stored: Result<Judgement, JudgeError>,
    ) -> Option<Result<Judgement, JudgeError>> {
        review_pooled(self.members.iter().map(|member| &*member.judge), pair, stored)
    }

    fn capacity(&self) -> Capacity {
        joint_capacity(&self.members)
    }
}
