//! Chains in words, as `:why` prints them.
//!
//! ```text
//! ys: List<Int>
//!   why List<Int>
//!     `ys` comes from `[]` (1:10)
//!     `[]` is a `List<_>` (1:10)
//!   why Int for the elements
//!     `ys` comes from `[]` (1:10)
//!     `ys` must fit the `Self` of `List::push` (1:14)
//!     `1` must fit the parameter `item` of `List::push`, which decides it (1:22)
//!     `1` is an `Int` (1:22)
//! ```

use diagnostics::{FileId, SourceFile};
use hir::{BodyId, Definition, Expr, Shape};
use observation::{Row, quote};
use rustc_hash::FxHashMap;

use super::{Link, Path, Reason, of_definition};
use crate::display::{MAX_TYPE_LEN, Printer};
use crate::error::{Cause, Place, span};
use crate::{Db, Generic, Ty};

/// The most parts of one type that are explained.
const MAX_PARTS: usize = 32;

impl Db<'_> {
    /// Explains the type of a variable or a function, with a chain for each of its parts that has an
    /// origin of its own. The program must [keep its history](crate::CheckedProgram::keep_history).
    pub fn why(self, def: Definition) -> Vec<Row> {
        let (ty, generics, shown) = match def {
            Definition::Function(function) => {
                let signature = self.signature(function);
                (
                    signature.ty.clone(),
                    &*signature.generics,
                    self.display_scheme(function),
                )
            }
            Definition::Global(global) => match self.open_type(global) {
                // In a REPL the defaults are not final, and the type shows `_` in their place.
                Some(open) if self.hir.kind(global.module) == hir::ModuleKind::Input => (
                    open.ty.clone(),
                    &*open.generics,
                    self.display_global(global),
                ),
                _ => (self.global(global), &[][..], self.display_global(global)),
            },
            Definition::Local(body, local) => {
                let (ty, generics) = (self.body(body).local(local), self.generics(body));
                (ty.clone(), generics, self.display(ty, generics))
            }
            _ => return Vec::new(),
        };
        let heading = Row::new("name", format!("{}: {shown}", self.hir.name(def)));
        let mut writer = Writer {
            db: self,
            home: self.hir.span(def).file,
            files: FxHashMap::default(),
            rows: vec![heading.with_span(self.hir.span(def))],
        };
        let mut chains: Vec<Vec<Link>> = Vec::new();
        for (path, part) in parts(&ty) {
            // That a function is one needs no explaining, unless its signature explains everything.
            if path.is_empty() && matches!(def, Definition::Function(it) if self.is_inferred(it)) {
                continue;
            }
            let title = title(self, def, &ty, &path, part, generics);
            let chain = of_definition(self, def, path);
            if !chains.contains(&chain) {
                writer.chain(title, &chain);
                chains.push(chain);
            }
        }
        writer.rows
    }
}

/// A type and the types inside it, outermost first.
fn parts(whole: &Ty) -> impl Iterator<Item = (Path, &Ty)> {
    let mut pending = vec![(Path::new(), whole)];
    let all = std::iter::from_fn(move || {
        let (path, ty) = pending.pop()?;
        for (position, arg) in ty.args().iter().enumerate().take(MAX_PARTS).rev() {
            pending.push(([&[position], &*path].concat(), arg));
        }
        Some((path, ty))
    });
    all.filter(|(_, ty)| **ty != Ty::Error).take(MAX_PARTS)
}

