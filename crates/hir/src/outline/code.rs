//! The rows of statements and expressions.

use syntax::outline::{ArenaIndex, Outline};

use super::items::Types;
use super::{Layout, Printer, position};
use crate::*;

pub(super) struct Code<'a> {
    pub(super) printer: &'a Printer<'a>,
    pub(super) id: BodyId,
    pub(super) body: &'a Body,
    pub(super) source_map: &'a SourceMap,
    pub(super) types: Types<'a>,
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
                is_in_body: true,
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
        let row = match (&self.body.db[pat], self.printer.layout) {
            (Pat::Bind(_), Layout::Tree) => Outline {
                label: "VariableDef".into(),
                ..self.pat(pat)
            },
            _ => Outline::node("VariableDef").with_child(self.pat(pat).with_role("pat")),
        };
        row.with_range(range)
            .with_children(ty.map(|ty| self.written_type(ty)))
            .with_child(self.printer.named("value", self.expr(value, around)))
    }

    fn written_type(&self, ty: TypeRefIdx) -> Outline {
        self.printer.named("ty", self.types.outline(ty))
    }

    /// The type that an alias gives to a literal, a variant or a pattern.
    pub(super) fn alias(&self, ty: Option<TypeRefIdx>) -> Option<Outline> {
        ty.map(|ty| self.types.outline(ty).with_role("alias"))
    }

    /// An expression as the child of a node, whose sugar is `around`.
    fn expr(&self, expr: ExprIdx, around: Option<Sugar>) -> Outline {
        let index = ArenaIndex::Expr(position(expr));
        self.printer.child(index, || self.expr_row(expr, around))
    }

    pub(super) fn expr_row(&self, expr: ExprIdx, around: Option<Sugar>) -> Outline {
        let sugar = self.body.db.sugar(expr);
        let mut row = self
            .bare_expr(expr, sugar)
            .with_children(self.alias(self.body.db.expr_alias(expr)))
            .with_index(ArenaIndex::Expr(position(expr)))
            .with_facts((self.printer.facts)(Node::Expr(self.id, expr)))
            .with_range(self.source_map.expr(expr));
        // In a tree only the outermost generated node says what it stands for.
        let is_part = sugar == around && !matches!(sugar, Some(Sugar::NamedInfix | Sugar::IfLet));
        let can_be_outermost = matches!(&*row.label, "Block" | "Loop" | "Match" | "Call");
        if let Some(sugar) = sugar
            && (can_be_outermost && !is_part || self.printer.layout == Layout::Flat)
        {
            let written = match sugar {
                Sugar::While => "while",
                Sugar::WhileLet => "while let",
                Sugar::IfLet => "if let",
                Sugar::LetElse => "let else",
                Sugar::CountedFor => "for",
                Sugar::NamedInfix => "infix",
            };
            let gap = if row.detail.is_empty() { "" } else { " " };
            row.detail += &format!("{gap}(from {written})");
        }
        row
    }

    fn bare_expr(&self, expr: ExprIdx, sugar: Option<Sugar>) -> Outline {
        let node = &self.body.db[expr];
        let child = |expr: ExprIdx| self.expr(expr, sugar);
        let part = |role: &'static str, expr: &ExprIdx| child(*expr).with_role(role);
        let named = |role: &'static str, child: Outline| self.printer.named(role, child);
        // For a node whose children need no roles in a tree. The last role serves all that are left.
        let plain = |label: &'static str, detail: &str, roles: &[&'static str]| {
            let mut row = Outline::node(label).with_detail(detail);
            node.walk_children(|expr| {
                let role = roles[row.children.len().min(roles.len() - 1)];
                row.children.push(named(role, child(expr)));
            });
            row
        };
        match node {
            Expr::Missing => Outline::absent("Missing"),
            Expr::Invalid(parts) => Outline::absent("Invalid")
                .with_children(parts.iter().map(|&it| named("parts", child(it)))),
            Expr::Literal(value) => Outline::node("Literal").with_detail(literal(value)),
            Expr::VariableRef { var, def } => self.variable_ref(var, *def),
            Expr::Associated { ty, name } => Outline::node("Associated")
                .with_detail(&**name)
                .with_child(self.written_type(*ty)),
            Expr::Binary { op, .. } => plain("Binary", op.symbol(), &["lhs", "rhs"]),
            Expr::Unary { op, .. } => plain("Unary", op.symbol(), &["expr"]),
            Expr::Assign { op, .. } => {
                let symbol = format!("{}=", op.map_or("", BinaryOp::symbol));
                plain("Assign", &symbol, &["place", "value"])
            }
            Expr::Cast { ty, .. } => {
                plain("Cast", "", &["expr"]).with_child(self.written_type(*ty))
            }
            Expr::Range {
                start,
                end,
                inclusive,
            } => Outline::node("Range")
                .with_detail(if *inclusive { "..=" } else { ".." })
                .with_children(start.iter().map(|it| part("start", it)))
                .with_children(end.iter().map(|it| part("end", it))),
            Expr::Tuple(parts) if parts.is_empty() => Outline::node("Tuple").with_detail("()"),
            Expr::Tuple(_) => plain("Tuple", "", &["elements"]),
            Expr::List(_) => plain("List", "", &["elements"]),
            Expr::Map(entries) => Outline::node("Map").with_children(
                entries
                    .iter()
                    .flat_map(|(key, value)| [part("key", key), part("value", value)]),
            ),
            Expr::Struct {
                variant,
                fields,
                base,
            } => {
                let declared = &self.printer.program[*variant].fields;
                let field = |it: &FieldInit| {
                    child(it.value).with_role(declared[it.index as usize].name.to_string())
                };
                self.variant("Struct", *variant)
                    .with_children(fields.iter().map(field))
                    .with_children(base.iter().map(|it| part("..", it)))
            }
            Expr::Field { name, .. } => plain("Field", name, &["base"]),
            Expr::TupleField { index, .. } => plain("TupleField", &index.to_string(), &["base"]),
            Expr::Index { .. } => plain("Index", "", &["base", "index"]),
            Expr::Call { .. } => plain("Call", "", &["callee", "args"]),
            Expr::MethodCall { name, .. } => plain("MethodCall", name, &["receiver", "args"]),
            Expr::Try(_) => plain("Try", "", &["expr"]),
            Expr::Format(parts) => Outline::node("Format").with_children(
                parts
                    .iter()
                    .map(|part| named("parts", self.format_part(part))),
            ),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Block { stmts, tail } => Outline::node("Block")
                .with_children(
                    stmts
                        .iter()
                        .map(|&stmt| named("stmts", self.stmt(stmt, sugar))),
                )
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
                    let map = self.printer.program.source_map(self.id);
                    Outline::node("Arm")
                        .with_range(map.pat(arm.pat).cover(map.expr(arm.body)))
                        .with_child(named("pat", self.pat(arm.pat)))
                        .with_children(arm.guard.iter().map(|it| part("if", it)))
                        .with_child(named("body", child(arm.body)))
                };
                Outline::node("Match")
                    .with_child(named("scrutinee", child(*scrutinee)))
                    .with_children(arms.iter().map(|it| named("arms", arm(it))))
            }
            Expr::Loop { .. } => plain("Loop", "", &["body"]),
            Expr::For {
                pat,
                iterable,
                body,
            } => Outline::node("For").with_children([
                self.pat(*pat).with_role("pat"),
                part("in", iterable),
                part("body", body),
            ]),
            Expr::Break { target, .. } => plain("Break", &levels_out(*target), &["value"]),
            Expr::Continue { target } => Outline::node("Continue").with_detail(levels_out(*target)),
            Expr::Yield(_) => plain("Yield", "", &["value"]),
            Expr::Discard => Outline::node("Discard"),
            Expr::Named { name, .. } => plain("Named", name, &["value"]),
            Expr::Let { pat, value } => Outline::node("Let")
                .with_children([self.pat(*pat).with_role("pat"), part("value", value)]),
            Expr::Return(_) => plain("Return", "", &["value"]),
        }
    }

    fn variable_ref(&self, name: &str, value: Value) -> Outline {
        match self.body.db.definition(self.id, value) {
            Some(def) => self.printer.usage("VariableRef", name, def),
            None => Outline::node("VariableRef").with_detail(format!("{name} (unknown)")),
        }
    }

    pub(super) fn variant(&self, label: &'static str, id: VariantId) -> Outline {
        let program = self.printer.program;
        let def = if program.is_enum(id.adt) {
            Definition::Variant(id)
        } else {
            Definition::Adt(id.adt)
        };
        self.printer.usage(label, &program[id].name, def)
    }

    fn local_use(&self, label: &'static str, local: LocalIdx) -> Outline {
        let def = self.body.db.definition(self.id, Value::Local(local));
        let def = def.unwrap_or(Definition::Local(self.id, local));
        self.printer.usage(label, &self.body.db[local].name, def)
    }

    fn closure(&self, closure: &Closure) -> Outline {
        let param = |&(pat, ty): &(PatIdx, Option<TypeRefIdx>)| {
            self.pat(pat)
                .with_role("param")
                .with_children(ty.map(|ty| self.written_type(ty)))
        };
        let itself = closure
            .own_name
            .map(|local| self.local_use("Itself", local));
        Outline::node("Closure")
            .with_detail(if closure.is_generator {
                "(generator)"
            } else {
                ""
            })
            .with_children(itself)
            .with_children(
                closure
                    .captures
                    .iter()
                    .map(|&it| self.local_use("Capture", it)),
            )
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
            .with_child(self.printer.named("expr", self.expr(expr, None)))
            .with_children(
                counts.filter_map(|(role, count)| Some(self.expr(count?, None).with_role(role))),
            )
    }
}

/// Which loop a jump is for. The innermost goes without saying.
fn levels_out(target: u32) -> String {
    match target {
        0 => String::new(),
        _ => format!("({target} out)"),
    }
}

pub(super) fn literal(value: &Literal) -> String {
    match value {
        Literal::Int(value) => value.to_string(),
        Literal::Float(value) => format!("{value:?}"),
        Literal::Bool(value) => value.to_string(),
        Literal::Char(value) => format!("{value:?}"),
        Literal::String(value) => format!("{value:?}"),
    }
}
