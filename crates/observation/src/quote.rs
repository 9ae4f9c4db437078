//! Source code inside a row's sentence.

/// The most characters of code that a row repeats.
const MAX_QUOTED: usize = 32;

/// The start of some code, in backticks and on one line.
pub fn quote(code: &str) -> String {
    let mut quoted = String::from('`');
    for (count, c) in code.chars().enumerate() {
        match c {
            _ if count == MAX_QUOTED || c == '\r' || c == '\n' => return quoted + "…`",
            '\t' => quoted.push(' '),
            _ if c.is_control() => quoted.extend(c.escape_default()),
            _ => quoted.push(c),
        }
    }
    quoted + "`"
}
