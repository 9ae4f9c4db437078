//! Making, reading and changing `Bytes`.

use crate::Generator;
use crate::ty::{Ty, commas};

impl Generator {
    pub(crate) fn new_bytes(&mut self, depth: u32) -> String {
        match self.below(6) {
            0 => "Bytes::new()".into(),
            1 => format!("Bytes::filled({}, {})", self.below(10), self.byte(depth)),
            2 => format!("{}.to_bytes()", self.construct(&Ty::String, 0)),
            _ => format!(
                "Bytes::from_list([{}])",
                commas(self.several(1, 4, |it| it.byte(depth)))
            ),
        }
    }

    pub(crate) fn bytes_operation(&mut self, depth: u32) -> String {
        let bytes = self.expr(&Ty::Bytes, depth);
        match self.below(3) {
            _ if self.may_fail() => format!("{bytes}[{}..{}]", self.below(3), self.below(5)),
            0 => format!("{bytes}.copy()"),
            1 => format!("({bytes} + Bytes::filled(3, 255))[1..3]"),
            // One side is always short, or a loop could double it at every iteration.
            _ => format!("({bytes} + {})", self.new_bytes(0)),
        }
    }

    pub(crate) fn int_from_bytes(&mut self, depth: u32) -> String {
        let bytes = self.expr(&Ty::Bytes, depth);
        match self.chance(50) {
            _ if self.may_fail() => format!("{bytes}[{}]", self.expr(&Ty::Int, 0)),
            true => format!("({bytes} + Bytes::filled(3, 128))[{}]", self.below(3)),
            false => format!("{bytes}.len()"),
        }
    }

    pub(crate) fn string_from_bytes(&mut self, depth: u32) -> String {
        let method = self.one_of(&[
            "to_hex()",
            "to_text_lossy()",
            "to_text().unwrap_or(\"bad\")",
        ]);
        format!("{}.{method}", self.expr(&Ty::Bytes, depth))
    }

    /// A statement that changes the variable `name`.
    pub(crate) fn bytes_mutation(&mut self, name: &str, depth: u32) -> String {
        let (index, byte) = (self.below(3), self.byte(depth));
        match self.below(5) {
            0 | 1 => {
                let op = self.one_of(&["=", "=", "^=", "&="]);
                format!("if {name}.len() > {index} {{\n{name}[{index}] {op} {byte}\n}}")
            }
            2 => format!("if {name}.len() < 12 {{\n{name}.extend({name})\n}}"),
            _ => format!("if {name}.len() < 12 {{\n{name}.push({byte})\n}}"),
        }
    }

    /// An `Int` that fits in a byte, unless storing it is left free to fail.
    fn byte(&mut self, depth: u32) -> String {
        let int = self.expr(&Ty::Int, depth);
        match self.may_fail() {
            true => int,
            false => format!("({int} & 255)"),
        }
    }
}
