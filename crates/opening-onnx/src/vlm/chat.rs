//! A conversation to tokens and positions.

use crate::tokenizer::Tokenizer;
use crate::{ImageSize, Result};

/// A system message and one user turn, which starts with text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Chat<'a> {
    /// The system message.
    pub system: &'a str,
    /// The user turn.
    pub user: Vec<Part<'a>>,
}

impl<'a> Chat<'a> {
    /// A system message and a user turn.
    pub fn new(system: &'a str, user: Vec<Part<'a>>) -> Self {
        Self { system, user }
    }
}

/// A piece of a user turn.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Part<'a> {
    /// Text. Nothing in it can become a control token.
    Text(&'a str),
    /// An image's place.
    Image(ImageSize),
    /// Other chats may start as this one has so far, so the work up to here is worth keeping.
    /// It changes no token.
    SharedSoFar,
}

/// A [`Chat`] as the model reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tokens {
    pub(super) ids: Vec<u32>,
    pub(super) positions: Vec<[u32; 3]>,
    /// Each image's first token and size.
    pub(super) images: Vec<(usize, ImageSize)>,
    /// The lengths of the prefixes that are worth keeping.
    pub(super) shared: Vec<usize>,
    pub(super) next_position: u32,
}

impl Tokens {
    /// The token ids, with one placeholder for each token of an image.
    pub fn ids(&self) -> &[u32] {
        &self.ids
    }

    /// Each token's position in time, height and width. They differ only in Qwen2-VL's images.
    pub fn positions(&self) -> &[[u32; 3]] {
        &self.positions
    }

    fn push(&mut self, id: u32) {
        self.ids.push(id);
        self.positions.push([self.next_position; 3]);
        self.next_position += 1;
    }
}

/// A family's chat template. Each list mixes text and the names of control tokens.
pub(crate) struct Template {
    pub(crate) controls: &'static [&'static str],
    pub(crate) before_system: &'static [&'static str],
    pub(crate) before_user: &'static [&'static str],
    pub(crate) before_reply: &'static [&'static str],
    pub(crate) before_image: &'static [&'static str],
    pub(crate) image: &'static str,
    pub(crate) after_image: &'static [&'static str],
    /// Whether an image's tokens take their row and column as positions.
    pub(crate) spatial_positions: bool,
}

pub(super) fn tokenize(
    chat: &Chat<'_>,
    template: &Template,
    tokenizer: &Tokenizer,
) -> Result<Tokens> {
    let (tokens, text, prefix_ends) = Default::default();
    let mut writer = Writer { template, tokenizer, tokens, text, prefix_ends };
    writer.fixed(template.before_system)?;
    writer.text += chat.system;
    writer.fixed(template.before_user)?;
    for piece in &chat.user {
        match *piece {
            Part::Text(text) => writer.text += text,
            Part::Image(size) => writer.image(size)?,
            Part::SharedSoFar => writer.prefix_ends.push(writer.text.len()),
        }
    }
    writer.fixed(template.before_reply)?;
    writer.flush()?;
    Ok(writer.tokens)
}

struct Writer<'a> {
    template: &'a Template,
    tokenizer: &'a Tokenizer,
    tokens: Tokens,
    /// The text since the last control token. It is tokenised whole, as `transformers` would.
    text: String,
    /// Where in that text a shared prefix ends.
    prefix_ends: Vec<usize>,
}

impl Writer<'_> {
    fn fixed(&mut self, parts: &[&str]) -> Result<()> {
        for part in parts {
            if self.template.controls.contains(part) {
                self.flush()?;
                self.tokens.push(self.tokenizer.control(part)?);
            } else {
                self.text += part;
            }
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let encoded = self.tokenizer.encode(&std::mem::take(&mut self.text))?;
        for prefix_end in self.prefix_ends.drain(..) {
            let before = encoded.partition_point(|&(_, end)| end <= prefix_end);
            self.tokens.shared.push(self.tokens.ids.len() + before);
        }
        encoded.into_iter().for_each(|(id, _)| self.tokens.push(id));
        Ok(())
    }

    fn image(&mut self, size: ImageSize) -> Result<()> {
        self.fixed(self.template.before_image)?;
        let placeholder = self.tokenizer.control(self.template.image)?;
        let tokens = &mut self.tokens;
        let first = tokens.ids.len();
        let start = tokens.next_position;
        tokens.images.push((first, size));
        (0..size.tokens()).for_each(|_| tokens.push(placeholder));
        if self.template.spatial_positions {
            for (n, position) in (0..).zip(&mut tokens.positions[first..]) {
                let (row, column) = (n / size.columns, n % size.columns);
                *position = [start, start + row, start + column];
            }
            tokens.next_position = start + size.rows.max(size.columns);
        }
        self.fixed(self.template.after_image)
    }
}
