//! The files of a report.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use opening_data::internal::write_bytes;
use opening_data::{Benchmark, Outputs, Side, Winner, read_battles, write_json};
use opening_run::votes::{Poll, PollOptions, Review};
use serde_json::json;

use crate::common::{DEMO, opening};
use crate::server::judge_demo;

const ANSWERS: &str = "--benchmark {demo}/benchmark.jsonl --outputs {demo}/outputs";

/// Every file of a report, by its path within it.
fn files(report: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let folders = ["", "battles", "charts", "images", "tables"].map(|name| report.join(name));
    let entries = folders.iter().filter_map(|folder| folder.read_dir().ok()).flatten();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    paths.map(|p| (p.strip_prefix(report).unwrap().into(), std::fs::read(p).unwrap())).collect()
}

fn read(folder: &Path, name: &str) -> String {
    std::fs::read_to_string(folder.join(name)).unwrap()
}

#[test]
fn a_runs_report_has_the_figures_of_rank_and_is_the_same_each_time() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, run) = (folder.path(), folder.path().join("run"));
    judge_demo(folder);
    let benchmark = Benchmark::read(format!("{DEMO}/benchmark.jsonl")).unwrap();
    let outputs = Outputs::open(format!("{DEMO}/outputs")).unwrap();
    let _held = opening_run::Run::open(&run).unwrap();
    let page = opening_web::write_run_report(&run, &benchmark, &outputs, &|_| {}).unwrap();
    assert_eq!(page, run.join("report/index.html"));

    let ranked = opening(folder, "rank run/verdicts.json --format json").json();
    let table = read(&run, "report/tables/leaderboard-1.csv");
    assert!(table.starts_with("rank,model,battles,force divided,force divided low,"), "{table}");
    for (row, model) in table.lines().skip(1).zip(ranked["models"].as_array().unwrap()) {
        let cells: Vec<&str> = row.split(',').collect();
        let interval = &model["win_rate_interval"]["force_divided"];
        let figures = [&model["win_rate"]["force_divided"], &interval["low"], &interval["high"]];
        assert_eq!(cells[1], model["name"]);
        assert_eq!([3, 4, 5].map(|at| cells[at].parse().ok()), figures.map(|f| f.as_f64()));
    }
    assert_eq!(table.lines().count(), 5);

    let write = |out: &str, threads| {
        let mut command =
            crate::common::command(folder, &format!("report run {ANSWERS} --out {out}"));
        crate::common::Finished::of(command.env("RAYON_NUM_THREADS", threads)).succeeds();
        files(&folder.join(out))
    };
    let one = write("one", "1");
    assert!(one == write("two", "4") && one.keys().any(|path| path.starts_with("images")));
}

#[test]
fn a_report_replaces_an_earlier_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    judge_demo(folder);
    opening(folder, &format!("report run other=run/verdicts.json {ANSWERS} --out out")).succeeds();
    assert!(read(folder, "out/tables/audit.csv").contains("\nother,36,0,1,"));
    opening(folder, &format!("report run {ANSWERS} --out out --no-images")).succeeds();
    let stale = |path: &PathBuf| path.starts_with("images") || path.ends_with("audit.csv");
    assert!(!files(&folder.join("out")).keys().any(stale));

    write_bytes(folder.join("mine/images/photo.jpg"), b"precious").unwrap();
    opening(folder, "report run --out mine").fails_with("is not a report");
    opening(folder, "report mine --out new").fails_with("is this a run's folder?");
    assert_eq!(read(folder, "mine/images/photo.jpg"), "precious");
}

