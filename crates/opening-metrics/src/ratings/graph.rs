//! Who has beaten whom, which decides whether ratings exist and which of them compare.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::unionfind::UnionFind;

use super::fit::Meeting;

pub(super) struct WinGraph {
    /// Each model's group, of those that are linked by battles; `None` without a battle.
    pub(super) group: Vec<Option<usize>>,
    /// Each model's strongly connected component in the graph of wins and ties.
    component: Vec<usize>,
}

impl WinGraph {
    pub(super) fn of(meetings: &[Meeting], models: usize) -> Self {
        let mut beaten = DiGraph::<(), ()>::with_capacity(models, 2 * meetings.len());
        (0..models).for_each(|_| _ = beaten.add_node(()));
        let (mut linked, mut played) = (UnionFind::new(models), vec![false; models]);
        for &Meeting { models: [a, b], wins, .. } in meetings {
            linked.union(a, b);
            (played[a], played[b]) = (true, true);
            for (won, from, to) in [(wins[0], a, b), (wins[1], b, a)] {
                if won > 0.0 {
                    beaten.add_edge(NodeIndex::new(from), NodeIndex::new(to), ());
                }
            }
        }
        let mut component = vec![0; models];
        for (at, members) in kosaraju_scc(&beaten).into_iter().enumerate() {
            members.into_iter().for_each(|model| component[model.index()] = at);
        }
        let group = (0..models).map(|model| played[model].then(|| linked.find(model))).collect();
        Self { group, component }
    }

    fn is_one_sided(&self, meeting: &Meeting) -> bool {
        self.component[meeting.models[0]] != self.component[meeting.models[1]]
    }

    /// Between components every battle went one way, and the likelihood rises for ever with the
    /// difference. A pseudo-count of at most one tie a model, divided among those battles, bounds
    /// it. Where ratings exist, this changes nothing.
    pub(super) fn bound(&self, meetings: &mut [Meeting]) {
        let mut battles = vec![0.0_f64; self.component.len()];
        for meeting in meetings.iter().filter(|meeting| self.is_one_sided(meeting)) {
            meeting.models.iter().for_each(|&model| battles[model] += meeting.battles());
        }
        for meeting in meetings.iter_mut().filter(|meeting| self.is_one_sided(meeting)) {
            let [a, b] = meeting.models.map(|model| battles[model]);
            let tie = meeting.battles() / a.max(b);
            meeting.wins = meeting.wins.map(|wins| wins + tie / 2.0);
        }
    }

    /// The models whose component only won against others, and those whose component only lost. A
    /// component with most of its group is "the rest", and is in neither.
    pub(super) fn extremes(&self, meetings: &[Meeting]) -> [Vec<usize>; 2] {
        let models = 0..self.component.len();
        let mut results = vec![[false; 2]; self.component.len()];
        for meeting in meetings.iter().filter(|meeting| self.is_one_sided(meeting)) {
            for (model, wins) in meeting.models.into_iter().zip(meeting.wins) {
                results[self.component[model]][usize::from(wins == 0.0)] = true;
            }
        }
        let is_minority = |&model: &usize| {
            let component =
                self.component.iter().filter(|&&component| component == self.component[model]);
            let group = self.group.iter().filter(|&&group| group == self.group[model]);
            2 * component.count() <= group.count()
        };
        [[true, false], [false, true]].map(|only| {
            let extreme = models.clone().filter(|&model| results[self.component[model]] == only);
            extreme.filter(is_minority).collect()
        })
    }
}
