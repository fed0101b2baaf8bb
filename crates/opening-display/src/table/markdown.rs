use crate::{Cell, Table};

impl Table {
    /// The title and the table as Markdown.
    pub fn to_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |column| if self.is_numeric(column) { "---:".into() } else { "---".into() };
        let mut text = format!("**{}**\n\n", Self::escape_markdown(&self.title));
        text += &line(self.header.iter().map(|name| Self::escape_markdown(name)).collect());
        text += &line((0..self.header.len()).map(rule).collect());
        for row in &self.rows {
            text +=
                &line(row.iter().map(|cell| Self::escape_markdown(&cell.to_string())).collect());
        }
        text
    }

    /// One line of Markdown that shows exactly `text`.
    pub fn escape_markdown(text: &str) -> String {
        let mut escaped = String::new();
        for c in Cell::from(text).to_string().chars() {
            match c {
                '<' => escaped.push_str("&lt;"),
                '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '&' | '$' => {
                    escaped.extend(['\\', c]);
                }
                _ => escaped.push(c),
            }
        }
        escaped
    }
}
