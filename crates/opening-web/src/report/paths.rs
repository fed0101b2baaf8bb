//! Keeps the author's folders out of a page that is meant for sending.

use std::path::Path;

use opening_display::{Cell, Table};

/// In a message, a path ends before any of these. A space ends it only before another path.
const ENDS: [&str; 4] = [": ", "; ", ", ", "\n"];

/// A file's or a folder's own name.
pub(super) fn name_of(path: &Path) -> String {
    let whole = path.canonicalize().ok();
    let name = path.file_name().or(whole.as_deref().and_then(Path::file_name));
    name.unwrap_or_default().to_string_lossy().into()
}

/// A message with each absolute path reduced to its last name.
pub(super) fn without_folders(message: &str) -> String {
    let (mut kept, mut rest) = (String::new(), message);
    while let Some(start) = start_of_path(rest) {
        let (before, path) = rest.split_at(start);
        let next_path = start_of_path(&path[1..]).filter(|&at| at > 1);
        let ends = ENDS.iter().filter_map(|end| path.find(end)).chain(next_path);
        let end = ends.min().unwrap_or(path.len());
        let name =
            path[..end].trim_end_matches(['/', '\\']).rfind(['/', '\\']).map_or(0, |at| at + 1);
        kept.extend([before, &path[name..end]]);
        rest = &path[end..];
    }
    kept + rest
}

fn start_of_path(text: &str) -> Option<usize> {
    let starts_of_words = text.match_indices([' ', '(', '"', '\n']).map(|(at, _)| at + 1);
    [0].into_iter().chain(starts_of_words).find(|&at| match text.as_bytes()[at..] {
        [b'/', next, ..] => !next.is_ascii_whitespace(),
        [b'\\', b'\\', ..] => true,
        [drive, b':', b'\\', ..] => drive.is_ascii_alphabetic(),
        _ => false,
    })
}

/// [`without_folders`] on a table's title and texts.
pub(super) fn table_without_folders(mut table: Table) -> Table {
    table.title = without_folders(&table.title);
    for cell in table.rows.iter_mut().flatten() {
        if let Cell::Text(text) = cell {
            *text = without_folders(text);
        }
    }
    table
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_absolute_paths_lose_their_folders() {
        for (message, kept) in [
            ("/home/a b/x_output/1.json: record 1: is cut off", "1.json: record 1: is cut off"),
            (r"pooled: /a/b.json, C:\c\d.json (/e/f)", "pooled: b.json, d.json (f)"),
            ("from /a/b (copy)/c.json to /d/e/", "from c.json to e/"),
            ("org/model at http://host/v1, 1 / 2", "org/model at http://host/v1, 1 / 2"),
        ] {
            assert_eq!(super::without_folders(message), kept);
        }
    }
}
