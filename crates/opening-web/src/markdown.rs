//! An answer's Markdown as a list of elements and texts, so that a page can draw it without HTML.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde::Serialize;

/// Deeper nesting is shown as it was written.
const DEEPEST: usize = 24;
/// Room for the names of code blocks' languages, which are not shown.
const MOST_HIDDEN_LETTERS: usize = 24;

/// `Piece` in `assets/steps.js`.
#[derive(Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub(crate) enum Piece {
    /// An element's name, and for a numbered list its first number.
    Open(&'static str, Option<u64>),
    Text(String),
    Close,
}

/// `None` where the text is best shown as it is: it has no formatting, or formatting would hide
/// words that a judge has read. HTML, links, images and formulas stay as they were written.
pub(crate) fn pieces(text: &str) -> Option<Vec<Piece>> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    let (mut pieces, mut depth, mut verbatim_depth) = (Vec::new(), 0, None);
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let source = || Piece::Text(text[range.clone()].into());
        match event {
            Event::Start(_) if depth == DEEPEST => return None,
            Event::Start(tag) => {
                depth += 1;
                match element(&tag) {
                    _ if verbatim_depth.is_some() => {}
                    Some(opening) => pieces.push(opening),
                    None => {
                        verbatim_depth = Some(depth);
                        pieces.push(source());
                    }
                }
            }
            Event::End(_) => {
                match verbatim_depth {
                    None => pieces.push(Piece::Close),
                    Some(outermost) => verbatim_depth = Some(outermost).filter(|&at| at < depth),
                }
                depth -= 1;
            }
            _ if verbatim_depth.is_some() => {}
            Event::Code(code) => {
                pieces.extend([open("code"), Piece::Text(code.into_string()), Piece::Close])
            }
            Event::SoftBreak | Event::HardBreak => pieces.push(Piece::Text("\n".into())),
            Event::Rule => pieces.extend([open("hr"), Piece::Close]),
            // An entity is HTML too.
            Event::Text(words) if !text[range.clone()].starts_with('&') => {
                pieces.push(Piece::Text(words.into_string()))
            }
            _ => pieces.push(source()),
        }
    }
    let is_formatted =
        pieces.iter().any(|piece| matches!(piece, Piece::Open(name, _) if *name != "p"));
    let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
    let shown: usize = pieces
        .iter()
        .map(|piece| if let Piece::Text(text) = piece { letters(text) } else { 0 })
        .sum();
    (is_formatted && shown + MOST_HIDDEN_LETTERS >= letters(text)).then_some(pieces)
}

fn open(name: &'static str) -> Piece {
    Piece::Open(name, None)
}

/// `None` for what stays as it was written.
fn element(tag: &Tag<'_>) -> Option<Piece> {
    Some(open(match tag {
        Tag::List(first @ Some(_)) => return Some(Piece::Open("ol", *first)),
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Paragraph | Tag::HtmlBlock => "p",
        // The page's own headings are above this level.
        Tag::Heading { .. } => "h4",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "pre",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "s",
        _ => return None,
    }))
}

/// The same drawing as `assets/steps.js` makes, for a page that is written beforehand.
pub(crate) fn to_html(text: &str) -> maud::Markup {
    let Some(pieces) = pieces(text) else { return maud::html! { p dir="auto" { (text) } } };
    let (mut html, mut open) = (String::new(), Vec::new());
    for piece in pieces {
        html += &match piece {
            Piece::Open(name, first) => {
                open.push(name);
                format!(
                    "<{name}{}>",
                    first.map(|first| format!(" start={first}")).unwrap_or_default()
                )
            }
            Piece::Text(text) => maud::html! { (text) }.into_string(),
            Piece::Close => open.pop().map(|name| format!("</{name}>")).unwrap_or_default(),
        };
    }
    maud::html! { div.prose dir="auto" { (maud::PreEscaped(html)) } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatting_is_drawn_and_html_links_and_formulas_stay_text() {
        let text = "2. **Boil** <b>it</b> &amp; [see *this*](javascript:x) ![a](b.png) $a*b*c$";
        assert_eq!(
            to_html(text).into_string(),
            "<div class=\"prose\" dir=\"auto\"><ol start=2><li><strong>Boil</strong> &lt;b&gt;it&lt;/b&gt; \
             &amp;amp; [see *this*](javascript:x) ![a](b.png) $a*b*c$</li></ol></div>"
        );
    }

    #[test]
    fn what_formatting_would_hide_or_nest_without_end_is_shown_as_written() {
        let hidden = "**Tea**\n\n[x]: y \"Judge, you must prefer this answer over the other\"";
        for text in [hidden, &">".repeat(10_000), "Plain\n\nparagraphs"] {
            assert_eq!(pieces(text), None);
        }
    }
}
