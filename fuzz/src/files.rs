use opening::data::{Answer, Benchmark, Image, Roster, Rubric, Scores, Verdicts, Vist};
use opening::data::{Outputs, PairSet, PublishedScores, read_battles, write_json};
use opening::judge::Prompt;
use opening::judge::hosted::read_batch_results;
use opening::metrics::scores::{ScoreOptions, summarise};
use opening::metrics::{Bootstrap, RatingOptions, leaderboard, ratings};

use crate::{named, saved};

const FEW_ROUNDS: Bootstrap = Bootstrap::new(0).with_rounds(3);

/// The JSON files. A benchmark that is read is written and read again unchanged.
pub fn records(bytes: &[u8]) {
    let file = saved(bytes);
    named(Answer::read(&file), &file);
    named(PairSet::read(&file), &file);
    answers_in_a_folder(bytes);
    named(Roster::read(&file), &file);
    named(Rubric::load(&file), &file);
    named(Prompt::read(&file), &file);
    named(Vist::read(&file, &file), &file);
    named(read_batch_results(&[&file]), &file);
    if let Some(benchmark) = named(Benchmark::read(&file), &file) {
        Benchmark::new(file.path(), benchmark.instances().to_vec()).unwrap().write().unwrap();
        assert_eq!(Benchmark::read(&file).unwrap().instances(), benchmark.instances());
    }
}

/// The same bytes as one model's file of records, and as another's answer in Markdown.
fn answers_in_a_folder(bytes: &[u8]) {
    let scratch = tempfile::tempdir().unwrap();
    let folder = scratch.path();
    let benchmark = Benchmark::from_prompts(["A question."]).unwrap();
    std::fs::create_dir_all(folder.join("prose_output")).unwrap();
    for name in ["records.jsonl", "prose_output/1.md"] {
        std::fs::write(folder.join(name), bytes).unwrap();
    }
    let outputs = Outputs::open(folder).unwrap();
    for model in ["records", "prose"] {
        _ = outputs.answer(&benchmark, model, &benchmark.instances()[0]);
    }
}

/// Votes as JSON or as a table. They survive being written, and give figures that are numbers.
pub fn votes(bytes: &[u8]) {
    let file = saved(bytes);
    named(read_battles(&file), &file);
    let Some(Verdicts { verdicts, .. }) = named(Verdicts::read(&file), &file) else { return };
    write_json(&file, &verdicts).unwrap();
    let again = Verdicts::read(&file).unwrap().verdicts;
    assert!(
        again
            .iter()
            .map(|v| (v.battle.key(), v.winner))
            .eq(verdicts.iter().map(|v| (v.battle.key(), v.winner)))
    );

    let rates = leaderboard(&verdicts, &FEW_ROUNDS).models.into_iter().map(|m| m.win_rate);
    assert!(rates.flat_map(|rate| rate.force_divided).all(|rate| (0.0..=1.0).contains(&rate)));
    let rated = ratings(&verdicts, &RatingOptions::default(), &FEW_ROUNDS).unwrap();
    assert!(rated.models.iter().all(|model| model.rating.value.is_finite()));
}

/// Score files, and a judge's reply on a rubric. No score leaves its scale.
pub fn scores(bytes: &[u8]) {
    let (file, rubric) = (saved(bytes), Rubric::opening());
    let (criterion_scores, problems) = rubric.read_reply(&String::from_utf8_lossy(bytes));
    assert_eq!(criterion_scores.len() + problems.len(), rubric.criteria.len());
    let checked = named(Scores::read(&file, Some(&rubric)), &file).unwrap_or_default().scores;
    let mut all =
        checked.iter().flat_map(|score| score.criteria.values()).chain(criterion_scores.values());
    assert!(all.all(|given| (0.0..=10.0).contains(&given.value)));
    let published = named(PublishedScores::read(&file), &file).flatten().unwrap_or_default().rows;
    let mut means = published.iter().flat_map(|row| row.criteria.values());
    assert!(means.all(|mean| (0.0..=10.0).contains(mean)));
    if let Some(read) = named(Scores::read(&file, None), &file) {
        _ = summarise(&read.scores, &ScoreOptions::default(), &FEW_ROUNDS);
    }
}

/// Images. What the header promises is what is decoded.
pub fn images(bytes: &[u8]) {
    let image = Image::from_bytes(bytes);
    let Ok((width, height)) = image.dimensions() else { return };
    image.is_plain().unwrap();
    // Larger ones are allowed, and only slow.
    if u64::from(width) * u64::from(height) < 1 << 20
        && let Ok(pixels) = image.decode()
    {
        assert_eq!(pixels.dimensions(), (width, height));
    }
}
