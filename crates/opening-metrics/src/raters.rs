//! How well several raters agree on the same battles.

use std::collections::BTreeMap;

use opening_data::{Verdict, Winner};
use serde::Serialize;

use crate::ballot::{Ballots, Count};
use crate::comparison::pairs;
use crate::confusion::{CELLS, Confusion, cell, dot, kappa};
use crate::names::Names;
use crate::uncertainty::{SampleBuilder, ratio};
use crate::{Agreement, AgreementRule, Bootstrap, Estimate, Interval, PerAgreementRule, Warning};

/// Two raters' κ counts from this many shared battles, or from the most that any two share.
const SHARED_BATTLES: usize = 10;

/// The agreement among raters. A coefficient is `None` where no battle has two raters, or where
/// every vote is of one class.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RaterAgreement {
    /// The votes counted.
    pub votes: usize,
    /// The battles that they are on.
    pub battles: usize,
    /// The battles with at least two raters. The coefficients rest on these.
    pub battles_with_several: usize,
    /// Further votes by one rater on one battle. They count through that rater's majority.
    pub repeated_votes: usize,
    /// Always 0: votes on two answers of one model count like any others.
    pub self_battles: usize,
    /// Forfeits, which are left out because nobody judged them.
    pub forfeits: usize,
    /// The classes that the coefficients use.
    pub rule: AgreementRule,
    /// The coefficients.
    #[serde(flatten)]
    pub coefficients: Coefficients<Option<f64>>,
    /// Their intervals.
    pub interval: Coefficients<Option<Interval>>,
    /// Each named rater against the rest, in name order.
    pub raters: Vec<RaterStanding>,
    /// The pairs of raters behind [`Coefficients::cohen_kappa`].
    pub pairs: Vec<RaterPair>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

/// Something for each measure of agreement among raters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coefficients<T> {
    /// The chance that two raters of one battle agree.
    pub agreement: T,
    /// Cohen's κ of two raters, or its mean over pairs, weighted by their shared battles.
    pub cohen_kappa: T,
    /// Fleiss' κ. Battles weigh the same, however many raters they have.
    pub fleiss_kappa: T,
    /// Krippendorff's α for nominal data.
    pub krippendorff_alpha: T,
}

impl<T> From<[T; 4]> for Coefficients<T> {
    fn from([agreement, cohen_kappa, fleiss_kappa, krippendorff_alpha]: [T; 4]) -> Self {
        Self { agreement, cohen_kappa, fleiss_kappa, krippendorff_alpha }
    }
}

/// One rater against the majority of the others on each battle.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RaterStanding {
    /// The rater's id.
    pub name: String,
    /// The battles that the rater voted on.
    pub votes: usize,
    /// The agreement with the others.
    pub agreement: Agreement,
    /// Cohen's κ with the others.
    pub kappa: PerAgreementRule<Estimate>,
}

/// Two raters on the battles that they share.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RaterPair {
    /// Their ids.
    pub raters: [String; 2],
    /// The battles that both voted on.
    pub battles: usize,
    /// Their Cohen's κ.
    pub cohen_kappa: Option<f64>,
}

