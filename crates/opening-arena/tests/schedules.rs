//! What every schedule promises, over many shapes of benchmark and roster.

use std::collections::{BTreeMap, BTreeSet};

use opening_arena::{Coverage, Error, Pairing, all_pairs, new_model, roulette};
use opening_arena::{adaptive, stratified};
use opening_data::{Battle, Instance, Model, Roster, TaskId, Verdict, Winner};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn instances(task_sizes: &[u32]) -> Vec<Instance> {
    let task = |(&size, topic)| {
        (1..=size).map(move |number| Instance::new(TaskId { topic, task: 1 }, number, Vec::new()))
    };
    task_sizes.iter().zip(1..).flat_map(task).collect()
}

fn models(count: usize) -> Vec<Model> {
    Roster::from_names((0..count).map(|at| format!("m{at}"))).models()
}

fn names(battle: &Battle) -> [&str; 2] {
    let mut names = [battle.a.name.as_str(), battle.b.name.as_str()];
    names.sort_unstable();
    names
}

/// No repeat, no self-pair, the same number on every instance, and sides balanced.
fn assert_sound(battles: &[Battle], instances: &[Instance], per_instance: usize) {
    assert_sound_within(battles, instances, per_instance, 1);
}

/// A model may be on side A `slack` times more or less often than on side B.
fn assert_sound_within(
    battles: &[Battle],
    instances: &[Instance],
    per_instance: usize,
    slack: i32,
) {
    let distinct: BTreeSet<_> = battles.iter().map(|b| (&b.instance, names(b))).collect();
    assert_eq!(distinct.len(), battles.len());
    assert_eq!(battles.len(), instances.len() * per_instance);
    for instance in instances {
        assert_eq!(battles.iter().filter(|b| b.instance == instance.id).count(), per_instance);
    }
    let mut lead: BTreeMap<[&str; 2], i32> = BTreeMap::new();
    for battle in battles {
        assert_ne!(battle.a.name, battle.b.name);
        *lead.entry([&battle.a.name, ""]).or_default() += 1;
        *lead.entry([&battle.b.name, ""]).or_default() -= 1;
        *lead.entry(names(battle)).or_default() +=
            if battle.a.name < battle.b.name { 1 } else { -1 };
    }
    let allowed = |of: &[&str; 2]| if of[1].is_empty() { slack } else { 1 };
    assert!(lead.iter().all(|(of, lead)| lead.abs() <= allowed(of)), "{lead:?}");
}

fn task_sizes() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(1..12_u32, 1..5)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 96,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn roulette_is_sound_and_covers_every_task_that_is_large_enough(
        sizes in task_sizes(), count in 2..9_usize, rounds: prop::sample::Index, seed: u64,
    ) {
        let (instances, models) = (instances(&sizes), models(count));
        let rounds = 1 + rounds.index(count * (count - 1) / 2);
        let battles = roulette(&instances, &models, rounds, seed)?;
        assert_sound(&battles, &instances, rounds);
        prop_assert_eq!(&battles, &roulette(&instances, &models, rounds, seed)?);

        for (&size, topic) in sizes.iter().zip(1..) {
            let here = |b: &&Battle| TaskId::of_instance(&b.instance).unwrap().topic == topic;
            let met: BTreeSet<_> = battles.iter().filter(here).flat_map(names).collect();
            prop_assert!(met.len() == count || (size as usize) < count - 1);
        }
        for on_instance in battles.chunks(rounds) {
            let met: BTreeSet<_> = on_instance.iter().flat_map(names).collect();
            prop_assert_eq!(met.len(), count.min(2 * rounds));
        }
    }

    #[test]
    fn all_pairs_is_sound(sizes in task_sizes(), count in 2..8_usize, seed: u64) {
        let (instances, models) = (instances(&sizes), models(count));
        let battles = all_pairs(&instances, &models, seed)?;
        let slack = (instances.len() % 2 * (count - 1)) as i32;
        assert_sound_within(&battles, &instances, count * (count - 1) / 2, slack);
        prop_assert_eq!(battles, all_pairs(&instances, &models, seed)?);
    }

    #[test]
    fn the_sides_of_a_pair_do_not_depend_on_the_other_models(
        sizes in task_sizes(), kept in prop::sample::subsequence(models(7), 2..7).prop_shuffle(), seed: u64,
    ) {
        let sides = |models: &[Model]| -> BTreeSet<_> {
            let battles = all_pairs(&instances(&sizes), models, seed).unwrap();
            battles.into_iter().map(|battle| (battle.instance, battle.a.name, battle.b.name)).collect()
        };
        prop_assert!(sides(&kept).is_subset(&sides(&models(7))));
    }

    #[test]
    fn a_challenger_meets_each_opponent_equally_often(
        sizes in task_sizes(), count in 1..8_usize, rounds: prop::sample::Index, seed: u64,
    ) {
        let (instances, roster, new) = (instances(&sizes), models(count), Model::from("new"));
        let rounds = 1 + rounds.index(count);
        let battles = new_model(&instances, &new, &roster, rounds, seed)?;
        assert_sound(&battles, &instances, rounds);
        prop_assert!(battles.iter().all(|battle| names(battle)[1] == "new"));
        for opponent in &roster {
            let met = battles.iter().filter(|battle| names(battle)[0] == opponent.name).count();
            prop_assert!(met == battles.len() / count || met == battles.len().div_ceil(count));
        }
        prop_assert_eq!(battles, new_model(&instances, &new, &roster, rounds, seed)?);
    }
}

