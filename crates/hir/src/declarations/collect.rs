//! The walk over a tree that finds its [`Declarations`].

use diagnostics::Span;
use rowan::{GreenNodeData, Language};
use syntax::{SyntaxKind, SyntaxToken};

use super::blocks::blocks_with_items;
use super::*;
use crate::error::{Error, HostError, ItemError};
use crate::{AdtId, AliasId, ModuleId, ModuleKind, TraitId};

/// Items keep the ids that they have in `earlier`, the module's previous version in an editor.
pub(crate) fn declare(
    module: ModuleId,
    kind: ModuleKind,
    root: &SyntaxNode,
    earlier: Option<&Declarations>,
) -> Declarations {
    let mut collector = Collector {
        module,
        kind,
        scope: FILE_SCOPE,
        out: Declarations {
            green: root.green().into_owned(),
            scopes: Vec::new(),
            functions: Vec::new(),
            defaults: FxHashMap::default(),
            adts: Vec::new(),
            aliases: Vec::new(),
            traits: Vec::new(),
            impls: Vec::new(),
            globals: Vec::new(),
            tests: Vec::new(),
            uses: Vec::new(),
            mods: Vec::new(),
            constants: Vec::new(),
            it: None,
            has_effects: false,
            fixities: FxHashMap::default(),
            globals_by_name: FxHashMap::default(),
            diagnostics: Vec::new(),
        },
    };
    collector.scope(root);
    for block in blocks_with_items(root, earlier) {
        collector.scope(&block);
    }
    if kind == ModuleKind::Input {
        collector.it(root);
    }
    for fixities in collector.out.fixities.values_mut() {
        fixities.sort_by_key(|(range, _)| range.start());
    }
    if let Some(earlier) = earlier {
        collector.out.renumber(earlier);
    }
    collector.out
}

pub(super) struct Collector {
    pub(super) module: ModuleId,
    kind: ModuleKind,
    pub(super) scope: ScopeId,
    pub(super) out: Declarations,
}

impl Collector {
    /// Collects the statements directly inside the file or a block.
    fn scope(&mut self, node: &SyntaxNode) {
        let range = node.text_range();
        // Scopes come in written order, so the parent is the previous one or a scope around that.
        let previous = self.out.scopes.len().checked_sub(1);
        let parent = previous.and_then(|previous| {
            let mut around = self.out.scope_chain(previous);
            around.find(|&scope| self.out.scopes[scope].range.contains_range(range))
        });
        self.scope = self.out.scopes.len();
        self.out.scopes.push(Scope {
            parent,
            range,
            names: Names::default(),
            path: None,
        });
        if let Some(def) = ast::ModDef::cast(node.clone()) {
            self.mod_def(&def);
        }
        let is_of_host = self.kind == ModuleKind::Host && self.out.is_module_scope(self.scope);

        for stmt in node.children().filter_map(ast::Stmt::cast) {
            cancellation::check();
            match stmt {
                ast::Stmt::VariableDef(it) if is_of_host => self.host_variable(&it),
                ast::Stmt::Expr(_) | ast::Stmt::TestDef(_) if is_of_host => {
                    self.report(stmt.range(), HostError::Code)
                }
                // It is a scope of its own, whose turn comes later.
                ast::Stmt::ModDef(_) => {}
                ast::Stmt::VariableDef(it) if self.scope == FILE_SCOPE => self.globals(&it),
                ast::Stmt::FnDef(it) => self.free_function(&it),
                ast::Stmt::StructDef(it) => self.struct_def(&it),
                ast::Stmt::EnumDef(it) => self.enum_def(&it),
                ast::Stmt::TypeAlias(it) => self.alias(&it),
                ast::Stmt::TraitDef(it) => self.trait_def(&it),
                ast::Stmt::ImplDef(it) => self.impl_def(&it),
                ast::Stmt::TestDef(it) => self.test(&it),
                ast::Stmt::FixityDecl(it) => self.fixity(&it, range.end()),
                ast::Stmt::UseDecl(it) => {
                    self.out.uses.push((NodePtr::new(it.syntax()), self.scope))
                }
                _ => self.out.has_effects |= self.scope == FILE_SCOPE,
            }
        }
    }

