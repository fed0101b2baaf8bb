//! Where do I stand: tables for a terminal and for a paper.

use opening_data::{CriterionScore, Rubric, Score, write_json};

use crate::common::opening;
use crate::folder_with;

#[test]
fn the_leaderboard_is_brief_in_a_terminal_and_whole_for_programs() {
    let long = "a-checkpoint-with-a-name-that-is-far-longer-than-any-column-of-a-leaderboard";
    let votes = format!("1 x {long} Tie(A),2 x {long} Tie(A),3 x {long} B");
    let folder = folder_with(&[("v.json", &votes)]);
    let rank = |flags: &str| opening(folder.path(), &format!("rank v.json {flags}")).succeeds();
    let brief = rank("")
        .says("model battles win rate low high ranks rating x 3 66.67%")
        .says("Win rate: the share won");
    let table = brief.stdout.split("\n\n").next().unwrap();
    assert!(table.lines().all(|line| line.chars().count() <= 100), "{table}");
    rank("--rule without_ties")
        .says("rating a-checkpoint")
        .says("x 1 0.00%")
        .says("ties are left out");
    rank("--all-columns").says("without ties ties zero ties half");
    assert!(
        rank("--format csv")
            .stdout
            .starts_with("model,battles,force_divided,low,high,without_ties,")
    );
    rank("--format latex").says(r"x & 3 & \textbf{66.67\%} &").never_says("[20");
    rank("--format latex --intervals").says(r"\selectfont [");
    rank("--format latex --by opponent").says(r"1. x & – & 66.7 \\");
}

#[test]
fn own_and_published_scores_stand_in_one_table_each_with_its_judge() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let score = |(instance, value): (&str, f64)| {
        let scores = Rubric::opening()
            .criteria
            .into_iter()
            .map(|c| (c.name, CriterionScore::new(value, "")));
        let mut score = Score::new(instance, "mine", scores.collect());
        score.judge = Some("gpt-4o".into());
        score
    };
    write_json(folder.join("mine.json"), &[("1", 8.0), ("2", 9.0)].map(score)).unwrap();
    let typed = "model,judge,source,Correctness,overall\nLater,gpt-4o,A paper,8.1,9.16\nElse,other,,9.9,7\n";
    std::fs::write(folder.join("later.csv"), typed).unwrap();

    let scores = |flags: &str| opening(folder, &format!("scores mine.json later.csv {flags}"));
    let csv = scores("--format csv").succeeds().says("Only rows with the same judge").stdout;
    let rows = Vec::from_iter(csv.lines());
    assert!(rows[1].starts_with("Later,gpt-4o,A paper,,9.16,,,8.1,"), "{csv}");
    assert!(rows[2].starts_with("mine,gpt-4o,computed here,2,8.5,8,9,8.5,"), "{csv}");
    assert!(rows[3].starts_with("Else,other,later.csv,,7,,,9.9,"), "{csv}");
    // The best is that of one judge's rows, and `Else` has no rival under its own.
    scores("--format latex")
        .says(r"model & judge & Compl. & Qual. & Rich. & Corr. & Pref. & Coher. & Consist. & overall \\")
        .says(r"8.10 & – & – & – & \textbf{9.16}")
        .says(r"\textbf{8.50}")
        .never_says(r"\textbf{9.90}");
    opening(folder, "report --scores mine.json --scores later.csv --out out").succeeds();
    assert_eq!(
        std::fs::read_to_string(folder.join("out/tables/scores-published.csv")).unwrap(),
        csv
    );

    scores("--by criterion").fails_with("published scores have no detail");
    std::fs::write(folder.join("later.csv"), "model,Helpfulness\nLater,4\n").unwrap();
    scores("").fails_with("different rubrics");
}
