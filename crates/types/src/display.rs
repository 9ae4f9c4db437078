//! Types as text, the way that a program would write them.

use std::fmt::Write;

use cancellation::recurse;
use hir::{BodyId, Definition, FunctionId, GlobalId, ModuleId, ModuleKind, Owner, TraitId};

use crate::{Db, Generic, Ty};

/// The most bytes of a type that a step or an explanation shows.
pub(crate) const MAX_TYPE_LEN: usize = 100;

impl<'a> Db<'a> {
    /// A type whose parameters are `generics`. What is not known shows as `_`.
    pub fn display(self, ty: &Ty, generics: &[Generic]) -> String {
        Printer::new(self, generics, &[ty]).ty(ty)
    }

    /// The generics that the types in a body's tables refer to.
    pub fn generics(self, body: BodyId) -> &'a [Generic] {
        match body {
            BodyId::Function(function) => &self.signature(function).generics,
            BodyId::Script(_) | BodyId::Test(_) => &[],
        }
    }

    /// A variable's type. That of an input shows its open parts, as in `List<_>` or `fn(A) -> A`,
    /// unless its value may depend on their defaults, as the `0` of `[].sum()` does.
    pub fn display_global(self, global: GlobalId) -> String {
        let is_arithmetic = |&bound: &TraitId| {
            let builtin = self.lang().builtin(bound);
            self.is_library(bound.module) && !builtin.is_some_and(|it| it.is_structural())
        };
        let open = self.open_type(global).filter(|open| match open.ty {
            _ if self.hir.kind(global.module) != ModuleKind::Input => false,
            Ty::Param(_) => false,
            Ty::Fn(_) => true,
            _ => !open
                .generics
                .iter()
                .flat_map(|it| &it.bounds)
                .any(is_arithmetic),
        });
        match open {
            Some(open) => self.display(&open.ty, &open.generics),
            None => self.display(&self.global(global), &[]),
        }
    }

    /// A function's type, such as `fn<A: Add>(A, A) -> A`.
    pub fn display_scheme(self, function: FunctionId) -> String {
        let signature = self.signature(function);
        Printer::new(self, &signature.generics, &[&signature.ty]).scheme(&signature.ty)
    }

    /// A function's header, such as `fn add<A: Add>(a: A, b: A) -> A`.
    pub fn display_header(self, id: FunctionId) -> String {
        let (function, signature) = (&self.hir[id], self.signature(id));
        let printer = Printer::new(self, &signature.generics, &[&signature.ty]);
        let inherited = match function.owner {
            Owner::Module | Owner::Block => 0,
            Owner::Impl(id) => self.hir[id].generics.len(),
            Owner::Trait(_) => 1,
        };
        let params = function.params.iter().zip(signature.params()).enumerate();
        let params = params.map(|(index, (param, ty))| match index {
            0 if function.has_self => "self".to_owned(),
            _ => format!("{}: {}", param.name, printer.ty(ty)),
        });
        let mut text = format!(
            "fn {}{}({})",
            function.name,
            self.display_generics(&signature.generics[inherited..]),
            params.collect::<Vec<_>>().join(", ")
        );
        if !signature.result().is_unit() {
            _ = write!(text, " -> {}", printer.ty(signature.result()));
        }
        text
    }

    /// `<A: Add, B>`, or nothing if there are none.
    pub fn display_generics(self, generics: &[Generic]) -> String {
        if generics.is_empty() {
            return String::new();
        }
        let one = |generic: &Generic| {
            let bounds: Vec<_> = generic
                .bounds
                .iter()
                .map(|&it| self.trait_name(it))
                .collect();
            match bounds.as_slice() {
                [] => generic.name.to_string(),
                _ => format!("{}: {}", generic.name, bounds.join(" + ")),
            }
        };
        let all: Vec<_> = generics.iter().map(one).collect();
        format!("<{}>", all.join(", "))
    }

    /// The library hides some traits from programs by a leading `_`, which is not shown.
    pub(crate) fn trait_name(self, id: TraitId) -> &'a str {
        let name = &self.hir[id].name;
        match name.strip_prefix('_') {
            Some(rest) if self.is_library(id.module) => rest,
            _ => name,
        }
    }
}

/// Writes the types of one message, telling apart different types that share a name.
pub(crate) struct Printer<'a> {
    db: Db<'a>,
    generics: &'a [Generic],
    /// The named types that are to be written, by name.
    named: Vec<(&'a str, Definition)>,
    limit: usize,
    names_unknowns: bool,
}

