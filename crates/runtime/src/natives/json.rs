//! `std::json`. serde_json reads the text and writes its numbers and strings. The tree is built and
//! walked in Eldiro, so nothing here depends on how the `Json` enum is laid out.

use std::{fmt, io};

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{list, mark_len, string};
use crate::piecewise::PIECE_BYTES;
use crate::{Cx, Failure, List, Outcome, StopFlag, Str};

/// The code that starts a value. A `Bool` or an `Int` is followed by its value, and a `List` or an
/// `Object` by its length. A key is a `String`. Floats and strings go into lists of their own.
enum Token {
    Null,
    Bool,
    Int,
    Float,
    String,
    List,
    Object,
}

/// serde_json recurses, and the thread's stack may be short. A document that could nest deeper
/// than this is read on a new stack, unless this one has room for all the levels that are allowed.
const SHALLOW_LEVELS: usize = 64;
const STACK_BYTES_PER_LEVEL: usize = if cfg!(debug_assertions) { 8192 } else { 1024 };

/// We poll between tokens, but one token of so large a document may take long by itself. It is
/// read as a stream, which is slower but polls as it goes.
const HUGE_DOCUMENT_BYTES: usize = 64 << 20;

struct Tokenizer<'c, 'a> {
    cx: &'c mut Cx<'a>,
    codes: List<'a>,
    floats: List<'a>,
    strings: List<'a>,
    depth: i64,
    max_depth: i64,
    /// What stopped the run, which is not the document's fault.
    failure: Option<Failure>,
}

pub(super) fn string_text<'a>(cx: &mut Cx<'a>, text: &str) -> Outcome<Str<'a>> {
    string::quoted(cx, text, |text| {
        serde_json::to_string(text).expect("every string can be written as JSON")
    })
}

/// Fills the lists with a document's tokens, the first of them last.
pub(super) fn tokenize<'a>(
    cx: &mut Cx<'a>,
    text: &str,
    max_depth: i64,
    codes: List<'a>,
    floats: List<'a>,
    strings: List<'a>,
) -> Outcome<Result<(), String>> {
    // This may be a second try, after a collection.
    for list in [codes, floats, strings] {
        list.truncate(cx, 0);
    }
    // A string with an escape is gathered in a buffer of serde_json's, which may be as long.
    crate::check_system_room(text.len())?;
    let mut tokenizer = Tokenizer {
        cx,
        codes,
        floats,
        strings,
        depth: 0,
        max_depth,
        failure: None,
    };
    let text = &text[mark_len(text.as_bytes())..];
    let mut openers = memchr::memchr2_iter(b'[', b'{', text.as_bytes());
    let read = if text.len() < PIECE_BYTES && openers.nth(SHALLOW_LEVELS).is_none() {
        tokenizer.document(text)
    } else {
        let bytes = (max_depth as usize + SHALLOW_LEVELS) * STACK_BYTES_PER_LEVEL;
        stacker::maybe_grow(bytes, bytes, || tokenizer.document(text))
    };
    if let Some(failure) = tokenizer.failure {
        return Err(failure);
    }
    cx.poll()?;
    for list in [codes, floats, strings] {
        list::reverse(cx, list)?;
    }
    Ok(read.map_err(|error| format!("invalid JSON: {error}")))
}

/// Bytes that can no longer be read once the run is stopped.
struct Polled<'t>(&'t [u8], StopFlag);

impl io::Read for Polled<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.1.poll().map_err(io::Error::other)?;
        self.0.read(buffer)
    }
}

impl Tokenizer<'_, '_> {
    fn document(&mut self, text: &str) -> serde_json::Result<()> {
        if text.len() < HUGE_DOCUMENT_BYTES {
            return self.read_to_end(serde_json::Deserializer::from_str(text));
        }
        let stream = io::BufReader::new(Polled(text.as_bytes(), self.cx.flag.clone()));
        self.read_to_end(serde_json::Deserializer::from_reader(stream))
    }

    fn read_to_end<'t>(
        &mut self,
        mut reader: serde_json::Deserializer<impl serde_json::de::Read<'t>>,
    ) -> serde_json::Result<()> {
        reader.disable_recursion_limit();
        self.deserialize(&mut reader)?;
        reader.end()
    }

    fn keep<T, E: de::Error>(&mut self, outcome: Outcome<T>) -> Result<T, E> {
        outcome.map_err(|failure| {
            self.failure = Some(failure);
            E::custom("stopped")
        })
    }

    fn push<E: de::Error>(&mut self, list: List<'_>, word: u64) -> Result<(), E> {
        let pushed = self.cx.poll().and_then(|()| list.push(self.cx, &[word]));
        self.keep(pushed)
    }

    fn token<E: de::Error>(&mut self, token: Token, list: List<'_>, word: u64) -> Result<(), E> {
        self.push(self.codes, token as u64)?;
        self.push(list, word)
    }

    /// Reads a list or an object, whose elements `next` reads until it finds none.
    fn container<E: de::Error>(
        &mut self,
        token: Token,
        mut next: impl FnMut(&mut Self) -> Result<Option<()>, E>,
    ) -> Result<(), E> {
        if self.depth == self.max_depth {
            return Err(E::custom(format!("nested more than {} deep", self.depth)));
        }
        self.token(token, self.codes, 0)?;
        let len_at = self.codes.len() - 1;
        self.depth += 1;
        while next(self)?.is_some() {
            self.codes.words_mut(self.cx)[len_at] += 1;
        }
        self.depth -= 1;
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for &mut Tokenizer<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Tokenizer<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.push(self.codes, Token::Null as u64)
    }

    fn visit_bool<E: de::Error>(self, truth: bool) -> Result<(), E> {
        self.token(Token::Bool, self.codes, truth.into())
    }

    fn visit_i64<E: de::Error>(self, n: i64) -> Result<(), E> {
        self.token(Token::Int, self.codes, n as u64)
    }

    fn visit_u64<E: de::Error>(self, n: u64) -> Result<(), E> {
        match i64::try_from(n) {
            Ok(n) => self.visit_i64(n),
            Err(_) => self.visit_f64(n as f64),
        }
    }

    fn visit_f64<E: de::Error>(self, x: f64) -> Result<(), E> {
        self.token(Token::Float, self.floats, x.to_bits())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let string = self.cx.new_string(text);
        let string = self.keep(string)?.word();
        self.token(Token::String, self.strings, string)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.container(Token::List, |tokenizer| items.next_element_seed(tokenizer))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        self.container(Token::Object, |tokenizer| {
            let key = fields.next_key_seed(&mut *tokenizer)?;
            key.map(|()| fields.next_value_seed(tokenizer)).transpose()
        })
    }
}
