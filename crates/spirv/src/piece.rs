//! One SPIR-V function, with ids of its own.
//!
//! Types, constants and other functions belong to the whole module. A piece only says which of
//! them an id stands for, so pieces can be built at the same time and joined afterwards.

use mir::{FuncId, Scalar};
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{
    Decoration, FunctionControl, GlslStd450Op, Op, SelectionControl, StorageClass, Word,
};
use rustc_hash::FxHashMap;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Void,
    Bool,
    U32,
    Int,
    Float,
    /// Three `U32`s.
    Position,
    Tuple(Vec<Type>),
    Array(Box<Type>),
    /// A block whose only member is an array of these.
    Buffer(Box<Type>),
    Pointer(StorageClass, Box<Type>),
    /// The result, then the parameters.
    Function(Vec<Type>),
}

/// Something that the module defines once.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Shared {
    Type(Type),
    Bool(bool),
    U32(u32),
    Int(i64),
    /// The bits of an `f64`, whatever the precision.
    Float(u64),
    Zero(Type),
    Function(FuncId),
    Main,
    /// The standard instructions, such as `Sqrt`.
    Maths,
    Buffer {
        binding: u32,
        element: Type,
    },
    InvocationId,
    /// Set when an invocation stops early, so that each caller returns at once.
    HasStopped,
}

#[derive(Default)]
pub(crate) struct Piece {
    pub(crate) function: dr::Function,
    /// What each id stands for, if it is not the piece's own.
    pub(crate) ids: Vec<Option<Shared>>,
    pub(crate) names: Vec<Instruction>,
    pub(crate) decorations: Vec<Instruction>,
    shared_ids: FxHashMap<Shared, Word>,
    variables: Vec<Instruction>,
    /// The id of [`Self::hidden_zero`], and the instructions that compute it on entry.
    hidden_zero: Option<(Word, Vec<Instruction>)>,
    /// Whether the last block can take more instructions.
    is_open: bool,
}

impl Type {
    pub(crate) fn of(scalar: Scalar) -> Self {
        match scalar {
            Scalar::Float => Self::Float,
            Scalar::Int | Scalar::Ref => Self::Int,
        }
    }

    pub(crate) fn of_results(results: &[Scalar]) -> Self {
        match results {
            [] => Self::Void,
            [only] => Self::of(*only),
            _ => Self::Tuple(results.iter().copied().map(Self::of).collect()),
        }
    }

    pub(crate) fn pointer(self, class: StorageClass) -> Self {
        Self::Pointer(class, Box::new(self))
    }
}

impl Piece {
    /// Returns the piece, in its first block, and the ids of its parameters.
    pub(crate) fn new(
        what: Shared,
        name: &str,
        params: &[Type],
        result: Type,
    ) -> (Self, Vec<Word>) {
        let mut piece = Self::default();
        let id = piece.shared(what);
        piece.name(id, name);
        let signature = [std::slice::from_ref(&result), params].concat();
        let signature = piece.ty(Type::Function(signature));
        let operands = vec![FunctionControl::NONE.into(), Operand::IdRef(signature)];
        let result = piece.ty(result);
        let header = Instruction::new(Op::Function, Some(result), Some(id), operands);
        piece.function.def = Some(header);

        let declare = |param: &Type| {
            let (ty, id) = (piece.ty(param.clone()), piece.id());
            let param = Instruction::new(Op::FunctionParameter, Some(ty), Some(id), Vec::new());
            piece.function.parameters.push(param);
            id
        };
        let params = params.iter().map(declare).collect();
        let entry = piece.id();
        piece.begin_block(entry);
        (piece, params)
    }

    pub(crate) fn finish(mut self) -> Self {
        if self.is_open {
            self.end_block(Op::Unreachable, Vec::new());
        }
        let mut prologue = std::mem::take(&mut self.variables);
        prologue.extend(self.hidden_zero.take().into_iter().flat_map(|it| it.1));
        (self.function.blocks[0].instructions).splice(0..0, prologue);
        self.function.end = Some(Instruction::new(Op::FunctionEnd, None, None, Vec::new()));
        self
    }

    pub(crate) fn id(&mut self) -> Word {
        self.ids.push(None);
        self.ids.len() as Word - 1
    }

    pub(crate) fn shared(&mut self, shared: Shared) -> Word {
        *self.shared_ids.entry(shared).or_insert_with_key(|shared| {
            self.ids.push(Some(shared.clone()));
            self.ids.len() as Word - 1
        })
    }

    pub(crate) fn ty(&mut self, ty: Type) -> Word {
        self.shared(Shared::Type(ty))
    }

    pub(crate) fn int(&mut self, value: i64) -> Word {
        self.shared(Shared::Int(value))
    }

    pub(crate) fn float(&mut self, value: f64) -> Word {
        self.shared(Shared::Float(value.to_bits()))
    }

