use std::num::NonZeroUsize;
use std::sync::Arc;

use async_lock::{Semaphore, SemaphoreGuardArc};
use opening_data::Content;

use crate::queue::Queue;
use crate::reward::{self, Group, RewardError, Rewards};
use crate::{AnswerScores, Identity, Judge, JudgeError, Judgement, Pair, QueueStats, Submission};

/// Shares a [`Judge`] among many callers, who await it without blocking their runtime, be that
/// tokio or another.
///
/// All clones feed one bounded queue. It fills the judge's batches and threads with the items of
/// all callers, who take turns, so a small request never waits for the whole of a large one.
/// Dropping a call's future drops the work that has not started. To share a
/// [`Scorer`](crate::Scorer), wrap it in a [`ScorerJudge`](crate::ScorerJudge).
///
/// ```
/// use opening_data::Content;
/// use opening_judge::reward::Group;
/// use opening_judge::{AsyncJudge, FnScorer, ScorerJudge};
///
/// let length = FnScorer::new("length", |one| one.answer.steps[0].text.len() as f64);
/// let judge = AsyncJudge::new(ScorerJudge::new(length))?;
/// let (input, answers) = (Content::text("Make tea."), ["No.", "Boil."].map(Content::text));
/// let groups = [Group::new(&input, &answers)];
/// let earned = futures_lite::future::block_on(judge.scores(&groups))?;
/// assert_eq!(earned[0].values()?, [3.0, 5.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct AsyncJudge {
    judge: Arc<dyn Judge>,
    queue: Arc<Queue<Item, Output>>,
    places: Arc<Semaphore>,
    /// The place that this handle's calls use, where it has reserved one.
    reserved: Option<Arc<SemaphoreGuardArc>>,
    client: Option<Arc<str>>,
}

// Only the queue's lock is held across a panic, and a poisoned one is used as it is.
impl std::panic::UnwindSafe for AsyncJudge {}
impl std::panic::RefUnwindSafe for AsyncJudge {}

/// A pair to judge or an answer to score. The items of a group share its contents.
enum Item {
    Pair([Arc<Content>; 3]),
    Answer([Arc<Content>; 2]),
}

enum Output {
    Judged(Judgement),
    Scored(AnswerScores),
}

impl AsyncJudge {
    /// How many calls the queue holds at once, unless [told otherwise](Self::with_places).
    pub const DEFAULT_PLACES: NonZeroUsize = NonZeroUsize::new(256).unwrap();

    /// Puts a queue before the judge, which then runs on as many threads as its
    /// [`Capacity`](crate::Capacity) asks for, while there is work.
    ///
    /// # Errors
    ///
    /// None at present: a thread that cannot start fails the call that needs it.
    pub fn new(judge: impl Judge + 'static) -> Result<Self, JudgeError> {
        Ok(Self::with_places(judge, Self::DEFAULT_PLACES))
    }

    /// The same, with a queue that holds so many calls. Further ones wait to enter it.
    pub fn with_places(judge: impl Judge + 'static, places: NonZeroUsize) -> Self {
        let judge: Arc<dyn Judge> = Arc::new(judge);
        let worker = Arc::clone(&judge);
        let queue = Arc::new(Queue::new(judge.capacity(), move |items| perform(&*worker, items)));
        let places = Arc::new(Semaphore::new(places.get()));
        Self { judge, queue, places, reserved: None, client: None }
    }

    /// A handle whose calls share their turns with all others under this name. Without a name, each
    /// call takes turns of its own.
    #[must_use]
    pub fn for_client(&self, name: &str) -> Self {
        Self { client: Some(name.into()), ..self.clone() }
    }

    /// A handle that holds a place in the queue until it is dropped, or `None` where all are taken.
    /// A server can so refuse a request before it reads the body.
    pub fn try_reserve(&self) -> Option<Self> {
        let place = self.places.try_acquire_arc()?;
        Some(Self { reserved: Some(Arc::new(place)), ..self.clone() })
    }

    /// The judge's identity.
    pub fn identity(&self) -> Identity {
        self.judge.identity()
    }

    /// What the queue holds and has done.
    pub fn stats(&self) -> QueueStats {
        self.queue.stats()
    }

    /// Judges one pair.
    ///
    /// # Errors
    ///
    /// Fails as the judge does. A panic in it is a fatal error.
    pub async fn judge(
        &self,
        input: Content,
        a: Content,
        b: Content,
    ) -> Result<Judgement, JudgeError> {
        self.judge_all(vec![[input, a, b]]).await.remove(0)
    }

