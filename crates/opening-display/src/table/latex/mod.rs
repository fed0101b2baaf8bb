use crate::{Cell, Table};

impl Table {
    /// A LaTeX `tabular` that needs the `booktabs` package, under the title as a comment.
    ///
    /// ```
    /// use opening_display::{Cell, Table};
    ///
    /// let mut table = Table::new("Win rates", ["model", "rate"]);
    /// table.push([r"\input{a_b}".into(), Cell::Rate(0.5)]);
    /// assert!(table.to_latex().contains(r"\textbackslash{}input\{a\_b\} & 50.00\% \\"));
    /// ```
    pub fn to_latex(&self) -> String {
        let line = |cells: &[Cell]| Vec::from_iter(cells.iter().map(cell)).join(" & ") + " \\\\\n";
        let align = |column| if self.is_numeric(column) { 'r' } else { 'l' };
        let columns: String = (0..self.header.len()).map(align).collect();
        let header: Vec<Cell> = self.header.iter().map(|name| name.as_str().into()).collect();
        format!(
            "% {}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{}\\midrule\n{}\
             \\bottomrule\n\\end{{tabular}}\n",
            cell(&self.title.as_str().into()),
            line(&header),
            self.rows.iter().map(|row| line(row)).collect::<String>(),
        )
    }
}

fn cell(cell: &Cell) -> String {
    let mut escaped = String::new();
    for c in cell.to_string().chars() {
        match c {
            '-' if cell.is_numeric() => escaped.push_str("$-$"),
            '-' if escaped.ends_with('-') => escaped.push_str("{}-"),
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => escaped.extend(['\\', c]),
            // At the start of a row, these would be read as arguments of the line break.
            '[' | '*' if escaped.trim().is_empty() => escaped.extend(['{', c, '}']),
            '\\' => escaped.push_str(r"\textbackslash{}"),
            '~' => escaped.push_str(r"\textasciitilde{}"),
            '^' => escaped.push_str(r"\textasciicircum{}"),
            '`' => escaped.push_str(r"\textasciigrave{}"),
            '<' => escaped.push_str(r"\textless{}"),
            '>' => escaped.push_str(r"\textgreater{}"),
            '|' => escaped.push_str(r"\textbar{}"),
            _ => escaped.push(c),
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use crate::{Cell, Table};

    #[test]
    fn no_text_ends_a_comment_a_cell_or_a_row() {
        let mut table = Table::new("one\n\\two", ["a&b", "n"]);
        table.push([" [1cm] 5% ^^5c--\\\\".into(), Cell::Number(-1.0, 1)]);
        let latex = table.to_latex();
        let lines: Vec<&str> = latex.lines().collect();
        assert_eq!(
            lines[..2],
            [r"% one\textbackslash{}n\textbackslash{}two", r"\begin{tabular}{lr}"]
        );
        assert_eq!(lines[3], r"a\&b & n \\");
        let (caret, slash) = (r"\textasciicircum{}", r"\textbackslash{}");
        assert_eq!(
            lines[5],
            format!(r" {{[}}1cm] 5\% {caret}{caret}5c-{{}}-{slash}{slash} & $-$1.0 \\")
        );
    }
}
