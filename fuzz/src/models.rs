use std::fs;

use opening::data::{Content, Image};
use opening::judge::local::{Device, LocalOptions, Precision, TrainedJudge, VlmJudge};
use opening::judge::{Judge, JudgeSpec, Pair, Prompt};
use opening_run::Shard;

use crate::{named, saved};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");

/// What flags name: judges, devices and shards.
pub fn names(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    _ = text.parse::<JudgeSpec>().map(|spec| spec.is_hosted());
    _ = text.parse::<Device>();
    if let Ok(shard) = text.parse::<Shard>() {
        assert_eq!(shard.to_string().parse().ok(), Some(shard));
    }
}

/// A checkpoint's settings where the bytes are a JSON object, and otherwise a trained judge.
pub fn weights(bytes: &[u8]) {
    let mut options = LocalOptions::default();
    options.model.threads = 1.try_into().ok();
    let Ok(settings) = serde_json::from_slice::<serde_json::Map<_, _>>(bytes) else {
        // These cannot be had together, so a file that parses still loads no encoder.
        (options.model.precision, options.model.device) = (Some(Precision::Int4), Device::Cuda(0));
        let file = saved(bytes);
        if let Err(error) = TrainedJudge::load(&file, &options)
            && !error.cause.contains("on the CPU only")
        {
            named(Err::<(), _>(error), &file);
        }
        return;
    };

    let folder = tempfile::tempdir().unwrap();
    for file in fs::read_dir(format!("{FIXTURES}/tiny-qwen2-vl")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
    }
    let load =
        |options: &_| VlmJudge::load(&folder.path().to_string_lossy(), Prompt::default(), options);
    // ONNX Runtime then comes from the user's cache, and the graphs go where the checkpoint does.
    static RUNTIME: std::sync::Once = std::sync::Once::new();
    RUNTIME.call_once(|| drop(load(&options).unwrap()));
    options.model.cache = Some(folder.path().into());
    options.max_pixels = 3_136.try_into().ok();

    let name = if settings.contains_key("model_type") { "config" } else { "preprocessor_config" };
    fs::write(folder.path().join(format!("{name}.json")), bytes).unwrap();
    if let Ok(judge) = load(&options) {
        let cat =
            Content::default().then("A", Image::from_path(format!("{FIXTURES}/golden/cat.png")));
        _ = judge.judge_one(Pair::new(&Content::text("?"), &cat, &Content::text("B")));
    }
}
