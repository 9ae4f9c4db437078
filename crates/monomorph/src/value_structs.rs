//! Chooses the structs that are values, and not objects on the heap.
//!
//! A struct is shared: `let b = a` makes a second name for one object. But if no code changes the
//! struct or asks whether two are the same, nobody can tell the object from a copy. It can then be
//! flattened like a tuple, in variables, results, fields and lists:
//!
//! ```text
//! struct Point { x: Int, y: Int }
//! fn flip(p: Point) -> Point { Point { x: p.y, y: p.x } }
//!
//! fn flip(p%0: Ref) -> Ref {                   fn flip(p%0: Int, p%1: Int) -> (Int, Int) {
//!     %1 = p%0.y                                   return p%1, p%0
//!     %2 = p%0.x                       →       }
//!     %3 = new Point(%1, %2)
//!     return %3
//! }
//! ```
//!
//! That is a fact about the whole program, so it is used only where nothing will be appended.
//!
//! The *candidates* are found before anything is built, by one look at each body of the program's own.
//! The library knows no field of theirs. What generic code does with a candidate shows only once its
//! types are chosen, so the build *objects* to any that it has to tell from a copy. If that one has
//! already been flattened, the build starts again without it, which few programs need.

mod cycles;
mod explain;

use diagnostics::Span;
use hir::{AdtId, AdtKind, BodyId, Expr, ExprIdx, ModuleId};
use indexmap::IndexMap;
use mir::{Program, Scalar};
use rustc_hash::{FxBuildHasher, FxHashSet};
use types::{Args, Db, Ty};

use crate::Builder;
use crate::code::Emitter;
use crate::context::Context;
use crate::repr::Reprs;

/// A value is copied word by word, to each function that it is passed to.
const MAX_WORDS: usize = 16;
/// A reference costs more than a number, since each call must leave it where the collector looks.
const MAX_REFERENCES: usize = 2;
/// Generated code, such as that of `==`, goes through every level of a value at each use.
pub(crate) const MAX_NESTING: usize = 8;
/// These methods of lists and iterators make further lists of the same elements. The collector has to
/// scan each, so with references in it, an element of more than so many words is cheaper to share.
const REARRANGING: [&str; 4] = ["sort", "filter", "partition", "group_by"];
const MAX_REARRANGED_WORDS: usize = 3;
/// Every `None` in a list takes as much room as a `Some`, and such a list is often mostly empty.
const MAX_OPTIONAL_ELEMENT_WORDS: usize = 4;

/// What is known of the program's own structs. It is empty unless the whole program is known.
#[derive(Default)]
pub(crate) struct ValueStructs {
    /// Each struct in the order of the modules, with what keeps it an object unless it is a candidate.
    obstacles: IndexMap<AdtId, Option<Obstacle>, FxBuildHasher>,
    /// The types of the elements that each use of a [`REARRANGING`] method copies.
    rearranged: Vec<(Ty, Span)>,
    /// The types that are the payload of an element, as in `List<Option<T>>`, each with such a list.
    optional_elements: Vec<(Ty, Span)>,
    /// What the present build has found. The candidates stay as they are until it has ended.
    objections: Vec<(AdtId, Obstacle)>,
    /// Whether one of those is to a struct that it has flattened.
    is_refuted: bool,
    /// The types whose `==` has been looked into.
    compared: FxHashSet<Ty>,
    /// How many types have been looked at in search of cycles, which is limited.
    parts_seen: usize,
    /// An objection that may be to any struct, as that search has been given up.
    objection_to_all: Option<Obstacle>,
}

/// Why a struct is an object, whatever its size.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Obstacle {
    Changed(Span),
    AskedSame(Span),
    PrintedInCycle(Span),
    ComparedInCycle(Span),
    /// The natives that read and write `Data` take every struct for a record.
    UsedAsData(Span),
    /// A `dyn` holds a reference, so a value would be copied to the heap at each conversion.
    MadeDyn(Span),
    Rearranged(Span),
    OptionalElement(Span),
    Recursive,
    /// Every value of this enum would grow, to make room for one variant.
    WidensEnum(AdtId),
}

