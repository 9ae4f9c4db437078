//! The text of `show mir`.
//!
//! A local is printed as its variable's name, if it has one, and its number: `sum%3`, `%4`. A label
//! is `'0`. `+` is checked for overflow, `+%` wraps, and `+.` adds floats.

use std::fmt::{self, Display, Formatter};

use crate::{
    BinaryOp, Callee, CompareOp, Cond, Constant, Function, Item, Label, Layout, LayoutId, Local,
    Operand, Program, Rvalue, Scalar, Stmt, StmtKind, Stride, recurse,
};

/// Deeper code stays at this indentation, so that the text is linear in size.
const MAX_INDENT: usize = 40;

impl Program {
    /// The listing of a function whose ids belong to this program.
    pub fn display<'a>(&'a self, function: &'a Function) -> impl Display + 'a {
        let program = self;
        Listing { program, function }
    }
}

struct Listing<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl Display for Listing<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        let params = function.params().iter().zip(0..);
        let params = params.map(|(decl, at)| format!("{}: {}", self.local(Local(at)), decl.scalar));
        write!(f, "fn {}({})", function.name, commas(params))?;
        match function.results.as_slice() {
            [] => {}
            [result] => write!(f, " -> {result}")?,
            results => write!(f, " -> ({})", commas(results))?,
        }
        f.write_str(" ")?;
        self.block(f, &function.body, 0)?;
        writeln!(f)
    }
}

impl Listing<'_> {
    fn block(&self, f: &mut Formatter<'_>, block: &[Stmt], depth: usize) -> fmt::Result {
        if block.is_empty() {
            return f.write_str("{}");
        }
        writeln!(f, "{{")?;
        for stmt in block {
            indent(f, depth + 1)?;
            recurse(|| self.stmt(f, &stmt.kind, depth + 1))?;
            writeln!(f)?;
        }
        indent(f, depth)?;
        f.write_str("}")
    }

    fn stmt(&self, f: &mut Formatter<'_>, stmt: &StmtKind, depth: usize) -> fmt::Result {
        let word = |operand: &Operand| self.operand(*operand);
        match stmt {
            StmtKind::Assign(dest, rvalue) => {
                write!(f, "{} = {}", self.local(*dest), self.rvalue(rvalue))
            }
            StmtKind::SetField {
                object,
                slot,
                value,
            } => write!(f, "{}.{slot} = {}", word(object), word(value)),
            StmtKind::SetItem { item, value } => write!(f, "{} = {}", self.item(item), word(value)),
            StmtKind::SetGlobal(global, value) => {
                write!(f, "global {} = {}", self.program[*global].name, word(value))
            }
            StmtKind::Push { list, values, .. } => {
                write!(f, "push {}, {}", word(list), self.operands(values))
            }
            StmtKind::Truncate { list, len } => write!(f, "truncate {}, {}", word(list), word(len)),
            StmtKind::Call {
                dests,
                callee,
                args,
            } => {
                if !dests.is_empty() {
                    let dests = dests.iter().map(|dest| self.local(*dest));
                    write!(f, "{} = ", commas(dests))?;
                }
                write!(f, "{}({})", self.callee(*callee), self.operands(args))
            }
            StmtKind::If {
                cond,
                then,
                otherwise,
            } => {
                write!(f, "if {} ", self.cond(cond))?;
                self.block(f, then, depth)?;
                if otherwise.is_empty() {
                    return Ok(());
                }
                f.write_str(" else ")?;
                self.block(f, otherwise, depth)
            }
            StmtKind::Switch {
                value,
                arms,
                default,
            } => {
                writeln!(f, "switch {} {{", word(value))?;
                let arms = arms.iter().map(|arm| (commas(&arm.values), &arm.body));
                for (values, body) in arms.chain([("_".to_owned(), default)]) {
                    indent(f, depth + 1)?;
                    write!(f, "{values} => ")?;
                    self.block(f, body, depth + 1)?;
                    writeln!(f)?;
                }
                indent(f, depth)?;
                f.write_str("}")
            }
            StmtKind::Block { label, body } => {
                write!(f, "block {label} ")?;
                self.block(f, body, depth)
            }
            StmtKind::Loop { label, body } => {
                write!(f, "loop {label} ")?;
                self.block(f, body, depth)
            }
            StmtKind::Break(label) => write!(f, "break {label}"),
            StmtKind::Continue(label) => write!(f, "continue {label}"),
            StmtKind::Return(values) if values.is_empty() => f.write_str("return"),
            StmtKind::Return(values) => write!(f, "return {}", self.operands(values)),
            StmtKind::Fail(message) => write!(f, "fail {}", word(message)),
        }
    }

    fn rvalue(&self, rvalue: &Rvalue) -> String {
        let word = |operand: &Operand| self.operand(*operand);
        match rvalue {
            Rvalue::Use(value) => word(value),
            Rvalue::Unary(op, value) => format!("{} {}", snake_case(op), word(value)),
            Rvalue::Binary(op, lhs, rhs) => match symbol(*op) {
                Some(symbol) => format!("{} {symbol} {}", word(lhs), word(rhs)),
                None => format!("{} {}, {}", snake_case(op), word(lhs), word(rhs)),
            },
            Rvalue::Compare(cond) => self.cond(cond),
            Rvalue::Field { object, slot, .. } => format!("{}.{slot}", word(object)),
            Rvalue::Tag(object) => format!("tag {}", word(object)),
            Rvalue::Item(item) => self.item(item),
            Rvalue::Len(list) => format!("len {}", word(list)),
            Rvalue::StringLen(string) => format!("string_len {}", word(string)),
            Rvalue::StringByte(string, at) => format!("byte {}, {}", word(string), word(at)),
            Rvalue::KeyCount(map) => format!("key_count {}", word(map)),
            Rvalue::KeyVersion(map) => format!("key_version {}", word(map)),
            Rvalue::Global(global) => format!("global {}", self.program[*global].name),
            Rvalue::NewRecord(layout, slots) => {
                format!("new {}({})", self.layout(*layout), self.operands(slots))
            }
            Rvalue::NewList(layout, _) => format!("new {}", self.layout(*layout)),
        }
    }

    fn callee(&self, callee: Callee) -> String {
        match callee {
            Callee::Direct(function) => format!("call {}", self.program[function].name),
            Callee::Indirect(function) => format!("call *{}", self.operand(function)),
            Callee::Native(native) => format!("native {}", self.program[native].name),
        }
    }

    fn item(&self, item: &Item) -> String {
        let check = if item.is_checked { "" } else { "unchecked " };
        let (list, index) = (self.operand(item.list), self.operand(item.index));
        match item.stride {
            Stride::Byte | Stride::Words(1) => format!("{list}[{check}{index}]"),
            Stride::Words(_) => format!("{list}[{check}{index}].{}", item.slot),
        }
    }

    fn cond(&self, cond: &Cond) -> String {
        let (lhs, rhs) = (self.operand(cond.lhs), self.operand(cond.rhs));
        format!("{lhs} {} {rhs}", cond.op)
    }

    fn layout(&self, layout: LayoutId) -> String {
        match &self.program[layout] {
            Layout::String => "String".to_owned(),
            Layout::Record { tag: 0, .. } => "Record".to_owned(),
            Layout::Record { tag, .. } => format!("Record#{tag}"),
            Layout::List(slots) => format!("List<{}>", commas(slots)),
            Layout::ByteList => "List<Byte>".to_owned(),
            Layout::Map { .. } => "Map".to_owned(),
            Layout::Opaque => "Opaque".to_owned(),
        }
    }

    fn operands(&self, operands: &[Operand]) -> String {
        commas(operands.iter().map(|operand| self.operand(*operand)))
    }

    fn operand(&self, operand: Operand) -> String {
        match operand {
            Operand::Local(local) => self.local(local),
            Operand::Int(value) => value.to_string(),
            Operand::Float(bits) => format!("{:?}", f64::from_bits(bits)),
            Operand::Null => "null".to_owned(),
            Operand::Constant(constant) => match &self.program[constant] {
                Constant::String(text) => format!("{text:?}"),
                Constant::Empty(layout) => self.layout(*layout),
            },
            Operand::Function(function) => format!("&{}", self.program[function].name),
        }
    }

    fn local(&self, local: Local) -> String {
        let name = self.function.locals[local.index()].name.as_deref();
        format!("{}%{}", name.unwrap_or_default(), local.0)
    }
}