    /// A `0.0` that a driver cannot see: the top bit of the index, which no buffer reaches.
    ///
    /// Given a constant, Mesa takes `0.0 + x` for `x` and `0.0 * x` for `0.0`, although the first
    /// is wrong for `-0.0`, and the second for all that is negative, infinite or NaN.
    pub(crate) fn hidden_zero(&mut self) -> Word {
        if let Some((id, _)) = self.hidden_zero {
            return id;
        }
        let start = self.instructions().len();
        let operands = [self.invocation_index(), self.shared(Shared::U32(31))];
        let bit = self.value(Op::ShiftRightLogical, Type::U32, &operands);
        let id = self.value(Op::ConvertUToF, Type::Float, &[bit]);
        self.name(id, "zero");
        self.hidden_zero = Some((id, self.instructions().split_off(start)));
        id
    }

    pub(crate) fn invocation_index(&mut self) -> Word {
        let position = self.shared(Shared::InvocationId);
        let position = self.value(Op::Load, Type::Position, &[position]);
        self.value_of(Op::CompositeExtract, Type::U32, first_part_of(position))
    }

    pub(crate) fn name(&mut self, id: Word, name: &str) {
        // An instruction has room for only so much text.
        let name = &name[..name.floor_char_boundary(1024)];
        let operands = vec![Operand::IdRef(id), name.into()];
        self.names
            .push(Instruction::new(Op::Name, None, None, operands));
    }

    pub(crate) fn decorate(&mut self, id: Word, decoration: Decoration) {
        let operands = vec![Operand::IdRef(id), decoration.into()];
        let instruction = Instruction::new(Op::Decorate, None, None, operands);
        self.decorations.push(instruction);
    }

    /// A variable that starts as zero.
    pub(crate) fn variable(&mut self, ty: Type) -> Word {
        let pointer = self.ty(ty.clone().pointer(StorageClass::Function));
        let zero = Operand::IdRef(self.shared(Shared::Zero(ty)));
        let (id, operands) = (self.id(), vec![StorageClass::Function.into(), zero]);
        let variable = Instruction::new(Op::Variable, Some(pointer), Some(id), operands);
        self.variables.push(variable);
        id
    }

    pub(crate) fn value(&mut self, op: Op, ty: Type, args: &[Word]) -> Word {
        self.value_of(op, ty, ids(args))
    }

    pub(crate) fn value_of(&mut self, op: Op, ty: Type, operands: Vec<Operand>) -> Word {
        let (ty, id) = (self.ty(ty), self.id());
        self.instructions()
            .push(Instruction::new(op, Some(ty), Some(id), operands));
        // Without this a driver could fuse a product and a sum, and round once where the CPU rounds twice.
        if matches!(op, Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::FNegate) {
            self.decorate(id, Decoration::NoContraction);
        }
        id
    }

    pub(crate) fn maths(&mut self, op: GlslStd450Op, args: &[Word]) -> Word {
        let set = Operand::IdRef(self.shared(Shared::Maths));
        let operands = [
            vec![set, Operand::LiteralExtInstInteger(op as u32)],
            ids(args),
        ];
        self.value_of(Op::ExtInst, Type::Float, operands.concat())
    }

    pub(crate) fn effect(&mut self, op: Op, operands: Vec<Operand>) {
        self.instructions()
            .push(Instruction::new(op, None, None, operands));
    }

    pub(crate) fn store(&mut self, pointer: Word, value: Word) {
        self.effect(Op::Store, ids(&[pointer, value]));
    }

    pub(crate) fn begin_block(&mut self, label: Word) {
        self.function.blocks.push(dr::Block {
            label: Some(Instruction::new(Op::Label, None, Some(label), Vec::new())),
            instructions: Vec::new(),
        });
        self.is_open = true;
    }

    pub(crate) fn end_block(&mut self, op: Op, operands: Vec<Operand>) {
        self.effect(op, operands);
        self.is_open = false;
    }

    /// Does nothing if the block has already ended.
    pub(crate) fn branch(&mut self, target: Word) {
        if self.is_open {
            self.end_block(Op::Branch, ids(&[target]));
        }
    }

    /// Announces where the branches of the next instruction meet again.
    pub(crate) fn select(&mut self, merge: Word) {
        let operands = vec![Operand::IdRef(merge), SelectionControl::NONE.into()];
        self.effect(Op::SelectionMerge, operands);
    }

    pub(crate) fn when(&mut self, cond: Word, body: impl FnOnce(&mut Self)) {
        let [then, merge] = [self.id(), self.id()];
        self.select(merge);
        self.end_block(Op::BranchConditional, ids(&[cond, then, merge]));
        self.begin_block(then);
        body(self);
        self.branch(merge);
        self.begin_block(merge);
    }

    /// Those of the current block.
    fn instructions(&mut self) -> &mut Vec<Instruction> {
        let block = self.function.blocks.last_mut();
        &mut block.expect("a piece starts with a block").instructions
    }
}

pub(crate) fn first_part_of(id: Word) -> Vec<Operand> {
    vec![Operand::IdRef(id), Operand::LiteralBit32(0)]
}

pub(crate) fn ids(words: &[Word]) -> Vec<Operand> {
    words.iter().copied().map(Operand::IdRef).collect()
}
