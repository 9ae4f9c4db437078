//! The loop of a [`Kernel`], which runs a strip a step at a time.
//!
//! ```text
//!             guard;  find where each stream starts;  done = 0
//! top:        load and compute each vector of the step
//!             if a lane is outside its window or would leave the loop { goto end }
//!             store, and add to the sums
//!             done = done + step
//!             if done < count { goto top }
//! end:        move the induction variables on by `done`, and total the sums
//! ```

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};
use cranelift_frontend::Variable;
use mir::Scalar;
use mir::loops::{CountedLoop, Hazard, Kernel, NodeId, Sum};
use runtime::abi;
use rustc_hash::FxHashMap;

use super::guard::Moment;
use super::lanes::{Lanes, lane_type};
use super::strips::Strip;
use super::{Region, Translator};
use crate::machine::WORD;

/// Where the first iteration of the strip finds its element, by the list and the base of the index.
pub(super) type Starts = FxHashMap<(NodeId, NodeId), Value>;

impl Translator<'_, '_> {
    /// Returns how many iterations the loop as written should run before this is tried again.
    pub(super) fn vector_strip(
        &mut self,
        counted: &CountedLoop<'_>,
        kernel: &Kernel<'_>,
        strip: Strip,
    ) -> Value {
        let step = i64::from(kernel.step());
        let count = self.b.ins().band_imm_s(strip.count, -step);
        let strip = Strip { count, ..strip };
        let mut now = self.guard(&kernel.graph, &kernel.guard, strip, |this, now| {
            this.test_hazards(kernel, now, count)
        });
        let starts = self.starts(kernel, &mut now);
        let pushed = kernel.push.map(|(list, stride, _)| {
            let list = self.value_at(&mut now, list);
            let len = self.load(Region::Len, WORD, list, abi::LEN);
            (list, len, self.element(list, len, stride))
        });
        let totals: Vec<_> = kernel
            .sums
            .iter()
            .map(|it| self.start_sum(kernel, it))
            .collect();
        let (done, zero) = (self.b.declare_var(WORD), self.int(0));
        self.b.def_var(done, zero);
        let (top, end) = (self.b.create_block(), self.b.create_block());
        self.jump(top, &[]);

        self.b.switch_to_block(top);
        self.locate(|_| Some(format!("{step} iterations at a time")));
        let before = self.b.use_var(done);
        let vectors = (0..kernel.vectors).map(|it| Lanes::new(kernel, &starts, before, it));
        let mut vectors: Vec<_> = vectors.collect();
        self.load_and_test(kernel, &mut vectors, end);
        for lanes in &mut vectors {
            for &(place, value) in &kernel.stores {
                let site = kernel.graph.source(value).site;
                let (value, start) = (self.lanes_of(lanes, value), lanes.start_of(place));
                self.sampled_as(site, |this| {
                    this.store_lanes(lanes, start, place.stride, value)
                });
            }
            if let Some(((_, stride, value), (_, _, start))) = kernel.push.zip(pushed) {
                let value = self.lanes_of(lanes, value);
                self.store_lanes(lanes, (start, 0), stride, value);
            }
            for (sum, &total) in kernel.sums.iter().zip(&totals) {
                let site = kernel.graph.source(sum.total).site;
                self.sampled_as(site, |this| this.add_to_sum(kernel, lanes, sum, total));
            }
        }
        let after = self.b.ins().iadd_imm_u(before, step);
        self.b.def_var(done, after);
        let goes_on = self.b.ins().icmp(IntCC::SignedLessThan, after, count);
        let finished = self.b.create_block();
        self.b.ins().brif(goes_on, top, &[], finished, &[]);
        self.b.seal_block(top);
        // It is the same number, but this way no value of the loop's has to outlive it.
        self.begin(finished);
        self.b.def_var(done, count);
        self.jump(end, &[]);

        self.begin(end);
        self.locate(|_| None);
        let done = self.b.use_var(done);
        for &induction in &counted.inductions {
            let value = self.induction_after(induction, done);
            self.assign(induction.local, value);
        }
        for (sum, &total) in kernel.sums.iter().zip(&totals) {
            self.finish_sum(kernel, sum, total);
        }
        if let Some((list, len, _)) = pushed {
            let len = self.b.ins().iadd(len, done);
            self.store(Region::Len, len, list, abi::LEN);
        }
        let has_done_nothing = self.b.ins().icmp_imm_u(IntCC::Equal, done, 0);
        self.retreat_if(has_done_nothing, strip.retreat);
        // What stopped it may be one odd element, which the loop as written is given time to pass.
        let has_finished = self.b.ins().icmp(IntCC::Equal, done, count);
        let [one, step] = [1, step].map(|it| self.int(it));
        self.b.ins().select(has_finished, one, step)
    }

