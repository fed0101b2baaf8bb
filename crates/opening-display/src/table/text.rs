use std::fmt;

use comfy_table::CellAlignment;

use crate::{Cell, Table, one_line};

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut grid = comfy_table::Table::new();
        grid.load_style(comfy_table::presets::NOTHING);
        grid.set_header(self.header.iter().map(|name| one_line(&name.replace('_', " "))));
        grid.add_rows(self.rows.iter().map(|row| row.iter().map(Cell::to_string)));
        for (at, column) in grid.column_iter_mut().enumerate() {
            if self.is_numeric(at) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        writeln!(f, "{}\n{}", one_line(&self.title), grid.trim_fmt())
    }
}
