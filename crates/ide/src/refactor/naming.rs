//! How to write a type, a trait or a variant at one place in a file.
//!
//! The struct `Point` of the module `shapes` is `Point` if that is in scope, and `shapes::Point` if
//! only the module is. Otherwise the patch also adds a `use`.

use std::collections::BTreeSet;

use hir::{Definition, VariantId};
use syntax::{SyntaxKind, TextSize, trimmed_range};
use types::{Generic, Ty};

use super::patch::Patch;
use super::{Refusal, Site, layout};

pub(super) struct Names<'a> {
    site: &'a Site<'a>,
    visible: Vec<(String, Definition)>,
    /// The paths that have to be imported for what has been written.
    imports: BTreeSet<String>,
}

enum Piece<'t> {
    Text(&'static str),
    Type(&'t Ty),
}

impl<'a> Names<'a> {
    pub(super) fn new(site: &'a Site<'a>, offset: TextSize) -> Self {
        let visible = site.db.hir.names_at(site.module, offset).into_iter();
        Self {
            site,
            visible: visible.map(|(name, def)| (name.into(), def)).collect(),
            imports: BTreeSet::new(),
        }
    }

    fn is_taken(&self, name: &str) -> bool {
        self.visible.iter().any(|(it, _)| it == name)
    }

    /// `name`, with a number after it if it would hide something or `is_free` turns it down.
    pub(super) fn free_name(&self, name: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
        let numbered = (2..).map(|number: u32| format!("{name}{number}"));
        let mut candidates = std::iter::once(name.to_owned()).chain(numbered);
        let free = candidates.find(|it| !self.is_taken(it) && is_free(it));
        free.unwrap_or_default()
    }

    /// The name that `def` has here, if it is in scope.
    pub(super) fn direct(&self, def: Definition) -> Option<String> {
        let mut visible = self.visible.iter();
        visible.find(|it| it.1 == def).map(|it| it.0.clone())
    }

    /// A type or a trait: by its name, through its module, or else by importing it or its module.
    pub(super) fn item(&mut self, def: Definition) -> Result<String, Refusal> {
        if let Some(name) = self.direct(def) {
            return Ok(name);
        }
        let hir = self.site.db.hir;
        let name = hir.name(def).to_owned();
        let qualified = hir.qualified_name(def);
        if let Some(module) = qualified
            .split_once("::")
            .and_then(|it| hir.host_module(it.0))
            && self.direct(Definition::Module(module)).is_some()
        {
            return Ok(qualified);
        }
        let exports = |module: &hir::ModuleId| {
            let members = hir.members_seen_from(self.site.module, Definition::Module(*module));
            members.is_some_and(|members| members.iter().any(|it| it.1 == def))
        };
        let unnameable = || Refusal::Unnameable {
            name: name.trim_start_matches('_').to_owned(),
        };
        let module = def.module().filter(exports).ok_or_else(unnameable)?;
        if let Some(module) = self.direct(Definition::Module(module)) {
            return Ok(format!("{module}::{name}"));
        }
        let path = hir.module_path(module);
        let module_name = path.rsplit("::").next().unwrap_or(path);
        if path.is_empty() || module == hir.prelude() {
            Err(unnameable())
        } else if !self.is_taken(&name) {
            self.import(format!("{path}::{name}"), &name, def);
            Ok(name)
        } else if path.starts_with("std::") {
            Ok(format!("{path}::{name}"))
        } else if !self.is_module_name(module_name) {
            self.import(path.to_owned(), module_name, Definition::Module(module));
            Ok(format!("{module_name}::{name}"))
        } else {
            Err(unnameable())
        }
    }

    fn import(&mut self, path: String, name: &str, def: Definition) {
        self.imports.insert(path);
        self.visible.push((name.to_owned(), def));
    }

    fn is_module_name(&self, name: &str) -> bool {
        let mut visible = self.visible.iter();
        visible.any(|(it, def)| it == name && matches!(def, Definition::Module(_)))
    }

    pub(super) fn variant(&mut self, id: VariantId) -> Result<String, Refusal> {
        let hir = self.site.db.hir;
        // In a pattern, a struct hides a variant of the same name.
        let is_type = |name: &String| {
            let mut visible = self.visible.iter();
            visible.any(|(it, def)| it == name && matches!(def, Definition::Adt(_)))
        };
        let direct = self.direct(Definition::Variant(id));
        match direct.filter(|name| !is_type(name)) {
            Some(name) => Ok(name),
            None => Ok(format!(
                "{}::{}",
                self.item(Definition::Adt(id.adt))?,
                hir[id].name
            )),
        }
    }

    pub(super) fn ty(&mut self, ty: &Ty, generics: &[Generic]) -> Result<String, Refusal> {
        let mut text = String::new();
        let mut waiting = vec![Piece::Type(ty)];
        while let Some(piece) = waiting.pop() {
            let ty = match piece {
                Piece::Text(it) => {
                    text += it;
                    continue;
                }
                Piece::Type(it) => it,
            };
            text += &self.head(ty, generics)?;
            let (open, args, close) = match (ty, ty.as_fn()) {
                (_, Some((params, result))) => {
                    if !result.is_unit() {
                        waiting.extend([Piece::Type(result), Piece::Text(" -> ")]);
                    }
                    ("(", params, ")")
                }
                (Ty::Tuple(items), _) => {
                    ("(", ty.args(), if items.len() == 1 { ",)" } else { ")" })
                }
                _ if ty.args().is_empty() => continue,
                _ => ("<", ty.args(), ">"),
            };
            text += open;
            waiting.push(Piece::Text(close));
            for (index, arg) in args.iter().enumerate().rev() {
                waiting.extend([
                    Piece::Type(arg),
                    Piece::Text(if index > 0 { ", " } else { "" }),
                ]);
            }
        }
        Ok(text)
    }

    /// `A: Mul<Float> + Ord`
    pub(super) fn type_param(
        &mut self,
        generics: &[Generic],
        at: usize,
    ) -> Result<String, Refusal> {
        let lang = self.site.db.lang();
        let mut text = generics[at].name.to_string();
        for (index, bound) in generics[at].bounds.iter().enumerate() {
            text += if index == 0 { ": " } else { " + " };
            text += &self.item(Definition::Trait(bound.id))?;
            let args = lang.written_args(&Ty::Param(at as u32), bound).iter();
            let args = args.map(|ty| self.ty(ty, generics));
            let args = args.collect::<Result<Vec<_>, _>>()?;
            if !args.is_empty() {
                text += &format!("<{}>", args.join(", "));
            }
        }
        Ok(text)
    }

    /// What comes before a type's arguments.
    fn head(&mut self, ty: &Ty, generics: &[Generic]) -> Result<String, Refusal> {
        if let Some(builtin) = ty.as_builtin() {
            return self.item(Definition::Builtin(builtin));
        }
        match *ty {
            Ty::Tuple(_) => Ok(String::new()),
            Ty::Fn(_) => Ok("fn".to_owned()),
            Ty::Adt(adt, _) => self.item(Definition::Adt(adt)),
            Ty::Dyn(id, _) => Ok(format!("dyn {}", self.item(Definition::Trait(id))?)),
            _ => Ok(self.site.db.display(ty, generics)),
        }
    }

    /// A patch that adds the imports after the file's last, so that modules run in the same order.
    pub(super) fn imports(&self) -> Patch {
        let Site { text, root, .. } = self.site;
        let line_end = layout::line_end(text);
        let uses = root
            .children()
            .filter(|it| it.kind() == SyntaxKind::UseDecl);
        let last = uses.last().map(|it| trimmed_range(&it).end());
        let first_code = root.first_child().map(|it| it.text_range().start());
        let mut patch = Patch::default();
        for path in &self.imports {
            if let Some(end) = last {
                let rest = layout::line_after(text, end);
                let has_code = !rest.trim_start_matches([' ', '\t', ';']).starts_with('#')
                    && !rest.trim().is_empty();
                let end = if has_code {
                    end
                } else {
                    end + TextSize::of(rest)
                };
                patch.insert(end, format!("{line_end}use {path}"));
            } else if let Some(start) = first_code {
                let docs = layout::docs_above(root, text, start);
                let top = docs.last().copied().unwrap_or(start);
                patch.insert(top, format!("use {path}{line_end}"));
            }
        }
        patch
    }
}