impl ValueStructs {
    /// Finds the candidates among the structs of these modules, which are the whole program.
    pub(crate) fn new(db: Db<'_>, modules: &[ModuleId]) -> Self {
        let structs = (modules.iter())
            .flat_map(|&module| adts_of(db, module, AdtKind::Struct))
            .map(|adt| (adt, None));
        let mut this = Self {
            obstacles: structs.collect(),
            ..Self::default()
        };
        if this.obstacles.is_empty() {
            return this;
        }
        for body in modules.iter().flat_map(|&module| db.hir.bodies(module)) {
            cancellation::check();
            if !matches!(body, BodyId::Test(_)) {
                this.survey(db, body);
            }
        }
        // The layouts that are tried here do not belong in the program.
        let mut scratch = Builder {
            value_structs: this,
            ..Builder::default()
        };
        Context::new(db, &mut Program::default(), &mut scratch).rule_out_misfits(modules);
        scratch.value_structs
    }

    pub(crate) fn is_candidate(&self, adt: AdtId) -> bool {
        matches!(self.obstacles.get(&adt), Some(None))
    }

    /// Whether its fields keep the values that they are made with, even if it is an object.
    pub(crate) fn is_never_changed(&self, adt: AdtId) -> bool {
        !matches!(
            self.obstacles.get(&adt),
            None | Some(Some(Obstacle::Changed(_)))
        )
    }

    /// Ends a build, and says whether it must be done again.
    pub(crate) fn uphold_objections(&mut self) -> bool {
        for (adt, obstacle) in std::mem::take(&mut self.objections) {
            self.rule_out(adt, obstacle);
        }
        if let Some(obstacle) = self.objection_to_all.take() {
            for known in self.obstacles.values_mut().filter(|it| it.is_none()) {
                (*known, self.is_refuted) = (Some(obstacle), true);
            }
        }
        self.compared.clear();
        self.parts_seen = 0;
        std::mem::take(&mut self.is_refuted)
    }

    /// Notes what a body does to the structs whose names it knows.
    fn survey(&mut self, db: Db<'_>, body: BodyId) {
        let (code, types) = (&db.hir.body(body).db, db.body(body));
        let span = |expr| Span::new(body.module().file(), db.hir.source_map(body).expr(expr));
        let (mut rearranged, mut optional_elements) = (Vec::new(), Vec::new());
        let mut note = |ty: &Ty, expr: ExprIdx, obstacle: fn(Span) -> Obstacle| {
            if let Ty::Adt(adt, _) = *ty {
                self.rule_out(adt, obstacle(span(expr)));
            }
        };
        for (expr, node) in code.exprs.iter() {
            if let [Ty::Adt(wrapper, args)] = types.expr(expr).args()
                && db.hir[*wrapper].kind == AdtKind::Enum
                && let [payload @ Ty::Adt(..), ..] = &args[..]
            {
                optional_elements.push((payload.clone(), span(expr)));
            }
            match *node {
                Expr::Assign { place, .. } => {
                    for place in code.places(place) {
                        if let Expr::Field { base, .. } = code[place] {
                            note(types.expr(base), place, Obstacle::Changed);
                        }
                    }
                }
                Expr::VariableRef {
                    def: hir::Value::Function(function),
                    ..
                } if function.module == db.hir.prelude() && db.hir[function].name == "same" => {
                    for ty in types.function(expr).iter().flat_map(|it| it.args.iter()) {
                        note(ty, expr, Obstacle::AskedSame);
                    }
                }
                Expr::MethodCall {
                    receiver, ref name, ..
                } if REARRANGING.iter().any(|it| name.starts_with(it)) => {
                    if let [element @ Ty::Adt(..)] = types.expr(receiver).args() {
                        rearranged.push((element.clone(), span(expr)));
                    }
                }
                _ => {}
            }
        }
        for expr in types.coerced() {
            note(types.expr(expr), expr, Obstacle::MadeDyn);
        }
        self.rearranged.append(&mut rearranged);
        self.optional_elements.append(&mut optional_elements);
    }

    /// The first obstacle is the one that is kept, but a change outranks the others.
    fn rule_out(&mut self, adt: AdtId, obstacle: Obstacle) {
        let outranks = matches!(obstacle, Obstacle::Changed(_)) && self.is_never_changed(adt);
        if let Some(known) = self.obstacles.get_mut(&adt)
            && (known.is_none() || outranks)
        {
            *known = Some(obstacle);
        }
    }
}

