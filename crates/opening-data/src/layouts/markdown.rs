//! An answer as `ID.md`, with its images as `![](…)` or `<img>`.

use std::ops::Range;
use std::path::Path;

use html5gum::{DefaultEmitter, Token, Tokenizer};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::steps::Steps;
use super::{AnswerRecord, Layout, Read, Unread};
use crate::paths::{Folder, strip_suffix};
use crate::{Error, Result, StepRecord};

pub(super) struct Markdown;

impl Layout for Markdown {
    fn name(&self) -> &'static str {
        "Markdown"
    }

    fn entry_id<'a>(&self, name: &'a str, _path: &Path) -> Option<&'a str> {
        let stem = strip_suffix(name, ".md").or(strip_suffix(name, ".markdown"));
        stem.filter(|stem| !stem.eq_ignore_ascii_case("readme"))
    }

    fn entry(&self, path: &Path, folder: &Folder) -> Result<Option<Read<AnswerRecord>>> {
        let (mut steps, mut unread) = (Steps::default(), Unread::default());
        add_steps(&mut steps, &folder.read_prose(path)?, &mut unread);
        let steps = steps.finish("the answer").map_err(|cause| Error::file(path, cause))?;
        let value = AnswerRecord { steps: Some(steps), ..AnswerRecord::default() };
        Ok(Some(Read { value, layout: self.name(), unread }))
    }
}

/// The steps of a text in Markdown. Each image ends a step, and is left as the link that was
/// written.
///
/// ```
/// let steps = opening_data::markdown_steps("Boil water. ![](kettle.png) Pour it.")?;
/// assert_eq!((steps[0].image.as_deref(), steps[1].text.as_str()), (Some("kettle.png"), "Pour it."));
/// # Ok::<(), opening_data::Error>(())
/// ```
///
/// # Errors
///
/// Fails where there are more steps than [the limit](crate::limits::STEPS).
pub fn markdown_steps(source: &str) -> Result<Vec<StepRecord>> {
    let mut steps = Steps::default();
    add_steps(&mut steps, source, &mut Unread::default());
    steps.finish("the answer").map_err(|cause| Error::file(Path::new("Markdown"), cause))
}

/// A stretch of the source that is no part of the text, with the image that it shows.
type Cut = (Range<usize>, Option<String>);

/// Adds the source between the images as it is written. Alternative texts are left out, as a
/// reader who sees the images does not see them.
pub(super) fn add_steps(steps: &mut Steps, source: &str, unread: &mut Unread) {
    let (mut text, mut position) = (String::new(), 0);
    for (range, image) in cuts(source, unread) {
        // An image inside another's alternative text is not shown.
        let Some(before) = source.get(position..range.start) else { continue };
        text.push_str(before);
        position = range.end;
        if let Some(link) = image {
            steps.text(std::mem::take(&mut text).trim());
            let is_data = link.starts_with("data:");
            steps.image(if is_data {
                link
            } else {
                percent_decode_str(&link).decode_utf8_lossy().into()
            });
        }
    }
    text.push_str(&source[position..]);
    steps.text(text.trim());
}

fn cuts(source: &str, unread: &mut Unread) -> Vec<Cut> {
    let mut events = Parser::new(source).into_offset_iter();
    let (mut cuts, mut labels): (Vec<Cut>, _) = (Vec::new(), Vec::new());
    for (event, range) in events.by_ref() {
        match event {
            Event::Start(Tag::Image { dest_url, id, .. }) => {
                cuts.push((range, Some(dest_url.into_string())));
                labels.push(id);
            }
            // A link around nothing but an image goes with the image.
            Event::End(TagEnd::Link) => {
                if let Some((image, _)) = cuts.last_mut()
                    && image.start == range.start + 1
                    && source[image.end..].starts_with(']')
                {
                    *image = range;
                }
            }
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                cuts.extend(html_images(source, range))
            }
            Event::Text(text) if &*text == "![" => {
                unread.add("an image link that is not valid Markdown, as with a space in its path");
            }
            _ => {}
        }
    }
    let definitions = labels.iter().filter_map(|label| events.reference_definitions().get(label));
    cuts.extend(definitions.map(|definition| (definition.span.clone(), None)));
    cuts.sort_by_key(|(range, _)| range.start);
    cuts
}

fn html_images(source: &str, html: Range<usize>) -> impl Iterator<Item = Cut> {
    let emitter = DefaultEmitter::<usize>::new_with_span();
    Tokenizer::new_with_emitter(&source[html.clone()], emitter).flatten().filter_map(move |token| {
        let Token::StartTag(tag) = token else { return None };
        let link = tag.attributes.get(&b"src"[..]).filter(|_| tag.name.as_slice() == b"img")?;
        let range = html.start + tag.span.start..html.start + tag.span.end;
        Some((range, Some(String::from_utf8_lossy(link).trim().to_owned())))
    })
}
