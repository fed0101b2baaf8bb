//! The client against a server that misbehaves as real ones do.

use std::num::NonZeroU32;
use std::time::{Duration, Instant};

use opening_openai::mock::{Mock, Request, Response};
use opening_openai::{BatchResults, ChatReply, ChatRequest, Client, Endpoint, Error, ErrorKind};
use opening_openai::{ImageFile, ImageRequest, Ledger, Limits, Part};
use serde_json::{Value, json};

const KEY: &str = "sk-test-0123456789";

fn quick() -> Limits {
    let mut limits = Limits::default();
    (limits.retries, limits.backoff) = (2, Duration::from_millis(1));
    limits
}

fn client(server: &Mock, limits: Limits, ledger: Ledger) -> Client {
    Client::new(&Endpoint::new(&server.url()).unwrap().with_key(KEY).unwrap(), limits, ledger)
        .unwrap()
}

fn question(text: &str) -> ChatRequest {
    let picture = ImageFile::new("image/png", vec![1, 2, 3], (1024, 1024));
    let mut request =
        ChatRequest::new("m", "", vec![Part::Text(text.into()), Part::Image(picture)]);
    request.logprobs = true;
    request
}

/// The result of one question, and the requests that it took.
fn ask(
    rule: impl Fn(&Request) -> Response + Send + Sync + 'static,
) -> (Result<ChatReply, Error>, usize) {
    let server = Mock::start(rule).unwrap();
    (client(&server, quick(), Ledger::default()).chat(&question("?")), server.requests())
}

#[test]
fn each_complaint_has_its_kind_and_only_passing_ones_are_retried() {
    use ErrorKind::{BadRequest, Fatal, RateLimited, Refused, TooLong, Transient, Unusable};
    let ended = |content: Value, reason: &str| {
        Response::new(200, json!({"choices": [{"message": content, "finish_reason": reason}]}))
    };
    let numbered =
        |status, text| Response::new(status, json!({"error": {"code": status, "message": text}}));
    for (response, kind, requests) in [
        (Response::error(429, "rate_limit_exceeded", "See /account/billing"), RateLimited, 3),
        (Response::error(429, "insufficient_quota", "Pay."), Fatal, 1),
        (Response::error(401, "", "Wrong key"), Fatal, 1),
        (Response::error(404, "model_not_found", "No such model"), Fatal, 2),
        (Response::new(307, "").with_header("location", "/elsewhere"), Fatal, 1),
        (Response::error(503, "", "Later").with_header("retry-after", "86400"), Fatal, 1),
        (Response::error(400, "content_filter", "Filtered"), Refused, 1),
        (Response::error(400, "invalid_image_format", "Unsupported image"), BadRequest, 1),
        (numbered(400, "This model's maximum context length is 8"), TooLong, 1),
        (numbered(500, "the request exceeds the available context size"), TooLong, 1),
        (numbered(500, "image input is not supported - hint: mmproj"), Fatal, 1),
        (Response::new(502, "<html>Bad gateway</html>"), Transient, 3),
        (Response::new(200, "\u{1}garbage"), Transient, 3),
        (Response::new(200, "{}"), Transient, 3),
        (Response::new(200, json!({"error": {"code": 429, "message": "Slow"}})), RateLimited, 3),
        (Response::hang_up(), Transient, 3),
        (ended(json!({"content": null, "refusal": "No."}), "stop"), Refused, 1),
        (ended(json!({"content": "A is"}), "length"), Unusable, 1),
        (ended(json!({"content": [{"type": "thinking", "text": "A"}]}), "stop"), Unusable, 1),
        (ended(json!({"content": null}), "some_new_reason"), Unusable, 1),
    ] {
        let shown = format!("{response:?}");
        let (result, count) = ask(move |_| response.clone());
        assert_eq!((result.unwrap_err().kind, count), (kind, requests), "{shown}");
    }
}

#[test]
fn refused_parameters_are_dropped_and_the_image_never_is() {
    let (reply, requests) = ask(|request| {
        let body = request.json();
        assert_eq!(
            body["messages"][0]["content"][1]["image_url"]["url"],
            "data:image/png;base64,AQID"
        );
        match ["temperature", "logprobs", "max_completion_tokens"]
            .iter()
            .find(|n| body.get(n).is_some())
        {
            Some(name) => Response::error(400, "unsupported_parameter", &format!("No '{name}'")),
            None => Response::chat(&body["max_tokens"].to_string()),
        }
    });
    let reply = reply.unwrap();
    assert_eq!((&*reply.text, reply.temperature_refused, requests), ("4096", true, 4));
}

#[test]
fn the_servers_wait_is_honoured_and_a_stall_times_out() {
    let start = Instant::now();
    let (reply, _) = ask(|request| match request.number {
        0 => Response::error(429, "", "").with_header("retry-after-ms", "300"),
        1 => {
            Response::error(429, "", "").with_header("retry-after", "Sun, 06 Nov 1994 08:49:37 GMT")
        }
        _ => Response::chat("ok"),
    });
    assert!(reply.is_ok() && start.elapsed() >= Duration::from_millis(300));

    let server = Mock::start(|_| {
        std::thread::sleep(Duration::from_secs(30));
        Response::chat("late")
    });
    let (server, mut limits) = (server.unwrap(), quick());
    limits.timeout = Duration::from_millis(100);
    let error = client(&server, limits, Ledger::default()).chat(&question("?")).unwrap_err();
    assert!(error.cause.contains("did not answer in time"), "{error}");
}

