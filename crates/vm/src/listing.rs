//! The text of `show bytecode`.

use mir::listing::{self, LineKind};
use mir::print::{Printer, commas, snake_case};
use mir::{
    Constant, ConstantId, FuncId, Function, GlobalId, LayoutId, Local, NativeId, Program, Site,
    Subject,
};
use smol_str::SmolStr;

use crate::bytecode::Bytecode;
use crate::compile::compile;
use crate::instr::{Dst, Dsts, FrameSize, Header, Instr, Label, Labels, RecordSlot, Src, Srcs};

/// One instruction of a listing.
pub(crate) struct Line {
    /// Its name, padded to a column, and then what it does: `add_imm  r0 = r0 + 1`.
    pub(crate) text: String,
    pub(crate) site: Site,
    /// The variable that it assigns, if it has a name.
    pub(crate) variable: Option<SmolStr>,
}

const NAME_WIDTH: usize = 15;
const COMMENT_COLUMN: usize = 42;

/// The bytecode of a function, with a heading and numbered lines.
pub fn disassemble(program: &Program, id: FuncId) -> Vec<listing::Line> {
    let (function, code) = (&program[id], compile(program, id));
    let instrs = (0..code.instrs.len()).map(|at| numbered(program, function, &code, at, 1));
    let heading = std::iter::once(heading(function, &code));
    heading.chain(instrs).collect()
}

pub(crate) fn heading(function: &Function, code: &Bytecode) -> listing::Line {
    let params = (0..)
        .zip(function.params())
        .map(|(register, param)| match &param.name {
            Some(name) => format!("r{register}: {name}"),
            None => format!("r{register}"),
        });
    let (name, params, count) = (&function.name, commas(params), code.register_count);
    let text = format!(
        "fn {name}({params}), {}",
        observation::counted(count as usize, "register")
    );
    listing::Line::new(LineKind::Function, 0, text).with_site(Site::ENTRY)
}

/// An instruction after its number, with a comment that names what it sets and what it means.
pub(crate) fn numbered(
    program: &Program,
    function: &Function,
    code: &Bytecode,
    at: usize,
    depth: usize,
) -> listing::Line {
    let line = line(program, function, code, at);
    let comment = match (line.variable, remark(program, function, code, at)) {
        (Some(variable), Some(remark)) => Some(format!("{variable} = {remark}")),
        (variable, remark) => remark.or(variable.map(String::from)),
    };
    let width = (code.instrs.len() - 1).to_string().len().max(2);
    let text = match comment {
        Some(comment) => format!("{at:>width$}  {:COMMENT_COLUMN$} # {comment}", line.text),
        None => format!("{at:>width$}  {}", line.text),
    };
    listing::Line::new(LineKind::Instruction, depth, text).with_site(line.site)
}

/// The variant that a number in an instruction stands for, or the method that it calls.
fn remark(program: &Program, function: &Function, code: &Bytecode, at: usize) -> Option<String> {
    let site = code.origins[at].site;
    let subject = function.subject(site);
    match code.instrs[at] {
        Instr::Int { value, .. } if is_returned_first(code, at) => {
            function.result_tag.as_ref()?.made_variant(value)
        }
        // A register that compiling has added holds some operand, which need not be the tag.
        Instr::Int { value, .. } if code.writes_of(at)[0].local.index() < function.locals.len() => {
            subject?.made_variant(value)
        }
        Instr::IfEqImm { b, .. } => subject?.tested_variant(b),
        Instr::IfNeImm { b, .. } => Some(format!("not {}", subject?.tested_variant(b)?)),
        Instr::JumpTable { first, to, .. } => {
            let tags = (first..=i64::MAX).take(code.lists.get(to.0).len() - 1);
            Printer::new(program, function).cases(site, tags)
        }
        Instr::Apply { .. } | Instr::Apply1 { .. } | Instr::Apply2 { .. } => {
            subject?.method().map(str::to_owned)
        }
        _ => None,
    }
}

