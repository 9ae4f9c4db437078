//! What each instruction does.

use mir::FuncId;
use runtime::{Failure, FailureKind, Operation, abi};

use super::cpu::{Cpu, Dispatch, Handler, Next, Op, Then, handler};
use crate::instr::{Dst, Instr, Label, Src, Srcs};

/// Defines a type for each instruction, so that handlers can be put together from several.
macro_rules! ops {
    (|$cpu:ident, $next:ident| $($name:ident { $($field:ident),* } => $body:expr,)*) => {
        $(pub(super) struct $name;

        impl Op for $name {
            #[inline(always)]
            #[allow(unused_unsafe, reason = "only some instructions touch memory")]
            unsafe fn run<$next: Next>($cpu: Cpu) {
                // SAFETY: the caller knows what the instruction is. The MIR gives each operand that
                // is used as an object a live one of the right kind, and indexes are checked here.
                unsafe {
                    let &Instr::$name { $($field,)* .. } = $cpu.instr() else {
                        std::hint::unreachable_unchecked()
                    };
                    $body
                }
            }
        })*

        /// The handler that runs just this instruction.
        pub(super) fn single(instr: &Instr) -> Handler {
            match instr {
                $(Instr::$name { .. } => handler::<Then<$name>>,)*
            }
        }
    };
}

