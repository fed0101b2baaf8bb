//! Bradley-Terry ratings on the Elo scale.

mod arena;
mod centre;
mod fit;
mod graph;
mod opponents;

use opening_data::{AnswerSizes, Verdict, model_key};
use serde::Serialize;

use self::arena::{Arena, Fit};
use self::fit::{CONTROLS, RIDGE};
pub(crate) use self::opponents::{Opponents, PairWins};
use crate::names::Names;
use crate::uncertainty::{Series, rank_ranges};
use crate::{Bootstrap, Error, Estimate, Interval, RankRange, Warning};

const CENTRE: f64 = 1_000.0;

/// Rating points for one unit of log-odds: 400 points are odds of ten to one.
pub const POINTS_PER_LOG_ODDS: f64 = 400.0 / std::f64::consts::LN_10;

/// Something other than quality that may sway a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Control {
    /// The answers' characters, as (A − B) / (A + B).
    Length,
    /// The answers' images, as (A − B) / (A + B).
    Images,
    /// Being shown first.
    Side,
}

impl Control {
    /// Every control.
    pub const ALL: &[Self] = &[Self::Length, Self::Images, Self::Side];

    /// Its name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Length => "length",
            Self::Images => "images",
            Self::Side => "side",
        }
    }
}

/// What [`ratings`] allows for. The default is plain Bradley-Terry.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RatingOptions<'a> {
    /// What to take out of the ratings.
    pub controls: Vec<Control>,
    /// The answers' sizes, which length and images need.
    pub sizes: Option<&'a AnswerSizes>,
    /// Models left out of the mean of 1000, so that the others keep their published scale.
    pub new_models: Vec<String>,
}

/// The ratings of some models.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ratings {
    /// The verdicts fitted.
    pub battles: usize,
    /// Verdicts left out because a control needs an answer that is unknown.
    pub unmeasured: usize,
    /// The highest rating first, group by group.
    pub models: Vec<RatedModel>,
    /// The effect of each control.
    pub controls: Vec<Effect>,
    /// Reasons to doubt the figures.
    pub warnings: Vec<Warning>,
}

impl Ratings {
    /// A model's rating, by its name in any letter case.
    pub fn get(&self, name: &str) -> Option<&Rating> {
        let key = model_key(name);
        self.models.iter().find(|model| model_key(&model.name) == key).map(|model| &model.rating)
    }
}

/// A model and its rating.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RatedModel {
    /// The model, in its commonest spelling.
    pub name: String,
    /// Its rating.
    #[serde(flatten)]
    pub rating: Rating,
}

/// A strength in points. In JSON it is `rating`, and the other fields start with `rating_`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Rating {
    /// The rating.
    #[serde(rename = "rating")]
    pub value: f64,
    /// Its interval.
    #[serde(rename = "rating_interval")]
    pub interval: Option<Interval>,
    /// The places that the model could hold by rating.
    #[serde(rename = "rating_rank_range")]
    pub rank_range: Option<RankRange>,
    /// Ratings compare only within a group of models linked by battles. The largest is 1.
    #[serde(rename = "rating_group")]
    pub group: usize,
}

/// What a control is worth.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The control.
    pub control: Control,
    /// The rating points that a value of 1 is worth; no value where it is confounded.
    pub points: Estimate,
}

/// Fits Bradley-Terry ratings, with every tie as half a win, centred on 1000.
///
/// An unbeaten model or a disconnected arena gets finite ratings and a [`Warning`]. A model with
/// far fewer battles than the others is rated, and left out of the centre.
///
/// ```
/// use opening_data::{Battle, Verdict, Winner};
/// use opening_metrics::{Bootstrap, RatingOptions, ratings};
///
/// // Odds of ten to one are 400 points.
/// let vote = |n| Verdict::new(Battle::new("", "x", "y"), if n < 10 { Winner::A } else { Winner::B });
/// let votes: Vec<_> = (0..11).map(vote).collect();
/// let found = ratings(&votes, &RatingOptions::default(), &Bootstrap::default())?;
/// assert_eq!(found.models[0].rating.value.round(), 1200.0);
/// # Ok::<(), opening_metrics::Error>(())
/// ```
///
/// # Errors
///
/// Fails where the new models are unknown or all, a control lacks its sizes, or there are too
/// many models.
pub fn ratings(
    verdicts: &[Verdict],
    options: &RatingOptions<'_>,
    bootstrap: &Bootstrap,
) -> Result<Ratings, Error> {
    let names = Names::of(verdicts);
    names.within_limit()?;
    let is_new = centre::new_models(&names, &options.new_models)?;
    let arena = Arena::of(verdicts.iter(), &names, options);
    if arena.battles == 0 && arena.unmeasured > 0 {
        return Err(Error::NoAnswerSizes);
    }
    Ok(rate(&arena, &names, &is_new, &options.controls, bootstrap))
}

