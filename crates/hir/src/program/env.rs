//! Which items a name can mean: in a scope, or inside a module, enum or trait.
//!
//! Scoping is lexical. A name is looked for in each of these places, and the first that has it wins:
//!
//! ```text
//! each enclosing block that holds items     its declarations, its imports by name, its globs
//! the file                                  the latest `let` above, and then the same three
//! the outer scope                           a debugger's frame, earlier inputs and the host
//! the prelude                               its items, the built-in types, `Some` and the like
//! the globs again                           names that `std` has gained, which give way to all these
//! ```
//!
//! So a file's own `fn print` hides the prelude's. Local variables and type parameters come before
//! all of these, and are the concern of `lower` and `resolver`.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use syntax::SyntaxToken;
use text_size::TextSize;

use crate::declarations::{Declarations, FILE_SCOPE, Fixity, ScopeId};
use crate::imports::ScopeImports;
use crate::memo::{self, Read};
use crate::names::{Binding, Namespace};
use crate::{AdtId, AdtKind, BuiltinType, Definition, GlobalId, ModuleId, Program, VariantId};

/// One of the places in which a name is looked for.
#[derive(Clone, Copy)]
pub(crate) enum Tier {
    TypeParams,
    Scope(ScopeId),
    Outer,
    Prelude,
}

/// The names that one module sees, local variables and type parameters aside.
#[derive(Clone, Copy)]
pub(crate) struct Env<'a> {
    pub(crate) program: &'a Program,
    pub(crate) module: ModuleId,
    /// The module's imports so far, while they are still being resolved.
    partial_imports: Option<&'a [ScopeImports]>,
    /// Whether it sees what it has exported itself, and what the inputs after it have.
    pub(super) sees_later_inputs: bool,
}

impl<'a> Env<'a> {
    pub(crate) fn new(program: &'a Program, module: ModuleId) -> Self {
        Self {
            program,
            module,
            partial_imports: None,
            sees_later_inputs: true,
        }
    }

    /// The names as they were when the module was added.
    pub(super) fn without_later_inputs(mut self) -> Self {
        self.sees_later_inputs = false;
        self
    }

    pub(crate) fn with_imports(mut self, imports: &'a [ScopeImports]) -> Self {
        self.partial_imports = Some(imports);
        self
    }