/// Says which part a chain is about.
fn title(
    db: Db<'_>,
    def: Definition,
    whole: &Ty,
    path: &[usize],
    part: &Ty,
    generics: &[Generic],
) -> String {
    let part = Printer::new(db, generics, &[part])
        .shortened(MAX_TYPE_LEN)
        .ty(part);
    let Some((&position, outer)) = path.split_first() else {
        return format!("why {part}");
    };
    let holder = outer.iter().rev().fold(whole, |ty, &at| &ty.args()[at]);
    let role = match (holder, def) {
        (Ty::Fn(parts), _) if position + 1 == parts.len() => "the result".to_owned(),
        (Ty::Fn(_), Definition::Function(function)) if outer.is_empty() => {
            format!(
                "the parameter {}",
                quote(&db.hir[function].params[position].name)
            )
        }
        (Ty::Fn(_), _) => format!("parameter {}", position + 1),
        (Ty::List(_) | Ty::Set(_), _) => "the elements".to_owned(),
        (Ty::Map(_), _) => ["the keys", "the values"][position].to_owned(),
        (Ty::Tuple(_), _) => format!("`.{position}`"),
        _ => format!("type argument {}", position + 1),
    };
    match outer {
        [] => format!("why {part} for {role}"),
        _ => {
            let holder = Printer::new(db, generics, &[holder])
                .shortened(MAX_TYPE_LEN)
                .ty(holder);
            format!("why {part} for {role} of {holder}")
        }
    }
}

struct Writer<'a> {
    db: Db<'a>,
    /// The file whose name goes without saying.
    home: FileId,
    files: FxHashMap<FileId, SourceFile>,
    rows: Vec<Row>,
}

impl Writer<'_> {
    fn chain(&mut self, title: String, chain: &[Link]) {
        self.rows.push(Row::new("part", title).with_depth(1));
        for link in chain {
            let (hir, span) = (self.db.hir, span(self.db, link.body, link.place));
            let file = (self.files.entry(span.file)).or_insert_with(|| {
                SourceFile::new(hir.file_name(span.file), hir.file_text(span.file))
            });
            let position = file.position(span.range.start());
            let module = hir::ModuleId::of_file(span.file);
            let location = match hir.kind(module) {
                _ if hir.is_library(span.file) => "the library".to_owned(),
                hir::ModuleKind::File
                    if span.file == self.home && hir.module_path(module).is_empty() =>
                {
                    format!("{}:{}", position.line, position.column)
                }
                _ => file.location(span.range.start()),
            };
            let (kind, text) = sentence(self.db, link);
            let row = Row::new(kind, format!("{text} ({location})"));
            self.rows.push(row.with_span(span).with_depth(2));
        }
    }
}

fn sentence(
    db: Db<'_>,
    &Link {
        body,
        place,
        reason,
    }: &Link,
) -> (&'static str, String) {
    let code = code_at(db, body, place);
    let subject = if let Place::Type(_) = place {
        "the type "
    } else {
        ""
    };
    let must_fit = |cause| format!("{subject}{code} must fit {}", requirement(db, body, cause));
    match reason {
        Reason::Binds(def) => (
            "bind",
            format!("{} comes from {code}", quote(db.hir.name(def))),
        ),
        Reason::Merges(cause) => ("merge", must_fit(cause)),
        Reason::Decides(cause) => ("decide", format!("{}, which decides it", must_fit(cause))),
        Reason::Written => ("annotation", format!("{code} is written here")),
        Reason::Intrinsic => {
            let types = db.body(body);
            let ty = match place {
                Place::Expr(expr) => types.expr(expr).clone(),
                Place::Pat(pat) => types.pat(pat).clone(),
                Place::Def(Definition::Local(_, local)) => types.local(local).clone(),
                Place::Def(Definition::Global(global)) => db.global(global),
                _ => Ty::Error,
            };
            // Its arguments have origins of their own.
            let form = ty.map_args(|_| Ty::Error);
            let printer = Printer::new(db, db.generics(body), &[&form]).shortened(MAX_TYPE_LEN);
            (
                "value",
                format!("{code} is {}", printer.with_article(&form)),
            )
        }
        Reason::Signature(function) => (
            "signature",
            format!("the signature is `{}`", db.display_header(function)),
        ),
        Reason::Default => (
            "default",
            format!("nothing decides it, and {code} has a default"),
        ),
        Reason::Generalised => (
            "generalize",
            format!("nothing decides it, so {code} is generic in it"),
        ),
        Reason::Undecided => ("default", format!("nothing decides it for {code}")),
        Reason::TooLong => ("cut", "the chain goes on too far to follow".to_owned()),
    }
}

