//! Files as people really save them, and as they should not.

use std::fs;
use std::path::{Path, PathBuf};

use opening_data::{
    Battle, Benchmark, Cell, Error, Outputs, Probabilities, Table, Verdict, Verdicts,
};
use opening_data::{Winner, read_battles, write_json};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

fn save(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
    let path = folder.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(&path, bytes).unwrap();
    path
}

fn instance(number: u32, image: Option<&str>) -> Value {
    let steps = json!([{"text": "Größe? <image>", "image": image}]);
    json!({
        "total_uid": format!("0101{number:03}"), "meta_task_id": "1", "meta_task_name": "Topic",
        "subtask_id": "1", "subtask_name": "Task", "data_id": number.to_string(),
        "conversations": [{"input": steps}, {"output": steps}],
    })
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Benchmark, String> {
    let folder = tempfile::tempdir().unwrap();
    Benchmark::read(save(folder.path(), "b.jsonl", bytes)).map_err(|error| error.to_string())
}

#[test]
fn a_table_of_questions_is_not_overwritten_with_records() {
    let folder = tempfile::tempdir().unwrap();
    let table = "prompt,notes\nDraw a cat.,mine\n";
    let path = save(folder.path(), "prompts.csv", table);
    let refusal = Benchmark::read(&path).unwrap().write().unwrap_err().to_string();
    assert!(refusal.contains("prompts.csv") && refusal.contains("would lose"), "{refusal}");
    assert_eq!(fs::read_to_string(path).unwrap(), table);
}

#[test]
fn every_way_of_saving_a_benchmark_reads_the_same() {
    let (one, two) = (instance(1, None), instance(2, None));
    let lines = format!("{one}\n{two}\n");
    let clean = read(&lines).unwrap();
    assert_eq!(serde_json::to_value(clean.instances()).unwrap(), json!([one, two]));
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| {
        text.encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    for variant in [
        format!("\u{feff}\r\n{one}\r\n\r\n\u{feff}{two}").into_bytes(),
        format!("{:#}", json!([one, two])).into_bytes(),
        format!("{one:#}{two:#}").into_bytes(),
        utf16(&format!("\u{feff}{lines}"), u16::to_le_bytes),
        utf16(&lines, u16::to_be_bytes),
        lines.replace("total_uid", "Total_UID").into_bytes(),
        lines.replace("\"0101001\"", "101001").replace("\"0101002\"", "\"101002\"").into_bytes(),
        lines.replace("total_uid", "unused").replace(":\"1\"", ":1").into_bytes(),
    ] {
        assert_eq!(read(&variant).unwrap().instances(), clean.instances());
    }
}

#[test]
fn a_bad_benchmark_names_the_record_and_the_cause() {
    let one = instance(1, None).to_string();
    let deep = format!("{{\"x\":{}{}}}", "[".repeat(9999), "]".repeat(9999));
    let many_steps =
        one.replace("\"input\":[", &format!("\"input\":[{}", "{\"text\":\"\"},".repeat(1000)));
    for (text, cause) in [
        (format!("{one}\n\n{one}"), "record 2 (line 3): the id 0101001 is used twice"),
        (format!("{one}\n{}", &one[..40]), "record 2 (line 2): the JSON ends early"),
        (one.replace("\"data_id\":\"1\"", "\"data_id\":\"one\""), "`data_id` is \"one\""),
        (one.replace("\"input\"", "\"question\""), "has no `input`"),
        (many_steps, "limit of 1000 steps"),
        (format!("{one}\nTotal: 1"), "record 2 (line 2): not valid JSON: \"Total: 1\""),
        (deep, "limit of 128 levels"),
        (" \n".into(), "no instances"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains("b.jsonl") && message.contains(cause), "{message}");
    }
    assert!(read(b"{}\n{\"caf\xe9\": 1}").unwrap_err().contains("line 2 is not UTF-8"));
}

#[test]
fn image_paths_stay_in_their_folder_in_any_letter_case() {
    let folder = tempfile::tempdir().unwrap();
    let secret = save(folder.path(), "secret.png", "x");
    save(folder.path(), "OpenING-benchmark/images/a.png", "x");
    #[cfg(unix)]
    std::os::unix::fs::symlink(&secret, folder.path().join("OpenING-benchmark/link.png")).unwrap();
    let input = |image: &str| {
        save(folder.path(), "OpenING-benchmark/b.jsonl", instance(1, Some(image)).to_string());
        let benchmark = Benchmark::read(folder.path().join("OpenING-Benchmark/b.jsonl")).unwrap();
        benchmark.input(&benchmark.instances()[0])
    };
    for inside in ["./images/a.png", r"Images\A.PNG", "images/../images/a.png"] {
        assert!(input(inside).unwrap().content.has_image(), "{inside}");
    }
    assert_eq!(input("images/b.png").unwrap().missing_images, ["images/b.png"]);
    let outside =
        ["../secret.png", r"images\..\..\secret.png", secret.to_str().unwrap(), r"C:\a.png"];
    for outside in outside.into_iter().chain(cfg!(unix).then_some("link.png")) {
        assert!(matches!(input(outside), Err(Error::PathEscapes { .. })), "{outside}");
    }
}

#[test]
fn answers_are_found_despite_the_quirks_of_real_folders() {
    let folder = tempfile::tempdir().unwrap();
    let lines = (1..=4).map(|n| instance(n, None).to_string()).collect::<String>();
    let benchmark = Benchmark::read(save(folder.path(), "b.jsonl", lines)).unwrap();
    let answer_file = |name: &str, record: Value| {
        save(folder.path(), &format!("A+b.1_c_output/{name}"), format!("{record:#}"))
    };
    answer_file("0101001.jsonl", instance(1, Some("../elsewhere_output/pic.jpg")));
    answer_file("pic.jpg", json!(null));
    answer_file("0101002.json", instance(1, None));
    answer_file("0101003.json", instance(3, None));
    answer_file("0101003.jsonl", instance(3, Some("other.jpg")));

    let outputs = Outputs::open(folder.path()).unwrap();
    let answer = |model, at: usize| outputs.answer(&benchmark, model, &benchmark.instances()[at]);
    assert!(outputs.models().eq(["A+b.1_c"]));
    assert!(answer("a+B.1_c", 0).unwrap().unwrap().content.has_image());
    assert!(answer("A+b.1_c", 1).unwrap_err().to_string().contains("`total_uid` is 0101001"));
    assert!(answer("A+b.1_c", 2).unwrap_err().to_string().contains("another answer"));
    assert!(answer("A+b.1_c", 3).unwrap().is_none());
    assert!(answer("human", 3).unwrap().unwrap().content.has_text());
}

#[test]
fn verdicts_keep_the_released_shape_and_serve_as_battles() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/verdicts.json");
    let mut verdict = Verdict::new(Battle::new("0101001", "x", "y"), Winner::TieA);
    write_json(&path, &[&verdict]).unwrap();
    let [x, y] = ["x", "y"].map(|name| json!({"id": name, "name": name}));
    let released = json!([{"data_id": "0101001", "model_A": x, "model_B": y, "winner": "Tie(A)"}]);
    assert_eq!(serde_json::from_slice::<Value>(&fs::read(&path).unwrap()).unwrap(), released);

    verdict.probabilities = Probabilities::from_weights([0.1, 0.2, 0.7, 0.3]);
    write_json(&path, &[&verdict]).unwrap();
    assert_eq!(read_battles(&path).unwrap(), [verdict.battle.clone()]);
    assert_eq!(Verdicts::read(&path).unwrap().verdicts, [verdict]);
}

#[test]
fn names_stay_text_in_tables() {
    let mut table = Table::new("Title", ["model", "gap"]);
    table.push(["@SUM(1,2)".into(), Cell::Number(-1.5, 1)]);
    table.push(["<b>|\u{1b}[2J\n".into(), Cell::Empty]);
    assert!(table.to_csv().starts_with("model,gap\n\"'@SUM(1,2)\",-1.5\n"));
    assert!(
        table.to_markdown().ends_with("| &lt;b>\\|\\\\u{1b}\\[2J\\\\n | – |\n"),
        "{}",
        table.to_markdown()
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, failure_persistence: None, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_file_gives_instances_or_an_error_that_names_it(
        edits in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
        array: bool,
    ) {
        let (one, two) = (instance(1, Some("a.png")), instance(2, None));
        let mut bytes = if array { json!([one, two]).to_string() } else { format!("{one}\n{two}") }.into_bytes();
        for (at, byte) in edits {
            *at.get_mut(&mut bytes) = byte;
        }
        match read(bytes) {
            Ok(benchmark) => prop_assert_eq!(benchmark.instances().len(), 2),
            Err(message) => prop_assert!(message.contains("b.jsonl")),
        }
    }
}

#[cfg(feature = "image")]
mod images {
    use std::io::Cursor;

    use image::codecs::jpeg::JpegEncoder;
    use image::{ImageEncoder, ImageFormat, Rgb, RgbImage, Rgba, RgbaImage};
    use opening_data::Image;

    use super::*;

    /// White on the left and black on the right, with EXIF that says to turn it clockwise.
    fn turned_jpeg() -> Vec<u8> {
        let pixels = RgbImage::from_fn(64, 32, |x, _| Rgb([if x < 32 { 255 } else { 0 }; 3]));
        let mut bytes = Vec::new();
        let mut encoder = JpegEncoder::new(&mut bytes);
        let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0\xff\xd9";
        encoder.set_exif_metadata(exif.to_vec()).unwrap();
        encoder.encode_image(&pixels).unwrap();
        bytes
    }

    #[test]
    fn images_come_upright_and_on_white_whatever_their_name() {
        let turned = Image::from_bytes(turned_jpeg());
        let pixels = turned.decode().unwrap();
        assert_eq!((pixels.dimensions(), turned.dimensions().unwrap()), ((32, 64), (32, 64)));
        assert!(pixels[(16, 8)].0[0] > 240 && pixels[(16, 56)].0[0] < 15);

        let mut png = Cursor::new(Vec::new());
        let clear = RgbaImage::from_fn(2, 1, |x, _| Rgba([0, 0, 0, [0, 128][x as usize]]));
        clear.write_to(&mut png, ImageFormat::Png).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let misnamed = Image::from_path(save(folder.path(), "a.jpg", png.get_ref()));
        assert_eq!(misnamed.decode().unwrap().into_raw(), [255, 255, 255, 127, 127, 127]);

        save(folder.path(), "a.jpg", turned_jpeg());
        assert!(misnamed.decode().unwrap_err().to_string().contains("changed while"));
    }

    #[test]
    fn cut_off_and_oversized_images_are_refused() {
        let refusal = |bytes: &[u8]| Image::from_bytes(bytes).decode().unwrap_err().to_string();
        let mut jpeg = turned_jpeg();
        assert!(refusal(&jpeg[..jpeg.len() - 12]).contains("cut off"));
        let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
        jpeg[frame + 5..frame + 9].copy_from_slice(&[0x3f, 0xff, 0x3f, 0xff]);
        assert!(refusal(&jpeg).contains("16383×16383"));
        assert!(refusal(b"<html>404</html>").contains("not a PNG"));
    }
}
