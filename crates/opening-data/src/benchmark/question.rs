//! A benchmark made in memory.

use std::path::Path;

use super::{Benchmark, Builder};
use crate::{Content, Error, Instance, Result};

/// What stands for the path of such a benchmark in messages.
const IN_MEMORY: &str = "the benchmark in memory";

/// A question for [`Benchmark::from_questions`].
///
/// ```
/// use opening_data::{Benchmark, Question};
///
/// let egg = Question::new("How do I boil an egg?").with_id("egg").with_category("cooking");
/// let benchmark = Benchmark::from_questions([egg])?;
/// assert_eq!(benchmark.instances()[0].task_name, "cooking");
/// # Ok::<(), opening_data::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Question {
    id: String,
    prompt: Content,
    category: Option<String>,
    gold: Content,
}

impl Question {
    /// A text, or [`Content`] with images.
    pub fn new(prompt: impl Into<Content>) -> Self {
        Self { id: String::new(), prompt: prompt.into(), category: None, gold: Content::default() }
    }

    /// Any text. Either all of a benchmark's questions have an id, or they are numbered from 1.
    #[must_use]
    pub fn with_id(self, id: impl Into<String>) -> Self {
        Self { id: id.into().trim().into(), ..self }
    }

    /// A name to break results down by.
    #[must_use]
    pub fn with_category(self, category: impl Into<String>) -> Self {
        Self { category: Some(category.into()), ..self }
    }

    /// The answer that takes part in battles as the model `Human`.
    #[must_use]
    pub fn with_gold(self, gold: impl Into<Content>) -> Self {
        Self { gold: gold.into(), ..self }
    }
}

impl Benchmark {
    /// A benchmark of these prompts, with the ids 1, 2 and so on.
    ///
    /// # Errors
    ///
    /// Fails where there is no prompt, or an empty one.
    pub fn from_prompts(prompts: impl IntoIterator<Item = impl Into<Content>>) -> Result<Self> {
        Self::from_questions(prompts.into_iter().map(Question::new))
    }

    /// A benchmark of these questions.
    ///
    /// # Errors
    ///
    /// Fails where there is no question, a prompt is empty, an id is repeated, or only some
    /// questions have one.
    pub fn from_questions(questions: impl IntoIterator<Item = Question>) -> Result<Self> {
        let mut builder = Builder::default();
        for (Question { id, prompt, category, gold }, number) in questions.into_iter().zip(1..) {
            let refused = |cause| Error::file(IN_MEMORY, format!("question {number}: {cause}"));
            if prompt.is_empty() {
                return Err(refused("the prompt is empty".into()));
            }
            let (input, gold) = (builder.hold(prompt), builder.hold(gold));
            builder.push(Instance::in_category(id, category, input, gold)).map_err(refused)?;
        }
        let benchmark = builder.finish(IN_MEMORY.into());
        match benchmark.instances() {
            [] => Err(Error::file(IN_MEMORY, "holds no questions")),
            _ => Ok(benchmark),
        }
    }

    /// Whether it was made from questions in memory, and has no file.
    pub fn is_in_memory(&self) -> bool {
        self.path == Path::new(IN_MEMORY)
    }
}
