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
//! looked up before any body is read, so there it is an error, or `()` for the result. The exception
//! is the result of a generator that belongs to no trait.

mod functions;

use std::mem::take;
use std::sync::OnceLock;

use rustc_hash::{FxHashMap, FxHashSet};
use syntax::{SyntaxKind, SyntaxNode};
use text_size::TextRange;

pub(crate) use self::functions::header;
use crate::declarations::{AdtSite, GlobalSite, Site, TraitSite};
use crate::error::ItemError;
use crate::resolver::{Findings, Resolver};
use crate::*;

/// Lowers the items of a module, with a suggestion for the first `suggestions` unknown names.
pub(crate) fn lower(program: &Program, module: ModuleId, suggestions: usize) -> (Module, Findings) {
    let declarations = program.declarations(module);
    let mut ctx = Context::new(program, module, declarations.root(), suggestions);

    for alias in program.aliases(module) {
        ctx.include_alias(alias, suggestions);
    }
    let adts = declarations
        .adts
        .iter()
        .enumerate()
        .map(|(index, adt)| ctx.adt(AdtId::new(module, index), adt))
        .collect();
    let traits = declarations.traits.iter().enumerate();
    let traits = traits
        .map(|(index, site)| ctx.trait_def(TraitId::new(module, index), site))
        .collect();
    let impls = declarations.impls.iter().enumerate();
    let impls = impls
        .map(|(index, (site, methods))| ctx.impl_def(ImplId::new(module, index), site, methods))
        .collect();
    let headers = match program.kind(module) {
        ModuleKind::Library => program.functions(module).map(|_| OnceLock::new()).collect(),
        _ => ctx.headers(suggestions),
    };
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

    /// An alias is lowered apart, as other modules may ask for it first. This gathers its errors.
    fn include_alias(&mut self, id: AliasId, suggestions: usize) {
        let (program, findings) = (self.resolver.env.program, &mut self.resolver.findings);
        let own = &program.alias(id).lowered.findings;
        let suggestions = suggestions.saturating_sub(findings.unknown_names);
        if own.unknown_names == 0 || suggestions == 0 {
            return findings.include(own);
        }
        let again = aliases::lower(program, id, &mut FxHashSet::default(), suggestions);
        findings.include(&again.lowered.findings);
    }

    fn adt(&mut self, id: AdtId, adt: &AdtSite) -> Adt {
        let node = self.enter(&adt.site, Owner::Module);
        let generics = self.resolver.generics(ItemId::Adt(id), &node);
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
        let default = self.resolver.env.declarations().default_in(&node);
        let ty = ast::FieldDef::cast(node.clone())
            .map_or_else(|| ast::Type::cast(node), |field| field.ty());
        Field {
            name: site.name.clone(),
            ty: self.resolver.required_type(ty, site.name_range),
            default,
        }
    }

    fn trait_def(&mut self, id: TraitId, declared: &TraitSite) -> Trait {
        let TraitSite { site, methods, .. } = declared;
        let node = self.enter(site, Owner::Trait(id));
        let def = ast::TraitDef::cast(node).expect("it was declared as one");
        Trait {
            name: site.name.clone(),
            public: site.public,
            generics: self.resolver.generics(ItemId::Trait(id), def.syntax()),
            supertraits: self.resolver.bounds(def.supertraits()),
            methods: methods.clone(),
            db: self.leave(ItemId::Trait(id)),
        }
    }

    fn impl_def(&mut self, id: ImplId, site: &Site, methods: &[FunctionId]) -> Impl {
        let node = self.enter(site, Owner::Impl(id));
        let def = ast::ImplDef::cast(node).expect("it was declared as one");
        let generics = self.resolver.generics(ItemId::Impl(id), def.syntax());
        let of_trait = def.trait_path().map(|path| self.resolver.trait_ref(&path));
        // `Self` may stand in a trait's arguments, as in `impl Mul<Self> for V`, but not in its own type.
        self.resolver.owner = Owner::Module;
        let self_ty = self
            .resolver
            .required_type(def.self_type(), site.name_range);
        let written = self.resolver.db[self_ty].clone();
        let types = self.resolver.db.type_refs.values_mut();
        (types.filter(|it| **it == TypeRef::SelfType)).for_each(|it| *it = written.clone());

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

    fn global(&mut self, id: GlobalId, global: &GlobalSite) -> Global {
        let site = &global.site;
        let def = ast::VariableDef::cast(self.enter(site, Owner::Module));
        let ty = def.and_then(|def| written_type(&def, site.name_range));
        let ty = if self.resolver.env.program.kind(id.module) == ModuleKind::Host {
            Some(self.resolver.required_type(ty, site.name_range))
        } else {
            // A type with a `_` in it has to be inferred like one that is not written.
            let ty = ty.filter(|ty| {
                let mut parts = ty.syntax().descendants();
                parts.all(|it| it.kind() != SyntaxKind::InferType)
            });
            // The script lowers this type too, as part of its `let`.
            ty.map(|ty| self.resolver.quietly(|it| it.type_ref(&ty)))
        };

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