impl Display for Scalar {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "'{}", self.0)
    }
}

impl Display for CompareOp {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Eq => "==",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        })
    }
}

/// A dot marks arithmetic on floats, and a percent sign arithmetic that wraps.
fn symbol(op: BinaryOp) -> Option<&'static str> {
    Some(match op {
        BinaryOp::Add => "+",
        BinaryOp::Sub => "-",
        BinaryOp::Mul => "*",
        BinaryOp::Div => "/",
        BinaryOp::Shl => "<<",
        BinaryOp::Shr => ">>",
        BinaryOp::WrappingAdd => "+%",
        BinaryOp::WrappingSub => "-%",
        BinaryOp::WrappingMul => "*%",
        BinaryOp::BitAnd => "&",
        BinaryOp::BitOr => "|",
        BinaryOp::BitXor => "^",
        BinaryOp::FloatAdd => "+.",
        BinaryOp::FloatSub => "-.",
        BinaryOp::FloatMul => "*.",
        BinaryOp::FloatDiv => "/.",
        _ => return None,
    })
}

/// The name that a listing gives to a variant of an enum: `float_to_int` for `FloatToInt`.
pub fn snake_case(variant: impl fmt::Debug) -> String {
    let mut name = String::new();
    for letter in format!("{variant:?}").chars() {
        if letter.is_ascii_uppercase() && !name.is_empty() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// The items as a listing shows them: `a, b, c`.
pub fn commas(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(", ")
}

fn indent(f: &mut Formatter<'_>, depth: usize) -> fmt::Result {
    write!(f, "{:1$}", "", 4 * depth.min(MAX_INDENT))
}