ops! { |cpu, N|
    Move { dst, src } => cpu.put::<N>(dst, cpu.word(src)),
    Int { dst, value } => cpu.put::<N>(dst, value),
    Float { dst, value } => cpu.put::<N>(dst, value),
    Null { dst } => cpu.put::<N>(dst, 0_u64),
    Function { dst, function } => cpu.put::<N>(dst, u64::from(function.0)),
    Constant { dst, constant } => cpu.put::<N>(dst, cpu.runtime().constant(constant)),
    Global { dst, global } => cpu.put::<N>(dst, *cpu.global(global.index())),
    SetGlobal { global, src } => cpu.store::<N, _>(cpu.global(global.index()), cpu.word(src)),

    Add { dst, a, b } => cpu.put_checked::<N>(dst, cpu.int(a).checked_add(cpu.int(b)), Operation::Add),
    Sub { dst, a, b } => cpu.put_checked::<N>(dst, cpu.int(a).checked_sub(cpu.int(b)), Operation::Sub),
    Mul { dst, a, b } => cpu.put_checked::<N>(dst, cpu.int(a).checked_mul(cpu.int(b)), Operation::Mul),
    Div { dst, a, b } => match cpu.int(b) {
        0 => cpu.fail_with(division_by_zero),
        b => cpu.put_checked::<N>(dst, cpu.int(a).checked_div(b), Operation::Div),
    },
    Rem { dst, a, b } => match cpu.int(b) {
        0 => cpu.fail_with(division_by_zero),
        b => cpu.put::<N>(dst, cpu.int(a).wrapping_rem(b)),
    },
    Shl { dst, a, b } => cpu.with_count(b, |count| cpu.put::<N>(dst, cpu.int(a) << count)),
    Shr { dst, a, b } => cpu.with_count(b, |count| cpu.put::<N>(dst, cpu.int(a) >> count)),
    ShrUnsigned { dst, a, b } => cpu.with_count(b, |count| cpu.put::<N>(dst, cpu.word(a) >> count)),
    RotateLeft { dst, a, b } => cpu.put::<N>(dst, cpu.int(a).rotate_left(cpu.int(b) as u32)),
    WrapAdd { dst, a, b } => cpu.put::<N>(dst, cpu.int(a).wrapping_add(cpu.int(b))),
    WrapSub { dst, a, b } => cpu.put::<N>(dst, cpu.int(a).wrapping_sub(cpu.int(b))),
    WrapMul { dst, a, b } => cpu.put::<N>(dst, cpu.int(a).wrapping_mul(cpu.int(b))),
    AddOverflows { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.int(a).overflowing_add(cpu.int(b)).1)),
    SubOverflows { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.int(a).overflowing_sub(cpu.int(b)).1)),
    MulOverflows { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.int(a).overflowing_mul(cpu.int(b)).1)),
    And { dst, a, b } => cpu.put::<N>(dst, cpu.int(a) & cpu.int(b)),
    Or { dst, a, b } => cpu.put::<N>(dst, cpu.int(a) | cpu.int(b)),
    Xor { dst, a, b } => cpu.put::<N>(dst, cpu.int(a) ^ cpu.int(b)),
    Neg { dst, a } => cpu.put_checked::<N>(dst, cpu.int(a).checked_neg(), Operation::Neg),
    CountOnes { dst, a } => cpu.put::<N>(dst, u64::from(cpu.int(a).count_ones())),
    LeadingZeros { dst, a } => cpu.put::<N>(dst, u64::from(cpu.int(a).leading_zeros())),
    TrailingZeros { dst, a } => cpu.put::<N>(dst, u64::from(cpu.int(a).trailing_zeros())),

    AddImm { dst, a, b } => cpu.put_checked::<N>(dst, cpu.int(a).checked_add(b), Operation::Add),
    SubImm { dst, a, b } => cpu.put_checked::<N>(dst, cpu.int(a).checked_sub(b), Operation::Sub),
    MulImm { dst, a, b } => cpu.put_checked::<N>(dst, cpu.int(a).checked_mul(b), Operation::Mul),
    DivImm { dst, a, b, inverse } => cpu.put::<N>(dst, divide(cpu.int(a), b, inverse).0),
    RemImm { dst, a, b, inverse } => cpu.put::<N>(dst, divide(cpu.int(a), b, inverse).1),
    ShlImm { dst, a, b } => cpu.put::<N>(dst, cpu.int(a) << b),
    ShrImm { dst, a, b } => cpu.put::<N>(dst, cpu.int(a) >> b),
    ShrUnsignedImm { dst, a, b } => cpu.put::<N>(dst, cpu.word(a) >> b),
    RotateLeftImm { dst, a, b } => cpu.put::<N>(dst, cpu.int(a).rotate_left(b)),
    WrapAddImm { dst, a, b } => cpu.put::<N>(dst, cpu.int(a).wrapping_add(b)),
    WrapMulImm { dst, a, b } => cpu.put::<N>(dst, cpu.int(a).wrapping_mul(b)),
    AndImm { dst, a, b } => cpu.put::<N>(dst, cpu.int(a) & b),
    XorImm { dst, a, b } => cpu.put::<N>(dst, cpu.int(a) ^ b),

    FloatAdd { dst, a, b } => cpu.put::<N>(dst, cpu.float(a) + cpu.float(b)),
    FloatSub { dst, a, b } => cpu.put::<N>(dst, cpu.float(a) - cpu.float(b)),
    FloatMul { dst, a, b } => cpu.put::<N>(dst, cpu.float(a) * cpu.float(b)),
    FloatDiv { dst, a, b } => cpu.put::<N>(dst, cpu.float(a) / cpu.float(b)),
    FloatRem { dst, a, b } => cpu.put::<N>(dst, cpu.float(a) % cpu.float(b)),
    Pow { dst, a, b } => cpu.put::<N>(dst, cpu.float(a).powf(cpu.float(b))),
    Atan2 { dst, a, b } => cpu.put::<N>(dst, cpu.float(a).atan2(cpu.float(b))),
    Hypot { dst, a, b } => cpu.put::<N>(dst, cpu.float(a).hypot(cpu.float(b))),
    FloatMulAdd { dst, a, b, c } => cpu.put::<N>(dst, cpu.float(a) * cpu.float(b) + cpu.float(c)),
    FloatMulSub { dst, a, b, c } => cpu.put::<N>(dst, cpu.float(a) * cpu.float(b) - cpu.float(c)),
    FloatMulFrom { dst, a, b, c } => cpu.put::<N>(dst, cpu.float(c) - cpu.float(a) * cpu.float(b)),
    FloatMulMul { dst, a, b, c } => cpu.put::<N>(dst, cpu.float(a) * cpu.float(b) * cpu.float(c)),
    FloatAddAdd { dst, a, b, c } => cpu.put::<N>(dst, cpu.float(a) + cpu.float(b) + cpu.float(c)),
    FloatAddMul { dst, a, b, c } => cpu.put::<N>(dst, (cpu.float(a) + cpu.float(b)) * cpu.float(c)),
    FloatSubAdd { dst, a, b, c } => cpu.put::<N>(dst, cpu.float(a) - cpu.float(b) + cpu.float(c)),
    FloatSubMul { dst, a, b, c } => cpu.put::<N>(dst, (cpu.float(a) - cpu.float(b)) * cpu.float(c)),
    ToFloat { dst, a } => cpu.put::<N>(dst, cpu.int(a) as f64),
    ToInt { dst, a } => cpu.put::<N>(dst, cpu.float(a) as i64),
    FloatNeg { dst, a } => cpu.put::<N>(dst, -cpu.float(a)),
    FloatAbs { dst, a } => cpu.put::<N>(dst, cpu.float(a).abs()),
    Sqrt { dst, a } => cpu.put::<N>(dst, cpu.float(a).sqrt()),
    Floor { dst, a } => cpu.put::<N>(dst, cpu.float(a).floor()),
    Ceil { dst, a } => cpu.put::<N>(dst, cpu.float(a).ceil()),
    Trunc { dst, a } => cpu.put::<N>(dst, cpu.float(a).trunc()),
    Round { dst, a } => cpu.put::<N>(dst, cpu.float(a).round()),
    Sin { dst, a } => cpu.put::<N>(dst, cpu.float(a).sin()),
    Cos { dst, a } => cpu.put::<N>(dst, cpu.float(a).cos()),
    Tan { dst, a } => cpu.put::<N>(dst, cpu.float(a).tan()),
    Exp { dst, a } => cpu.put::<N>(dst, cpu.float(a).exp()),
    Ln { dst, a } => cpu.put::<N>(dst, cpu.float(a).ln()),
    Log2 { dst, a } => cpu.put::<N>(dst, cpu.float(a).log2()),
    Log10 { dst, a } => cpu.put::<N>(dst, cpu.float(a).log10()),
    Asin { dst, a } => cpu.put::<N>(dst, cpu.float(a).asin()),
    Acos { dst, a } => cpu.put::<N>(dst, cpu.float(a).acos()),
    Atan { dst, a } => cpu.put::<N>(dst, cpu.float(a).atan()),
    Sinh { dst, a } => cpu.put::<N>(dst, cpu.float(a).sinh()),
    Cosh { dst, a } => cpu.put::<N>(dst, cpu.float(a).cosh()),
    Tanh { dst, a } => cpu.put::<N>(dst, cpu.float(a).tanh()),
    Cbrt { dst, a } => cpu.put::<N>(dst, cpu.float(a).cbrt()),

    Eq { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.int(a) == cpu.int(b))),
    Ne { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.int(a) != cpu.int(b))),
    Lt { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.int(a) < cpu.int(b))),
    Le { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.int(a) <= cpu.int(b))),
    FloatEq { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.float(a) == cpu.float(b))),
    FloatNe { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.float(a) != cpu.float(b))),
    FloatLt { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.float(a) < cpu.float(b))),
    FloatLe { dst, a, b } => cpu.put::<N>(dst, u64::from(cpu.float(a) <= cpu.float(b))),

    Jump { to } => cpu.jump(to),
    IfEq { a, b, to } => cpu.jump_if::<N>(cpu.int(a) == cpu.int(b), to),
    IfNe { a, b, to } => cpu.jump_if::<N>(cpu.int(a) != cpu.int(b), to),
    IfLt { a, b, to } => cpu.jump_if::<N>(cpu.int(a) < cpu.int(b), to),
    IfLe { a, b, to } => cpu.jump_if::<N>(cpu.int(a) <= cpu.int(b), to),
    IfEqImm { a, b, to } => cpu.jump_if::<N>(cpu.int(a) == b, to),
    IfNeImm { a, b, to } => cpu.jump_if::<N>(cpu.int(a) != b, to),
    IfLtImm { a, b, to } => cpu.jump_if::<N>(cpu.int(a) < b, to),
    IfGeImm { a, b, to } => cpu.jump_if::<N>(cpu.int(a) >= b, to),
    IfFloatEq { a, b, to } => cpu.jump_if::<N>(cpu.float(a) == cpu.float(b), to),
    IfFloatNe { a, b, to } => cpu.jump_if::<N>(cpu.float(a) != cpu.float(b), to),
    IfFloatLt { a, b, to } => cpu.jump_if::<N>(cpu.float(a) < cpu.float(b), to),
    IfFloatLe { a, b, to } => cpu.jump_if::<N>(cpu.float(a) <= cpu.float(b), to),
    IfNotFloatLt { a, b, to } => cpu.jump_if::<N>(!cpu.float(a).lt(&cpu.float(b)), to),
    IfNotFloatLe { a, b, to } => cpu.jump_if::<N>(!cpu.float(a).le(&cpu.float(b)), to),
    JumpTable { a, first, to } => {
        let targets = cpu.list(to.0);
        let case = (cpu.int(a).wrapping_sub(first) as u64).min(targets.len() as u64 - 1);
        cpu.jump(Label(*targets.get_unchecked(case as usize)))
    },

    Field { dst, object, slot } => cpu.put::<N>(dst, *cpu.slot(object, slot.0)),
    SetField { object, slot, src } => cpu.store::<N, _>(cpu.slot(object, slot.0), cpu.word(src)),
    Tag { dst, object } => cpu.put::<N>(dst, u64::from(*cpu.field::<u32>(object, abi::TAG))),
    Len { dst, object } => cpu.put::<N>(dst, *cpu.field::<usize>(object, abi::LEN) as u64),
    StringLen { dst, object } => cpu.put::<N>(dst, *cpu.field::<usize>(object, abi::STRING_LEN) as u64),
    StringByte { dst, object, index } => {
        let bytes = *cpu.field::<*const u8>(object, abi::STRING_BYTES);
        cpu.put::<N>(dst, u64::from(*bytes.add(cpu.word(index) as usize)))
    },
    KeyCount { dst, object } => cpu.put::<N>(dst, *cpu.field::<usize>(object, abi::KEY_COUNT) as u64),
    KeyVersion { dst, object } => cpu.put::<N>(dst, *cpu.field::<u64>(object, abi::KEY_VERSION)),
    Item { dst, list, index } => cpu.with_item(list, index, 1, |item: *mut u64| cpu.put::<N>(dst, *item)),
    SetItem { list, index, src } => cpu.with_item(list, index, 1, |item| cpu.store::<N, _>(item, cpu.word(src))),
    Byte { dst, list, index } => cpu.with_item(list, index, 1, |item: *mut u8| cpu.put::<N>(dst, u64::from(*item))),
    SetByte { list, index, src } => cpu.with_item(list, index, 1, |item| cpu.store::<N, _>(item, cpu.word(src) as u8)),
    Part { dst, list, index, words, slot } => {
        cpu.with_item(list, index, words, |item: *mut u64| cpu.put::<N>(dst, *item.add(slot as usize)))
    },
    SetPart { list, index, src, words, slot } => {
        cpu.with_item(list, index, words, |item: *mut u64| cpu.store::<N, _>(item.add(slot as usize), cpu.word(src)))
    },
    Push { list, src } => cpu.with_new_item(list, 1, |item| cpu.store::<N, _>(item, cpu.word(src))),
    PushByte { list, src } => cpu.with_new_item(list, 1, |item| cpu.store::<N, _>(item, cpu.word(src) as u8)),
    PushParts { list, srcs } => {
        let srcs = cpu.list(srcs.0);
        cpu.with_new_item(list, srcs.len(), |item| {
            cpu.copy_out(srcs, item);
            cpu.next::<N>()
        })
    },
    Truncate { list, len } => cpu.store::<N, _>(cpu.field(list, abi::LEN), cpu.word(len) as usize),
    Barrier { object, value } => match abi::needs_barrier(cpu.word(object), cpu.word(value)) {
        false => cpu.next::<N>(),
        true => cpu.aside(move |cpu| {
            abi::write_barrier(cpu.runtime(), cpu.word(object), cpu.word(value));
            cpu.next::<Dispatch>();
        }),
    },
    NewRecord { dst, header, class, bytes, srcs } => match cpu.runtime().bump(class, bytes.into()) {
        Some(cell) => {
            *cell = header.0;
            cpu.fill_record::<N>(dst, cell, srcs)
        }
        None => cpu.aside(new_record_slowly),
    },
    NewLarge { dst, layout, srcs } => {
        if let Some(record) = cpu.safepoint(move |runtime, roots| runtime.allocate_record(layout, roots)) {
            cpu.fill_record::<N>(dst, std::ptr::with_exposed_provenance_mut(record as usize), srcs)
        }
    },
    NewList { dst, layout, capacity } => {
        if let Some(list) = cpu.safepoint(move |runtime, roots| runtime.allocate_list(layout, capacity as usize, roots)) {
            cpu.put::<N>(dst, list)
        }
    },

    Call { dsts, frame, function, args } => cpu.call(function, frame, dsts, |to| cpu.copy_out(cpu.list(args.0), to)),
    Call1 { dsts, frame, function, a } => cpu.call(function, frame, dsts, |to| *to = cpu.word(a)),
    Call2 { dsts, frame, function, a, b } => cpu.call(function, frame, dsts, |to| cpu.copy_out(&[a.0, b.0], to)),
    Apply { dsts, frame, function, args } => {
        cpu.call(cpu.function(function), frame, dsts, |to| cpu.copy_out(cpu.list(args.0), to))
    },
    Apply1 { dsts, frame, function, a } => cpu.call(cpu.function(function), frame, dsts, |to| *to = cpu.word(a)),
    Apply2 { dsts, frame, function, a, b } => {
        cpu.call(cpu.function(function), frame, dsts, |to| cpu.copy_out(&[a.0, b.0], to))
    },
    Native { native, args } => cpu.call_native::<N>(native, args),
    Return { src } => cpu.leave(|caller, dsts| caller.set(Dst(dsts.0), cpu.word(src))),
    ReturnUnit {} => cpu.leave(|_, _| {}),
    ReturnParts { srcs } => cpu.leave(|caller, dsts| caller.copy_in(caller.result_list(dsts), cpu.list(srcs.0).iter().map(|src| cpu.word(Src(*src))))),
    Fail { message } => {
        let message = cpu.word(message);
        cpu.fail_with(move || Failure::from_string(message))
    },
    Unreachable {} => cpu.fail_with(|| Failure::message("a function ran past its end")),
    Count { function, cost } => cpu.count::<N>(function, cost),
    Point { number } => cpu.pause_if_watched::<N>(Some(number)),
    Epilogue {} => cpu.pause_if_watched::<N>(None),
    Halt {} => cpu.pause(),
}

