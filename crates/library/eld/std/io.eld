# Standard input and output. Input must be UTF-8, and a byte-order mark at its start is dropped.

## Writes a value to standard output, with no line break.
pub fn write<T>(value: T) { _write(f"{value}") }

## The next line of standard input without its `\n` or `\r\n`, or `None` at the end.
pub fn read_line() -> Option<String>

## The rest of standard input.
pub fn read_all() -> String

fn _write(text: String)
