//! Records, lists, strings and top-level variables.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, Value};
use mir::{GlobalId, Item, LayoutId, Operand, Scalar, Stmt, StmtKind, Stride};
use runtime::abi::{self, Cell, Context};

use super::{Region, Translator};
use crate::machine::{Effort, WORD, type_of};
use crate::safepoint::{Fault, Request};

pub(super) fn slot_offset(slot: u32) -> usize {
    abi::SLOTS + 8 * slot as usize
}

impl Translator<'_, '_> {
    pub(super) fn new_record(&mut self, layout: LayoutId, slots: &[Operand]) -> Value {
        let cell = Cell::of_record(layout, &self.outside.program[layout]);
        let record = self.allocate(cell, Request::NewRecord(layout), |_, _| {});
        for (slot, &operand) in (0..).zip(slots) {
            let value = self.operand(operand);
            self.store(Region::slot(slot), value, record, slot_offset(slot));
        }
        record
    }

    pub(super) fn new_list(&mut self, layout: LayoutId, capacity: u32) -> Value {
        let (cell, room) =
            Cell::of_list(layout, &self.outside.program[layout], capacity as usize).unzip();
        self.allocate(cell, Request::NewList(layout, capacity), |this, list| {
            let (len, room) = (this.int(0), this.int(room.unwrap_or(0) as i64));
            let items = this.b.ins().iadd_imm_u(list, abi::INLINE_ITEMS as i64);
            this.store(Region::Len, len, list, abi::LEN);
            this.store(Region::Buffer, room, list, abi::CAPACITY);
            this.store(Region::Buffer, items, list, abi::ITEMS);
        })
    }

    /// Takes the next free cell and prepares it, or else has the request make the same object.
    fn allocate(
        &mut self,
        cell: Option<Cell>,
        request: Request,
        prepare: impl FnOnce(&mut Self, Value),
    ) -> Value {
        let Some(cell) = cell.filter(|_| self.plan.effort == Effort::Full) else {
            return self.request_word(request, &[]);
        };
        let runtime = self.runtime();
        let cursor = self.load(Region::Allocator, WORD, runtime, cell.cursor_offset());
        let limit = self.load(Region::Allocator, WORD, runtime, cell.limit_offset());
        let is_empty = self.b.ins().icmp(IntCC::Equal, cursor, limit);
        let (join, object) = self.join();
        self.rarely(is_empty, |this| {
            let object = this.request_word(request, &[]);
            this.jump(join, &[object]);
        });
        let next = self.b.ins().iadd_imm_u(cursor, cell.bytes as i64);
        self.store(Region::Allocator, next, runtime, cell.cursor_offset());
        let header = self.int(cell.header as i64);
        self.store(Region::Fixed, header, cursor, 0);
        prepare(self, cursor);
        self.jump(join, &[cursor]);
        self.begin(join);
        object
    }

    pub(super) fn set_field(&mut self, object: Operand, slot: u32, value: Operand) {
        let (object, value) = (self.operand(object), self.operand(value));
        self.store(Region::slot(slot), value, object, slot_offset(slot));
    }

    pub(super) fn tag(&mut self, object: Operand) -> Value {
        let (object, flags) = (self.operand(object), self.flags(Region::Fixed));
        self.b.ins().uload32(flags, object, abi::TAG as i32)
    }

    pub(super) fn string_byte(&mut self, string: Operand, index: Operand) -> Value {
        let (string, index) = (self.operand(string), self.operand(index));
        let bytes = self.load(Region::Fixed, WORD, string, abi::STRING_BYTES);
        let (address, flags) = (self.b.ins().iadd(bytes, index), self.flags(Region::Fixed));
        self.b.ins().uload8(WORD, flags, address, 0)
    }

    pub(super) fn item(&mut self, item: &Item, scalar: Scalar) -> Value {
        let (element, flags) = (
            self.checked_element(item),
            self.flags(Region::Items(scalar)),
        );
        match item.stride {
            Stride::Byte => self.b.ins().uload8(WORD, flags, element, 0),
            Stride::Words(_) => {
                self.b
                    .ins()
                    .load(type_of(scalar), flags, element, 8 * item.slot as i32)
            }
        }
    }

