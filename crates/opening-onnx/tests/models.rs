//! Real weights against golden values from `scripts/golden_models.py`, and damaged checkpoints.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use opening_onnx::{Chat, Embedding, ModelOptions, Part, Precision, SentenceEncoder, Siglip, Vlm};

const SIGLIP: &str = "google/siglip-base-patch16-224";
const SENTENCES: &str = "sentence-transformers/all-MiniLM-L6-v2";

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures").join(name)
}

fn options(precision: Precision, threads: usize) -> ModelOptions {
    let mut options = ModelOptions::default();
    options.precision = Some(precision);
    options.threads = threads.try_into().ok();
    options
}

fn assert_golden(precision: Precision, least_cosine: f32) {
    let golden: BTreeMap<String, BTreeMap<String, Vec<f32>>> =
        serde_json::from_slice(&fs::read(fixture("golden/encoders.json")).unwrap()).unwrap();
    let siglip = Siglip::load(SIGLIP, &options(precision, 2)).unwrap();
    let sentences = SentenceEncoder::load(SENTENCES, &options(precision, 2)).unwrap();
    assert_eq!(golden.values().map(BTreeMap::len).sum::<usize>(), 14);
    for (kind, items) in golden {
        for (item, expected) in items {
            let ours = match kind.as_str() {
                "images" => siglip.embed_image(&image::open(fixture(&item)).unwrap().into_rgb8()),
                "captions" => siglip.embed_text(&item).map(|mut pieces| pieces.remove(0)),
                _ => sentences.embed(&item).map(|mut pieces| pieces.remove(0)),
            };
            let cosine = ours.unwrap().cosine(&Embedding::new(expected));
            assert!(cosine >= least_cosine, "{kind} {item:?}: {cosine}");
        }
    }
}

#[test]
fn f32_embeddings_equal_those_of_transformers() {
    assert_golden(Precision::F32, 0.999);
}

#[test]
fn the_multilingual_encoders_equal_those_of_transformers() {
    let golden = fs::read(fixture("golden/multilingual-encoders.json")).unwrap();
    let golden: BTreeMap<String, BTreeMap<String, Vec<f32>>> =
        serde_json::from_slice(&golden).unwrap();
    let options = options(Precision::F32, 2);
    let siglip = Siglip::load("google/siglip2-base-patch16-224", &options).unwrap();
    let sentences = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";
    let sentences = SentenceEncoder::load_with_inner_layer(sentences, &options).unwrap();
    assert_eq!(golden.values().map(BTreeMap::len).sum::<usize>(), 14);
    for (kind, items) in golden {
        for (item, expected) in items {
            let ours = match kind.as_str() {
                "images" => siglip.embed_image(&image::open(fixture(&item)).unwrap().into_rgb8()),
                "captions" => siglip.embed_text(&item).map(|mut pieces| pieces.remove(0)),
                "sentences" => sentences.embed(&item).map(|mut pieces| pieces.remove(0)),
                _ => sentences.embed_by_layer(&item).map(|mut layers| layers[1].remove(0)),
            };
            let cosine = ours.unwrap().cosine(&Embedding::new(expected));
            assert!(cosine >= 0.999, "{kind} {item:?}: {cosine}");
        }
    }
}

#[test]
fn int8_embeddings_stay_close() {
    assert_golden(Precision::Int8, 0.98);
}

#[test]
fn long_text_is_covered_to_its_end_at_any_thread_count() {
    let text = |ending: &str| "The road went on and on. ".repeat(100) + ending;
    let [one, two] =
        [1, 2].map(|n| SentenceEncoder::load(SENTENCES, &options(Precision::F32, n)).unwrap());
    let (cat, tax) = (one.embed(&text("A cat.")).unwrap(), one.embed(&text("A tax.")).unwrap());
    assert_eq!(cat.len(), 3);
    assert_eq!(cat[..2], tax[..2]);
    assert_ne!(cat[2], tax[2]);
    assert_eq!(two.embed(&text("A cat.")).unwrap(), cat);
}

/// A copy of the small checkpoint after `damage`, loaded with a cache of its own graphs.
fn load_changed(name: &str, damage: impl FnOnce(&Path)) -> Result<Vlm, String> {
    let folder = tempfile::tempdir().unwrap();
    for name in ["tiny-qwen2-vl", "tiny-qwen2-vl-lora"] {
        fs::create_dir(folder.path().join(name)).unwrap();
        for file in fs::read_dir(fixture(name)).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), folder.path().join(name).join(file.file_name())).unwrap();
        }
    }
    let checkpoint = folder.path().join(name);
    damage(&checkpoint);
    Vlm::load(checkpoint.to_str().unwrap(), &ModelOptions::default())
        .map_err(|error| error.to_string())
}

fn edit(path: PathBuf, from: &str, to: &str) {
    let text = fs::read_to_string(&path).unwrap();
    assert!(text.contains(from), "{from}");
    fs::write(path, text.replace(from, to)).unwrap();
}

