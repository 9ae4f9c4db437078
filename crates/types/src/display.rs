//! Types as text, the way that a program would write them.

use std::fmt::Write;

use cancellation::recurse;
use hir::{
    BodyId, Definition, FunctionId, GlobalId, ImplId, ItemId, ModuleId, ModuleKind, TraitId,
};

use crate::{Db, Generic, TraitRef, Ty};

/// The most bytes of a type that a step or an explanation shows.
pub(crate) const MAX_TYPE_LEN: usize = 100;
const MAX_DEFAULT_LEN: usize = 40;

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
        let is_arithmetic = |bound: &TraitRef| {
            let builtin = self.lang().builtin(bound.id);
            self.is_library(bound.id.module) && !builtin.is_some_and(|it| it.is_structural())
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
        self.header_naming(id, &self.signature(id).generics, true)
    }

    /// The header of a trait's method as an `impl` has to write it, which is without defaults.
    pub(crate) fn display_header_in(self, declaration: FunctionId, block: ImplId) -> String {
        let mut generics = self.signature(declaration).generics.to_vec();
        let (ty, names) = (self.impl_self(block), self.impl_generics(block));
        for (generic, arg) in generics.iter_mut().zip(self.impl_types(block)) {
            generic.name = match arg {
                Ty::Error => "…".into(),
                _ if arg == ty => "Self".into(),
                _ => self.display(arg, &names).into(),
            };
        }
        self.header_naming(declaration, &generics, false)
    }

    fn header_naming(self, id: FunctionId, generics: &[Generic], has_defaults: bool) -> String {
        let (function, signature) = (&self.hir[id], self.signature(id));
        let printer = Printer::new(self, generics, &[&signature.ty]);
        let params = function.params.iter().zip(signature.params()).enumerate();
        let params = params.map(|(index, (param, ty))| match param.default {
            _ if index == 0 && function.has_self => "self".to_owned(),
            Some(default) if has_defaults => {
                let (ty, default) = (printer.ty(ty), self.display_default(default));
                format!("{}: {ty} = {default}", param.name)
            }
            _ => format!("{}: {}", param.name, printer.ty(ty)),
        });
        let mut text = format!(
            "fn {}{}({})",
            function.name,
            printer.generics_from(self.inherited_count(id)),
            params.collect::<Vec<_>>().join(", ")
        );
        if !signature.result().is_unit() {
            _ = write!(text, " -> {}", printer.ty(signature.result()));
        }
        text
    }

    /// The code of a default, or `…` if it is long.
    pub fn display_default(self, default: FunctionId) -> &'a str {
        let body = BodyId::Function(default);
        let range = self.hir.source_map(body).expr(self.hir.body(body).root);
        match &self.hir.file_text(default.module.file())[range] {
            text if text.len() > MAX_DEFAULT_LEN || text.contains(['\n', '\r']) => "…",
            text => text,
        }
    }

    /// `<A: Add, B>`, or nothing if there are none.
    pub fn display_generics(self, generics: &[Generic]) -> String {
        Printer::new(self, generics, &[]).generics_from(0)
    }

    /// One of the type parameters that an item writes, such as `T: Ord + Mul<Float>`.
    pub fn display_type_param(self, owner: ItemId, index: u32) -> String {
        let generics = match owner {
            ItemId::Function(id) => self.written_generics(id),
            ItemId::Adt(id) => self.adt_generics(id),
            ItemId::Impl(id) => self.impl_generics(id),
            ItemId::Trait(id) => self.trait_generics(id),
            ItemId::Alias(_) | ItemId::Global(_) => {
                return self.hir.type_params(owner)[index as usize].name.to_string();
            }
        };
        let at = generics.len() - self.hir.type_params(owner).len() + index as usize;
        Printer::new(self, &generics, &[]).generic(at)
    }

    /// A trait's header, such as `trait Named<T>: Parser<T>`.
    pub fn display_trait(self, id: TraitId) -> String {
        let generics = self.trait_generics(id);
        let supertraits = Vec::from_iter(self.supertraits(id));
        let written = generics.len() - usize::from(self.lang().is_arithmetic(id));
        let printer = Printer::new(self, &generics[..written], &[]);
        let (params, bounds) = (printer.generics_from(1), printer.bounds(0, &supertraits));
        format!("trait {}{params}{bounds}", self.hir[id].name)
    }

    /// The trait of an `impl`, such as `Sink<T>`.
    pub(crate) fn display_impl_trait(self, id: ImplId) -> String {
        let (ty, generics) = (self.impl_self(id), self.impl_generics(id));
        let printer = Printer::new(self, &generics, &[ty]).shortened(MAX_TYPE_LEN);
        self.impl_trait(id)
            .map(|it| printer.trait_ref(ty, it))
            .unwrap_or_default()
    }

    /// The header of an `impl`, such as `impl<T> Sink<T> for Bin`.
    pub(crate) fn display_impl(self, id: ImplId) -> String {
        let (ty, generics) = (self.impl_self(id), self.impl_generics(id));
        let printer = Printer::new(self, &generics, &[ty]).shortened(MAX_TYPE_LEN);
        let of_trait = self
            .impl_trait(id)
            .map(|it| printer.trait_ref(ty, it) + " for ");
        let params = printer.generics_from(0);
        format!(
            "impl{params} {}{}",
            of_trait.unwrap_or_default(),
            printer.ty(ty)
        )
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
        let generics = self.generics_from(0);
        self.ty(ty).replacen("fn", &format!("fn{generics}"), 1)
    }

    /// The generics from the one at `first` on, in angle brackets if there are any.
    fn generics_from(&self, first: usize) -> String {
        let each = (first..self.generics.len()).map(|at| self.generic(at));
        match Vec::from_iter(each).join(", ") {
            all if all.is_empty() => all,
            all => format!("<{all}>"),
        }
    }

    fn generic(&self, at: usize) -> String {
        let Generic { name, bounds } = &self.generics[at];
        format!("{name}{}", self.bounds(at, bounds))
    }

    fn bounds(&self, param: usize, bounds: &[TraitRef]) -> String {
        let subject = Ty::Param(param as u32);
        match Vec::from_iter(bounds.iter().map(|it| self.trait_ref(&subject, it))).join(" + ") {
            all if all.is_empty() => all,
            all => format!(": {all}"),
        }
    }

    /// A trait of `subject` as it is written.
    pub(crate) fn trait_ref(&self, subject: &Ty, of_trait: &TraitRef) -> String {
        let mut text = self.db.trait_name(of_trait.id).to_owned();
        let written = self.db.lang().written_args(subject, of_trait);
        if !written.is_empty() {
            self.write_list(&mut text, "<", written, ">");
        }
        text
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
                if let Ty::Dyn(..) = ty {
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
        Head::Dyn(id, _) => Some(Definition::Trait(id)),
        Head::Tuple(_) | Head::Fn(_) | Head::Any => None,
    }
}
