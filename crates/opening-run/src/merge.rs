//! Joins the shards of a run.

use std::collections::BTreeMap;
use std::path::Path;

use opening_data::internal::{read_json, read_text};
use opening_data::{Score, Verdict, write_json};
use opening_judge::{Identity, Usage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use crate::keeping::{Extent, Record, Saved, copy_if_there, remove_if_there};
use crate::manifest::{Manifest, text_digest};
use crate::results::RunCounts;
use crate::results_file::ResultsFile;
use crate::store::Store;
use crate::work::digests_in_store;
use crate::{AnswerSummary, BattleSummary, Error, Result, Run, RunFolder, Shard};

/// The result of [`merge()`].
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Merged {
    /// The judge or scorer of all the shards.
    pub judge: Identity,
    /// How many shards there were.
    pub shards: usize,
    /// The verdicts or scores written.
    pub records: usize,
    /// The shards that have items failed or not reached, and how many.
    pub unfinished: BTreeMap<String, usize>,
    /// What hosted models counted for the results.
    pub usage: Usage,
    /// The shards of format version 1. They do not record the answers that they were given, so
    /// it cannot be checked that these were the same for all.
    pub unchecked: Vec<String>,
    /// What has no result, per model. `None` where a shard has lost its summary.
    pub counts: Option<RunCounts>,
    /// Where in the merged run the results were written.
    #[serde(skip)]
    pub saved: Saved,
}

/// Writes to `out` the verdicts or scores that one run would have given, from the run folders of
/// all its shards, and copies their stored results into `into`.
///
/// A shard that is missing, given twice, or of other work, other answers or another judge is an
/// error, and then nothing is written.
///
/// # Errors
///
/// Fails where a shard is missing, repeated or of other work, or a file cannot be read or written.
pub fn merge(shards: &[RunFolder], out: &Path, into: &RunFolder) -> Result<Merged> {
    let read = |folder: &RunFolder| Ok((folder.clone(), Manifest::read(folder)?));
    let mut parts = shards.iter().map(read).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|(_, manifest)| manifest.shard.index);
    let first = one_whole_run(&parts)?;
    same_content(&parts)?;

    let mut records: Vec<(usize, Box<RawValue>)> = Vec::new();
    for (folder, manifest) in &parts {
        let path = manifest.file.of(folder);
        let text = read_text(&path)?;
        // Kept as text, so that the merged file is the single run's to the byte.
        let part = serde_json::from_str::<Vec<_>>(&text).ok().filter(|part| {
            text_digest(&text) == manifest.digest && part.len() == manifest.places.len()
        });
        let changed =
            || format!("{}: has changed since its shard ran; run it again", path.display());
        records.extend(
            manifest.places.iter().copied().zip(part.ok_or_else(|| Error::Shards(changed()))?),
        );
    }
    records.sort_by_key(|&(place, _)| place);
    let records = Vec::from_iter(records.into_iter().map(|(_, record)| record));

    if into.shard().exists() {
        return Err(Error::Shards(format!("{into}: is a shard; merge into another folder")));
    }
    // Shards are merged because they are wanted as the run's results.
    let run = Run::open(into)?.with_replacing(true);
    for (folder, _) in &parts {
        let part = Store::open_existing(folder.store())?;
        run.store.as_ref().map(|store| store.absorb(&part)).transpose()?;
    }
    let folders = Vec::from_iter(parts.iter().map(|(folder, _)| folder));
    let saved = match first.file {
        ResultsFile::Verdicts => save::<Verdict, _>(
            &run,
            &folders,
            &records,
            BattleSummary::absorb,
            crate::judging::extent,
        )?,
        ResultsFile::Scores => save::<Score, _>(
            &run,
            &folders,
            &records,
            AnswerSummary::absorb,
            crate::scoring::extent,
        )?,
    };
    let may_replace = !matches!(saved, Saved::Aside { .. }) && !records.is_empty();
    if may_replace || !out.exists() {
        write_json(out, &records)?;
    }
    let manifests = || parts.iter().map(|(_, manifest)| manifest);
    let unfinished = manifests().filter(|manifest| manifest.unfinished > 0);
    Ok(Merged {
        judge: first.worker.clone(),
        shards: parts.len(),
        records: records.len(),
        unfinished: unfinished.map(|m| (m.shard.to_string(), m.unfinished)).collect(),
        usage: manifests().map(|manifest| &manifest.usage).sum(),
        unchecked: manifests()
            .filter(|m| m.content.is_none())
            .map(|m| m.shard.to_string())
            .collect(),
        counts: RunCounts::read(saved.folder(into), first.file, records.len()),
        saved,
    })
}

