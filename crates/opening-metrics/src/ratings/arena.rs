//! Votes reduced to counts per meeting, and the ratings that one set of counts gives.

use foldhash::HashMap;
use opening_data::{Side, Verdict};

use super::fit::{CONTROLS, Meeting, Parameters, maximise};
use super::graph::WinGraph;
use super::{Control, RatingOptions};
use crate::TieRule;
use crate::names::Names;
use crate::uncertainty::{Sample, SampleBuilder};

pub(super) struct Arena {
    /// Every kind of meeting, with no wins yet. Each has two slots in `sample`.
    meetings: Vec<Meeting>,
    pub(super) sample: Sample,
    pub(super) models: usize,
    pub(super) battles: usize,
    pub(super) unmeasured: usize,
}

/// How far side A leads in each control, from −1 to 1; `None` where an answer is unknown.
fn controls(verdict: &Verdict, options: &RatingOptions<'_>) -> Option<[f64; CONTROLS]> {
    let lead = |a: usize, b: usize| (a as f64 - b as f64) / (a + b).max(1) as f64;
    let sizes = || options.sizes?.of_battle(&verdict.battle);
    let mut values = [0.0; CONTROLS];
    for &control in &options.controls {
        values[control as usize] = match control {
            Control::Length => sizes().map(|[a, b]| lead(a.characters, b.characters))?,
            Control::Images => sizes().map(|[a, b]| lead(a.images, b.images))?,
            // Nobody was shown a forfeit, so it has no first side.
            Control::Side => f64::from(!verdict.is_forfeit()),
        };
    }
    Some(values)
}

impl Arena {
    pub(super) fn of<'a>(
        verdicts: impl ExactSizeIterator<Item = &'a Verdict>,
        names: &Names<'_>,
        options: &RatingOptions<'_>,
    ) -> Self {
        let mut kinds: HashMap<([usize; 2], [u64; CONTROLS]), u32> = HashMap::default();
        let mut votes: Vec<(&str, u32, f32)> = Vec::with_capacity(verdicts.len());
        let mut unmeasured = 0;
        for (verdict, [a, b]) in names.contests(verdicts) {
            let Some(controls) = controls(verdict, options) else {
                unmeasured += 1;
                continue;
            };
            // The model of the lower number goes first. Adding zero turns −0 into 0.
            let first = if a < b { Side::A } else { Side::B };
            let controls = controls.map(|value| (first.pick(value, -value) + 0.0).to_bits());
            let next = kinds.len() as u32;
            let kind = *kinds.entry(([a.min(b), a.max(b)], controls)).or_insert(next);
            let won = TieRule::TiesHalf.credit(verdict.winner, first).unwrap_or_default();
            votes.push((verdict.battle.cluster(), kind, won as f32));
        }

        let mut kinds = Vec::from_iter(kinds);
        kinds.sort_unstable();
        let mut slots = vec![0; kinds.len()];
        kinds.iter().enumerate().for_each(|(at, &(_, kind))| slots[kind as usize] = 2 * at);
        let mut sample = SampleBuilder::default();
        for &(instance, kind, won) in &votes {
            let (slot, won) = (slots[kind as usize], f64::from(won));
            sample.add(instance, [(slot, won), (slot + 1, 1.0 - won)]);
        }
        let meeting = |((models, controls), _): (([usize; 2], [u64; CONTROLS]), u32)| Meeting {
            models,
            controls: controls.map(f64::from_bits),
            wins: [0.0; 2],
        };
        Self {
            sample: sample.finish(2 * kinds.len()),
            meetings: kinds.into_iter().map(meeting).collect(),
            models: names.names.len(),
            battles: votes.len(),
            unmeasured,
        }
    }

    /// How many instances each model has.
    pub(super) fn instances(&self) -> Vec<usize> {
        self.sample.instances_by(self.models, |slot| self.meetings[slot / 2].models)
    }

    /// The meetings that have a battle among `totals`.
    pub(super) fn meetings(&self, totals: &[f64]) -> Vec<Meeting> {
        let counted = self.meetings.iter().zip(totals.as_chunks::<2>().0);
        let meetings = counted.map(|(meeting, &wins)| Meeting { wins, ..*meeting });
        meetings.filter(|meeting| meeting.battles() > 0.0).collect()
    }

    pub(super) fn fit(&self, totals: &[f64], start: Parameters) -> Fit {
        Fit::of(self.meetings(totals), start)
    }
}

pub(super) struct Fit {
    pub(super) parameters: Parameters,
    pub(super) graph: WinGraph,
    /// With their pseudo-counts.
    pub(super) meetings: Vec<Meeting>,
    pub(super) converged: bool,
}

impl Fit {
    pub(super) fn of(mut meetings: Vec<Meeting>, mut parameters: Parameters) -> Self {
        let graph = WinGraph::of(&meetings, parameters.len() - CONTROLS);
        graph.bound(&mut meetings);
        let converged = maximise(&meetings, &mut parameters);
        Self { parameters, graph, meetings, converged }
    }

    /// The models of each group, the largest group first.
    pub(super) fn groups(&self, among: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        let group = |model: &usize| self.graph.group[*model];
        let mut models: Vec<usize> = among.filter(|model| group(model).is_some()).collect();
        models.sort_by_key(group);
        let mut groups: Vec<_> =
            models.chunk_by(|x, y| group(x) == group(y)).map(Vec::from).collect();
        groups.sort_by_key(|members| (std::cmp::Reverse(members.len()), members[0]));
        groups
    }

    /// The mean strength of the members that are anchors, or of all where none is.
    pub(super) fn centre(&self, members: &[usize], is_anchor: &[bool]) -> f64 {
        let has_anchor = members.iter().any(|&model| is_anchor[model]);
        let anchors = || members.iter().filter(|&&model| is_anchor[model] || !has_anchor);
        anchors().map(|&model| self.strength(model)).sum::<f64>() / anchors().count() as f64
    }

    pub(super) fn strength(&self, model: usize) -> f64 {
        self.parameters[CONTROLS + model]
    }
}
