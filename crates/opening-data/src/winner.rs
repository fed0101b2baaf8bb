use std::fmt;

use serde::{Deserialize, Serialize};

/// One of a battle's two sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(clippy::exhaustive_enums, reason = "a battle has two sides")]
pub enum Side {
    /// Shown first.
    A,
    /// Shown second.
    B,
}

impl Side {
    /// Both sides, in order.
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// The opposite side.
    #[must_use]
    pub fn other(self) -> Self {
        self.pick(Self::B, Self::A)
    }

    /// Whichever of the two values belongs to this side.
    pub fn pick<T>(self, a: T, b: T) -> T {
        match self {
            Self::A => a,
            Self::B => b,
        }
    }
}

/// How a battle ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(clippy::exhaustive_enums, reason = "every figure is defined on these five")]
pub enum Winner {
    /// A is better.
    A,
    /// A tie that leans to A.
    #[serde(rename = "Tie(A)")]
    TieA,
    /// A tie that leans nowhere.
    Tie,
    /// A tie that leans to B.
    #[serde(rename = "Tie(B)")]
    TieB,
    /// B is better.
    B,
}

impl Winner {
    /// Every outcome, from A's best to B's best.
    pub const ALL: [Self; 5] = [Self::A, Self::TieA, Self::Tie, Self::TieB, Self::B];

    /// Reads a label, ignoring letter case and spaces.
    ///
    /// ```
    /// use opening_data::Winner;
    ///
    /// assert_eq!(Winner::from_label("tie (a)"), Some(Winner::TieA));
    /// assert_eq!(Winner::from_label("neither"), None);
    /// ```
    pub fn from_label(label: &str) -> Option<Self> {
        let label: String = label.split_whitespace().collect();
        Self::ALL.into_iter().find(|winner| winner.label().eq_ignore_ascii_case(&label))
    }

    /// The label in files.
    pub fn label(self) -> &'static str {
        match self {
            Self::A => "A",
            Self::TieA => "Tie(A)",
            Self::Tie => "Tie",
            Self::TieB => "Tie(B)",
            Self::B => "B",
        }
    }

    /// Whether it is a tie, leaning or plain.
    pub fn is_tie(self) -> bool {
        !matches!(self, Self::A | Self::B)
    }

    /// The side that won or that the tie leans to.
    pub fn side(self) -> Option<Side> {
        match self {
            Self::A | Self::TieA => Some(Side::A),
            Self::Tie => None,
            Self::TieB | Self::B => Some(Side::B),
        }
    }

    /// The same outcome with the sides exchanged.
    #[must_use]
    pub fn swapped(self) -> Self {
        Self::ALL[Self::ALL.len() - 1 - self as usize]
    }
}

impl fmt::Display for Winner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.label())
    }
}
