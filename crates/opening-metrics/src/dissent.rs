use opening_data::Verdict;
use serde::Serialize;

/// How often a judge that gives several opinions on a battle contradicted itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dissent {
    /// The verdicts that were judged in both orders.
    pub in_both_orders: usize,
    /// Those whose two orders took opposite sides.
    pub flipped: usize,
    /// The verdicts that a panel gave.
    pub by_panel: usize,
    /// Those on which its members took opposite sides.
    pub split: usize,
}

impl Dissent {
    /// Counts the flips and splits among some verdicts.
    pub fn of<'a>(verdicts: impl IntoIterator<Item = &'a Verdict>) -> Self {
        let mut dissent = Self::default();
        verdicts.into_iter().for_each(|verdict| dissent.add(verdict));
        dissent
    }

    pub(crate) fn add(&mut self, verdict: &Verdict) {
        self.in_both_orders += usize::from(verdict.flipped.is_some());
        self.flipped += usize::from(verdict.flipped == Some(true));
        self.by_panel += usize::from(verdict.split.is_some());
        self.split += usize::from(verdict.split == Some(true));
    }

    /// Whether no verdict was judged in both orders or by a panel.
    pub fn is_empty(&self) -> bool {
        self.in_both_orders + self.by_panel == 0
    }

    /// The shares in words, a line each.
    pub fn notes(&self) -> Vec<String> {
        let shares = [
            (
                "Verdicts that flipped with the order, and so are ties",
                self.flipped,
                self.in_both_orders,
            ),
            (
                "Verdicts on which the panel's members took opposite sides",
                self.split,
                self.by_panel,
            ),
        ];
        let note = |(what, count, of): (&str, usize, usize)| {
            let percent = 100.0 * count as f64 / of as f64;
            (of > 0).then(|| format!("{what}: {count} of {of} ({percent:.1}%)"))
        };
        shares.into_iter().filter_map(note).collect()
    }
}