impl Cpu {
    #[inline(always)]
    fn word(self, src: Src) -> u64 {
        self.get(src)
    }

    #[inline(always)]
    fn int(self, src: Src) -> i64 {
        self.get(src)
    }

    #[inline(always)]
    fn float(self, src: Src) -> f64 {
        self.get(src)
    }

    #[inline(always)]
    fn function(self, src: Src) -> FuncId {
        FuncId(self.word(src) as u32)
    }

    #[inline(always)]
    fn slot(self, object: Src, slot: u32) -> *mut u64 {
        self.field(object, abi::SLOTS + 8 * slot as usize)
    }

    /// # Safety
    ///
    /// The address must be valid for the value.
    #[inline(always)]
    unsafe fn store<N: Next, T>(self, address: *mut T, value: T) {
        // SAFETY: passed on from the caller.
        unsafe { address.write(value) };
        self.next::<N>();
    }

    #[inline(always)]
    fn with_count(self, count: Src, then: impl FnOnce(i64)) {
        match self.int(count) {
            count @ 0..64 => then(count),
            count => self.fail_with(move || FailureKind::BadShift { count }.into()),
        }
    }

    /// Goes on with the address of an element, which is `stride` of `T`, or fails.
    ///
    /// # Safety
    ///
    /// The register must hold a list or a map with elements of that size.
    #[inline(always)]
    unsafe fn with_item<T>(self, list: Src, index: Src, stride: u32, then: impl FnOnce(*mut T)) {
        // SAFETY: these are fields of a list.
        let (len, items) = unsafe {
            (
                *self.field::<usize>(list, abi::LEN),
                *self.field::<*mut T>(list, abi::ITEMS),
            )
        };
        match self.word(index) {
            index if index < len as u64 => {
                then(items.wrapping_add(index as usize * stride as usize))
            }
            index => self.bad_index(index as i64, len),
        }
    }

