//! Literals and constructors.

use crate::Generator;
use crate::ty::{Ty, commas};

/// Boundary values, at which arithmetic, an immediate operand or a conversion to `Float` changes
/// its behaviour. Bugs are far likelier here than at random numbers.
const INT_EDGES: &[i64] = &[
    i64::MAX,
    i64::MAX - 1,
    i64::MIN,
    i64::MIN + 1,
    1 << 62,
    (1 << 53) + 1,
    1 << 32,
    (1 << 32) - 1,
    1 << 31,
    (1 << 31) - 1,
    -(1 << 31),
    -(1 << 31) - 1,
    3_037_000_500,
    65_536,
    32_768,
    -32_769,
    256,
    128,
    64,
    63,
    -1,
];

const FLOATS: &[&str] = &[
    "0.0",
    "(-0.0)",
    "1.0",
    "(-1.5)",
    "0.1",
    "2.5",
    "0.49999999999999994",
    "3.75",
    "(-7.5)",
    "1e308",
    "5e-324",
    "9.3e18",
    "(-9.3e18)",
    "Float::NAN",
    "Float::INFINITY",
    "Float::PI",
];

impl Generator {
    /// Makes a new value of the type. Its parts are expressions of this depth.
    pub(crate) fn construct(&mut self, ty: &Ty, depth: u32) -> String {
        match ty {
            Ty::Int if !self.is_kernel && self.chance(20) => format!("hidden(\"{}\")", self.int()),
            Ty::Int => match self.int() {
                bits if self.chance(8) => format!("{bits:#x}"),
                negative @ ..0 => format!("({negative})"),
                other => other.to_string(),
            },
            Ty::Float => self.one_of(FLOATS).into(),
            Ty::Bool => self.chance(50).to_string(),
            Ty::Char => format!(
                "{:?}",
                self.one_of(&['a', 'b', 'Z', '7', ' ', '\n', 'é', '😀'])
            ),
            Ty::String => format!(
                "{:?}",
                self.one_of(&["", "a", "b", "ab", "12", "-3", "a b c", "né"])
            ),
            Ty::Tuple(parts) => format!("({})", self.exprs(parts, depth)),
            Ty::List(_) if self.chance(10) => self.annotated(ty, "[]"),
            Ty::List(item) => format!(
                "[{}]",
                commas(self.several(1, 4, |this| this.expr(item, depth)))
            ),
            Ty::Set(key) => format!("{}.to_set()", self.construct(&key.list(), depth)),
            Ty::Map(..) if self.chance(20) => self.annotated(ty, "[:]"),
            Ty::Map(key, value) => {
                let entry = |this: &mut Self| {
                    format!("{}: {}", this.expr(key, depth), this.expr(value, depth))
                };
                format!("[{}]", commas(self.several(1, 3, entry)))
            }
            Ty::Option(_) if self.chance(25) => self.annotated(ty, "None"),
            Ty::Option(value) => format!("Some({})", self.expr(value, depth)),
            Ty::Result(value) => {
                let text = match self.chance(25) {
                    true => format!("Err({})", self.expr(&Ty::String, depth)),
                    false => format!("Ok({})", self.expr(value, depth)),
                };
                self.annotated(ty, &text)
            }
            Ty::Cell(value) => format!("(Cell {{ value: {} }})", self.expr(value, depth)),
            Ty::Chain(item) => format!("chain({})", self.expr(&item.list(), depth)),
            Ty::Struct(index) => self.struct_literal(*index, depth),
            Ty::Bytes => self.new_bytes(depth),
            Ty::Iter(item) => self.iter_source(item, depth),
            Ty::Enum(index) => {
                let variant = self.below(self.enums[*index].len());
                let ty = self.spell(ty);
                match self.enums[*index][variant].clone().as_slice() {
                    [] => format!("{ty}::V{variant}"),
                    fields => format!("{ty}::V{variant}({})", self.exprs(fields, depth)),
                }
            }
            Ty::Fn(params, result) => self.closure(params, result, depth),
            Ty::Dyn => {
                let ty = self.scoring_ty(depth);
                format!("({} as dyn Score)", self.expr(&ty, depth))
            }
        }
    }

    /// Fields are evaluated as written, then the base, and then the defaults that are still needed.
    fn struct_literal(&mut self, index: usize, depth: u32) -> String {
        let (ty, mut fields) = (Ty::Struct(index), self.structs[index].clone());
        let base = match self.chance(40) {
            true if depth > 0 => Some(self.expr(&ty, depth)),
            true => self.path_to(&ty),
            false => None,
        };
        fields.retain(|_| base.is_none() || self.chance(50));
        let mut parts = self.named_values(&fields, depth);
        parts.extend(base.map(|base| format!("..{base}")));
        format!("({} {{ {} }})", self.spell(&ty), commas(parts))
    }

    /// A type that implements `Score`. Making a value of it may need another `dyn Score`, so at
    /// depth zero the type is `Int`, which ends the recursion.
    pub(crate) fn scoring_ty(&mut self, depth: u32) -> Ty {
        let is_own = |ty: &Ty| matches!(ty, Ty::Struct(_) | Ty::Enum(_));
        // Inside an `impl`, its own type is left out, or `score` could call itself for ever.
        let own = self
            .variables
            .iter()
            .find(|variable| variable.name == "self")
            .map(|it| it.ty.clone());
        (0..8 * depth)
            .map(|_| self.ty(1))
            .find(|ty| is_own(ty) && Some(ty) != own.as_ref())
            .unwrap_or(Ty::Int)
    }

    pub(crate) fn int(&mut self) -> i64 {
        match self.below(10) {
            0 | 1 => self.one_of(INT_EDGES),
            2 => self.rng.i64(-1000..1000),
            _ => self.rng.i64(-2..8),
        }
    }

    /// Wraps an expression that does not say all of its type.
    pub(crate) fn annotated(&mut self, ty: &Ty, value: &str) -> String {
        let (name, ty) = (self.fresh_name(), self.spell(ty));
        format!("({{ let {name}: {ty} = {value}; {name} }})")
    }
}
