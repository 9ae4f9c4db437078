//! The entry point, which applies the kernel to one index of the buffers.

use mir::Program;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use crate::piece::{Piece, Shared, Type, first_part_of};
use crate::{Element, Kernel};

pub(crate) fn main(program: &Program, kernel: &Kernel) -> Piece {
    let (mut piece, _) = Piece::new(Shared::Main, "main", &[], Type::Void);
    let function = &program[kernel.function];
    let inputs: Vec<_> = (kernel.params.iter().zip(function.params()).zip(0..))
        .map(|((&element, param), binding)| {
            let name = param.name.as_deref().unwrap_or("input");
            Buffer::new(&mut piece, binding, element, name, Decoration::NonWritable)
        })
        .collect();
    let (binding, access) = (inputs.len() as u32, Decoration::NonReadable);
    let output = Buffer::new(&mut piece, binding, kernel.result, "output", access);

    let index = piece.invocation_index();
    // A dispatch is a whole number of workgroups, so it usually runs past the end.
    for buffer in inputs.iter().chain([&output]) {
        let len = piece.value_of(Op::ArrayLength, Type::U32, first_part_of(buffer.variable));
        let is_past_end = piece.value(Op::UGreaterThanEqual, Type::Bool, &[index, len]);
        piece.when(is_past_end, |piece| piece.end_block(Op::Return, Vec::new()));
    }

    let mut call = vec![piece.shared(Shared::Function(kernel.function))];
    call.extend(inputs.iter().map(|input| input.load(&mut piece, index)));
    let result = piece.value(Op::FunctionCall, Type::of_results(&function.results), &call);
    output.store(&mut piece, index, result);
    piece.end_block(Op::Return, Vec::new());
    piece.finish()
}

struct Buffer {
    variable: Word,
    element: Type,
}

impl Buffer {
    fn new(
        piece: &mut Piece,
        binding: u32,
        element: Element,
        name: &str,
        access: Decoration,
    ) -> Self {
        let element = match element {
            Element::Int => Type::Int,
            Element::Float => Type::Float,
            Element::Bool => Type::U32,
        };
        let variable = piece.shared(Shared::Buffer {
            binding,
            element: element.clone(),
        });
        piece.name(variable, name);
        piece.decorate(variable, access);
        Self { variable, element }
    }

    fn load(&self, piece: &mut Piece, index: Word) -> Word {
        let pointer = self.pointer(piece, index);
        let value = piece.value(Op::Load, self.element.clone(), &[pointer]);
        if self.element != Type::U32 {
            return value;
        }
        let zero = piece.shared(Shared::U32(0));
        let is_true = piece.value(Op::INotEqual, Type::Bool, &[value, zero]);
        let operands = [is_true, piece.int(1), piece.int(0)];
        piece.value(Op::Select, Type::Int, &operands)
    }

    fn store(&self, piece: &mut Piece, index: Word, mut value: Word) {
        if self.element == Type::U32 {
            value = piece.value(Op::UConvert, Type::U32, &[value]);
        }
        let pointer = self.pointer(piece, index);
        piece.store(pointer, value);
    }

    fn pointer(&self, piece: &mut Piece, index: Word) -> Word {
        let array = piece.shared(Shared::U32(0));
        let ty = self.element.clone().pointer(StorageClass::StorageBuffer);
        piece.value(Op::AccessChain, ty, &[self.variable, array, index])
    }
}
