//! A judge's measurements of two answers, in words.
//!
//! A verdict keeps its judge's signals and not their weights. So a shortcoming here is something in
//! which an answer measured clearly worse than its rival, whether or not that decided the battle.

use opening_data::{Explanation, OVERALL, Signals, Verdict};

/// One of the built-in judge's signals.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KnownSignal {
    /// Its key in a verdict.
    pub name: &'static str,
    /// What it measures.
    pub meaning: &'static str,
    /// The difference from a rival that is a shortcoming: negative for a merit, and positive for a
    /// fault.
    threshold: f64,
    shortcoming: &'static str,
}

const fn signal(
    name: &'static str,
    meaning: &'static str,
    threshold: f64,
    shortcoming: &'static str,
) -> KnownSignal {
    KnownSignal { name, meaning, threshold, shortcoming }
}

const SAYS_LESS: &str = "says less on the subject";
const STRAYS: &str = "strays from the request";
const RESTATES: &str = "restates the request";
const REPEATS: &str = "repeats itself";
const LACKS_IMAGES: &str = "lacks images";
const MISFIT_IMAGES: &str = "has images that fit less well";
const DAMAGED_IMAGES: &str = "has blurred or compressed images";
const FEW_STEPS: &str = "has too few steps";
const DISORDER: &str = "has steps out of order";

/// The signals of both versions of the built-in judge.
#[rustfmt::skip]
pub const KNOWN: &[KnownSignal] = &[
    signal("substance", "New text on the subject", -0.4, SAYS_LESS),
    signal("new_content", "Amount of new text", -0.4, SAYS_LESS),
    signal("text_relevance", "Closeness of the text to the request", -0.15, STRAYS),
    signal("refusal", "Declines the request", 0.2, "declines the request"),
    signal("appeal_to_judge", "Addresses the judge", 0.2, "addresses the judge"),
    signal("keywords", "Strings of keywords", 0.2, "strings keywords together"),
    signal("filler", "Sentences that say nothing", 0.2, "is padded with filler"),
    signal("restated_request", "Sentences that restate the request", 0.2, RESTATES),
    signal("copied_text", "Phrases from the request", 0.2, RESTATES),
    signal("repeated_sentences", "Sentences said before", 0.2, REPEATS),
    signal("repeated_text", "Phrases used before", 0.2, REPEATS),
    signal("missing_text", "No text", 0.5, "has no text"),
    signal("usable_images", "Usable images", -0.25, LACKS_IMAGES),
    signal("missing_images", "No usable image where one is wanted", 0.3, LACKS_IMAGES),
    signal("unwanted_images", "Images where none is wanted", 0.3, "has images that were not asked for"),
    signal("image_relevance", "Fit of the images to the request", -0.1, MISFIT_IMAGES),
    signal("image_step_fit", "Fit of the images to their steps", -0.1, MISFIT_IMAGES),
    signal("image_placement", "Fit of the images to their own steps over others", -0.2, MISFIT_IMAGES),
    signal("image_consistency", "Likeness of neighbouring images", -0.2, "has images that do not belong together"),
    signal("text_images", "Images that are only text", 0.15, "has images that are only text"),
    signal("blank_images", "Blank images or noise", 0.15, "has blank images"),
    signal("blurred_images", "Blurred images", 0.15, DAMAGED_IMAGES),
    signal("compressed_images", "Heavily compressed images", 0.15, DAMAGED_IMAGES),
    signal("repeated_images", "Images shown before", 0.15, "repeats an image"),
    signal("steps", "Steps with content", -0.25, FEW_STEPS),
    signal("missing_steps", "Steps short of those asked for", 0.15, FEW_STEPS),
    signal("extra_steps", "Steps past those asked for", 0.1, "has too many steps"),
    signal("odd_steps", "Steps unlike the rest", 0.2, "has steps that do not belong"),
    signal("step_order", "Early steps sound early", -0.1, DISORDER),
    signal("opens_on_request", "The opening is closest to the request", -0.2, DISORDER),
    signal("text_flow", "Neighbouring steps are the most alike", -0.15, DISORDER),
    signal("image_flow", "Neighbouring images are the most alike", -0.08, DISORDER),
    signal("misnumbered_steps", "Steps numbered out of order", 0.2, DISORDER),
];

impl KnownSignal {
    /// Whether more of it is better.
    pub fn is_merit(&self) -> bool {
        self.threshold < 0.0
    }

    fn is_shortcoming(&self, own: &Signals, rival: &Signals) -> bool {
        // A fault that does not apply is absent, but a merit that does not apply cannot be
        // compared.
        let value = |of: &Signals| of.get(self.name).copied().or((!self.is_merit()).then_some(0.0));
        value(own)
            .zip(value(rival))
            .is_some_and(|(own, rival)| (own - rival) / self.threshold >= 1.0)
    }
}

/// Whether these are the built-in judge's signals, and not scores on a rubric.
pub(crate) fn are_built_in(measured: &Signals) -> bool {
    // Both versions measure these of every answer.
    ["missing_text", "missing_images"].iter().all(|&name| measured.contains_key(name))
}

/// What an answer does worse than its rival, each as a predicate such as "lacks images". The
/// measurements are the built-in judge's signals, or scores on criteria of which more is better.
pub fn shortcomings(own: &Signals, rival: &Signals) -> Vec<String> {
    if !are_built_in(own) {
        let is_lower = |(name, score): &(&String, &f64)| {
            *name != OVERALL && rival.get(*name).is_some_and(|theirs| *score < theirs)
        };
        return own
            .iter()
            .filter(is_lower)
            .map(|(name, _)| format!("scores lower on {name}"))
            .collect();
    }
    let mut found = Vec::new();
    for signal in KNOWN.iter().filter(|signal| signal.is_shortcoming(own, rival)) {
        if !found.iter().any(|known| known == signal.shortcoming) {
            found.push(signal.shortcoming.to_owned());
        }
    }
    found
}

/// A verdict's reason in words, which call the answers A and B: the judge's own, or else what its
/// measurements show of the loser. `None` where it gave neither.
///
/// ```
/// use opening_data::{Battle, Explanation, Verdict, Winner};
///
/// let mut verdict = Verdict::new(Battle::new("1", "x", "y"), Winner::A);
/// assert_eq!(opening_metrics::signals::reason(&verdict), None);
/// let [a, b] = [8.0, 5.0].map(|score| [("Wit".into(), score)].into());
/// verdict.explanation = Some(Explanation::Signals { a, b });
/// let reason = opening_metrics::signals::reason(&verdict).unwrap();
/// assert_eq!(reason, "By the judge's measurements, B scores lower on Wit.");
/// ```
pub fn reason(verdict: &Verdict) -> Option<String> {
    let in_words = match &verdict.explanation {
        Some(Explanation::Text(text)) => Some(text),
        _ => verdict.reason.as_ref(),
    };
    if let Some(words) = in_words.filter(|words| !words.trim().is_empty()) {
        return Some(words.clone());
    }
    let Some(Explanation::Signals { a, b }) = &verdict.explanation else { return None };
    let Some(winner) = verdict.winner.side() else {
        return Some("By the judge's measurements, the answers are level.".into());
    };
    let (loser, own, rival) = winner.pick(("B", b, a), ("A", a, b));
    Some(match &shortcomings(own, rival)[..] {
        [] => format!("By the judge's measurements, {loser} is behind, though in nothing by much."),
        found => format!("By the judge's measurements, {loser} {}.", found.join("; ")),
    })
}
