//! List and map literals, which may have any length.
//!
//! A row is an element of a list, or a key with its value. A long run of constant rows becomes a
//! [table](Table). A long run of other rows is cut into functions, because a back end needs
//! kilobytes of memory for each statement of the function that it is working on.

use hir::{Expr, ExprIdx, Literal, UnaryOp, Variable};
use indexmap::IndexMap;
use mir::{Callee, Function, Operand, Scalar};
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};
use types::Ty;

use super::variable::Storage;
use super::{BodyBuilder, Source};
use crate::Words;
use crate::code::Emitter;
use crate::generated::Table;

/// From this many objects on, a table is less work to compile than the code that makes them. Plain
/// numbers and strings do not count, because a back end copies a row of those at once.
const MIN_TABLE_OBJECTS: usize = 256;

/// Each type in a table needs a function, which costs about as much as this many objects.
const MIN_OBJECTS_PER_TYPE: usize = 8;

/// A run of more rows than this is cut into functions of this many.
const ROWS_PER_FUNCTION: usize = 1000;

/// An expression that is a constant if its parts are.
enum Datum<'a> {
    Int(i64),
    Float(f64),
    String(&'a str),
    /// Its parts are the elements of a list, or the keys and values of a map in turn.
    Collection,
    /// Its parts are the fields of this variant, as they are declared.
    Compound(usize),
}

type Parts = SmallVec<[ExprIdx; 4]>;

type Captures = IndexMap<Variable, Storage, FxBuildHasher>;

impl BodyBuilder<'_, '_, '_> {
    pub(super) fn list(&mut self, ty: &Ty, items: &[ExprIdx]) -> Words {
        let list = self.out.new_list(ty, items.len());
        self.fill(ty, list, items);
        smallvec![list]
    }

    pub(super) fn map(&mut self, ty: &Ty, entries: &[(ExprIdx, ExprIdx)]) -> Words {
        let map = self.out.call_library(ty, "new", &[]);
        self.fill(ty, map[0], &keys_and_values(entries));
        map
    }

    /// `cells` are the expressions of all the rows.
    fn fill(&mut self, ty: &Ty, collection: Operand, cells: &[ExprIdx]) {
        let width = ty.args().len();
        let rows = cells.chunks(width);
        let objects: Vec<_> = rows.map(|row| self.source.objects_in_row(row)).collect();
        let (mut written, mut start) = (0, 0);
        for run in objects.chunk_by(|a, b| a.is_some() == b.is_some()) {
            let end = start + run.len() * width;
            let count = run.iter().flatten().sum();
            if let Some(table) = self.source.table(&cells[start..end], run.len(), count) {
                self.append_code(ty, collection, &cells[written..start]);
                self.out.append_table(ty, collection, &table);
                written = end;
            }
            start = end;
        }
        self.append_code(ty, collection, &cells[written..]);
    }

    fn append_code(&mut self, ty: &Ty, collection: Operand, cells: &[ExprIdx]) {
        let pieces = cells.chunks(ROWS_PER_FUNCTION * ty.args().len());
        let is_long = pieces.len() > 1;
        for piece in pieces {
            match is_long.then(|| self.captures(piece)).flatten() {
                Some(captures) => self.append_by_call(ty, collection, piece, &captures),
                None => self.append_rows(ty, collection, piece),
            }
        }
    }

    fn append_rows(&mut self, ty: &Ty, collection: Operand, cells: &[ExprIdx]) {
        for row in cells.chunks(ty.args().len()) {
            let values: Vec<_> = row.iter().map(|&cell| self.expr(cell)).collect();
            self.out.append_row(ty, collection, &values);
        }
    }

    /// Makes the rows in a function of their own, which a call trace does not show.
    fn append_by_call(
        &mut self,
        ty: &Ty,
        collection: Operand,
        cells: &[ExprIdx],
        captures: &Captures,
    ) {
        let (id, cause) = (self.out.ctx.reserve(), self.out.cause());
        let span = self.out.code.span;
        let mut out = Emitter::new(self.out.ctx, cause);
        out.begin(&self.out.code.author, span.unwrap_or_default());
        let target = out.param_word(Scalar::Ref);
        let mut args = vec![collection];
        let mut inner = BodyBuilder::of(&mut out, self.source.clone());
        for (&variable, storage) in captures {
            let scalars = self.out.code.scalars_of(&storage.words()).into_iter();
            let params = scalars.map(|scalar| inner.out.param_word(scalar)).collect();
            inner.variables.insert(variable, storage.moved_to(params));
            args.extend(storage.words());
        }
        inner.append_rows(ty, target, cells);
        self.out.ctx.program[id] = Function {
            is_seldom_called: true,
            ..out.finish("rows".into(), &Ty::UNIT, Words::new())
        };

        self.out.code.span = None;
        self.out.call_words(Callee::Direct(id), &args, &Ty::UNIT);
        self.out.code.span = span;
    }

    /// The variables that another function would need to evaluate these expressions. `None` if one
    /// may assign to a variable or jump.
    fn captures(&self, cells: &[ExprIdx]) -> Option<Captures> {
        let mut captures = Captures::default();
        let mut pending = cells.to_vec();
        while let Some(expr) = pending.pop() {
            let node = &self.source.body.db[expr];
            node.walk_children(|child| pending.push(child));
            let is_jump = matches!(
                node,
                Expr::Return(_) | Expr::Break { .. } | Expr::Continue { .. }
            );
            let is_assigned = self.source.types.is_stored_back(expr);
            if is_jump
                || is_assigned
                || matches!(node, Expr::Assign { .. } | Expr::Try(_) | Expr::Yield(_))
            {
                return None;
            }
            if let Some(variable) = node.as_variable()
                && let Some(storage) = self.variables.get(&variable)
            {
                captures.insert(variable, storage.clone());
            }
        }
        Some(captures)
    }
}

