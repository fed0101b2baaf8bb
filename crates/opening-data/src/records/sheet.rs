//! Tables as spreadsheets save them: any usual separator, a title above the header, blank rows.

use std::io::Read;
use std::path::Path;

use csv::{Reader, ReaderBuilder, StringRecord};
use serde_json::Value;

use crate::fields::Fields;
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

/// What the columns of one kind of table are.
pub(crate) struct Columns {
    /// The field that a heading means, if it is read.
    pub(crate) field: fn(&str) -> Option<&'static str>,
    /// Whether a row that has these fields is the header.
    pub(crate) is_header: fn(&[&str]) -> bool,
    /// Whether a field holds ids, which a spreadsheet may have turned into numbers.
    pub(crate) is_id: fn(&str) -> bool,
    /// Whether a field holds prose, which may have line breaks and quotes of its own.
    pub(crate) is_prose: fn(&str) -> bool,
    /// Whether the other columns are passed on too, under their headings.
    pub(crate) keeps_others: bool,
    /// The headings that a file with no header is told to have.
    pub(crate) expected: &'static str,
}

struct Header {
    offset: usize,
    separator: u8,
    headings: StringRecord,
    /// The place and field of each column that is read.
    columns: Vec<(usize, String)>,
}

impl Header {
    fn find(text: &str, kind: &Columns) -> Option<Self> {
        let lines =
            text.split(['\n', '\r']).filter(|line| !line.is_empty()).take(limits::TITLE_LINES);
        // A key in a JSON file that has lost its start is no heading.
        let may_be_header =
            |line: &&str| line.len() <= limits::RECORD_BYTES && !line.contains("\":");
        lines.filter(may_be_header).find_map(|line| {
            let offset = line.as_ptr().addr() - text.as_ptr().addr();
            let readings = SEPARATORS
                .into_iter()
                .filter_map(|separator| Self::parse(line, offset, separator, kind));
            readings.rev().max_by_key(|header| header.headings.len())
        })
    }

    fn parse(line: &str, offset: usize, separator: u8, kind: &Columns) -> Option<Self> {
        let headings = reader(line.as_bytes(), separator).into_records().next()?.ok()?;
        if headings.len() > limits::COLUMNS {
            return None;
        }
        let fields = Vec::from_iter(headings.iter().map(kind.field));
        if !(kind.is_header)(&Vec::from_iter(fields.iter().copied().flatten())) {
            return None;
        }
        let column = |(at, heading): (usize, &str)| match fields[at] {
            Some(field) => Some((at, field.to_owned())),
            None => {
                kind.keeps_others.then(|| (at, format!("{} (column {})", trim(heading), at + 1)))
            }
        };
        let columns = headings.iter().enumerate().filter_map(column).collect();
        Some(Self { offset, separator, headings, columns })
    }

    /// Files joined end to end repeat their header.
    fn is_repeated_by(&self, row: &StringRecord) -> bool {
        let same =
            |&(at, _): &(usize, String)| row.get(at).map(trim) == self.headings.get(at).map(trim);
        self.columns.iter().all(same)
    }

    /// Puts a row's cells into `record`, an object that is reused from row to row.
    fn fill(&self, row: &StringRecord, record: &mut Value, kind: &Columns) -> Result<(), String> {
        if !row.iter().skip(self.headings.len()).all(|cell| trim(cell).is_empty()) {
            let (cells, headings) = (row.len(), self.headings.len());
            return Err(format!(
                "has {cells} cells under {headings} headings; quote a cell that holds the separator"
            ));
        }
        for (at, name) in &self.columns {
            if let Some(Value::String(text)) = record.get_mut(name) {
                cell(name, row.get(*at).unwrap_or_default(), kind)?.clone_into(text);
            }
        }
        Ok(())
    }
}

fn trim(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// A cell's text, without what a spreadsheet or a data frame did to it.
fn cell<'a>(name: &str, raw: &'a str, kind: &Columns) -> Result<&'a str, String> {
    let text = trim(raw);
    if (kind.is_prose)(name) && !raw.starts_with(' ') {
        return Ok(text);
    }
    // The parser keeps the quotes of a cell that starts with a space.
    let quoted = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    let text = quoted.filter(|_| !raw.starts_with('"')).unwrap_or(text);
    let is_id = (kind.is_id)(name);
    if is_id && text.contains("E+") && text.replacen(',', ".", 1).parse::<f64>().is_ok() {
        return Err(format!("`{name}` is {text}, which has lost digits; save the column as text"));
    }
    if text.contains(['\n', '\r']) && !(kind.is_prose)(name) {
        return Err(format!("`{name}` runs over several lines; is a quote left open?"));
    }
    let whole = text
        .split_once(['.', ','])
        .filter(|&(whole, rest)| is_id && is_digits(whole) && matches!(rest, "0" | "00"));
    Ok(whole.map_or(text, |(whole, _)| whole))
}

impl Columns {
    pub(crate) fn has_header(&self, text: &str) -> bool {
        Header::find(text, self).is_some()
    }
}

/// Parses every row, and stops at the first bad one.
pub(crate) fn read<T>(
    path: &Path,
    text: &str,
    kind: &Columns,
    mut parse: impl FnMut(Fields<'_>) -> Result<T, String>,
) -> Result<Vec<T>> {
    let unknown = || {
        let (columns, mebibytes) = (limits::COLUMNS, limits::RECORD_BYTES >> 20);
        let within = format!("within the limit of {columns} columns and {mebibytes} MiB");
        Error::file(
            path,
            format!("is not JSON, and has no header with {}, {within}", kind.expected),
        )
    };
    let header = Header::find(text, kind).ok_or_else(unknown)?;
    let mut record = serde_json::Map::new();
    for (_, name) in &header.columns {
        if record.insert(name.clone(), "".into()).is_some() {
            return Err(Error::file(path, format!("has two columns for `{name}`")));
        }
    }
    let mut record = Value::Object(record);
    let mut row = StringRecord::new();
    let mut parsed = Vec::new();
    let source = text.as_bytes()[header.offset..].chain(END.as_bytes());
    let mut rows = reader(source.take(ROW_ALLOWANCE), header.separator);
    loop {
        rows.get_mut().set_limit(ROW_ALLOWANCE);
        let start = rows.position().byte() as usize;
        let read = rows.read_record(&mut row);
        let is_too_large = rows.position().byte() as usize - start > limits::RECORD_BYTES;
        let filled = if is_too_large {
            Err(super::too_large(limits::RECORD_BYTES))
        } else if !read.map_err(|error| Error::file(path, error))? {
            return Ok(parsed);
        } else if [&END[1..], "```"].contains(&row.as_slice())
            || is_blank_or_rule(&row)
            || header.is_repeated_by(&row)
        {
            continue;
        } else if row.as_slice().ends_with(END) {
            Err("a quote is opened and never closed".into())
        } else {
            header.fill(&row, &mut record, kind)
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

/// A rule is the row of dashes under the header of a Markdown table.
fn is_blank_or_rule(row: &StringRecord) -> bool {
    row.iter().all(|cell| trim(cell).trim_matches(['-', ':']).is_empty())
}

/// The line of the first character from `offset` on that is no line break.
fn line_at(text: &[u8], offset: usize) -> usize {
    let breaks = text.iter().skip(offset).take_while(|byte| b"\r\n".contains(byte)).count();
    let count = |mark| text.iter().take(offset + breaks).filter(|&&byte| byte == mark).count();
    1 + count(b'\n').max(count(b'\r'))
}
