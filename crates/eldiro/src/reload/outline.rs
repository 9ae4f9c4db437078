//! What a reload must know of a program: its top-level variables, their types and their recipes.
//!
//! It is worked out once for each program, as a game reloads many scripts from one to the next.

use std::iter::zip;
use std::sync::Arc;

use engine::{Compiler, Module, Stop};
use hir::{AdtKind, Definition, GlobalId, ItemId, ModuleId, ModuleKind};
use mir::StmtKind;
use mir::schema::{Compound, Field, Kind, Schema, Shape, Variant};
use rustc_hash::{FxHashMap, FxHashSet};
use types::{CheckedProgram, Db, Ty};

use super::recipes::Recipes;

pub(crate) struct Outline {
    /// Each module's in the order of its text, and those of the script's own file first.
    pub(super) variables: Vec<Variable>,
    indexes: FxHashMap<Name, usize>,
    /// Its first nodes are `variables`, and the next are `host_variables`.
    pub(super) recipes: Recipes,
    /// The host's variables and constants that have words.
    pub(super) host_variables: Vec<Variable>,
}

pub(super) struct Variable {
    pub(super) id: GlobalId,
    pub(super) name: Name,
    /// `None` if it has too many parts.
    pub(super) ty: Option<Arc<Type>>,
    /// Whether neither the variable nor its value can change.
    pub(super) is_constant: bool,
    pub(super) words: Vec<mir::GlobalId>,
    /// Those of the words that its `let` sets to a constant, which the optimiser puts into the code.
    pub(super) folded_words: Vec<mir::GlobalId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Name {
    /// With the path of its module.
    pub(super) path: String,
    /// How many later variables have the same name, and so hide it.
    pub(super) shadows: usize,
}

pub(super) struct Type {
    pub(super) schema: Schema,
    /// For each shape, whether the library declares it. A host may have a `File` of its own.
    is_library: Vec<bool>,
    is_immutable: bool,
}

/// Describes the variables of one program.
struct Builder<'a> {
    program: &'a CheckedProgram,
    compiler: &'a mut Compiler,
    module: &'a mut Module,
    folded_words: FxHashSet<mir::GlobalId>,
    types: FxHashMap<Ty, Option<Arc<Type>>>,
}

impl Outline {
    /// It appends the layouts of the variables' types to the module.
    pub(crate) fn new(
        program: &CheckedProgram,
        compiler: &mut Compiler,
        module: &mut Module,
    ) -> Result<Self, Stop> {
        let db = program.db();
        let is_host = |module: &ModuleId| db.hir.kind(*module) == ModuleKind::Host;
        let (hosts, mut files): (Vec<_>, Vec<_>) = db.hir.own_modules().partition(is_host);
        files.sort_by_key(|&module| db.hir.module_path(module));
        let mut builder = Builder {
            folded_words: folded_words(module.mir()),
            types: FxHashMap::default(),
            program,
            compiler,
            module,
        };
        let variables = builder.variables(&files)?;
        let host_variables = builder.variables(&hosts)?;
        let own_nodes = variables.iter().map(|it| (it.id, it.is_constant));
        let nodes = own_nodes.chain(host_variables.iter().map(|it| (it.id, false)));
        Ok(Self {
            recipes: Recipes::new(db, &[files, hosts].concat(), nodes),
            host_variables,
            indexes: zip(variables.iter().map(|it| it.name.clone()), 0..).collect(),
            variables,
        })
    }

    pub(super) fn index_of(&self, name: &Name) -> Option<usize> {
        self.indexes.get(name).copied()
    }

    pub(super) fn host_variable(&self, name: &Name) -> Option<&Variable> {
        self.host_variables.iter().find(|it| it.name == *name)
    }
}

impl Builder<'_> {
    fn variables(&mut self, modules: &[ModuleId]) -> Result<Vec<Variable>, Stop> {
        let db = self.program.db();
        let mut variables = Vec::new();
        for (id, name) in modules.iter().flat_map(|&it| named_variables(db, it)) {
            // A `let` that no run can reach is never built, nor is a constant that nothing mentions.
            let Some(words) = self.compiler.variable_words(id) else {
                continue;
            };
            let ty = self.type_of(id)?;
            let folded_words = words.iter().filter(|it| self.folded_words.contains(it));
            variables.push(Variable {
                id,
                name,
                is_constant: !db.hir[id].mutable && ty.as_ref().is_some_and(|it| it.is_immutable),
                ty,
                folded_words: folded_words.copied().collect(),
                words,
            });
        }
        Ok(variables)
    }

    fn type_of(&mut self, variable: GlobalId) -> Result<Option<Arc<Type>>, Stop> {
        let db = self.program.db();
        let ty = db.global(variable);
        if let Some(known) = self.types.get(&ty) {
            return Ok(known.clone());
        }
        let schema =
            (self.compiler).full_schema(self.program, self.module, variable.module, &ty)?;
        let described = schema.map(|(schema, parts)| Arc::new(Type::new(db, schema, &parts)));
        self.types.insert(ty, described.clone());
        Ok(described)
    }
}

