//! The tables that functions refer to. They only ever grow, so an id stays valid.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use smol_str::SmolStr;

use crate::schema::Schema;
use crate::{Function, Native, Scalar};

#[derive(Debug, Clone)]
pub struct Program {
    pub functions: Vec<Function>,
    /// No two are equal, so objects of one shape share an id.
    pub layouts: Vec<Layout>,
    pub natives: Vec<NativeDecl>,
    pub constants: Vec<Constant>,
    pub globals: Vec<Global>,
    pub call_groups: Vec<CallGroup>,
}

macro_rules! table_ids {
    ($($id:ident: $table:ident of $item:ty;)*) => {$(
        #[doc = concat!("An index into [`Program::", stringify!($table), "`].")]
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Program {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$table[id.index()]
            }
        }

        impl IndexMut<$id> for Program {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$table[id.index()]
            }
        }
    )*};
}

table_ids! {
    FuncId: functions of Function;
    LayoutId: layouts of Layout;
    NativeId: natives of NativeDecl;
    ConstantId: constants of Constant;
    GlobalId: globals of Global;
    CallGroupId: call_groups of CallGroup;
}

/// The functions that some indirect calls may reach: the values of one function type, or one method
/// of one `dyn`. Only a program that nothing will be added to has any.
#[derive(Debug, Clone)]
pub struct CallGroup {
    pub targets: Vec<FuncId>,
}

/// What a heap object holds: all that the collector, deep `==` and hashing need to know.
///
/// Slots that an enum's variant does not use are zero, so two values are equal exactly when their
/// slots are: `Int`s by bits, `Float`s by IEEE, `Ref`s when both are null or their objects are equal.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Layout {
    String,
    /// A struct, a variant of a boxed enum, a large tuple, or what a closure captures.
    Record {
        tag: u32,
        slots: Vec<Scalar>,
    },
    /// A list whose elements are these slots, of which there is at least one.
    List(Vec<Scalar>),
    /// A list whose elements are one `Int` from 0 to 255, such as a `Bool`.
    ByteList,
    /// A map, or a set if `value` is empty. To [`Rvalue::Len`](crate::Rvalue::Len) and
    /// [`Item`](crate::Item) it is a list of entries in insertion order. An entry is one `Int`,
    /// which is zero where a key was removed, then the key, then the value.
    Map {
        key: Vec<Scalar>,
        value: Vec<Scalar>,
    },
    /// A Rust value, dropped when it is collected.
    Opaque,
}

/// The layouts that every program starts with, so that native functions can allocate.
impl LayoutId {
    pub const STRING: Self = Self(0);
    pub const OPAQUE: Self = Self(1);
    pub const INT_LIST: Self = Self(2);
    pub const REF_LIST: Self = Self(3);
}

/// A function of the runtime or of the host, at one choice of its type parameters.
///
/// It may fail and may allocate. Only one of the host's may call back into the program, or park its run.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct NativeDecl {
    /// `String::split`, `fs::read` or `host::price`. It is for listings, and links a host function.
    pub name: SmolStr,
    /// Which of the runtime's functions it is. `None` is a host function, which may do anything.
    pub native: Option<Native>,
    pub params: Vec<Scalar>,
    pub results: Vec<Scalar>,
    /// The layout of the result, if that is a list, a map or a set.
    pub result_layout: Option<LayoutId>,
    /// That of `List<T>`, if it is generic over a `T: Data`.
    pub schema: Option<Arc<Schema>>,
}

/// An object that exists before the code runs, never changes and is never collected.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Constant {
    String(SmolStr),
    /// A record with no slots: a variant of a boxed enum that has no fields. The name is for listings.
    Empty(LayoutId, SmolStr),
}

/// One word of a top-level variable. It starts as zero.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Global {
    pub name: SmolStr,
    pub scalar: Scalar,
    /// One statement stores to it, once, and every read comes after that.
    pub is_set_once: bool,
}

impl Global {
    /// The name of a global that the runtime counts down as each run starts, so that it is negative
    /// and differs from run to run. Only a program with a [generator](crate::generator) has it.
    pub const RUN_STAMP: &str = "run.stamp";
    /// The name of the global that holds the [fuel](crate::fuel) of a metered program.
    pub const FUEL: &str = "run.fuel";
}

impl Program {
    /// Appends what has been added to the tables of another, which had as many entries as these.
    pub fn catch_up_with(&mut self, other: &Self) {
        fn extend<T: Clone>(table: &mut Vec<T>, other: &[T]) {
            table.extend_from_slice(&other[table.len()..]);
        }
        extend(&mut self.functions, &other.functions);
        extend(&mut self.layouts, &other.layouts);
        extend(&mut self.natives, &other.natives);
        extend(&mut self.constants, &other.constants);
        extend(&mut self.globals, &other.globals);
    }
}

/// The index of an entry in a table, to which it is added if it is new.
pub(crate) fn intern<T: PartialEq>(table: &mut Vec<T>, item: T) -> u32 {
    let known = table.iter().position(|it| *it == item);
    known.unwrap_or_else(|| {
        table.push(item);
        table.len() - 1
    }) as u32
}

impl Default for Program {
    fn default() -> Self {
        Self {
            functions: Vec::new(),
            layouts: vec![
                Layout::String,
                Layout::Opaque,
                Layout::List(vec![Scalar::Int]),
                Layout::List(vec![Scalar::Ref]),
            ],
            natives: Vec::new(),
            constants: Vec::new(),
            globals: Vec::new(),
            call_groups: Vec::new(),
        }
    }
}
