use serde::Serialize;

/// A kind of problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ProblemKind {
    /// A record of the benchmark is malformed, or repeats an id.
    BadRecord,
    /// An answer file is malformed, or is for another instance.
    BadAnswer,
    /// An image is damaged, too large or of an unknown kind.
    BadImage,
    /// An image path leads out of its folder.
    PathEscapes,
    /// An instance asks nothing.
    EmptyInput,
    /// An input image is not on disk.
    MissingInputImage,
    /// An image of a gold answer is not on disk.
    MissingGoldImage,
    /// A model has no file for an instance.
    MissingAnswer,
    /// An image of a model's answer is not on disk.
    MissingAnswerImage,
    /// An answer file is named after no instance of the benchmark.
    UnknownInstance,
    /// A topic or a task goes by more than one name.
    SeveralNames,
    /// An entry of the folder of answers is no model's.
    IgnoredFolder,
    /// A field looks like content, and was not read.
    UnreadField,
    /// A file among the answers looks like content, and was not read.
    UnreadFile,
    /// An image's written path names no file, and one of the same base name stands in.
    ImageByBaseName,
}

impl ProblemKind {
    /// Whether it makes a run fail. A run handles the others by policy, and reports them.
    pub fn is_error(self) -> bool {
        matches!(self, Self::BadRecord | Self::BadAnswer | Self::BadImage | Self::PathEscapes)
    }
}

impl std::fmt::Display for ProblemKind {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::BadRecord => "unusable benchmark record",
            Self::BadAnswer => "unusable answer file",
            Self::BadImage => "unreadable image",
            Self::PathEscapes => "image path outside its folder",
            Self::EmptyInput => "empty input",
            Self::MissingInputImage => "missing input image",
            Self::MissingGoldImage => "missing gold image",
            Self::MissingAnswer => "missing answer",
            Self::MissingAnswerImage => "missing answer image",
            Self::UnknownInstance => "answer to no known instance",
            Self::SeveralNames => "topic or task with several names",
            Self::IgnoredFolder => "entry that is no model's answers",
            Self::UnreadField => "content that was not read",
            Self::UnreadFile => "file that was not read",
            Self::ImageByBaseName => "image found only by its base name",
        })
    }
}

/// All problems of one kind, in the benchmark or in one model's answers.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProblemGroup {
    /// The kind.
    pub kind: ProblemKind,
    /// The model, unless the problems are the benchmark's.
    pub model: Option<String>,
    /// How many there are.
    pub count: usize,
    /// Each one's place and cause.
    pub details: Vec<String>,
}

/// What one model's readable answers lack. An image that is not on disk counts as none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ModelAnswers {
    /// The model.
    pub name: String,
    /// The layouts that its answers were read in.
    pub layouts: Vec<&'static str>,
    /// Its readable answers to the benchmark's instances.
    pub answers: usize,
    /// The share with text and no image.
    pub no_image: Option<f64>,
    /// The share with an image and no text.
    pub no_text: Option<f64>,
    /// The share with neither.
    pub neither: Option<f64>,
}

/// What [`check`](super::check) found.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Findings {
    /// The layouts that the benchmark was read in.
    pub layouts: Vec<&'static str>,
    /// The usable instances.
    pub instances: usize,
    /// The topics among them.
    pub topics: usize,
    /// The tasks among them.
    pub tasks: usize,
    /// The problems, errors first.
    pub problems: Vec<ProblemGroup>,
    /// One row per model.
    pub models: Vec<ModelAnswers>,
}

impl Findings {
    /// How many problems would make a run fail.
    pub fn errors(&self) -> usize {
        self.problems.iter().filter(|group| group.kind.is_error()).map(|group| group.count).sum()
    }
}
