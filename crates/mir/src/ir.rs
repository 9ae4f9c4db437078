//! Functions, statements and operands.
//!
//! Control flow is structured, as in WebAssembly (Haas and others, *Bringing the Web up to Speed with
//! WebAssembly*, 2017). There is no `goto` and no graph of basic blocks: statements nest, and a jump
//! names a `block` or a `loop` around it. So a pass is a recursive walk over a tree, and a loop never
//! has to be discovered.
//!
//! The MIR is not in SSA form: a local can be assigned many times. Every function obeys these rules,
//! which `optimizer::validate` checks:
//!
//! - A local is assigned on every path that leads to a read of it, and holds only its own [`Scalar`].
//! - Each label is declared once, and a jump to it is inside the statement that declares it.
//! - A jump is the last statement of its block, and control never reaches the end of the function.

use std::sync::Arc;

use diagnostics::Span;
use smol_str::SmolStr;

use crate::debug::DebugOp;
use crate::generator::Generator;
use crate::loops::Strategy;
use crate::{CallGroupId, ConstantId, FuncId, GlobalId, LayoutId, NativeId, Subject};

#[derive(Debug, Clone, Default)]
pub struct Function {
    /// The name with its type arguments, for listings: `List::map<Int, String>`.
    pub name: SmolStr,
    /// The first `param_count` locals are the parameters.
    pub param_count: usize,
    pub locals: Vec<LocalDecl>,
    pub results: Vec<Scalar>,
    /// Control never reaches its end.
    pub body: Block,
    /// Never empty: [`Site::ENTRY`] is the function's own definition.
    pub sites: Vec<SiteData>,
    /// Labels are below this number, and each names one block or loop.
    pub label_count: u32,
    /// Whether an indirect call may reach it: it is a closure, a function value or a `dyn` method.
    pub is_address_taken: bool,
    /// Whether it is called too seldom to be worth a back end's best effort: it is the top level of a
    /// file or of an input, or a piece of a huge literal.
    pub is_seldom_called: bool,
    /// What it is besides a function, if it is the body of a generator.
    pub generator: Option<Box<Generator>>,
    /// For listings, the parameters that are the tag of an enum, each with its index.
    pub param_tags: Vec<(usize, Arc<Subject>)>,
    /// Likewise, if the first result is one.
    pub result_tag: Option<Arc<Subject>>,
    /// Where its builder keeps the source types of its locals, if that was asked to.
    pub debug_info: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LocalDecl {
    pub scalar: Scalar,
    /// The variable that it is part of, for listings. Temporaries have none.
    pub name: Option<SmolStr>,
}

/// What a word holds. `Bool` (0 or 1), `Char`, tags and function indexes are `Int`s.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Int,
    Float,
    /// Null or a heap object.
    Ref,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Local(pub u32);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Label(pub u32);

/// An index into [`Function::sites`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub u32);

/// The source of a statement: one line of a call trace.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SiteData {
    /// `None` in code generated for a type, which traces leave out.
    pub span: Option<Span>,
    /// The function that the source is in, as its author named it. Empty at the top level.
    pub function: SmolStr,
    /// The call that this code replaced, which is the next line of the trace.
    pub inlined_at: Option<Site>,
    pub subject: Option<Arc<Subject>>,
    /// All that an indirect call with this site may reach, if that is known.
    pub call_group: Option<CallGroupId>,
    /// Only a loop has a use for this.
    pub strategy: Strategy,
    /// Where its function's debug information has the newest variable that is in scope here.
    pub scope: Option<u32>,
}

pub type Block = Vec<Stmt>;

#[derive(Debug, PartialEq)]
pub struct Stmt {
    pub kind: StmtKind,
    pub site: Site,
}

/// Every statement reads all its operands before it writes a local.
#[derive(Debug, Clone, PartialEq)]
pub enum StmtKind {
    Assign(Local, Rvalue),
    SetField {
        object: Operand,
        slot: u32,
        value: Operand,
    },
    SetItem {
        item: Item,
        value: Operand,
    },
    SetGlobal(GlobalId, Operand),
    /// Appends one element to a list, which may allocate.
    Push {
        list: Operand,
        stride: Stride,
        values: Vec<Operand>,
    },
    /// Shortens a list to a length that is known to be from 0 to its present one.
    Truncate {
        list: Operand,
        len: Operand,
    },
    /// Tells the collector that this reference has just been stored in the object. Only
    /// [`barrier::insert`](crate::barrier::insert) makes one, after the optimiser's other work.
    Barrier {
        object: Operand,
        value: Operand,
    },
    Call {
        dests: Vec<Local>,
        callee: Callee,
        args: Vec<Operand>,
    },
    If {
        cond: Cond,
        then: Block,
        otherwise: Block,
    },
    /// Runs the arm that lists the value, or else the default. No value is listed twice.
    Switch {
        value: Operand,
        arms: Vec<SwitchArm>,
        default: Block,
    },
    /// Runs its body once. `Break` leaves it.
    Block {
        label: Label,
        body: Block,
    },
    /// Runs its body until a `Break` leaves it. It may be interrupted between any two iterations.
    Loop {
        label: Label,
        body: Block,
    },
    Break(Label),
    /// Starts the next iteration of a loop.
    Continue(Label),
    Return(Vec<Operand>),
    /// Ends the run with an error whose message is this string.
    Fail(Operand),
    Debug(DebugOp),
}

