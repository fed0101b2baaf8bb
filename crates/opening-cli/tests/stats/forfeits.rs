//! A forfeit is a known outcome, and nobody's opinion.

use opening_data::{Battle, Side, Verdict, Winner, read_battles, write_json};
use tempfile::TempDir;

use crate::common::opening;

/// `ours` answers the first 1,000 of 2,000 instances and wins half of those, so it truly wins 25%.
/// People vote on 400 of the answered ones. The judge is right on `right` of every ten.
fn half_answered(right: usize) -> TempDir {
    let battle =
        |n: usize| Battle::new(format!("{:02}01{:03}", 1 + n / 500, n % 500), "ours", "theirs");
    let wins = |n: usize| n.is_multiple_of(2);
    let verdict = |n, won| Verdict::new(battle(n), if won { Winner::A } else { Winner::B });
    let judged = (0..1_000).map(|n| verdict(n, wins(n) == (n / 2 % 10 < right)));
    let forfeits = (1_000..2_000).map(|n| Verdict::forfeit(battle(n), Side::A, "no answer"));
    let people = (0..400).map(|n| verdict(n, wins(n)));

    let folder = tempfile::tempdir().unwrap();
    write_json(folder.path().join("judge.json"), &Vec::from_iter(judged.chain(forfeits))).unwrap();
    write_json(folder.path().join("people.json"), &Vec::from_iter(people)).unwrap();
    folder
}

#[test]
fn forfeits_stay_outside_the_correction_however_good_the_judge() {
    for right in [10, 8, 5] {
        let folder = half_answered(right);
        let line = "correct people.json judge.json --rounds 200 --format json";
        let corrected = opening(folder.path(), line).succeeds().json();
        let ours = &corrected["models"][1];
        assert_eq!([&ours["battles"], &ours["voted"], &ours["forfeits"]], [2_000, 400, 1_000]);
        for rate in [&ours["win_rate"]["force_divided"], &ours["people"]["force_divided"]["value"]]
        {
            assert!((rate.as_f64().unwrap() - 0.25).abs() < 1e-9, "{ours:#}");
        }
    }
}

#[test]
fn forfeits_of_format_version_1_are_known_by_their_judge() {
    let folder = half_answered(5);
    let file = folder.path().join("judge.json");
    let mut records: Vec<serde_json::Value> =
        serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    records.iter_mut().for_each(|record| _ = record.as_object_mut().unwrap().remove("origin"));
    write_json(file, &records).unwrap();
    opening(folder.path(), "correct people.json judge.json --rounds 0")
        .says("ours 2000 400 25.00%");
}

#[test]
fn forfeits_add_nothing_to_agreement_and_are_not_drawn_for_raters() {
    let (coin, perfect) = (half_answered(5), half_answered(10));
    std::fs::copy(perfect.path().join("judge.json"), coin.path().join("perfect.json")).unwrap();
    let run = |line: &str| opening(coin.path(), &format!("{line} --rounds 0 --format json"));

    let agreed = run("agree perfect.json judge.json").succeeds().says("forfeits").json();
    let audited = run("audit perfect.json judge.json").succeeds().says("forfeits").json();
    for found in [&agreed["all"], &audited["judges"][0]["agreement"]] {
        assert_eq!(found["force_divided"]["battles"], 1_000);
        assert_eq!(found["force_divided"]["rate"], 0.5);
    }
    assert_eq!(run("raters perfect.json judge.json").succeeds().json()["agreement"], 0.5);

    run("raters judge.json --draw 400 --out drawn.json").succeeds();
    let drawn = read_battles(coin.path().join("drawn.json")).unwrap();
    assert!(drawn.len() == 400 && drawn.iter().all(|battle| battle.instance.as_str() < "03"));
}
