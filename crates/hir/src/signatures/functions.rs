//! The headers of functions, and of the defaults that count as functions.
//!
//! ```text
//! fn pad<T>(item: T, fill: List<T> = [])       has the default       fn pad.fill<T>() -> List<T> { [] }
//! ```

use std::sync::OnceLock;

use rowan::Language;
use syntax::{Eldiro, SyntaxKind, SyntaxNode};

use super::Context;
use crate::declarations::{Site, param_name};
use crate::error::{DefaultError, ItemError, NameError};
use crate::program::Placed;
use crate::*;

/// Lowers a header from a tree that holds it, unless `earlier` still holds.
pub(crate) fn header(
    program: &Program,
    id: FunctionId,
    root: &SyntaxNode,
    earlier: Option<&Placed<Function>>,
    suggestions: usize,
) -> Placed<Function> {
    let (site, owner) = &program.declarations(id.module).functions[id.index as usize];
    program.memoise(BodyId::Function(id), earlier, || {
        let mut ctx = Context::new(program, id.module, root.clone(), suggestions);
        let node = ctx.enter(site, *owner);
        ctx.resolver.enter_owner(*owner, root);
        let function = match ast::FnDef::cast(node.clone()) {
            Some(def) => ctx.function(id, site, &def),
            None => ctx.default(id, site, &node),
        };
        ctx.resolver.finish(|db| Function { db, ..function })
    })
}