impl<'a> Printer<'a> {
    pub(crate) fn new(db: Db<'a>, generics: &'a [Generic], types: &[&Ty]) -> Self {
        let mut named = Vec::new();
        let mut stack = types.to_vec();
        while let Some(ty) = stack.pop() {
            stack.extend(ty.args());
            let Some(def) = definition(ty) else { continue };
            if !named.iter().any(|&(_, known)| known == def) {
                named.push((db.hir.name(def), def));
            }
        }
        Self {
            db,
            generics,
            named,
            limit: usize::MAX,
            names_unknowns: false,
        }
    }

    /// Cuts each type short after about `limit` bytes.
    pub(crate) fn shortened(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Writes an inference variable as `?3` instead of `_`.
    pub(crate) fn naming_unknowns(self) -> Self {
        Self {
            names_unknowns: true,
            ..self
        }
    }

    /// A function's type, with the generics after the `fn`.
    pub(crate) fn scheme(&self, ty: &Ty) -> String {
        let generics = self.db.display_generics(self.generics);
        self.ty(ty).replacen("fn", &format!("fn{generics}"), 1)
    }

    /// A type in backticks after "a" or "an".
    pub(crate) fn with_article(&self, ty: &Ty) -> String {
        let name = self.ty(ty);
        match name.chars().next() {
            _ if ty.is_unit() => "`()`".to_owned(),
            Some('A' | 'E' | 'I' | 'O') => format!("an `{name}`"),
            _ => format!("a `{name}`"),
        }
    }

    pub(crate) fn ty(&self, ty: &Ty) -> String {
        let mut text = String::new();
        self.write(&mut text, ty);
        text
    }

    fn write(&self, out: &mut String, ty: &Ty) {
        match ty {
            Ty::Var(var) if self.names_unknowns => _ = write!(out, "?{var}"),
            Ty::Error | Ty::Var(_) => out.push('_'),
            Ty::Param(index) => {
                let generic = self
                    .generics
                    .get(*index as usize)
                    .filter(|it| !it.name.is_empty());
                out.push_str(generic.map_or("_", |generic| &generic.name));
            }
            Ty::Tuple(items) => {
                let close = if items.len() == 1 { ",)" } else { ")" };
                self.write_list(out, "(", items, close);
            }
            Ty::Fn(_) => {
                let Some((params, result)) = ty.as_fn() else {
                    return;
                };
                self.write_list(out, "fn(", params, ")");
                if !result.is_unit() {
                    self.write_list(out, " -> ", std::slice::from_ref(result), "");
                }
            }
            _ => {
                if let Ty::Dyn(_) = ty {
                    out.push_str("dyn ");
                }
                if let Some(def) = definition(ty) {
                    self.write_name(out, def);
                }
                if !ty.args().is_empty() {
                    self.write_list(out, "<", ty.args(), ">");
                }
            }
        }
    }

    fn write_list(&self, out: &mut String, open: &str, items: &[Ty], close: &str) {
        out.push_str(open);
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                out.push_str(", ");
            }
            if out.len() > self.limit {
                out.push('…');
                break;
            }
            recurse(|| self.write(out, item));
        }
        out.push_str(close);
    }

    fn write_name(&self, out: &mut String, def: Definition) {
        let hir = self.db.hir;
        let name = hir.name(def);
        let rivals = || (self.named.iter()).filter(|&&(it, other)| it == name && other != def);
        let Some(module) = def.module().filter(|_| rivals().next().is_some()) else {
            return out.push_str(name);
        };
        let file = module.file();
        _ = match hir[module].kind {
            _ if module == hir.prelude() => write!(out, "{name}"),
            _ if !hir[module].path.is_empty() => write!(out, "{}::{name}", hir[module].path),
            ModuleKind::Input | ModuleKind::Host => write!(out, "{name}@{}", hir.file_name(file)),
            ModuleKind::File | ModuleKind::Library => {
                let before = &hir.file_text(file)[..hir.span(def).range.start().into()];
                let line = before.matches('\n').count() + 1;
                write!(out, "{name}@{}:{line}", hir.file_name(file))
            }
        };
        // A REPL can load one file twice.
        let is_later_load =
            |it: ModuleId| it > module && hir.file_name(it.file()) == hir.file_name(file);
        if rivals().any(|(_, rival)| rival.module().is_some_and(is_later_load)) {
            out.push_str(" (older)");
        }
    }
}

/// The definition that gives a type its name.
pub(crate) fn definition(ty: &Ty) -> Option<Definition> {
    use crate::impls::Head;
    match Head::of(ty)? {
        Head::Builtin(builtin) => Some(Definition::Builtin(builtin)),
        Head::Adt(adt, _) => Some(Definition::Adt(adt)),
        Head::Dyn(id) => Some(Definition::Trait(id)),
        Head::Tuple(_) | Head::Fn(_) | Head::Any => None,
    }
}
