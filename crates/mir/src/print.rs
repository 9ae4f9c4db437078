//! The text of `show mir`.
//!
//! A local is printed as its variable's name, if it has one, and its number: `sum%3`, `%4`. A label
//! is `'0`. `+` is checked for overflow, `+%` wraps, and `+.` adds floats. A field has its name,
//! and a comment names the variant that a tag stands for. `docs/course/08-optimisation.md` has the
//! whole key.

use std::fmt::{self, Display, Formatter};

use crate::debug::DebugOp;
use crate::listing::{Line, LineKind};
use crate::{
    BinaryOp, Callee, CompareOp, Cond, Constant, Function, GeneratorOp, Item, Label, Layout,
    LayoutId, Local, Operand, Program, Rvalue, Scalar, Site, Stmt, StmtKind, Stride, Subject,
    SwitchArm, recurse,
};

/// Deeper code stays at this indentation, so that the text is linear in size.
const MAX_DEPTH: usize = 40;

impl Program {
    /// The listing of a function whose ids belong to this program.
    pub fn lines(&self, function: &Function) -> Vec<Line> {
        let printer = Printer::new(self, function);
        let heading = Line::new(LineKind::Function, 0, printer.signature());
        let mut lines = vec![heading.with_site(Site::ENTRY)];
        printer.block(&mut lines, &function.body, "");
        lines
    }

    /// The same as one text.
    pub fn display<'a>(&'a self, function: &'a Function) -> impl Display + 'a {
        fmt::from_fn(|f| {
            let mut lines = self.lines(function).into_iter();
            lines.try_for_each(|line| writeln!(f, "{}{}", "    ".repeat(line.depth), line.text))
        })
    }
}

/// Prints the parts of one function.
pub struct Printer<'a> {
    program: &'a Program,
    function: &'a Function,
}

impl<'a> Printer<'a> {
    pub fn new(program: &'a Program, function: &'a Function) -> Self {
        Self { program, function }
    }

    fn signature(&self) -> String {
        let function = self.function;
        let params = function.params().iter().zip(0..);
        let params = params.map(|(decl, at)| format!("{}: {}", self.local(Local(at)), decl.scalar));
        let results = match (function.yielded(), function.results.as_slice()) {
            (Some([item]), _) => format!(" yields {item}"),
            (Some(item), _) => format!(" yields ({})", commas(item)),
            (None, []) => String::new(),
            (None, [result]) => format!(" -> {result}"),
            (None, results) => format!(" -> ({})", commas(results)),
        };
        format!("fn {}({}){results}", function.name, commas(params))
    }

    /// Opens a block at the end of the last line, with a comment after its brace.
    fn block(&self, lines: &mut Vec<Line>, block: &[Stmt], comment: &str) {
        if block.is_empty() {
            return append(lines, &format!(" {{}}{comment}"));
        }
        braces(lines, comment, |lines, depth| {
            for stmt in block {
                recurse(|| self.stmt(lines, stmt, depth));
            }
        });
    }

    fn stmt(&self, lines: &mut Vec<Line>, stmt: &Stmt, depth: usize) {
        let comment = as_comment(self.remark(stmt));
        lines.push(Line::new(LineKind::Instruction, depth, self.head(stmt)).with_site(stmt.site));
        match &stmt.kind {
            StmtKind::If {
                then, otherwise, ..
            } if otherwise.is_empty() => self.block(lines, then, &comment),
            StmtKind::If {
                then, otherwise, ..
            } if then.is_empty() => {
                append(lines, " {} else");
                self.block(lines, otherwise, &comment);
            }
            StmtKind::If {
                then, otherwise, ..
            } => {
                self.block(lines, then, &comment);
                append(lines, " else");
                self.block(lines, otherwise, "");
            }
            StmtKind::Switch { arms, default, .. } => braces(lines, "", |lines, depth| {
                let mut arm = |head: String, body, variants| {
                    lines.push(Line::new(LineKind::Label, depth, head).with_site(stmt.site));
                    self.block(lines, body, &as_comment(variants));
                };
                let subject = self.function.subject(stmt.site);
                for SwitchArm { values, body } in arms {
                    let variants = values.iter().filter_map(|&it| subject?.tested_variant(it));
                    arm(format!("{} =>", commas(values)), body, list(variants));
                }
                let listed = arms.iter().flat_map(|arm| arm.values.iter().copied());
                arm(
                    "_ =>".to_owned(),
                    default,
                    subject.and_then(|it| it.only_other_variant(listed)),
                );
            }),
            StmtKind::Block { body, .. } | StmtKind::Loop { body, .. } => {
                self.block(lines, body, "");
            }
            _ => append(lines, &comment),
        }
    }