    pub(crate) fn declarations(&self) -> &'a Declarations {
        self.program.declarations(self.module)
    }

    pub(crate) fn imports(&self, scope: ScopeId) -> &'a ScopeImports {
        let resolved = || &*self.program.imports(self.module).scopes;
        &self.partial_imports.unwrap_or_else(resolved)[scope]
    }

    /// Looks in each scope outwards, then in the outer scope, and then in the prelude.
    pub(crate) fn lookup(
        &self,
        scope: ScopeId,
        namespace: Namespace,
        name: &str,
        at: TextSize,
    ) -> Option<Binding> {
        self.search(scope, namespace, name, at, |_, _| {})
    }

    /// Like [`Self::lookup`], and tells `note` what each place had.
    pub(crate) fn search(
        &self,
        scope: ScopeId,
        namespace: Namespace,
        name: &str,
        at: TextSize,
        note: impl Fn(Tier, Option<Binding>),
    ) -> Option<Binding> {
        let _read = memo::read(|| Read::Name(scope, namespace, name.into(), at));
        let in_scope = |scope: ScopeId| {
            if scope == FILE_SCOPE
                && namespace == Namespace::Value
                && let Some(global) = self.global_before(name, at)
            {
                return Some(Binding::new(Definition::Global(global), false));
            }
            self.item(scope, namespace, name)
        };
        let mut last_resort = None;
        let mut noted = |tier, found: Option<Binding>| {
            note(tier, found);
            last_resort = last_resort.or(found);
            found.filter(|it| !it.gives_way)
        };
        self.declarations()
            .scope_chain(scope)
            .find_map(|scope| noted(Tier::Scope(scope), in_scope(scope)))
            .or_else(|| noted(Tier::Outer, self.outer_name(namespace, name)))
            .or_else(|| noted(Tier::Prelude, self.in_prelude(namespace, name)))
            .or(last_resort)
    }

    /// The last top-level variable of this name whose `let` ends before the offset.
    pub(crate) fn global_before(&self, name: &str, at: TextSize) -> Option<GlobalId> {
        let _read = memo::read(|| Read::Name(FILE_SCOPE, Namespace::Value, name.into(), at));
        self.declarations().global_before(name, at)
    }

    fn item(&self, scope: ScopeId, namespace: Namespace, name: &str) -> Option<Binding> {
        let imports = self.imports(scope);
        let declared = &self.declarations().scopes[scope];
        // The inside of a host's `mod` sees its inner modules, and what it holds in other places.
        let in_same_module = || {
            let module = self.program.host_module(declared.path.as_ref()?)?;
            self.program.host_member(module, namespace, name)
        };
        (declared.names.get(namespace, name))
            .or_else(in_same_module)
            .or_else(|| imports.named.get(namespace, name))
            .or_else(|| imports.globs.get(self.program, namespace, name))
    }

    /// The names that one scope imports or declares. Each shadows any namesake before it.
    pub(crate) fn items(
        self,
        scope: ScopeId,
    ) -> impl Iterator<Item = (Namespace, &'a SmolStr, Binding)> {
        let imports = self.imports(scope);
        (imports.globs.iter(self.program))
            .chain(imports.named.iter())
            .chain(self.declarations().scopes[scope].names.iter())
    }

    fn in_prelude(&self, namespace: Namespace, name: &str) -> Option<Binding> {
        let program = self.program;
        let is_privileged = program.is_privileged(self.module);
        if name.starts_with('_') && !is_privileged {
            return None;
        }
        let declared = program
            .declarations(program.prelude())
            .member(namespace, name);
        declared
            .filter(|it| it.public || is_privileged)
            .or_else(|| {
                let def = match namespace {
                    Namespace::Module => None,
                    Namespace::Type => BuiltinType::ALL
                        .into_iter()
                        .find(|it| it.name() == name)
                        .map(Definition::Builtin),
                    Namespace::Value => program
                        .prelude_variants()
                        .find(|it| it.0 == name)
                        .map(|it| it.1),
                };
                Some(Binding::new(def?, true))
            })
    }

    /// Every name that [`Self::lookup`] would find, sorted.
    pub(super) fn visible(&self, scope: ScopeId, at: TextSize) -> Vec<(SmolStr, Definition)> {
        self.visible_with(scope, at, self.program.outer.names().cloned())
    }

    /// The visible names that are worth comparing with an unknown one, sorted.
    pub(crate) fn visible_near(
        &self,
        scope: ScopeId,
        unknown: &SyntaxToken,
    ) -> Vec<(SmolStr, Definition)> {
        let outer_names = self.outer_names_near(unknown.text());
        self.visible_with(scope, unknown.text_range().start(), outer_names)
    }

    /// Gathers the names of every place, and lets [`Self::lookup`] say which meanings are not hidden.
    fn visible_with(
        &self,
        scope: ScopeId,
        at: TextSize,
        outer_names: impl IntoIterator<Item = SmolStr>,
    ) -> Vec<(SmolStr, Definition)> {
        let program = self.program;
        let declared = (self.declarations().scope_chain(scope))
            .flat_map(|scope| self.items(scope))
            .chain(program.declarations(program.prelude()).members());
        let mut names: Vec<SmolStr> = declared
            .map(|(_, name, _)| name)
            .chain(self.declarations().globals_by_name.keys())
            .chain(program.prelude_variants().map(|(name, _)| name))
            .cloned()
            .chain(outer_names)
            .chain(BuiltinType::ALL.map(|it| it.name().into()))
            .collect();
        names.sort_unstable();
        names.dedup();
        let meanings = |name: SmolStr| {
            Namespace::ALL.map(|namespace| {
                Some((
                    name.clone(),
                    self.lookup(scope, namespace, &name, at)?.def()?,
                ))
            })
        };
        names.into_iter().flat_map(meanings).flatten().collect()
    }

    /// How `name` binds as an infix operator at an offset, if it is one there.
    pub(crate) fn fixity(&self, name: &str, at: TextSize) -> Option<Fixity> {
        let declared = self.declarations().fixities.get(name).and_then(|fixities| {
            let above = &fixities[..fixities.partition_point(|(range, _)| range.start() <= at)];
            above.iter().rfind(|(range, _)| range.contains(at))
        });
        match declared {
            Some(&(_, fixity)) => fixity,
            None => self.outer_fixity(name),
        }
    }
}

