//! The order in which functions without a full signature are inferred.

use hir::{BodyId, FunctionId, ModuleId};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Db;

/// The inferred functions of some modules, in groups that call each other.
pub(crate) struct Plan {
    /// Each comes after the groups that it needs.
    pub(crate) groups: Vec<Group>,
    group_of: FxHashMap<FunctionId, usize>,
}

pub(crate) struct Group {
    /// In source order.
    pub(crate) functions: Vec<FunctionId>,
    needs: Vec<usize>,
    /// Groups of one depth do not need each other.
    pub(crate) depth: usize,
    /// Whether it depends, perhaps through others, on a variable whose type is not decided yet.
    pub(crate) tied: bool,
}

impl Plan {
    pub(crate) fn new(db: Db<'_>, modules: &[ModuleId]) -> Self {
        let functions: Vec<FunctionId> = modules
            .iter()
            .flat_map(|&module| {
                let count = db.hir[module].items.functions.len();
                (0..count).map(move |index| FunctionId::new(module, index))
            })
            .filter(|&function| db.is_inferred(function))
            .collect();
        let nodes: FxHashMap<FunctionId, usize> = functions.iter().copied().zip(0..).collect();
        let body = |function| db.hir.body(BodyId::Function(function));
        let calls: Vec<Vec<usize>> = functions
            .iter()
            .map(|&it| {
                body(it)
                    .functions
                    .iter()
                    .filter_map(|it| nodes.get(it).copied())
            })
            .map(Iterator::collect)
            .collect();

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
            let tied = needed().any(|it| it.tied)
                || globals.any(|&it| db.is_undecided(it) || db.open_global(it).is_some());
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

/// The strongly connected components of a graph, each sorted and after those that it points to.
/// This is Tarjan's algorithm with its recursion in a `Vec`, as call chains can be long.
fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
    const UNSEEN: usize = 0;
    const DONE: usize = usize::MAX;
    // For a node on `open`, the lowest height in `open` that it is known to reach.
    let mut low = vec![UNSEEN; edges.len()];
    let mut open = Vec::new();
    let mut components = Vec::new();
    for root in 0..edges.len() {
        let mut path = Vec::new();
        let mut next = Some(root).filter(|&root| low[root] == UNSEEN);
        loop {
            if let Some(node) = next.take() {
                open.push(node);
                low[node] = open.len();
                path.push((node, open.len(), edges[node].iter().peekable()));
            }
            let Some((node, height, targets)) = path.last_mut() else {
                break;
            };
            match targets.peek() {
                Some(&&target) if low[target] == UNSEEN => next = Some(target),
                Some(&&target) => {
                    low[*node] = low[*node].min(low[target]);
                    targets.next();
                }
                None => {
                    if low[*node] == *height {
                        let mut component = open.split_off(*height - 1);
                        component.iter().for_each(|&member| low[member] = DONE);
                        component.sort_unstable();
                        components.push(component);
                    }
                    path.pop();
                }
            }
        }
    }
    components
}

#[cfg(test)]
mod tests {
    #[test]
    fn components_come_after_their_targets() {
        let edges = [vec![1], vec![2, 3], vec![1], vec![], vec![0, 4]];
        let expected = [vec![3], vec![1, 2], vec![0], vec![4]];
        assert_eq!(super::components(&edges), expected);
    }
}
