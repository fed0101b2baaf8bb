//! Joins the shards of a run.

use std::collections::BTreeMap;
use std::path::Path;

use opening_data::internal::read_text;
use opening_data::write_json;
use opening_judge::{Identity, Usage};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::manifest::{Manifest, text_digest};
use crate::store::Store;
use crate::{Error, Result, Run, RunFolder, Shard};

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
}

/// Writes to `out` the verdicts or scores that one run would have given, from the run folders of
/// all its shards, and copies their stored results into `into`.
///
/// A shard that is missing, given twice, or of other work or another judge is an error, and then
/// nothing is written.
pub fn merge(shards: &[RunFolder], out: &Path, into: &RunFolder) -> Result<Merged> {
    let read = |folder: &RunFolder| Ok((folder.clone(), Manifest::read(folder)?));
    let mut parts = shards.iter().map(read).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|(_, manifest)| manifest.shard.index);
    let first = one_whole_run(&parts)?;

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
    let run = Run::open(into)?;
    for (folder, _) in &parts {
        run.store.absorb(&Store::open_existing(folder.store())?)?;
    }
    write_json(first.file.of(into), &records)?;
    write_json(out, &records)?;
    let manifests = || parts.iter().map(|(_, manifest)| manifest);
    let unfinished = manifests().filter(|manifest| manifest.unfinished > 0);
    Ok(Merged {
        judge: first.worker.clone(),
        shards: parts.len(),
        records: records.len(),
        unfinished: unfinished.map(|m| (m.shard.to_string(), m.unfinished)).collect(),
        usage: manifests().map(|manifest| &manifest.usage).sum(),
    })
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
        } else if x.worker != y.worker {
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
