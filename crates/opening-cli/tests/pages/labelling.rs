//! Instances through the server, and their export.

use std::path::Path;

use opening_data::Benchmark;
use serde_json::{Value, json};

use crate::common::{DEMO, copy_folder, opening};
use crate::server::{Link, Server};

fn draft(task: &str, question: &str) -> Value {
    let steps = |text| json!([{"text": text, "image": null}]);
    json!({"topic": "Cooking", "task": task, "input": steps(question), "output": steps("Stir.")})
}

fn save(editor: &Link, base: &Value, draft: &Value) -> Value {
    editor.call("POST", "api/instances", &json!({"base": base, "draft": draft})).json()
}

fn create(editor: &Link, draft: &Value) -> Value {
    save(editor, &Value::Null, draft)["saved"]["version"].take()
}

fn ids(file: &Path) -> Vec<String> {
    Benchmark::read(file).unwrap().instances().iter().map(|i| i.id.clone()).collect()
}

#[test]
fn of_editors_who_save_at_once_one_wins_and_the_others_are_told() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "--labels labels");
    let editor = &server.link("Editors");
    let base = &create(editor, &draft("Soups", "first"));
    let edit = |number| {
        let change = json!({"base": base, "draft": draft("Soups", &format!("edit {number}"))});
        (editor.call("POST", "api/instances", &change).status, number)
    };
    let mut outcomes: Vec<(u16, usize)> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..8).map(|number| scope.spawn(move || edit(number))).collect();
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    outcomes.sort();
    assert!(outcomes[0].0 == 200 && outcomes[1..].iter().all(|&(status, _)| status == 409));
    let stored = editor.get("api/instances/0101001").json();
    assert_eq!(stored["draft"]["input"][0]["text"], format!("edit {}", outcomes[0].1));
    editor.call("DELETE", "api/instances", base).refuses(409, "someone else");
}

#[test]
fn ids_follow_the_task_are_not_used_again_and_outlive_the_server() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "--labels labels");
    let editor = server.link("Editors");
    let first = create(&editor, &draft("Soups", "one"));
    let second = create(&editor, &draft(" soups", "two"));
    assert_eq!((&first["id"], &second["id"]), (&json!("0101001"), &json!("0101002")));
    assert_eq!(save(&editor, &second, &draft("Cakes", "two"))["saved"]["version"]["id"], "0102001");
    editor.call("DELETE", "api/instances", &first).json();
    assert!(folder.path().join("labels/deleted/0101001.json").is_file());
    drop(server);

    let server = Server::start(folder.path(), "--labels labels");
    assert_eq!(server.link("Editors").token, editor.token);
    let editor = server.link("Editors");
    assert_eq!(editor.get("api/instances").json().as_array().unwrap().len(), 1);
    assert_eq!(create(&editor, &draft("Cakes", "three"))["id"], "0102002");
}

#[test]
fn a_duplicate_is_saved_only_once_accepted_and_an_invalid_instance_never() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "--labels labels");
    let editor = server.link("Editors");
    create(&editor, &draft("Soups", "How do I make soup?"));
    let twin = draft("Soups", "how do i  make soup");
    let warnings = save(&editor, &Value::Null, &twin)["warnings"].take();
    assert_eq!(warnings, json!(["The input duplicates that of 0101001."]));
    let accepted = json!({"draft": twin, "accepted_warnings": warnings});
    let saved = editor.call("POST", "api/instances", &accepted).json();
    assert_eq!(saved["saved"]["version"]["id"], "0101002");
    let exported = opening(folder.path(), "labels export labels --out out --format json");
    assert_eq!(exported.json()["duplicates"].as_array().unwrap().len(), 1);

    let mut bad = draft("", " <image> ");
    bad["output"][0]["image"] = json!("../elsewhere.png");
    let reply = editor.call("POST", "api/instances", &json!({"draft": bad}));
    for problem in ["task needs a name", "input needs some text", "output step 1 is not on disk"] {
        reply.refuses(422, problem);
    }
    editor.send("POST", "api/images", b"<svg/>").unwrap().refuses(422, "not a PNG");
}