#[derive(Debug, Clone, PartialEq)]
pub struct SwitchArm {
    pub values: Vec<i64>,
    pub body: Block,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Callee {
    Direct(FuncId),
    /// The function whose index the operand holds. Its signature fits the call.
    Indirect(Operand),
    Native(NativeId),
    /// No back end sees one, as [`generator::lower`](crate::generator::lower) replaces them all.
    Generator(GeneratorOp),
}

/// The ways in which control passes between a generator and the code that uses it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum GeneratorOp {
    /// Gives an iterator that will run this body on the arguments, and runs none of it yet.
    Start(FuncId),
    /// Runs an iterator to its next `Yield`, and gives 1 and the item. If it has finished, gives zeros.
    Resume,
    /// Hands the arguments to the `Resume` as its item, and waits for the next one.
    Yield,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Rvalue {
    Use(Operand),
    Unary(UnaryOp, Operand),
    Binary(BinaryOp, Operand, Operand),
    /// 1 if the condition holds, and else 0.
    Compare(Cond),
    /// A slot of a record. One that is not mutable keeps the value that it was made with.
    Field {
        object: Operand,
        slot: u32,
        is_mutable: bool,
    },
    /// The tag in the layout of a record.
    Tag(Operand),
    Item(Item),
    /// The number of elements in a list, or of entries in a map, removed ones included.
    Len(Operand),
    /// The number of bytes in a string.
    StringLen(Operand),
    /// The byte of a string at an index that is known to be in range.
    StringByte(Operand, Operand),
    /// The number of keys in a map.
    KeyCount(Operand),
    /// A number that changes whenever a map gains or loses a key.
    KeyVersion(Operand),
    Global(GlobalId),
    NewRecord(LayoutId, Vec<Operand>),
    /// An empty list with room for this many elements.
    NewList(LayoutId, u32),
}

/// One slot of an element of a list, or of an entry of a map.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Item {
    pub list: Operand,
    pub index: Operand,
    pub stride: Stride,
    pub slot: u32,
    /// Whether the index may be out of range, which is then an error.
    pub is_checked: bool,
}

/// The size of a list's element.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stride {
    Byte,
    Words(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Operand {
    Local(Local),
    Int(i64),
    /// The bits of an `f64`, so that operands can be compared and hashed.
    Float(u64),
    Null,
    Constant(ConstantId),
    /// The index of a function, as an `Int`. The methods of a `dyn` type have consecutive indexes,
    /// so adding to the first gives the others.
    Function(FuncId),
}

/// A comparison of two words of one scalar: `Int`s signed, `Float`s by IEEE, `Ref`s by identity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Cond {
    pub op: CompareOp,
    pub lhs: Operand,
    pub rhs: Operand,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// Fails on `Int::MIN`.
    Neg,
    BitNot,
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    IntToFloat,
    /// Truncates and saturates, and makes 0 of NaN.
    FloatToInt,
    FloatNeg,
    FloatAbs,
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    /// Halves go away from zero.
    Round,
    Sin,
    Cos,
    Tan,
    Exp,
    Ln,
    Log2,
    Log10,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Cbrt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// Fails on overflow, as do `Sub` and `Mul`.
    Add,
    Sub,
    Mul,
    /// Fails on a zero divisor and on `Int::MIN / -1`.
    Div,
    /// Fails on a zero divisor. `Int::MIN % -1` is 0.
    Rem,
    /// Fails unless the count is from 0 to 63, as do `Shr` and `ShrUnsigned`.
    Shl,
    Shr,
    ShrUnsigned,
    /// The count is taken modulo 64.
    RotateLeft,
    WrappingAdd,
    WrappingSub,
    WrappingMul,
    /// 1 if `Add` would fail, and else 0. Likewise the next two.
    AddOverflows,
    SubOverflows,
    MulOverflows,
    BitAnd,
    BitOr,
    BitXor,
    FloatAdd,
    FloatSub,
    FloatMul,
    FloatDiv,
    FloatRem,
    Pow,
    Atan2,
    Hypot,
}

impl Function {
    pub fn new_local(&mut self, scalar: Scalar, name: Option<SmolStr>) -> Local {
        self.locals.push(LocalDecl { scalar, name });
        Local(self.locals.len() as u32 - 1)
    }

