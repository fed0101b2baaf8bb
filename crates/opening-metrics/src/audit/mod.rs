//! Judges held against people.

mod baseline;
mod bias;
mod calibration;

use opening_data::{AnswerSizes, Benchmark, Verdict, task_of};
use serde::Serialize;

pub use self::bias::{Bias, ModelBias};
pub use self::calibration::{Calibration, CalibrationBin};
use crate::ballot::Ballots;
use crate::breakdown::split;
use crate::comparison::pairs;
use crate::confusion::Confusion;
use crate::matching::{Matched, Matching, match_battles};
use crate::names::Names;
use crate::titles::Titles;
use crate::uncertainty::adjust;
use crate::{Agreement, AgreementRule, Bootstrap, Correlation, Difference, Error, Estimate};
use crate::{PerAgreementRule, Rate, Unmatched, Warning, correlation, mcnemar};

/// What [`audit`] may know besides the verdicts.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct AuditOptions<'a> {
    /// For the topics. Without it, they come from MMSSDDD ids and have no names.
    pub benchmark: Option<&'a Benchmark>,
    /// For the bias to length and to images.
    pub sizes: Option<&'a AnswerSizes>,
}

/// Some judges, each held against people and against the others.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// In the order given.
    pub judges: Vec<JudgeAudit>,
    /// Every two judges.
    pub comparisons: Vec<JudgeComparison>,
}

/// One judge against people, on the battles that both decide.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JudgeAudit {
    /// The judge.
    pub name: String,
    /// The battles that both decide.
    pub battles: usize,
    /// The instances that they are on.
    pub instances: usize,
    /// How often they agree.
    pub agreement: Agreement,
    /// Cohen's κ, with the models on the sides that people saw.
    pub kappa: PerAgreementRule<Estimate>,
    /// Battles by people's verdict, then by the judge's, each in the order of
    /// [`Winner::ALL`](opening_data::Winner::ALL).
    pub confusion: [[usize; 5]; 5],
    /// The force-divided agreement of a guess from the two models' names, cross-validated.
    pub names_alone: Rate,
    /// The agreement per topic.
    pub topics: Vec<TopicAgreement>,
    /// The battles whose topic is unknown.
    pub unplaced: usize,
    /// For the answer shown first.
    pub side_bias: Bias,
    /// For the answer with more characters; `None` without the answers' sizes, or with those of a
    /// few battles only.
    pub length_bias: Option<Bias>,
    /// For the answer with more images; `None` likewise.
    pub image_bias: Option<Bias>,
    /// The model that the judge favours most comes first.
    pub models: Vec<ModelBias>,
    /// Between the models' force-divided win rates by people and by the judge.
    pub correlation: Correlation,
    /// `None` where the judge gives no probabilities.
    pub calibration: Option<Calibration>,
    /// What could not be compared. People are the reference.
    pub left_out: Unmatched,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

/// The agreement within one topic.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TopicAgreement {
    /// The topic's id.
    pub id: String,
    /// Its name, where a benchmark was given.
    pub name: Option<String>,
    /// The agreement.
    pub agreement: Agreement,
}

/// Whether one judge agrees with people more than another, force divided.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct JudgeComparison {
    /// One judge.
    pub first: String,
    /// The other.
    pub second: String,
    /// The battles that people and both judges decide.
    pub battles: usize,
    /// Those on which the first comes closer to people.
    pub only_first: usize,
    /// Those on which the second does.
    pub only_second: usize,
    /// The first's agreement less the second's, tested over instances.
    pub difference: Difference,
    /// McNemar's exact test, which takes battles as independent; `None` over no battles.
    pub mcnemar_p: Option<f64>,
    /// The same after Holm's correction.
    pub mcnemar_p_adjusted: Option<f64>,
}

