# Describes each column of a CSV file, or totals its numbers for each value of one column.
#
#     eldiro run csv_summary.eld FILE
#     eldiro run csv_summary.eld FILE --by COLUMN

use std::env
use std::fs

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
}

enum State { Plain, Quoted, AfterQuote }

## Spreadsheets write semicolons or tabs where a comma is the decimal mark.
fn separator(header: String) -> Char {
    ['\t', ';', ','].max_by_key(|separator| header.iter().count(|c| c == separator)).unwrap()
}

## The records of a file. A cell in quotes may hold separators, line breaks and doubled quotes.
fn parse_records(text: String) -> Result<Table, String> {
    let lines = text.lines()
    let separator = separator(lines.first().unwrap_or(""))
    let records = []
    let mut record = []
    let mut cell = ""
    let mut state = State::Plain
    for c in lines.join("\n") + "\n" {
        match (state, c) {
            (State::Quoted, '"') => state = State::AfterQuote
            (State::Quoted, _) => cell += c
            (State::AfterQuote, '"') => {
                cell += c
                state = State::Quoted
            }
            (State::Plain, '"') if cell.is_empty() => state = State::Quoted
            _ if c == separator || c == '\n' => {
                record.push(cell.trim())
                cell = ""
                state = State::Plain
                if c == '\n' {
                    if record != [""] { records.push(record) }
                    record = []
                }
            }
            _ => cell += c
        }
    }
    if state == State::Quoted { return Err(f"record {records.len() + 1} has an unclosed quote") }
    Ok(records)
}

fn read_columns(path: String) -> Result<List<Column>, String> {
    let [header, ..rows] = parse_records(fs::read(path)?)? else { return Err(f"{path} is empty") }
    if let Some(at) = rows.position(|row| row.len() != header.len()) {
        return Err(f"record {at + 2} has {rows[at].len()} cells, but the header has {header.len()}")
    }
    Ok(header.enumerate().map(|(at, name)| Column { name, cells: rows.map(|row| row[at]) }))
}

## For each distinct cell, the rows that hold it. The most frequent comes first.
fn groups(cells: List<String>) -> List<(String, List<Int>)> {
    let rows: Map<String, List<Int>> = [:]
    for (row, cell) in cells.enumerate() { rows.get_or_insert(cell, []).push(row) }
    let groups = rows.entries()
    groups.sort_by_key(|(_, rows)| -rows.len())
    groups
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

let table = match env::args() {
    [path] => summary(read_columns(path)?)
    [path, "--by", name] => totals(read_columns(path)?, name)?
    _ => Err("usage: csv_summary.eld FILE [--by COLUMN]")?
}
print_table(table)
