use serde::Serialize;

/// Whose verdicts to read from a run, which can hold its judge's and people's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Decider {
    /// The run's `verdicts.json`.
    Judge,
    /// The votes cast on its voting page.
    People,
}

impl Decider {
    /// Both.
    pub const ALL: &[Self] = &[Self::Judge, Self::People];

    /// Its name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Judge => "judge",
            Self::People => "people",
        }
    }
}
