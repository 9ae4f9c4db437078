//! A value on one short line, with a glance into the objects that it refers to.

use mir::FuncId;
use monomorph::debug_info::{Meaning, Placement};
use runtime::Object;
use types::Ty;

use super::object::Key;
use super::reader::{Piece, Reader, Reference, Role, Word, pick, text};

/// So many references are followed in a row, which also ends a cycle.
const MAX_DEPTH: usize = 2;
const MAX_ELEMENTS: usize = 4;

impl Reader<'_> {
    /// `[Point { x: 1, name: "a" }]`
    pub(crate) fn sketch(&mut self, meaning: &Meaning, words: &[Word]) -> String {
        let pieces = self.read(meaning, words);
        self.join(&pieces, MAX_DEPTH)
    }

    /// One word of a value that takes several, such as `tag Some`. `known` has the others that have
    /// been written, of which only tags and functions are looked at.
    pub(crate) fn sketch_word(
        &mut self,
        ty: Option<&Ty>,
        at: usize,
        word: Word,
        known: &[Option<u64>],
    ) -> String {
        let pieces = ty.and_then(|ty| self.part(ty, at, word, known));
        self.join(&pieces.unwrap_or_else(|| vec![word.untyped()]), MAX_DEPTH)
    }

    /// The first argument of a closure or of a `dyn`'s method.
    pub(crate) fn sketch_environment(&mut self, function: FuncId, word: Word) -> String {
        match &self.environment(function, word, 0)[..] {
            [] => self.join(&[word.untyped()], MAX_DEPTH),
            pieces => self.join(pieces, MAX_DEPTH + 1),
        }
    }

    fn part(
        &mut self,
        ty: &Ty,
        at: usize,
        word: Word,
        known: &[Option<u64>],
    ) -> Option<Vec<Piece>> {
        let variant = match (ty, self.representations.placement(self.db, ty)) {
            _ if known.len() == 1 => return Some(self.value(ty, &[word], 0)),
            (Ty::Fn(_) | Ty::Dyn(..), _) if at == 0 => {
                return Some(vec![text(self.function_name(word)?)]);
            }
            (Ty::Fn(_) | Ty::Dyn(..), _) => {
                let environment = self.environment(FuncId(known[0]? as u32), word, 0);
                return (!environment.is_empty()).then_some(environment);
            }
            (_, Some(Placement::Tagged)) if at == 0 => return Some(vec![self.tag(ty, word)]),
            (_, Some(Placement::Tagged)) => known[0]? as usize,
            _ => 0,
        };
        for (ty, places) in self.representations.fields(self.db, ty, variant)? {
            if let Some(at) = places.iter().position(|&place| place == at) {
                let known = pick(known, &places)?;
                return cancellation::grow_stack(|| self.part(&ty, at, word, &known));
            }
        }
        Some(vec![text("unused")])
    }

    fn join(&mut self, pieces: &[Piece], depth: usize) -> String {
        let texts = pieces.iter().map(|piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Reference(reference) => self.glance(reference, depth),
        });
        texts.collect()
    }

    fn glance(&mut self, reference: &Reference, depth: usize) -> String {
        let (open, close) = match (self.object(reference).0, &reference.role) {
            (Object::String(_), _) => ("", ""),
            _ if self.generator_of(reference).is_some() => return "<iter>".to_owned(),
            _ if depth == 0 => return "…".to_owned(),
            (Object::Opaque(_), _) => return format!("<{}>", self.title(reference)),
            (Object::Record { .. }, role) => {
                if let Role::Value(ty) = role
                    && let Some((variant, slots)) = self.record(reference)
                    && let Some(pieces) = self.variant(ty, variant, &slots, 0)
                {
                    return self.join(&pieces, depth - 1);
                }
                match role {
                    Role::Cell(_) => ("cell(", ")"),
                    _ => ("record(", ")"),
                }
            }
            (Object::Map { len: 0, .. }, Role::Value(Ty::Map(_))) => ("[:", "]"),
            (_, Role::Value(Ty::Set(_))) => ("Set[", "]"),
            (_, Role::Value(Ty::Bytes)) => ("Bytes[", "]"),
            _ => ("[", "]"),
        };
        let (entries, omitted) = self.entries(reference, MAX_ELEMENTS);
        let depth = depth.saturating_sub(1);
        let has_names = matches!(reference.role, Role::Environment(_));
        let mut parts = Vec::from_iter(entries.iter().map(|entry| {
            let value = self.join(&entry.value, depth);
            match &entry.key {
                Key::Value(key) => format!("{}: {value}", self.join(key, depth)),
                Key::Name(name) if has_names => format!("{name}: {value}"),
                Key::Name(_) | Key::Index(_) => value,
            }
        }));
        parts.extend((omitted > 0).then(|| format!("… {omitted} more")));
        format!("{open}{}{close}", parts.join(", "))
    }
}
