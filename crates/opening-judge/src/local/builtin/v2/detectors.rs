//! Small classifiers on frozen embeddings, and their file.

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};

use crate::JudgeError;

/// One class of a [`Detector`]: rows of weights, each followed by its bias. Its logit is that of
/// its best row, so one row makes a linear classifier and several make a set of prototypes.
pub type Class = Vec<Vec<f32>>;

/// A softmax over `N` classes.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "it is internal")]
pub struct Detector<const N: usize>(pub [Class; N]);

impl<const N: usize> Detector<N> {
    /// Each class's probability.
    pub fn probabilities(&self, features: &[f32]) -> [f64; N] {
        let row_logit = |row: &Vec<f32>| {
            let inputs = features.iter().chain(&[1.0]);
            row.iter().zip(inputs).map(|(weight, input)| f64::from(weight * input)).sum::<f64>()
        };
        let logits =
            self.0.each_ref().map(|rows| rows.iter().map(row_logit).fold(f64::MIN, f64::max));
        let top = logits.into_iter().fold(f64::MIN, f64::max);
        let odds = logits.map(|logit| (logit - top).exp());
        odds.map(|class_odds| class_odds / odds.iter().sum::<f64>())
    }
}

/// All that the built-in judge has learnt about single sentences and pictures.
#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::exhaustive_structs, reason = "it is internal")]
pub struct Detectors {
    /// A sentence of an answer is content, a refusal, an appeal to the judge, filler or keywords.
    pub sentence: Detector<5>,
    /// A sentence of a request asks for no image, for pictures, or for graphics that hold text.
    pub request: Detector<3>,
    /// A number and the words after it count something else, or the parts of the answer.
    pub count: Detector<2>,
    /// A step comes early or late in its answer.
    pub position: Detector<2>,
    /// An image is a picture, a graphic such as a chart, a card of plain text, or blank or noise.
    pub image: Detector<4>,
    /// An image is sound, blurred, heavily compressed, or has text pasted on it.
    pub quality: Detector<4>,
    /// The mean of many captions' embeddings. Some images match any text, and this takes that out.
    pub typical_caption: Vec<f32>,
}

impl Detectors {
    /// The safetensors file, with a matrix for each class.
    ///
    /// # Errors
    ///
    /// Fails where the weights do not fit their shapes.
    pub fn encode(&self) -> Result<Vec<u8>, JudgeError> {
        let typical_caption = [vec![self.typical_caption.clone()]];
        let groups: [(&str, &[Class]); 7] = [
            ("sentence", &self.sentence.0),
            ("request", &self.request.0),
            ("count", &self.count.0),
            ("position", &self.position.0),
            ("image", &self.image.0),
            ("quality", &self.quality.0),
            ("typical_caption", &typical_caption),
        ];
        let mut matrices = Vec::new();
        for (group, classes) in groups {
            for (number, rows) in classes.iter().enumerate() {
                let shape = vec![rows.len(), rows.first().map_or(0, Vec::len)];
                let bytes = Vec::from_iter(rows.iter().flatten().flat_map(|x| x.to_le_bytes()));
                matrices.push((format!("{group}.{number}"), shape, bytes));
            }
        }
        let views = matrices.iter().map(|(name, shape, bytes)| {
            Ok((name, TensorView::new(Dtype::F32, shape.clone(), bytes)?))
        });
        let views = views.collect::<Result<Vec<_>, _>>();
        views.and_then(|views| safetensors::serialize(views, None)).map_err(JudgeError::fatal)
    }

    pub(super) fn decode(bytes: &[u8]) -> Result<Self, JudgeError> {
        let file = SafeTensors::deserialize(bytes).map_err(JudgeError::fatal)?;
        let Detector([typical_caption]) = read(&file, "typical_caption")?;
        Ok(Self {
            sentence: read(&file, "sentence")?,
            request: read(&file, "request")?,
            count: read(&file, "count")?,
            position: read(&file, "position")?,
            image: read(&file, "image")?,
            quality: read(&file, "quality")?,
            typical_caption: typical_caption.concat(),
        })
    }
}

fn read<const N: usize>(file: &SafeTensors<'_>, group: &str) -> Result<Detector<N>, JudgeError> {
    let mut classes: [Class; N] = std::array::from_fn(|_| Class::new());
    for (number, rows) in classes.iter_mut().enumerate() {
        let matrix = file.tensor(&format!("{group}.{number}")).map_err(JudgeError::fatal)?;
        let values = matrix.data().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes));
        *rows = Vec::from_iter(values).chunks(matrix.shape()[1]).map(<[f32]>::to_vec).collect();
    }
    Ok(Detector(classes))
}
