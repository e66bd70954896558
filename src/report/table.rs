//! Plain-text tables in which each column is as wide as its widest cell.

/// The alignment of a column's cells.
#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Right,
}

/// A table of text. A heading is just its first row.
pub struct Table {
    columns: Vec<Align>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// Creates a table with no rows.
    pub fn new(columns: impl IntoIterator<Item = Align>) -> Self {
        Self {
            columns: columns.into_iter().collect(),
            rows: Vec::new(),
        }
    }

    /// Creates a table whose first row holds the headings of its columns.
    pub fn with_headings<'a>(columns: impl IntoIterator<Item = (&'a str, Align)>) -> Self {
        let (headings, columns): (Vec<&str>, Vec<Align>) = columns.into_iter().unzip();
        let mut table = Self::new(columns);
        table.add_row(headings);
        table
    }

    /// Adds a row, which may leave out its last cells.
    pub fn add_row(&mut self, cells: impl IntoIterator<Item = impl ToString>) {
        self.rows.push(cells.into_iter().map(|cell| cell.to_string()).collect());
    }

    /// Returns one line for each row, with two spaces between columns and none at the end.
    pub fn lines(&self) -> Vec<String> {
        let widths: Vec<usize> = (0..self.columns.len()).map(|column| self.width_of(column)).collect();
        let mut lines = Vec::new();
        for row in &self.rows {
            let mut line = String::new();
            for ((cell, align), &width) in row.iter().zip(&self.columns).zip(&widths) {
                let padding = " ".repeat(width - cell.chars().count());
                match align {
                    Align::Left => line.extend([cell, &padding, "  "]),
                    Align::Right => line.extend([&padding, cell, "  "]),
                }
            }
            lines.push(line.trim_end().to_owned());
        }
        lines
    }

    fn width_of(&self, column: usize) -> usize {
        let cells = self.rows.iter().filter_map(|row| row.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    }
}

#[test]
fn each_column_is_as_wide_as_its_widest_cell() {
    let mut table = Table::with_headings([("routine", Align::Left), ("n", Align::Right), ("note", Align::Left)]);
    table.add_row(["gemm_batched", "7", "slow"]);
    table.add_row(["axpy", "120"]);
    assert_eq!(
        table.lines(),
        [
            "routine         n  note",
            "gemm_batched    7  slow",
            "axpy          120"
        ]
    );
}
