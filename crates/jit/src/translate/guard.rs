//! The [guard](Guard) of a strip, and the copy of a loop that has no checks because of it.
//!
//! Each test gives a word that is zero if it passes, so that all of them need only one branch.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use mir::loops::{CountedLoop, Graph, Guard, Node, NodeId, Stream, Version, Window};
use mir::{Operand, Stmt};
use runtime::abi;
use rustc_hash::FxHashMap;

use super::strips::Strip;
use super::{Region, Translator};
use crate::machine::WORD;

/// What a guard has settled for one statement.
#[derive(Clone, Copy, Default)]
pub(super) struct Settled {
    pub(super) cannot_fail: bool,
    /// Of the list that it indexes.
    pub(super) len: Option<Value>,
    pub(super) items: Option<Value>,
}

/// The values of a graph's regular nodes on one iteration.
pub(super) struct Moment<'a> {
    graph: &'a Graph<'a>,
    /// How many iterations from now that is.
    iterations: Value,
    values: FxHashMap<NodeId, Value>,
}

impl<'a> Moment<'a> {
    pub(super) fn new(graph: &'a Graph<'a>, iterations: Value) -> Self {
        Self {
            graph,
            iterations,
            values: FxHashMap::default(),
        }
    }
}

impl Translator<'_, '_> {
    pub(super) fn unchecked_strip(
        &mut self,
        counted: &CountedLoop<'_>,
        version: &Version<'_>,
        strip: Strip,
    ) {
        let mut now = self.guard(&version.graph, &version.guard, strip, |_, _| Vec::new());
        for &stmt in &version.proven {
            self.settled.entry(stmt).or_default().cannot_fail = true;
        }
        for &(stmt, list) in &version.steady {
            let list = self.value_at(&mut now, list);
            let len = self.load(Region::Len, WORD, list, abi::LEN);
            let items = self.load(Region::Buffer, WORD, list, abi::ITEMS);
            let settled = self.settled.entry(stmt).or_default();
            (settled.len, settled.items) = (Some(len), Some(items));
        }

        let end = self.induction_after(counted.counter, strip.count);
        let (top, done) = (self.b.create_block(), self.b.create_block());
        self.jump(top, &[]);
        self.b.switch_to_block(top);
        let is_invariant =
            |stmt: &Stmt| version.invariants.iter().any(|&it| std::ptr::eq(it, stmt));
        for stmt in counted.without_test().filter(|it| !is_invariant(it)) {
            self.block(std::slice::from_ref(stmt));
        }
        let counter = self.local(counted.counter.local);
        let goes_on = self.b.ins().icmp(IntCC::NotEqual, counter, end);
        self.b.ins().brif(goes_on, top, &[], done, &[]);
        self.b.seal_block(top);
        self.begin(done);
        self.settled.clear();
        self.known = Settled::default();
    }

    /// Retreats unless the guard passes, and `more_tests` too. Returns the strip's first iteration.
    pub(super) fn guard<'g>(
        &mut self,
        graph: &'g Graph<'g>,
        guard: &Guard,
        strip: Strip,
        more_tests: impl FnOnce(&mut Self, &mut Moment<'g>) -> Vec<Value>,
    ) -> Moment<'g> {
        self.locate(|_| Some("guard".to_owned()));
        let (zero, last) = (self.int(0), self.b.ins().iadd_imm_s(strip.count, -1));
        let mut ends = [zero, last].map(|it| Moment::new(graph, it));

        let mut members = Vec::new();
        for &(id, window) in &guard.windows {
            match graph[id] {
                node if node.is_data() => continue,
                Node::Induction(induction) => {
                    members.push((window, self.value_at(&mut ends[1], id)));
                    if let Operand::Local(step) = induction.step {
                        members.push((Window::INDEX, self.local(step)));
                    }
                }
                _ => {}
            }
            members.push((window, self.value_at(&mut ends[0], id)));
        }
        let mut tests = self.test_windows(members);

        let margins = guard
            .streams
            .iter()
            .flat_map(|it| self.margins(&mut ends, it));
        let margins: Vec<_> = margins.collect();
        let any_margin = self.any(margins);
        tests.extend(any_margin.map(|it| self.b.ins().ushr_imm_u(it, 63)));
        let [mut now, _] = ends;
        tests.extend(more_tests(self, &mut now));
        if let Some(has_failed) = self.any(tests) {
            self.retreat_if(has_failed, strip.retreat);
        }
        now
    }

    /// For each window, the bits that its members have outside it. They are words, or vectors of words.
    pub(super) fn test_windows(&mut self, mut members: Vec<(Window, Value)>) -> Vec<Value> {
        members.sort_by_key(|(window, _)| (window.bits, window.is_signed));
        let mut tests = Vec::new();
        for group in members.chunk_by(|a, b| a.0 == b.0) {
            let window = group[0].0.interval();
            let from_zero = group.iter().map(|&(_, value)| {
                if window.min == 0 {
                    return value;
                }
                let bias = self.constant_like(value, -window.min);
                self.b.ins().iadd(value, bias)
            });
            let from_zero = from_zero.collect();
            if let Some(bits) = self.any(from_zero) {
                let outside = self.constant_like(bits, !(window.max - window.min));
                tests.push(self.b.ins().band(bits, outside));
            }
        }
        tests
    }

    /// How many elements the list has before the stream and after it.
    fn margins(&mut self, ends: &mut [Moment<'_>; 2], stream: &Stream) -> [Value; 2] {
        let [first, last] = ends.each_mut().map(|it| self.value_at(it, stream.base));
        let (low, high) = match stream.is_rising {
            Some(true) => (first, last),
            Some(false) => (last, first),
            None => (
                self.b.ins().smin(first, last),
                self.b.ins().smax(first, last),
            ),
        };
        let list = self.value_at(&mut ends[0], stream.list);
        let len = self.load(Region::Len, WORD, list, abi::LEN);
        let above = self.b.ins().isub(len, high);
        [
            self.b.ins().iadd_imm_s(low, stream.least_offset),
            self.b.ins().iadd_imm_s(above, -1 - stream.greatest_offset),
        ]
    }

    /// The bits that are set in any of the values, if there are some.
    pub(super) fn any(&mut self, values: Vec<Value>) -> Option<Value> {
        values.into_iter().reduce(|a, b| self.b.ins().bor(a, b))
    }

    pub(super) fn value_at(&mut self, moment: &mut Moment<'_>, id: NodeId) -> Value {
        if let Some(&value) = moment.values.get(&id) {
            return value;
        }
        let value = match moment.graph[id] {
            Node::Invariant(operand) => self.operand(operand),
            Node::Induction(induction) => self.induction_after(induction, moment.iterations),
            Node::Carried(local) => self.local(local),
            Node::Binary(op, lhs, rhs) => {
                let [lhs, rhs] = [lhs, rhs].map(|it| self.value_at(moment, it));
                self.binary_of_values(op, lhs, rhs, None)
            }
            #[expect(clippy::unreachable, reason = "the analysis refuses any other loop")]
            _ => unreachable!("a guard asks only for what changes regularly"),
        };
        moment.values.insert(id, value);
        value
    }
}
