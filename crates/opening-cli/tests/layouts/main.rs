//! Questions, answers and pairs in every layout, through the binary.

#[path = "../common/mod.rs"]
mod common;
mod images;
mod pairs;
mod questions;
mod same_verdicts;
mod unread;

use std::path::Path;

use opening_data::internal::write_bytes;
use opening_data::{Benchmark, Outputs, Resolved};
use serde_json::Value;

const OWN: &str = "--benchmark questions.csv --outputs outputs";

fn save(folder: &Path, name: &str, content: impl AsRef<[u8]>) {
    write_bytes(folder.join(name), content.as_ref()).unwrap();
}

fn lines(records: impl IntoIterator<Item = Value>) -> String {
    records.into_iter().map(|record| format!("{record}\n")).collect()
}

/// A small image that differs from that of every other number.
fn png(number: u8) -> Vec<u8> {
    let pixels = opening_data::Image::from_raw_pixels(8, 8, vec![number; 8 * 8 * 3]).unwrap();
    pixels.bytes().unwrap().into_owned()
}

/// A folder with `questions.csv`, whose ids are `car-1`, `car-2` and so on.
fn with_questions(count: u8) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let row = |n| format!("car-{n},Draw car {n}.,{}\n", if n % 2 == 0 { "Vans" } else { "Trucks" });
    save(
        folder.path(),
        "questions.csv",
        format!("id,prompt,category\n{}", String::from_iter((1..=count).map(row))),
    );
    folder
}

fn answer(folder: &Path, model: &str, id: &str) -> opening_data::Result<Option<Resolved>> {
    let benchmark = Benchmark::read(folder.join("questions.csv"))?;
    Outputs::open(folder.join("outputs"))?.answer(&benchmark, model, benchmark.get(id).unwrap())
}

fn image_bytes(resolved: &Resolved) -> Vec<Vec<u8>> {
    resolved.content.images().map(|image| image.bytes().unwrap().into_owned()).collect()
}
