//! Runs each target on its seeds and on seeded changes to them, so that the targets stay sound.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn run(name: &str, target: fn(&[u8]), changes: usize) {
    let folder = format!("{}/seeds/{name}", env!("CARGO_MANIFEST_DIR"));
    let seeds = Vec::from_iter(std::fs::read_dir(folder).unwrap().map(Result::unwrap));
    assert!(!seeds.is_empty());
    for seed in seeds.iter().map(|entry| std::fs::read(entry.path()).unwrap()) {
        target(&seed);
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        for _ in 0..changes {
            let [at, from] = [(); 2].map(|()| rng.random_range(0..seed.len()));
            let [cut, put] =
                [at, from].map(|start| start..seed.len().min(start + rng.random_range(0..6)));
            let mut changed = seed.clone();
            changed.splice(cut, seed[put].iter().copied());
            target(&changed);
        }
    }
}

macro_rules! targets {
    ($($name:ident: $changes:literal),*) => {$(
        #[test]
        fn $name() {
            run(stringify!($name), opening_fuzz::$name, $changes);
        }
    )*};
}

targets!(records: 50, votes: 50, scores: 50, replies: 50, images: 50, names: 50, weights: 3);
