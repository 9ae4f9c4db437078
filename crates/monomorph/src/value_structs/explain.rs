//! Says of each struct why it is a value or an object, for `steps optimize`.

use diagnostics::Span;
use hir::{AdtId, Definition};
use mir::{Program, Scalar};
use observation::counted;
use types::Db;

use super::{
    MAX_NESTING, MAX_REFERENCES, MAX_WORDS, Obstacle, declared_type, is_small, references,
};
use crate::Builder;
use crate::context::Context;

impl Builder {
    /// A sentence about each struct of a [whole program](crate::Entry::WholeProgram), with the place of its name.
    pub fn explain_structs(&mut self, db: Db<'_>, program: &mut Program) -> Vec<(Span, String)> {
        let obstacles = self.value_structs.obstacles.clone();
        let mut ctx = Context::new(db, program, self);
        let explain = |(adt, obstacle): (AdtId, Option<Obstacle>)| {
            let verdict = match obstacle {
                Some(obstacle) => format!("an object, as {}", obstacle.describe(db)),
                None => ctx.describe_size(adt),
            };
            let span = db.hir.span(Definition::Adt(adt));
            (span, format!("`{}` is {verdict}", db.hir[adt].name))
        };
        obstacles.into_iter().map(explain).collect()
    }
}

impl Context<'_> {
    fn describe_size(&mut self, adt: AdtId) -> String {
        let compound = self.compound(&declared_type(self.db, adt));
        let fields = compound.variants[0].fields.iter();
        let words: Vec<Scalar> = fields.flat_map(|it| self.scalars(&it.ty)).collect();
        let (size, reason) = (counted(words.len(), "word"), "nothing tells it from a copy");
        if words.len() > MAX_WORDS {
            format!("an object, as it has {size}, over the limit of {MAX_WORDS}")
        } else if references(&words) > MAX_REFERENCES {
            let count = references(&words);
            format!("an object, as it has {count} references, over the limit of {MAX_REFERENCES}")
        } else if self.nesting_in(&compound.variants) >= MAX_NESTING {
            format!("an object, as values are nested at most {MAX_NESTING} deep")
        } else if !self.db.hir[adt].generics.is_empty() {
            format!("a value wherever its types leave it small, as {reason}")
        } else if is_small(&words) {
            format!("a value of {size}, as {reason}")
        } else {
            "an object, as it has no words to copy".to_owned()
        }
    }
}

impl Obstacle {
    fn describe(self, db: Db<'_>) -> String {
        let (place, deed) = match self {
            Self::Changed(place) => (place, "assigns a field of it"),
            Self::AskedSame(place) => (place, "asks `same` about it"),
            Self::PrintedInCycle(place) => {
                (place, "prints it, and may meet it again inside itself")
            }
            Self::ComparedInCycle(place) => (place, "compares it inside what may be a cycle"),
            Self::UsedAsData(place) => (place, "reads or writes it as `Data`"),
            Self::MadeDyn(place) => (place, "makes a `dyn` of it, which needs an object"),
            Self::Rearranged(place) => (
                place,
                "sorts or filters a list of it, and would copy its references",
            ),
            Self::OptionalElement(place) => (place, "would keep room for it in each empty element"),
            Self::Recursive => return "it holds itself".to_owned(),
            Self::WidensEnum(holder) => {
                let holder = &db.hir[holder].name;
                return format!("it holds a reference, and would make every `{holder}` larger");
            }
        };
        let (name, text) = (db.hir.file_name(place.file), db.hir.file_text(place.file));
        let place = diagnostics::SourceFile::new(name, text).location(place.range.start());
        format!("{place} {deed}")
    }
}
