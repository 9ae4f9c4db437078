//! The rows of statements, expressions and patterns.

use cancellation::recurse;
use syntax::outline::Outline;

use super::items::Types;
use super::{Printer, id_of};
use crate::*;

pub(super) struct Code<'a> {
    printer: &'a Printer<'a>,
    id: BodyId,
    pub(super) body: &'a Body,
    source_map: &'a SourceMap,
    types: Types<'a>,
}

impl Printer<'_> {
    pub(super) fn code(&self, id: BodyId) -> Code<'_> {
        let (body, source_map) = (self.program.body(id), self.program.source_map(id));
        let generics = match id {
            BodyId::Function(function) => self.generics(ItemId::Function(function)),
            BodyId::Script(_) | BodyId::Test(_) => Vec::new(),
        };
        Code {
            printer: self,
            id,
            body,
            source_map,
            types: Types {
                printer: self,
                db: &body.db,
                source_map,
                generics,
            },
        }
    }
}

impl Code<'_> {
    pub(super) fn root(&self) -> Outline {
        self.expr(self.body.root, None)
    }

    pub(super) fn top_level(&self) -> Vec<Outline> {
        let mut rows = self.root().children;
        rows.iter_mut().for_each(|row| row.role = None);
        rows
    }

    fn stmt(&self, stmt: Stmt, around: Option<Sugar>) -> Outline {
        let Stmt::VariableDef { pat, ty, value } = stmt else {
            return self.expr(stmt.expr(), around);
        };
        let range = self.source_map.pat(pat).cover(self.source_map.expr(value));
        let row = Outline::node("VariableDef").with_range(range);
        let row = match self.body.db[pat] {
            Pat::Bind(variable) => row
                .with_detail(self.declared(variable))
                .with_id(id_of(self.definition_of(variable))),
            _ => row.with_child(self.pat(pat).with_role("pat")),
        };
        row.with_children(ty.map(|ty| self.types.outline(ty)))
            .with_child(self.expr(value, around))
    }

    /// `around` is the sugar of the parent: only the outermost generated node says what it stands for.
    fn expr(&self, expr: ExprIdx, around: Option<Sugar>) -> Outline {
        let sugar = self.body.db.sugar(expr);
        let mut row =
            recurse(|| self.bare_expr(expr, sugar)).with_range(self.source_map.expr(expr));
        let is_part = sugar == around && !matches!(sugar, Some(Sugar::NamedInfix | Sugar::IfLet));
        let can_be_outermost = matches!(&*row.label, "Block" | "Loop" | "Match" | "Call");
        if let Some(sugar) = sugar
            && can_be_outermost
            && !is_part
        {
            let written = match sugar {
                Sugar::While => "while",
                Sugar::WhileLet => "while let",
                Sugar::IfLet => "if let",
                Sugar::LetElse => "let else",
                Sugar::CountedFor => "for",
                Sugar::NamedInfix => "infix",
            };
            row.detail = format!("(from {written})");
        }
        row
    }

    fn bare_expr(&self, expr: ExprIdx, sugar: Option<Sugar>) -> Outline {
        let node = &self.body.db[expr];
        let child = |expr: ExprIdx| self.expr(expr, sugar);
        let part = |role: &'static str, expr: &ExprIdx| child(*expr).with_role(role);
        // For a node whose children need no roles.
        let plain = |label: &'static str, detail: &str| {
            let mut row = Outline::node(label).with_detail(detail);
            node.walk_children(|expr| row.children.push(child(expr)));
            row
        };
        match node {
            Expr::Missing => Outline::absent("Missing"),
            Expr::Invalid(parts) => {
                Outline::absent("Invalid").with_children(parts.iter().copied().map(child))
            }
            Expr::Literal(value) => plain("Literal", &literal(value)),
            Expr::VariableRef { var, def } => self.variable_ref(var, *def),
            Expr::Associated { ty, name } => {
                plain("Associated", name).with_child(self.types.outline(*ty))
            }
            Expr::Binary { op, .. } => plain("Binary", op.symbol()),
            Expr::Unary { op, .. } => plain("Unary", op.symbol()),
            Expr::Assign { op, .. } => {
                plain("Assign", &format!("{}=", op.map_or("", BinaryOp::symbol)))
            }
            Expr::Cast { ty, .. } => plain("Cast", "").with_child(self.types.outline(*ty)),
            Expr::Range {
                start,
                end,
                inclusive,
            } => Outline::node("Range")
                .with_detail(if *inclusive { "..=" } else { ".." })
                .with_children(start.iter().map(|it| part("start", it)))
                .with_children(end.iter().map(|it| part("end", it))),
            Expr::Tuple(parts) => plain("Tuple", if parts.is_empty() { "()" } else { "" }),
            Expr::List(_) => plain("List", ""),
            Expr::Map(entries) => Outline::node("Map").with_children(
                entries
                    .iter()
                    .flat_map(|(key, value)| [part("key", key), part("value", value)]),
            ),
            Expr::Struct { variant, fields } => {
                let declared = &self.printer.program[*variant].fields;
                let field = |it: &FieldInit| {
                    child(it.value).with_role(declared[it.index as usize].name.to_string())
                };
                self.variant("Struct", *variant)
                    .with_children(fields.iter().map(field))
            }
            Expr::Field { name, .. } => plain("Field", name),
            Expr::TupleField { index, .. } => plain("TupleField", &index.to_string()),
            Expr::Index { .. } => plain("Index", ""),
            Expr::Call { .. } => plain("Call", ""),
            Expr::MethodCall { name, .. } => plain("MethodCall", name),
            Expr::Try(_) => plain("Try", ""),
            Expr::Format(parts) => Outline::node("Format")
                .with_children(parts.iter().map(|part| self.format_part(part))),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Block { stmts, tail } => Outline::node("Block")
                .with_children(stmts.iter().map(|&stmt| self.stmt(stmt, sugar)))
                .with_children(tail.iter().map(|it| part("tail", it))),
            Expr::If {
                cond,
                then,
                otherwise,
            } => Outline::node("If")
                .with_children([part("cond", cond), part("then", then)])
                .with_children(otherwise.iter().map(|it| part("else", it))),
            Expr::Match { scrutinee, arms } => {
                let arm = |arm: &Arm| {
                    Outline::node("Arm")
                        .with_child(self.pat(arm.pat))
                        .with_children(arm.guard.iter().map(|it| part("if", it)))
                        .with_child(child(arm.body))
                };
                Outline::node("Match")
                    .with_child(child(*scrutinee))
                    .with_children(arms.iter().map(arm))
            }
            Expr::Loop { .. } => plain("Loop", ""),
            Expr::For {
                pat,
                iterable,
                body,
            } => Outline::node("For").with_children([
                self.pat(*pat).with_role("pat"),
                part("in", iterable),
                part("body", body),
            ]),
            Expr::Break(_) => plain("Break", ""),
            Expr::Continue => plain("Continue", ""),
            Expr::Return(_) => plain("Return", ""),
        }
    }

    fn variable_ref(&self, name: &str, value: Value) -> Outline {
        let def = match value {
            Value::Local(local) => Definition::Local(self.id, local),
            Value::Global(id) => Definition::Global(id),
            Value::Function(id) => Definition::Function(id),
            Value::Variant(id) => Definition::Variant(id),
            Value::Unresolved => {
                return Outline::node("VariableRef").with_detail(format!("{name} (unknown)"));
            }
        };
        self.printer.usage("VariableRef", name, def)
    }

    fn variant(&self, label: &'static str, id: VariantId) -> Outline {
        let program = self.printer.program;
        let def = if program.is_enum(id.adt) {
            Definition::Variant(id)
        } else {
            Definition::Adt(id.adt)
        };
        self.printer.usage(label, &program[id].name, def)
    }

    fn closure(&self, closure: &Closure) -> Outline {
        let capture = |&local: &LocalIdx| {
            self.printer.usage(
                "Capture",
                &self.body.db[local].name,
                Definition::Local(self.id, local),
            )
        };
        let param = |&(pat, ty): &(PatIdx, Option<TypeRefIdx>)| {
            self.pat(pat)
                .with_role("param")
                .with_children(ty.map(|ty| self.types.outline(ty)))
        };
        Outline::node("Closure")
            .with_children(closure.captures.iter().map(capture))
            .with_children(closure.params.iter().map(param))
            .with_children(
                closure
                    .ret
                    .map(|ty| self.types.outline(ty).with_role("ret")),
            )
            .with_child(self.expr(closure.body, None).with_role("body"))
    }

    fn format_part(&self, part: &FormatPart) -> Outline {
        let (expr, spec) = match part {
            FormatPart::Text(text) => {
                return Outline::node("Text").with_detail(format!("{text:?}"));
            }
            FormatPart::Value { expr, spec } if *spec == FormatSpec::default() => {
                return self.expr(*expr, None);
            }
            FormatPart::Value { expr, spec } => (*expr, spec),
        };
        let flags = [
            spec.fill.map(|fill| format!("fill {fill:?}")),
            spec.align.map(|align| format!("{align:?}")),
            spec.plus.then(|| "plus".into()),
            spec.alternate.then(|| "alternate".into()),
            spec.zero.then(|| "zero".into()),
            (spec.style != FormatStyle::Display).then(|| format!("{:?}", spec.style)),
        ];
        let counts = [("width", spec.width), ("precision", spec.precision)].into_iter();
        Outline::node("Spec")
            .with_detail(flags.into_iter().flatten().collect::<Vec<_>>().join(", "))
            .with_child(self.expr(expr, None))
            .with_children(
                counts.filter_map(|(role, count)| Some(self.expr(count?, None).with_role(role))),
            )
    }

    pub(super) fn pat(&self, pat: PatIdx) -> Outline {
        let node = &self.body.db[pat];
        let mut row = match node {
            Pat::Invalid(parts) if parts.is_empty() => Outline::absent("Missing"),
            Pat::Invalid(_) => Outline::absent("Invalid"),
            Pat::Wildcard => Outline::node("Wildcard"),
            Pat::Bind(variable) => self.printer.definition(
                "Bind",
                self.declared(*variable),
                self.definition_of(*variable),
            ),
            Pat::Literal(value) => Outline::node("Literal").with_detail(literal(value)),
            Pat::Range { start, end } => {
                Outline::node("Range").with_detail(format!("{}..={}", literal(start), literal(end)))
            }
            Pat::Tuple(_) => Outline::node("Tuple"),
            Pat::Variant { variant, .. } => self.variant("Variant", *variant),
            Pat::List { .. } => Outline::node("List"),
            Pat::Or(_) => Outline::node("Or"),
        };
        let range = self.source_map.pat(pat);
        let outline = |child| recurse(|| self.pat(child));
        match node {
            Pat::Variant { variant, fields }
                if self.printer.program[*variant].shape == Shape::Named =>
            {
                let mut written = fields.iter().peekable();
                for (field, index) in self.printer.program[*variant].fields.iter().zip(0..) {
                    let inner = match written.next_if(|it| it.0 == index) {
                        Some(&(_, child)) => outline(child),
                        None => Outline::node("Wildcard").with_range(range),
                    };
                    row.children.push(inner.with_role(field.name.to_string()));
                }
            }
            _ => node.walk_children(|child| {
                row.children.push(match node {
                    Pat::List { rest, .. } if *rest == Some(child) => {
                        outline(child).with_role("rest")
                    }
                    _ => outline(child),
                });
            }),
        }
        row.with_range(range)
    }

    fn definition_of(&self, variable: Variable) -> Definition {
        match variable {
            Variable::Local(local) => Definition::Local(self.id, local),
            Variable::Global(global) => Definition::Global(global),
        }
    }

    /// A variable's name as its definition shows it, such as `mut i`.
    fn declared(&self, variable: Variable) -> String {
        let (name, mutable, generated) = match variable {
            Variable::Local(id) => {
                let local = &self.body.db[id];
                (&local.name, local.mutable, local.generated)
            }
            Variable::Global(id) => {
                let global = &self.printer.program[id];
                (&global.name, global.mutable, false)
            }
        };
        let prefix = if mutable { "mut " } else { "" };
        let suffix = if generated { " (generated)" } else { "" };
        format!("{prefix}{name}{suffix}")
    }
}

fn literal(value: &Literal) -> String {
    match value {
        Literal::Int(value) => value.to_string(),
        Literal::Float(value) => format!("{value:?}"),
        Literal::Bool(value) => value.to_string(),
        Literal::Char(value) => format!("{value:?}"),
        Literal::String(value) => format!("{value:?}"),
    }
}
