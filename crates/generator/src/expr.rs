//! Expressions of a given type.
//!
//! Each `match self.below(n)` is a weighted choice between forms, and `depth` shrinks on the way
//! down so that generation ends. Most results are in parentheses, so that the caller can put any
//! operator or method call beside them.

use crate::Generator;
use crate::ty::{Ty, commas};

impl Generator {
    pub(crate) fn expr(&mut self, ty: &Ty, depth: u32) -> String {
        let Some(depth) = depth.checked_sub(1) else {
            let known = if self.chance(80) {
                self.path_to(ty)
            } else {
                None
            };
            return known.unwrap_or_else(|| self.construct(ty, 0));
        };
        let made = match self.below(24) {
            0..=1 => self.path_to(ty),
            2..=4 => self.call(ty, depth),
            5..=6 => Some(self.control(ty, depth)),
            7..=9 if self.is_kernel => self.kernel_operation(ty, depth),
            7..=9 => self.through_generic(ty, depth),
            10 | 11 if !self.traits.is_empty() => self.trait_call(ty, depth),
            12 if !self.is_kernel && !self.avoids_iterators => Some(self.consumed_iter(ty, depth)),
            13 if !self.instances.is_empty() => self.instance_use(ty, depth),
            14 | 15 => self
                .interruption(ty, depth)
                .or_else(|| self.operation(ty, depth)),
            _ => self.operation(ty, depth),
        };
        made.unwrap_or_else(|| self.construct(ty, depth))
    }

    pub(crate) fn exprs(&mut self, tys: &[Ty], depth: u32) -> String {
        commas(tys.iter().map(|ty| self.expr(ty, depth)))
    }

    /// A variable, or a field of one.
    pub(crate) fn path_to(&mut self, sought: &Ty) -> Option<String> {
        let mut paths = Vec::new();
        for variable in &self.variables {
            let name = &variable.name;
            if variable.ty == *sought {
                paths.push(name.clone());
            }
            let fields = self
                .fields(&variable.ty)
                .into_iter()
                .filter(|(_, ty)| ty == sought);
            paths.extend(fields.map(|(field, _)| format!("({name}.{field})")));
        }
        self.one_of_later(&paths)
    }

    pub(crate) fn fields(&self, ty: &Ty) -> Vec<(String, Ty)> {
        match ty {
            Ty::Tuple(parts) => (0..)
                .zip(parts)
                .map(|(index, ty)| (format!("{index}"), ty.clone()))
                .collect(),
            Ty::Struct(index) => (self.structs[*index].iter())
                .map(|it| (it.name.clone(), it.ty.clone()))
                .collect(),
            Ty::Cell(value) => vec![("value".into(), (**value).clone())],
            _ => Vec::new(),
        }
    }

    fn control(&mut self, ty: &Ty, depth: u32) -> String {
        match self.below(6) {
            0 | 1 => {
                let then = self.scoped(|this| {
                    format!("{} {}", this.condition(depth), this.value_block(ty, depth))
                });
                format!("(if {then} else {})", self.value_block(ty, depth))
            }
            3 => self.value_loop(ty, depth),
            2 => format!("({})", self.value_block(ty, depth + 1)),
            _ => format!(
                "({})",
                self.match_on_something(depth, |this| this.expr(ty, depth))
            ),
        }
    }

    /// An expression that may leave its function halfway, with a `yield` or a `?`.
    fn interruption(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let operand = match (self.body.result.clone(), self.body.element.clone()) {
            _ if self.is_kernel => return None,
            (Some(Ty::Option(_)), _) => self.expr(&ty.option(), depth),
            (Some(Ty::Result(_)), _) | (_, Some(Ty::Result(_))) if self.chance(70) => (self
                .convertible_result(ty, depth))
            .filter(|_| self.chance(60))
            .unwrap_or_else(|| self.expr(&Ty::Result(Box::new(ty.clone())), depth)),
            _ => {
                let stmt = self.yield_stmt(depth)?;
                return Some(format!("({{\n{stmt}\n{}\n}})", self.expr(ty, depth)));
            }
        };
        Some(format!("({operand}?)"))
    }

