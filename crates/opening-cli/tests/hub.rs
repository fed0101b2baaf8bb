//! Downloads from a scripted Hub, and what they leave in the cache that other tools share.

mod common;

use std::path::Path;
use std::sync::{Arc, Mutex};

use common::{Finished, command};
use opening_openai::mock::{Mock, Request, Response};

const COMMIT: &str = "1111111111111111111111111111111111111111";
const BLOB: &str = "2222222222222222222222222222222222222222";
const CONFIG: &str = r#"{"model_type": "abacus"}"#;

/// Has only `config.json`, whose model no judge takes. `absent` answers for any other file.
fn hub(request: &Request, absent: Response) -> Response {
    if !request.path.ends_with("/config.json") {
        return absent;
    }
    Response::new(200, if request.method == "HEAD" { "" } else { CONFIG })
        .with_header("x-repo-commit", COMMIT)
        .with_header("etag", &format!("\"{BLOB}\""))
}

fn fetch(folder: &Path, hub: &Mock, source: &str) -> Finished {
    std::fs::write(folder.join("token"), "hf_secret\n").unwrap();
    let line = format!(
        "eval --benchmark {{demo}}/benchmark.jsonl --outputs {{demo}}/outputs --run run --judge local:{source}"
    );
    let mut command = command(folder, &line);
    for name in ["HF_HUB_CACHE", "HF_TOKEN", "HF_HUB_OFFLINE"] {
        command.env_remove(name);
    }
    command
        .env("HF_ENDPOINT", hub.url())
        .env("HF_TOKEN_PATH", "token")
        .env("HUGGINGFACE_HUB_CACHE", "hub");
    Finished::of(&mut command).fails_with("abacus")
}

#[test]
fn a_busy_mirror_is_followed_to_another_host_without_the_token() {
    let (asked, folder) = (Arc::new(Mutex::new(Vec::new())), tempfile::tempdir().unwrap());
    let origin = Mock::start(|request| {
        assert_eq!(request.header("authorization"), None);
        hub(request, Response::new(404, ""))
    });
    let (origin, log) = (origin.unwrap(), Arc::clone(&asked));
    let elsewhere = format!("http://localhost:{}", origin.port());
    let mirror = Mock::start(move |request| {
        assert_eq!(request.header("authorization"), Some("Bearer hf_secret"));
        log.lock().unwrap().push(request.path.clone());
        match request.number {
            0 => Response::new(429, "").with_header("retry-after", "0"),
            1 => Response::new(503, "").with_header("retry-after", "0"),
            _ => Response::new(308, "")
                .with_header("location", &format!("{elsewhere}{}", request.path)),
        }
    });
    fetch(folder.path(), &mirror.unwrap(), "some/model@refs/pr/1");
    assert_eq!(asked.lock().unwrap()[0], "/v1/some/model/resolve/refs%2Fpr%2F1/config.json");

    let cache = folder.path().join("hub/models--some--model");
    assert_eq!(std::fs::read_to_string(cache.join("refs/refs/pr/1")).unwrap(), COMMIT);
    let config = cache.join("snapshots").join(COMMIT).join("config.json");
    assert_eq!(std::fs::read_to_string(&config).unwrap(), CONFIG);
    #[cfg(unix)]
    assert_eq!(config.read_link().unwrap(), Path::new("../../blobs").join(BLOB));
    assert!(!cache.join(".no_exist").exists());
}

#[test]
fn only_the_hubs_own_word_records_a_file_as_absent() {
    let folder = tempfile::tempdir().unwrap();
    let absent = Response::new(404, "")
        .with_header("x-error-code", "EntryNotFound")
        .with_header("x-repo-commit", COMMIT);
    fetch(
        folder.path(),
        &Mock::start(move |request| hub(request, absent.clone())).unwrap(),
        "some/model",
    );
    let record = format!("hub/models--some--model/.no_exist/{COMMIT}/adapter_config.json");
    assert!(folder.path().join(record).exists());
}
