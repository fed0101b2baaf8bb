use std::io::{Read, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use opening_openai::mock::{Mock, Response};
use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::DEMO;
use crate::server::Server;

fn base64_of(name: &str) -> String {
    STANDARD.encode(std::fs::read(format!("{DEMO}/images/{name}")).unwrap())
}

#[test]
fn the_builtin_judge_rewards_candidates_and_names_a_failure() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "--rewards");
    let post = |body: &Value| server.link("Organiser").call("POST", "api/reward", body).json();
    let wrong = json!([{"text": "A cat.", "image": base64_of("brick.jpg")}]);
    let cat = format!("data:image/jpeg;base64,{}", base64_of("cat.jpg"));
    let right = json!([{"text": "A cat.", "image": cat}]);

    let found = post(&json!({"input": "Show me a cat.", "candidates": [wrong, right]}));
    assert!(found["best"] == 1 && found["rewards"][1].as_f64().unwrap() > 0.9, "{found}");
    assert!(found["judge"].as_str().unwrap().starts_with("builtin"));

    let candidates = json!([[{"image": "AAAA"}], right]);
    let found = post(&json!({"input": "A cat?", "candidates": candidates, "reference": right}));
    assert_eq!([&found["rewards"], &found["best"]], [&json!([null, 0.5]), &Value::Null]);
    assert!(found["gaps"][0]["candidate"] == 0 && found["gaps"][0]["kind"] == "bad_input");
}

#[test]
fn bad_requests_are_refused_with_their_cause() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "--rewards --judge random --labels labels");
    let link = server.link("Organiser");
    let with = |second: Value| json!({"input": "?", "candidates": ["a", second]});
    for (body, message) in [
        (json!({"input": "?", "candidates": ["alone"]}), "2 to 256 candidates"),
        (json!({"input": "?", "candidates": ["a", "b"], "referense": "c"}), "`referense`"),
        (with(json!([{"txt": "b"}])), "a list of steps"),
        (with(json!([{"image": "images/cat.jpg"}])), "candidate 1: an image must be base64"),
        (with(json!("b".repeat(3 << 20))), "1 MiB of text"),
    ] {
        link.call("POST", "api/reward", &body).refuses(422, message);
    }
    let fine = with(json!("b"));
    server.link("Editors").call("POST", "api/reward", &fine).refuses(403, "does not allow");
    let bearer = format!("Bearer {}", link.token);
    let post = |headers: &[(&str, &str)]| {
        link.raw("POST /api/reward", headers, fine.to_string().as_bytes()).unwrap().status
    };
    assert_eq!(post(&[]), 401);
    assert_eq!(post(&[("Authorization", &bearer)]), 200);
    assert_eq!(post(&[("Authorization", &bearer), ("Content-Length", "99999999")]), 413);
}

#[test]
fn a_full_queue_answers_429_until_a_place_is_free() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "--rewards --judge random --queue 2");
    let link = server.link("Organiser");
    let body = json!({"input": "?", "candidates": ["a", "b"]});
    let bytes = body.to_string();
    // The server asks for the body once the request has its place.
    let waiting = [(); 2].map(|()| {
        let mut stream = TcpStream::connect(&link.address).unwrap();
        let (token, host, length) = (&link.token, &link.address, bytes.len());
        let head = format!("POST /{token}/api/reward HTTP/1.1\r\nHost: {host}\r\n");
        let rest = "Connection: close\r\nExpect: 100-continue\r\n\r\n";
        write!(stream, "{head}Content-Length: {length}\r\n{rest}").unwrap();
        let mut reply = [0; 25];
        stream.read_exact(&mut reply).unwrap();
        assert_eq!(&reply, b"HTTP/1.1 100 Continue\r\n\r\n");
        stream
    });

    let full = link.call("POST", "api/reward", &json!({"input": "x".repeat(8 << 20)}));
    full.refuses(429, "the queue is full");
    assert!(full.head.contains("retry-after: 1"));
    for mut stream in waiting {
        stream.write_all(bytes.as_bytes()).unwrap();
        assert!(std::io::read_to_string(stream).unwrap().starts_with("HTTP/1.1 200"));
    }
    assert_eq!(link.call("POST", "api/reward", &body).status, 200);
}

