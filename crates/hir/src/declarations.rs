//! The first step: which items a module has, where they are, and which names they define.
//!
//! Items are collected before any name is resolved, which is what lets a function call one that is
//! written below it. Compilers call this pass definition collection. It reads one tree and no other
//! module, and it enters a body only to find the items inside:
//!
//! ```text
//! let n = 1                        scope 0, the file       f → function 0
//! fn f() { fn g() {} }             scope 1, inside 0       g → function 1
//! let n = 2                        top-level variables     n → variable 0, then variable 1
//! ```
//!
//! An item is visible in all of its scope, so two of one name are an error. A variable is visible only
//! after its `let`, so it may shadow another. This file has the result, and `collect` makes it.

mod blocks;
mod collect;
mod host;
mod renumber;

use diagnostics::Diagnostic;
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use syntax::{Eldiro, GreenNode, SyntaxNode};
use text_size::{TextRange, TextSize};

pub(crate) use self::blocks::holds_items;
pub(crate) use self::collect::declare;
use crate::names::{Binding, Names, Namespace};
use crate::{AdtKind, BodyId, Definition, FunctionId, GlobalId, ImplId, ItemId, Owner, Shape};

/// Finds a node again in any copy of its tree, as a `SyntaxNode` cannot cross threads.
pub(crate) type NodePtr = rowan::ast::SyntaxNodePtr<Eldiro>;

/// An index into [`Declarations::scopes`].
pub(crate) type ScopeId = usize;
pub(crate) const FILE_SCOPE: ScopeId = 0;

pub(crate) struct Declarations {
    /// In the library, a skeleton of the tree.
    pub(crate) green: GreenNode,
    /// The file, then each block that holds items, outer ones first.
    pub(crate) scopes: Vec<Scope>,
    pub(crate) functions: Vec<(Site, Owner)>,
    /// Those of the functions that are defaults, by the start of their parameter or field.
    pub(crate) defaults: FxHashMap<TextSize, DefaultSite>,
    pub(crate) adts: Vec<AdtSite>,
    pub(crate) aliases: Vec<AliasSite>,
    pub(crate) traits: Vec<TraitSite>,
    pub(crate) impls: Vec<(Site, Box<[FunctionId]>)>,
    pub(crate) globals: Vec<GlobalSite>,
    pub(crate) tests: Vec<Site>,
    pub(crate) uses: Vec<(NodePtr, ScopeId)>,
    /// Each `mod` of a host, outer ones first.
    pub(crate) mods: Vec<ModSite>,
    /// Those of the variables that a host has written inside an `impl`, in the order of their ids.
    pub(crate) constants: Vec<(ImplId, GlobalId)>,
    /// The variable that keeps the last value of an input.
    pub(crate) it: Option<GlobalId>,
    /// Whether the top level holds an expression statement.
    pub(crate) has_effects: bool,
    /// For each name, its fixities and the range where each holds, sorted by the ranges' starts.
    /// `None` records a `nonfix`.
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
    /// If it is the inside of a host's `mod`, the path of that, such as `math::noise`.
    pub(crate) path: Option<SmolStr>,
}

pub(crate) struct ModSite {
    pub(crate) site: Site,
    pub(crate) path: SmolStr,
    pub(crate) inside: ScopeId,
}

/// Where something is declared.
pub(crate) struct Site {
    pub(crate) name: SmolStr,
    pub(crate) name_range: TextRange,
    pub(crate) node: NodePtr,
    /// The contents of that node, to compare with those of another version.
    pub(crate) green: GreenNode,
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

pub(crate) struct AliasSite {
    pub(crate) site: Site,
    pub(crate) arity: usize,
}

pub(crate) struct TraitSite {
    pub(crate) site: Site,
    pub(crate) arity: usize,
    pub(crate) methods: Box<[FunctionId]>,
}

/// The default of a parameter or a field is a function of its own, so it sees the names around the
/// declaration wherever it is used. The node of its [`Site`] is the whole parameter or field.
#[derive(Clone, Copy)]
pub(crate) struct DefaultSite {
    pub(crate) function: FunctionId,
    /// The function that has the parameter, or the type that has the field.
    pub(crate) item: ItemId,
}

pub(crate) struct GlobalSite {
    /// Its node is the whole `let`.
    pub(crate) site: Site,
    pub(crate) mutable: bool,
    /// The end of its `let`, so that `let a = a + 1` reads an earlier `a`.
    pub(crate) visible_from: TextSize,
}

/// The precedence and associativity that `infix` or `infixr` gives to a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Fixity {
    pub(crate) level: u8,
    pub(crate) groups_right: bool,
}

