//! `doctor` and `completions`.

mod common;

use std::fs;

use common::{Finished, command, opening};

#[test]
fn doctor_downloads_nothing_and_tells_absent_from_broken() {
    let folder = tempfile::tempdir().unwrap();
    let (cache, hub) = (folder.path().join("cache"), folder.path().join("hub"));
    let doctor = |library: &str| {
        let mut doctor = command(folder.path(), "doctor --format json");
        doctor
            .env("OPENING_CACHE", &cache)
            .env("HF_HUB_CACHE", &hub)
            .env("ORT_DYLIB_PATH", library);
        Finished::of(&mut doctor)
    };
    let empty = doctor("").succeeds().json();
    assert_eq!([&empty["runtime"]["status"], &empty["models"][0]["status"]], ["absent"; 2]);
    assert_eq!(empty["devices"][0]["status"], "ready");
    assert!(!cache.exists() && !hub.exists());
    doctor("nowhere/libonnxruntime.so").fails_with("broken: ONNX Runtime");

    let (repository, tiny) =
        (hub.join("models--us--tiny"), format!("{}/../tiny-qwen2-vl", common::DEMO));
    let snapshot = repository.join("snapshots/abc");
    [&snapshot, &repository.join("refs")]
        .map(fs::create_dir_all)
        .into_iter()
        .for_each(Result::unwrap);
    fs::write(repository.join("refs/main"), "abc").unwrap();
    for file in fs::read_dir(tiny).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), snapshot.join(file.file_name())).unwrap();
    }
    let status = || doctor("").json()["models"][3]["status"].take();
    assert_eq!(status(), "ready");
    let shard = snapshot.join("model-00002-of-00002.safetensors");
    fs::write(&shard, &fs::read(&shard).unwrap()[..9_000]).unwrap();
    assert_eq!(status(), "broken");
    fs::remove_file(shard).unwrap();
    assert_eq!(status(), "absent");
}

#[test]
fn every_shell_gets_the_commands_and_their_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = opening(".".as_ref(), &format!("completions {shell}")).succeeds().stdout;
        assert!(script.contains("doctor") && script.contains("missing-answer"), "{shell}");
    }
}
