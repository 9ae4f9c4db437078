//! Constant data as text, and the functions that read it back.
//!
//! Code that makes 50,000 records one by one takes far more time and memory to compile than to run.
//! So a long run of constants in a literal becomes one string, and each type in it gets a small
//! function that reads a value from there:
//!
//! ```text
//! [("ab", Some(7)), ("c", None)]      "2 0 2 ab1 7 0 1 c0 "
//! ```
//!
//! A number is its digits and a space. A string, a list or a map starts with its length, and any
//! other value with the index of its variant. Only the types and variants that occur get code, so a
//! table needs no function that the literal would not have needed.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use mir::{BinaryOp, Callee, FuncId, Operand, Rvalue, Scalar};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::smallvec;
use types::Ty;

use crate::Words;
use crate::code::{Code, Emitter, Structured, is_equal, words};
use crate::instance::instance_name;
use crate::value::variant::SOME;

/// The slots of the record that the functions of a table share.
const TEXT: u32 = 0;
const POSITION: u32 = 1;

#[derive(Default)]
pub(crate) struct Table {
    text: String,
    shapes: IndexMap<Ty, Shape, FxBuildHasher>,
}

/// What a table holds of one type.
struct Shape {
    variants: BTreeSet<usize>,
    /// The length of the shortest list, which is room that no list wastes.
    capacity: usize,
}

impl Table {
    /// Also writes a `Bool` or a `Char`. A negative number is written as the same bits unsigned.
    pub(crate) fn int(&mut self, value: i64) {
        self.shape(&Ty::Int);
        self.text += &format!("{} ", value.cast_unsigned());
    }

    pub(crate) fn float(&mut self, value: f64) {
        self.shape(&Ty::Float);
        self.string(&format!("{value:?}"));
    }

    pub(crate) fn string(&mut self, text: &str) {
        self.shape(&Ty::String);
        self.int(text.len() as i64);
        self.text += text;
    }

    /// Starts a list or a map, whose elements or keys and values follow.
    pub(crate) fn collection(&mut self, ty: &Ty, len: usize) {
        let shape = self.shape(ty);
        shape.capacity = shape.capacity.min(len);
        self.int(len as i64);
    }

    /// Starts a tuple, a struct or an enum, whose fields follow in the order of their declaration.
    pub(crate) fn compound(&mut self, ty: &Ty, variant: usize) {
        self.shape(ty).variants.insert(variant);
        self.int(variant as i64);
    }

    pub(crate) fn type_count(&self) -> usize {
        self.shapes.len()
    }

    fn shape(&mut self, ty: &Ty) -> &mut Shape {
        self.shapes.entry(ty.clone()).or_insert(Shape {
            variants: BTreeSet::new(),
            capacity: usize::MAX,
        })
    }
}

/// The function that reads each type of a table.
type Readers = FxHashMap<Ty, FuncId>;

impl Emitter<'_, '_> {
    /// Adds the rows of a table, which starts with their number, to a list or a map.
    pub(crate) fn append_table(&mut self, ty: &Ty, collection: Operand, table: &Table) {
        let types = table.shapes.keys();
        let readers: Readers = types.map(|ty| (ty.clone(), self.ctx.reserve())).collect();
        for (ty, shape) in &table.shapes {
            let name = instance_name(self.ctx.db, "read", std::slice::from_ref(ty));
            let mut decoder = self.decoder(&readers);
            let value = decoder.value(ty, shape);
            let function = decoder.out.finish(name, ty, value);
            self.ctx.program[readers[ty]] = function;
        }

        // The loop has a function of its own, as the JIT works harder on a script that has one.
        let fill = self.ctx.reserve();
        let name = instance_name(self.ctx.db, "fill", std::slice::from_ref(ty));
        let mut decoder = self.decoder(&readers);
        let target = decoder.out.param_word(Scalar::Ref);
        decoder.fill(ty, target);
        let function = decoder.out.finish(name, &Ty::UNIT, Words::new());
        self.ctx.program[fill] = function;

        let text = self.ctx.string(&table.text);
        let cursor = self.new_record(&[text, Operand::Int(0)]);
        self.call_words(Callee::Direct(fill), &[cursor, collection], &Ty::UNIT);
    }

    /// Adds an element to a list, or a key and its value to a map.
    pub(crate) fn append_row(&mut self, ty: &Ty, collection: Operand, row: &[Words]) {
        if let Ty::Map(_) = ty {
            let args = [&[collection], &row[0][..], &row[1][..]].concat();
            self.call_library(ty, "_store", &args);
        } else {
            self.push(ty, collection, &row[0]);
        }
    }
}

impl<'a> Emitter<'_, 'a> {
    /// Starts a function whose first parameter is the cursor.
    fn decoder<'d>(&'d mut self, readers: &'d Readers) -> Decoder<'d, 'a> {
        let cause = self.cause();
        let mut out = Emitter::new(self.ctx, cause);
        let cursor = out.param_word(Scalar::Ref);
        Decoder {
            out,
            cursor,
            readers,
        }
    }
}

