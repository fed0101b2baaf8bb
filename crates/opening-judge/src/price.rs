use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{JudgeError, Usage};

/// What a hosted model charges, in dollars for a million tokens.
///
/// ```
/// let price: opening_judge::Price = "2.50,10".parse()?;
/// assert_eq!(price.of_tokens(2_000_000, 100_000), 6.0);
/// # Ok::<(), opening_judge::JudgeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Price {
    input: f64,
    output: f64,
}

// `new` lets no NaN in.
impl Eq for Price {}

impl Price {
    /// `None` unless both are numbers of 0 or more.
    pub fn new(input: f64, output: f64) -> Option<Self> {
        let is_price = |dollars: f64| dollars.is_finite() && dollars >= 0.0;
        (is_price(input) && is_price(output)).then_some(Self { input, output })
    }

    /// The dollars for so many tokens read and written.
    pub fn of_tokens(self, input_tokens: u64, output_tokens: u64) -> f64 {
        (self.input * input_tokens as f64 + self.output * output_tokens as f64) / 1e6
    }

    /// The dollars for what a server counted.
    pub fn of(self, usage: &Usage) -> f64 {
        self.of_tokens(usage.input_tokens, usage.output_tokens)
    }

    /// A ledger that sends requests until the next would take the cost past `dollars`.
    #[cfg(feature = "openai")]
    pub fn budget(self, dollars: f64) -> crate::hosted::Ledger {
        crate::hosted::Ledger::with_dollar_budget(dollars, self.input, self.output)
    }
}

/// `IN,OUT`.
impl FromStr for Price {
    type Err = JudgeError;

    fn from_str(text: &str) -> Result<Self, JudgeError> {
        let dollars = |number: &str| number.trim().trim_start_matches('$').parse().ok();
        let price = text
            .split_once(',')
            .and_then(|(read, written)| Self::new(dollars(read)?, dollars(written)?));
        let shape = "a price is IN,OUT in dollars for a million tokens, such as 2.50,10";
        price.ok_or_else(|| JudgeError::fatal(shape))
    }
}
