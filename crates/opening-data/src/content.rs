use crate::paths::is_url;
use crate::{Digest, Hasher, Image, Result, StepRecord};

/// Some text and the image that follows it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Step {
    /// The text, which may hold the placeholders `<BEGIN>` and `<image>`.
    pub text: String,
    /// The image, if the step has one.
    pub image: Option<Image>,
}

impl Step {
    /// Some text, and the image after it.
    pub fn new(text: impl Into<String>, image: impl Into<Option<Image>>) -> Self {
        Self { text: text.into(), image: image.into() }
    }

    /// The text without the benchmark's placeholders or space around it.
    pub fn plain_text(&self) -> String {
        without_placeholders(&self.text)
    }
}

pub(crate) fn without_placeholders(text: &str) -> String {
    text.replace("<image>", "").replace("<BEGIN>", "").trim().to_owned()
}

/// An input or an answer as a judge sees it: steps of text and images, and no model name.
///
/// ```
/// use opening_data::{Content, Image};
///
/// let answer = Content::text("Boil the water.").then("Pour it.", Image::from_path("cup.png"));
/// assert_eq!(answer.steps.len(), 2);
/// assert_eq!(answer.images().count(), 1);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Content {
    /// The steps in order.
    pub steps: Vec<Step>,
}

impl Content {
    /// One step of text.
    pub fn text(text: impl Into<String>) -> Self {
        Self::default().then(text, None)
    }

    /// Appends a step.
    #[must_use]
    pub fn then(mut self, text: impl Into<String>, image: impl Into<Option<Image>>) -> Self {
        self.steps.push(Step::new(text, image));
        self
    }

    /// The images in order.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.steps.iter().filter_map(|step| step.image.as_ref())
    }

    /// Whether any step has text besides placeholders and white space.
    pub fn has_text(&self) -> bool {
        self.steps.iter().any(|step| !step.plain_text().is_empty())
    }

    /// Whether any step has an image.
    pub fn has_image(&self) -> bool {
        self.images().next().is_some()
    }

    /// Whether there is neither text nor image.
    pub fn is_empty(&self) -> bool {
        !self.has_text() && !self.has_image()
    }

    /// The hash of the texts and of the images' bytes.
    ///
    /// # Errors
    ///
    /// Fails where an image cannot be read.
    pub fn digest(&self) -> Result<Digest> {
        let mut hasher = Hasher::new("content");
        for step in &self.steps {
            hasher.part(&step.text);
            match &step.image {
                Some(image) => hasher.part(image.digest()?),
                None => hasher.part([]),
            };
        }
        Ok(hasher.finish())
    }
}

impl From<&str> for Content {
    fn from(text: &str) -> Self {
        Self::text(text)
    }
}

impl From<String> for Content {
    fn from(text: String) -> Self {
        Self::text(text)
    }
}

impl From<&String> for Content {
    fn from(text: &String) -> Self {
        Self::text(text)
    }
}

impl From<&Self> for Content {
    fn from(content: &Self) -> Self {
        content.clone()
    }
}

impl FromIterator<Step> for Content {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self { steps: steps.into_iter().collect() }
    }
}

/// Steps from a data file, with their images looked up on disk.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Resolved {
    /// What is there. A step whose image is missing keeps its text.
    pub content: Content,
    /// Images that the file names and the disk lacks, as the file writes them.
    pub missing_images: Vec<String>,
    /// What the record holds that looks like content and was not read.
    pub unread: Vec<String>,
    /// Written paths that name no file, for which a file of the same base name stands in.
    pub found_by_base_name: Vec<String>,
}

impl Resolved {
    pub(crate) fn new(
        records: &[StepRecord],
        mut find: impl FnMut(&str) -> Result<Option<Image>>,
    ) -> Result<Self> {
        let mut resolved = Self::default();
        for record in records {
            let mut image = None;
            if let Some(written) = &record.image {
                image = match Image::from_data_url(written)? {
                    None => find(written)?,
                    embedded => embedded,
                };
                if image.is_none() {
                    let remark =
                        if is_url(written) { " (a URL, which is never fetched)" } else { "" };
                    resolved.missing_images.push(format!("{written}{remark}"));
                }
            }
            resolved.content.steps.push(Step::new(&record.text, image));
        }
        Ok(resolved)
    }
}

impl From<Content> for Resolved {
    fn from(content: Content) -> Self {
        Self { content, ..Self::default() }
    }
}