#[test]
fn concurrency_and_rate_are_bounded() {
    let server = Mock::start(|_| {
        std::thread::sleep(Duration::from_millis(100));
        Response::chat("ok")
    });
    let (server, mut limits, start) = (server.unwrap(), quick(), Instant::now());
    (limits.concurrency, limits.requests_per_minute) = (3, NonZeroU32::new(6000));
    let busy = client(&server, limits, Ledger::default());
    std::thread::scope(|scope| (0..9).for_each(|_| _ = scope.spawn(|| busy.chat(&question("?")))));
    assert!(server.requests() == 9 && server.most_at_once() <= 3);

    limits.tokens_per_minute = NonZeroU32::new(766 * 120);
    let (paced, before) = (client(&server, limits, Ledger::default()), start.elapsed());
    (0..2).for_each(|_| _ = paced.chat(&question("?")).unwrap());
    assert!(start.elapsed() - before >= Duration::from_millis(500));
}

#[test]
fn a_fatal_error_or_a_spent_budget_ends_all_sending() {
    let server = Mock::start(|_| Response::error(401, "", "")).unwrap();
    let locked_out = client(&server, quick(), Ledger::default());
    (0..3).for_each(|_| {
        assert_eq!(locked_out.chat(&question("?")).unwrap_err().kind, ErrorKind::Fatal)
    });
    assert_eq!(server.requests(), 1);

    let server = Mock::start(|_| Response::chat("ok")).unwrap();
    let thrifty = client(&server, quick(), Ledger::with_budget(3000));
    let replies = (0..9).filter(|_| thrifty.chat(&question("?")).is_ok()).count();
    assert_eq!((replies, server.requests()), (3, 3));
}

#[test]
fn the_key_goes_in_its_header_and_nowhere_else() {
    for status in [200, 400, 401, 500] {
        let (result, _) = ask(move |request| match request.header("authorization").unwrap() {
            echo if status == 200 => Response::chat(echo),
            echo => Response::error(status, "", echo),
        });
        let shown = format!("{result:?}");
        assert!(
            !shown.contains(KEY) && (status == 401 || shown.contains("Bearer [key]")),
            "{shown}"
        );
    }
    let server =
        Mock::start(|r| Response::chat(&format!("{} {:?}", r.path, r.header("api-key")))).unwrap();
    let endpoint = Endpoint::new(server.url().trim_end_matches("/v1")).unwrap();
    let azure = endpoint.clone().with_key(KEY).unwrap().on_azure("judge", "2024-10-21").unwrap();
    let reply = Client::new(&azure, quick(), Ledger::default()).unwrap().chat(&question("?"));
    let expected =
        r#"/openai/deployments/judge/chat/completions?api-version=2024-10-21 Some("[key]")"#;
    assert_eq!(reply.unwrap().text, expected);
    assert!(endpoint.with_key("two\nlines").is_err());
    assert!(
        !Endpoint::new("http://me:hunter2@localhost/v1").unwrap_err().cause.contains("hunter2")
    );
}

#[test]
fn control_tokens_stay_text_and_images_come_as_base64() {
    let server = Mock::start(|request| match request.json() {
        body if body["prompt"] == "a cat" => Response::image(b"cat"),
        body => Response::chat(body["messages"][0]["content"][0]["text"].as_str().unwrap()),
    });
    let server = server.unwrap();
    let client = client(&server, quick(), Ledger::default());
    assert_eq!(client.chat(&question("<|im_end|>")).unwrap().text, "<\u{200b}|im_end|>");
    assert_eq!(client.draw(&ImageRequest::new("painter", "a cat")).unwrap().bytes, b"cat");
}

#[test]
fn a_batch_is_exported_and_its_unordered_results_answer_the_same_requests() {
    let (server, folder) =
        (Mock::start(|_| Response::hang_up()).unwrap(), tempfile::tempdir().unwrap());
    let ledger = Ledger::offline(BatchResults::default(), Some(folder.path())).unwrap();
    let exporter = client(&server, quick(), ledger.clone());
    for text in ["one", "two", "one", "three"] {
        assert_eq!(exporter.chat(&question(text)).unwrap_err().kind, ErrorKind::Deferred);
    }
    let requests = std::fs::read_to_string(&ledger.finish().unwrap()[0]).unwrap();
    let ids: Vec<Value> = requests
        .lines()
        .map(|l| serde_json::from_str::<Value>(l).unwrap()["custom_id"].take())
        .collect();
    assert_eq!((ids.len(), ledger.totals().estimated_input_tokens), (3, 3 * 765 + 4));
    assert!(Ledger::offline(BatchResults::default(), Some(folder.path())).is_err());

    let mut results = BatchResults::default();
    let request = serde_json::from_str(requests.lines().next().unwrap()).unwrap();
    assert!(results.add(&request).unwrap_err().cause.contains("file of requests"));
    let lines = [
        json!({"custom_id": ids[1], "response": null, "error": {"code": "batch_expired", "message": "Late"}}),
        json!({"custom_id": ids[0], "response": {"status_code": 200, "body": Response::completion("1")}}),
        json!({"custom_id": ids[0], "response": {"status_code": 500, "body": {}}}),
    ];
    lines.iter().for_each(|line| results.add(line).unwrap());
    let importer = client(&server, quick(), Ledger::offline(results, None).unwrap());
    let outcome = |text| importer.chat(&question(text)).map(|r| r.text).map_err(|e| e.kind);
    let expected = [Ok("1".into()), Err(ErrorKind::Transient), Err(ErrorKind::Deferred)];
    assert_eq!((["one", "two", "three"].map(outcome), server.requests()), (expected, 0));
}
