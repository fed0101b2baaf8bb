//! Judges that see only the text or only the images of the answers.

use opening_data::{Content, Step};

use crate::wrapping::{pointwise_of, score_each};
use crate::{
    AnswerScores, Capacity, Identity, Judge, JudgeError, Judgement, Pair, Pointwise, Submission,
};

/// The part of the answers that a judge is shown. The input stays whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Only {
    /// `text`, as [`TextOnly`] shows.
    Text,
    /// `images`, as [`ImagesOnly`] shows.
    Images,
}

impl std::str::FromStr for Only {
    type Err = JudgeError;

    fn from_str(name: &str) -> Result<Self, JudgeError> {
        let known = [Self::Text, Self::Images];
        let found = known.into_iter().find(|only| only.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| JudgeError::fatal(format!("{name:?} is none of text, images")))
    }
}

impl Only {
    fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Images => "images",
        }
    }

    fn visible(self, answer: &Content) -> Content {
        let visible = |step: &Step| match self {
            Self::Text => Step::new(step.plain_text(), None),
            Self::Images => Step::new("", step.image.clone()),
        };
        let steps = answer.steps.iter().map(visible);
        steps.filter(|step| !step.text.is_empty() || step.image.is_some()).collect()
    }

    fn judge(self, judge: &dyn Judge, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
        let answers = pairs.iter().map(|pair| [pair.a, pair.b].map(|answer| self.visible(answer)));
        let answers = Vec::from_iter(answers);
        let pairs = pairs.iter().zip(&answers).map(|(pair, [a, b])| Pair::new(pair.input, a, b));
        judge.judge(&Vec::from_iter(pairs))
    }

    fn score(
        self,
        judge: &dyn Judge,
        submissions: &[Submission<'_>],
    ) -> Vec<Result<AnswerScores, JudgeError>> {
        let answers = Vec::from_iter(submissions.iter().map(|one| self.visible(one.answer)));
        let shown =
            submissions.iter().zip(&answers).map(|(&one, answer)| Submission { answer, ..one });
        score_each(judge, &Vec::from_iter(shown))
    }
}

macro_rules! view {
    ($(#[$doc:meta])* $name:ident, $only:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug)]
        pub struct $name<J>(J);

        impl<J: Judge> $name<J> {
            /// Wraps a judge.
            pub fn new(judge: J) -> Self {
                Self(judge)
            }
        }

        impl<J: Judge> Judge for $name<J> {
            fn identity(&self) -> Identity {
                self.0.identity().wrapped(&format!("{} only", $only.name()))
            }

            fn judge(&self, pairs: &[Pair<'_>]) -> Vec<Result<Judgement, JudgeError>> {
                $only.judge(&self.0, pairs)
            }

            fn revision(&self, pair: Pair<'_>) -> u32 {
                let [a, b] = [pair.a, pair.b].map(|answer| $only.visible(answer));
                self.0.revision(Pair::new(pair.input, &a, &b))
            }

            fn review(
                &self,
                pair: Pair<'_>,
                stored: Result<Judgement, JudgeError>,
            ) -> Option<Result<Judgement, JudgeError>> {
                let [a, b] = [pair.a, pair.b].map(|answer| $only.visible(answer));
                self.0.review(Pair::new(pair.input, &a, &b), stored)
            }

            fn capacity(&self) -> Capacity {
                self.0.capacity()
            }

            fn pointwise(&self) -> Option<&dyn Pointwise> {
                self.0.pointwise().and(Some(self))
            }
        }

        impl<J: Judge> Pointwise for $name<J> {
            fn score_each(&self, submissions: &[Submission<'_>]) -> Vec<Result<AnswerScores, JudgeError>> {
                $only.score(&self.0, submissions)
            }

            fn compare_scores(&self, a: &AnswerScores, b: &AnswerScores) -> Result<Judgement, JudgeError> {
                pointwise_of(&self.0)?.compare_scores(a, b)
            }
        }
    };
}

view! {
    /// Shows a judge the answers without their images. The input stays whole.
    TextOnly, Only::Text
}

view! {
    /// Shows a judge the answers without their text. The input stays whole.
    ImagesOnly, Only::Images
}
