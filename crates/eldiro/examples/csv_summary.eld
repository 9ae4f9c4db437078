# Describes each column of a CSV file, or totals its numbers for each value of one column.
#
#     eldiro run csv_summary.eld FILE [--by COLUMN] [--decimal-comma]

use std::{csv, env, fs}

struct Options { by: Option<String>, decimal_comma: Bool }

## Rows of cells.
type Table = List<List<String>>

struct Column { name: String, cells: List<String> }

impl Column {
    fn filled_cells(self) -> List<String> { self.cells.filter(|cell| !cell.is_empty()) }

    fn numbers(self) -> List<Float> { self.cells.filter_map(String::parse_float) }

    fn is_numeric(self) -> Bool {
        let count = self.numbers().len()
        count > 0 && count == self.filled_cells().len()
    }

    ## `1,250` may be above a thousand or below two, so only the user can say that commas are points.
    fn with_points(self, decimal_comma: Bool) -> Column {
        let converted = Column { cells: self.cells.map(|cell| cell.replace(",", ".")), ..self }
        if self.is_numeric() || !converted.is_numeric() { return self }
        if decimal_comma { return converted }
        eprint(f"{self.name:?} is read as text; if its commas are points, pass --decimal-comma")
        self
    }
}

fn read_columns(path: String) -> Result<List<Column>, String> {
    let table = csv::parse(fs::read(path)?).map_err(|cause| f"{path}: {cause}")?
    let [header, ..rows] = table.map(|row| row.map(String::trim)) else {
        return Err(f"{path} is empty")
    }
    Ok(header.enumerate().map(|(at, name)| Column { name, cells: rows.map(|row| row[at]) }))
}

## For each distinct cell, the rows that hold it. The most frequent comes first.
fn groups(cells: List<String>) -> List<(String, List<Int>)> {
    let rows = (0..cells.len()).to_list().group_by(|row| cells[row])
    rows.entries().sorted_by_key(|(_, rows)| -rows.len())
}

fn describe_numbers(numbers: List<Float>) -> String {
    let sorted = numbers.sorted()
    let count = sorted.len()
    let mean = sorted.sum() / count as Float
    let median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0
    f"from {sorted[0]} to {sorted[count - 1]}, mean {mean:.2}, median {median:.2}"
}

fn describe_texts(texts: List<String>) -> String {
    let groups = groups(texts)
    let commonest = groups.take(3).map(|(text, rows)| f"{text:?} ×{rows.len()}")
    f"{groups.len()} distinct: {commonest.join(", ")}"
}

fn summary(columns: List<Column>) -> Table {
    let rows = columns.map(|column| {
        let filled = column.filled_cells()
        let values = if column.is_numeric() {
            describe_numbers(column.numbers())
        } else {
            describe_texts(filled)
        }
        [column.name, f"{filled.len()}", values]
    })
    [["column", "filled", "values"]] + rows
}

fn totals(columns: List<Column>, by: String) -> Result<Table, String> {
    let Some(key) = columns.find(|column| column.name == by) else {
        return Err(f"there is no column {by:?}, only {columns.map(|column| column.name)}")
    }
    let numeric = columns.filter(|column| column.name != by && column.is_numeric())
    let rows = groups(key.cells).map(|(value, rows)| {
        let sums =
            numeric.map(|column| rows.filter_map(|row| column.cells[row].parse_float()).sum())
        [value, f"{rows.len()}"] + sums.map(|sum| f"{sum:.2}")
    })
    Ok([[by, "rows"] + numeric.map(|column| column.name)] + rows)
}

## Lines up the cells, with numbers to the right.
fn print_table(rows: Table) {
    let layouts = List::generate(rows[0].len(), |at| {
        let cells = rows.map(|row| row[at])
        let width = cells.map(|cell| cell.iter().count()).max().unwrap_or(0)
        (width, cells.skip(1).all(|cell| cell.parse_float().is_some()))
    })
    for row in rows {
        let cells = row.zip(layouts).map(|(cell, (width, is_numeric))| {
            if is_numeric { f"{cell:>width$}" } else { f"{cell:<width$}" }
        })
        print(cells.join("  ").trim_end())
    }
}

let (options, paths): (Options, List<String>) = env::options()?
if paths.len() != 1 { Err("usage: csv_summary.eld FILE [--by COLUMN] [--decimal-comma]")? }
let columns = read_columns(paths[0])?.map(|column| column.with_points(options.decimal_comma))
match options.by {
    Some(name) => print_table(totals(columns, name)?)
    None => print_table(summary(columns))
}
