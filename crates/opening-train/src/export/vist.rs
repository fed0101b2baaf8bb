//! A benchmark as a generator's training data.

use std::path::Path;

use opening_data::Vist;

use super::{Exported, SIDES};
use crate::split::SharedQuestions;
use crate::{Corpus, Result, Split};

/// Writes each instance's input and gold answer as one story, in the layout that MiniGPT-5 reads.
///
/// Held-out instances, and any of the test split, go to `val_cleaned.json`; the others go to
/// `train_cleaned.json`. A side without instances is not written, so that a training file and a
/// test file can be exported into one folder. Image paths stay relative to the benchmark.
///
/// # Errors
///
/// Fails where a file cannot be written.
pub fn vist(corpus: &Corpus, split: &Split, out: &Path) -> Result<Exported> {
    let instances = corpus.benchmark().instances();
    corpus.admit(instances.iter().map(|instance| instance.id.as_str()))?;
    let held_out = split.held_out(corpus.benchmark(), &SharedQuestions::new());
    let mut sides = [Vist::default(), Vist::default()];
    for instance in instances {
        let is_held_out = held_out.contains(instance.id.as_str()) || corpus.is_test(&instance.id);
        sides[usize::from(is_held_out)].add(instance);
    }

    let [train, val] = sides.each_ref().map(|side| side.stories.len());
    let mut exported = Exported { train, val, ..Exported::default() };
    for (name, side) in SIDES.into_iter().zip(sides) {
        let files =
            ["cleaned", "image_mapping"].map(|part| out.join(format!("{name}_{part}.json")));
        if side.stories.is_empty() {
            exported.stale_files.extend(files.into_iter().filter(|file| file.exists()));
        } else {
            side.write(&files[0], &files[1])?;
            exported.files.extend(files);
        }
    }
    Ok(exported)
}
