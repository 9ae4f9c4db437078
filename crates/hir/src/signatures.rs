//! The third step: a module's [`Items`], with the types that they write.
//!
//! Each item keeps those types in a database of its own, so it comes out equal whatever is added
//! around it. Functions are by far the most numerous, so each header is also a step with a
//! [memo](crate::memo).
//!
//! This lowers all of an item but its body, and resolves each name in its types:
//!
//! ```text
//! fn first<T>(items: List<T>, fallback) -> T
//!
//! generics    T, with no bounds
//! params      items: Builtin(List, [Param(0)])      fallback: no type
//! ret         Param(0)
//! ```
//!
//! A type that is not written is left for inference. A method or a native function has its type
//! looked up before any body is read, so there it is an error, or `()` for the result.

use std::mem::take;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxNode};
use text_size::TextRange;

use crate::declarations::{AdtSite, GlobalSite, Site};
use crate::error::{ItemError, NameError};
use crate::memo::{self, Read};
use crate::resolver::{Findings, Lowered, Resolver};
use crate::*;

/// Lowers the items of a module, with a suggestion for the first `suggestions` unknown names.
pub(crate) fn lower(program: &Program, module: ModuleId, suggestions: usize) -> (Module, Findings) {
    let declarations = program.declarations(module);
    let mut ctx = Context::new(program, module, declarations.root(), suggestions);

    let adts = declarations
        .adts
        .iter()
        .enumerate()
        .map(|(index, adt)| ctx.adt(AdtId::new(module, index), adt))
        .collect();
    let traits = declarations
        .traits
        .iter()
        .map(|(site, methods)| ctx.trait_def(site, methods))
        .collect();
    let impls = declarations.impls.iter().enumerate();
    let impls = impls
        .map(|(index, (site, methods))| ctx.impl_def(ImplId::new(module, index), site, methods))
        .collect();
    let earlier = program.earlier_with(module).map(|it| &it[module].headers);
    let mut headers = Vec::with_capacity(declarations.functions.len());
    for (index, (site, owner)) in declarations.functions.iter().enumerate() {
        let (id, findings) = (FunctionId::new(module, index), &mut ctx.resolver.findings);
        let suggestions = suggestions.saturating_sub(findings.unknown_names);
        let lower = || {
            Context::new(program, module, ctx.root.clone(), suggestions).function(id, site, *owner)
        };
        let earlier = earlier.and_then(|it| it.get(index));
        let header = program.memoise(BodyId::Function(id), earlier, lower);
        let own = header.findings();
        findings.diagnostics.extend_from_slice(&own.diagnostics);
        findings.used_imports.extend(&own.used_imports);
        findings.unknown_names += own.unknown_names;
        headers.push(header);
    }
    let globals = declarations.globals.iter().enumerate();
    let globals = globals
        .map(|(index, global)| ctx.global(GlobalId::new(module, index), global))
        .collect();
    let tests = declarations
        .tests
        .iter()
        .map(|site| Test {
            name: site.name.clone(),
        })
        .collect();

    let imports = program.imports(module);
    let mut references = ctx.resolver.source_map.references;
    references.extend(&imports.references);
    let module = Module {
        kind: program.kind(module),
        path: program.module_path(module).to_owned(),
        items: Items {
            functions: headers.iter().map(|it| Arc::clone(it.value())).collect(),
            adts,
            traits,
            impls,
            globals,
            tests,
            it: declarations.it,
        },
        headers,
        source_maps: ctx.source_maps,
        references,
        imports: imports.modules.clone(),
    };
    (module, ctx.resolver.findings)
}

/// The type parameters of any item that may have them.
pub(crate) fn type_params(item: &SyntaxNode) -> impl Iterator<Item = ast::TypeParam> + use<> {
    let list = item.first_child_by_kind(&|kind| kind == SyntaxKind::TypeParamList);
    list.into_iter()
        .flat_map(|list| list.children())
        .filter_map(ast::TypeParam::cast)
}

fn param_name(param: &ast::TypeParam) -> SmolStr {
    param.name().map(|it| it.text().into()).unwrap_or_default()
}

struct Context<'a> {
    resolver: Resolver<'a>,
    root: SyntaxNode,
    source_maps: FxHashMap<ItemId, SourceMap>,
}

impl<'a> Context<'a> {
    fn new(program: &'a Program, module: ModuleId, root: SyntaxNode, suggestions: usize) -> Self {
        Self {
            resolver: Resolver::new(program, module, suggestions),
            root,
            source_maps: FxHashMap::default(),
        }
    }