#[test]
fn an_export_is_a_valid_benchmark_split_by_seed_within_each_task() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(folder.path(), "--labels labels");
    let editor = server.link("Editors");
    for (task, count) in [("Soups", 10), ("Cakes", 2)] {
        (0..count)
            .for_each(|number| _ = create(&editor, &draft(task, &format!("{task} {number}"))));
    }
    let photo = std::fs::read(format!("{DEMO}/images/cat.jpg")).unwrap();
    let mut pictured = draft("Pets", "What is this?");
    pictured["input"][0]["image"] = editor.send("POST", "api/images", &photo).unwrap().json();
    create(&editor, &pictured);

    let export = |out: &str, seed: u64| {
        opening(folder.path(), &format!("labels export labels --out {out} --seed {seed}"))
            .succeeds();
        ids(&folder.path().join(out).join("test_data.jsonl"))
    };
    let test = export("one", 1);
    let in_task = |task: &str| test.iter().filter(|id| id.starts_with(task)).count();
    assert_eq!(["0101", "0102", "0103"].map(in_task), [4, 1, 1]);
    assert_eq!(export("same", 1), test);
    assert_ne!(export("other", 2), test);
    let dev = ids(&folder.path().join("one/dev_data.jsonl"));
    assert!(dev.len() == 7 && dev.iter().all(|id| !test.contains(id)));

    let checked = opening(folder.path(), "check --benchmark one/test_data.jsonl --format json");
    assert_eq!(checked.succeeds().json()["problems"], json!([]));
    let benchmark = Benchmark::read(folder.path().join("one/test_data.jsonl")).unwrap();
    let input = benchmark.input(benchmark.get("0103001").unwrap()).unwrap().content;
    assert_eq!(input.steps[0].text, "<BEGIN> What is this? <image>");
    assert_eq!(*input.images().next().unwrap().bytes().unwrap(), *photo);
    opening(folder.path(), "labels export labels --out labels").fails_with("is not empty");
}

#[test]
fn an_imported_benchmark_comes_out_as_it_went_in() {
    let folder = tempfile::tempdir().unwrap();
    let import = "labels import {demo}/benchmark.jsonl --out labels";
    opening(folder.path(), import).succeeds();
    opening(folder.path(), import).fails_with("already holds instances");
    opening(folder.path(), "labels export labels --out out --test-share 1").succeeds();
    let contents = |file: &Path| {
        let benchmark = Benchmark::read(file).unwrap();
        let parts =
            benchmark.instances().iter().flat_map(|i| [benchmark.input(i), benchmark.gold(i)]);
        parts.map(|part| part.unwrap().content.digest().unwrap()).collect::<Vec<_>>()
    };
    let original = contents(&Path::new(DEMO).join("benchmark.jsonl"));
    assert_eq!(contents(&folder.path().join("out/test_data.jsonl")), original);

    std::fs::remove_dir_all(folder.path().join("labels/images")).unwrap();
    opening(folder.path(), "labels export labels --out bad").fails_with("0101001: the image of");
    assert!(!folder.path().join("bad").exists());
}

#[test]
fn categories_are_split_and_added_to_one_by_one() {
    let folder = tempfile::tempdir().unwrap();
    let rows = (0..9)
        .map(|number| format!("Question {number},{}\n", ["Cats", "Dogs", "Eels"][number % 3]));
    std::fs::write(
        folder.path().join("q.csv"),
        "prompt,category\n".to_owned() + &String::from_iter(rows),
    )
    .unwrap();
    opening(folder.path(), "labels import q.csv --out labels").succeeds();
    let server = Server::start(folder.path(), "--labels labels");
    let editor = server.link("Editors");
    let mut another = draft("dogs", "Do they bark?");
    another["topic"] = json!("dogs");
    let base = create(&editor, &another);
    editor
        .call("POST", "api/names", &json!({"base": base, "level": "task", "name": "Hounds"}))
        .json();

    opening(folder.path(), "labels export labels --out out --test-share 0.01").succeeds();
    let tested = Benchmark::read(folder.path().join("out/test_data.jsonl")).unwrap();
    let mut names = Vec::from_iter(tested.instances().iter().map(|one| one.topic_name.as_str()));
    names.sort_unstable();
    assert_eq!(names, ["Cats", "Eels", "Hounds"]);
}

#[test]
fn a_folder_and_a_poll_of_version_1_go_on() {
    let folder = tempfile::tempdir().unwrap();
    copy_folder(&Path::new(DEMO).join("../released/v1"), folder.path());
    let arguments = "--labels labels --run run --benchmark benchmark.jsonl --outputs outputs --raters new \
        --votes-per-battle 3";
    let server = Server::start(folder.path(), arguments);
    let (editor, rater) = (server.link("Editors"), server.link("new"));
    let opened = editor.get("api/instances/0101001").json();
    assert_eq!(save(&editor, &opened["version"], &opened["draft"])["saved"], opened);

    let seen = rater.call("POST", "api/ballots", &Value::Null).json()["ballot"]["state"].take();
    let wanted = json!({"review": {"winner": "A"}, "is_submitted": true});
    rater.call("PUT", "api/ballots/1/state", &json!({"seen": seen, "wanted": wanted})).json();
    let overview = server.link("Organiser").get("api/overview").json();
    assert_eq!(
        [&overview["turnout"]["cast"], &overview["flags"][0]["reason"]],
        [&json!(4), &json!("A made-up flag.")]
    );
}