    /// Words that are zero if the stores keep clear of the loads, and the pushes have room.
    fn test_hazards(
        &mut self,
        kernel: &Kernel<'_>,
        now: &mut Moment<'_>,
        count: Value,
    ) -> Vec<Value> {
        let mut conds = Vec::new();
        for hazard in &kernel.hazards {
            let (Hazard::Aliased(a, b) | Hazard::Near(a, b, _)) = *hazard;
            let [a, b] = [a, b].map(|it| self.value_at(now, it));
            conds.push(match hazard {
                Hazard::Aliased(..) => self.b.ins().icmp(IntCC::Equal, a, b),
                Hazard::Near(_, _, range) => {
                    let distance = self.b.ins().isub(a, b);
                    let past_start = self.b.ins().iadd_imm_s(distance, -range.start);
                    let width = range.end - range.start;
                    (self.b.ins()).icmp_imm_u(IntCC::UnsignedLessThan, past_start, width)
                }
            });
        }
        if let Some((list, ..)) = kernel.push {
            let list = self.value_at(now, list);
            let len = self.load(Region::Len, WORD, list, abi::LEN);
            let capacity = self.load(Region::Buffer, WORD, list, abi::CAPACITY);
            let room = self.b.ins().isub(capacity, len);
            conds.push(self.b.ins().icmp(IntCC::SignedLessThan, room, count));
        }
        let any = self.any(conds);
        Vec::from_iter(any.map(|it| self.b.ins().uextend(WORD, it)))
    }

    fn starts(&mut self, kernel: &Kernel<'_>, now: &mut Moment<'_>) -> Starts {
        let mut starts = Starts::default();
        for stream in &kernel.guard.streams {
            let [list, base] = [stream.list, stream.base].map(|it| self.value_at(now, it));
            let start = self.element(list, base, stream.stride);
            starts.insert((stream.list, stream.base), start);
        }
        starts
    }

    /// Does every load of the step, and then leaves for `end` unless all of its lanes can go on.
    fn load_and_test(&mut self, kernel: &Kernel<'_>, vectors: &mut [Lanes<'_>], end: Block) {
        let (mut members, mut tests) = (Vec::new(), Vec::new());
        for lanes in vectors {
            for &(id, window) in &kernel.guard.windows {
                if kernel.graph[id].is_data() {
                    members.push((window, self.lanes_of(lanes, id)));
                }
            }
            tests.extend(kernel.exits.iter().map(|&it| self.lanes_of(lanes, it)));
            for &id in &kernel.results {
                self.lanes_of(lanes, id);
            }
        }
        tests.extend(self.test_windows(members));
        if let Some(bits) = self.any(tests) {
            let must_stop = self.b.ins().vany_true(bits);
            self.retreat_if(must_stop, end);
        }
    }

    /// A variable for the sum itself if it is of floats, and else for the subtotals of the lanes.
    fn start_sum(&mut self, kernel: &Kernel<'_>, sum: &Sum) -> Variable {
        let start = match kernel.graph.scalar(sum.total) {
            Scalar::Float => self.local(sum.local),
            _ => self.splat_constant(lane_type(kernel, Scalar::Int), 0),
        };
        let total = self.b.declare_var(self.b.func.dfg.value_type(start));
        self.b.def_var(total, start);
        total
    }

    fn add_to_sum(
        &mut self,
        kernel: &Kernel<'_>,
        lanes: &mut Lanes<'_>,
        sum: &Sum,
        total: Variable,
    ) {
        let (addend, mut so_far) = (self.lanes_of(lanes, sum.addend), self.b.use_var(total));
        if kernel.graph.scalar(sum.total) == Scalar::Float {
            for lane in if kernel.is_ascending { [0, 1] } else { [1, 0] } {
                let addend = self.b.ins().extractlane(addend, lane);
                so_far = self.b.ins().fadd(so_far, addend);
            }
        } else {
            so_far = self.b.ins().iadd(so_far, addend);
        }
        self.b.def_var(total, so_far);
    }

    fn finish_sum(&mut self, kernel: &Kernel<'_>, sum: &Sum, total: Variable) {
        let mut total = self.b.use_var(total);
        if kernel.graph.scalar(sum.total) == Scalar::Int {
            while self.b.func.dfg.value_type(total).lane_type() != WORD {
                let (low, high) = (
                    self.b.ins().swiden_low(total),
                    self.b.ins().swiden_high(total),
                );
                total = self.b.ins().iadd(low, high);
            }
            let subtotals = [0, 1].map(|lane| self.b.ins().extractlane(total, lane));
            let start = self.local(sum.local);
            total = subtotals
                .into_iter()
                .fold(start, |a, b| self.b.ins().iadd(a, b));
        }
        self.assign(sum.local, total);
    }
}