    #[inline(always)]
    fn bad_index(self, index: i64, len: usize) {
        self.fail_with(move || FailureKind::BadIndex { index, len }.into());
    }

    /// Lengthens a list and goes on with the address of the new element, which must be written.
    ///
    /// # Safety
    ///
    /// The register must hold a list whose elements are `stride` of `T`.
    #[inline(always)]
    unsafe fn with_new_item<T>(self, list: Src, stride: usize, then: impl FnOnce(*mut T)) {
        // SAFETY: these are fields of a list, which has room below its capacity.
        unsafe {
            let len = *self.field::<usize>(list, abi::LEN);
            if len == *self.field::<usize>(list, abi::CAPACITY) {
                return self.grow_list(self.word(list));
            }
            let item = (*self.field::<*mut T>(list, abi::ITEMS)).add(len * stride);
            *self.field::<usize>(list, abi::LEN) = len + 1;
            then(item);
        }
    }

    #[inline(always)]
    fn grow_list(self, list: u64) {
        std::hint::cold_path();
        self.aside(move |cpu| {
            // SAFETY: the MIR pushes only to a list, and the roots are the machine's.
            let grown = cpu.safepoint(move |it, roots| unsafe { it.grow_list(list, roots) });
            if grown.is_some() {
                cpu.retry();
            }
        });
    }

