//! Every JSON format, in every way that people save a file.

use std::fmt::Debug;
use std::path::Path;

use opening_data::{Answer, Benchmark, Result, Roster, Rubric, Scores, Verdicts, read_battles};
use serde_json::{Value, json};

/// The records with their keys in capitals, and their ids as a spreadsheet leaves them.
fn shouted(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(shouted).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(k, v)| (k.to_uppercase(), shouted(v))).collect()
        }
        id if id == "0101001" => json!(101_001),
        other => other.clone(),
    }
}

fn variants(records: &[Value]) -> Vec<(&'static str, Vec<u8>)> {
    let joined = |between: &str| Vec::from_iter(records.iter().map(Value::to_string)).join(between);
    let pretty = format!("{:#}", json!(records));
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{pretty}").encode_utf16().flat_map(unit).collect()
    };
    let texts = [
        ("lines", joined("\n")),
        ("a byte-order mark", format!("\u{feff}{pretty}")),
        ("CRLF", pretty.replace('\n', "\r\n")),
        ("CR", format!("Title\r{}", joined("\r"))),
        ("blank rows", format!("\n \n{}\n\n", joined("\n\t\n"))),
        ("commas", joined(",\n") + ","),
        ("a title", format!("Export of 3 May, \"final\"\r\n[draft]\r\n\r\n{pretty}")),
        ("a code fence", format!("```json\n{pretty}\n```\n")),
        ("capitals and a lost zero", shouted(&json!(records)).to_string()),
    ];
    let wide = [("UTF-16 LE", utf16(u16::to_le_bytes)), ("UTF-16 BE", utf16(u16::to_be_bytes))];
    texts.into_iter().map(|(how, text)| (how, text.into_bytes())).chain(wide).collect()
}

fn reads_the_same<T: Debug + PartialEq>(records: &[Value], read: impl Fn(&Path) -> Result<T>) {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |bytes: &[u8]| {
        std::fs::write(&file, bytes).unwrap();
        read(file.path()).map_err(|error| error.to_string())
    };
    let whole = format!("{:#}", json!(records));
    let clean = read(whole.as_bytes());
    assert!(clean.is_ok(), "{clean:?}");
    for (how, bytes) in variants(records) {
        assert_eq!(read(&bytes), clean, "{how}");
    }
    // Neither end can go missing unnoticed.
    for cut in 1..whole.len() {
        assert!(read(&whole.as_bytes()[..cut]).is_err(), "{}", &whole[..cut]);
        assert!(read(&whole.as_bytes()[cut..]).is_err(), "{}", &whole[cut..]);
    }
}

fn instance(id: &str) -> Value {
    let steps = json!([{"text": "Ça va?", "image": "a.png"}]);
    json!({"total_uid": id, "conversations": [{"input": steps}, {"output": steps}]})
}

#[test]
fn benchmarks_and_answers() {
    let instances = ["0101001", "1101002"].map(instance);
    reads_the_same(&instances, |path| Ok(Benchmark::read(path)?.instances().to_vec()));
    reads_the_same(&instances[..1], |path| Answer::read(path));
    let interleaved = json!({"id": 7, "task_name": "t", "image": ["a.png"], "conversations": [{"value": "<image>?"}]});
    reads_the_same(&[interleaved], |path| Ok(Benchmark::read(path)?.instances().to_vec()));
}

#[test]
fn battles_verdicts_and_rosters() {
    let verdict = |winner| json!({"data_id": "0101001", "model_A": {"name": "x"}, "model_B": "y", "winner": winner});
    let verdicts = ["A", "Tie(B)"].map(verdict);
    reads_the_same(&verdicts, |path| Verdicts::read(path));
    reads_the_same(&verdicts, |path| read_battles(path));
    let roster = [json!({"0": {"name": "x", "family": "f"}}), json!({"1": {"name": "y"}})];
    reads_the_same(&roster, |path| Roster::read(path));
}

#[test]
fn scores_and_rubrics() {
    let score = |model| json!({"data_id": "0101001", "model": model, "score": {"Correctness": 5}});
    reads_the_same(&["x", "y"].map(score), |path| {
        let Scores { scores, unusable, .. } = Scores::read(path, None)?;
        unusable.into_iter().next().map_or(Ok(scores), Err)
    });
    let criteria = json!([{"name": "Wit", "description": "It amuses.", "not_in_tasks": ["tax"]}]);
    let needs = |needs| json!([{"name": "Wit", "description": "", "needs": needs}]);
    let [plain, loud] = ["text_or_images", "Text or Images"]
        .map(|name| serde_json::from_value::<Vec<opening_data::Criterion>>(needs(name)).unwrap());
    assert_eq!(plain, loud);
    let rubric = json!({"name": "mine", "min": 1, "max": 5, "criteria": criteria});
    reads_the_same(&[rubric], |path| Rubric::load(path));
}

#[test]
fn a_criterion_in_two_letter_cases_is_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let score = |name: &str| json!({"data_id": "1", "model": "x", "score": {name: 5}});
    opening_data::write_json(&file, &["wit", "Wit"].map(score)).unwrap();
    let scores = Scores::read(&file, None).unwrap().scores;
    assert_eq!(Vec::from_iter(scores.iter().flat_map(|score| score.criteria.keys())), ["Wit"; 2]);
}

#[test]
fn a_rater_that_a_data_frame_made_a_decimal_is_the_same_rater() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "left,right,winner,worker\nx,y,left,12\nx,y,tie,12.0\n").unwrap();
    let votes = Verdicts::read(&file).unwrap().verdicts;
    assert_eq!(votes[0].judge, votes[1].judge);
}

#[cfg(feature = "image")]
#[test]
fn an_image_cut_anywhere_is_refused_or_has_all_its_pixels() {
    use image::ImageFormat::{Bmp, Gif, Jpeg, Png, WebP};
    use opening_data::{Image, RgbImage};

    let pixels = RgbImage::from_fn(12, 9, |x, y| [x * 20, y * 28, x * y].map(|c| c as u8).into());
    for format in [Png, Jpeg, WebP, Gif, Bmp] {
        let mut file = std::io::Cursor::new(Vec::new());
        pixels.write_to(&mut file, format).unwrap();
        let bytes = file.into_inner();
        let whole = Image::from_bytes(&*bytes).decode().unwrap();
        for cut in 0..bytes.len() {
            match Image::from_bytes(&bytes[..cut]).decode() {
                Ok(read) => assert!(read == whole, "{format:?} cut at {cut}"),
                Err(error) => assert!(cut < 12 || error.to_string().contains("cut off"), "{error}"),
            }
        }
    }
}
