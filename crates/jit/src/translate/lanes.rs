//! The vector instructions for the nodes of a [`Kernel`].
//!
//! The lanes are in the order of the addresses, so in a loop that goes down its lists the first
//! iteration has the last lane. Bytes are widened to the lanes as they are loaded.

use cranelift_codegen::ir::{
    ConstantData, Endianness, InstBuilder, MemFlagsData, Type, Value, types,
};
use mir::loops::{Induction, Kernel, Node, NodeId, Place, Reciprocal};
use mir::{BinaryOp, Operand, Scalar, Stride, UnaryOp};
use rustc_hash::FxHashMap;

use super::arithmetic::ALMOST_HALF;
use super::vector::Starts;
use super::{Region, Translator};
use crate::machine::{WORD, type_of};

/// 2⁵² + 2⁵¹. Adding a small integer to the bits of this float adds that integer to its value.
const CONVERSION_BIAS: f64 = 6_755_399_441_055_744.0;

/// One vector of iterations within a step.
pub(super) struct Lanes<'a> {
    kernel: &'a Kernel<'a>,
    starts: &'a Starts,
    /// The iterations of the strip that came before the step.
    before: Value,
    /// And those of the step that come before this vector.
    skipped: i64,
    values: FxHashMap<NodeId, Value>,
}

impl<'a> Lanes<'a> {
    pub(super) fn new(
        kernel: &'a Kernel<'a>,
        starts: &'a Starts,
        before: Value,
        vector: u32,
    ) -> Self {
        Self {
            kernel,
            starts,
            before,
            skipped: (vector * kernel.lanes()).into(),
            values: FxHashMap::default(),
        }
    }

    /// An address, and how many elements past it the place is on the strip's first iteration.
    pub(super) fn start_of(&self, place: Place) -> (Value, i64) {
        let (base, offset) = self.kernel.graph.split_offset(place.index);
        (self.starts[&(place.list, base)], offset)
    }

    /// Which iteration of the step a lane has.
    fn iteration(&self, lane: u32) -> i64 {
        let from_first = match self.kernel.is_ascending {
            true => lane,
            false => self.kernel.lanes() - 1 - lane,
        };
        self.skipped + i64::from(from_first)
    }
}

pub(super) fn lane_type(kernel: &Kernel<'_>, scalar: Scalar) -> Type {
    match (scalar, kernel.lane_bits) {
        (Scalar::Float, _) => types::F64X2,
        (_, 8) => types::I8X16,
        (_, 16) => types::I16X8,
        (_, 32) => types::I32X4,
        _ => types::I64X2,
    }
}

impl Translator<'_, '_> {
    pub(super) fn lanes_of(&mut self, lanes: &mut Lanes<'_>, id: NodeId) -> Value {
        if let Some(&value) = lanes.values.get(&id) {
            return value;
        }
        let site = lanes.kernel.graph.source(id).site;
        let value = self.sampled_as(site, |this| this.compute_lanes(lanes, id));
        lanes.values.insert(id, value);
        value
    }

    fn compute_lanes(&mut self, lanes: &mut Lanes<'_>, id: NodeId) -> Value {
        let kernel = lanes.kernel;
        let ty = lane_type(kernel, kernel.graph.scalar(id));
        match kernel.graph[id] {
            Node::Invariant(Operand::Int(constant)) => self.splat_constant(ty, constant),
            Node::Invariant(Operand::Float(bits)) => self.splat_constant(ty, bits as i64),
            Node::Invariant(operand) => {
                let word = self.operand(operand);
                self.splat(ty, word)
            }
            Node::Induction(induction) => self.induction_lanes(lanes, induction, ty),
            Node::Load(place) => self.load_lanes(lanes, place, ty),
            Node::Unary(op, operand) => {
                let operand = self.lanes_of(lanes, operand);
                self.unary_lanes(op, operand)
            }
            Node::Binary(op, lhs, rhs) => self.binary_lanes(lanes, op, lhs, rhs),
            Node::Compare(op, lhs, rhs) => {
                let [x, y] = [lhs, rhs].map(|it| self.lanes_of(lanes, it));
                self.compare(op, kernel.graph.scalar(lhs), x, y)
            }
            Node::Select(mask, yes, no) => {
                let [mask, yes, no] = [mask, yes, no].map(|it| self.lanes_of(lanes, it));
                let mask = self.reinterpret(ty, mask);
                self.b.ins().bitselect(mask, yes, no)
            }
            #[expect(clippy::unreachable, reason = "the analysis refuses any other loop")]
            Node::Carried(_) | Node::Unknown(_) => unreachable!("a kernel computes neither"),
        }
    }

