# Standard input and output. Text must be UTF-8, and a byte-order mark at its start is dropped.

## Writes a value to standard output, with no line break.
pub fn write<T>(value: T) { _write(f"{value}") }

## Writes bytes to standard output.
pub fn write_bytes(bytes: Bytes)

## The next line of standard input without its `\n` or `\r\n`, or `None` at the end.
pub fn read_line() -> Option<String>

## The lines of standard input, read as they are needed. `lossy` puts `�` for what is not UTF-8.
pub fn lines(lossy: Bool = false) -> Iter<String> {
    while let Some(line) = _next_line(lossy) { yield line }
}

## The rest of standard input.
pub fn read_all() -> String

## The rest of standard input, as it is.
pub fn read_bytes() -> Bytes

fn _write(text: String)
fn _next_line(lossy: Bool) -> Option<String>
