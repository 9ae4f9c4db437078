//! The first step: which items a module has, where they are, and which names they define.

use diagnostics::{Diagnostic, Span};
use rowan::{Language, NodeOrToken};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use syntax::{Eldiro, GreenNode, SyntaxKind, SyntaxNode, SyntaxToken};
use text_size::{TextRange, TextSize};

use crate::error::Error;
use crate::names::{Binding, Names, Namespace};
use crate::{
    AdtId, AdtKind, Definition, FunctionId, GlobalId, ImplId, ModuleId, ModuleKind, Owner, Shape,
    TraitId,
};

/// Finds a node again in any copy of its tree, as a `SyntaxNode` cannot cross threads.
pub(crate) type NodePtr = rowan::ast::SyntaxNodePtr<Eldiro>;

/// An index into [`Declarations::scopes`].
pub(crate) type ScopeId = usize;
pub(crate) const FILE_SCOPE: ScopeId = 0;

pub(crate) struct Declarations {
    pub(crate) green: GreenNode,
    /// The file, then each block that holds items, outer ones first.
    pub(crate) scopes: Vec<Scope>,
    pub(crate) functions: Vec<(Site, Owner)>,
    pub(crate) adts: Vec<AdtSite>,
    pub(crate) traits: Vec<(Site, Box<[FunctionId]>)>,
    pub(crate) impls: Vec<(Site, Box<[FunctionId]>)>,
    pub(crate) globals: Vec<GlobalSite>,
    pub(crate) tests: Vec<Site>,
    pub(crate) uses: Vec<(NodePtr, ScopeId)>,
    pub(crate) it: Option<GlobalId>,
    /// Whether the top level holds an expression statement.
    pub(crate) has_effects: bool,
    /// For each name, its fixities with the stretch of text where each holds, by their starts.
    pub(crate) fixities: FxHashMap<SmolStr, Vec<(TextRange, Option<Fixity>)>>,
    /// For each name, its top-level variables in written order.
    pub(crate) globals_by_name: FxHashMap<SmolStr, Vec<GlobalId>>,
    pub(crate) diagnostics: Vec<Diagnostic>,
}

pub(crate) struct Scope {
    pub(crate) parent: Option<ScopeId>,
    pub(crate) range: TextRange,
    /// The items declared directly here. Top-level variables shadow one another, so are kept apart.
    pub(crate) names: Names,
}

/// Where something is declared.
pub(crate) struct Site {
    pub(crate) name: SmolStr,
    pub(crate) name_range: TextRange,
    pub(crate) node: NodePtr,
    pub(crate) scope: ScopeId,
    pub(crate) public: bool,
}

pub(crate) struct AdtSite {
    pub(crate) site: Site,
    pub(crate) kind: AdtKind,
    pub(crate) arity: usize,
    pub(crate) variants: Vec<VariantSite>,
}

pub(crate) struct VariantSite {
    pub(crate) site: Site,
    pub(crate) shape: Shape,
    pub(crate) fields: Vec<Site>,
}

pub(crate) struct GlobalSite {
    /// Its node is the whole `let`.
    pub(crate) site: Site,
    pub(crate) mutable: bool,
    pub(crate) visible_from: TextSize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fixity {
    pub(crate) level: u8,
    pub(crate) groups_right: bool,
}

pub(crate) fn declare(module: ModuleId, kind: ModuleKind, root: &SyntaxNode) -> Declarations {
    let mut collector = Collector {
        module,
        privileged: kind.is_privileged(),
        scope: FILE_SCOPE,
        out: Declarations {
            green: root.green().into_owned(),
            scopes: Vec::new(),
            functions: Vec::new(),
            adts: Vec::new(),
            traits: Vec::new(),
            impls: Vec::new(),
            globals: Vec::new(),
            tests: Vec::new(),
            uses: Vec::new(),
            it: None,
            has_effects: false,
            fixities: FxHashMap::default(),
            globals_by_name: FxHashMap::default(),
            diagnostics: Vec::new(),
        },
    };
    collector.scope(root);
    for block in blocks_with_items(root) {
        collector.scope(&block);
    }
    if kind == ModuleKind::Input {
        collector.it(root);
    }
    for fixities in collector.out.fixities.values_mut() {
        fixities.sort_by_key(|(range, _)| range.start());
    }
    collector.out
}

/// Whether a name in a pattern that may fail is taken for a variant, even if there is none.
pub(crate) fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

impl Declarations {
    pub(crate) fn root(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    /// The scope of the block that starts here, if it holds items.
    pub(crate) fn block_scope(&self, start: TextSize) -> Option<ScopeId> {
        let blocks = &self.scopes[1..];
        Some(
            1 + blocks
                .binary_search_by_key(&start, |it| it.range.start())
                .ok()?,
        )
    }

    pub(crate) fn scope_at(&self, offset: TextSize) -> ScopeId {
        self.scopes
            .iter()
            .rposition(|it| it.range.contains(offset))
            .unwrap_or(FILE_SCOPE)
    }

    /// A scope and those around it, innermost first.
    pub(crate) fn scope_chain(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.scopes[scope].parent)
    }