    fn free_function(&mut self, def: &ast::FnDef) {
        let owner = if self.out.is_module_scope(self.scope) {
            Owner::Module
        } else {
            Owner::Block
        };
        if let Some(id) = self.function(def, owner) {
            self.define(Definition::Function(id));
        }
    }

    fn function(&mut self, def: &ast::FnDef, owner: Owner) -> Option<FunctionId> {
        let name = def.name()?;
        let id = self.add_function(self.site(def.syntax(), &name, def.is_pub()), owner);
        if has_defaults(&def.syntax().green()) {
            for param in def.params().filter(|it| has_default(it.syntax())) {
                let pattern = param.pattern().map_or(param.range(), |it| it.range());
                let name = format!("{}.{}", name.text(), param_name(&param));
                let site = self.unnamed(param.syntax(), name, pattern);
                self.default(site, owner, ItemId::Function(id));
            }
        }
        Some(id)
    }

    fn add_function(&mut self, site: Site, owner: Owner) -> FunctionId {
        self.out.functions.push((site, owner));
        FunctionId::new(self.module, self.out.functions.len() - 1)
    }

    /// A default is named as in `pad.width`, which no name in a program can be.
    fn default(&mut self, site: Site, owner: Owner, item: ItemId) {
        let start = site.node.text_range().start();
        let function = self.add_function(site, owner);
        (self.out.defaults).insert(start, DefaultSite { function, item });
    }

    fn struct_def(&mut self, def: &ast::StructDef) {
        let Some(name) = def.name() else { return };
        let site = self.site(def.syntax(), &name, def.is_pub());
        let arity = def.type_params().count();
        // Without braces it is an opaque type, which only the library and a host may declare.
        if !def.has_braces() {
            if self.kind.is_privileged() {
                return self.adt(AdtSite {
                    site,
                    kind: AdtKind::Opaque,
                    arity,
                    variants: Vec::new(),
                });
            }
            if def
                .syntax()
                .children()
                .all(|it| it.kind() != SyntaxKind::Error)
            {
                self.report(
                    name.text_range(),
                    ItemError::struct_without_braces(def, &name),
                );
            }
        }
        let variant = VariantSite {
            site: self.site(def.syntax(), &name, def.is_pub()),
            shape: Shape::Named,
            fields: self.named_fields(&name, def.fields()),
        };
        self.adt(AdtSite {
            site,
            kind: AdtKind::Struct,
            arity,
            variants: vec![variant],
        });
    }

    fn enum_def(&mut self, def: &ast::EnumDef) {
        let Some(name) = def.name() else { return };
        let mut seen = FxHashMap::default();
        let mut variants = Vec::new();
        let is_pub = def.is_pub();
        for variant in def.variants() {
            let Some(name) = variant.name() else { continue };
            let site = self.site(variant.syntax(), &name, is_pub);
            let (shape, fields) = if variant.has_braces() {
                (Shape::Named, self.named_fields(&name, variant.fields()))
            } else if variant.has_parens() {
                let field = |(index, ty): (usize, ast::Type)| {
                    self.unnamed(ty.syntax(), index.to_string(), ty.range())
                };
                (
                    Shape::Tuple,
                    variant.types().enumerate().map(field).collect(),
                )
            } else {
                (Shape::Unit, Vec::new())
            };
            if self.is_first(&mut seen, &site, "variant") {
                variants.push(VariantSite {
                    site,
                    shape,
                    fields,
                });
            }
        }
        let site = self.site(def.syntax(), &name, def.is_pub());
        self.adt(AdtSite {
            site,
            kind: AdtKind::Enum,
            arity: def.type_params().count(),
            variants,
        });
    }

    /// The fields of the struct or variant `owner`, whose type is the next to be added.
    fn named_fields(
        &mut self,
        owner: &SyntaxToken,
        fields: impl Iterator<Item = ast::FieldDef>,
    ) -> Vec<Site> {
        let mut seen = FxHashMap::default();
        let site = |field: ast::FieldDef| {
            let site = self.site(field.syntax(), &field.name()?, true);
            if has_default(field.syntax()) {
                let name = format!("{}.{}", owner.text(), site.name);
                let default = self.unnamed(field.syntax(), name, site.name_range);
                self.default(default, Owner::Module, ItemId::Adt(self.next_adt()));
            }
            self.is_first(&mut seen, &site, "field").then_some(site)
        };
        fields.filter_map(site).collect()
    }

