//! The order in which functions without a full signature are inferred.
//!
//! A function must be generalised before its callers are checked, or they could use it at one type
//! only. Functions that call each other have no such order and are inferred together. So the call
//! graph is split into its strongly connected components, callees first. This is the dependency
//! analysis of Haskell, whose report calls the components declaration groups.
//!
//! ```text
//! fn id(x) { x }                            a group at depth 0
//! fn even(n) { n == 0 || odd(n - 1) }       one group of two, at depth 1
//! fn odd(n) { id(n != 0) && even(n - 1) }   because this needs `id`
//! let seen = []
//! fn note(x) { seen.push(x) }               a group that `seen` ties to the script
//! ```
//!
//! A function whose signature is written in full is in no group, as its callers need nothing more.
//! The only methods that can be in one are generators. Which method a call means is not known before
//! inference, so it is taken to need all that have the name.

use hir::{Body, BodyId, Expr, FunctionId, ModuleId, Owner};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Db;
use crate::graph::components;

/// The inferred functions of some modules, in groups that call each other.
pub(crate) struct Plan {
    /// Each comes after the groups that it needs.
    pub(crate) groups: Vec<Group>,
    group_of: FxHashMap<FunctionId, usize>,
}

pub(crate) struct Group {
    /// In source order.
    pub(crate) functions: Vec<FunctionId>,
    /// The groups that it calls.
    needs: Vec<usize>,
    /// Groups of one depth do not need each other.
    pub(crate) depth: usize,
    /// Whether it depends, perhaps through others, on a variable whose type is not decided yet. It
    /// is then checked with the script, because each may teach the other something about that type.
    pub(crate) tied: bool,
}

impl Plan {
    pub(crate) fn new(db: Db<'_>, modules: &[ModuleId]) -> Self {
        let functions: Vec<FunctionId> = modules
            .iter()
            .flat_map(|&module| db.hir.bodies(module))
            .filter_map(|body| match body {
                BodyId::Function(function) => Some(function),
                BodyId::Script(_) | BodyId::Test(_) => None,
            })
            .filter(|&function| db.is_inferred(function))
            .collect();
        let nodes: FxHashMap<FunctionId, usize> = functions.iter().copied().zip(0..).collect();
        let body = |function| db.hir.body(BodyId::Function(function));
        let mut methods = Methods::default();
        for &function in &functions {
            if let Owner::Impl(_) = db.hir[function].owner {
                let name = &db.hir[function].name;
                methods.entry(name).or_default().push(function);
            }
        }
        let callees = |&caller: &FunctionId| {
            let possible = possible_methods(body(caller), &methods);
            let named = body(caller).functions.iter().chain(&possible);
            let mut callees: Vec<usize> = named.filter_map(|it| nodes.get(it).copied()).collect();
            // The order of the groups follows this one, so it must come from the text and not the ids.
            callees.sort_by_key(|&node| (functions[node].module, node));
            callees
        };
        let calls: Vec<Vec<usize>> = functions.iter().map(callees).collect();

        let mut plan = Plan {
            groups: Vec::new(),
            group_of: FxHashMap::default(),
        };
        for members in components(&calls) {
            let callees = members.iter().flat_map(|&member| &calls[member]);
            let needs = callees.filter_map(|&it| plan.group_of.get(&functions[it]).copied());
            let needs: Vec<usize> = needs.collect();
            let functions: Vec<_> = members.iter().map(|&member| functions[member]).collect();
            let mut globals = functions.iter().flat_map(|&it| &body(it).globals);
            let needed = || needs.iter().map(|&need| &plan.groups[need]);
            let tied = needed().any(|it| it.tied) || globals.any(|&it| db.is_undecided(it));
            let depth = needed().map(|it| it.depth + 1).max().unwrap_or(0);
            let index = plan.groups.len();
            plan.group_of
                .extend(functions.iter().map(|&it| (it, index)));
            plan.groups.push(Group {
                functions,
                needs,
                depth,
                tied,
            });
        }
        plan
    }

    /// The groups to check, in order, before the type of `function` is known.
    pub(crate) fn groups_needed_by(
        &self,
        function: FunctionId,
        is_done: impl Fn(FunctionId) -> bool,
    ) -> Vec<&[FunctionId]> {
        let mut found = FxHashSet::default();
        let mut stack = Vec::from_iter(self.group_of.get(&function).copied());
        while let Some(index) = stack.pop() {
            let group = &self.groups[index];
            if !is_done(group.functions[0]) && found.insert(index) {
                stack.extend(&group.needs);
            }
        }
        let mut found = Vec::from_iter(found);
        found.sort_unstable();
        let groups = found.into_iter().map(|index| &self.groups[index]);
        groups.map(|group| group.functions.as_slice()).collect()
    }
}

/// The inferred methods, by name.
type Methods<'a> = FxHashMap<&'a str, Vec<FunctionId>>;

fn possible_methods(body: &Body, methods: &Methods<'_>) -> Vec<FunctionId> {
    let mut names = FxHashSet::default();
    let mut pending = Vec::from_iter((!methods.is_empty()).then_some(body.root));
    while let Some(expr) = pending.pop() {
        if let Expr::MethodCall { name, .. } | Expr::Associated { name, .. } = &body.db[expr] {
            names.insert(name.as_str());
        }
        body.db[expr].walk_children(|child| pending.push(child));
    }
    let named = names.into_iter().filter_map(|name| methods.get(name));
    named.flatten().copied().collect()
}