    fn unary_lanes(&mut self, op: UnaryOp, x: Value) -> Value {
        let [floats, ints] = [types::F64X2, types::I64X2];
        let bias = |this: &mut Self, ty| this.splat_constant(ty, CONVERSION_BIAS.to_bits() as i64);
        match op {
            // x86-64 has no instruction for either conversion before AVX-512.
            UnaryOp::IntToFloat => {
                let [bits, bias] = [ints, floats].map(|ty| bias(self, ty));
                let biased = self.b.ins().iadd(x, bits);
                let biased = self.reinterpret(floats, biased);
                self.b.ins().fsub(biased, bias)
            }
            // NaN and any float that is too large for this give bits far outside the lane's window.
            UnaryOp::FloatToInt => {
                let [bits, bias] = [ints, floats].map(|ty| bias(self, ty));
                let whole = self.b.ins().trunc(x);
                let biased = self.b.ins().fadd(whole, bias);
                let biased = self.reinterpret(ints, biased);
                self.b.ins().isub(biased, bits)
            }
            UnaryOp::Round => {
                let [sign_bit, almost_half] =
                    [-0.0, ALMOST_HALF].map(|it| self.splat_constant(floats, it.to_bits() as i64));
                let sign = self.b.ins().band(x, sign_bit);
                let nudge = self.b.ins().bor(almost_half, sign);
                let nudged = self.b.ins().fadd(x, nudge);
                self.b.ins().trunc(nudged)
            }
            op => self.unary_of_value(op, x),
        }
    }

    fn binary_lanes(
        &mut self,
        lanes: &mut Lanes<'_>,
        op: BinaryOp,
        lhs: NodeId,
        rhs: NodeId,
    ) -> Value {
        use BinaryOp::{Div, Rem, Shl, Shr, ShrUnsigned, WrappingMul};

        let (kernel, x) = (lanes.kernel, self.lanes_of(lanes, lhs));
        match (op, kernel.graph.constant(rhs)) {
            (Shl, Some(count)) => self.b.ins().ishl_imm_u(x, count),
            // x86-64 takes several instructions to keep the signs of 64-bit lanes.
            (Shr, Some(count)) if kernel.range(lhs).min < 0 => self.b.ins().sshr_imm_u(x, count),
            (Shr | ShrUnsigned, Some(count)) => self.b.ins().ushr_imm_u(x, count),
            (Rem, Some(divisor)) if divisor.count_ones() == 1 => {
                let mask = self.constant_like(x, divisor - 1);
                self.b.ins().band(x, mask)
            }
            (Div | Rem, Some(divisor)) => {
                let reciprocal = Reciprocal::new(divisor, kernel.range(lhs).max, kernel.lane_bits);
                let Reciprocal { multiplier, shift } =
                    reciprocal.expect("the lanes were chosen for it");
                let product = self.scale_lanes(x, multiplier);
                let quotient = self.b.ins().ushr_imm_u(product, i64::from(shift));
                if op == Div {
                    return quotient;
                }
                let multiple = self.scale_lanes(quotient, divisor);
                self.b.ins().isub(x, multiple)
            }
            (WrappingMul, Some(factor)) => self.scale_lanes(x, factor),
            _ => {
                let y = self.lanes_of(lanes, rhs);
                match op {
                    WrappingMul => self.multiply_lanes(x, y),
                    op => self.binary_of_values(op, x, y, None),
                }
            }
        }
    }

    fn scale_lanes(&mut self, x: Value, factor: i64) -> Value {
        let lane_bits = self.b.func.dfg.value_type(x).lane_bits();
        if factor.count_ones() == 1 && factor.trailing_zeros() < lane_bits {
            return self
                .b
                .ins()
                .ishl_imm_u(x, i64::from(factor.trailing_zeros()));
        }
        let factor = self.constant_like(x, factor);
        self.multiply_lanes(x, factor)
    }

    /// In 64-bit lanes, the kernel has seen to it that the high halves of all three are zero.
    fn multiply_lanes(&mut self, x: Value, y: Value) -> Value {
        if self.b.func.dfg.value_type(x) != types::I64X2 {
            return self.b.ins().imul(x, y);
        }
        let [x, y] = [x, y].map(|it| self.reinterpret(types::I32X4, it));
        let product = self.b.ins().imul(x, y);
        self.reinterpret(types::I64X2, product)
    }

    fn induction_lanes(&mut self, lanes: &Lanes<'_>, induction: Induction, ty: Type) -> Value {
        let first = self.induction_after(induction, lanes.before);
        let first = self.splat(ty, first);
        let iterations = (0..ty.lane_count()).map(|lane| lanes.iteration(lane));
        let changes = match induction.step {
            Operand::Int(step) => {
                self.vector_constant(ty, iterations.map(|it| it.wrapping_mul(step)))
            }
            step => {
                let (step, mut changes) = (self.operand(step), self.splat_constant(ty, 0));
                for (lane, iteration) in (0..).zip(iterations) {
                    let change = self.b.ins().imul_imm_s(step, iteration);
                    let change = self.narrow(ty.lane_type(), change);
                    changes = self.b.ins().insertlane(changes, change, lane);
                }
                changes
            }
        };
        match induction.is_subtracted {
            true => self.b.ins().isub(first, changes),
            false => self.b.ins().iadd(first, changes),
        }
    }

