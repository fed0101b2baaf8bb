use std::sync::atomic::{AtomicBool, Ordering};

use opening_openai::mock::{Request, Response};
use serde_json::json;

use super::Desk;

const GENERATE: &str = "generate --benchmark {demo}/benchmark.jsonl --outputs outputs";

/// Writes three steps, two with an image, and says whether it saw a reference. The image model
/// `rocket` draws a rocket, and any other a cat.
fn studio(request: &Request) -> Response {
    if request.path.ends_with("/images/generations") {
        return Response::image(&photo(if request.json()["model"] == "rocket" {
            "rocket"
        } else {
            "cat"
        }));
    }
    let first = if String::from_utf8_lossy(&request.body).contains("<REFERENCE>") {
        "Seen."
    } else {
        "Unseen."
    };
    let steps = json!([{"text": first, "image_prompt": "one"}, {"text": "Plain."}, {"text": "Last.", "image_prompt": "two"}]);
    Response::chat(&json!({"steps": steps}).to_string())
}

fn photo(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/images/{name}.jpg", crate::common::DEMO)).unwrap()
}

#[test]
fn the_three_modes_give_valid_folders() {
    let desk = Desk::new(studio);
    desk.hosted(&format!("{GENERATE} --name zero")).succeeds();
    (0..2).for_each(|i| {
        _ = desk.hosted(&format!("{GENERATE} --name shown --reference --shard {i}/2")).succeeds()
    });
    // Each of the three commands tries the image model first.
    assert_eq!(desk.server.requests(), 2 * 18 + 3);
    desk.hosted(&format!("{GENERATE} --name again --redraw zero --image-model rocket")).succeeds();
    assert_eq!(desk.server.requests(), 2 * 18 + 3 + 12);

    let steps = |name| {
        desk.json(&format!("outputs/{name}_output/0201003.json"))["conversations"][1]["output"]
            .take()
    };
    let expected = json!([{"text": "Unseen.", "image": "0201003-o-0.jpg"}, {"text": "Plain.", "image": null}, {"text": "Last.", "image": "0201003-o-1.jpg"}]);
    assert_eq!((steps("zero"), steps("again")), (expected.clone(), expected));
    assert_eq!(steps("shown")[0]["text"], "Seen.");
    assert_eq!(
        std::fs::read(desk.path().join("outputs/again_output/0201003-o-1.jpg")).unwrap(),
        photo("rocket")
    );
    let check =
        desk.local("check --benchmark {demo}/benchmark.jsonl --outputs outputs --format json");
    assert_eq!(check.succeeds().json()["problems"], json!([]));
}

#[test]
fn a_failed_image_costs_only_itself_and_leaves_no_half_answer() {
    let refused = AtomicBool::new(false);
    let desk = Desk::new(move |request| {
        match request.json()["prompt"] == "two" && !refused.swap(true, Ordering::SeqCst) {
            true => Response::error(400, "moderation_blocked", "Not that."),
            false => studio(request),
        }
    });
    let line = format!("{GENERATE} --name m --concurrency 1");
    let first = desk.hosted(&line).fails_with("Not that.").json();
    assert_eq!(
        (&first["counts"]["done"], &first["failures"][0]["kind"]),
        (&json!(5), &json!("refused"))
    );
    assert!(!desk.path().join("outputs/m_output/0101001.json").exists());
    desk.hosted(&line).fails_with("Not that.");
    let again = desk.hosted(&format!("{line} --retry-failed")).succeeds().json();
    assert_eq!((&again["counts"]["reused"], desk.server.requests()), (&json!(5), 1 + 18 + 1));

    std::fs::remove_dir_all(desk.path().join("outputs/.m.run/images")).unwrap();
    assert_eq!(desk.hosted(&format!("{line} --dry-run")).succeeds().json()["image_requests"], 12);
}

#[test]
fn other_answers_are_never_overwritten_and_names_stay_in_their_folder() {
    let desk = Desk::new(studio);
    desk.write("outputs/theirs_output/0101001.json", "precious");
    desk.hosted(&format!("{GENERATE} --name theirs")).fails_with("made in another way");
    desk.hosted(&format!("{GENERATE} --name ../up")).fails_with("cannot be the name");
    desk.write(
        "odd.json",
        json!({"id": "../x", "task_name": "t", "conversations": [{"value": "?"}]}),
    );
    desk.hosted("generate --benchmark odd.json --outputs outputs --name odd")
        .fails_with("name of a file");
    assert_eq!(
        (&*desk.read("outputs/theirs_output/0101001.json"), desk.server.requests()),
        ("precious", 0)
    );

    desk.hosted(&format!("{GENERATE} --name m --limit 1")).succeeds();
    desk.hosted(&format!("{GENERATE} --name m --reference")).fails_with("made in another way");
}

#[test]
fn no_script_is_paid_for_where_the_image_model_is_gone() {
    let desk = Desk::new(|request| match request.path.as_str() {
        "/v1/models" => {
            Response::new(200, json!({"data": [{"id": "writer"}, {"id": "painter-2"}]}))
        }
        "/v1/images/generations" => Response::error(404, "model_not_found", "It is retired."),
        _ => studio(request),
    });
    let stopped = desk
        .hosted(&format!("{GENERATE} --name m --image-model painter-1"))
        .fails_with("painter-1 cannot draw")
        .says("it offers painter-2, writer");
    assert_eq!((stopped.json().get("cost"), desk.server.requests()), (None, 2));
}

#[test]
fn a_generation_goes_on_with_the_models_that_it_has() {
    let desk = Desk::new(|request| {
        assert!(["old-writer", "rocket"].contains(&request.json()["model"].as_str().unwrap()));
        studio(request)
    });
    let line = format!("{GENERATE} --name m --retries 0");
    desk.hosted(&format!("{line} --model old-writer --image-model rocket --limit 2")).succeeds();
    let counts = desk.hosted(&line).succeeds().json()["counts"].take();
    assert_eq!((&counts["reused"], &counts["done"]), (&json!(2), &json!(4)));
}
