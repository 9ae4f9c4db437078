//! Runs one iteration of a counted loop on symbols, which gives its [graph](super::graph).
//!
//! Both sides of a branch are run. Where they meet, each local and each stored element that differs
//! becomes a selection by the condition. This is *if-conversion*, from Allen, Kennedy, Porterfield and
//! Warren, *Conversion of Control Dependence to Data Dependence* (1983). A path that leaves the loop
//! is not followed, and only its condition is kept.

use std::collections::BTreeMap;

use super::graph::Slope;
use super::{CountedLoop, Graph, Node, NodeId, Place};
use crate::{
    BinaryOp, CompareOp, Cond, Item, Label, Local, Operand, Rvalue, Scalar, Stmt, StmtKind, Stride,
    UnaryOp,
};

#[derive(Default)]
pub(super) struct Iteration<'a> {
    pub(super) graph: Graph<'a>,
    /// The statements that every iteration runs, with the same result.
    pub(super) invariants: Vec<&'a Stmt>,
    /// The arithmetic that may fail, depending on its operands.
    pub(super) checks: Vec<(NodeId, &'a Stmt)>,
    pub(super) accesses: Vec<Access<'a>>,
    /// A push of one word that every iteration makes: the list, its stride and the word.
    pub(super) push: Option<(NodeId, Stride, NodeId)>,
    /// A mask for each way out of the loop, other than its test.
    pub(super) exits: Vec<NodeId>,
    /// The first effect that is not recorded here.
    pub(super) other_effect: Option<&'a Stmt>,
    /// How things stand when the iteration ends.
    pub(super) end: Path,
}

pub(super) struct Access<'a> {
    pub(super) stmt: &'a Stmt,
    pub(super) place: Place,
    pub(super) is_checked: bool,
    pub(super) is_store: bool,
    /// What the same iteration may have stored to already.
    pub(super) earlier_stores: Vec<Place>,
    /// Whether it is in a branch on the counter, which likely keeps it off the ends of its list.
    pub(super) is_fenced: bool,
}

/// What is known on one way through the iteration.
#[derive(Clone, Default)]
pub(super) struct Path {
    /// The mask of the iterations that come this way, unless all do.
    mask: Option<NodeId>,
    is_fenced: bool,
    pub(super) locals: BTreeMap<Local, NodeId>,
    pub(super) stores: Vec<(Place, NodeId)>,
    /// The references that have been indexed, and so are lists.
    pub(super) lists: Vec<NodeId>,
}

impl<'a> Iteration<'a> {
    pub(super) fn new(counted: &CountedLoop<'a>) -> Self {
        let mut runner = Runner {
            counted,
            stmt: &counted.body[counted.test],
            breaks: Vec::new(),
            found: Self::default(),
        };
        let end = (counted.without_test())
            .try_fold(Path::default(), |path, stmt| runner.top_stmt(path, stmt));
        Self {
            end: end.unwrap_or_default(),
            ..runner.found
        }
    }

    /// Whether a guard can find the list and the range of the index.
    pub(super) fn is_predictable(&self, access: &Access<'_>) -> bool {
        !access.is_fenced
            && self.is_steady_list(access.place.list)
            && self.graph.slope(access.place.index) != Slope::Irregular
    }

    /// Whether every iteration indexes this same list.
    pub(super) fn is_steady_list(&self, list: NodeId) -> bool {
        self.graph.is_fixed(list) && self.end.lists.contains(&list)
    }
}

struct Runner<'a, 'c> {
    counted: &'c CountedLoop<'a>,
    stmt: &'a Stmt,
    /// The paths that have broken out of a block that has not ended yet.
    breaks: Vec<(Label, Path)>,
    found: Iteration<'a>,
}

