//! The two passes that make `s += x` cheap, and what they share.
//!
//! ```text
//! t = Char::_text(c)     append                             in-place
//! s = concat(s, t)         →     s = append_char(s, null, c)   →     s = append_char(s, owned, c)
//!                                                                    owned = s
//! ```

pub(crate) mod append;
pub(crate) mod in_place;

use mir::{
    GlobalId, Local, Native, NativeDecl, NativeId, Operand, Program, Rvalue, Scalar, StmtKind,
};

/// The natives that take the place of `concat`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Natives {
    /// Each of these three takes a string, the owned string or null, and what to add.
    append: NativeId,
    append_char: NativeId,
    append_int: NativeId,
    /// These take texts and numbers in turn, and any text may be null.
    concat_int: NativeId,
    concat_ints: NativeId,
}

impl Natives {
    /// Adds them to a program that joins strings, because a pass can add nothing to the tables.
    pub(crate) fn declare(program: &mut Program) -> Option<Self> {
        use Scalar::{Int, Ref};
        let natives = &mut program.natives;
        natives
            .iter()
            .find(|it| it.native == Some(Native::Concat))?;
        let mut declare = |native: Native, params: &[Scalar]| {
            let known = natives.iter().position(|it| it.native == Some(native));
            NativeId(known.unwrap_or_else(|| {
                natives.push(NativeDecl {
                    name: native.path().into(),
                    native: Some(native),
                    params: params.to_vec(),
                    results: vec![Ref],
                    result_layout: None,
                    schema: None,
                });
                natives.len() - 1
            }) as u32)
        };
        Some(Self {
            append: declare(Native::Append, &[Ref, Ref, Ref]),
            append_char: declare(Native::AppendChar, &[Ref, Ref, Int]),
            append_int: declare(Native::AppendInt, &[Ref, Ref, Int]),
            concat_int: declare(Native::ConcatInt, &[Ref, Int, Ref]),
            concat_ints: declare(Native::ConcatInts, &[Ref, Int, Ref, Int]),
        })
    }
}

/// A call of one of the library's natives that has one result.
fn as_native_call<'s>(
    program: &Program,
    kind: &'s StmtKind,
) -> Option<(Local, Native, &'s [Operand])> {
    let (native, args) = crate::edit::native_call(program, kind)?;
    let &[dest] = kind.dests() else { return None };
    Some((dest, native, args))
}

/// A word of memory that a string may be built up in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Place {
    Field { object: Operand, slot: u32 },
    Global(GlobalId),
}

impl Place {
    /// The local that the statement loads, and from where.
    fn of_load(kind: &StmtKind) -> Option<(Local, Self)> {
        match *kind {
            StmtKind::Assign(dest, Rvalue::Field { object, slot, .. }) => {
                Some((dest, Self::Field { object, slot }))
            }
            StmtKind::Assign(dest, Rvalue::Global(global)) => Some((dest, Self::Global(global))),
            _ => None,
        }
    }

    /// The value that the statement stores, and where.
    fn of_store(kind: &StmtKind) -> Option<(Operand, Self)> {
        match *kind {
            StmtKind::SetField {
                object,
                slot,
                value,
            } => Some((value, Self::Field { object, slot })),
            StmtKind::SetGlobal(global, value) => Some((value, Self::Global(global))),
            _ => None,
        }
    }

    fn object(self) -> Option<Local> {
        match self {
            Self::Field { object, .. } => object.as_local(),
            Self::Global(_) => None,
        }
    }

    fn load(self) -> Rvalue {
        match self {
            Self::Field { object, slot } => Rvalue::Field {
                object,
                slot,
                is_mutable: true,
            },
            Self::Global(global) => Rvalue::Global(global),
        }
    }
}