impl Program {
    /// The items and top-level variables in scope at an offset, sorted by name.
    pub fn names_at(&self, module: ModuleId, offset: TextSize) -> Vec<(SmolStr, Definition)> {
        let env = Env::new(self, module);
        env.visible(env.declarations().scope_at(offset), offset)
    }

    /// The type or trait that a module declares under this name, public or not.
    pub fn find_type(&self, module: ModuleId, name: &str) -> Option<Definition> {
        self.declarations(module)
            .member(Namespace::Type, name)?
            .def()
    }

    /// The function, variable or variant that a module has under this name, public or not.
    pub fn find_value(&self, module: ModuleId, name: &str) -> Option<Definition> {
        let declarations = self.declarations(module);
        let global = declarations
            .global_before(name, TextSize::new(u32::MAX))
            .map(Definition::Global);
        global
            .or_else(|| declarations.member(Namespace::Value, name)?.def())
            .or_else(|| {
                let mut variants = (0..declarations.adts.len())
                    .flat_map(|index| self.variants(AdtId::new(module, index)));
                variants.find(|it| it.0 == name).map(|it| it.1)
            })
    }

    /// What `parent::*` brings into `viewer`, sorted; `None` unless the parent is a module or an enum.
    pub fn members_seen_from(
        &self,
        viewer: ModuleId,
        parent: Definition,
    ) -> Option<Vec<(SmolStr, Definition)>> {
        let exports = self
            .has_exports(parent)
            .then(|| self.exports(viewer, parent))?;
        let mut members: Vec<_> = exports
            .into_iter()
            .map(|(name, def)| (name.clone(), def))
            .collect();
        members.sort_by(|a, b| a.0.cmp(&b.0));
        Some(members)
    }

    /// A built-in type counts as the prelude's.
    pub(crate) fn is_in_prelude(&self, def: Definition) -> bool {
        def.module().is_none_or(|it| it == self.prelude())
    }

    pub(crate) fn has_exports(&self, parent: Definition) -> bool {
        match parent {
            Definition::Adt(adt) => self.is_enum(adt),
            _ => matches!(parent, Definition::Module(_)),
        }
    }

    /// What `parent::*` brings into `viewer`, in no order.
    pub(crate) fn exports(
        &self,
        viewer: ModuleId,
        parent: Definition,
    ) -> Vec<(&SmolStr, Definition)> {
        match parent {
            Definition::Module(module) => (self.declarations(module).members())
                .chain(self.host_members(module))
                .filter(|(_, name, binding)| binding.public && !self.hides(viewer, module, name))
                .filter_map(|(_, name, binding)| Some((name, binding.def()?)))
                .collect(),
            Definition::Adt(adt) => self.variants(adt).collect(),
            _ => Vec::new(),
        }
    }

