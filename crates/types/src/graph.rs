//! Cycles among functions, traits or types.
//!
//! A *strongly connected component* is a largest set of nodes that can all reach each other. If `a`
//! calls `b`, `b` and `c` call each other, and `b` calls `d`, the components are `{d}`, `{b, c}` and
//! `{a}`, and that is an order in which to infer their types.
//!
//! The algorithm is from Robert Tarjan, "Depth-First Search and Linear Graph Algorithms" (1972). A
//! depth-first search keeps the nodes whose component is still open on a stack, and notes for each how
//! far down that stack it can reach. When the search leaves a node that reaches no lower than itself,
//! that node and all above it are one component.

/// The strongly connected components of a graph, each sorted and after those that it points to.
/// The search keeps its path in a `Vec` and does not recurse, as call chains can be long.
pub fn components(edges: &[Vec<usize>]) -> Vec<Vec<usize>> {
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