impl<'a> Runner<'a, '_> {
    /// Runs a statement that is in no branch. Returns the path on which control goes on, if it does.
    fn top_stmt(&mut self, mut path: Path, stmt: &'a Stmt) -> Option<Path> {
        self.stmt = stmt;
        match stmt.kind {
            StmtKind::Assign(dest, ref rvalue) if self.is_invariant(&path, dest, rvalue) => {
                self.found.invariants.push(stmt);
                path.locals.insert(dest, self.invariant(dest.into()));
            }
            StmtKind::Push {
                list,
                stride,
                ref values,
            } if self.found.push.is_none() && values.len() == 1 => {
                let [list, value] = [list, values[0]].map(|it| self.read(&path, it));
                self.found.push = Some((list, stride, value));
                path.lists.push(list);
            }
            _ => return self.run(path, stmt),
        }
        Some(path)
    }

    fn is_invariant(&mut self, path: &Path, dest: Local, rvalue: &Rvalue) -> bool {
        let mut is_invariant = self.counted.survey.is_written_once(dest);
        rvalue.walk_operands(|&operand| {
            let id = self.read(path, operand);
            is_invariant &= matches!(self.found.graph[id], Node::Invariant(_));
        });
        let scalar_of = |operand| self.counted.function.scalar_of(operand);
        let changes_it = |kind: &StmtKind| match (rvalue, kind) {
            (Rvalue::Len(_), StmtKind::Push { .. }) => true,
            (Rvalue::Global(read), StmtKind::SetGlobal(written, _)) => read == written,
            (Rvalue::Item(_), &StmtKind::SetItem { value, .. }) => {
                scalar_of(value) == scalar_of(dest.into())
            }
            (Rvalue::Field { slot: read, .. }, &StmtKind::SetField { slot, value, .. }) => {
                *read == slot && scalar_of(value) == scalar_of(dest.into())
            }
            _ => false,
        };
        is_invariant && !allocates(rvalue) && !self.counted.has(changes_it)
    }

    fn block(&mut self, path: Path, block: &'a [Stmt]) -> Option<Path> {
        let before_exit = self.counted.survey.before_exit(block);
        let mut staying = before_exit.unwrap_or(block).iter();
        let path = staying.try_fold(path, |path, it| self.run(path, it))?;
        if before_exit.is_none() {
            return Some(path);
        }
        let mask = self.mask_of(&path);
        self.found.exits.push(mask);
        None
    }

    fn run(&mut self, mut path: Path, stmt: &'a Stmt) -> Option<Path> {
        self.stmt = stmt;
        match &stmt.kind {
            StmtKind::Assign(dest, rvalue) => {
                let value = self.rvalue(&mut path, rvalue, self.scalar_of((*dest).into()));
                path.locals.insert(*dest, value);
            }
            StmtKind::SetItem { item, value } => {
                let place = self.access(&mut path, item, self.scalar_of(*value));
                let value = self.read(&path, *value);
                path.stores.retain(|it| it.0 != place);
                path.stores.push((place, value));
            }
            StmtKind::If { .. } | StmtKind::Switch { .. } | StmtKind::Block { .. } => {
                return self.branch(path, stmt);
            }
            // Any other jump is in an exit.
            &StmtKind::Break(label) => {
                self.breaks.push((label, path));
                return None;
            }
            _ => self.note_other_effect(),
        }
        Some(path)
    }

    /// Runs a statement that has blocks, and joins the paths that come out at its end.
    fn branch(&mut self, path: Path, stmt: &'a Stmt) -> Option<Path> {
        let earlier_breaks = self.breaks.len();
        let mut ends = Vec::new();
        match &stmt.kind {
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => {
                let holds = self.compare(&path, cond);
                let fails = self.not(holds);
                let is_regular = [cond.lhs, cond.rhs].into_iter().all(|it| {
                    let id = self.read(&path, it);
                    self.found.graph.slope(id) != Slope::Irregular
                });
                for (mask, block) in [(holds, then), (fails, otherwise)] {
                    let mut inside = self.narrow(&path, mask);
                    inside.is_fenced |= is_regular;
                    ends.extend(self.block(inside, block));
                }
            }
            StmtKind::Block { label, body } => {
                ends.extend(self.block(path.clone(), body));
                let own = self.breaks.extract_if(.., |it| it.0 == *label);
                ends.extend(own.map(|it| it.1));
            }
            switch => switch.walk_blocks(|arm| {
                self.stmt = stmt;
                let mask = self.unknown(Scalar::Int);
                let inside = self.narrow(&path, mask);
                ends.extend(self.block(inside, arm));
            }),
        }
        self.stmt = stmt;
        let mut ends = ends.into_iter().rev();
        let last = ends.next()?;
        let mut joined = ends.fold(last, |rest, end| self.join(end, rest));
        if self.breaks.len() == earlier_breaks {
            // An iteration that leaves the loop is given up, so its lanes may count as being here.
            (joined.mask, joined.is_fenced) = (path.mask, path.is_fenced);
        }
        Some(joined)
    }

    fn narrow(&mut self, path: &Path, mask: NodeId) -> Path {
        let both = |outer| self.binary(BinaryOp::BitAnd, outer, mask);
        Path {
            mask: Some(path.mask.map_or(mask, both)),
            ..path.clone()
        }
    }

    fn join(&mut self, first: Path, second: Path) -> Path {
        let [mask, other_mask] = [&first, &second].map(|it| self.mask_of(it));
        let mut joined = Path {
            mask: Some(self.binary(BinaryOp::BitOr, mask, other_mask)),
            is_fenced: first.is_fenced || second.is_fenced,
            ..Path::default()
        };
        for &local in first.locals.keys().chain(second.locals.keys()) {
            let [a, b] = [&first, &second].map(|it| self.read(it, local.into()));
            joined.locals.insert(local, self.select(mask, a, b));
        }
        for &(place, _) in first.stores.iter().chain(&second.stores) {
            // Where one path stores nothing, the element gets the value that it has.
            let [a, b] = [&first, &second].map(|path| {
                let stored = path.stores.iter().find(|it| it.0 == place);
                stored.map_or_else(|| self.add(Node::Load(place), place.scalar), |it| it.1)
            });
            joined.stores.retain(|it| it.0 != place);
            joined.stores.push((place, self.select(mask, a, b)));
        }
        joined.lists = first.lists;
        joined.lists.retain(|list| second.lists.contains(list));
        joined
    }

    fn rvalue(&mut self, path: &mut Path, rvalue: &Rvalue, scalar: Scalar) -> NodeId {
        match *rvalue {
            Rvalue::Use(operand) => self.read(path, operand),
            Rvalue::Unary(UnaryOp::Neg, operand) => {
                self.arithmetic(path, BinaryOp::Sub, Operand::Int(0), operand)
            }
            Rvalue::Unary(op, operand) => {
                let operand = self.read(path, operand);
                self.add(Node::Unary(op, operand), scalar)
            }
            Rvalue::Binary(op, lhs, rhs) => self.arithmetic(path, op, lhs, rhs),
            Rvalue::Compare(ref cond) => {
                let mask = self.compare(path, cond);
                let [one, zero] = [1, 0].map(|it| self.invariant(Operand::Int(it)));
                self.select(mask, one, zero)
            }
            Rvalue::Item(ref item) => {
                let place = self.access(path, item, scalar);
                self.add(Node::Load(place), scalar)
            }
            _ => {
                if allocates(rvalue) {
                    self.note_other_effect();
                }
                self.unknown(scalar)
            }
        }
    }

    fn arithmetic(&mut self, path: &Path, op: BinaryOp, lhs: Operand, rhs: Operand) -> NodeId {
        use BinaryOp::*;

        let (wrapping, may_fail) = match op {
            Add => (WrappingAdd, true),
            Sub => (WrappingSub, true),
            Mul => (WrappingMul, true),
            op => (op, matches!(op, Div | Rem | Shl | Shr | ShrUnsigned)),
        };
        let operands = match (wrapping, lhs) {
            (WrappingAdd | WrappingMul, Operand::Int(_)) => [rhs, lhs],
            _ => [lhs, rhs],
        };
        let [lhs, rhs] = operands.map(|it| self.read(path, it));
        let result = self.binary(wrapping, lhs, rhs);
        if may_fail {
            self.found.checks.push((result, self.stmt));
        }
        result
    }

    fn access(&mut self, path: &mut Path, item: &Item, scalar: Scalar) -> Place {
        let place = Place {
            list: self.read(path, item.list),
            index: self.read(path, item.index),
            stride: item.stride,
            slot: item.slot,
            scalar,
        };
        path.lists.push(place.list);
        self.found.accesses.push(Access {
            stmt: self.stmt,
            place,
            is_checked: item.is_checked,
            is_store: matches!(self.stmt.kind, StmtKind::SetItem { .. }),
            earlier_stores: path.stores.iter().map(|it| it.0).collect(),
            is_fenced: path.is_fenced,
        });
        place
    }

    fn read(&mut self, path: &Path, operand: Operand) -> NodeId {
        let local = match operand {
            Operand::Local(local) if !self.counted.survey.is_invariant(operand) => local,
            _ => return self.invariant(operand),
        };
        path.locals.get(&local).copied().unwrap_or_else(|| {
            let induction = self.counted.inductions.iter().find(|it| it.local == local);
            let node = induction.map_or(Node::Carried(local), |&it| Node::Induction(it));
            self.add(node, self.scalar_of(operand))
        })
    }

    fn compare(&mut self, path: &Path, cond: &Cond) -> NodeId {
        let [lhs, rhs] = [cond.lhs, cond.rhs].map(|it| self.read(path, it));
        let graph = &self.found.graph;
        // A test of a `Bool` needs only the mask that it was made from.
        if let Node::Select(mask, one, zero) = graph[lhs]
            && [one, zero, rhs].map(|it| graph.constant(it)) == [Some(1), Some(0), Some(0)]
        {
            match cond.op {
                CompareOp::Ne | CompareOp::Gt => return mask,
                CompareOp::Eq | CompareOp::Le => return self.not(mask),
                CompareOp::Lt | CompareOp::Ge => {}
            }
        }
        self.add(Node::Compare(cond.op, lhs, rhs), Scalar::Int)
    }

    fn not(&mut self, mask: NodeId) -> NodeId {
        self.add(Node::Unary(UnaryOp::BitNot, mask), Scalar::Int)
    }

    fn select(&mut self, mask: NodeId, a: NodeId, b: NodeId) -> NodeId {
        match self.found.graph[mask] {
            _ if a == b => a,
            Node::Unary(UnaryOp::BitNot, opposite) => self.select(opposite, b, a),
            _ => self.add(Node::Select(mask, a, b), self.found.graph.scalar(a)),
        }
    }

    fn mask_of(&mut self, path: &Path) -> NodeId {
        (path.mask).unwrap_or_else(|| self.invariant(Operand::Int(-1)))
    }

    fn binary(&mut self, op: BinaryOp, lhs: NodeId, rhs: NodeId) -> NodeId {
        self.add(Node::Binary(op, lhs, rhs), self.found.graph.scalar(lhs))
    }

    fn invariant(&mut self, operand: Operand) -> NodeId {
        self.add(Node::Invariant(operand), self.scalar_of(operand))
    }

    fn unknown(&mut self, scalar: Scalar) -> NodeId {
        self.add(Node::Unknown(self.found.graph.len()), scalar)
    }

    fn add(&mut self, node: Node, scalar: Scalar) -> NodeId {
        self.found.graph.add(node, scalar, self.stmt)
    }

    fn note_other_effect(&mut self) {
        self.found.other_effect.get_or_insert(self.stmt);
    }

    fn scalar_of(&self, operand: Operand) -> Scalar {
        self.counted.function.scalar_of(operand)
    }
}

pub(super) fn allocates(rvalue: &Rvalue) -> bool {
    matches!(rvalue, Rvalue::NewRecord(..) | Rvalue::NewList(..))
}
