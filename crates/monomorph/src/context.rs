//! The state of one build, and the program's tables of layouts, constants and native functions.
//!
//! The entries of those tables are *interned*: an equal entry is added only once, so two `"a"` in
//! different functions are one constant.

use std::hash::Hash;

use diagnostics::Diagnostic;
use mir::{Constant, ConstantId, Layout, LayoutId, NativeDecl, NativeId, Operand, Program};
use rustc_hash::FxHashMap;
use types::{Db, Ty};

use crate::Builder;
use crate::generated::DynMethods;
use crate::instance::Worklist;

pub(crate) struct Context<'a> {
    pub(crate) db: Db<'a>,
    pub(crate) program: &'a mut Program,
    pub(crate) built: &'a mut Builder,
    pub(crate) worklist: Worklist,
    pub(crate) dyn_methods: FxHashMap<Ty, DynMethods>,
    /// The first error, after which no further function is built.
    pub(crate) error: Option<Box<Diagnostic>>,
}

/// Where each entry of the program's tables is, so that none is added twice.
#[derive(Default)]
pub(crate) struct Interned {
    layouts: FxHashMap<Layout, u32>,
    constants: FxHashMap<Constant, u32>,
    natives: FxHashMap<NativeDecl, u32>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(db: Db<'a>, program: &'a mut Program, built: &'a mut Builder) -> Self {
        Self {
            db,
            program,
            built,
            worklist: Worklist::default(),
            dyn_methods: FxHashMap::default(),
            error: None,
        }
    }

    pub(crate) fn layout(&mut self, layout: Layout) -> LayoutId {
        let index = &mut self.built.interned.layouts;
        LayoutId(intern(&mut self.program.layouts, index, layout))
    }

    pub(crate) fn native(&mut self, native: NativeDecl) -> NativeId {
        let index = &mut self.built.interned.natives;
        NativeId(intern(&mut self.program.natives, index, native))
    }

    pub(crate) fn constant(&mut self, constant: Constant) -> Operand {
        let index = &mut self.built.interned.constants;
        let id = ConstantId(intern(&mut self.program.constants, index, constant));
        Operand::Constant(id)
    }

    pub(crate) fn string(&mut self, text: &str) -> Operand {
        self.constant(Constant::String(text.into()))
    }
}

fn intern<T: Clone + Eq + Hash>(table: &mut Vec<T>, index: &mut FxHashMap<T, u32>, item: T) -> u32 {
    // The table may hold entries that were not added here, such as the layouts it starts with.
    let unseen = table.iter().enumerate().skip(index.len());
    index.extend(unseen.map(|(at, item)| (item.clone(), at as u32)));
    *index.entry(item).or_insert_with_key(|item| {
        table.push(item.clone());
        table.len() as u32 - 1
    })
}
