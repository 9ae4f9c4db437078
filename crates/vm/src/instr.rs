//! The instruction set.
//!
//! One row defines an instruction: its name, its fields, and its text in a listing.
//!
//! ```text
//! AddImm { dst: Dst, a: Src, b: i64 } "{dst} = {a} + {b}";
//! ```
//!
//! The type of a field says what the instruction does with it. So [`Instr::walk_fields`] can show any
//! pass the registers and labels of any instruction, and a new row needs no change to the passes.

use mir::{ConstantId, FuncId, GlobalId, LayoutId, NativeId};

use crate::listing::{Context, Show};

/// A register that is read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Src(pub(crate) u32);

/// A register that is written, after every read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Dst(pub(crate) u32);

/// Where a jump goes. It is a mere number in a draft, the index of an instruction in bytecode, and a
/// distance in bytes once the code is loaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Label(pub(crate) u32);

/// One of the function's [`Lists`](crate::bytecode::Lists), of registers that are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Srcs(pub(crate) u32);

/// A list of labels. The last is for values that have none of their own.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Labels(pub(crate) u32);

/// Where a call's results go: one register, or with [`Self::LIST`] set, a list of any length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Dsts(pub(crate) u32);

/// The number of registers of the calling function, which the callee's come after.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct FrameSize(pub(crate) u32);

/// The first word of a new record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Header(pub(crate) u64);

/// Which word of a record is read or written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct RecordSlot(pub(crate) u32);

impl Dsts {
    pub(crate) const LIST: u32 = 1 << 31;
}

