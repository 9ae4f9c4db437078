//! A value as `print` would write it, but on one line of bounded length.
//!
//! ```text
//! Bag { items: [0, 1, 2, 3, 4, 5, 6, 7, … 999992 more], owner: "Ann", next: Some(...) }
//! ```
//!
//! `…` stands for what did not fit, and `...` for a value inside itself. The whole is tried first. If that
//! is too long, each collection and string inside it gets a small share, so that what follows it shows too.

use runtime::Object;
use types::Ty;

use super::library::Texts;
use super::object::{Entry, Key};
use super::parts::Value;
use super::reader::{Piece, Reader, Reference, Role};

/// After this many bytes, no further object is looked into.
pub(super) const MAX_LEN: usize = 200;

/// How much is shown of one collection, or of one string.
#[derive(Clone, Copy)]
struct Share {
    elements: usize,
    chars: usize,
}

const WHOLE: Share = Share {
    elements: MAX_LEN,
    chars: MAX_LEN,
};
const SMALL: Share = Share {
    elements: 8,
    chars: 40,
};

struct Writer<'r, 'a> {
    reader: &'r mut Reader<'a>,
    texts: &'r mut Texts,
    inner_share: Share,
    text: String,
    is_cut: bool,
    /// The objects that are being written, outermost first.
    path: Vec<u64>,
}

impl Reader<'_> {
    /// The text, and whether it leaves something out.
    pub(crate) fn preview(&mut self, value: &Value, texts: &mut Texts) -> (String, bool) {
        let pieces = self.value(&value.ty, &value.words, 0);
        self.preview_pieces(&pieces, texts)
    }

    pub(super) fn preview_pieces(&mut self, pieces: &[Piece], texts: &mut Texts) -> (String, bool) {
        let mut write = |inner_share| {
            let mut writer = Writer {
                reader: self,
                texts,
                inner_share,
                text: String::new(),
                is_cut: false,
                path: Vec::new(),
            };
            writer.pieces(pieces);
            (writer.text, writer.is_cut)
        };
        match write(WHOLE) {
            (_, true) => write(SMALL),
            whole => whole,
        }
    }
}

impl Writer<'_, '_> {
    fn pieces(&mut self, pieces: &[Piece]) {
        for piece in pieces {
            match piece {
                Piece::Text(text) => self.text += text,
                Piece::Reference(it) if self.path.contains(&it.word) => self.leave_out("..."),
                Piece::Reference(_) if self.text.len() > MAX_LEN => self.leave_out("…"),
                Piece::Reference(it) => {
                    let share = match self.path[..] {
                        [] if pieces.len() == 1 => WHOLE,
                        _ => self.inner_share,
                    };
                    self.path.push(it.word);
                    cancellation::grow_stack(|| self.object(it, share));
                    self.path.pop();
                }
            }
        }
    }

    fn object(&mut self, reference: &Reference, share: Share) {
        if let Some(text) = self.texts.known.get(&reference.word) {
            return self.text += text;
        }
        if let Some(entries) = self.reader.library_entries(reference, 0..share.elements) {
            self.text += self.reader.library_name(reference).unwrap_or_default();
            return self.elements(entries);
        }
        let printer = self.reader.library_printer(reference);
        (self.texts.missing).extend(printer.map(|it| (reference.word, it)));
        match (self.reader.object(reference).0, &reference.role) {
            (Object::String(text), _) => self.string(text, share.chars),
            (Object::Opaque(_), _) => self.text += &format!("<{}>", self.reader.title(reference)),
            _ if self.reader.generator_of(reference).is_some() => self.text += "<iter>",
            (Object::Record { .. }, _) => self.record(reference),
            (Object::Map { len: 0, .. }, Role::Value(Ty::Map(_))) => self.text += "[:]",
            (_, Role::Value(Ty::Set(_))) => self.collection("Set", reference, share),
            (_, Role::Value(Ty::Bytes)) => self.collection("Bytes", reference, share),
            _ => self.collection("", reference, share),
        }
    }

    fn string(&mut self, text: &str, max_chars: usize) {
        let end = text.char_indices().nth(max_chars).map(|(end, _)| end);
        self.text += &format!("{:?}", &text[..end.unwrap_or(text.len())]);
        if end.is_some() {
            self.leave_out("…");
        }
    }

    /// Any record but a struct or a variant only holds values together, and is not shown itself.
    fn record(&mut self, reference: &Reference) {
        if let Role::Value(ty) = &reference.role
            && let Some((variant, slots)) = self.reader.record(reference)
            && let Some(pieces) = self.reader.variant(ty, variant, &slots, 0)
        {
            return self.pieces(&pieces);
        }
        let has_names = matches!(reference.role, Role::Environment(it) if !self.reader.is_dyn(it));
        for (at, entry) in self.reader.entries(reference, 0).0.iter().enumerate() {
            self.text += if at == 0 { "" } else { ", " };
            if let (Key::Name(name), true) = (&entry.key, has_names) {
                self.text += &format!("{name} = ");
            }
            self.pieces(&entry.value);
        }
    }

    fn collection(&mut self, name: &str, reference: &Reference, share: Share) {
        self.text += name;
        let entries = self.reader.entries(reference, share.elements);
        self.elements(entries);
    }

    fn elements(&mut self, (entries, omitted): (Vec<Entry>, usize)) {
        self.text += "[";
        for at in 0..entries.len() + omitted {
            self.text += if at == 0 { "" } else { ", " };
            match entries.get(at) {
                Some(entry) if self.text.len() <= MAX_LEN => self.element(entry),
                _ => {
                    self.leave_out(&format!("… {} more", entries.len() + omitted - at));
                    break;
                }
            }
        }
        self.text += "]";
    }

    fn element(&mut self, entry: &Entry) {
        if let Key::Value(key) = &entry.key {
            self.pieces(key);
            self.text += ": ";
        }
        self.pieces(&entry.value);
    }

    fn leave_out(&mut self, mark: &str) {
        self.text += mark;
        self.is_cut = true;
    }
}