    /// A statement without the blocks inside it.
    pub fn head(&self, stmt: &Stmt) -> String {
        let word = |operand: &Operand| self.operand(*operand);
        match &stmt.kind {
            StmtKind::Assign(dest, rvalue) => {
                format!("{} = {}", self.local(*dest), self.rvalue(rvalue, stmt.site))
            }
            StmtKind::SetField {
                object,
                slot,
                value,
            } => format!(
                "{} = {}",
                self.field(*object, *slot, stmt.site),
                word(value)
            ),
            StmtKind::SetItem { item, value } => format!("{} = {}", self.item(item), word(value)),
            StmtKind::SetGlobal(global, value) => {
                format!("global {} = {}", self.program[*global].name, word(value))
            }
            StmtKind::Push { list, values, .. } => {
                format!("push {}, {}", word(list), self.operands(values))
            }
            StmtKind::Truncate { list, len } => format!("truncate {}, {}", word(list), word(len)),
            StmtKind::Debug(DebugOp::Point(number)) => format!("point {number}"),
            StmtKind::Debug(DebugOp::Pin(words)) => format!("pin {}", self.operands(words)),
            StmtKind::Barrier { object, value } => {
                format!("barrier {}, {}", word(object), word(value))
            }
            StmtKind::Call {
                dests,
                callee,
                args,
            } => {
                let call = format!("{}({})", self.callee(*callee), self.operands(args));
                match dests.as_slice() {
                    [] => call,
                    _ => format!(
                        "{} = {call}",
                        commas(dests.iter().map(|it| self.local(*it)))
                    ),
                }
            }
            StmtKind::If { cond, .. } => format!("if {}", self.cond(cond)),
            StmtKind::Switch { value, .. } => format!("switch {}", word(value)),
            StmtKind::Block { label, .. } => format!("block {label}"),
            StmtKind::Loop { label, .. } => {
                let strategy = self.function.sites[stmt.site.index()].strategy;
                format!("loop {label}{}", strategy.suffix())
            }
            StmtKind::Break(label) => format!("break {label}"),
            StmtKind::Continue(label) => format!("continue {label}"),
            StmtKind::Return(values) if values.is_empty() => "return".to_owned(),
            StmtKind::Return(values) => format!("return {}", self.operands(values)),
            StmtKind::Fail(message) => format!("fail {}", word(message)),
        }
    }

    /// The variants that the numbers in a statement stand for, or the method that it calls.
    pub fn remark(&self, stmt: &Stmt) -> Option<String> {
        let subject = self.function.subject(stmt.site);
        let made = |subject: &Subject, word: &Operand| match *word {
            Operand::Int(tag) => subject.made_variant(tag),
            _ => None,
        };
        match &stmt.kind {
            StmtKind::Assign(_, Rvalue::Use(word)) => made(subject?, word),
            StmtKind::Return(words) => made(self.function.result_tag.as_ref()?, words.first()?),
            StmtKind::If { cond, .. } => match (cond.op, cond.rhs) {
                (CompareOp::Eq, Operand::Int(tag)) => subject?.tested_variant(tag),
                (CompareOp::Ne, Operand::Int(tag)) => {
                    Some(format!("not {}", subject?.tested_variant(tag)?))
                }
                _ => None,
            },
            StmtKind::Switch { arms, .. } => self.cases(
                stmt.site,
                arms.iter().flat_map(|arm| arm.values.iter().copied()),
            ),
            StmtKind::Call { callee, args, .. } => match *callee {
                Callee::Direct(id) => {
                    let tags = self.program[id].param_tags.iter();
                    list(tags.filter_map(|(at, subject)| made(subject, args.get(*at)?)))
                }
                Callee::Indirect(_) => subject?.method().map(str::to_owned),
                Callee::Native(_) | Callee::Generator(_) => None,
            },
            _ => None,
        }
    }

