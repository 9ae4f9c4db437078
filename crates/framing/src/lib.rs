//! How the Language Server Protocol and the Debug Adapter Protocol cut a stream into messages.
//!
//! ```text
//! Content-Length: 9␍␊
//! ␍␊
//! {"seq":1}
//! ```
//!
//! A bad message costs only itself: reading goes on at the next header. The crate knows neither
//! protocol, and is internal to Eldiro.

#![forbid(unsafe_code)]

use std::fmt;
use std::io::{self, BufRead, Read, Write};

/// A header that does not say how long its body is.
#[derive(Debug)]
pub struct NoLength;

/// Waits for the body of the next message. `None` is the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Result<Vec<u8>, NoLength>>> {
    let mut length: Option<u64> = None;
    loop {
        let mut line = Vec::new();
        if input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // What is left of a message with a wrong length may stand before the next one's header.
        match line.rsplit_once("content-length:") {
            Some((_, number)) => length = number.trim().parse().ok(),
            None if line.is_empty() => break,
            None => {}
        }
    }
    let Some(length) = length else {
        return Ok(Some(Err(NoLength)));
    };
    let mut body = Vec::new();
    input.take(length).read_to_end(&mut body)?;
    Ok(Some(Ok(body)))
}

/// The JSON of a body, with U+FFFD for whatever is not Unicode.
pub fn text(body: &[u8]) -> String {
    without_lone_surrogates(&String::from_utf8_lossy(body))
}

pub fn write(output: &mut dyn Write, body: &str) -> io::Result<()> {
    let message = format!("Content-Length: {}\r\n\r\n{body}", body.len());
    output.write_all(message.as_bytes())?;
    output.flush()
}

impl fmt::Display for NoLength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the message has no valid `Content-Length` header")
    }
}

/// JSON lets a string hold half of a surrogate pair, as in `"\ud83d"`, and a Rust string cannot.
fn without_lone_surrogates(json: &str) -> String {
    const ESCAPE_LEN: usize = r"\u0000".len();
    let unit = |text: &str| u16::from_str_radix(text.strip_prefix(r"\u")?.get(..4)?, 16).ok();
    let (mut mended, mut rest) = (String::with_capacity(json.len()), json);
    while let Some(backslash) = rest.find('\\') {
        let (before, escape) = rest.split_at(backslash);
        let (len, replacement) = match (unit(escape), escape.get(ESCAPE_LEN..).and_then(unit)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => (2 * ESCAPE_LEN, None),
            (Some(0xD800..=0xDFFF), _) => (ESCAPE_LEN, Some(r"\ufffd")),
            _ => (escape.ceil_char_boundary(2), None),
        };
        mended.extend([before, replacement.unwrap_or(&escape[..len])]);
        rest = &escape[len..];
    }
    mended + rest
}
