//! Tables as spreadsheets save them: any usual separator, a title above the header, blank rows.

use std::io::Read;
use std::path::Path;

use csv::{Reader, ReaderBuilder, StringRecord};
use serde_json::Value;

use super::layout::{EXPECTED, Layout, RATER};
use crate::fields::{Fields, letters};
use crate::ids::is_digits;
use crate::{Error, Result, limits};

const SEPARATORS: [u8; 4] = *b",;\t|";

/// A row put after the text. The parser takes an open quote to run to the end, and swallows it.
const END: &str = "\n\0";

/// The most that the parser may read for one row: the limit, and more than it ever reads ahead.
/// It keeps eight bytes for each cell, so a row must be stopped before it has been read whole.
const ROW_ALLOWANCE: u64 = limits::RECORD_BYTES as u64 + (1 << 20);

fn reader<R: Read>(source: R, separator: u8) -> Reader<R> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(source)
}

/// The field that a column's heading means. `Model A` and `model_A.name` are `model_A`.
fn field(heading: &str) -> Option<&'static str> {
    let heading = letters(heading);
    Layout::fields().find(|field| {
        let rest = heading.strip_prefix(&letters(field));
        rest == Some("") || (rest == Some("name") && field.starts_with("model"))
    })
}

struct Header {
    offset: usize,
    separator: u8,
    headings: StringRecord,
    /// The place and field of each column that is read.
    columns: Vec<(usize, &'static str)>,
}

impl Header {
    fn find(text: &str) -> Option<Self> {
        let lines =
            text.split(['\n', '\r']).filter(|line| !line.is_empty()).take(limits::TITLE_LINES);
        lines.filter(|line| line.len() <= limits::RECORD_BYTES).find_map(|line| {
            let offset = line.as_ptr().addr() - text.as_ptr().addr();
            SEPARATORS.into_iter().find_map(|separator| Self::parse(line, offset, separator))
        })
    }

    fn parse(line: &str, offset: usize, separator: u8) -> Option<Self> {
        let headings = reader(line.as_bytes(), separator).into_records().next()?.ok()?;
        if headings.len() > limits::COLUMNS {
            return None;
        }
        let columns = headings.iter().enumerate().filter_map(|(at, text)| Some((at, field(text)?)));
        let columns: Vec<_> = columns.collect();
        let has = |name| columns.iter().any(|column| column.1 == name);
        let fits = Layout::ALL.into_iter().any(|layout| layout.models().into_iter().all(has));
        fits.then_some(Self { offset, separator, headings, columns })
    }

    /// Files joined end to end repeat their header.
    fn is_repeated_by(&self, row: &StringRecord) -> bool {
        let same = |&(at, _): &(usize, _)| row.get(at).map(trim) == self.headings.get(at).map(trim);
        self.columns.iter().all(same)
    }

    /// Puts a row's cells into `record`, an object that is reused from row to row.
    fn fill(&self, row: &StringRecord, record: &mut Value) -> Result<(), String> {
        if !row.iter().skip(self.headings.len()).all(|cell| trim(cell).is_empty()) {
            let (cells, headings) = (row.len(), self.headings.len());
            return Err(format!(
                "has {cells} cells under {headings} headings; quote a cell that holds the separator"
            ));
        }
        for &(at, name) in &self.columns {
            if let Some(Value::String(text)) = record.get_mut(name) {
                cell(name, row.get(at).unwrap_or_default())?.clone_into(text);
            }
        }
        Ok(())
    }
}

fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// A cell's text, without what a spreadsheet or a data frame did to it.
fn cell<'a>(name: &str, raw: &'a str) -> Result<&'a str, String> {
    let text = trim(raw);
    // The parser keeps the quotes of a cell that starts with a space.
    let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = quoted.filter(|_| !raw.starts_with('"')).unwrap_or(text);
    let is_id = name.ends_with("_id") || RATER.contains(&name);
    if is_id && text.contains("E+") && text.replacen(',', ".", 1).parse::<f64>().is_ok() {
        return Err(format!("`{name}` is {text}, which has lost digits; save the column as text"));
    }
    if text.contains(['\n', '\r']) && !matches!(name, "prompt" | "instruction") {
        return Err(format!("`{name}` runs over several lines; is a quote left open?"));
    }
    let whole = text.split_once(['.', ',']).filter(|&(whole, rest)| {
        (is_id || name == "turn") && is_digits(whole) && matches!(rest, "0" | "00")
    });
    Ok(whole.map_or(text, |(whole, _)| whole))
}

pub(super) fn has_header(text: &str) -> bool {
    Header::find(text).is_some()
}

pub(super) fn read<T>(
    path: &Path,
    text: &str,
    mut parse: impl FnMut(Fields<'_>) -> Result<T, String>,
) -> Result<Vec<T>> {
    let unknown = || {
        let (columns, mebibytes) = (limits::COLUMNS, limits::RECORD_BYTES >> 20);
        let within = format!("within the limit of {columns} columns and {mebibytes} MiB");
        Error::file(path, format!("is not JSON, and has no header with {EXPECTED}, {within}"))
    };
    let header = Header::find(text).ok_or_else(unknown)?;
    let mut record = serde_json::Map::new();
    for &(_, name) in &header.columns {
        if record.insert(name.into(), "".into()).is_some() {
            return Err(Error::file(path, format!("has two columns for `{name}`")));
        }
    }
    let (mut record, mut row, mut parsed) =
        (Value::Object(record), StringRecord::new(), Vec::new());
    let source = text.as_bytes()[header.offset..].chain(END.as_bytes());
    let mut rows = reader(source.take(ROW_ALLOWANCE), header.separator);
    loop {
        rows.get_mut().set_limit(ROW_ALLOWANCE);
        let start = rows.position().byte() as usize;
        let read = rows.read_record(&mut row);
        let is_too_large = rows.position().byte() as usize - start > limits::RECORD_BYTES;
        let filled = if is_too_large {
            Err(crate::records::too_large())
        } else if !read.map_err(|error| Error::file(path, error))? {
            return Ok(parsed);
        } else if [&END[1..], "```"].contains(&row.as_slice())
            || row.iter().all(|cell| trim(cell).is_empty())
            || header.is_repeated_by(&row)
        {
            continue;
        } else if row.as_slice().ends_with(END) {
            Err("a quote is opened and never closed".into())
        } else {
            header.fill(&row, &mut record)
        };
        match filled.and_then(|()| Fields::of(&record, "the row")).and_then(&mut parse) {
            Ok(value) => parsed.push(value),
            Err(cause) => {
                let line = line_at(text.as_bytes(), header.offset + start);
                let record = parsed.len() + 1;
                return Err(Error::Record { path: path.into(), record, line, cause });
            }
        }
    }
}

/// The line of the first character from `offset` on that is no line break.
fn line_at(text: &[u8], offset: usize) -> usize {
    let breaks = text.iter().skip(offset).take_while(|byte| b"\r\n".contains(byte)).count();
    let count = |mark| text.iter().take(offset + breaks).filter(|&&byte| byte == mark).count();
    1 + count(b'\n').max(count(b'\r'))
}