    /// Judges each input with its two answers, as [`judge_all`](crate::judge_all) does.
    pub async fn judge_all(&self, pairs: Vec<[Content; 3]>) -> Vec<Result<Judgement, JudgeError>> {
        self.judged(pairs.into_iter().map(|pair| Item::Pair(pair.map(Arc::new))).collect()).await
    }

    /// Each candidate's share of a win, as [`reward::batch_rewards`] gives it.
    ///
    /// # Errors
    ///
    /// Fails where a group has a wrong size, or the judge can decide nothing more.
    pub async fn rewards(&self, groups: &[Group<'_>]) -> Result<Vec<Rewards>, RewardError> {
        groups.iter().try_for_each(Group::check)?;
        if let Some(pointwise) = self.judge.pointwise() {
            return reward::from_compared_scores(pointwise, groups, &self.scored(groups).await);
        }
        let mut items = Vec::new();
        for group in groups {
            let (input, answers) = shared_contents(group);
            let pair = |[a, b]: [usize; 2]| [&input, &answers[a], &answers[b]].map(Arc::clone);
            items.extend(group.orders().into_iter().map(pair).map(Item::Pair));
        }
        reward::from_judgements(groups, &self.judged(items).await)
    }

    /// Each candidate's own score, as [`reward::scores`] gives it. References are not used.
    ///
    /// # Errors
    ///
    /// Fails where the judge is not [pointwise](Judge::pointwise), or can score nothing more.
    pub async fn scores(&self, groups: &[Group<'_>]) -> Result<Vec<Rewards>, RewardError> {
        if self.judge.pointwise().is_none() {
            return Err(RewardError::NotPointwise(self.judge.identity().name));
        }
        let groups = Vec::from_iter(groups.iter().map(|group| group.against(None)));
        let mut results = self.scored(&groups).await.into_iter();
        let of_group = |group: &Group<'_>| reward::from_scores(results.by_ref().take(group.size()));
        groups.iter().map(of_group).collect()
    }

    async fn judged(&self, items: Vec<Item>) -> Vec<Result<Judgement, JudgeError>> {
        let judgement = |result| match result? {
            Output::Judged(judgement) => Ok(judgement),
            Output::Scored(_) => Err(JudgeError::fatal("a pair was given a score")),
        };
        self.submit(items).await.into_iter().map(judgement).collect()
    }

    /// The scores of each group's candidates, and then of any reference.
    async fn scored(&self, groups: &[Group<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
        let mut items = Vec::new();
        for (input, answers) in groups.iter().map(shared_contents) {
            items.extend(answers.into_iter().map(|one| Item::Answer([Arc::clone(&input), one])));
        }
        let scores = |result| match result? {
            Output::Scored(scores) => Ok(scores),
            Output::Judged(_) => Err(JudgeError::fatal("an answer was given a verdict")),
        };
        self.submit(items).await.into_iter().map(scores).collect()
    }

    async fn submit(&self, items: Vec<Item>) -> Vec<Result<Output, JudgeError>> {
        let _place = match &self.reserved {
            Some(_) => None,
            None => Some(self.places.acquire_arc().await),
        };
        self.queue.submit(self.client.clone(), items).await
    }
}

impl std::fmt::Debug for AsyncJudge {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("AsyncJudge").field("judge", &self.judge).finish_non_exhaustive()
    }
}

fn shared_contents(group: &Group<'_>) -> (Arc<Content>, Vec<Arc<Content>>) {
    (Arc::new(group.input().clone()), group.answers().cloned().map(Arc::new).collect())
}

/// Gives the judge a batch's pairs in one call, and its answers in another.
fn perform(judge: &dyn Judge, items: &[&Item]) -> Vec<Result<Output, JudgeError>> {
    let (mut pairs, mut submissions) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            Item::Pair([input, a, b]) => pairs.push(Pair::new(input, a, b)),
            Item::Answer([input, answer]) => submissions.push(Submission::new(input, answer)),
        }
    }
    let judged = if pairs.is_empty() { Vec::new() } else { judge.judge(&pairs) };
    let pointwise = judge.pointwise().filter(|_| !submissions.is_empty());
    let scored = pointwise.map(|judge| judge.score_each(&submissions)).unwrap_or_default();

    let mut judged = JudgeError::one_each(judged, pairs.len()).into_iter();
    let mut scored = JudgeError::one_each(scored, submissions.len()).into_iter();
    let result_of = |item: &&Item| match item {
        Item::Pair(_) => Some(judged.next()?.map(Output::Judged)),
        Item::Answer(_) => Some(scored.next()?.map(Output::Scored)),
    };
    items.iter().filter_map(result_of).collect()
}
