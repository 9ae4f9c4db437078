# Tables of text, as spreadsheets save them.

## Reads a struct from each row below the header. An error gives the line and the column.
pub fn decode<T: Data>(text: String, decimal: Char = '.') -> Result<List<T>, String> {
    std::_data::_decode(|wanted, made| _decode(text, decimal, wanted, made))
}

## Like `decode`, for a file of any size. A row that does not fit is an `Err`, and the rest follow.
pub fn read<T: Data>(path: String, decimal: Char = '.') -> Result<Iter<Result<T, String>>, String> {
    let none: List<T> = []
    let file = std::fs::File::open(path)?
    Ok(_rows(file, _open(none, file, decimal)?))
}

## Writes a header and a row for each struct. Text that a spreadsheet would run gets a leading `'`.
pub fn encode<T: Data>(
    rows: List<T>,
    separator: Char = ',',
    guard_formulas: Bool = true,
    decimal: Char = '.',
) -> String {
    _encode(rows, separator, guard_formulas, decimal)
}

## The header and the rows below it as text, all of one length, for when the columns are not known.
pub fn parse(text: String) -> Result<List<List<String>>, String>

fn _rows<T: Data>(file: std::fs::File, table: _Table) -> Iter<Result<T, String>> {
    loop {
        let batch: Result<List<T>, String> =
            std::_data::_decode(|wanted, made| _read(file, table, wanted, made))
        match batch {
            Ok([]) => break
            Ok(rows) => for row in rows { yield Ok(row) }
            Err(message) => yield Err(message)
        }
    }
    let _ = file.close()
}

# The header of an open file, and how far the file has been read.
struct _Table

fn _decode<T: Data>(
    text: String,
    decimal: Char,
    wanted: List<Int>,
    made: List<std::_data::_Default>,
) -> Result<List<T>, String>
fn _encode<T: Data>(rows: List<T>, separator: Char, guard_formulas: Bool, decimal: Char) -> String

# The list only gives the type.
fn _open<T: Data>(none: List<T>, file: std::fs::File, decimal: Char) -> Result<_Table, String>

# The next rows, or the error of one, or no rows at the end.
fn _read<T: Data>(
    file: std::fs::File,
    table: _Table,
    wanted: List<Int>,
    made: List<std::_data::_Default>,
) -> Result<List<T>, String>