impl<'a> Source<'a> {
    /// How many lists, maps, entries, structs and variants with fields a row makes, if it is constant.
    fn objects_in_row(&self, row: &[ExprIdx]) -> Option<usize> {
        let mut count = usize::from(row.len() > 1);
        let mut pending = Parts::from_slice(row);
        while let Some(expr) = pending.pop() {
            pending.extend(self.datum(expr)?.1);
            count += match &self.body.db[expr] {
                Expr::List(_) | Expr::Struct { .. } | Expr::Call { .. } => 1,
                Expr::Map(entries) => 1 + entries.len(),
                _ => 0,
            };
        }
        Some(count)
    }

    /// The table of some constant rows, if they make enough objects to be worth one.
    fn table(&self, cells: &[ExprIdx], row_count: usize, object_count: usize) -> Option<Table> {
        if object_count < MIN_TABLE_OBJECTS {
            return None;
        }
        let mut table = Table::default();
        table.int(row_count as i64);
        cells.iter().for_each(|&cell| self.write(cell, &mut table));
        (object_count >= MIN_OBJECTS_PER_TYPE * table.type_count()).then_some(table)
    }

    /// Adds a constant to a table.
    fn write(&self, expr: ExprIdx, table: &mut Table) {
        let (datum, parts) = self.datum(expr).expect("the row was found to be constant");
        let ty = self.own_type(expr);
        match datum {
            Datum::Int(value) => table.int(value),
            Datum::Float(value) => table.float(value),
            Datum::String(text) => table.string(text),
            Datum::Collection => table.collection(&ty, parts.len() / ty.args().len()),
            Datum::Compound(variant) => table.compound(&ty, variant),
        }
        cancellation::recurse(|| parts.into_iter().for_each(|part| self.write(part, table)));
    }

    fn datum(&self, expr: ExprIdx) -> Option<(Datum<'a>, Parts)> {
        let db = &self.body.db;
        let variant_named_by =
            |expr: ExprIdx| Some(Datum::Compound(db[expr].as_variant()?.index as usize));
        Some(match &db[expr] {
            _ if self.types.coercion(expr).is_some() => return None,
            Expr::Literal(literal) => (Datum::of(literal), Parts::new()),
            &Expr::Unary {
                op: UnaryOp::Neg,
                expr,
            } => match db[expr] {
                Expr::Literal(Literal::Int(value)) => {
                    (Datum::Int(value.checked_neg()?), Parts::new())
                }
                Expr::Literal(Literal::Float(value)) => (Datum::Float(-value), Parts::new()),
                _ => return None,
            },
            Expr::List(items) => (Datum::Collection, Parts::from_slice(items)),
            Expr::Map(entries) => (Datum::Collection, keys_and_values(entries)),
            Expr::Tuple(items) => (Datum::Compound(0), Parts::from_slice(items)),
            Expr::Struct {
                variant,
                fields,
                base: None,
            } if fields.len() == self.hir[*variant].fields.len() => {
                let mut fields = Vec::from_iter(fields);
                fields.sort_by_key(|field| field.index);
                let values = fields.iter().map(|field| field.value).collect();
                (Datum::Compound(variant.index as usize), values)
            }
            Expr::Call { callee, args } => (variant_named_by(*callee)?, Parts::from_slice(args)),
            // A variant that has fields is a function here.
            _ if self.types.expr(expr).as_fn().is_some() => return None,
            _ => (variant_named_by(expr)?, Parts::new()),
        })
    }
}

impl<'a> Datum<'a> {
    fn of(literal: &'a Literal) -> Self {
        match literal {
            Literal::Int(value) => Self::Int(*value),
            Literal::Bool(value) => Self::Int(i64::from(*value)),
            Literal::Char(value) => Self::Int(*value as i64),
            Literal::Float(value) => Self::Float(*value),
            Literal::String(text) => Self::String(text),
        }
    }
}

fn keys_and_values(entries: &[(ExprIdx, ExprIdx)]) -> Parts {
    entries
        .iter()
        .flat_map(|&(key, value)| [key, value])
        .collect()
}
