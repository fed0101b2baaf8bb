use std::fmt;

use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement};

use crate::{Cell, Table, one_line};

/// A brief table wraps its text to stay within so many columns.
const TERMINAL_WIDTH: u16 = 100;

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let table = self.brief.as_deref().unwrap_or(self);
        let mut grid = comfy_table::Table::new();
        grid.load_style(comfy_table::presets::NOTHING);
        grid.set_header(table.header.iter().map(|name| one_line(&name.replace('_', " "))));
        grid.add_rows(table.rows.iter().map(|row| row.iter().map(Cell::to_string)));
        if self.brief.is_some() {
            grid.set_content_arrangement(ContentArrangement::Dynamic).set_width(TERMINAL_WIDTH);
        }
        for (at, column) in grid.column_iter_mut().enumerate() {
            if table.is_numeric(at) {
                column.set_cell_alignment(CellAlignment::Right);
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        writeln!(f, "{}\n{}", one_line(&table.title), grid.trim_fmt())?;
        table.legend.iter().try_for_each(|line| writeln!(f, "{}", one_line(line)))
    }
}
