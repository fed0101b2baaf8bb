//! How the client adapts to a server: to the fields that it refuses, to Ollama, and to an outage.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use opening_openai::mock::{Mock, Request, Response};
use opening_openai::{ChatRequest, Client, Endpoint, ErrorKind, ImageFile, Ledger, Limits, Part};
use serde_json::value::RawValue;
use serde_json::{Value, json};

fn client_with(server: &Mock, outage_wait: Option<Duration>, ledger: Ledger) -> Client {
    let mut limits = Limits::default();
    (limits.retries, limits.backoff, limits.outage_wait) =
        (1, Duration::from_millis(2), outage_wait);
    Client::new(&Endpoint::new(&server.url()).unwrap(), limits, ledger).unwrap()
}

fn client(server: &Mock) -> Client {
    client_with(server, None, Ledger::default())
}

fn question(text: &str) -> ChatRequest {
    let picture = ImageFile::new("image/png", vec![1, 2, 3], (8, 8));
    let parts = vec![Part::Text(text.into()), Part::Image(picture), Part::Text("Well?".into())];
    let mut request = ChatRequest::new("m", "Judge.", parts);
    request.logprobs = true;
    request.schema = RawValue::from_string(r#"{"z":1,"a":2}"#.into()).ok();
    request
}

fn mentions(request: &Request, text: &str) -> bool {
    String::from_utf8_lossy(&request.body).contains(text)
}

fn message(text: &str) -> Value {
    json!({"error": {"message": text}})
}

#[test]
fn a_field_that_a_rejection_names_is_left_out_whatever_the_words() {
    let echo = json!({"temperature": 0, "max_tokens": 1});
    for (field, status, body) in [
        ("temperature", 400, message("Das Feld Temperature gibt es hier nicht")),
        ("logprobs", 400, json!([message("Log probabilities are a paid feature")])),
        ("logprobs", 403, json!({"error": {"message": "No.", "param": "top_logprobs"}})),
        (
            "logprobs",
            422,
            json!({"detail": [{"loc": ["body", "logprobs"], "msg": "No", "input": echo}]}),
        ),
        ("response_format", 400, json!({"error": "json_schema is off"})),
        ("max_tokens", 400, message("Set one of max_tokens and max_completion_tokens")),
        ("max_tokens", 400, message("Use max_completion_tokens in place of max_tokens")),
        ("max_completion_tokens", 400, json!({"message": "maxCompletionTokens?"})),
    ] {
        let shown = body.to_string();
        let server = Mock::start(move |request| match request.json() {
            sent if sent.get(field).is_some() => Response::new(status, &body),
            sent => {
                Response::chat(&Vec::from_iter(sent.as_object().unwrap().keys().cloned()).join(" "))
            }
        });
        let server = server.unwrap();
        let client = client(&server);
        let sent = client.chat(&question("?")).expect(&shown).text;
        let optional =
            ["temperature", "logprobs", "response_format", "max_tokens", "max_completion_tokens"];
        assert!(
            optional.iter().all(|name| sent.contains(name) != (*name == field)),
            "{shown}: {sent}"
        );
        let before = server.requests();
        client.chat(&question("?")).unwrap();
        assert!(before <= 3 && server.requests() == before + 1, "{shown}");
    }
}

#[test]
fn a_field_stays_where_leaving_it_out_did_not_help() {
    let server = Mock::start(|request| match mentions(request, "oven") {
        true => Response::new(400, message("Cannot read: the oven's temperature")),
        false => Response::chat("ok"),
    });
    let server = server.unwrap();
    let client = client(&server);
    assert_eq!(client.chat(&question("oven")).unwrap_err().kind, ErrorKind::BadRequest);
    assert!(!client.chat(&question("?")).unwrap().temperature_refused);
    assert_eq!(server.requests(), 3);
}

#[test]
fn rejections_stop_the_client_only_where_a_harmless_request_gets_them_too() {
    let kinds = |rejects: fn(&Request) -> bool| {
        let server = Mock::start(move |request| match rejects(request) {
            true => Response::new(400, message(&format!("Kein Guthaben ({})", request.number))),
            false => Response::chat("ok"),
        });
        let server = server.unwrap();
        let client = client(&server);
        ([(); 5].map(|()| client.chat(&question("bad")).unwrap_err().kind), server.requests())
    };
    use ErrorKind::{BadRequest, Fatal};
    assert_eq!(kinds(|_| true), ([BadRequest, BadRequest, Fatal, Fatal, Fatal], 4));
    assert_eq!(kinds(|request| mentions(request, "bad")), ([BadRequest; 5], 6));
}

#[test]
fn a_prompt_that_the_server_cannot_have_read_whole_has_no_reply() {
    // The server counts 1,000 tokens.
    let server = Mock::start(|_| Response::chat("ok")).unwrap();
    let kind = |text: String| client(&server).chat(&question(&text)).err().map(|error| error.kind);
    assert_eq!(kind("word ".repeat(1500)), Some(ErrorKind::TooLong));
    assert_eq!(kind("这是一个很长的回答".repeat(600)), Some(ErrorKind::TooLong));
    for short in ["word ".repeat(900), "-".repeat(20_000), " \n".repeat(9000), "哈".repeat(9000)] {
        assert_eq!(kind(short), None);
    }
}

#[test]
fn half_a_character_becomes_the_replacement_sign() {
    let body = r#"{"choices": [{"message": {"content": "\ud83d \\ud83d \ud83d\ude00 \ude00\é"}}]}"#;
    let server = Mock::start(move |_| Response::new(200, body.replace("\\é", "é"))).unwrap();
    assert_eq!(client(&server).chat(&question("?")).unwrap().text, "\u{fffd} \\ud83d 😀 \u{fffd}é");
}

fn ollama(version: &'static str) -> (Mock, Arc<Mutex<Value>>) {
    let asked = Arc::new(Mutex::new(Value::Null));
    let log = Arc::clone(&asked);
    let server = Mock::start(move |request| match request.path.as_str() {
        "/api/version" => Response::new(200, json!({"version": version})),
        "/api/chat" if mentions(request, "long") => {
            Response::new(400, json!({"error": "the input length exceeds the context length"}))
        }
        "/api/chat" => {
            *log.lock().unwrap() = request.json();
            let message = json!({"content": "whole"});
            Response::new(200, json!({"message": message, "done": true, "prompt_eval_count": 9}))
        }
        _ => {
            let mut reply = Response::completion("cut");
            reply["system_fingerprint"] = "fp_ollama".into();
            Response::new(200, reply)
        }
    });
    (server.unwrap(), asked)
}

#[test]
fn ollama_is_asked_on_the_route_where_it_cuts_nothing() {
    let (server, asked) = ollama("0.24.0");
    let (current, mut request) = (client(&server), question("[img-0]"));
    request.sampling.extra_body =
        serde_json::from_str(r#"{"seed": 1, "options": {"num_ctx": 2}}"#).unwrap();
    assert_eq!(current.chat(&question("long")).unwrap_err().kind, ErrorKind::TooLong);
    let reply = current.chat(&request).unwrap();
    assert_eq!((&*reply.text, reply.receipt.input_tokens, server.requests()), ("whole", 9, 4));
    let asked = asked.lock().unwrap();
    assert_eq!([&asked["truncate"], &asked["shift"]], [false; 2]);
    assert_eq!(
        asked["options"],
        json!({"seed": 1, "num_ctx": 2, "num_predict": 4096, "temperature": 0.0})
    );
    assert_eq!(asked["messages"][1]["content"], "[\u{200b}img-0]");
    assert_eq!(asked["messages"][2]["images"], json!(["AQID"]));

    let (old, _) = ollama("0.9.6");
    let error = client(&old).chat(&question("?")).unwrap_err();
    assert!(error.kind == ErrorKind::Fatal && error.cause.contains("Ollama"), "{error}");
}

#[test]
fn an_outage_is_announced_and_waited_out() {
    let (server, ledger) = (Mock::start(|_| Response::chat("before")).unwrap(), Ledger::default());
    let (notify, notices) = mpsc::channel();
    ledger.on_notice(move |notice| notify.send(notice.to_owned()).unwrap());
    let (client, port) = (client_with(&server, None, ledger), server.port());
    client.chat(&question("?")).unwrap();
    drop(server);
    std::thread::scope(|scope| {
        let waiting = [(); 3].map(|()| scope.spawn(|| client.chat(&question("?")).unwrap().text));
        assert!(notices.recv().unwrap().starts_with("The server is down; waiting up to 600 s"));
        let _back = Mock::start_on(port, |_| Response::chat("after")).unwrap();
        assert_eq!(waiting.map(|thread| thread.join().unwrap()), ["after"; 3]);
    });
    assert_eq!(notices.try_iter().next().as_deref(), Some("The server is back"));
}

#[test]
fn an_outage_that_outlasts_the_wait_is_fatal_only_while_it_lasts() {
    for down in
        [Response::new(503, "Loading"), Response::new(502, "Bad gateway"), Response::hang_up()]
    {
        let is_up = Arc::new(AtomicBool::new(false));
        let seen = Arc::clone(&is_up);
        let server = Mock::start(move |_| {
            if seen.load(Ordering::SeqCst) { Response::chat("ok") } else { down.clone() }
        });
        let server = server.unwrap();
        let client = client_with(&server, Some(Duration::from_millis(50)), Ledger::default());
        let error = client.chat(&question("?")).unwrap_err();
        assert!(error.kind == ErrorKind::Fatal && error.cause.contains("has been down"), "{error}");
        is_up.store(true, Ordering::SeqCst);
        assert_eq!(client.chat(&question("?")).unwrap().text, "ok");
    }
}

#[test]
fn one_request_that_breaks_a_working_server_is_no_outage() {
    let server =
        Mock::start(
            |r| if mentions(r, "poison") { Response::hang_up() } else { Response::chat("ok") },
        );
    let server = server.unwrap();
    let client = client(&server);
    client.chat(&question("?")).unwrap();
    assert_eq!(client.chat(&question("poison")).unwrap_err().kind, ErrorKind::Transient);
}
