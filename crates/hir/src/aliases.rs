//! Type aliases, which are expanded where they are used, so that no later stage meets one.
//!
//! An alias is lowered once, with the aliases in it expanded. Each use then copies that type, and puts
//! its own arguments in the place of the parameters:
//!
//! ```text
//! type Row<T> = List<T>             List(Param 0)
//! type Grid<T> = List<Row<T>>       List(List(Param 0))
//! fn f(grid: Grid<Int>)             List(List(Int))
//! ```
//!
//! An alias may use one that is written below it or in another module, so it is lowered when it is
//! first asked for. That makes a depth-first search, and to meet an alias that is still *open* is to
//! find a cycle. The result must not depend on where the search began, or on which thread got there
//! first. So every alias that leads into a cycle becomes `Missing` as a whole, and remembers only
//! which alias it goes through first. [`Program::alias_cycles`] follows those links afterwards.

use std::mem::take;

use cancellation::recurse;
use diagnostics::Diagnostic;
use rustc_hash::FxHashSet;
use text_size::TextRange;

use crate::error::{AliasError, Error};
use crate::memo::{self, Read};
use crate::resolver::steps::Step;
use crate::resolver::{Lowered, Resolver};
use crate::*;

/// The most nodes that an alias may expand to. Each of `type B = (A, A)` and `type C = (B, B)`
/// doubles the count, so without a limit a few dozen lines would fill any memory.
const MAX_PARTS: usize = 1_000;
/// About the bytes that the front end takes for a part, with its range and its checked type.
const MEMORY_PER_PART: usize = 128;

pub(crate) struct LoweredAlias {
    pub(crate) lowered: Lowered<Alias>,
    /// The first alias in its type that leads into a cycle.
    towards_cycle: Option<AliasId>,
}

/// The state of the search, while a resolver lowers the type of an alias.
#[derive(Default)]
pub(crate) struct Expansion {
    open: FxHashSet<AliasId>,
    towards_cycle: Option<AliasId>,
}

/// Lowers an alias, while those in `open` wait for it.
pub(crate) fn lower(
    program: &Program,
    id: AliasId,
    open: &mut FxHashSet<AliasId>,
    suggestions: usize,
) -> LoweredAlias {
    let site = program.site(ItemId::Alias(id));
    let node = site.node.to_node(&program.declarations(id.module).root());
    let def = ast::TypeAlias::cast(node).expect("it was declared as one");
    let mut resolver = Resolver::new(program, id.module, suggestions);
    resolver.scope = site.scope;

    open.insert(id);
    resolver.expansion.open = take(open);
    let generics = resolver.generics(ItemId::Alias(id), def.syntax());
    let ty = resolver.required_type(def.ty(), def.range());
    *open = take(&mut resolver.expansion.open);
    open.remove(&id);

    if let Some(bound) = def.type_params().find_map(|it| it.bounds().next()) {
        resolver.report(bound.range(), AliasError::Bound);
    }
    let towards_cycle = resolver.expansion.towards_cycle;
    if towards_cycle.is_some() || !resolver.check_parts(resolver.db[ty].clone(), site.name_range) {
        resolver.db.type_refs[ty] = TypeRef::Missing;
    }
    let lowered = resolver.finish(|db| Alias {
        name: site.name.clone(),
        public: site.public,
        generics,
        ty,
        db,
    });
    LoweredAlias {
        lowered,
        towards_cycle,
    }
}

