//! `opening judge --pairs`.

use opening_data::{Content, PairSet, Side, Verdicts, Winner};
use serde_json::json;

use crate::common::opening;
use crate::{lines, png, save};

#[test]
fn pairs_are_judged_and_their_votes_written() {
    let folder = tempfile::tempdir().unwrap();
    let at = folder.path();
    save(at, "set/cat.png", png(1));
    let pair = |id: &str, votes| {
        let a = json!([{"text": format!("Cat {id}."), "image": "cat.png"}]);
        json!({"id": id, "question_id": "q", "input": "Draw a cat.", "a": a, "b": "No.", "votes": votes})
    };
    save(at, "set/pairs.jsonl", lines([pair("p1", json!(["A", "Tie"])), pair("p2", json!(["B"]))]));

    let line = "judge --pairs set/pairs.jsonl --judge random --out verdicts.json";
    let done = opening(at, &format!("{line} --votes votes.json --format json")).succeeds().json();
    assert_eq!(done["counts"]["judged"], 2);
    let votes = Verdicts::read(at.join("votes.json")).unwrap().verdicts;
    assert_eq!(
        Vec::from_iter(votes.iter().map(|vote| vote.winner)),
        [Winner::A, Winner::Tie, Winner::B]
    );
    let agreed = opening(at, "agree votes.json verdicts.json --format json").succeeds().json();
    assert_eq!(agreed["all"]["with_ties"]["battles"], 2);
    assert_eq!(agreed["instances"], 1, "pairs on one question are resampled together");

    opening(at, &format!("{line} --votes set/pairs.jsonl")).fails_with("this is an input");
    opening(at, &format!("{line} --votes verdicts.json")).fails_with("one file");
    opening(at, &format!("{line} --votes ./new.json").replace("verdicts", "new"))
        .fails_with("one file");
}

#[test]
fn two_answers_of_one_model_are_both_judged() {
    let folder = tempfile::tempdir().unwrap();
    let response = |text| json!({"model_name": "same", "response_content": [["text", text]]});
    let pair = json!({
        "id": "p", "prompt_content": [["text", "Draw."]], "chosen": "B", "human_annotations": [2, 4, 7],
        "response_a": response("First."), "response_b": response("Second."),
    });
    save(folder.path(), "mmrb2.json", json!({"pairs": [pair]}).to_string());

    let set = PairSet::read(folder.path().join("mmrb2.json")).unwrap();
    assert_eq!(
        Vec::from_iter(set.votes.iter().map(|vote| vote.winner)),
        [Winner::B, Winner::Tie, Winner::A]
    );
    let on =
        |side| set.outputs.answer_on_side(&set.benchmark, &set.battles[0], side).unwrap().unwrap();
    let [a, b] = Side::BOTH.map(|side| on(side).content);
    assert_eq!([&a.steps[0].text, &b.steps[0].text], ["First.", "Second."]);

    opening(folder.path(), "judge --pairs mmrb2.json --judge random --out v.json").succeeds();
    let verdict = Verdicts::read(folder.path().join("v.json")).unwrap().verdicts.remove(0);
    let shown = verdict.battle.content_digest(&Content::text("Draw."), [&a, &b]).unwrap();
    assert_eq!(verdict.seen, Some(shown));
}