    /// What `parent::name` means in `viewer`, if the parent is a module, an enum, or a type with constants.
    pub(crate) fn member(
        &self,
        viewer: ModuleId,
        parent: Definition,
        namespace: Namespace,
        name: &str,
    ) -> Option<Binding> {
        let _read = memo::read(|| Read::Member(viewer, parent, namespace, name.into()));
        match parent {
            Definition::Module(module) if !self.hides(viewer, module, name) => {
                match self.is_host_module(module) {
                    true => self.host_member(module, namespace, name),
                    false => self.declarations(module).member(namespace, name),
                }
            }
            Definition::Adt(adt) if namespace == Namespace::Value => {
                let mut constants = self.constants(adt).map(Definition::Global);
                let constant = || constants.find(|&it| self.name(it) == name);
                let def = self.variant_named(adt, name).or_else(constant)?;
                Some(Binding::new(def, true))
            }
            _ => None,
        }
    }

    /// Whether `name`, declared in `owner`, is one that the library keeps from programs.
    pub(crate) fn hides(&self, viewer: ModuleId, owner: ModuleId, name: &str) -> bool {
        name.starts_with('_') && self.is_privileged(owner) && !self.is_privileged(viewer)
    }

    /// How many type parameters a type, an alias or a trait declares.
    pub(crate) fn arity(&self, def: Definition) -> usize {
        let _read = memo::read(|| Read::Arity(def));
        match def {
            Definition::Builtin(ty) => ty.arity(),
            Definition::Adt(id) => self.declarations(id.module).adts[id.index as usize].arity,
            Definition::Alias(id) => self.declarations(id.module).aliases[id.index as usize].arity,
            Definition::Trait(id) => self.declarations(id.module).traits[id.index as usize].arity,
            _ => 0,
        }
    }

    pub(crate) fn is_enum(&self, adt: AdtId) -> bool {
        self.declarations(adt.module).adts[adt.index as usize].kind == AdtKind::Enum
    }

    fn variants(&self, adt: AdtId) -> impl Iterator<Item = (&SmolStr, Definition)> {
        let declared = &self.declarations(adt.module).adts[adt.index as usize];
        // A struct is stored as one variant, but no path can name that.
        let variants = match declared.kind {
            AdtKind::Enum => &declared.variants[..],
            AdtKind::Struct | AdtKind::Opaque => &[],
        };
        variants.iter().zip(0..).map(move |(variant, index)| {
            let def = Definition::Variant(VariantId { adt, index });
            (&variant.site.name, def)
        })
    }

    fn variant_named(&self, adt: AdtId, name: &str) -> Option<Definition> {
        let by_name = self.slot(adt.module).variants.get_or_init(|| {
            let mut by_name = FxHashMap::default();
            for index in 0..self.declarations(adt.module).adts.len() {
                let adt = AdtId::new(adt.module, index);
                for (name, def) in self.variants(adt) {
                    by_name.entry((adt, name.clone())).or_insert(def);
                }
            }
            by_name.into()
        });
        by_name.get(&(adt, name.into())).copied()
    }

    /// The position of a field of a struct or a variant.
    pub(crate) fn field_named(&self, variant: VariantId, name: &str) -> Option<u32> {
        let _read = memo::read(|| Read::Adt(variant.adt));
        let module = variant.adt.module;
        let by_name = self.slot(module).fields.get_or_init(|| {
            let mut by_name = FxHashMap::default();
            for (index, declared) in self[module].items.adts.iter().enumerate() {
                let adt = AdtId::new(module, index);
                for (variant, index) in declared.variants.iter().zip(0..) {
                    for (field, position) in variant.fields.iter().zip(0..) {
                        let key = (VariantId { adt, index }, field.name.clone());
                        by_name.entry(key).or_insert(position);
                    }
                }
            }
            by_name.into()
        });
        by_name.get(&(variant, name.into())).copied()
    }

    fn prelude_variants(&self) -> impl Iterator<Item = (&SmolStr, Definition)> {
        let count = self.declarations(self.prelude()).adts.len();
        (0..count).flat_map(|index| self.variants(AdtId::new(self.prelude(), index)))
    }
}