    /// # Safety
    ///
    /// The record must have a slot for each of the registers.
    #[inline(always)]
    unsafe fn fill_record<N: Next>(self, dst: Dst, record: *mut u64, srcs: Srcs) {
        // SAFETY: passed on from the caller.
        unsafe { self.copy_out(self.list(srcs.0), record.byte_add(abi::SLOTS)) };
        self.put::<N>(dst, record.expose_provenance() as u64);
    }
}

#[inline(always)]
fn new_record_slowly(cpu: Cpu) {
    if let &Instr::NewRecord {
        dst,
        header,
        bytes,
        srcs,
        ..
    } = cpu.instr()
        // SAFETY: the roots are the machine's.
        && let Some(cell) = cpu.safepoint(move |runtime, roots| unsafe { runtime.allocate(bytes.into(), roots) })
    {
        // SAFETY: the cell has room for the header and the slots.
        unsafe {
            *cell = header.0;
            cpu.fill_record::<Dispatch>(dst, cell, srcs);
        }
    }
}

fn division_by_zero() -> Failure {
    FailureKind::DivisionByZero.into()
}

/// The quotient and the remainder. Where both numbers fit in 32 bits, the high half of a product
/// with the inverse is exactly the quotient (Lemire, Kaser and Kurz, "Faster remainder by direct
/// computation").
#[inline(always)]
fn divide(dividend: i64, divisor: u32, inverse: i64) -> (i64, i64) {
    let quotient = match u32::try_from(dividend) {
        Ok(small) => ((u128::from(inverse as u64) * u128::from(small)) >> 64) as i64,
        Err(_) => dividend.checked_div(divisor.into()).unwrap_or(0),
    };
    (quotient, dividend - quotient * i64::from(divisor))
}