    /// What works for every type: generic functions, and taking a value out of a container.
    fn through_generic(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        let boxed = Box::new(ty.clone());
        let value = self.expr(ty, depth);
        let int = self.expr(&Ty::Int, 0);
        if self.may_fail() {
            let key = self.key_ty();
            return Some(match self.below(4) {
                0 => format!("{}.unwrap()", self.expr(&ty.option(), depth)),
                1 => {
                    let map = self.expr(&Ty::Map(Box::new(key.clone()), boxed), depth);
                    format!("{map}[{}]", self.expr(&key, 0))
                }
                _ => format!("{}[{int}]", self.expr(&ty.list(), depth)),
            });
        }
        Some(match self.below(10) {
            0 => format!(
                "pick({}, {value}, {})",
                self.expr(&Ty::Bool, depth),
                self.expr(ty, depth)
            ),
            1 => format!(
                "twice({}, {value})",
                self.closure(std::slice::from_ref(ty), ty, depth)
            ),
            2 => format!("traced({value})"),
            3 => format!(
                "nth({}, {int}, {value})",
                self.expr(&Ty::Chain(boxed), depth)
            ),
            4 => format!("{}.unwrap_or({value})", self.expr(&ty.option(), depth)),
            5 => format!(
                "{}.unwrap_or({value})",
                self.expr(&Ty::Result(boxed), depth)
            ),
            6 if self.is_ord(ty) => format!(
                "{}({value}, {})",
                self.one_of(&["min", "max"]),
                self.expr(ty, depth)
            ),
            7 => {
                let item = self.familiar_ty();
                let step = self.closure(&[ty.clone(), item.clone()], ty, depth);
                format!(
                    "{}.take(5).fold({value}, {step})",
                    self.expr(&item.list(), depth)
                )
            }
            _ => {
                let list = self.find_variable(|it| it.ty == ty.list())?.name;
                let index = self.fresh_name();
                format!(
                    "({{\nlet {index} = {int}\n\
                     if {index} >= 0 && {index} < {list}.len() {{ {list}[{index}] }} else {{ {value} }}\n}})"
                )
            }
        })
    }

    /// The operators and the library methods that give this type.
    fn operation(&mut self, ty: &Ty, depth: u32) -> Option<String> {
        Some(match ty {
            Ty::Int => self.int_operation(depth),
            Ty::Float => self.float_operation(depth),
            Ty::Bool => self.bool_operation(depth),
            Ty::String => self.string_operation(depth),
            Ty::List(item) => self.list_operation(item, depth)?,
            Ty::Option(value) if !self.is_kernel => self.option_operation(value, depth)?,
            Ty::Bytes => self.bytes_operation(depth),
            Ty::Iter(item) => self.iter_chain(item, depth),
            Ty::Result(_) if self.chance(50) => format!("{}()", self.closure(&[], ty, depth)),
            Ty::Result(value) => format!("{}.ok_or(\"none\")", self.expr(&value.option(), depth)),
            Ty::Set(_) => {
                let method = self.one_of(&["union", "intersection", "difference"]);
                format!(
                    "{}.{method}({})",
                    self.expr(ty, depth),
                    self.expr(ty, depth)
                )
            }
            _ => return None,
        })
    }

    fn int_operation(&mut self, depth: u32) -> String {
        let (a, b) = (self.expr(&Ty::Int, depth), self.expr(&Ty::Int, depth));
        if self.may_fail() {
            return match self.below(10) {
                // A literal that fills all 64 bits may not stand directly after a minus.
                0 => format!("(-({a}))"),
                1 => format!("{a}.abs()"),
                2 => format!("{a}.{}({b})", self.one_of(&["pow", "rem_euclid"])),
                _ => format!(
                    "({a} {} {b})",
                    self.one_of(&["+", "-", "*", "/", "%", "<<", ">>"])
                ),
            };
        }
        match self.below(if self.is_numeric { 25 } else { 17 }) {
            0..=2 => format!(
                "(({a} % 1000) {} ({b} % 100000))",
                self.one_of(&["+", "-", "*"])
            ),
            3 => format!("(({a} >> 1) {} ({b} >> 1))", self.one_of(&["+", "-"])),
            4 | 5 => format!("{a}.wrapping_{}({b})", self.one_of(&["add", "sub", "mul"])),
            6 => format!("({a} {} {b})", self.one_of(&["&", "|", "^"])),
            7 => self.one_of(&[
                format!("({a} << ({b} & 63))"),
                format!("({a} >> ({b} & 63))"),
                format!("{a}.shift_right_unsigned({b} & 63)"),
                format!("{a}.rotate_left({b})"),
                format!("{a}.rotate_right({b})"),
            ]),
            8 => {
                let divisor =
                    self.one_of(&[1, 2, 3, 7, 8, 10, -2, -5, 1 << 32, i64::MAX, i64::MIN]);
                format!("({a} {} ({divisor}))", self.one_of(&["/", "%"]))
            }
            9 => self.one_of(&[
                format!("({a} % ({b} | 1))"),
                format!("(({a} | 1) / ({b} | 1))"),
            ]),
            10 => self.one_of(&[
                format!("(!{a})"),
                format!("{a}.count_ones()"),
                format!("{a}.leading_zeros()"),
                format!("{a}.trailing_zeros()"),
                format!("{a}.signum()"),
            ]),
            11 => {
                let from = self.one_of(&[Ty::Float, Ty::Bool, Ty::Char]);
                format!("({} as Int)", self.expr(&from, depth))
            }
            12 => format!(
                "{a}.checked_{}({b}).unwrap_or(0)",
                self.one_of(&["add", "sub", "mul"])
            ),
            13..=16 if self.is_kernel => format!("{a}.clamp(-9, 99).rem_euclid({b} | 1)"),
            13 => {
                let ty = self.scoring_ty(depth + 1);
                format!("scored({})", self.expr(&ty, depth))
            }
            14 => format!("{}.score({a})", self.expr(&Ty::Dyn, depth + 1)),
            15 if self.chance(50) => self.int_from_bytes(depth),
            15 => format!(
                "(match as_score(pick({a} < 2, Ok({b}), Err(7))) {{ Ok(it) => it, Err(it) => it.score(1) }})"
            ),
            17.. => self.guarded_operation(&a, &b),
            _ => {
                let has_len = |ty: &Ty| matches!(ty, Ty::List(_) | Ty::Map(..) | Ty::Set(_));
                let ty = self
                    .find_variable(|it| has_len(&it.ty))
                    .map_or(Ty::String, |it| it.ty);
                format!("{}.len()", self.expr(&ty, depth))
            }
        }
    }

