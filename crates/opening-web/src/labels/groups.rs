//! Topics and tasks: their names, and the numbers that ids spell them with.

use opening_data::{Instance, TaskId};

use super::folder::Folder;
use super::{Draft, Level};
use crate::{Error, Result};

/// What the two and three digits of an MMSSDDD id can hold.
const MOST_GROUPS: u32 = 99;
const MOST_INSTANCES: u32 = 999;

pub(super) fn is_in(instance: &Instance, topic: &str, task: &str) -> bool {
    same_name(&instance.topic_name, topic) && same_name(&instance.task_name, task)
}

/// An empty instance with the next id of the draft's task. A new name gets the next number.
///
/// `known` has the deleted instances too, after the others, since they may be restored.
pub(super) fn place(folder: &Folder, known: &[&Instance], draft: &Draft) -> Result<Instance> {
    let free_number = |task: TaskId, last: u32| {
        (last.saturating_add(1)..=MOST_INSTANCES)
            .find(|&number| !folder.has_used(&task.instance_id(number)))
            .ok_or_else(|| full(MOST_INSTANCES, "instances in a task"))
    };
    let (in_categories, numbered): (Vec<&Instance>, _) =
        known.iter().partition(|one| one.numbered_by_name);
    if let Some(&fellow) = in_categories.iter().find(|one| is_in(one, &draft.topic, &draft.task)) {
        let id = fellow.task.instance_id(free_number(fellow.task, 0)?);
        return Ok(Instance::in_category(
            id,
            Some(fellow.topic_name.clone()),
            Vec::new(),
            Vec::new(),
        ));
    }
    let (topic, topic_name) = find_or_add(Level::Topic, &numbered, &draft.topic)?;
    let in_topic = Vec::from_iter(numbered.into_iter().filter(|other| other.task.topic == topic));
    let (task, task_name) = find_or_add(Level::Task, &in_topic, &draft.task)?;
    let task = TaskId { topic, task };

    let last = in_topic.iter().filter(|other| other.task == task).map(|other| other.number).max();
    let mut instance = Instance::new(task, free_number(task, last.unwrap_or(0))?, Vec::new());
    instance.topic_name = topic_name;
    instance.task_name = task_name;
    Ok(instance)
}

fn find_or_add(level: Level, known: &[&Instance], name: &str) -> Result<(u32, String)> {
    let groups = || known.iter().map(|instance| level.of(instance));
    if let Some((number, spelling)) = groups().find(|(_, known)| same_name(known, name)) {
        return Ok((number, spelling.into()));
    }
    match groups().map(|(number, _)| number).max().unwrap_or(0) {
        last @ ..MOST_GROUPS => Ok((last + 1, name.trim().into())),
        _ if level == Level::Topic => Err(full(MOST_GROUPS, "topics")),
        _ => Err(full(MOST_GROUPS, "tasks in a topic")),
    }
}

/// A new name for the topic or the task of one instance.
pub(super) struct Renaming<'a> {
    pub(super) member: &'a Instance,
    pub(super) level: Level,
    pub(super) name: &'a str,
}

impl Renaming<'_> {
    /// Refuses the name of a group with another number, since ids would then tell one name apart.
    pub(super) fn check<'a>(&self, known: impl Iterator<Item = &'a Instance>) -> Result<()> {
        let Self { member, level, name } = *self;
        level.check(name).map_err(Error::Invalid)?;
        let mut rivals = known.filter(|other| self.is_beside(other)).map(|other| level.of(other));
        match rivals.find(|&(number, known)| number != level.of(member).0 && same_name(known, name))
        {
            Some((_, known)) => {
                Err(Error::Invalid(format!("another {} is called {known}", level.word())))
            }
            None => Ok(()),
        }
    }

    pub(super) fn concerns(&self, other: &Instance) -> bool {
        let [(number, name), (their_number, their_name)] =
            [self.member, other].map(|one| self.level.of(one));
        self.is_beside(other) && number == their_number && same_name(name, their_name)
    }

    /// A category has one name for both its topic and its task.
    pub(super) fn apply(&self, instance: &mut Instance) {
        if self.level == Level::Topic || instance.numbered_by_name {
            instance.topic_name = self.name.trim().into();
        }
        if self.level == Level::Task || instance.numbered_by_name {
            instance.task_name = self.name.trim().into();
        }
    }

    /// Whether the two are numbered in one series at this level.
    fn is_beside(&self, other: &Instance) -> bool {
        other.numbered_by_name == self.member.numbered_by_name
            && (self.level == Level::Topic || other.task.topic == self.member.task.topic)
    }
}

fn full(most: u32, what: &str) -> Error {
    Error::Invalid(format!("the benchmark's ids allow at most {most} {what}"))
}

fn same_name(one: &str, other: &str) -> bool {
    one.to_lowercase().split_whitespace().eq(other.to_lowercase().split_whitespace())
}
