//! The linker: joins pieces into a module, defining what they share in the order that they first
//! mention it.
//!
//! Two pieces may each call the type `Float` by an id of their own, say 3 and 7. The linker defines
//! the type once, and renumbers both to its id. The order of the pieces is fixed, so the bytes do not
//! depend on which thread finished first.

use rspirv::dr::{self, Builder, Instruction, Operand};
use rspirv::spirv::{
    AddressingModel, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, MemoryModel,
    StorageClass, Word,
};
use rustc_hash::FxHashMap;

use crate::piece::{Piece, Shared, Type};
use crate::{Precision, WORKGROUP_SIZE};

pub(crate) fn module(main: Piece, functions: Vec<Piece>, precision: Precision) -> dr::Module {
    let mut linker = Linker {
        builder: Builder::new(),
        precision,
        defined: FxHashMap::default(),
    };
    // The newest version that Vulkan 1.1 has to accept.
    linker.builder.set_version(1, 3);
    linker.builder.capability(Capability::Shader);
    linker
        .builder
        .memory_model(AddressingModel::Logical, MemoryModel::GLSL450);
    for piece in [main].into_iter().chain(functions) {
        linker.add(piece);
    }

    let [main, position] = [Shared::Main, Shared::InvocationId].map(|it| linker.id(it));
    let mut builder = linker.builder;
    builder.entry_point(ExecutionModel::GLCompute, main, "main", [position]);
    builder.execution_mode(main, ExecutionMode::LocalSize, [WORKGROUP_SIZE, 1, 1]);
    builder.module()
}

struct Linker {
    builder: Builder,
    precision: Precision,
    defined: FxHashMap<Shared, Word>,
}

impl Linker {
    fn add(&mut self, mut piece: Piece) {
        let new_id = |meaning| match meaning {
            Some(shared) => self.id(shared),
            None => self.builder.id(),
        };
        let new_ids: Vec<_> = piece.ids.into_iter().map(new_id).collect();
        let instructions = (piece.function.all_inst_iter_mut())
            .chain(&mut piece.names)
            .chain(&mut piece.decorations);
        instructions.for_each(|instruction| renumber(instruction, &new_ids));

        let module = self.builder.module_mut();
        module.functions.push(piece.function);
        module.debug_names.append(&mut piece.names);
        module.annotations.append(&mut piece.decorations);
    }

    fn id(&mut self, shared: Shared) -> Word {
        if let Some(&id) = self.defined.get(&shared) {
            return id;
        }
        let id = self.define(shared.clone());
        self.defined.insert(shared, id);
        id
    }

    fn ty(&mut self, ty: Type) -> Word {
        self.id(Shared::Type(ty))
    }

    fn define(&mut self, shared: Shared) -> Word {
        match shared {
            Shared::Type(ty) => self.define_type(ty),
            Shared::Bool(value) => {
                let ty = self.ty(Type::Bool);
                match value {
                    true => self.builder.constant_true(ty),
                    false => self.builder.constant_false(ty),
                }
            }
            Shared::U32(value) => {
                let ty = self.ty(Type::U32);
                self.builder.constant_bit32(ty, value)
            }
            Shared::Int(value) => {
                let ty = self.ty(Type::Int);
                self.builder.constant_bit64(ty, value.cast_unsigned())
            }
            Shared::Float(bits) => {
                let (ty, single) = (self.ty(Type::Float), f64::from_bits(bits) as f32);
                match self.precision {
                    Precision::Double => self.builder.constant_bit64(ty, bits),
                    Precision::Single => self.builder.constant_bit32(ty, single.to_bits()),
                }
            }
            Shared::Zero(ty) => {
                let ty = self.ty(ty);
                self.builder.constant_null(ty)
            }
            Shared::Function(_) | Shared::Main => self.builder.id(),
            Shared::Maths => self.builder.ext_inst_import("GLSL.std.450"),
            Shared::Buffer { binding, element } => {
                let ty = Type::Buffer(Box::new(element));
                let id = self.global(StorageClass::StorageBuffer, ty, None);
                self.builder
                    .decorate(id, Decoration::DescriptorSet, [0_u32.into()]);
                self.builder
                    .decorate(id, Decoration::Binding, [binding.into()]);
                id
            }
            Shared::InvocationId => {
                let id = self.global(StorageClass::Input, Type::Position, None);
                let builtin = BuiltIn::GlobalInvocationId.into();
                self.builder.decorate(id, Decoration::BuiltIn, [builtin]);
                id
            }
            Shared::HasStopped => {
                let initial = self.id(Shared::Bool(false));
                let id = self.global(StorageClass::Private, Type::Bool, Some(initial));
                self.builder.name(id, "has_stopped");
                id
            }
        }
    }

    fn global(&mut self, class: StorageClass, ty: Type, initial: Option<Word>) -> Word {
        let pointer = self.ty(ty.pointer(class));
        self.builder.variable(pointer, None, class, initial)
    }

    fn define_type(&mut self, ty: Type) -> Word {
        match ty {
            Type::Void => self.builder.type_void(),
            Type::Bool => self.builder.type_bool(),
            Type::U32 => self.builder.type_int(32, 0),
            Type::Int => {
                self.builder.capability(Capability::Int64);
                self.builder.type_int(64, 1)
            }
            Type::Float => {
                if self.precision == Precision::Double {
                    self.builder.capability(Capability::Float64);
                }
                self.builder.type_float(8 * self.size(&ty), None)
            }
            Type::Position => {
                let coordinate = self.ty(Type::U32);
                self.builder.type_vector(coordinate, 3)
            }
            Type::Tuple(parts) => {
                let parts: Vec<_> = parts.into_iter().map(|part| self.ty(part)).collect();
                self.builder.type_struct(parts)
            }
            Type::Array(element) => {
                let (stride, element) = (self.size(&element), self.ty(*element));
                let id = self.builder.type_runtime_array(element);
                self.builder
                    .decorate(id, Decoration::ArrayStride, [stride.into()]);
                id
            }
            Type::Buffer(element) => {
                let array = self.ty(Type::Array(element));
                let id = self.builder.type_struct([array]);
                self.builder.decorate(id, Decoration::Block, []);
                self.builder
                    .member_decorate(id, 0, Decoration::Offset, [0_u32.into()]);
                id
            }
            Type::Pointer(class, target) => {
                let target = self.ty(*target);
                self.builder.type_pointer(None, class, target)
            }
            Type::Function(types) => {
                let mut types: Vec<_> = types.into_iter().map(|it| self.ty(it)).collect();
                let result = types.remove(0);
                self.builder.type_function(result, types)
            }
        }
    }

    /// The number of bytes that a number takes in a buffer.
    fn size(&self, number: &Type) -> u32 {
        match (number, self.precision) {
            (Type::Int, _) | (Type::Float, Precision::Double) => 8,
            _ => 4,
        }
    }
}

fn renumber(instruction: &mut Instruction, new_ids: &[Word]) {
    let operands = instruction.operands.iter_mut();
    let ids = operands.filter_map(Operand::id_ref_any_mut);
    for id in (ids.chain(&mut instruction.result_type)).chain(&mut instruction.result_id) {
        *id = new_ids[*id as usize];
    }
}