    fn load_lanes(&mut self, lanes: &Lanes<'_>, place: Place, ty: Type) -> Value {
        let (start, flags) = (lanes.start_of(place), self.unaligned(place.scalar));
        if lanes.kernel.graph.is_fixed(place.index) {
            let offset = (start.1 * size_of_element(place.stride)) as i32;
            let word = match place.stride {
                Stride::Byte => self.b.ins().uload8(WORD, flags, start.0, offset),
                Stride::Words(_) => {
                    self.b
                        .ins()
                        .load(type_of(place.scalar), flags, start.0, offset)
                }
            };
            return self.splat(ty, word);
        }
        let (address, offset) = self.address_of_lanes(lanes, start, place.stride);
        let Some((packed, packed_lanes)) = packed_bytes(place.stride, ty) else {
            return self.b.ins().load(ty, flags, address, offset);
        };
        let bytes = self.b.ins().load(packed, flags, address, offset);
        let bytes = self.b.ins().scalar_to_vector(packed_lanes, bytes);
        let mut vector = self.reinterpret(types::I8X16, bytes);
        while self.b.func.dfg.value_type(vector) != ty {
            vector = self.b.ins().uwiden_low(vector);
        }
        vector
    }

    pub(super) fn store_lanes(
        &mut self,
        lanes: &Lanes<'_>,
        start: (Value, i64),
        stride: Stride,
        mut value: Value,
    ) {
        let ty = self.b.func.dfg.value_type(value);
        if let Some((_, packed_lanes)) = packed_bytes(stride, ty) {
            let low_bytes = (0..16).map(|lane| (lane * ty.lane_bits() / 8 % 16) as u8);
            let low_bytes = self.b.func.dfg.immediates.push(low_bytes.collect());
            let bytes = self.reinterpret(types::I8X16, value);
            let bytes = self.b.ins().shuffle(bytes, bytes, low_bytes);
            let bytes = self.reinterpret(packed_lanes, bytes);
            value = self.b.ins().extractlane(bytes, 0);
        }
        let (address, offset) = self.address_of_lanes(lanes, start, stride);
        let flags = self.unaligned(if ty == types::F64X2 {
            Scalar::Float
        } else {
            Scalar::Int
        });
        self.b.ins().store(flags, value, address, offset);
    }

    /// That of the lowest lane, as a value and an offset in bytes.
    fn address_of_lanes(
        &mut self,
        lanes: &Lanes<'_>,
        (start, offset): (Value, i64),
        stride: Stride,
    ) -> (Value, i32) {
        let size = size_of_element(stride);
        let moved = self.b.ins().imul_imm_s(lanes.before, size);
        let (address, offset) = match lanes.kernel.is_ascending {
            true => (self.b.ins().iadd(start, moved), offset + lanes.iteration(0)),
            false => (self.b.ins().isub(start, moved), offset - lanes.iteration(0)),
        };
        (address, (offset * size) as i32)
    }

    fn unaligned(&mut self, scalar: Scalar) -> MemFlagsData {
        let region = self.flags(Region::Items(scalar)).alias_region();
        MemFlagsData::new().with_notrap().with_alias_region(region)
    }

    fn splat(&mut self, ty: Type, word: Value) -> Value {
        let lane = self.narrow(ty.lane_type(), word);
        self.b.ins().splat(ty, lane)
    }

    fn narrow(&mut self, lane: Type, word: Value) -> Value {
        match lane.bits() {
            64 => word,
            _ => self.b.ins().ireduce(lane, word),
        }
    }

    /// A word, or a vector with it in each lane, of the same type as `model`.
    pub(super) fn constant_like(&mut self, model: Value, constant: i64) -> Value {
        match self.b.func.dfg.value_type(model) {
            WORD => self.int(constant),
            ty => self.splat_constant(ty, constant),
        }
    }

    pub(super) fn splat_constant(&mut self, ty: Type, bits: i64) -> Value {
        self.vector_constant(ty, (0..ty.lane_count()).map(|_| bits))
    }

    fn vector_constant(&mut self, ty: Type, lanes: impl Iterator<Item = i64>) -> Value {
        let size = ty.lane_type().bytes() as usize;
        let bytes: ConstantData = lanes
            .flat_map(|it| it.to_le_bytes().into_iter().take(size))
            .collect();
        let constant = self.b.func.dfg.constants.insert(bytes);
        self.b.ins().vconst(ty, constant)
    }

    fn reinterpret(&mut self, ty: Type, vector: Value) -> Value {
        if self.b.func.dfg.value_type(vector) == ty {
            return vector;
        }
        let flags = MemFlagsData::new().with_endianness(Endianness::Little);
        self.b.ins().bitcast(ty, flags, vector)
    }
}

fn size_of_element(stride: Stride) -> i64 {
    match stride {
        Stride::Byte => 1,
        Stride::Words(count) => 8 * i64::from(count),
    }
}

/// If the elements are narrower than the lanes, the integer that holds a vector's worth of them, and
/// the vector of such integers.
fn packed_bytes(stride: Stride, lanes: Type) -> Option<(Type, Type)> {
    match (stride, lanes.lane_count()) {
        (Stride::Byte, 2) => Some((types::I16, types::I16X8)),
        (Stride::Byte, 4) => Some((types::I32, types::I32X4)),
        (Stride::Byte, 8) => Some((types::I64, types::I64X2)),
        _ => None,
    }
}