    /// The last top-level variable of this name whose `let` ends before the offset.
    pub(crate) fn global_before(&self, name: &str, offset: TextSize) -> Option<GlobalId> {
        let globals = self.globals_by_name.get(name)?;
        let visible = |id: &GlobalId| self.globals[id.index as usize].visible_from <= offset;
        globals[..globals.partition_point(visible)].last().copied()
    }

    /// What a name means at the top level once the script has run; a public meaning comes first.
    pub(crate) fn member(&self, namespace: Namespace, name: &str) -> Option<Binding> {
        let globals = self
            .globals_by_name
            .get(name)
            .filter(|_| namespace == Namespace::Value);
        let globals = globals.into_iter().flatten().rev().map(|&id| {
            Binding::new(
                Definition::Global(id),
                self.globals[id.index as usize].site.public,
            )
        });
        let meanings = globals.chain(self.scopes[FILE_SCOPE].names.get(namespace, name));
        meanings.min_by_key(|binding| !binding.public)
    }

    /// Every name of the top level, in no order.
    pub(crate) fn members(&self) -> impl Iterator<Item = (Namespace, &SmolStr, Binding)> {
        let items = self.scopes[FILE_SCOPE]
            .names
            .iter()
            .map(|(namespace, name, _)| (namespace, name));
        let globals = self
            .globals_by_name
            .keys()
            .map(|name| (Namespace::Value, name));
        items
            .chain(globals)
            .filter_map(|(namespace, name)| Some((namespace, name, self.member(namespace, name)?)))
    }

    /// Where an item of this module is declared.
    pub(crate) fn site(&self, def: Definition) -> Option<&Site> {
        let variant =
            |id: crate::VariantId| &self.adts[id.adt.index as usize].variants[id.index as usize];
        Some(match def {
            Definition::Adt(id) => &self.adts[id.index as usize].site,
            Definition::Trait(id) => &self.traits[id.index as usize].0,
            Definition::Variant(id) => &variant(id).site,
            Definition::Field(id) => &variant(id.variant).fields[id.index as usize],
            Definition::Function(id) => &self.functions[id.index as usize].0,
            Definition::Global(id) => &self.globals[id.index as usize].site,
            Definition::Module(_)
            | Definition::Builtin(_)
            | Definition::TypeParam(..)
            | Definition::Local(..) => return None,
        })
    }
}

/// Searches the green tree, which unlike a walk over `SyntaxNode`s allocates nothing per node.
fn blocks_with_items(root: &SyntaxNode) -> Vec<SyntaxNode> {
    use SyntaxKind::*;

    let green = root.green();
    let mut blocks = Vec::new();
    let mut stack = vec![(&*green, TextSize::new(0))];
    while let Some((node, start)) = stack.pop() {
        cancellation::check();
        let is_block = Eldiro::kind_from_raw(node.kind()) == Block;
        let (mut offset, mut has_items) = (start, false);
        for child in node.children() {
            if let NodeOrToken::Node(child) = child {
                has_items |= is_block
                    && matches!(
                        Eldiro::kind_from_raw(child.kind()),
                        FnDef
                            | StructDef
                            | EnumDef
                            | ImplDef
                            | TraitDef
                            | UseDecl
                            | FixityDecl
                            | TestDef
                    );
                stack.push((child, offset));
            }
            offset += child.text_len();
        }
        if has_items {
            blocks.push(TextRange::new(start, offset));
        }
    }
    blocks.sort_by_key(|range| range.start());
    let find = |range| root.covering_element(range).into_node();
    blocks.into_iter().filter_map(find).collect()
}

struct Collector {
    module: ModuleId,
    privileged: bool,
    scope: ScopeId,
    out: Declarations,
}

impl Collector {
    fn scope(&mut self, node: &SyntaxNode) {
        let range = node.text_range();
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
        });

