use crate::{Cell, Table};

impl Table {
    /// The header and rows as CSV, unrounded. Text that a spreadsheet would run gets a leading
    /// apostrophe.
    pub fn to_csv(&self) -> String {
        let table = self.with_interval_columns();
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        let header = table.header.iter().map(|name| without_formula(name)).collect();
        let rows = table.rows.iter().map(|row| row.iter().map(field).collect::<Vec<_>>());
        for row in std::iter::once(header).chain(rows) {
            writer.write_record(row).expect("writing to memory cannot fail");
        }
        let bytes = writer.into_inner().expect("writing to memory cannot fail");
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Follows each column that holds an interval with one column for each of its ends.
    fn with_interval_columns(&self) -> Self {
        let has_interval = |column: &usize| {
            self.rows.iter().any(|row| matches!(row.get(*column), Some(Cell::Estimate(_))))
        };
        let mut table = self.without_intervals();
        for column in (0..self.header.len()).rev().filter(has_interval) {
            let (name, next) = (&self.header[column], column + 1);
            table.header.splice(next..next, [format!("{name} low"), format!("{name} high")]);
            for (widened, row) in table.rows.iter_mut().zip(&self.rows) {
                let ends = match row.get(column) {
                    Some(Cell::Estimate(parts)) => parts[1..].to_vec(),
                    Some(_) => vec![Cell::Empty; 2],
                    None => continue,
                };
                widened.splice(next..next, ends);
            }
        }
        table
    }
}

fn field(cell: &Cell) -> String {
    match cell {
        Cell::Text(text) => without_formula(text),
        Cell::Count(count) => count.to_string(),
        Cell::Rate(value) | Cell::Number(value, _) | Cell::PValue(value) => value.to_string(),
        Cell::Estimate(_) => field(cell.value()),
        Cell::Empty => String::new(),
    }
}

fn without_formula(text: &str) -> String {
    let runs =
        text.trim_start().starts_with(['=', '+', '-', '@']) || text.starts_with(['\t', '\r']);
    if runs { format!("'{text}") } else { text.into() }
}