    /// An operation whose operands are known to lie in ranges, which nearly always keep it from
    /// failing. An optimiser that misjudges a range drops a check or decides a comparison wrongly.
    fn guarded_operation(&mut self, a: &str, b: &str) -> String {
        let (x, y, result) = (self.fresh_name(), self.fresh_name(), self.fresh_name());
        let limit: i64 = self.one_of(&[2, 8, 64, 1000, 3_037_000_499]);
        let (op, guard) = match self.below(7) {
            0 => (
                "+",
                format!("{x} < Int::MAX - {limit} && {y} >= 0 && {y} <= {limit} + 1"),
            ),
            1 => ("-", format!("{x} > {y} && {y} >= 0")),
            2 => (
                self.one_of(&["/", "%"]),
                format!("{y} {}", self.one_of(&["> 0", "< -1", ">= 1"])),
            ),
            3 => (
                self.one_of(&["<<", ">>"]),
                format!("!({y} < 0 || {y} > 63)"),
            ),
            _ => {
                let op = self.one_of(&["+", "-", "*", "&", "|", "^"]);
                (
                    op,
                    format!("{x} >= -{limit} && {x} <= {limit} && {y} > -{limit} && {y} < {limit}"),
                )
            }
        };
        let guard = if self.may_fail() {
            guard.replace(" 0 &&", " -1 &&").replace("> 0", ">= 0")
        } else {
            guard
        };
        let (compare, bound) = (self.one_of(&["<", "<=", ">", ">=", "==", "!="]), self.int());
        format!(
            "({{\nlet ({x}, {y}) = ({a}, {b})\nif {guard} {{\nlet {result} = {x} {op} {y}\n\
             if {result} {compare} {bound} {{ {result} }} else {{ !{result} }}\n}} else {{\n{x}\n}}\n}})"
        )
    }

    fn float_operation(&mut self, depth: u32) -> String {
        let (a, b) = (self.expr(&Ty::Float, depth), self.expr(&Ty::Float, depth));
        match self.below(10) {
            0 | 1 => format!("({} as Float)", self.expr(&Ty::Int, depth)),
            2 => format!(
                "{a}.{}()",
                self.one_of(&["abs", "sqrt", "floor", "ceil", "round", "trunc"])
            ),
            3 | 4 if self.is_kernel => format!("(-{a})"),
            3 => format!(
                "{a}.{}()",
                self.one_of(&[
                    "sin", "cos", "tan", "exp", "ln", "log2", "log10", "asin", "acos", "atan",
                    "sinh", "cosh", "tanh", "cbrt"
                ])
            ),
            4 => self.one_of(&[
                format!("{a}.pow({b})"),
                format!("{a}.atan2({b})"),
                format!("{a}.hypot({b})"),
                format!("(-{a})"),
            ]),
            _ => format!("({a} {} {b})", self.one_of(&["+", "-", "*", "*", "/", "%"])),
        }
    }