/// Writes the records into the run, with the sum of the shards' summaries.
fn save<R: Record, S: Serialize + DeserializeOwned>(
    run: &Run,
    shards: &[&RunFolder],
    records: &[Box<RawValue>],
    absorb: fn(&mut S, S),
    extent: fn(&[R], &S) -> Extent,
) -> Result<Saved> {
    let mut parsed = Vec::new();
    for shard in shards {
        parsed.extend(R::read_all(&R::FILE.of(shard))?);
    }
    let summaries = shards.iter().map(|shard| read_json::<S>(&R::FILE.summary_of(shard)).ok());
    let summary =
        summaries.collect::<Option<Vec<S>>>().into_iter().flatten().reduce(|mut all, one| {
            absorb(&mut all, one);
            all
        });
    let extent =
        summary.as_ref().map_or_else(|| Extent::of(&parsed), |summary| extent(&parsed, summary));
    let saved = run.make_room(&parsed, &extent)?;

    let folder = saved.folder(run.folder());
    write_json(R::FILE.of(folder), records)?;
    match summary {
        Some(summary) => write_json(R::FILE.summary_of(folder), &summary)?,
        None => remove_if_there(&R::FILE.summary_of(folder))?,
    }
    folder.record_inputs_of(shards[0])?;
    copy_if_there(&shards[0].battles(), &folder.battles())?;
    copy_if_there(&shards[0].plan(), &folder.plan())?;
    Ok(saved)
}

/// Shards of format version 1 are passed over.
fn same_content(parts: &[(RunFolder, Manifest)]) -> Result<()> {
    let mut known = parts.iter().filter_map(|(folder, m)| Some((folder, m.content.as_ref()?)));
    let Some((one, ours)) = known.next() else { return Ok(()) };
    let Some((other, theirs)) = known.find(|(_, theirs)| *theirs != ours) else { return Ok(()) };
    let changed =
        ours.answers.iter().filter(|&(model, hash)| theirs.answers.get(model) != Some(hash));
    let what = match Vec::from_iter(changed.map(|(model, _)| model.as_str())) {
        models if models.is_empty() => "the benchmark's inputs".into(),
        models => format!("the answers of {}", models.join(", ")),
    };
    Err(Error::Shards(format!(
        "{what} changed between the runs of {one} and {other}; run every shard again, which judges \
         only what changed"
    )))
}

/// The first of the parts, which are in order, if they are all the shards of one run.
fn one_whole_run(parts: &[(RunFolder, Manifest)]) -> Result<&Manifest> {
    let (_, first) = parts.first().ok_or_else(|| Error::Shards("there are no shards".into()))?;
    for ((one, x), (other, y)) in parts.iter().zip(&parts[1..]) {
        let cause = if x.shard.count != y.shard.count {
            format!("are shards {} and {}", x.shard, y.shard)
        } else if x.shard == y.shard {
            format!("are both shard {}", x.shard)
        } else if (x.file, &x.work) != (y.file, &y.work) {
            "were given different battles, answers or policies".into()
        } else if x.worker != y.worker && !is_renamed(&x.worker, &y.worker) {
            let (ours, theirs) = (&x.worker.settings, &y.worker.settings);
            let differing = ours.keys().find(|&key| ours.get(key) != theirs.get(key));
            format!("have judges that differ in {}", differing.map_or("name", String::as_str))
        } else {
            continue;
        };
        return Err(Error::Shards(format!("{one} and {other} {cause}")));
    }
    let count = first.shard.count;
    let is_given =
        |index: &usize| parts.binary_search_by_key(index, |(_, m)| m.shard.index).is_ok();
    let missing = (0..count).filter(|index| !is_given(index)).take(20);
    match Vec::from_iter(missing.map(|index| Shard { index, count }.to_string())) {
        missing if missing.is_empty() => Ok(first),
        missing => Err(Error::Shards(format!("these shards are missing: {}", missing.join(", ")))),
    }
}

/// Whether two identities are one judge's, under another folder's name or in another format
/// version.
fn is_renamed(one: &Identity, other: &Identity) -> bool {
    digests_in_store(one).iter().any(|digest| digests_in_store(other).contains(digest))
}