impl Resolver<'_> {
    /// What an alias stands for with these arguments. Each new node has the range of the use.
    pub(crate) fn expand(
        &mut self,
        id: AliasId,
        args: &[TypeRefIdx],
        range: TextRange,
    ) -> Option<TypeRef> {
        let Expansion {
            open,
            towards_cycle,
        } = &mut self.expansion;
        let found = (!open.contains(&id)).then(|| self.env.program.lowered_alias(id, open));
        let Some(found) = found.filter(|it| it.towards_cycle.is_none()) else {
            towards_cycle.get_or_insert(id);
            return None;
        };
        self.note(Step::Expand(id, range));
        let alias = &found.lowered.value;
        let expanded = match alias.db[alias.ty] {
            TypeRef::Param(index) => self.db[args[index as usize]].clone(),
            _ => self.copy(alias, alias.ty, args, range),
        };
        self.check_parts(expanded.clone(), range)
            .then_some(expanded)
    }

    /// An argument is shared and not copied, so that each `_` stays one unknown.
    fn copy(
        &mut self,
        alias: &Alias,
        ty: TypeRefIdx,
        args: &[TypeRefIdx],
        range: TextRange,
    ) -> TypeRef {
        let mut copy = alias.db[ty].clone();
        for part in copy.parts_mut() {
            *part = match alias.db[*part] {
                TypeRef::Param(index) => args[index as usize],
                _ => {
                    let inner = recurse(|| self.copy(alias, *part, args, range));
                    cancellation::spend(MEMORY_PER_PART);
                    self.alloc_type(inner, range)
                }
            };
        }
        copy
    }

    /// Whether a type is small enough and has no part that is wrong. One that is not is dropped
    /// whole, so the aliases that are built on it cause no further errors.
    fn check_parts(&mut self, ty: TypeRef, range: TextRange) -> bool {
        let mut waiting = vec![ty];
        for _ in 0..=MAX_PARTS {
            match waiting.pop() {
                None => return true,
                Some(TypeRef::Missing) => return false,
                Some(mut ty) => waiting.extend(ty.parts_mut().map(|it| self.db[*it].clone())),
            }
        }
        self.report(range, AliasError::TooLarge { limit: MAX_PARTS });
        false
    }
}

impl Program {
    /// The aliases of a module, nested ones included.
    pub fn aliases(&self, module: ModuleId) -> impl Iterator<Item = AliasId> + use<> {
        let count = self.declarations(module).aliases.len();
        (0..count).map(move |index| AliasId::new(module, index))
    }

    /// The struct, enum or built-in type that an alias names, or the alias itself if its type has no
    /// name, as a tuple has none. `None` if the alias is wrong.
    pub fn aliased(&self, id: AliasId) -> Option<Definition> {
        let alias = &self[id];
        match alias.db[alias.ty] {
            TypeRef::Missing => None,
            TypeRef::Adt { adt, .. } => Some(Definition::Adt(adt)),
            TypeRef::Builtin { ty, .. } => Some(Definition::Builtin(ty)),
            _ => Some(Definition::Alias(id)),
        }
    }

    /// The cell is not held meanwhile, or two threads could wait for each other on a cycle.
    pub(crate) fn lowered_alias(
        &self,
        id: AliasId,
        open: &mut FxHashSet<AliasId>,
    ) -> &LoweredAlias {
        let _read = memo::read(|| Read::Alias(id));
        let cell = &self.alias_cells(id.module)[id.index as usize];
        cell.get().unwrap_or_else(|| {
            let lowered = recurse(|| lower(self, id, open, 0));
            cell.get_or_init(|| lowered)
        })
    }

    /// One error for each cycle of aliases whose first member is in this module.
    pub(crate) fn alias_cycles(&self, module: ModuleId) -> Vec<Diagnostic> {
        let next = |&id: &AliasId| self.alias(id).towards_cycle;
        let mut errors = Vec::new();
        let mut visited = FxHashSet::default();
        for start in self.aliases(module) {
            let walk = std::iter::successors(Some(start), next);
            let mut cycle: Vec<_> = walk.take_while(|&it| visited.insert(it)).collect();
            // The walk has found a new cycle if it ends by running into itself.
            let end = cycle.last().and_then(next);
            let Some(entry) = cycle.iter().position(|&it| Some(it) == end) else {
                continue;
            };
            cycle.drain(..entry);
            let first = (0..cycle.len()).min_by_key(|&it| self.position(ItemId::Alias(cycle[it])));
            cycle.rotate_left(first.unwrap_or_default());
            if cycle[0].module == module {
                let error = AliasError::Cycle {
                    name: self[cycle[0]].name.clone(),
                    through: cycle.get(1).map(|&it| self.span(Definition::Alias(it))),
                };
                errors.push(error.into_diagnostic(self.span(Definition::Alias(cycle[0]))));
            }
        }
        errors
    }

    pub(crate) fn alias(&self, id: AliasId) -> &LoweredAlias {
        self.lowered_alias(id, &mut FxHashSet::default())
    }
}
