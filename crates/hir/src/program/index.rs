//! `program[id]`, which lowers the item if need be, and tells a [memo] that it has been read.

use std::ops::Index;

use super::Read;
use crate::*;

impl Index<ModuleId> for Program {
    type Output = Module;

    fn index(&self, id: ModuleId) -> &Module {
        &self.signatures(id).0
    }
}

macro_rules! index_items {
    ($($id:ty => $list:ident: $item:ident),*) => {$(
        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                let _read = memo::read(|| Read::$item(id));
                &self[id.module].items.$list[id.index as usize]
            }
        }
    )*};
}

index_items!(
    AdtId => adts: Adt,
    TraitId => traits: Trait,
    ImplId => impls: Impl,
    GlobalId => globals: Global,
    TestId => tests: Test
);

impl Index<FunctionId> for Program {
    type Output = Function;

    fn index(&self, id: FunctionId) -> &Function {
        let _read = memo::read(|| Read::Function(id));
        self.lowered_header(id).value()
    }
}

impl Index<AliasId> for Program {
    type Output = Alias;

    fn index(&self, id: AliasId) -> &Alias {
        &self.alias(id).lowered.value
    }
}

impl Index<VariantId> for Program {
    type Output = Variant;

    fn index(&self, id: VariantId) -> &Variant {
        &self[id.adt].variants[id.index as usize]
    }
}

impl Index<FieldId> for Program {
    type Output = Field;

    fn index(&self, id: FieldId) -> &Field {
        &self[id.variant].fields[id.index as usize]
    }
}