/// Whether a candidate that has these words is worth flattening.
pub(crate) fn is_small(words: &[Scalar]) -> bool {
    (1..=MAX_WORDS).contains(&words.len()) && references(words) <= MAX_REFERENCES
}

fn references(words: &[Scalar]) -> usize {
    words.iter().filter(|&&it| it == Scalar::Ref).count()
}

fn adts_of(db: Db<'_>, module: ModuleId, kind: AdtKind) -> impl Iterator<Item = AdtId> {
    let adts = db.hir[module].items.adts.iter().enumerate();
    adts.filter(move |(_, adt)| adt.kind == kind)
        .map(move |(index, _)| AdtId::new(module, index))
}

/// A struct or an enum at its own type parameters, each of which takes no words.
fn declared_type(db: Db<'_>, adt: AdtId) -> Ty {
    Ty::Adt(adt, Args::identity(db.hir[adt].generics.len()))
}

impl Context<'_> {
    /// Rules out the candidates that would make other types worse.
    fn rule_out_misfits(&mut self, modules: &[ModuleId]) {
        let db = self.db;
        // Flattening the struct of a cycle would only move its allocation to the enums of that cycle.
        let mut recursive = Vec::from_iter(self.built.value_structs.obstacles.keys().copied());
        recursive.retain(|&adt| self.is_value(adt) && self.is_always_ref(&declared_type(db, adt)));
        self.rule_out_all(recursive.into_iter().map(|it| (it, Obstacle::Recursive)));

        // Such an enum is often the value of an interpreter, which is mostly a number and often copied.
        let mut widening = Vec::new();
        for holder in modules
            .iter()
            .flat_map(|&module| adts_of(db, module, AdtKind::Enum))
        {
            for held in self.values_held_by(holder) {
                if self.built.value_structs.is_candidate(held)
                    && !self.is_always_ref(&declared_type(db, holder))
                    && self.has_references_beyond(&declared_type(db, held), 1)
                {
                    widening.push((held, Obstacle::WidensEnum(holder)));
                }
            }
        }
        self.rule_out_all(widening);

        let mut unwieldy = Vec::new();
        for (ty, span) in std::mem::take(&mut self.built.value_structs.rearranged) {
            if let Ty::Adt(adt, _) = ty
                && self.is_candidate(&ty)
                && self.has_references_beyond(&ty, MAX_REARRANGED_WORDS)
            {
                unwieldy.push((adt, Obstacle::Rearranged(span)));
            }
        }
        for (ty, span) in std::mem::take(&mut self.built.value_structs.optional_elements) {
            if let Ty::Adt(adt, _) = ty
                && self.is_candidate(&ty)
                && self.scalars(&ty).len() > MAX_OPTIONAL_ELEMENT_WORDS
            {
                unwieldy.push((adt, Obstacle::OptionalElement(span)));
            }
        }
        self.rule_out_all(unwieldy);
    }

    /// Whether the type has a reference, and more than so many words.
    fn has_references_beyond(&mut self, ty: &Ty, max_words: usize) -> bool {
        let words = self.scalars(ty);
        words.len() > max_words && references(&words) > 0
    }

    fn rule_out_all(&mut self, obstacles: impl IntoIterator<Item = (AdtId, Obstacle)>) {
        for (adt, obstacle) in obstacles {
            self.built.value_structs.rule_out(adt, obstacle);
            self.built.reprs = Reprs::default();
        }
    }

    pub(crate) fn is_candidate(&self, ty: &Ty) -> bool {
        matches!(*ty, Ty::Adt(adt, _) if self.built.value_structs.is_candidate(adt))
    }
}

impl Emitter<'_, '_> {
    /// Notes that the code being written needs an object, if the type is a candidate.
    pub(crate) fn object_to_value(&mut self, ty: &Ty, obstacle: fn(Span) -> Obstacle) {
        if let Ty::Adt(adt, _) = *ty
            && self.ctx.is_candidate(ty)
        {
            let (is_flat, span) = (self.ctx.is_flat_struct(ty), self.cause().span);
            let structs = &mut self.ctx.built.value_structs;
            structs.objections.push((adt, obstacle(span)));
            structs.is_refuted |= is_flat;
        }
    }
}
