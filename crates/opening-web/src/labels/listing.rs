//! The list of instances, and its filter.

use opening_data::Instance;
use serde::Serialize;

use super::folder::Folder;
use super::warnings::plain_text;

const PREVIEW_CHARS: usize = 120;
const MOST_WORDS: usize = 50;

/// `Entry` in `assets/instance-list.js`.
#[derive(Debug, Serialize)]
pub(crate) struct Entry {
    id: String,
    topic: String,
    task: String,
    preview: String,
    missing_images: usize,
}

/// How an instance has the filter's words, the closest way first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    PhraseInInput,
    PhraseInAnswer,
    WholeWords,
    PartsOfWords,
}

/// The instances that have all the words in their id, names, input or gold answer.
pub(super) fn list<'a>(
    folder: &Folder,
    instances: impl Iterator<Item = &'a Instance>,
    filter: &str,
) -> Vec<Entry> {
    let filter = filter.to_lowercase();
    let words = Vec::from_iter(filter.split_whitespace().take(MOST_WORDS));
    let mut found = Vec::from_iter(instances.filter_map(|one| Some((matched(one, &words)?, one))));
    found.sort_by(|x, y| x.0.cmp(&y.0));
    let entry = |(_, instance): (_, &Instance)| Entry {
        id: instance.id.clone(),
        topic: instance.topic_name.clone(),
        task: instance.task_name.clone(),
        preview: plain_text(&instance.input).chars().take(PREVIEW_CHARS).collect(),
        missing_images: folder.missing_images(instance).len(),
    };
    found.into_iter().map(entry).collect()
}

fn matched(instance: &Instance, words: &[&str]) -> Option<Match> {
    if words.is_empty() {
        return Some(Match::PhraseInInput);
    }
    let Instance { id, topic_name, task_name, input, gold, .. } = instance;
    let question = format!("{id} {topic_name} {task_name} {}", plain_text(input)).to_lowercase();
    let all = format!("{question} {}", plain_text(gold).to_lowercase());
    let is_whole = |word: &&str| all.split(|c: char| !c.is_alphanumeric()).any(|own| own == *word);
    words.iter().all(|word| all.contains(word)).then(|| match words.join(" ") {
        phrase if question.contains(&phrase) => Match::PhraseInInput,
        phrase if all.contains(&phrase) => Match::PhraseInAnswer,
        _ if words.iter().all(is_whole) => Match::WholeWords,
        _ => Match::PartsOfWords,
    })
}