    /// Says which variant each number is, if the test at this site is of a tag.
    pub fn cases(&self, site: Site, tags: impl Iterator<Item = i64>) -> Option<String> {
        let subject = self.function.subject(site)?;
        list(tags.filter_map(|tag| Some(format!("{tag} is {}", subject.tested_variant(tag)?))))
    }

    fn rvalue(&self, rvalue: &Rvalue, site: Site) -> String {
        let word = |operand: &Operand| self.operand(*operand);
        match rvalue {
            Rvalue::Use(value) => word(value),
            Rvalue::Unary(op, value) => format!("{} {}", snake_case(op), word(value)),
            Rvalue::Binary(op, lhs, rhs) => match symbol(*op) {
                Some(symbol) => format!("{} {symbol} {}", word(lhs), word(rhs)),
                None => format!("{} {}, {}", snake_case(op), word(lhs), word(rhs)),
            },
            Rvalue::Compare(cond) => self.cond(cond),
            Rvalue::Field { object, slot, .. } => self.field(*object, *slot, site),
            Rvalue::Tag(object) => format!("tag {}", word(object)),
            Rvalue::Item(item) => self.item(item),
            Rvalue::Len(list) => format!("len {}", word(list)),
            Rvalue::StringLen(string) => format!("string_len {}", word(string)),
            Rvalue::StringByte(string, at) => format!("byte {}, {}", word(string), word(at)),
            Rvalue::KeyCount(map) => format!("key_count {}", word(map)),
            Rvalue::KeyVersion(map) => format!("key_version {}", word(map)),
            Rvalue::Global(global) => format!("global {}", self.program[*global].name),
            Rvalue::NewRecord(layout, slots) => {
                let name = self.function.subject(site).and_then(Subject::record);
                let name = name.unwrap_or_else(|| self.layout(*layout));
                format!("new {name}({})", self.operands(slots))
            }
            Rvalue::NewList(layout, _) => format!("new {}", self.layout(*layout)),
        }
    }

    fn field(&self, object: Operand, slot: u32, site: Site) -> String {
        let name = self.function.subject(site).and_then(|it| it.slot(slot));
        let name = name.unwrap_or_else(|| slot.to_string());
        format!("{}.{name}", self.operand(object))
    }

    fn callee(&self, callee: Callee) -> String {
        match callee {
            Callee::Direct(function) => format!("call {}", self.program[function].name),
            Callee::Indirect(function) => format!("call *{}", self.operand(function)),
            Callee::Native(native) => format!("native {}", self.program[native].name),
            Callee::Generator(GeneratorOp::Start(body)) => {
                format!("start {}", self.program[body].name)
            }
            Callee::Generator(op) => snake_case(op),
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
            Layout::Record { .. } => "Record".to_owned(),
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
                Constant::Empty(_, name) => name.to_string(),
            },
            Operand::Function(function) => format!("&{}", self.program[function].name),
        }
    }

    pub(crate) fn local(&self, local: Local) -> String {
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

/// Text of a bounded length, with nothing in it that a terminal would obey.
pub fn printable(text: &str, max_chars: usize) -> String {
    let mut chars = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = chars.by_ref().take(max_chars).collect();
    shown.extend(chars.next().map(|_| '…'));
    shown
}

/// As [`commas`], unless there are no names.
fn list(names: impl Iterator<Item = String>) -> Option<String> {
    Some(commas(names)).filter(|text| !text.is_empty())
}

fn as_comment(remark: Option<String>) -> String {
    remark.map_or_else(String::new, |remark| format!("  # {remark}"))
}

fn append(lines: &mut [Line], text: &str) {
    if let Some(last) = lines.last_mut() {
        last.text += text;
    }
}

/// Opens a brace at the end of the last line, has `inside` add lines one level deeper, and closes it.
fn braces(lines: &mut Vec<Line>, comment: &str, inside: impl FnOnce(&mut Vec<Line>, usize)) {
    append(lines, &format!(" {{{comment}"));
    let (depth, site) = lines.last().map_or((0, None), |it| (it.depth, it.site));
    inside(lines, MAX_DEPTH.min(depth + 1));
    lines.push(Line::new(LineKind::End, depth, "}").with_site(site));
}