    /// Ends an item, and returns the types that it has written.
    fn leave(&mut self, item: ItemId) -> Database {
        let source_map = self.source_maps.entry(item).or_default();
        source_map.type_refs = take(&mut self.resolver.source_map.type_refs);
        take(&mut self.resolver.db)
    }

    /// Starts on an item, and finds its node.
    fn enter(&mut self, site: &Site, owner: Owner) -> SyntaxNode {
        cancellation::check();
        self.resolver.scope = site.scope;
        self.resolver.owner = owner;
        self.resolver.generics.clear();
        site.node.to_node(&self.root)
    }

    fn is_privileged(&self) -> bool {
        let env = self.resolver.env;
        env.program.is_privileged(env.module)
    }

    fn generics(&mut self, owner: ItemId, item: &SyntaxNode) -> Box<[TypeParam]> {
        let mut params = Vec::new();
        for param in type_params(item) {
            let name = param_name(&param);
            if !name.is_empty() && self.resolver.generics.iter().any(|it| it.0 == name) {
                self.resolver.report(
                    param.range(),
                    ItemError::DuplicateTypeParam { name: name.clone() },
                );
            }
            self.resolver.generics.push((
                name.clone(),
                Definition::TypeParam(owner, params.len() as u32),
            ));
            params.push(TypeParam {
                name,
                bounds: self.bounds(param.bounds()),
            });
        }
        params.into()
    }

    fn bounds(&mut self, paths: impl Iterator<Item = ast::Path>) -> Box<[TraitRef]> {
        paths
            .filter_map(|path| self.resolver.trait_ref(&path))
            .collect()
    }

    fn adt(&mut self, id: AdtId, adt: &AdtSite) -> Adt {
        let node = self.enter(&adt.site, Owner::Module);
        let generics = self.generics(ItemId::Adt(id), &node);
        let variants = adt.variants.iter().map(|variant| Variant {
            name: variant.site.name.clone(),
            shape: variant.shape,
            fields: variant
                .fields
                .iter()
                .map(|field| self.field(field))
                .collect(),
        });
        Adt {
            name: adt.site.name.clone(),
            public: adt.site.public,
            kind: adt.kind,
            generics,
            variants: variants.collect(),
            db: self.leave(ItemId::Adt(id)),
        }
    }

    fn field(&mut self, site: &Site) -> Field {
        let node = site.node.to_node(&self.root);
        let ty = ast::FieldDef::cast(node.clone())
            .map_or_else(|| ast::Type::cast(node), |field| field.ty());
        Field {
            name: site.name.clone(),
            ty: self.resolver.required_type(ty, site.name_range),
            default: None,
        }
    }

    fn trait_def(&mut self, site: &Site, methods: &[FunctionId]) -> Trait {
        let def = ast::TraitDef::cast(self.enter(site, Owner::Module));
        let supertraits = self.bounds(def.iter().flat_map(ast::TraitDef::supertraits));
        Trait {
            name: site.name.clone(),
            public: site.public,
            generics: Box::default(),
            supertraits,
            methods: methods.into(),
            db: take(&mut self.resolver.db),
        }
    }

    fn impl_def(&mut self, id: ImplId, site: &Site, methods: &[FunctionId]) -> Impl {
        let def =
            ast::ImplDef::cast(self.enter(site, Owner::Module)).expect("it was declared as one");
        let generics = self.generics(ItemId::Impl(id), def.syntax());
        let of_trait = def.trait_path().map(|path| self.resolver.trait_ref(&path));
        let self_ty = self
            .resolver
            .required_type(def.self_type(), site.name_range);

        let is_own_type = match self.resolver.db[self_ty] {
            TypeRef::Adt { adt, .. } => !self.resolver.env.program.is_library(adt.module.file()),
            TypeRef::Missing => true,
            _ => false,
        };
        let is_forbidden = of_trait.is_none() && !is_own_type && !self.is_privileged();
        if let Some(ty) = def.self_type().filter(|_| is_forbidden) {
            let name = ty.syntax().to_string()[..ty.range().len().into()].into();
            self.resolver
                .report(ty.range(), ItemError::BareImpl { name });
        }
        // An `impl` with no type is in no lookup, so it causes no further errors.
        if is_forbidden || of_trait == Some(None) {
            self.resolver.db.type_refs[self_ty] = TypeRef::Missing;
        }
        Impl {
            generics,
            of_trait: of_trait.flatten(),
            self_ty,
            methods: methods.into(),
            db: self.leave(ItemId::Impl(id)),
        }
    }