        for stmt in node.children().filter_map(ast::Stmt::cast) {
            cancellation::check();
            match stmt {
                ast::Stmt::VariableDef(it) if self.scope == FILE_SCOPE => self.globals(&it),
                ast::Stmt::FnDef(it) => self.free_function(&it),
                ast::Stmt::StructDef(it) => self.struct_def(&it),
                ast::Stmt::EnumDef(it) => self.enum_def(&it),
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
        let owner = if self.scope == FILE_SCOPE {
            Owner::Module
        } else {
            Owner::Block
        };
        if let Some(id) = self.function(def, owner) {
            self.define(Definition::Function(id));
        }
    }

    fn function(&mut self, def: &ast::FnDef, owner: Owner) -> Option<FunctionId> {
        let site = self.site(def.syntax(), &def.name()?, def.is_pub());
        self.out.functions.push((site, owner));
        Some(FunctionId::new(self.module, self.out.functions.len() - 1))
    }

    fn struct_def(&mut self, def: &ast::StructDef) {
        let Some(name) = def.name() else { return };
        let site = self.site(def.syntax(), &name, def.is_pub());
        let arity = def.type_params().count();
        if !def.has_braces() {
            if self.privileged {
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
                self.report(name.text_range(), Error::struct_without_braces(def, &name));
            }
        }
        let variant = VariantSite {
            site: self.site(def.syntax(), &name, def.is_pub()),
            shape: Shape::Named,
            fields: self.named_fields(def.fields()),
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
                (Shape::Named, self.named_fields(variant.fields()))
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

    fn named_fields(&mut self, fields: impl Iterator<Item = ast::FieldDef>) -> Vec<Site> {
        let mut seen = FxHashMap::default();
        let site = |field: ast::FieldDef| {
            let site = self.site(field.syntax(), &field.name()?, true);
            self.is_first(&mut seen, &site, "field").then_some(site)
        };
        fields.filter_map(site).collect()
    }

    fn adt(&mut self, adt: AdtSite) {
        self.out.adts.push(adt);
        self.define(Definition::Adt(AdtId::new(
            self.module,
            self.out.adts.len() - 1,
        )));
    }

    fn trait_def(&mut self, def: &ast::TraitDef) {
        let Some(name) = def.name() else { return };
        let id = TraitId::new(self.module, self.out.traits.len());
        let mut seen = FxHashMap::default();
        let method = |method: ast::FnDef| {
            let site = self.site(method.syntax(), &method.name()?, true);
            self.is_first(&mut seen, &site, "method")
                .then(|| self.function(&method, Owner::Trait(id)))?
        };
        let methods = def.fns().filter_map(method).collect();
        self.out
            .traits
            .push((self.site(def.syntax(), &name, def.is_pub()), methods));
        self.define(Definition::Trait(id));
    }

    fn impl_def(&mut self, def: &ast::ImplDef) {
        let owner = Owner::Impl(ImplId::new(self.module, self.out.impls.len()));
        let methods = def
            .fns()
            .filter_map(|it| self.function(&it, owner))
            .collect();
        let end = def.self_type().map_or(def.range(), |ty| ty.range()).end();
        let header = TextRange::new(def.range().start(), end);
        self.out
            .impls
            .push((self.unnamed(def.syntax(), "impl", header), methods));
    }

    fn test(&mut self, def: &ast::TestDef) {
        let Some(literal) = def.name() else { return };
        if self.scope != FILE_SCOPE {
            return self.report(literal.range(), Error::NestedTest);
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

    fn site(&self, node: &SyntaxNode, name: &SyntaxToken, public: bool) -> Site {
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
            scope: self.scope,
            public: false,
        }
    }

    /// Enters an item's name in the current scope, unless it is taken.
    fn define(&mut self, def: Definition) {
        let Some(site) = self.out.site(def) else {
            return;
        };
        let (name, range, public) = (site.name.clone(), site.name_range, site.public);
        if public && self.scope != FILE_SCOPE {
            self.report(range, Error::NestedPub);
        }
        let namespace = Namespace::of(def);
        let taken = self.out.scopes[self.scope].names.get(namespace, &name);
        match taken.and_then(|binding| self.out.site(binding.def()?)) {
            Some(first) => self.report(
                range,
                Error::Duplicate {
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
                Error::Duplicate {
                    what,
                    name: site.name.clone(),
                    first,
                },
            );
        }
        first == site.name_range
    }

    fn report(&mut self, range: TextRange, error: Error) {
        self.out
            .diagnostics
            .push(error.into_diagnostic(Span::new(self.module.file(), range)));
    }
}