#[test]
fn a_damaged_or_unsupported_checkpoint_names_its_cause() {
    let shard = "model-00002-of-00002.safetensors";
    let refusal = |name, damage: &dyn Fn(&Path)| load_changed(name, damage).err().unwrap();
    let base = |damage: &dyn Fn(&Path)| refusal("tiny-qwen2-vl", damage);
    let cut = |at: &Path| {
        fs::write(at.join(shard), &fs::read(at.join(shard)).unwrap()[..20_000]).unwrap()
    };
    assert!(base(&cut).contains("cut off"));
    assert!(base(&|at| fs::remove_file(at.join(shard)).unwrap()).contains(shard));
    for (file, from, to, cause) in [
        ("config.json", "qwen2_vl", "llava", "`model_type` is \"llava\""),
        ("config.json", "\"mrope\"", "\"yarn\"", "`rope_type`"),
        (
            "config.json",
            "\"num_attention_heads\": 4",
            "\"num_attention_heads\": 0",
            "num_attention_heads",
        ),
        ("model.safetensors.index.json", shard, "../elsewhere", "not a plain file name"),
        ("tokenizer.json", "\"special\": true", "\"special\": false", "control tokens"),
    ] {
        let message = base(&|at| edit(at.join(file), from, to));
        assert!(message.contains(cause), "{message}");
    }
    let dora = |at: &Path| {
        edit(at.join("adapter_config.json"), "\"use_dora\": false", "\"use_dora\": true")
    };
    assert!(refusal("tiny-qwen2-vl-lora", &dora).contains("use_dora"));
}

#[test]
fn the_fingerprint_follows_content_and_not_place() {
    let fingerprint =
        |model: Result<Vlm, String>| model.unwrap().provenance().fingerprint.to_owned();
    let moved = fingerprint(load_changed("tiny-qwen2-vl", |_| {}));
    assert_eq!(fingerprint(load_changed("tiny-qwen2-vl", |_| {})), moved);
    assert_ne!(fingerprint(load_changed("tiny-qwen2-vl-lora", |_| {})), moved);
}

#[test]
fn a_config_saved_by_transformers_5_gives_the_same_logits() {
    let logits = |folder: &Path| {
        let model = Vlm::load(folder.to_str().unwrap(), &ModelOptions::default()).unwrap();
        let tokens = model.tokenize(&Chat::new("", vec![Part::Text("A cat?")])).unwrap();
        model.logits(&tokens, &[]).unwrap()
    };
    let compare = |folder: &Path| {
        let flat = logits(folder);
        fs::copy(fixture("golden/config-transformers-5.json"), folder.join("config.json")).unwrap();
        assert_eq!(logits(folder), flat);
    };
    assert!(load_changed("tiny-qwen2-vl", compare).is_ok());
}

#[test]
fn the_nested_processor_settings_win_as_in_transformers() {
    let side_with = |processor_config: &'static str| {
        let write =
            |at: &Path| fs::write(at.join("processor_config.json"), processor_config).unwrap();
        let model = load_changed("tiny-qwen2-vl", write).unwrap();
        (model.image_size((280, 280), None).unwrap().width, model.provenance().fingerprint.clone())
    };
    let (flat_side, flat_fingerprint) = side_with(r#"{"processor_class": "Qwen2VLProcessor"}"#);
    let (nested_side, nested_fingerprint) =
        side_with(r#"{"image_processor": {"max_pixels": 3136}}"#);
    assert!(flat_side > 56 && nested_side == 56, "{flat_side} {nested_side}");
    assert_ne!(flat_fingerprint, nested_fingerprint);
    let unchanged = load_changed("tiny-qwen2-vl", |_| {}).unwrap();
    assert_eq!(unchanged.provenance().fingerprint, flat_fingerprint);
}

#[test]
fn omitted_settings_are_those_of_transformers_and_ignored_ones_are_refused() {
    // The 7B's sections do not fit the small model's heads, which `transformers` refuses too.
    let no_sections = |at: &Path| edit(at.join("config.json"), "mrope_section", "unknown");
    assert!(load_changed("tiny-qwen2-vl", no_sections).unwrap_err().contains("[16, 24, 24]"));

    for setting in [r#""do_normalize": false"#, r#""rescale_factor": 1"#] {
        let settings = format!("{{{setting}}}");
        let write = |at: &Path| fs::write(at.join("preprocessor_config.json"), settings).unwrap();
        let refusal = load_changed("tiny-qwen2-vl", write).unwrap_err();
        assert!(refusal.contains(&setting[1..10]), "{refusal}");
    }
}

/// The golden values are from `scripts/llama_factory_sizes.py`.
#[test]
fn images_take_the_tokens_that_they_took_in_llama_factory() {
    let golden = fs::read(fixture("golden/llama_factory_sizes.json")).unwrap();
    let golden: Vec<[u32; 5]> = serde_json::from_slice(&golden).unwrap();
    assert!(golden.contains(&[401_408, 1024, 1024, 23, 23]));
    let real_bounds = |at: &Path| {
        let settings = r#"{"min_pixels": 3136, "max_pixels": 12845056}"#;
        fs::write(at.join("preprocessor_config.json"), settings).unwrap();
    };
    let mut model = load_changed("tiny-qwen2-vl", real_bounds).unwrap();
    for [image_max_pixels, width, height, columns, rows] in golden {
        model = model.with_image_max_pixels(u64::from(image_max_pixels).try_into().ok());
        let size = model.image_size((width, height), None).unwrap();
        assert_eq!([size.columns, size.rows], [columns, rows], "{width}×{height}");
    }
    let prepared = model.prepare_image(&image::RgbImage::new(1024, 1024), None).unwrap();
    assert!(model.encode_image(&prepared).is_ok());
}

#[test]
fn a_lane_gives_the_same_bits_as_all_threads() {
    let encoder = SentenceEncoder::load(SENTENCES, &options(Precision::Int8, 2)).unwrap();
    let embed = || encoder.embed("A cat sleeps on the sofa.").unwrap();
    assert_eq!(opening_onnx::internal::in_lane(embed), embed());
}