/// Audits each `(name, verdicts)` against people's votes. Several votes on a battle count as
/// their majority. A judge that shares no battle with people is an error.
///
/// ```
/// use opening_data::{Battle, Verdict, Winner};
/// use opening_metrics::{AuditOptions, Bootstrap, audit};
///
/// let vote = |id, winner| Verdict::new(Battle::new(id, "x", "y"), winner);
/// let people = [vote("1", Winner::A), vote("2", Winner::B)];
/// let judge = [vote("1", Winner::A), vote("2", Winner::A)];
/// let found = audit(&people, &[("first", &judge)], &AuditOptions::default(), &Bootstrap::default())?;
/// assert_eq!(found.judges[0].side_bias.judge.value, Some(1.0));
/// assert_eq!(found.judges[0].kappa.force_divided.value, Some(0.0));
/// # Ok::<(), opening_metrics::Error>(())
/// ```
///
/// # Errors
///
/// Fails where a judge shares no battle with people, or there are too many models.
pub fn audit(
    people: &[Verdict],
    judges: &[(&str, &[Verdict])],
    options: &AuditOptions<'_>,
    bootstrap: &Bootstrap,
) -> Result<Audit, Error> {
    let names = Names::of(people.iter().chain(judges.iter().flat_map(|&(_, verdicts)| verdicts)));
    names.within_limit()?;
    let people = Ballots::opinions(people, &names);
    let ballots: Vec<_> =
        judges.iter().map(|(_, verdicts)| Ballots::opinions(verdicts, &names)).collect();
    let matchings: Vec<_> = ballots.iter().map(|judge| match_battles(&people, judge)).collect();
    let named: Vec<_> = judges.iter().map(|&(name, _)| name).zip(&matchings).collect();

    let one = |&(name, matching)| audit_one(name, matching, &names, options, bootstrap);
    let judges = named.iter().map(one).collect::<Result<_, _>>()?;
    let mut comparisons: Vec<_> = pairs(&named).map(|(x, y)| compare(x, y, bootstrap)).collect();
    adjust(comparisons.iter_mut().map(|pair| &mut pair.difference.p_adjusted));
    adjust(comparisons.iter_mut().map(|pair| &mut pair.mcnemar_p_adjusted));
    Ok(Audit { judges, comparisons })
}

fn confusion<'a>(battles: impl IntoIterator<Item = &'a Matched<'a>>) -> Confusion {
    Confusion::of(battles.into_iter().map(|both| (both.instance, both.reference, both.candidate)))
}

fn audit_one(
    name: &str,
    matching: &Matching<'_>,
    names: &Names<'_>,
    options: &AuditOptions<'_>,
    bootstrap: &Bootstrap,
) -> Result<JudgeAudit, Error> {
    let battles = &matching.battles;
    if battles.is_empty() {
        return Err(Error::NothingShared(name.into()));
    }
    let titles = Titles::of_topics(options.benchmark);
    let (topics, unplaced) = split(battles, &titles, |both| {
        task_of(both.key.0, options.benchmark).map(|task| task.topic)
    });
    let topic = |(id, name, battles): (_, _, Vec<&Matched<'_>>)| TopicAgreement {
        id,
        name,
        agreement: confusion(battles).agreement(bootstrap),
    };
    let too_few = options.sizes.and_then(|sizes| bias::too_few_sizes(battles, sizes));
    let sizes = options.sizes.filter(|_| too_few.is_none());
    let size = |measure| sizes.map(|sizes| bias::size(battles, sizes, measure, bootstrap));
    let all = confusion(battles);
    let models = bias::models(battles, names, bootstrap);
    let rates = models.iter().filter_map(|m| m.bias.people.value.zip(m.bias.judge.value));
    Ok(JudgeAudit {
        name: name.into(),
        battles: battles.len(),
        instances: matching.instances,
        agreement: all.agreement(bootstrap),
        kappa: all.kappa(bootstrap),
        confusion: all.counts(),
        names_alone: baseline::names_alone(battles, names, bootstrap)?,
        topics: topics.into_iter().map(topic).collect(),
        unplaced,
        side_bias: bias::side(battles, bootstrap),
        length_bias: size(|size| size.characters),
        image_bias: size(|size| size.images),
        correlation: correlation(rates),
        models,
        calibration: calibration::calibration(battles, bootstrap),
        left_out: matching.left_out,
        warnings: matching.warnings.iter().cloned().chain(too_few).collect(),
    })
}

type Named<'a> = (&'a str, &'a Matching<'a>);

fn compare(
    (first_name, first): Named<'_>,
    (second_name, second): Named<'_>,
    bootstrap: &Bootstrap,
) -> JudgeComparison {
    let credit =
        |both: &Matched<'_>| AgreementRule::ForceDivided.credit(both.reference, both.candidate);
    let others = std::collections::HashMap::<_, _>::from_iter(
        second.battles.iter().map(|both| (both.key, both)),
    );
    let shared: Vec<(&str, [f64; 2])> = (first.battles.iter())
        .filter_map(|ours| {
            let theirs = others.get(&ours.key)?;
            Some((ours.instance, [credit(ours)?, credit(theirs)?]))
        })
        .collect();
    let only_first = shared.iter().filter(|(_, [x, y])| x > y).count();
    let only_second = shared.iter().filter(|(_, [x, y])| x < y).count();
    let (battles, _, difference) = bias::paired_rates(shared, bootstrap);
    let mcnemar_p = (battles > 0).then(|| mcnemar(only_first, only_second));
    JudgeComparison {
        first: first_name.into(),
        second: second_name.into(),
        battles,
        only_first,
        only_second,
        difference,
        mcnemar_p,
        mcnemar_p_adjusted: mcnemar_p,
    }
}