/// A field that a pass may want to read or rewrite.
pub(crate) enum Field<'a> {
    Src(&'a mut u32),
    Dst(&'a mut u32),
    Label(&'a mut u32),
    Srcs(&'a mut u32),
    Dsts(&'a mut Dsts),
    Labels(&'a mut u32),
    FrameSize(&'a mut u32),
}

trait AsField {
    fn as_field(&mut self) -> Option<Field<'_>> {
        None
    }
}

macro_rules! fields {
    (roles: $($role:ident),*; plain: $($plain:ty),*) => {
        $(impl AsField for $role {
            fn as_field(&mut self) -> Option<Field<'_>> {
                Some(Field::$role(&mut self.0))
            }
        })*
        $(impl AsField for $plain {})*
    };
}

fields! {
    roles: Src, Dst, Label, Srcs, Labels, FrameSize;
    plain: u8, u16, u32, i64, f64, Header, RecordSlot, ConstantId, FuncId, GlobalId, LayoutId, NativeId
}

impl AsField for Dsts {
    fn as_field(&mut self) -> Option<Field<'_>> {
        Some(match self.0 & Self::LIST {
            0 => Field::Dst(&mut self.0),
            _ => Field::Dsts(self),
        })
    }
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $ty:ty),* } $text:literal;)*) => {
        #[derive(Debug, Clone, Copy, PartialEq)]
        pub(crate) enum Instr {
            $($(#[$doc])* $name { $($field: $ty),* },)*
        }

        impl Instr {
            pub(crate) fn name(&self) -> &'static str {
                match self {
                    $(Self::$name { .. } => stringify!($name),)*
                }
            }

            pub(crate) fn walk_fields(&mut self, visit: &mut dyn FnMut(Field<'_>)) {
                match self {
                    $(Self::$name { $($field),* } => {
                        $(if let Some(field) = $field.as_field() {
                            visit(field);
                        })*
                    })*
                }
            }

            /// What the instruction does, as a formula.
            #[allow(unused_variables, reason = "some fields matter only to the interpreter")]
            pub(crate) fn formula(&self, ctx: &Context<'_>) -> String {
                match self {
                    $(Self::$name { $($field),* } => {
                        ctx.fill($text, &[$((stringify!($field), $field as &dyn Show)),*])
                    })*
                }
            }
        }
    };
}

instructions! {
    Move { dst: Dst, src: Src } "{dst} = {src}";
    Int { dst: Dst, value: i64 } "{dst} = {value}";
    Float { dst: Dst, value: f64 } "{dst} = {value}";
    Null { dst: Dst } "{dst} = null";
    Function { dst: Dst, function: FuncId } "{dst} = fn {function}";
    Constant { dst: Dst, constant: ConstantId } "{dst} = {constant}";
    Global { dst: Dst, global: GlobalId } "{dst} = global {global}";
    SetGlobal { global: GlobalId, src: Src } "global {global} = {src}";

    Add { dst: Dst, a: Src, b: Src } "{dst} = {a} + {b}";
    Sub { dst: Dst, a: Src, b: Src } "{dst} = {a} - {b}";
    Mul { dst: Dst, a: Src, b: Src } "{dst} = {a} * {b}";
    Div { dst: Dst, a: Src, b: Src } "{dst} = {a} / {b}";
    Rem { dst: Dst, a: Src, b: Src } "{dst} = {a} % {b}";
    Shl { dst: Dst, a: Src, b: Src } "{dst} = {a} << {b}";
    Shr { dst: Dst, a: Src, b: Src } "{dst} = {a} >> {b}";
    ShrUnsigned { dst: Dst, a: Src, b: Src } "{dst} = shift_right_unsigned({a}, {b})";
    RotateLeft { dst: Dst, a: Src, b: Src } "{dst} = rotate_left({a}, {b})";
    WrapAdd { dst: Dst, a: Src, b: Src } "{dst} = {a} + {b}";
    WrapSub { dst: Dst, a: Src, b: Src } "{dst} = {a} - {b}";
    WrapMul { dst: Dst, a: Src, b: Src } "{dst} = {a} * {b}";
    AddOverflows { dst: Dst, a: Src, b: Src } "{dst} = overflows({a} + {b})";
    SubOverflows { dst: Dst, a: Src, b: Src } "{dst} = overflows({a} - {b})";
    MulOverflows { dst: Dst, a: Src, b: Src } "{dst} = overflows({a} * {b})";
    And { dst: Dst, a: Src, b: Src } "{dst} = {a} & {b}";
    Or { dst: Dst, a: Src, b: Src } "{dst} = {a} | {b}";
    Xor { dst: Dst, a: Src, b: Src } "{dst} = {a} ^ {b}";
    Neg { dst: Dst, a: Src } "{dst} = -{a}";
    CountOnes { dst: Dst, a: Src } "{dst} = count_ones({a})";
    LeadingZeros { dst: Dst, a: Src } "{dst} = leading_zeros({a})";
    TrailingZeros { dst: Dst, a: Src } "{dst} = trailing_zeros({a})";

    AddImm { dst: Dst, a: Src, b: i64 } "{dst} = {a} + {b}";
    SubImm { dst: Dst, a: Src, b: i64 } "{dst} = {a} - {b}";
    MulImm { dst: Dst, a: Src, b: i64 } "{dst} = {a} * {b}";
    /// The divisor is at least 2, and `inverse` is 2⁶⁴ divided by it, rounded up.
    DivImm { dst: Dst, a: Src, b: u32, inverse: i64 } "{dst} = {a} / {b}";
    RemImm { dst: Dst, a: Src, b: u32, inverse: i64 } "{dst} = {a} % {b}";
    /// The count is below 64.
    ShlImm { dst: Dst, a: Src, b: u32 } "{dst} = {a} << {b}";
    ShrImm { dst: Dst, a: Src, b: u32 } "{dst} = {a} >> {b}";
    ShrUnsignedImm { dst: Dst, a: Src, b: u32 } "{dst} = shift_right_unsigned({a}, {b})";
    RotateLeftImm { dst: Dst, a: Src, b: u32 } "{dst} = rotate_left({a}, {b})";
    WrapAddImm { dst: Dst, a: Src, b: i64 } "{dst} = {a} + {b}";
    WrapMulImm { dst: Dst, a: Src, b: i64 } "{dst} = {a} * {b}";
    AndImm { dst: Dst, a: Src, b: i64 } "{dst} = {a} & {b}";
    XorImm { dst: Dst, a: Src, b: i64 } "{dst} = {a} ^ {b}";

    FloatAdd { dst: Dst, a: Src, b: Src } "{dst} = {a} + {b}";
    FloatSub { dst: Dst, a: Src, b: Src } "{dst} = {a} - {b}";
    FloatMul { dst: Dst, a: Src, b: Src } "{dst} = {a} * {b}";
    FloatDiv { dst: Dst, a: Src, b: Src } "{dst} = {a} / {b}";
    FloatRem { dst: Dst, a: Src, b: Src } "{dst} = {a} % {b}";
    Pow { dst: Dst, a: Src, b: Src } "{dst} = pow({a}, {b})";
    Atan2 { dst: Dst, a: Src, b: Src } "{dst} = atan2({a}, {b})";
    Hypot { dst: Dst, a: Src, b: Src } "{dst} = hypot({a}, {b})";
    /// Two operations, each rounded as if it stood alone.
    FloatMulAdd { dst: Dst, a: Src, b: Src, c: Src } "{dst} = {a} * {b} + {c}";
    FloatMulSub { dst: Dst, a: Src, b: Src, c: Src } "{dst} = {a} * {b} - {c}";
    FloatMulFrom { dst: Dst, a: Src, b: Src, c: Src } "{dst} = {c} - {a} * {b}";
    FloatMulMul { dst: Dst, a: Src, b: Src, c: Src } "{dst} = {a} * {b} * {c}";
    FloatAddAdd { dst: Dst, a: Src, b: Src, c: Src } "{dst} = {a} + {b} + {c}";
    FloatAddMul { dst: Dst, a: Src, b: Src, c: Src } "{dst} = ({a} + {b}) * {c}";
    FloatSubAdd { dst: Dst, a: Src, b: Src, c: Src } "{dst} = {a} - {b} + {c}";
    FloatSubMul { dst: Dst, a: Src, b: Src, c: Src } "{dst} = ({a} - {b}) * {c}";
    ToFloat { dst: Dst, a: Src } "{dst} = {a} as Float";
    ToInt { dst: Dst, a: Src } "{dst} = {a} as Int";
    FloatNeg { dst: Dst, a: Src } "{dst} = -{a}";
    FloatAbs { dst: Dst, a: Src } "{dst} = abs({a})";
    Sqrt { dst: Dst, a: Src } "{dst} = sqrt({a})";
    Floor { dst: Dst, a: Src } "{dst} = floor({a})";
    Ceil { dst: Dst, a: Src } "{dst} = ceil({a})";
    Trunc { dst: Dst, a: Src } "{dst} = trunc({a})";
    Round { dst: Dst, a: Src } "{dst} = round({a})";
    Sin { dst: Dst, a: Src } "{dst} = sin({a})";
    Cos { dst: Dst, a: Src } "{dst} = cos({a})";
    Tan { dst: Dst, a: Src } "{dst} = tan({a})";
    Exp { dst: Dst, a: Src } "{dst} = exp({a})";
    Ln { dst: Dst, a: Src } "{dst} = ln({a})";
    Log2 { dst: Dst, a: Src } "{dst} = log2({a})";
    Log10 { dst: Dst, a: Src } "{dst} = log10({a})";
    Asin { dst: Dst, a: Src } "{dst} = asin({a})";
    Acos { dst: Dst, a: Src } "{dst} = acos({a})";
    Atan { dst: Dst, a: Src } "{dst} = atan({a})";
    Sinh { dst: Dst, a: Src } "{dst} = sinh({a})";
    Cosh { dst: Dst, a: Src } "{dst} = cosh({a})";
    Tanh { dst: Dst, a: Src } "{dst} = tanh({a})";
    Cbrt { dst: Dst, a: Src } "{dst} = cbrt({a})";

    Eq { dst: Dst, a: Src, b: Src } "{dst} = {a} == {b}";
    Ne { dst: Dst, a: Src, b: Src } "{dst} = {a} != {b}";
    Lt { dst: Dst, a: Src, b: Src } "{dst} = {a} < {b}";
    Le { dst: Dst, a: Src, b: Src } "{dst} = {a} <= {b}";
    FloatEq { dst: Dst, a: Src, b: Src } "{dst} = {a} == {b}";
    FloatNe { dst: Dst, a: Src, b: Src } "{dst} = {a} != {b}";
    FloatLt { dst: Dst, a: Src, b: Src } "{dst} = {a} < {b}";
    FloatLe { dst: Dst, a: Src, b: Src } "{dst} = {a} <= {b}";

    Jump { to: Label } "goto {to}";
    IfEq { a: Src, b: Src, to: Label } "if {a} == {b} goto {to}";
    IfNe { a: Src, b: Src, to: Label } "if {a} != {b} goto {to}";
    IfLt { a: Src, b: Src, to: Label } "if {a} < {b} goto {to}";
    IfLe { a: Src, b: Src, to: Label } "if {a} <= {b} goto {to}";
    IfEqImm { a: Src, b: i64, to: Label } "if {a} == {b} goto {to}";
    IfNeImm { a: Src, b: i64, to: Label } "if {a} != {b} goto {to}";
    IfLtImm { a: Src, b: i64, to: Label } "if {a} < {b} goto {to}";
    IfGeImm { a: Src, b: i64, to: Label } "if {a} >= {b} goto {to}";
    IfFloatEq { a: Src, b: Src, to: Label } "if {a} == {b} goto {to}";
    IfFloatNe { a: Src, b: Src, to: Label } "if {a} != {b} goto {to}";
    IfFloatLt { a: Src, b: Src, to: Label } "if {a} < {b} goto {to}";
    IfFloatLe { a: Src, b: Src, to: Label } "if {a} <= {b} goto {to}";
    /// NaN fails every ordering, so "not less" is not the same as "greater or equal".
    IfNotFloatLt { a: Src, b: Src, to: Label } "if !({a} < {b}) goto {to}";
    IfNotFloatLe { a: Src, b: Src, to: Label } "if !({a} <= {b}) goto {to}";
    JumpTable { a: Src, first: i64, to: Labels } "on {a} from {first} goto {to}";

    Field { dst: Dst, object: Src, slot: RecordSlot } "{dst} = {object}.{slot}";
    SetField { object: Src, slot: RecordSlot, src: Src } "{object}.{slot} = {src}";
    Tag { dst: Dst, object: Src } "{dst} = tag({object})";
    Len { dst: Dst, object: Src } "{dst} = len({object})";
    StringLen { dst: Dst, object: Src } "{dst} = len({object})";
    StringByte { dst: Dst, object: Src, index: Src } "{dst} = {object}[{index}]";
    KeyCount { dst: Dst, object: Src } "{dst} = key_count({object})";
    KeyVersion { dst: Dst, object: Src } "{dst} = key_version({object})";
    Item { dst: Dst, list: Src, index: Src } "{dst} = {list}[{index}]";
    SetItem { list: Src, index: Src, src: Src } "{list}[{index}] = {src}";
    Byte { dst: Dst, list: Src, index: Src } "{dst} = {list}[{index}]";
    SetByte { list: Src, index: Src, src: Src } "{list}[{index}] = {src}";
    /// One word of an element that has several.
    Part { dst: Dst, list: Src, index: Src, words: u32, slot: u32 } "{dst} = {list}[{index}].{slot}";
    SetPart { list: Src, index: Src, src: Src, words: u32, slot: u32 } "{list}[{index}].{slot} = {src}";
    Push { list: Src, src: Src } "{list}.push({src})";
    PushByte { list: Src, src: Src } "{list}.push({src})";
    PushParts { list: Src, srcs: Srcs } "{list}.push({srcs})";
    Truncate { list: Src, len: Src } "{list}.truncate({len})";
    /// Follows a store of a reference, for the collector.
    Barrier { object: Src, value: Src } "{object} holds {value}";
    NewRecord { dst: Dst, header: Header, class: u8, bytes: u16, srcs: Srcs } "{dst} = {header}({srcs})";
    NewLarge { dst: Dst, layout: LayoutId, srcs: Srcs } "{dst} = {layout}({srcs})";
    NewList { dst: Dst, layout: LayoutId, capacity: u32 } "{dst} = list(capacity {capacity})";

    Call { dsts: Dsts, frame: FrameSize, function: FuncId, args: Srcs } "{dsts}{function}({args})";
    Call1 { dsts: Dsts, frame: FrameSize, function: FuncId, a: Src } "{dsts}{function}({a})";
    Call2 { dsts: Dsts, frame: FrameSize, function: FuncId, a: Src, b: Src } "{dsts}{function}({a}, {b})";
    Apply { dsts: Dsts, frame: FrameSize, function: Src, args: Srcs } "{dsts}{function}({args})";
    Apply1 { dsts: Dsts, frame: FrameSize, function: Src, a: Src } "{dsts}{function}({a})";
    Apply2 { dsts: Dsts, frame: FrameSize, function: Src, a: Src, b: Src } "{dsts}{function}({a}, {b})";
    Native { dsts: Dsts, native: NativeId, args: Srcs } "{dsts}{native}({args})";
    Return { src: Src } "return {src}";
    ReturnUnit {} "return";
    ReturnParts { srcs: Srcs } "return {srcs}";
    Fail { message: Src } "fail {message}";
    /// Only in code that has an [upper tier](crate::UpperTier), at the start of a function and of each loop.
    /// `loops` is how many are open there, and `label` is that of the innermost.
    Count { function: FuncId, cost: u32, loops: u32, label: u32 } "count {cost}";
    /// Only in code for a [debugger](crate::Debuggee): a sequence point.
    Point { number: u32 } "point {number}";
    /// Likewise, and before each return.
    Epilogue {} "";
    /// Ends code that the MIR says is never reached, so that none runs off its end.
    Unreachable {} "";
    /// What the outermost function returns to.
    Halt {} "halt";
}

impl Instr {
    pub(crate) fn is_return(&self) -> bool {
        matches!(
            self,
            Self::Return { .. } | Self::ReturnUnit {} | Self::ReturnParts { .. }
        )
    }

    /// Whether the next instruction may run after this one.
    pub(crate) fn falls_through(&self) -> bool {
        !self.is_return()
            && !matches!(
                self,
                Self::Jump { .. }
                    | Self::JumpTable { .. }
                    | Self::Fail { .. }
                    | Self::Unreachable {}
            )
    }

    /// Whether it calls a function that has bytecode.
    pub(crate) fn is_call(&self) -> bool {
        use Instr::{Apply, Apply1, Apply2, Call, Call1, Call2};
        matches!(
            self,
            Call { .. }
                | Call1 { .. }
                | Call2 { .. }
                | Apply { .. }
                | Apply1 { .. }
                | Apply2 { .. }
        )
    }

    /// Whether it may change an object or a global without calling a function that has bytecode.
    pub(crate) fn is_store(&self) -> bool {
        matches!(
            self,
            Self::SetGlobal { .. }
                | Self::SetField { .. }
                | Self::SetItem { .. }
                | Self::SetByte { .. }
                | Self::SetPart { .. }
                | Self::Push { .. }
                | Self::PushByte { .. }
                | Self::PushParts { .. }
                | Self::Truncate { .. }
                | Self::Native { .. }
        )
    }

    /// The target of a jump, conditional or not.
    pub(crate) fn target(mut self) -> Option<Label> {
        let mut target = None;
        self.walk_fields(&mut |field| {
            if let Field::Label(to) = field {
                target = Some(Label(*to));
            }
        });
        target
    }

    /// For a conditional jump, one to another target that is taken exactly when this one is not.
    pub(crate) fn inverted(self, to: Label) -> Option<Self> {
        Some(match self {
            Self::IfEq { a, b, .. } => Self::IfNe { a, b, to },
            Self::IfNe { a, b, .. } => Self::IfEq { a, b, to },
            Self::IfLt { a, b, .. } => Self::IfLe { a: b, b: a, to },
            Self::IfLe { a, b, .. } => Self::IfLt { a: b, b: a, to },
            Self::IfEqImm { a, b, .. } => Self::IfNeImm { a, b, to },
            Self::IfNeImm { a, b, .. } => Self::IfEqImm { a, b, to },
            Self::IfLtImm { a, b, .. } => Self::IfGeImm { a, b, to },
            Self::IfGeImm { a, b, .. } => Self::IfLtImm { a, b, to },
            Self::IfFloatEq { a, b, .. } => Self::IfFloatNe { a, b, to },
            Self::IfFloatNe { a, b, .. } => Self::IfFloatEq { a, b, to },
            Self::IfFloatLt { a, b, .. } => Self::IfNotFloatLt { a, b, to },
            Self::IfFloatLe { a, b, .. } => Self::IfNotFloatLe { a, b, to },
            Self::IfNotFloatLt { a, b, .. } => Self::IfFloatLt { a, b, to },
            Self::IfNotFloatLe { a, b, .. } => Self::IfFloatLe { a, b, to },
            _ => return None,
        })
    }
}
