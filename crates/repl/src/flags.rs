//! The flags of `:trace`, `:heap` and `:gc`, which stand before any code.

use views::running::{Format, HeapFormat};

use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct Flags<'a> {
    format: Option<&'a str>,
    pub(crate) limit: Option<usize>,
}

impl<'a> Flags<'a> {
    /// Takes in the flags that a text starts with, and returns the rest. Any other word that starts
    /// with `--` is left, as `--x` is code.
    pub(crate) fn read(&mut self, mut text: &'a str) -> Result<&'a str> {
        loop {
            let (word, rest) = first_word(text);
            let (flag, (value, rest)) = match word.split_once('=') {
                Some((flag, value)) => (flag, (value, rest)),
                None => (word, first_word(rest)),
            };
            match flag {
                "--format" => self.format = Some(value),
                "--limit" => {
                    let limit = value.parse().ok().filter(|&limit| limit > 0);
                    let message = || Error::Usage("`--limit` takes a number above zero".to_owned());
                    self.limit = Some(limit.ok_or_else(message)?);
                }
                _ => return Ok(text),
            }
            text = rest;
        }
    }

    pub(crate) fn format(&self) -> Result<Format> {
        match self.format {
            None | Some("text") => Ok(Format::Text),
            Some("json") => Ok(Format::Json),
            Some(_) => Err(wrong_format("`text` or `json`")),
        }
    }

    pub(crate) fn heap_format(&self) -> Result<HeapFormat> {
        match self.format {
            None | Some("text") => Ok(HeapFormat::Text),
            Some("dot") => Ok(HeapFormat::Dot),
            Some("json") => Ok(HeapFormat::Json),
            Some(_) => Err(wrong_format("`text`, `dot` or `json`")),
        }
    }
}

/// The first word, and what follows the space after it.
pub(crate) fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

fn wrong_format(formats: &str) -> Error {
    Error::Usage(format!("here `--format` takes {formats}"))
}