/// A battle's instance, and each rater's vote on it.
type Voted<'a> = (&'a str, Vec<(Option<&'a str>, Winner)>);

/// Measures the agreement among the raters named in [`Verdict::judge`]. A vote that names none
/// is taken as another rater's. [`AgreementRule::WithTies`] gives the usual three classes.
pub fn rater_agreement(
    votes: &[Verdict],
    rule: AgreementRule,
    bootstrap: &Bootstrap,
) -> RaterAgreement {
    let ballots = Ballots::opinions(votes, &Names::of(votes));
    let all: Vec<Voted<'_>> =
        ballots.by_battle.values().map(|ballot| (ballot.cluster(), ballot.by_rater())).collect();
    let several: Vec<&Voted<'_>> = all.iter().filter(|(_, votes)| votes.len() > 1).collect();

    let mut shared: BTreeMap<[&str; 2], usize> = BTreeMap::new();
    for (raters, _) in several.iter().flat_map(|(_, votes)| named_pairs(votes)) {
        *shared.entry(raters).or_default() += 1;
    }
    let enough = shared.values().copied().max().unwrap_or(0).min(SHARED_BATTLES);
    let shared: Vec<_> = shared.into_iter().filter(|&(_, battles)| battles >= enough).collect();

    let mut sample = SampleBuilder::default();
    for (instance, votes) in &several {
        let of_pairs = named_pairs(votes).filter_map(|(raters, cell)| {
            let pair = shared.binary_search_by_key(&raters, |pair| pair.0).ok()?;
            Some((SUMS + pair * CELLS + cell, 1.0))
        });
        sample.add(instance, sums(votes, rule).into_iter().enumerate().chain(of_pairs));
    }
    let sample = sample.finish(SUMS + shared.len() * CELLS);
    let [agreement, rest @ ..] = bootstrap.run_each(&sample, |sums| coefficients(sums, rule));
    let [cohen, fleiss, alpha] = rest.map(|series| series.coefficient(several.len()));
    let found =
        [agreement.of_battles(several.len(), sample.instances).rate(), cohen, fleiss, alpha];

    let pair = |(&(raters, battles), counts): (&([&str; 2], usize), &[f64])| RaterPair {
        raters: raters.map(Into::into),
        battles,
        cohen_kappa: kappa(counts, rule),
    };
    let warnings = [
        several.is_empty().then_some(Warning::NoSecondRater),
        Warning::few_instances(sample.instances),
        Warning::matched_by_models(ballots.without_instance),
    ];
    RaterAgreement {
        votes: ballots.votes,
        battles: all.len(),
        battles_with_several: several.len(),
        repeated_votes: ballots.votes - all.iter().map(|(_, votes)| votes.len()).sum::<usize>(),
        self_battles: 0,
        forfeits: ballots.left_out,
        rule,
        coefficients: found.map(|estimate| estimate.value).into(),
        interval: found.map(|estimate| estimate.interval).into(),
        raters: each_against_the_rest(&all, bootstrap),
        pairs: shared.iter().zip(sample.totals()[SUMS..].chunks(CELLS)).map(pair).collect(),
        warnings: warnings.into_iter().flatten().collect(),
    }
}

/// Every two named raters of a battle, and the cell of their two votes.
fn named_pairs<'a>(
    votes: &[(Option<&'a str>, Winner)],
) -> impl Iterator<Item = ([&'a str; 2], usize)> {
    // Unnamed votes are sorted first.
    let named = &votes[votes.partition_point(|(rater, _)| rater.is_none())..];
    pairs(named).filter_map(|((first, first_vote), (second, second_vote))| {
        Some(([first?, second?], cell(first_vote, second_vote)))
    })
}

const SUMS: usize = 8;

/// What a battle adds to α, then to Fleiss' κ: its agreement and its three classes, weighted by
/// its votes for the one and by 1 for the other.
fn sums(votes: &[(Option<&str>, Winner)], rule: AgreementRule) -> [f64; SUMS] {
    let (mut classes, mut with_themselves) = ([0.0; 3], 0.0);
    for vote in votes.iter().filter_map(|&(_, winner)| rule.classes(winner)) {
        classes = std::array::from_fn(|class| classes[class] + vote[class]);
        with_themselves += dot(vote, vote);
    }
    let count: f64 = classes.iter().sum();
    let Some(agreed) = ratio(dot(classes, classes) - with_themselves, count - 1.0) else {
        return [0.0; SUMS];
    };
    let [a, tie, b] = classes;
    [agreed, a, tie, b, agreed / count, a / count, tie / count, b / count]
}

/// In the order of [`Coefficients`].
fn coefficients(totals: &[f64], rule: AgreementRule) -> [Option<f64>; 4] {
    // Each half of the sums is the agreement, then the votes in each class. Their squares give the
    // agreement that chance would.
    let half = |start: usize| {
        let classes = [totals[start + 1], totals[start + 2], totals[start + 3]];
        (totals[start], classes.iter().sum::<f64>(), dot(classes, classes))
    };
    let (agreed, votes, by_chance) = half(0);
    let disagreement_over_chance =
        ratio((votes - 1.0) * (votes - agreed), votes * votes - by_chance);
    let alpha = disagreement_over_chance.map(|disagreement| 1.0 - disagreement);

    let (mean_agreed, battles, by_chance) = half(SUMS / 2);
    let fleiss = ratio(mean_agreed * battles - by_chance, battles * battles - by_chance);

    let (mut weighted, mut shared) = (0.0, 0.0);
    for counts in totals[SUMS..].chunks(CELLS) {
        if let Some(kappa) = kappa(counts, rule) {
            let battles: f64 = counts.iter().sum();
            weighted += kappa * battles;
            shared += battles;
        }
    }
    let agreement = ratio(mean_agreed, battles).map(|share| share.min(1.0));
    let mean_cohen = ratio(weighted, shared);
    [agreement, mean_cohen, fleiss, alpha]
}

fn each_against_the_rest(battles: &[Voted<'_>], bootstrap: &Bootstrap) -> Vec<RaterStanding> {
    let mut raters: BTreeMap<&str, (usize, Vec<_>)> = BTreeMap::new();
    for (instance, votes) in battles {
        let all = Count::of(votes.iter().map(|vote| vote.1));
        for &(name, winner) in votes {
            let Some(name) = name else { continue };
            let (count, compared) = raters.entry(name).or_default();
            *count += 1;
            if votes.len() > 1 {
                compared.push((*instance, all.without(winner).majority(), winner));
            }
        }
    }
    let rater = |(name, (votes, compared)): (&str, _)| {
        let confusion = Confusion::of(compared);
        let agreement = confusion.agreement(bootstrap);
        let kappa = confusion.kappa(bootstrap);
        RaterStanding { name: name.into(), votes, agreement, kappa }
    };
    raters.into_iter().map(rater).collect()
}
