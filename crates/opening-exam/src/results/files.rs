//! The results as a folder: `exam.json`, and the worst cases as ready-made pairs with their images.

use std::collections::HashSet;
use std::path::Path;

use opening_data::internal::{read_json, write_bytes};
use opening_data::{Content, Error, PairSet, Result, Side, write_json, write_json_lines};
use serde_json::{Value, json};

use super::ExamResults;
use crate::Kind;

const FIGURES: &str = "exam.json";
const WORST_CASES: &str = "worst-cases.jsonl";
const IMAGES: &str = "images";

fn case_id(kind: Kind, rank: usize) -> String {
    format!("{kind}-{}", rank + 1)
}

impl ExamResults {
    /// Writes the results into a folder of their own, in place of any earlier ones.
    ///
    /// # Errors
    ///
    /// Fails where the folder cannot be written, or an image cannot be read.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        let folder = folder.as_ref();
        let (mut records, mut images) = (Vec::new(), HashSet::new());
        for probe in &self.probes {
            for (rank, case) in probe.worst.iter().enumerate() {
                let [input, a, b] =
                    case.shown.each_ref().map(|part| save(part, folder, &mut images));
                let (id, question) = (case_id(probe.kind, rank), &case.instance);
                let (input, a, b) = (input?, a?, b?);
                records.push(
                    json!({"id": id, "question_id": question, "input": input, "a": a, "b": b}),
                );
            }
        }
        write_json_lines(folder.join(WORST_CASES), &records)?;
        write_json(folder.join(FIGURES), self)?;
        for entry in folder.join(IMAGES).read_dir().into_iter().flatten().flatten() {
            if !images.contains(&*entry.file_name().to_string_lossy()) {
                std::fs::remove_file(entry.path()).map_err(Error::io(&entry.path()))?;
            }
        }
        Ok(())
    }

    /// Reads what [`write`](Self::write) wrote, or gives `None` where the folder has no results.
    ///
    /// # Errors
    ///
    /// Fails where its files are damaged.
    pub fn read(folder: impl AsRef<Path>) -> Result<Option<Self>> {
        let [figures, cases] = [FIGURES, WORST_CASES].map(|name| folder.as_ref().join(name));
        if !figures.exists() {
            return Ok(None);
        }
        let mut results: Self = read_json(&figures)?;
        if results.probes.iter().all(|probe| probe.worst.is_empty()) {
            return Ok(Some(results));
        }
        let PairSet { benchmark, outputs, battles, .. } = PairSet::read(&cases)?;
        for probe in &mut results.probes {
            for (rank, case) in probe.worst.iter_mut().enumerate() {
                let id = case_id(probe.kind, rank);
                let battle =
                    battles.iter().find(|b| b.instance == id && b.cluster() == case.instance);
                let lacking = || Error::file(&cases, format!("lacks {id}; run the exam again"));
                let (battle, instance) = battle.zip(benchmark.get(&id)).ok_or_else(lacking)?;
                let answer =
                    |side| outputs.answer_on_side(&benchmark, battle, side)?.ok_or_else(lacking);
                let parts = [benchmark.input(instance)?, answer(Side::A)?, answer(Side::B)?];
                case.shown = parts.map(|part| part.content);
            }
        }
        Ok(Some(results))
    }
}

/// The steps as records. Their images are written, and their file names added to `saved`.
fn save(content: &Content, folder: &Path, saved: &mut HashSet<String>) -> Result<Vec<Value>> {
    let mut steps = Vec::new();
    for step in &content.steps {
        let mut path = None;
        if let Some(image) = &step.image {
            let name = format!("{:.32}.{}", image.digest()?, image.format()?.extension());
            let relative = path.insert(format!("{IMAGES}/{name}"));
            if saved.insert(name) {
                write_bytes(folder.join(relative), &image.bytes()?)?;
            }
        }
        steps.push(json!({"text": step.text, "image": path}));
    }
    Ok(steps)
}