    fn bool_operation(&mut self, depth: u32) -> String {
        let ty = self.familiar_ty();
        let ty = if self.is_eq(&ty) && self.chance(60) {
            ty
        } else {
            self.one_of(&[Ty::Int, Ty::Int, Ty::Float])
        };
        match self.below(10) {
            0 => format!("(!{})", self.expr(&Ty::Bool, depth + 1)),
            1 | 2 => {
                let op = self.one_of(&["&&", "||"]);
                format!(
                    "({} {op} {})",
                    self.expr(&Ty::Bool, depth + 1),
                    self.expr(&Ty::Bool, depth)
                )
            }
            3 if !self.is_kernel => format!(
                "{}.contains({})",
                self.expr(&ty.list(), depth),
                self.expr(&ty, depth)
            ),
            _ => {
                let ops = ["==", "!=", "<", "<=", ">", ">="];
                let op = self.one_of(if self.is_ord(&ty) { &ops } else { &ops[..2] });
                format!("({} {op} {})", self.expr(&ty, depth), self.expr(&ty, depth))
            }
        }
    }

    fn string_operation(&mut self, depth: u32) -> String {
        let text = self.expr(&Ty::String, depth);
        if self.may_fail() {
            return format!("{text}[{}..{}]", self.below(3), self.below(4));
        }
        let ty = self.one_of(&[Ty::Int, Ty::Float, Ty::Char, Ty::Int.option()]);
        // One side of a join is always short, or a loop could double a string at every iteration.
        match (self.below(8), self.find_variable(|it| it.ty == ty)) {
            (0 | 1, Some(variable)) => {
                let spec = self.one_of(&["", "", ":?", ":>6", ":*^5"]);
                format!("({text} + f\"/{{{}{spec}}}\")", variable.name)
            }
            (2, _) => format!("({} + {text})", self.construct(&Ty::String, 0)),
            (3, _) => format!(
                "{text}.{}()",
                self.one_of(&["trim", "to_upper", "to_lower"])
            ),
            (5, _) => format!("({text} + {})", self.expr(&Ty::Char, depth)),
            (6, _) => self.string_from_bytes(depth),
            (4, _) => format!("{}.label()", self.expr(&Ty::Dyn, depth)),
            _ => format!("{}.to_string()", self.expr(&ty, depth)),
        }
    }

    fn list_operation(&mut self, item: &Ty, depth: u32) -> Option<String> {
        let list = self.expr(&item.list(), depth);
        Some(match self.below(10) {
            0 => format!("({list} + {}).take(6)", self.expr(&item.list(), depth)),
            1 => format!("{list}.{}", self.one_of(&["rev()", "copy()", "skip(1)"])),
            2 if self.is_ord(item) => format!("{list}.sorted()"),
            3 => format!(
                "{list}.filter({})",
                self.closure(std::slice::from_ref(item), &Ty::Bool, depth)
            ),
            4 | 5 => {
                let from = self.familiar_ty();
                let step = self.closure(std::slice::from_ref(&from), item, depth);
                format!("{}.take(5).map({step})", self.expr(&from.list(), depth))
            }
            6 => format!(
                "List::generate({}, {})",
                self.below(5),
                self.closure(&[Ty::Int], item, depth)
            ),
            7 => {
                let map = self
                    .find_variable(|it| matches!(&it.ty, Ty::Map(_, value) if **value == *item))?;
                format!("{}.values()", map.name)
            }
            _ => return None,
        })
    }

    fn option_operation(&mut self, value: &Ty, depth: u32) -> Option<String> {
        let list = self.expr(&value.list(), depth);
        Some(match self.below(8) {
            0 => format!("{list}.{}()", self.one_of(&["first", "last", "pop"])),
            1 => format!("{list}.get({})", self.expr(&Ty::Int, depth)),
            2 if self.is_ord(value) => format!("{list}.{}()", self.one_of(&["min", "max"])),
            3 => format!(
                "{list}.find({})",
                self.closure(std::slice::from_ref(value), &Ty::Bool, depth)
            ),
            4 => {
                let from = self.familiar_ty();
                let step = self.closure(std::slice::from_ref(&from), value, depth);
                format!("{}.map({step})", self.expr(&from.option(), depth))
            }
            5 | 6 => {
                let map = self
                    .find_variable(|it| matches!(&it.ty, Ty::Map(_, held) if **held == *value))?;
                let Ty::Map(key, _) = &map.ty else {
                    return None;
                };
                format!(
                    "{}.{}({})",
                    map.name,
                    self.one_of(&["get", "remove"]),
                    self.expr(key, depth)
                )
            }
            _ => return None,
        })
    }
}