    pub(super) fn set_item(&mut self, item: &Item, value: Operand) {
        let element = self.checked_element(item);
        self.store_item(element, item.stride, item.slot, value);
    }

    fn store_item(&mut self, element: Value, stride: Stride, slot: u32, value: Operand) {
        let flags = self.flags(Region::Items(self.function.scalar_of(value)));
        let value = self.operand(value);
        match stride {
            Stride::Byte => self.b.ins().istore8(flags, value, element, 0),
            Stride::Words(_) => self.b.ins().store(flags, value, element, 8 * slot as i32),
        };
    }

    fn checked_element(&mut self, item: &Item) -> Value {
        let (list, index) = (self.operand(item.list), self.operand(item.index));
        if item.is_checked && !self.known.cannot_fail {
            let len =
                (self.known.len).unwrap_or_else(|| self.load(Region::Len, WORD, list, abi::LEN));
            // Unsigned, a negative index is too large.
            let is_outside = self
                .b
                .ins()
                .icmp(IntCC::UnsignedGreaterThanOrEqual, index, len);
            self.fail_if(is_outside, Fault::BadIndex, &[index, len]);
        }
        self.element(list, index, item.stride)
    }

    pub(super) fn element(&mut self, list: Value, index: Value, stride: Stride) -> Value {
        let items =
            (self.known.items).unwrap_or_else(|| self.load(Region::Buffer, WORD, list, abi::ITEMS));
        let offset = match stride {
            Stride::Byte => index,
            Stride::Words(count) => self.b.ins().imul_imm_u(index, 8 * i64::from(count)),
        };
        self.b.ins().iadd(items, offset)
    }

    pub(super) fn push(&mut self, list: Operand, stride: Stride, values: &[Operand]) {
        let list = self.operand(list);
        let ask = |this: &mut Self| {
            let operands = [vec![list], this.operands(values)].concat();
            this.request(Request::Push(stride), &operands);
        };
        if self.plan.effort == Effort::Linear {
            return ask(self);
        }
        let len = self.load(Region::Len, WORD, list, abi::LEN);
        let capacity = self.load(Region::Buffer, WORD, list, abi::CAPACITY);
        let (is_full, after) = (
            self.b.ins().icmp(IntCC::Equal, len, capacity),
            self.b.create_block(),
        );
        self.rarely(is_full, |this| {
            ask(this);
            this.jump(after, &[]);
        });
        let element = self.element(list, len, stride);
        for (slot, &value) in (0..).zip(values) {
            self.store_item(element, stride, slot, value);
        }
        let len = self.b.ins().iadd_imm_u(len, 1);
        self.store(Region::Len, len, list, abi::LEN);
        self.jump(after, &[]);
        self.begin(after);
    }

    /// Does many pushes of constants to one list.
    pub(super) fn extend(&mut self, pushes: &[Stmt]) {
        let mut target = None;
        let mut constants = Vec::new();
        for push in pushes {
            if let StmtKind::Push {
                list,
                stride,
                ref values,
            } = push.kind
            {
                target = Some((list, stride));
                constants.extend_from_slice(values);
            }
        }
        if let Some((list, stride)) = target {
            let list = self.operand(list);
            self.request(Request::Extend(stride, constants.into()), &[list]);
        }
    }

    pub(super) fn global(&mut self, global: GlobalId, scalar: Scalar) -> Value {
        let globals = self.globals();
        self.load(
            Region::Globals,
            type_of(scalar),
            globals,
            8 * global.index(),
        )
    }

    pub(super) fn set_global(&mut self, global: GlobalId, value: Operand) {
        let (globals, value) = (self.globals(), self.operand(value));
        self.store(Region::Globals, value, globals, 8 * global.index());
    }

    fn globals(&mut self) -> Value {
        self.context_word(offset_of!(Context, globals), "globals")
    }
}