#[test]
fn one_answer_alone_gets_a_score_with_its_signals() {
    let folder = tempdir().unwrap();
    let server = Server::start(folder.path(), "--rewards");
    let link = server.link("Organiser");
    let ask = |candidates: Value| json!({"input": "Show me a cat.", "candidates": candidates});
    let cat = json!([{"text": "A tabby cat.", "image": base64_of("cat.jpg")}]);

    let alone = link.call("POST", "api/score", &ask(json!([cat]))).json();
    let among_others =
        link.call("POST", "api/score", &ask(json!(["No.", [{"image": "AAAA"}], cat]))).json();
    assert_eq!(alone["rewards"][0], among_others["rewards"][2]);
    assert_eq!(alone["rewards"][0], alone["signals"][0]["Overall"]);
    assert!(alone["signals"][0]["image_relevance"].as_f64().unwrap() > 0.0);
    assert!(among_others["rewards"][0].as_f64().unwrap() < alone["rewards"][0].as_f64().unwrap());
    assert_eq!(among_others["gaps"][0]["candidate"], 1);
    link.call("POST", "api/score", &ask(json!([]))).refuses(422, "1 to 32768 candidates");

    let metrics = link.get("metrics").text();
    for line in [
        "opening_requests_total{status=\"200\"} 2",
        "opening_request_seconds_count 2",
        "opening_items_failed_total{kind=\"bad_input\"} 1",
        "opening_items_succeeded_total 3",
        "opening_items_waiting 0",
    ] {
        assert!(metrics.lines().any(|found| found == line), "{line} in {metrics}");
    }
    assert_eq!(link.raw("GET /metrics", &[], b"").unwrap().status, 401);
    assert_eq!(link.raw("GET /health", &[], b"").unwrap().text(), "ok");
}

#[test]
fn a_client_that_hangs_up_costs_no_more_requests_and_a_wrong_key_is_unhealthy() {
    let (arrived, arrivals) = std::sync::mpsc::channel();
    let gate = std::sync::Arc::new(std::sync::Mutex::new(()));
    let (closed_gate, servers_gate) = (gate.lock().unwrap(), gate.clone());
    let judge = Mock::start(move |request| {
        _ = arrived.send(());
        drop(servers_gate.lock());
        match request.number {
            0 => Response::chat("A is better"),
            _ => Response::error(401, "invalid_api_key", "Incorrect API key provided"),
        }
    });
    let (judge, folder) = (judge.unwrap(), tempdir().unwrap());
    let flags = format!("--rewards --judge openai:m --base-url {} --concurrency 1", judge.url());
    let server = Server::start(folder.path(), &flags);
    let link = server.link("Organiser");
    let body = json!({"input": "?", "candidates": ["a", "b", "c", "d"]});
    link.call("POST", "api/score", &body).refuses(422, "only compares answers");

    let mut stream = TcpStream::connect(&link.address).unwrap();
    let (token, host, length) = (&link.token, &link.address, body.to_string().len());
    let head = format!("POST /{token}/api/reward HTTP/1.1\r\nHost: {host}\r\n");
    write!(stream, "{head}Content-Length: {length}\r\n\r\n{body}").unwrap();
    arrivals.recv().unwrap();
    drop(stream);
    let is_dropped = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        link.get("metrics").text().contains("opening_items_dropped_total 11")
    };
    assert!((0..3000).any(is_dropped));
    drop(closed_gate);

    link.call("POST", "api/reward", &body).refuses(500, "API key");
    assert_eq!((link.get("health").status, judge.requests()), (503, 2));
}