#[test]
fn another_seed_gives_another_schedule() {
    let draw = |seed| roulette(&instances(&[10]), &models(6), 2, seed).unwrap();
    assert_ne!(draw(1), draw(2));
}

#[test]
fn a_request_that_cannot_be_met_is_an_error() {
    let (some, three) = (instances(&[4]), models(3));
    let refused = |models: &[Model], rounds| roulette(&some, models, rounds, 0).unwrap_err();
    assert_eq!(refused(&three, 4), Error::PerInstance { asked: 4, most: 3 });
    assert_eq!(refused(&three, 0), Error::PerInstance { asked: 0, most: 3 });
    assert_eq!(refused(&three[..1], 1), Error::TooFewModels(1));
    assert_eq!(refused(&["a".into(), "A".into()], 1), Error::RepeatedModel("A".into()));
    assert_eq!(refused(&["a".into(), " ".into()], 1), Error::BlankName);
    assert_eq!(all_pairs(&[], &three, 0), Err(Error::NoInstances));
    assert_eq!(
        all_pairs([&some[0], &some[0]], &three, 0),
        Err(Error::RepeatedInstance("0101001".into()))
    );
    assert_eq!(
        new_model(&some, &"new".into(), &three, 4, 0),
        Err(Error::PerInstance { asked: 4, most: 3 })
    );
    let pairing = Pairing::NewModel { model: "a".into(), per_instance: None };
    let twice = ["a", "b", "A"].map(Model::from);
    assert!(matches!(pairing.battles(&some, &twice, 0), Err(Error::RepeatedModel(_))));
}

#[test]
fn the_ring_covers_a_task_in_one_instance_fewer_than_it_has_models() {
    let (instances, models) = (instances(&[20, 20, 2]), models(6));
    let battles = roulette(&instances, &models, 1, 3).unwrap();
    let coverage = Coverage::measure(&instances, &models, &battles);
    assert_eq!((coverage.battles, coverage.tasks, coverage.tasks_covered), (42, 3, 2));
    assert_eq!(coverage.measured_time, Some(5.0));
    assert!((coverage.estimated_time - 3.0 * 2.45).abs() < 1e-9);
}

/// Each model beats every later one on 8 instances in 10, except that the last two are even.
fn verdicts(instances: &[Instance], models: &[Model]) -> Vec<Verdict> {
    let close = [&*models[models.len() - 2].name, &models[models.len() - 1].name];
    let decide = |battle: Battle| {
        let wins = if names(&battle) == close { 5 } else { 8 };
        let earlier_wins = battle.instance.parse::<u32>().unwrap() % 10 < wins;
        let a_wins = earlier_wins == (battle.a.name < battle.b.name);
        Verdict::new(battle, if a_wins { Winner::A } else { Winner::B })
    };
    all_pairs(instances, models, 0).unwrap().into_iter().map(decide).collect()
}

#[test]
fn adaptive_sampling_goes_where_the_order_is_in_doubt() {
    let (instances, models) = (instances(&[200]), models(4));
    let so_far = verdicts(&instances[..100], &models);
    let next = adaptive(&instances, &models, &so_far, 40, 1).unwrap();
    assert!(next.iter().filter(|battle| names(battle) == ["m2", "m3"]).count() >= 36, "{next:?}");
    assert_eq!(next, adaptive(&instances, &models, &so_far, 40, 1).unwrap());
    assert_ne!(next, adaptive(&instances, &models, &so_far, 40, 2).unwrap());
}

#[test]
fn adaptive_sampling_repeats_nothing_and_stops_when_nothing_is_left() {
    let (instances, models) = (instances(&[6]), models(4));
    let rest = adaptive(&instances, &models, &verdicts(&instances[..2], &models), 24, 0).unwrap();
    assert_sound(&rest, &instances[2..], 6);
    assert_sound(&adaptive(&instances, &models, &[], 12, 0).unwrap(), &instances, 2);
    assert_eq!(
        adaptive(&instances, &models, &[], 37, 0),
        Err(Error::Count { asked: 37, most: 36 })
    );
}

#[test]
fn a_stratified_sample_keeps_each_topics_share() {
    let battles = all_pairs(&instances(&[50, 30, 15, 5]), &models(2), 0).unwrap();
    let swapped = battles.iter().cloned().map(Battle::swapped);
    let twice: Vec<Battle> = battles.iter().cloned().chain(swapped).collect();
    for seed in 0..20 {
        let drawn = stratified(&twice, None, 20, seed).unwrap();
        let in_topic = |topic| drawn.iter().filter(|b| b.instance.starts_with(topic)).count();
        assert_eq!(["01", "02", "03", "04"].map(in_topic), [10, 6, 3, 1]);
        assert_eq!(BTreeSet::from_iter(drawn.iter().map(|battle| &battle.instance)).len(), 20);
        assert_eq!(drawn, stratified(&battles, None, 20, seed).unwrap());
    }
    assert_eq!(stratified(&twice, None, 101, 0), Err(Error::Count { asked: 101, most: 100 }));
}