    pub fn new_label(&mut self) -> Label {
        self.label_count += 1;
        Label(self.label_count - 1)
    }

    pub fn new_site(&mut self, data: SiteData) -> Site {
        self.sites.push(data);
        Site(self.sites.len() as u32 - 1)
    }

    /// A site with the source of another, and this subject if there is one.
    pub(crate) fn site_about(&mut self, site: Site, subject: Option<Arc<Subject>>) -> Site {
        match subject {
            None => site,
            subject => self.new_site(SiteData {
                subject,
                ..self.sites[site.index()].clone()
            }),
        }
    }

    pub fn params(&self) -> &[LocalDecl] {
        &self.locals[..self.param_count]
    }

    pub fn local_ids(&self) -> impl Iterator<Item = Local> + use<> {
        (0..self.locals.len() as u32).map(Local)
    }

    pub fn scalar_of(&self, operand: Operand) -> Scalar {
        match operand {
            Operand::Local(local) => self.locals[local.index()].scalar,
            Operand::Int(_) | Operand::Function(_) => Scalar::Int,
            Operand::Float(_) => Scalar::Float,
            Operand::Null | Operand::Constant(_) => Scalar::Ref,
        }
    }

    pub fn subject(&self, site: Site) -> Option<&Subject> {
        self.sites[site.index()].subject.as_deref()
    }

    /// The lines of a call trace that one site stands for, innermost first.
    pub fn trace(&self, site: Site) -> impl Iterator<Item = &SiteData> {
        std::iter::successors(Some(&self.sites[site.index()]), |data| {
            data.inlined_at.map(|call| &self.sites[call.index()])
        })
    }
}

impl Stmt {
    pub fn new(kind: StmtKind, site: Site) -> Self {
        Self { kind, site }
    }

    /// `dest = value`
    pub fn copy(dest: Local, value: Operand, site: Site) -> Self {
        Self::new(StmtKind::Assign(dest, Rvalue::Use(value)), site)
    }
}

impl StmtKind {
    /// `if cond { then } else { otherwise }`
    pub fn branch(cond: Cond, then: Block, otherwise: Block) -> Self {
        Self::If {
            cond,
            then,
            otherwise,
        }
    }

    /// About the bytes that the statement takes on its way through the compiler, with its locals and
    /// its site but without the blocks inside it.
    #[inline]
    pub fn memory(&self) -> usize {
        const PER_STATEMENT: usize = 384;
        const PER_WORD: usize = 48;
        let words = match self {
            Self::Assign(_, Rvalue::NewRecord(_, values))
            | Self::Push { values, .. }
            | Self::Return(values) => values.len(),
            Self::Call { dests, args, .. } => dests.len() + args.len(),
            _ => 0,
        };
        PER_STATEMENT + words * PER_WORD
    }

    /// What the statement does with a generator, and its arguments.
    pub fn generator_op(&self) -> Option<(GeneratorOp, &[Operand])> {
        match self {
            Self::Call {
                callee: Callee::Generator(op),
                args,
                ..
            } => Some((*op, args)),
            _ => None,
        }
    }
}

/// The derived clone would overflow the stack on deeply nested code.
impl Clone for Stmt {
    fn clone(&self) -> Self {
        Self::new(cancellation::grow_stack(|| self.kind.clone()), self.site)
    }
}

impl Callee {
    /// The index of the function, if the call is of one in the program.
    pub fn function(self) -> Option<Operand> {
        match self {
            Self::Direct(id) => Some(Operand::Function(id)),
            Self::Indirect(function) => Some(function),
            Self::Native(_) | Self::Generator(_) => None,
        }
    }
}

impl Label {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Site {
    pub const ENTRY: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Local {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Operand {
    pub fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }

    pub fn zero(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Int => Self::Int(0),
            Scalar::Float => Self::float(0.0),
            Scalar::Ref => Self::Null,
        }
    }

    pub fn as_local(self) -> Option<Local> {
        match self {
            Self::Local(local) => Some(local),
            _ => None,
        }
    }
}

impl From<Local> for Operand {
    fn from(local: Local) -> Self {
        Self::Local(local)
    }
}

impl Cond {
    pub fn new(op: CompareOp, lhs: Operand, rhs: Operand) -> Self {
        Self { op, lhs, rhs }
    }

    /// Holds when a `Bool` is true.
    pub fn is_true(value: Operand) -> Self {
        Self::new(CompareOp::Ne, value, Operand::Int(0))
    }

    /// The same condition with its sides exchanged.
    pub fn mirrored(self) -> Self {
        let op = match self.op {
            CompareOp::Eq | CompareOp::Ne => self.op,
            CompareOp::Lt => CompareOp::Gt,
            CompareOp::Le => CompareOp::Ge,
            CompareOp::Gt => CompareOp::Lt,
            CompareOp::Ge => CompareOp::Le,
        };
        Self::new(op, self.rhs, self.lhs)
    }
}