/// Whether a name in a pattern that may fail is taken for a variant, even if there is none.
pub(crate) fn is_capitalised(name: &str) -> bool {
    name.starts_with(char::is_uppercase)
}

/// The name of a parameter, or `_` if its pattern is not a plain name.
pub(crate) fn param_name(param: &ast::Param) -> SmolStr {
    let name = match param.pattern() {
        Some(ast::Pattern::NamePattern(it)) => it.name(),
        _ => None,
    };
    name.as_ref().map_or("_", |name| name.text()).into()
}

impl Site {
    /// Orders the items of a module as they are first numbered: by scope, and then as written.
    pub(crate) fn position(&self) -> (ScopeId, TextSize) {
        (self.scope, self.name_range.start())
    }
}

impl Declarations {
    pub(crate) fn root(&self) -> SyntaxNode {
        SyntaxNode::new_root(self.green.clone())
    }

    /// The scope of the block that starts here, if it holds items.
    pub(crate) fn block_scope(&self, start: TextSize) -> Option<ScopeId> {
        let blocks = &self.scopes[1..];
        let among_blocks = blocks.binary_search_by_key(&start, |it| it.range.start());
        Some(1 + among_blocks.ok()?)
    }

    /// The innermost scope around an offset.
    pub(crate) fn scope_at(&self, offset: TextSize) -> ScopeId {
        self.scopes
            .iter()
            .rposition(|it| it.range.contains(offset))
            .unwrap_or(FILE_SCOPE)
    }

    /// Whether a scope is the file or a `mod`, and not a block.
    pub(crate) fn is_module_scope(&self, scope: ScopeId) -> bool {
        scope == FILE_SCOPE || self.scopes[scope].path.is_some()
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

    /// What a name means at the top level once the script has run. A public meaning wins over a
    /// private one, so that a later private `let` does not take an export away.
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

    /// The item that a function belongs to, if it is a default.
    pub(crate) fn default_of(&self, function: FunctionId) -> Option<ItemId> {
        let (site, _) = &self.functions[function.index as usize];
        Some(self.defaults.get(&site.node.text_range().start())?.item)
    }

    /// The default of a parameter or a field.
    pub(crate) fn default_in(&self, node: &SyntaxNode) -> Option<FunctionId> {
        Some(self.defaults.get(&node.text_range().start())?.function)
    }

    /// Where a function or a test is declared. A script has no site.
    pub(crate) fn body_site(&self, body: BodyId) -> Option<&Site> {
        match body {
            BodyId::Script(_) => None,
            BodyId::Function(id) => Some(&self.functions[id.index as usize].0),
            BodyId::Test(id) => Some(&self.tests[id.index as usize]),
        }
    }

    /// Where an item of this module is declared.
    pub(crate) fn site(&self, def: Definition) -> Option<&Site> {
        let variant =
            |id: crate::VariantId| &self.adts[id.adt.index as usize].variants[id.index as usize];
        Some(match def {
            Definition::Adt(id) => &self.adts[id.index as usize].site,
            Definition::Alias(id) => &self.aliases[id.index as usize].site,
            Definition::Trait(id) => &self.traits[id.index as usize].site,
            Definition::Variant(id) => &variant(id).site,
            Definition::Field(id) => &variant(id.variant).fields[id.index as usize],
            Definition::Function(id) => &self.functions[id.index as usize].0,
            Definition::Global(id) => &self.globals[id.index as usize].site,
            Definition::Module(_)
            | Definition::Builtin(_)
            | Definition::TypeParam(..)
            | Definition::Local(..)
            | Definition::Label(..) => return None,
        })
    }
}