/// The code at a place, in backticks.
pub(crate) fn code_at(db: Db<'_>, body: BodyId, place: Place) -> String {
    if matches!(body, BodyId::Script(_)) && place == Place::Expr(db.hir.body(body).root) {
        return "the input".to_owned();
    }
    let span = span(db, body, place);
    quote(&db.hir.file_text(span.file)[span.range])
}

/// What a value has to fit, as the end of a sentence.
pub(crate) fn requirement(db: Db<'_>, body: BodyId, cause: Cause) -> String {
    let (hir, exprs) = (db.hir, &db.hir.body(body).db);
    let code = |expr| code_at(db, body, Place::Expr(expr));
    let function_name = |function| quote(&db.full_name(function));
    match cause {
        Cause::None => "its context".to_owned(),
        Cause::Declared(Place::Expr(other)) => format!("a part of {}", code(other)),
        Cause::Declared(written) => format!("the annotation {}", code_at(db, body, written)),
        Cause::Result(_) => "the declared result".to_owned(),
        Cause::Returned(_) => "the result".to_owned(),
        Cause::Param(function, index) => {
            let name = quote(&hir[function].params[index as usize].name);
            format!("the parameter {name} of {}", function_name(function))
        }
        Cause::Receiver(function) => format!("the `Self` of {}", function_name(function)),
        Cause::Called => "a call".to_owned(),
        Cause::Field(field) => {
            let owner = quote(&hir[field.variant].name);
            match hir[field.variant].shape {
                Shape::Named => format!("the field {} of {owner}", quote(&hir[field].name)),
                Shape::Tuple | Shape::Unit => format!("field {} of {owner}", field.index),
            }
        }
        Cause::OnlyImpl(id) => {
            format!("its only candidate, {}", code_at(db, body, Place::Impl(id)))
        }
        Cause::OnlyBound(id) => format!("the only {} that the type has", quote(db.trait_name(id))),
        Cause::OneType => "the other operand, for want of a reason to differ".to_owned(),
        Cause::Yielded(_) => "the items of the generator".to_owned(),
        Cause::Base => "the literal that it completes".to_owned(),
        Cause::FirstBranch => "the type of all branches".to_owned(),
        Cause::FirstElement => "the others of its literal".to_owned(),
        Cause::Branch(first) => format!("the branch {}", code(first)),
        Cause::Element(first) => format!("the element {}", code(first)),
        Cause::Assigned(place) => format!("the assignment to {}", code(place)),
        Cause::Operand(user) | Cause::Key(user) | Cause::Argument(user, _) => match exprs[user] {
            Expr::Binary { lhs, .. } | Expr::Assign { place: lhs, .. } => {
                format!("the left operand {}", code(lhs))
            }
            Expr::Index { base, .. } => format!("the keys of {}", code(base)),
            Expr::Call { callee, .. } => format!("a parameter of {}", code(callee)),
            _ => code(user),
        },
        Cause::Operator(operation) => {
            format!(
                "the operator {}",
                code_at(db, body, Place::Focus(operation))
            )
        }
        Cause::Pattern(Some(subject)) => format!("the matched value {}", code(subject)),
        Cause::Pattern(None) => "the matched value".to_owned(),
        Cause::Alternative(_) => "the first alternative".to_owned(),
        Cause::Condition => "a condition".to_owned(),
        Cause::Index => "an index".to_owned(),
        Cause::RangeEnd => "the end of a range".to_owned(),
        Cause::FormatSpec => "its format".to_owned(),
        Cause::Usage => "its uses so far".to_owned(),
    }
}