/// Writes one function of a table.
struct Decoder<'d, 'a> {
    out: Emitter<'d, 'a>,
    cursor: Operand,
    readers: &'d Readers,
}

impl Decoder<'_, '_> {
    fn value(&mut self, ty: &Ty, shape: &Shape) -> Words {
        match ty {
            Ty::Int => self.int(),
            Ty::String => self.string(),
            Ty::Float => {
                let digits = self.read(&Ty::String);
                let parsed = self.out.call_library(&Ty::String, "parse_float", &digits);
                let option = self.out.ctx.db.lang().option_of(Ty::Float);
                self.out.field(&option, &parsed, SOME, 0)
            }
            Ty::List(_) => {
                let list = self.out.new_list(ty, shape.capacity);
                self.fill(ty, list);
                smallvec![list]
            }
            Ty::Map(_) => {
                let map = self.out.call_library(ty, "new", &[]);
                self.fill(ty, map[0]);
                map
            }
            _ => self.compound(ty, &Vec::from_iter(shape.variants.iter().copied())),
        }
    }

    fn int(&mut self) -> Words {
        let (text, start) = self.text_and_position();
        let (value, position) = (self.out.copy(&[Operand::Int(0)]), self.out.copy(&[start]));
        self.out.repeat(|out, digits| {
            let byte = out.assign(Scalar::Int, Rvalue::StringByte(text, position[0].into()));
            let next = out.binary(BinaryOp::WrappingAdd, position[0].into(), Operand::Int(1));
            out.set(&position, &[next]);
            out.break_if(is_equal(byte, b' '.into()), digits);
            let digit = out.binary(BinaryOp::WrappingSub, byte, Operand::Int(b'0'.into()));
            let tens = out.binary(BinaryOp::WrappingMul, value[0].into(), Operand::Int(10));
            let sum = out.binary(BinaryOp::WrappingAdd, tens, digit);
            out.set(&value, &[sum]);
        });
        self.move_to(position[0].into());
        words(&value)
    }

    fn string(&mut self) -> Words {
        let len = self.read(&Ty::Int)[0];
        let (text, start) = self.text_and_position();
        let end = self.out.binary(BinaryOp::WrappingAdd, start, len);
        self.move_to(end);
        self.out
            .call_library(&Ty::String, "_slice", &[text, start, end])
    }

    fn compound(&mut self, ty: &Ty, variants: &[usize]) -> Words {
        let (compound, tag) = (self.out.ctx.compound(ty), self.read(&Ty::Int)[0]);
        let value = self.out.locals(ty);
        let all_but_last = variants[..variants.len() - 1].iter();
        let cases = all_but_last.map(|&variant| vec![variant as i64]).collect();
        self.switch(tag, cases, |this, case| {
            let fields = compound.variants[variants[case]].fields.iter();
            let fields: Vec<_> = fields.map(|field| this.read(&field.ty)).collect();
            let made = this.out.construct(ty, variants[case], &fields);
            this.set(&value, &made);
        });
        words(&value)
    }

    fn fill(&mut self, ty: &Ty, collection: Operand) {
        let len = self.read(&Ty::Int);
        if ty.args().iter().any(|part| self.reader(part).is_none()) {
            // No value of that type occurs, so every such collection is empty.
            return;
        }
        let left = self.out.copy(&len);
        self.repeat(|this, rows| {
            this.break_if(is_equal(left[0].into(), 0), rows);
            let row: Vec<_> = ty.args().iter().map(|part| this.read(part)).collect();
            this.out.append_row(ty, collection, &row);
            let fewer = this.binary(BinaryOp::WrappingSub, left[0].into(), Operand::Int(1));
            this.set(&left, &[fewer]);
        });
    }

    fn read(&mut self, ty: &Ty) -> Words {
        let reader = self
            .reader(ty)
            .expect("the parts of a value are in its table");
        self.out
            .call_words(Callee::Direct(reader), &[self.cursor], ty)
    }

    fn reader(&self, ty: &Ty) -> Option<FuncId> {
        match ty {
            Ty::Bool | Ty::Char => self.reader(&Ty::Int),
            _ => self.readers.get(ty).copied(),
        }
    }

    fn text_and_position(&mut self) -> (Operand, Operand) {
        let scalars = [Scalar::Ref, Scalar::Int];
        let slots = self.out.read_mutable_record(self.cursor, &scalars);
        (slots[TEXT as usize], slots[POSITION as usize])
    }

    fn move_to(&mut self, position: Operand) {
        self.set_slots(self.cursor, POSITION.., &[position]);
    }
}

impl Structured for Decoder<'_, '_> {
    fn code(&mut self) -> &mut Code {
        &mut self.out.code
    }
}