/// Whether a constant is loaded to be the first result, with only other results loaded after it.
fn is_returned_first(code: &Bytecode, at: usize) -> bool {
    /// No enum that is held in registers has more words.
    const MAX_RESULTS: usize = 8;

    let register = code.writes_of(at)[0].register;
    for next in (at + 1..code.instrs.len()).take(MAX_RESULTS) {
        match code.instrs[next] {
            Instr::Return { src } => return src.0 == register,
            Instr::ReturnParts { srcs } => return code.lists.get(srcs.0)[0] == register,
            Instr::Int { dst, .. }
            | Instr::Float { dst, .. }
            | Instr::Null { dst }
            | Instr::Constant { dst, .. }
                if dst.0 != register => {}
            _ => break,
        }
    }
    false
}

pub(crate) fn line(program: &Program, function: &Function, code: &Bytecode, at: usize) -> Line {
    let instr = code.instrs[at];
    let name = snake_case(format_args!("{}", instr.name()));
    let site = code.origins[at].site;
    let formula = instr.formula(&Context {
        program,
        code,
        subject: function.subject(site),
    });
    let mut writes = code.writes_of(at).iter();
    Line {
        text: format!("{name:NAME_WIDTH$} {formula}"),
        site,
        variable: writes.find_map(|write| variable(function, write.local)),
    }
}

pub(crate) fn variable(function: &Function, local: Local) -> Option<SmolStr> {
    function.locals.get(local.index())?.name.clone()
}

pub(crate) struct Context<'a> {
    program: &'a Program,
    code: &'a Bytecode,
    subject: Option<&'a Subject>,
}

impl Context<'_> {
    /// Replaces each `{name}` with the text of the field of that name.
    pub(crate) fn fill(&self, template: &str, fields: &[(&str, &dyn Show)]) -> String {
        let mut text = String::new();
        // Splitting at the braces gives plain text and names alternately.
        for (index, piece) in template.split(['{', '}']).enumerate() {
            match fields.iter().find(|(name, _)| *name == piece) {
                Some((_, field)) if index % 2 == 1 => text += &field.show(self),
                _ => text += piece,
            }
        }
        text
    }

    fn registers(&self, list: u32) -> String {
        let registers = self.code.lists.get(list).iter();
        commas(registers.map(|register| format!("r{register}")))
    }

    /// Only a record that the program has no name for, such as a closure's, is called `record`.
    fn record(&self) -> String {
        let name = self.subject.and_then(Subject::record);
        name.unwrap_or_else(|| "record".to_owned())
    }
}

/// A field of an instruction, as a listing shows it.
pub(crate) trait Show {
    fn show(&self, ctx: &Context<'_>) -> String;
}

macro_rules! show {
    ($($($ty:ty),+ => |$value:ident, $ctx:pat_param| $text:expr;)*) => {$($(
        impl Show for $ty {
            fn show(&self, $ctx: &Context<'_>) -> String {
                let $value = *self;
                $text
            }
        }
    )+)*};
}

show! {
    u8, u16, u32, i64, f64 => |number, _| format!("{number:?}");
    Src, Dst => |register, _| format!("r{}", register.0);
    Label, FrameSize => |number, _| number.0.to_string();
    Srcs => |list, ctx| ctx.registers(list.0);
    Dsts => |dsts, ctx| match dsts.0 & Dsts::LIST {
        0 => format!("r{} = ", dsts.0),
        _ if ctx.code.lists.get(dsts.0).is_empty() => String::new(),
        _ => format!("{} = ", ctx.registers(dsts.0)),
    };
    Labels => |list, ctx| match ctx.code.lists.get(list.0) {
        [cases @ .., other] => format!("{} else {other}", commas(cases)),
        [] => String::new(),
    };
    RecordSlot => |slot, ctx| {
        let name = ctx.subject.and_then(|subject| subject.slot(slot.0));
        name.unwrap_or_else(|| slot.0.to_string())
    };
    Header, LayoutId => |_layout, ctx| ctx.record();
    FuncId => |id, ctx| ctx.program[id].name.to_string();
    NativeId => |id, ctx| ctx.program[id].name.to_string();
    GlobalId => |id, ctx| ctx.program[id].name.to_string();
    ConstantId => |id, ctx| match &ctx.program[id] {
        Constant::String(text) => observation::string_literal(text),
        Constant::Empty(_, name) => name.to_string(),
    };
}