/// Ratings with no controls and no new models, which cannot fail.
pub(crate) fn plain_ratings<'a>(
    verdicts: impl ExactSizeIterator<Item = &'a Verdict>,
    names: &Names<'_>,
    bootstrap: &Bootstrap,
) -> Ratings {
    let arena = Arena::of(verdicts, names, &RatingOptions::default());
    rate(&arena, names, &vec![false; arena.models], &[], bootstrap)
}

fn rate(
    arena: &Arena,
    names: &Names<'_>,
    is_new: &[bool],
    controlled: &[Control],
    bootstrap: &Bootstrap,
) -> Ratings {
    let totals = arena.sample.totals();
    let (observed, instances) = (arena.meetings(&totals), arena.instances());
    let mut battles = vec![0.0; arena.models];
    for meeting in &observed {
        meeting.models.iter().for_each(|&model| battles[model] += meeting.battles());
    }
    let full = arena.fit(&totals, vec![0.0; CONTROLS + arena.models]);
    let groups = full.groups(0..arena.models);
    let barely_seen = centre::barely_seen(&groups, &battles, is_new);
    let mut is_anchor = Vec::from_iter(is_new.iter().map(|is_new| !is_new));
    barely_seen.iter().for_each(|&model| is_anchor[model] = false);

    let mut series = bootstrap.run(&arena.sample, |totals| {
        points(&arena.fit(totals, full.parameters.clone()), &full, &groups, &is_anchor)
    });
    let strengths = series.split_off(CONTROLS);
    // Near even odds, a rate moves the log-odds four times as far.
    let scaled = |(at, series): (usize, Series)| {
        series.scaled_of_battles(4.0 * POINTS_PER_LOG_ODDS, battles[at] as usize, instances[at])
    };
    let strengths: Vec<Series> = strengths.into_iter().enumerate().map(scaled).collect();

    let named = |models: Vec<usize>| models.iter().map(|&at| names.names[at].into()).collect();
    let [unbeaten, winless] = full.graph.extremes(&observed).map(|m| (!m.is_empty()).then_some(m));
    let mut warnings = Vec::from_iter(Warning::few_instances(arena.sample.instances));
    warnings.extend(unbeaten.map(named).map(Warning::Unbeaten));
    warnings.extend(winless.map(named).map(Warning::Winless));
    warnings.extend((!barely_seen.is_empty()).then(|| Warning::BarelySeen(named(barely_seen))));
    warnings.extend((groups.len() > 1).then_some(Warning::Disconnected(groups.len())));
    warnings.extend((!full.converged).then_some(Warning::NotConverged));

    let mut controls = Vec::new();
    for control in Control::ALL.iter().copied().filter(|control| controlled.contains(control)) {
        let at = control as usize;
        let confounded = fit::variance(&full.meetings, &full.parameters, at) > 0.5 / RIDGE;
        warnings.extend(confounded.then_some(Warning::Confounded(control)));
        let points = if confounded { Estimate::default() } else { series[at].estimate() };
        controls.push(Effect { control, points });
    }
    let models = rated_models(names, &groups, &strengths);
    Ratings { battles: arena.battles, unmeasured: arena.unmeasured, models, controls, warnings }
}

/// A round's parameters in points. Where the round splits a group, only the largest piece has
/// ratings, and it is placed where its models stand in the full fit.
fn points(round: &Fit, full: &Fit, groups: &[Vec<usize>], is_anchor: &[bool]) -> Vec<Option<f64>> {
    let mut points = vec![None; round.parameters.len()];
    (0..CONTROLS).for_each(|at| points[at] = Some(POINTS_PER_LOG_ODDS * round.parameters[at]));
    for group in groups {
        let Some(piece) = round.groups(group.iter().copied()).into_iter().next() else { continue };
        let place = full.centre(&piece, is_anchor) - full.centre(group, is_anchor);
        let shift = place - round.centre(&piece, is_anchor);
        for model in piece {
            let rating = CENTRE + POINTS_PER_LOG_ODDS * (round.strength(model) + shift);
            points[CONTROLS + model] = Some(rating);
        }
    }
    points
}

fn rated_models(names: &Names<'_>, groups: &[Vec<usize>], all: &[Series]) -> Vec<RatedModel> {
    let mut members: Vec<(usize, usize)> = Vec::new();
    for (group, models) in (1..).zip(groups) {
        members.extend(models.iter().map(|&model| (model, group)));
    }
    let figures: Vec<&Series> = members.iter().map(|&(model, _)| &all[model]).collect();
    let group_at = |place: usize| members[place].1;
    let ranges = rank_ranges(&figures, |x, y| group_at(x) == group_at(y));
    let rated = |(&(model, group), rank_range): (&(usize, usize), _)| {
        let Estimate { value, interval } = all[model].estimate();
        let rating = Rating { value: value?, interval, rank_range, group };
        Some(RatedModel { name: names.names[model].into(), rating })
    };
    let mut models: Vec<RatedModel> = members.iter().zip(ranges).filter_map(rated).collect();
    models.sort_by(|x, y| {
        let (x, y) = (x.rating, y.rating);
        x.group.cmp(&y.group).then(y.value.total_cmp(&x.value))
    });
    models
}
