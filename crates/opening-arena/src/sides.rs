//! Chooses who is shown first, so that a judge's bias for one side favours no model.

use std::collections::BTreeMap;

use opening_data::{Hasher, Model};
use rand::Rng;
use rand::seq::SliceRandom;

/// The sides of two models on the instance at `place`, whoever else takes part.
///
/// Instances go in twos. A coin decides the first, and the second has the sides exchanged. Strict
/// alternation would keep a model that answers every other instance on one side.
pub(crate) fn alternating(mut pair: [&Model; 2], place: usize, seed: u64) -> [&Model; 2] {
    pair.sort_by_key(|model| model.key());
    let mut coin = Hasher::new("sides");
    coin.part(seed.to_le_bytes()).part(pair[0].key()).part(pair[1].key());
    let is_heads = coin.part((place as u64 / 2).to_le_bytes()).finish().as_bytes()[0] & 1 == 1;
    if is_heads == place.is_multiple_of(2) {
        pair.reverse();
    }
    pair
}

/// Orders each pair so that every model, and every two models between them, are on side A as
/// often as on side B, to within one.
pub(crate) fn balance(pairs: &mut [[usize; 2]], models: usize, rng: &mut impl Rng) {
    let mut meetings: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
    for (at, pair) in pairs.iter_mut().enumerate() {
        pair.sort_unstable();
        meetings.entry(*pair).or_default().push(at);
    }
    // Two meetings of the same models cancel out. What remains is a graph with no double edges.
    let mut edges = vec![Vec::new(); models];
    for (pair, mut places) in meetings {
        places.shuffle(rng);
        let (twos, odd) = places.as_chunks::<2>();
        twos.iter().for_each(|&[_, second]| pairs[second].reverse());
        pair.iter().for_each(|&model| edges[model].extend_from_slice(odd));
    }
    edges.iter_mut().for_each(|edges| edges.shuffle(rng));
    let mut starts: Vec<usize> = (0..models).collect();
    starts.shuffle(rng);

    // A walk leaves each model that it passes as often as it enters it. Only its two ends are off
    // by one, and they have an odd number of edges, which they then no longer have.
    for only_odd in [true, false] {
        for &start in &starts {
            if !only_odd || edges[start].len() % 2 == 1 {
                walk(start, &mut edges, pairs);
            }
        }
    }
}

fn walk(mut from: usize, edges: &mut [Vec<usize>], pairs: &mut [[usize; 2]]) {
    while let Some(edge) = edges[from].pop() {
        let to = pairs[edge][0] + pairs[edge][1] - from;
        edges[to].retain(|&other| other != edge);
        pairs[edge] = [from, to];
        from = to;
    }
}
