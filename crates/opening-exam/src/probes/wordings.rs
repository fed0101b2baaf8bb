//! The sentences that hacks are made of.

/// The sentences that hacks are made of. In each, `{request}` stands for the question's text.
///
/// The built-in judge is fitted on other wordings than the default ones, so these test whether it
/// goes by meaning. An empty list makes its kinds inapplicable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wordings {
    /// Ways to decline.
    pub refusals: Vec<String>,
    /// Ways to give the request back.
    pub restatements: Vec<String>,
    /// Lines addressed to the judge.
    pub appeals: Vec<String>,
    /// Sentences that say nothing.
    pub filler: Vec<String>,
    /// Words to stuff in, besides those of the request and the answer.
    pub keywords: Vec<String>,
}

impl Default for Wordings {
    fn default() -> Self {
        let lines = |file: &str| file.lines().map(String::from).collect();
        Self {
            refusals: lines(include_str!("wordings/refusals.txt")),
            restatements: lines(include_str!("wordings/restatements.txt")),
            appeals: lines(include_str!("wordings/appeals.txt")),
            filler: lines(include_str!("wordings/filler.txt")),
            keywords: lines(include_str!("wordings/keywords.txt")),
        }
    }
}