#[test]
fn votes_are_ranked_and_audited_and_their_tags_counted_by_model() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    judge_demo(folder);
    let mut options = PollOptions::default();
    options.votes_per_battle = 2.try_into().unwrap();
    let mut battles = read_battles(folder.join("run/battles.json")).unwrap();
    battles.retain(|battle| Side::BOTH.iter().any(|&side| battle.model(side).name == "hasty"));
    let poll = Poll::open(folder.join("run"), &battles, options).unwrap();
    for rater in ["r1", "r2"] {
        poll.invite(rater, rater).unwrap();
        while let Some(ballot) = poll.deal(rater).unwrap() {
            let hasty = if ballot.battle.a.name == "hasty" { Side::A } else { Side::B };
            let mut review = Review::vote(hasty.pick(Winner::B, Winner::A));
            *hasty.pick(&mut review.a_tags, &mut review.b_tags) =
                vec!["Poor image".into(), "=repeats".into()];
            review.flag = (ballot.number == 1).then(|| "look at this".into());
            poll.submit(rater, ballot.number, review).unwrap();
        }
    }
    opening(folder, &format!("report run {ANSWERS} --out out")).succeeds();
    let table = |name: &str| read(folder, &format!("out/tables/{name}.csv"));
    assert_eq!(
        table("error-tags"),
        "tag,careful,hasty,off-topic,wordy\nTimes shown,12,36,12,12\nincoherent,0,0,0,0\n\
         inconsistent between steps,0,0,0,0\npoor image,0,36,0,0\nmissing text or image,0,0,0,0\n\
         '=repeats,0,36,0,0\n"
    );
    assert!(table("leaderboard-2").contains(",hasty,36,0,"));
    assert!(table("audit").contains(",18,18,"), "{}", table("audit"));
    assert!(table("raters-2").contains("\n2,18,1,"));
    assert!(table("left-out-battles-1").contains("flagged by r2"));
}

#[test]
fn failures_and_skips_are_listed_with_their_causes() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let answer = json!({"conversations": [{"output": [{"text": "Hello."}]}]});
    for name in ["x_output/0101001", "y_output/0101001", "y_output/0101002"] {
        write_json(folder.join(format!("outputs/{name}.json")), &answer).unwrap();
    }
    for name in ["z_output/0101001", "z_output/0101002"] {
        write_bytes(folder.join(format!("outputs/{name}.json")), b"{").unwrap();
    }
    let answers = "--benchmark {demo}/benchmark.jsonl --outputs outputs";
    opening(folder, &format!("eval {answers} --judge random --all-pairs --run run"));
    opening(folder, &format!("report run {answers} --out out")).succeeds();
    let totals = read(folder, "out/tables/left-out.csv");
    assert!(totals.contains("run,battles that failed,4\nrun,battles skipped,1\n"), "{totals}");
    let battles = read(folder, "out/tables/left-out-battles-1.csv");
    assert!(battles.contains("the file is cut off") && battles.contains("x has no answer"));
    assert!(read(folder, "out/index.html").contains("The work is incomplete"));
    let settings = read(folder, "out/tables/run-1.csv");
    assert!(settings.contains("judge: name,random") && settings.contains("models,\"x, y, z\""));
}

#[test]
fn hostile_names_stay_text_in_every_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let names = ["=cmd|x!A0", "</svg><script>x()</script>", "\\input{secret}$\u{7}"];
    let verdict = |(id, a, b): (_, usize, usize)| json!({"data_id": id, "model_A": names[a], "model_B": names[b], "winner": "A", "judge": names[1]});
    let verdicts = [("0101001", 0, 1), ("0101002", 1, 2), ("0201001", 2, 0)].map(verdict);
    write_json(folder.join("verdicts.json"), &verdicts).unwrap();
    let roster = names.map(|name| json!({"0": {"name": name, "family": names[0]}}));
    write_json(folder.join("roster.json"), &roster).unwrap();
    let criterion_scores = BTreeMap::from(names.map(|name| (name, json!({"Score": 3}))));
    let scores =
        names.map(|name| json!({"data_id": "0101001", "model": name, "score": criterion_scores}));
    write_json(folder.join("scores.json"), &scores).unwrap();
    let line =
        "report verdicts.json verdicts.json --roster roster.json --scores scores.json --out out";
    opening(folder, line).succeeds();

    let files = files(&folder.join("out"));
    for expected in ["tables/families-1.csv", "tables/audit.tex", "charts/scores-1-3.svg"] {
        assert!(files.contains_key(Path::new(expected)), "{expected}");
    }
    for (path, bytes) in files {
        let text = String::from_utf8(bytes).unwrap();
        let forbidden: &[&str] = match path.extension().and_then(|end| end.to_str()) {
            Some("csv") => &[",=", "\n=", "\"="],
            Some("tex") => &["\\input", "}$", "\u{7}"],
            Some("svg" | "html") => &["<script>", "\u{7}"],
            _ => &[],
        };
        let text = format!("\n{text}");
        assert!(!forbidden.iter().any(|part| text.contains(part)), "{}", path.display());
    }
}