impl Context<'_> {
    /// Lowers every header of the module, and gathers their errors.
    pub(super) fn headers(&mut self, suggestions: usize) -> Vec<OnceLock<Placed<Function>>> {
        let (program, module) = (self.resolver.env.program, self.resolver.env.module);
        let earlier = program.earlier_with(module).map(|it| &it[module].headers);
        let findings = &mut self.resolver.findings;
        let lower = |id: FunctionId| {
            let earlier = earlier.and_then(|it| it.get(id.index as usize)?.get());
            let suggestions = suggestions.saturating_sub(findings.unknown_names);
            let header = header(program, id, &self.root, earlier, suggestions);
            findings.include(header.findings());
            OnceLock::from(header)
        };
        program.functions(module).map(lower).collect()
    }

    fn function(&mut self, id: FunctionId, site: &Site, def: &ast::FnDef) -> Function {
        let owner = self.resolver.owner;
        let generics = self.resolver.generics(ItemId::Function(id), def.syntax());
        let kind = self.function_kind(def, site, owner);
        let is_method = owner.item().is_some();
        let needs_types = is_method || kind == FunctionKind::Native;

        let self_param = def.self_param().map(|it| self.self_param(&it, is_method));
        let has_self = is_method && self_param.is_some();
        let others = def.params().map(|param| self.param(&param, needs_types));
        let params: Box<[_]> = self_param.into_iter().chain(others).collect();
        if params.iter().any(|it| it.default.is_some()) {
            self.check_defaults(def);
        }
        let ret = match self.resolver.return_type(def.return_type()) {
            None if needs_types => self.unwritten_result(def, site),
            written => written,
        };
        Function {
            name: site.name.clone(),
            public: site.public,
            owner,
            generics,
            has_self,
            has_mut_self: has_self && def.self_param().is_some_and(|it| it.is_mut()),
            params,
            ret,
            kind,
            db: Database::default(),
        }
    }

    /// A method with no `->` gives `()`, unless it is a generator, whose `Iter` is left for inference.
    fn unwritten_result(&mut self, def: &ast::FnDef, site: &Site) -> Option<TypeRefIdx> {
        let range = site.name_range;
        if !def.body().is_some_and(|it| holds_yield(it.syntax())) {
            return Some(self.resolver.unit_type(range));
        }
        if impl_of(def).is_some_and(|it| it.trait_path().is_none()) {
            return None;
        }
        self.resolver.report(range, ItemError::UntypedGenerator);
        Some(self.resolver.alloc_type(TypeRef::Missing, range))
    }

    /// The header of the default in `node`, which is a parameter or a field.
    fn default(&mut self, id: FunctionId, site: &Site, node: &SyntaxNode) -> Function {
        let program = self.resolver.env.program;
        let item = program.default_of(id).expect("it was declared as one");
        let item_node = program.site(item).node.to_node(&self.root);
        let ty = node.children().find_map(ast::Type::cast);
        // The item lowers these types too.
        let (generics, ret) = self.resolver.quietly(|resolver| {
            let generics = resolver.generics(item, &item_node);
            (generics, resolver.required_type(ty, site.name_range))
        });
        Function {
            name: site.name.clone(),
            public: false,
            owner: self.resolver.owner,
            generics,
            has_self: false,
            has_mut_self: false,
            params: Box::default(),
            ret: Some(ret),
            kind: FunctionKind::Default,
            db: Database::default(),
        }
    }

    fn function_kind(&mut self, def: &ast::FnDef, site: &Site, owner: Owner) -> FunctionKind {
        if def.body().is_some() {
            return FunctionKind::Defined;
        }
        if matches!(owner, Owner::Trait(_)) {
            return FunctionKind::Required;
        }
        if self.is_privileged() {
            return FunctionKind::Native;
        }
        // A body is more often lost to a syntax error than left out.
        let env = self.resolver.env;
        if !env.program.has_syntax_errors(env.module) {
            self.resolver.report(
                site.name_range,
                ItemError::NoBody {
                    name: site.name.clone(),
                },
            );
        }
        FunctionKind::Defined
    }

    fn self_param(&mut self, param: &ast::SelfParam, is_method: bool) -> Param {
        let ty = if is_method {
            TypeRef::SelfType
        } else {
            let error = NameError::SelfOutsideMethod;
            self.resolver.report(param.range(), error);
            TypeRef::Missing
        };
        Param {
            name: "self".into(),
            ty: Some(self.resolver.alloc_type(ty, param.range())),
            default: None,
        }
    }

    fn param(&mut self, param: &ast::Param, needs_type: bool) -> Param {
        let (name, range) = (param_name(param), param.range());
        let default = self.default_of(param);
        if let Some(ty) = param.ty() {
            let ty = Some(self.resolver.type_ref(&ty));
            return Param { name, ty, default };
        }
        // After a colon, the parser has reported that the type is missing.
        let has_colon = syntax::has_token(param.syntax(), SyntaxKind::Colon);
        match (has_colon, default) {
            (true, _) => {}
            (false, Some(_)) => {
                let name = name.clone();
                self.resolver.report(range, DefaultError::Untyped { name });
            }
            (false, None) if needs_type => {
                let name = name.clone();
                (self.resolver).report(range, ItemError::UntypedMethodParam { name });
            }
            (false, None) => {
                let ty = None;
                return Param { name, ty, default };
            }
        }
        let ty = Some(self.resolver.alloc_type(TypeRef::Missing, range));
        Param { name, ty, default }
    }

    /// The declarations are read only for a parameter with a default, so other headers stay reusable.
    fn default_of(&self, param: &ast::Param) -> Option<FunctionId> {
        let node = Some(param.syntax()).filter(|it| syntax::has_token(it, SyntaxKind::Equals))?;
        self.resolver.env.declarations().default_in(node)
    }

    fn check_defaults(&mut self, def: &ast::FnDef) {
        let mut params = def.params();
        let Some(first) = params.find(|it| self.default_of(it).is_some()) else {
            return;
        };
        if impl_of(def).is_some_and(|it| it.trait_path().is_some()) {
            let default = first.default().map_or(first.range(), |it| it.range());
            self.resolver.report(default, DefaultError::InImplOfTrait);
        } else if let Some(required) = params.find(|it| self.default_of(it).is_none()) {
            let error = DefaultError::NotLast {
                name: param_name(&required),
                first: first.range(),
            };
            self.resolver.report(required.range(), error);
        }
    }
}

fn impl_of(def: &ast::FnDef) -> Option<ast::ImplDef> {
    def.syntax().parent().and_then(ast::ImplDef::cast)
}

/// Whether a body has a `yield` of its own. This reads the green tree, which allocates no nodes.
fn holds_yield(body: &SyntaxNode) -> bool {
    let body = body.green();
    let mut pending = vec![&*body];
    while let Some(node) = pending.pop() {
        match Eldiro::kind_from_raw(node.kind()) {
            SyntaxKind::YieldExpr => return true,
            SyntaxKind::ClosureExpr | SyntaxKind::FnDef => {}
            _ => pending.extend(node.children().filter_map(|it| it.into_node())),
        }
    }
    false
}