    fn next_adt(&self) -> AdtId {
        AdtId::new(self.module, self.out.adts.len())
    }

    fn adt(&mut self, adt: AdtSite) {
        let id = self.next_adt();
        self.out.adts.push(adt);
        self.define(Definition::Adt(id));
    }

    fn alias(&mut self, def: &ast::TypeAlias) {
        let Some(name) = def.name() else { return };
        let id = AliasId::new(self.module, self.out.aliases.len());
        self.out.aliases.push(AliasSite {
            site: self.site(def.syntax(), &name, def.is_pub()),
            arity: def.type_params().count(),
        });
        self.define(Definition::Alias(id));
    }

    fn trait_def(&mut self, def: &ast::TraitDef) {
        let Some(name) = def.name() else { return };
        let id = TraitId::new(self.module, self.out.traits.len());
        let mut seen = FxHashMap::default();
        let method = |method: ast::FnDef| {
            let site = self.site(method.syntax(), &method.name()?, true);
            if !self.is_first(&mut seen, &site, "method") {
                return None;
            }
            self.function(&method, Owner::Trait(id))
        };
        let methods = def.fns().filter_map(method).collect();
        self.out.traits.push(TraitSite {
            site: self.site(def.syntax(), &name, def.is_pub()),
            arity: def.type_params().count(),
            methods,
        });
        self.define(Definition::Trait(id));
    }

    fn impl_def(&mut self, def: &ast::ImplDef) {
        let id = ImplId::new(self.module, self.out.impls.len());
        let owner = Owner::Impl(id);
        if self.kind == ModuleKind::Host {
            def.constants().for_each(|it| self.constant(id, &it));
        }
        let methods = def
            .fns()
            .filter_map(|it| self.function(&it, owner))
            .collect();
        let end = def.self_type().map_or(def.range(), |ty| ty.range()).end();
        let header = TextRange::new(def.range().start(), end);
        // An `impl` has no name, so a later version of it is known by its type.
        let name = def.self_type().map(|ty| ty.syntax().to_string());
        let site = self.unnamed(def.syntax(), name.unwrap_or_default(), header);
        self.out.impls.push((site, methods));
    }

    fn test(&mut self, def: &ast::TestDef) {
        let Some(literal) = def.name() else { return };
        if self.scope != FILE_SCOPE {
            return self.report(literal.range(), ItemError::NestedTest);
        }
        let name = match literal.value() {
            Some(ast::Value::String(name)) => name,
            _ => SmolStr::default(),
        };
        self.out
            .tests
            .push(self.unnamed(def.syntax(), name, literal.range()));
    }

    fn fixity(&mut self, decl: &ast::FixityDecl, scope_end: TextSize) {
        let (Some(keyword), Some(name)) = (decl.keyword(), decl.name()) else {
            return;
        };
        let fixity = (keyword.kind() != SyntaxKind::NonfixKw).then(|| Fixity {
            level: decl.level().unwrap_or(9),
            groups_right: keyword.kind() == SyntaxKind::InfixrKw,
        });
        let range = TextRange::new(decl.range().end(), scope_end);
        self.out
            .fixities
            .entry(name.text().into())
            .or_default()
            .push((range, fixity));
    }

    /// Declares a variable for each name that a top-level `let` binds.
    fn globals(&mut self, def: &ast::VariableDef) {
        let plain = def.name().map(|name| (name, def.is_mut()));
        let nodes = def
            .pattern()
            .into_iter()
            .flat_map(|it| it.syntax().descendants());
        let nested = nodes.filter_map(|node| match ast::Pattern::cast(node)? {
            ast::Pattern::NamePattern(it) => Some((it.name()?, it.is_mut())),
            ast::Pattern::RestPattern(it) => Some((it.name()?, false)),
            _ => None,
        });
        let may_fail = def.else_block().is_some();
        let visible_from = def.range().end();
        for (name, mutable) in plain.into_iter().chain(nested) {
            // In `let None = x else { … }` the name is a variant, and binds nothing.
            if may_fail && !mutable && is_capitalised(name.text()) {
                continue;
            }
            let site = self.site(def.syntax(), &name, def.is_pub());
            let ids = self
                .out
                .globals_by_name
                .entry(site.name.clone())
                .or_default();
            // The alternatives of an or-pattern repeat their names.
            if ids
                .last()
                .is_none_or(|id| self.out.globals[id.index as usize].site.node != site.node)
            {
                ids.push(GlobalId::new(self.module, self.out.globals.len()));
                self.out.globals.push(GlobalSite {
                    site,
                    mutable,
                    visible_from,
                });
            }
        }
    }