fn named_variables(db: Db<'_>, module: ModuleId) -> Vec<(GlobalId, Name)> {
    let count = db.hir[module].items.globals.len();
    let mut ids = Vec::from_iter((0..count).map(|index| GlobalId::new(module, index)));
    ids.sort_by_key(|&id| db.hir.position(ItemId::Global(id)));
    let mut later: FxHashMap<String, usize> = FxHashMap::default();
    let mut variables = Vec::new();
    for &id in ids.iter().rev() {
        let path = match (db.hir.kind(module), db.hir.module_path(module)) {
            (ModuleKind::Host, _) | (_, "") => db.hir.qualified_name(Definition::Global(id)),
            (_, module) => format!("{module}::{}", db.hir[id].name),
        };
        let shadows = *later
            .entry(path.clone())
            .and_modify(|it| *it += 1)
            .or_default();
        variables.push((id, Name { path, shadows }));
    }
    variables.reverse();
    variables
}

fn folded_words(program: &mir::Program) -> FxHashSet<mir::GlobalId> {
    let mut folded = FxHashSet::default();
    for function in &program.functions {
        mir::walk(&function.body, |stmt| {
            if let StmtKind::SetGlobal(global, value) = stmt.kind
                && program[global].is_set_once
                && value.as_local().is_none()
            {
                folded.insert(global);
            }
        });
    }
    folded
}

impl Type {
    /// `parts` has the type of each of the schema's shapes.
    fn new(db: Db<'_>, schema: Schema, parts: &[Ty]) -> Self {
        Self {
            schema,
            is_library: parts.iter().map(|ty| is_library(db, ty)).collect(),
            is_immutable: parts.iter().all(|ty| is_immutable(db, ty)),
        }
    }

    /// Whether the two have the same names and the same structure, and so the same words. Each schema
    /// numbers its shapes in the order in which it meets them, so equal types number them alike.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.is_library == other.is_library
            && all_alike(&self.schema.shapes, &other.schema.shapes, are_shapes_alike)
    }
}

fn is_library(db: Db<'_>, ty: &Ty) -> bool {
    matches!(ty, Ty::Adt(adt, _) if db.hir.kind(adt.module) == ModuleKind::Library)
}

/// Whether a value never changes, provided that its parts do not.
fn is_immutable(db: Db<'_>, ty: &Ty) -> bool {
    match *ty {
        Ty::Bytes | Ty::List(_) | Ty::Map(_) | Ty::Set(_) | Ty::Fn(_) | Ty::Dyn(..) => false,
        Ty::Adt(adt, _) if db.hir[adt].kind == AdtKind::Enum => true,
        Ty::Adt(adt, _) if is_library(db, ty) => {
            matches!(&*db.hir[adt].name, "Regex" | "Date" | "DateTime" | "_Zone")
        }
        Ty::Adt(..) => db.copier(ty).is_some(),
        _ => true,
    }
}

/// The ids of layouts and of function types, and the defaults of fields, may differ.
fn are_shapes_alike(a: &Shape, b: &Shape) -> bool {
    let has_like_parts = match (&a.kind, &b.kind) {
        (Kind::List { element: a, .. }, Kind::List { element: b, .. })
        | (Kind::Bytes { element: a, .. }, Kind::Bytes { element: b, .. })
        | (Kind::Set { element: a, .. }, Kind::Set { element: b, .. }) => a == b,
        (
            Kind::Map { key, value, .. },
            Kind::Map {
                key: other_key,
                value: other_value,
                ..
            },
        ) => (key, value) == (other_key, other_value),
        (
            Kind::Function { params, result, .. },
            Kind::Function {
                params: other_params,
                result: other_result,
                ..
            },
        ) => (params, result) == (other_params, other_result),
        (Kind::Compound(a), Kind::Compound(b)) => are_compounds_alike(a, b),
        (a, b) => a == b,
    };
    a.name == b.name && a.width == b.width && has_like_parts
}

fn are_compounds_alike(a: &Compound, b: &Compound) -> bool {
    let are_fields_alike =
        |a: &Field, b: &Field| (&a.name, a.shape, &a.places) == (&b.name, b.shape, &b.places);
    let are_variants_alike = |a: &Variant, b: &Variant| {
        a.name == b.name && all_alike(&a.fields, &b.fields, are_fields_alike)
    };
    a.family == b.family
        && std::mem::discriminant(&a.storage) == std::mem::discriminant(&b.storage)
        && all_alike(&a.variants, &b.variants, are_variants_alike)
}

fn all_alike<T>(a: &[T], b: &[T], are_alike: impl Fn(&T, &T) -> bool) -> bool {
    a.len() == b.len() && zip(a, b).all(|(a, b)| are_alike(a, b))
}
