//! The text of `show bytecode`.

use std::fmt::Write as _;

use mir::print::{commas, snake_case};
use mir::{
    Constant, ConstantId, FuncId, Function, GlobalId, Layout, LayoutId, Local, NativeId, Program,
    Site,
};
use smol_str::SmolStr;

use crate::bytecode::Bytecode;
use crate::compile::compile;
use crate::instr::{Dst, Dsts, FrameSize, Header, Label, Labels, Src, Srcs};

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
/// A longer string is cut short.
const MAX_CHARS: usize = 40;

/// The bytecode of a function, with a heading and numbered lines.
pub fn disassemble(program: &Program, id: FuncId) -> String {
    let (function, code) = (&program[id], compile(program, id));
    let params = (0..)
        .zip(function.params())
        .map(|(register, param)| match &param.name {
            Some(name) => format!("r{register}: {name}"),
            None => format!("r{register}"),
        });
    let plural = if code.register_count == 1 { "" } else { "s" };
    let mut listing = format!(
        "fn {}({}), {} register{plural}\n",
        function.name,
        commas(params),
        code.register_count
    );
    for at in 0..code.instrs.len() {
        let Line { text, variable, .. } = line(program, function, &code, at);
        // Writing to a string cannot fail.
        let _ = match variable {
            Some(name) => writeln!(listing, "{at:>4}  {text:COMMENT_COLUMN$} # {name}"),
            None => writeln!(listing, "{at:>4}  {text}"),
        };
    }
    listing
}

pub(crate) fn line(program: &Program, function: &Function, code: &Bytecode, at: usize) -> Line {
    let instr = code.instrs[at];
    let name = snake_case(format_args!("{}", instr.name()));
    let formula = instr.formula(&Context { program, code });
    let mut writes = code.writes_of(at).iter();
    Line {
        text: format!("{name:NAME_WIDTH$} {formula}"),
        site: code.origins[at].site,
        variable: writes.find_map(|write| variable(function, write.local)),
    }
}

pub(crate) fn variable(function: &Function, local: Local) -> Option<SmolStr> {
    function.locals.get(local.index())?.name.clone()
}

pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}…", &text[..end]),
        None => format!("{text:?}"),
    }
}

pub(crate) struct Context<'a> {
    program: &'a Program,
    code: &'a Bytecode,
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

    fn tag(&self, layout: LayoutId) -> String {
        match self.program[layout] {
            Layout::Record { tag: tag @ 1.., .. } => format!(" tag {tag}"),
            _ => String::new(),
        }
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
    Label, FrameSize, LayoutId => |number, _| number.0.to_string();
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
    Header => |header, ctx| ctx.tag(runtime::abi::layout_in(header.0));
    FuncId => |id, ctx| ctx.program[id].name.to_string();
    NativeId => |id, ctx| ctx.program[id].name.to_string();
    GlobalId => |id, ctx| ctx.program[id].name.to_string();
    ConstantId => |id, ctx| match &ctx.program[id] {
        Constant::String(text) => quoted(text),
        Constant::Empty(layout) => format!("record(){}", ctx.tag(*layout)),
    };
}
