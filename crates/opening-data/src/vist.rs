use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::records::read_json;
use crate::{Instance, Result, write_json};

/// A benchmark in the layout of the VIST data set, which MiniGPT-5 trains on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Vist {
    /// Each instance's input and output steps, by instance id.
    pub stories: BTreeMap<String, Vec<VistStep>>,
    /// Image paths by image id.
    pub images: BTreeMap<String, String>,
}

/// One step of a [`Vist`] story.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VistStep {
    /// The step's text.
    pub caption: String,
    /// The key of its image in [`Vist::images`].
    pub image_id: Option<String>,
    /// Its place in the story, from 0.
    pub sequence_index: usize,
}

impl Vist {
    /// Reads the file of stories and the file that maps image ids to paths.
    ///
    /// # Errors
    ///
    /// Fails where either file cannot be read as its layout.
    pub fn read(stories: impl AsRef<Path>, images: impl AsRef<Path>) -> Result<Self> {
        Ok(Self { stories: read_json(stories.as_ref())?, images: read_json(images.as_ref())? })
    }

    /// Adds an instance's input and gold answer as one story.
    pub fn add(&mut self, instance: &Instance) {
        let mut story = Vec::new();
        for (turn, steps) in [("i", &instance.input), ("o", &instance.gold)] {
            for (step, n) in steps.iter().zip(1..) {
                let image_id = step.image.as_ref().map(|_| format!("{}-{turn}-{n}", instance.id));
                self.images.extend(image_id.clone().zip(step.image.clone()));
                let (caption, sequence_index) = (step.plain_text(), story.len());
                story.push(VistStep { caption, image_id, sequence_index });
            }
        }
        self.stories.insert(instance.id.clone(), story);
    }

    /// Writes the two files that [`read`](Self::read) reads.
    ///
    /// # Errors
    ///
    /// Fails where either file cannot be written.
    pub fn write(&self, stories: impl AsRef<Path>, images: impl AsRef<Path>) -> Result<()> {
        write_json(stories, &self.stories)?;
        write_json(images, &self.images)
    }
}
