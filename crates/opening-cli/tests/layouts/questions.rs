//! Benchmarks that are not OpenING's.

use opening_data::{Benchmark, Content};
use serde_json::json;

use crate::common::opening;
use crate::{OWN, lines, png, save, with_questions};

#[test]
fn one_question_reads_the_same_in_every_layout() {
    let folder = tempfile::tempdir().unwrap();
    save(folder.path(), "images/car.png", png(1));
    let (prompt, image) = ("Paint it, in \"red\".", "images/car.png");
    let blocks = json!([{"type": "text", "content": prompt}, {"type": "image", "content": image}]);
    let plain = json!({"id": "q 1", "prompt": prompt, "images": [image], "category": "Cars", "gold": "Done."});
    let isg = json!({"id": "q 1", "Category": "Cars", "Query": blocks, "Golden": [{"type": "text", "content": "Done."}]});
    let mmie = json!([{
        "id": "q 1", "category": "Cars", "question": [{"text": prompt, "image": "car.png"}],
        "answer": [], "model": "x", "gt_answer": [{"text": "Done.", "image": null}],
    }]);
    let csv = "My prompts\n\nID;Prompt;Image;Category;Gold\nq 1;\"Paint it, in \"\"red\"\".\";images/car.png;Cars;Done.\n";
    let expected = Content::default().then(prompt, Some(opening_data::Image::from_bytes(png(1))));
    for (name, content, layout) in [
        ("a.csv", csv.into(), "plain records"),
        ("b.jsonl", lines([plain]), "plain records"),
        ("c.jsonl", lines([isg]), "ISG-Bench"),
        ("d.json", mmie.to_string(), "MMIE"),
    ] {
        save(folder.path(), name, content);
        let benchmark = Benchmark::read(folder.path().join(name)).unwrap();
        let question = benchmark.get("q 1").unwrap();
        let input = benchmark.input(question).unwrap().content;
        assert_eq!(input.digest().unwrap(), expected.digest().unwrap(), "{name}");
        assert_eq!(benchmark.gold(question).unwrap().content.steps[0].text, "Done.", "{name}");
        assert_eq!(question.topic_name, "Cars", "{name}");
        let said = format!("Layout of the questions: {layout}");
        opening(folder.path(), &format!("check --benchmark {name} --strict"))
            .succeeds()
            .says(&said);
    }
}

#[test]
fn ueval_keeps_its_task_and_says_that_its_rubrics_are_not_used() {
    let folder = tempfile::tempdir().unwrap();
    let record = json!({"id": 7, "prompt": "Draw.", "task": "art", "text_rubrics": ["Clear."], "image_rubrics": []});
    save(folder.path(), "u.jsonl", lines([record]));
    assert_eq!(
        Benchmark::read(folder.path().join("u.jsonl")).unwrap().get("7").unwrap().task_name,
        "art"
    );
    opening(folder.path(), "check --benchmark u.jsonl")
        .succeeds()
        .says("UEval, without its rubrics");
}

#[test]
fn categories_are_shown_by_name_and_with_no_number() {
    let folder = with_questions(4);
    for (model, n) in ["ada", "bee"].into_iter().flat_map(|model| (1..=4).map(move |n| (model, n)))
    {
        save(folder.path(), &format!("outputs/{model}/car-{n}.md"), format!("{model} {n}"));
    }
    opening(folder.path(), &format!("eval {OWN} --run run --judge random")).succeeds();
    let table = opening(folder.path(), "rank run --by category --format csv").succeeds().stdout;
    let first_column = Vec::from_iter(table.lines().map(|row| row.split(',').next().unwrap()));
    assert_eq!(first_column, ["group", "Trucks", "Trucks", "Vans", "Vans"]);
    let page = std::fs::read_to_string(folder.path().join("run/report/index.html")).unwrap();
    assert!(page.contains("Trucks") && !page.contains("1. Trucks"));
    opening(folder.path(), "rank run --format latex").succeeds().says("\\begin{tabular}");
}

#[test]
fn rows_without_ids_are_numbered_and_a_shifted_file_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    save(at, "questions.csv", "prompt\nOne?\nTwo?\n");
    let records = |texts: &[&str]| lines(texts.iter().map(|text| json!({"response": text})));
    save(at, "outputs/ada.jsonl", records(&["1", "2"]));
    save(at, "outputs/bee.jsonl", records(&["one", "two"]));
    assert_eq!(crate::answer(at, "bee", "2").unwrap().unwrap().content.steps[0].text, "two");
    let line = format!("eval {OWN} --run run --judge random");
    opening(at, &line).succeeds().says("Win rates in 2 battles");

    save(at, "outputs/bee.jsonl", records(&["two"]));
    opening(at, &line).fails_with("1 records with no `id` for 2 questions");
    save(at, "outputs/bee.jsonl", lines((0..2).map(|id| json!({"id": id, "response": "x"}))));
    opening(at, &line).fails_with("numbered from 1");
}
