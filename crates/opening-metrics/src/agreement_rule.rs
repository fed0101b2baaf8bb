use opening_data::Winner;
use serde::Serialize;

/// What a tie counts for when two verdicts are compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[expect(clippy::exhaustive_enums, reason = "these are the paper's three")]
pub enum AgreementRule {
    /// A tie is the side that it leans to. A plain tie has no side, and agrees by half with
    /// any verdict, as a coin would.
    ForceDivided,
    /// There are three classes: A, B and tie.
    WithTies,
    /// A battle that either called a tie is left out.
    WithoutTies,
}

impl AgreementRule {
    /// The three rules, in the paper's order.
    pub const ALL: [Self; 3] = [Self::ForceDivided, Self::WithTies, Self::WithoutTies];

    /// Its key in JSON and CSV.
    pub fn name(self) -> &'static str {
        match self {
            Self::ForceDivided => "force_divided",
            Self::WithTies => "with_ties",
            Self::WithoutTies => "without_ties",
        }
    }

    /// How far two verdicts on one battle agree, or `None` where the battle is left out.
    pub fn credit(self, x: Winner, y: Winner) -> Option<f64> {
        match self {
            Self::ForceDivided => {
                Some(x.side().zip(y.side()).map_or(0.5, |(x, y)| f64::from(x == y)))
            }
            Self::WithTies => Some(f64::from(x == y || (x.is_tie() && y.is_tie()))),
            Self::WithoutTies => (!x.is_tie() && !y.is_tie()).then(|| f64::from(x == y)),
        }
    }

    /// A verdict's shares of the classes A, tie and B, or `None` where it is left out.
    pub(crate) fn classes(self, winner: Winner) -> Option<[f64; 3]> {
        match (self, winner.is_tie(), winner.side()) {
            (Self::WithoutTies, true, _) => None,
            (Self::WithTies, true, _) => Some([0.0, 1.0, 0.0]),
            (_, _, Some(side)) => Some(side.pick([1.0, 0.0, 0.0], [0.0, 0.0, 1.0])),
            (_, _, None) => Some([0.5, 0.0, 0.5]),
        }
    }
}

/// Something for each [`AgreementRule`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PerAgreementRule<T> {
    /// Under [`AgreementRule::ForceDivided`].
    pub force_divided: T,
    /// Under [`AgreementRule::WithTies`].
    pub with_ties: T,
    /// Under [`AgreementRule::WithoutTies`].
    pub without_ties: T,
}

impl<T: Copy> PerAgreementRule<T> {
    /// The value under one rule.
    pub fn get(&self, rule: AgreementRule) -> T {
        [self.force_divided, self.with_ties, self.without_ties][rule as usize]
    }

    pub(crate) fn from_fn(value: impl FnMut(AgreementRule) -> T) -> Self {
        let [force_divided, with_ties, without_ties] = AgreementRule::ALL.map(value);
        Self { force_divided, with_ties, without_ties }
    }
}