    /// Declares the variable for the value of an input that ends in an expression.
    fn it(&mut self, root: &SyntaxNode) {
        let Some(tail) = ast::Root::cast(root.clone()).and_then(|root| root.tail()) else {
            return;
        };
        self.out.it = Some(GlobalId::new(self.module, self.out.globals.len()));
        let site = Site {
            scope: FILE_SCOPE,
            ..self.unnamed(tail.syntax(), "it", tail.range())
        };
        self.out.globals.push(GlobalSite {
            site,
            mutable: false,
            visible_from: root.text_range().end(),
        });
    }

    pub(super) fn site(&self, node: &SyntaxNode, name: &SyntaxToken, public: bool) -> Site {
        Site {
            public,
            ..self.unnamed(node, name.text(), name.text_range())
        }
    }

    fn unnamed(&self, node: &SyntaxNode, name: impl Into<SmolStr>, name_range: TextRange) -> Site {
        Site {
            name: name.into(),
            name_range,
            node: NodePtr::new(node),
            green: node.green().into_owned(),
            scope: self.scope,
            public: false,
        }
    }

    /// Enters an item's name in the current scope, unless it is taken.
    pub(super) fn define(&mut self, def: Definition) {
        let Some(site) = self.out.site(def) else {
            return;
        };
        let (name, range, public) = (site.name.clone(), site.name_range, site.public);
        if public && !self.out.is_module_scope(self.scope) {
            self.report(range, ItemError::NestedPub);
        }
        let namespace = Namespace::of(def);
        let taken = self.out.scopes[self.scope].names.get(namespace, &name);
        match taken.and_then(|binding| self.out.site(binding.def()?)) {
            Some(first) => self.report(
                range,
                ItemError::Duplicate {
                    what: "name",
                    name,
                    first: first.name_range,
                },
            ),
            None => {
                self.out.scopes[self.scope]
                    .names
                    .insert(namespace, name, Binding::new(def, public))
            }
        }
    }

    /// Reports the site if an earlier one in `seen` has its name.
    fn is_first(
        &mut self,
        seen: &mut FxHashMap<SmolStr, TextRange>,
        site: &Site,
        what: &'static str,
    ) -> bool {
        let first = *seen.entry(site.name.clone()).or_insert(site.name_range);
        if first != site.name_range {
            self.report(
                site.name_range,
                ItemError::Duplicate {
                    what,
                    name: site.name.clone(),
                    first,
                },
            );
        }
        first == site.name_range
    }

    pub(super) fn report(&mut self, range: TextRange, error: impl Error) {
        self.out
            .diagnostics
            .push(error.into_diagnostic(Span::new(self.module.file(), range)));
    }
}

/// Whether any parameter of a function has a default. Few do, so this reads the green tree.
fn has_defaults(function: &GreenNodeData) -> bool {
    let is = |raw, kind| Eldiro::kind_from_raw(raw) == kind;
    let lists = function.children().filter_map(|it| it.into_node());
    let lists = lists.filter(|it| is(it.kind(), SyntaxKind::ParamList));
    let params = lists.flat_map(|it| it.children().filter_map(|it| it.into_node()));
    let mut parts = params.flat_map(|it| it.children());
    parts.any(|it| is(it.kind(), SyntaxKind::Equals))
}

/// An `=` with no value after it counts too, so that no call is blamed for leaving the value out.
fn has_default(param_or_field: &SyntaxNode) -> bool {
    syntax::has_token(param_or_field, SyntaxKind::Equals)
}