    fn function(mut self, id: FunctionId, site: &Site, owner: Owner) -> Lowered<Arc<Function>> {
        let def = ast::FnDef::cast(self.enter(site, owner)).expect("it was declared as one");
        if let Owner::Impl(id) = owner {
            let _read = memo::read(|| Read::ImplCode(id));
            let (block, _) = &self.resolver.env.declarations().impls[id.index as usize];
            let names = type_params(&block.node.to_node(&self.root)).map(|it| param_name(&it));
            self.resolver.enter_generics(ItemId::Impl(id), names);
        }
        let generics = self.generics(ItemId::Function(id), def.syntax());
        let kind = self.function_kind(&def, site, owner);
        let is_method = matches!(owner, Owner::Impl(_) | Owner::Trait(_));
        let needs_types = is_method || kind == FunctionKind::Native;

        let mut params = Vec::new();
        let self_param = def.self_param();
        if let Some(param) = &self_param {
            if !is_method {
                self.resolver
                    .report(param.range(), NameError::SelfOutsideMethod);
            }
            let ty = if is_method {
                TypeRef::SelfType
            } else {
                TypeRef::Missing
            };
            params.push(Param {
                name: "self".into(),
                ty: Some(self.resolver.alloc_type(ty, param.range())),
                default: None,
            });
        }
        params.extend(def.params().map(|param| self.param(&param, needs_types)));
        let ret = self.resolver.return_type(def.return_type());
        let ret = ret.or_else(|| needs_types.then(|| self.resolver.unit_type(site.name_range)));

        self.resolver.finish(|db| {
            Arc::new(Function {
                name: site.name.clone(),
                public: site.public,
                owner,
                generics,
                has_self: is_method && self_param.is_some(),
                params: params.into(),
                ret,
                kind,
                db,
            })
        })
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

    fn param(&mut self, param: &ast::Param, needs_type: bool) -> Param {
        let name = match param.pattern() {
            Some(ast::Pattern::NamePattern(it)) => it.name(),
            _ => None,
        };
        let name: SmolStr = name.as_ref().map_or("_", |name| name.text()).into();
        let ty = param.ty().map(|ty| self.resolver.type_ref(&ty));
        let has_colon = || syntax::has_token(param.syntax(), SyntaxKind::Colon);
        if ty.is_some() || !(needs_type || has_colon()) {
            return Param {
                name,
                ty,
                default: None,
            };
        }
        if !has_colon() {
            self.resolver.report(
                param.range(),
                ItemError::UntypedMethodParam { name: name.clone() },
            );
        }
        Param {
            name,
            ty: Some(self.resolver.alloc_type(TypeRef::Missing, param.range())),
            default: None,
        }
    }

    fn global(&mut self, id: GlobalId, global: &GlobalSite) -> Global {
        let site = &global.site;
        let def = ast::VariableDef::cast(self.enter(site, Owner::Module));
        let ty = def.and_then(|def| written_type(&def, site.name_range));
        // A type with a `_` in it has to be inferred like one that is not written.
        let ty = ty.filter(|ty| {
            ty.syntax()
                .descendants()
                .all(|it| it.kind() != SyntaxKind::InferType)
        });

        // The script lowers this type too, as part of its `let`. Its errors and references are
        // dropped here so that they are not recorded twice.
        let findings = take(&mut self.resolver.findings);
        let references = self.resolver.source_map.references.len();
        let ty = ty.map(|ty| self.resolver.type_ref(&ty));
        self.resolver.findings = findings;
        self.resolver.source_map.references.truncate(references);

        Global {
            name: site.name.clone(),
            public: site.public,
            mutable: global.mutable,
            ty,
            db: self.leave(ItemId::Global(id)),
        }
    }
}

/// The part of a `let`'s type that belongs to one of its names, looking through tuples.
fn written_type(def: &ast::VariableDef, name: TextRange) -> Option<ast::Type> {
    let mut ty = def.ty()?;
    let Some(mut pattern) = def.pattern() else {
        return Some(ty);
    };
    loop {
        (pattern, ty) = match (pattern, ty) {
            (ast::Pattern::NamePattern(_), ty) => return Some(ty),
            (ast::Pattern::ParenPattern(it), ty) => (it.pattern()?, ty),
            (pattern, ast::Type::ParenType(it)) => (pattern, it.ty()?),
            (ast::Pattern::TuplePattern(patterns), ast::Type::TupleType(types)) => patterns
                .elements()
                .zip(types.elements())
                .find(|(it, _)| it.range().contains_range(name))?,
            _ => return None,
        };
    }
}
