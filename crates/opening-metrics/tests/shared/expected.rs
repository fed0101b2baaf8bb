//! The figures of `expected.md`.

use opening_metrics::{Agreement, AgreementRule, Rate, TieRule, agreement, leaderboard};
use opening_metrics::{AuditOptions, Bootstrap, RatingOptions, audit, rater_agreement, ratings};

use crate::{SHARED, llmfao, released};

/// The cells of the first table under a heading, without its header.
fn table(heading: &str) -> Vec<Vec<String>> {
    let page = std::fs::read_to_string(format!("{SHARED}/expected.md")).unwrap();
    let lines = page.split_once(heading).unwrap().1.lines();
    let rows = lines.skip_while(|l| !l.starts_with('|')).take_while(|l| l.starts_with('|'));
    let cells = |row: &str| row.split('|').skip(1).map(|cell| cell.trim().into()).collect();
    rows.skip(2).map(cells).collect()
}

fn percent(rate: Option<f64>) -> String {
    format!("{:.2}", 100.0 * rate.unwrap())
}

#[track_caller]
fn assert_cell(rate: Rate, cell: &str) {
    let found = format!("{} ({})", percent(rate.rate), rate.battles);
    assert!(cell.len() >= 5 && found.starts_with(&cell.replace(',', "")), "{found} is not {cell}");
}

#[test]
fn every_win_rate() {
    let [people, gpt, intjudge] =
        released().map(|verdicts| leaderboard(&verdicts, &Bootstrap::OFF).models);
    let rows = table("## Win rates");
    assert_eq!((rows.len(), people.len()), (11, 11));
    for (row, standing) in rows.iter().zip(&people) {
        assert_eq!(standing.name, row[0]);
        assert_eq!(TieRule::ALL.map(|rule| percent(standing.win_rate.get(rule))), row[1..5]);
        for (judge, cell) in [(&gpt, &row[6]), (&intjudge, &row[7])] {
            let standing = judge.iter().find(|model| model.name == row[0]).unwrap();
            assert_eq!(&percent(standing.win_rate.force_divided), cell);
        }
    }
}

#[test]
fn every_agreement() {
    let [people, gpt, intjudge] = released();
    let rows = table("## Agreement with people");
    assert_eq!(rows.len(), 8);
    for (judge, rows) in [&intjudge, &gpt].into_iter().zip(rows.chunks(4)) {
        let found =
            agreement(&people, judge, &["anole", "SEED-LLaMA", "NExT-GPT"], &Bootstrap::OFF)
                .unwrap();
        let groups: [Agreement; 3] = [found.all, found.unseen, found.seen];
        for (rule, column) in AgreementRule::ALL.into_iter().zip(2..) {
            for (group, row) in groups.iter().zip(rows) {
                assert_cell(group.get(rule), &row[column]);
            }
            assert_eq!(percent(found.harmonic_mean.get(rule)), rows[3][column]);
        }
    }
}

#[test]
fn agreement_with_the_fourth_unseen_model() {
    let [people, gpt, intjudge] = released();
    let unseen = ["anole", "SEED-LLaMA", "NExT-GPT", "GPT-4o+DALL-E3"];
    for (judge, cells) in
        [(intjudge, ["81.67 (2739)", "83.74 (1562)"]), (gpt, ["70.58 (2740)", "71.96"])]
    {
        let found = agreement(&people, &judge, &unseen, &Bootstrap::OFF).unwrap();
        assert_cell(found.unseen.force_divided, cells[0]);
        assert_cell(found.seen.force_divided, cells[1]);
    }
}

#[test]
fn every_rating() {
    let ([people, ..], [crowd, _]) = (released(), llmfao());
    let rate = |votes| ratings(votes, &RatingOptions::default(), &Bootstrap::OFF).unwrap();
    let rated = rate(&people);
    for row in table("## Win rates") {
        assert_eq!(format!("{:.1}", rated.get(&row[0]).unwrap().value), row[5]);
    }
    let models = rate(&crowd).models;
    let ends = [0, 58].map(|at| format!("{} {:.2}", models[at].name, models[at].rating.value));
    assert_eq!(ends, ["GPT 4 1172.13", "Dolly v2 (3B) 845.66"]);
}

#[test]
fn beyond_the_paper() {
    let [people, gpt, intjudge] = released();
    let judges = [("GPT-4o", &gpt[..]), ("IntJudge", &intjudge[..])];
    let found = audit(&people, &judges, &AuditOptions::default(), &Bootstrap::OFF).unwrap();
    let rows = table("## Beyond the paper");
    let share = |rate: Option<f64>| format!("{:.1}", 100.0 * rate.unwrap());
    for (judge, column) in found.judges.iter().zip(2..) {
        assert_eq!(format!("{:.3}", judge.kappa.force_divided.value.unwrap()), rows[0][column]);
        assert_eq!(share(judge.side_bias.people.value), rows[1][1]);
        assert_eq!(share(judge.side_bias.judge.value), rows[1][column]);
        let names_alone = judge.names_alone.rate.unwrap();
        assert!((0.715..0.725).contains(&names_alone), "{names_alone}");
    }
    assert!(found.judges[0].names_alone.rate > found.judges[0].agreement.force_divided.rate);
    let pair = &found.comparisons[0];
    assert_eq!((pair.only_first, pair.only_second), (318, 806));
    assert_eq!(format!("{:.0e}", pair.mcnemar_p.unwrap()), "2e-49");
}

#[test]
fn the_raters_of_llmfao() {
    let [crowd, _] = llmfao();
    let found = rater_agreement(&crowd, AgreementRule::WithTies, &Bootstrap::OFF);
    assert_eq!((found.votes, found.raters.len(), found.battles), (8_931, 124, 2_139));
    assert_eq!(format!("{:.6}", found.coefficients.krippendorff_alpha.unwrap()), "0.290595");
}
