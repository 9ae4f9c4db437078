//! Value numbering: which value each local holds.
//!
//! Each value that is not a constant gets a number, here called a *symbol*:
//!
//! ```text
//! c = a + b       a holds v0 and b holds v1; the table learns that v0 + v1 is v2, held by c
//! d = a           d holds v0
//! a = 0           a holds 0, and the table is still true
//! e = d + b       this is v0 + v1 again, so it becomes e = c
//! ```
//!
//! A local changes, but a value does not, so the table never has to forget anything: an entry is of
//! use while some local still holds its result. A load is also keyed by when its region of memory was
//! last written.
//!
//! See Briggs, Cooper and Simpson, *Value Numbering* (1997).

use mir::{Function, Local, Operand, Program, Rvalue, Scalar, Usage};
use rustc_hash::FxHashMap;

use crate::analysis::effects::{self, Region, Regions};
use crate::analysis::trail::{Trail, Version};
use mir::interval::Interval;

/// Where more than this many branches times changed locals meet, the locals are just forgotten.
const MAX_JOIN_WORK: usize = 256;

/// A constant, or a symbol. A symbol is written as the local with its number, so that an
/// expression over values is an ordinary [`Rvalue`].
pub(super) type Value = Operand;

pub(super) struct Values<'a> {
    program: &'a Program,
    usage: Usage,
    scalars: Vec<Scalar>,
    bounds: Option<Vec<Interval>>,
    /// A local with no value is given a new symbol when it is read.
    locals: Trail<Option<Value>>,
    symbols: Vec<Symbol>,
    pub(super) facts: Trail<Facts>,
    table: FxHashMap<Key, Value>,
    /// For each region of memory, the time on `clock` at which it may last have changed.
    last_written: [u32; Region::COUNT],
    clock: u32,
}

struct Symbol {
    scalar: Scalar,
    /// The expression that it is the result of, and when that was evaluated.
    origin: Option<(Rvalue, u32)>,
    /// The local to read it from, if that has not been given another value since.
    holder: Option<Local>,
    /// It stands for a forgotten value, and nothing has read it, so nothing is known of it.
    is_blank: bool,
}

/// What the path to the current statement has shown about a symbol.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Facts {
    pub(super) interval: Interval,
    /// The symbol that it was last found to be less than.
    pub(super) below: Option<Local>,
}

#[derive(PartialEq, Eq, Hash)]
struct Key {
    expr: Rvalue,
    scalar: Scalar,
    last_written: u32,
}

/// All that is known at one point.
#[derive(Clone)]
pub(super) struct State {
    locals: Version,
    facts: Version,
    last_written: [u32; Region::COUNT],
}

impl<'a> Values<'a> {
    pub(super) fn new(
        program: &'a Program,
        function: &Function,
        usage: Usage,
        bounds: Option<Vec<Interval>>,
    ) -> Self {
        let count = function.locals.len();
        let mut values = Self {
            program,
            usage,
            scalars: function.locals.iter().map(|decl| decl.scalar).collect(),
            bounds,
            locals: Trail::new(vec![None; count]),
            symbols: Vec::with_capacity(count),
            facts: Trail::new(Vec::with_capacity(count)),
            table: FxHashMap::with_capacity_and_hasher(count / 2, Default::default()),
            last_written: [0; Region::COUNT],
            clock: 0,
        };
        (0..function.param_count as u32).for_each(|param| values.define(Local(param)));
        values
    }

    /// The value that an operand has here.
    pub(super) fn read(&mut self, operand: Operand) -> Value {
        let Operand::Local(local) = operand else {
            return operand;
        };
        let value = (self.locals.get(local.index())).unwrap_or_else(|| self.unknown_in(local));
        if let Operand::Local(symbol) = value {
            self.symbols[symbol.index()].is_blank = false;
        }
        self.set(local, value);
        self.as_constant(value).unwrap_or(value)
    }

    /// The opposite of [`Self::read`]: an operand that has this value here, if a local still does.
    pub(super) fn write(&self, value: Value) -> Option<Operand> {
        let Operand::Local(symbol) = value else {
            return Some(value);
        };
        let holder = self.symbols[symbol.index()].holder?;
        (self.locals.get(holder.index()) == Some(value)).then_some(holder.into())
    }

    /// The constant that an operand holds, or else the oldest local with the same value.
    pub(super) fn best_form(&mut self, operand: Operand) -> Operand {
        let value = self.read(operand);
        self.write(value).unwrap_or(operand)
    }

    pub(super) fn set(&mut self, local: Local, value: Value) {
        self.locals.set(local.index(), Some(value));
        if let Operand::Local(symbol) = value
            && self.write(value).is_none()
        {
            self.symbols[symbol.index()].holder = Some(local);
        }
    }

    pub(super) fn holds(&self, local: Local, value: Value) -> bool {
        self.locals.get(local.index()) == Some(value)
    }

    /// Gives a local a value that equals no other.
    pub(super) fn define(&mut self, local: Local) {
        let value = self.unknown_in(local);
        self.set(local, value);
    }

    pub(super) fn forget(&mut self, local: Local) {
        let needs_symbol = match self.locals.get(local.index()) {
            None => false,
            // Each of many nested loops forgets all that the innermost one writes.
            Some(value) => self.symbol(value).is_none_or(|symbol| !symbol.is_blank),
        };
        // A new symbol at once, and not at the first read, is the same one in every branch.
        if needs_symbol {
            self.define(local);
            if let Some(symbol) = self.symbols.last_mut() {
                symbol.is_blank = true;
            }
        }
    }

    fn unknown_in(&mut self, local: Local) -> Value {
        let bound = self.bounds.as_ref().map(|bounds| bounds[local.index()]);
        let scalar = self.scalars[local.index()];
        self.new_symbol(scalar, None, bound.unwrap_or(Interval::ANY))
    }

    pub(super) fn new_symbol(
        &mut self,
        scalar: Scalar,
        origin: Option<Rvalue>,
        interval: Interval,
    ) -> Value {
        let widest = Interval::of_scalar(scalar);
        self.facts.push(Facts {
            interval: interval.intersection(widest).unwrap_or(widest),
            below: None,
        });
        self.symbols.push(Symbol {
            scalar,
            origin: origin.map(|expr| (expr, self.clock)),
            holder: None,
            is_blank: false,
        });
        Local(self.symbols.len() as u32 - 1).into()
    }

    /// The value of an expression over values, if it has been met.
    pub(super) fn find(&self, expr: &Rvalue, scalar: Scalar) -> Option<Value> {
        self.table.get(&self.key(expr, scalar)).copied()
    }

    /// The value of an expression over values, which is a new symbol if it has not been met.
    pub(super) fn number(&mut self, expr: &Rvalue, scalar: Scalar) -> Value {
        self.find(expr, scalar).unwrap_or_else(|| {
            let widest = Interval::of_rvalue(expr, Interval::of_constant);
            let symbol = self.new_symbol(scalar, Some(expr.clone()), widest);
            self.remember(expr, symbol);
            symbol
        })
    }

    pub(super) fn remember(&mut self, expr: &Rvalue, value: Value) {
        self.table.insert(self.key(expr, self.scalar(value)), value);
    }

    fn key(&self, expr: &Rvalue, scalar: Scalar) -> Key {
        let last_written = self.last_written(expr, scalar);
        let mut expr = expr.clone();
        if let Rvalue::Item(item) = &mut expr {
            item.is_checked = false;
        }
        Key {
            expr,
            scalar,
            last_written,
        }
    }

    fn last_written(&self, expr: &Rvalue, scalar: Scalar) -> u32 {
        let region = effects::read_region(self.program, expr, scalar);
        region.map_or(0, |region| self.last_written[region.0])
    }

    /// What a slot of a record was made with, if it cannot have been written since.
    pub(super) fn initial_slot(&self, load: &Rvalue, scalar: Scalar) -> Option<Value> {
        let Rvalue::Field { object, slot, .. } = *load else {
            return None;
        };
        let (Rvalue::NewRecord(_, slots), made) = self.symbol(object)?.origin.as_ref()? else {
            return None;
        };
        let value = *slots.get(slot as usize)?;
        (self.last_written(load, scalar) <= *made && self.scalar(value) == scalar).then_some(value)
    }

    /// Notes that these parts of memory may have changed, so that earlier loads are not reused.
    pub(super) fn clobber(&mut self, regions: Regions) {
        self.clock += 1;
        for region in regions.iter() {
            self.last_written[region.0] = self.clock;
        }
    }

    pub(super) fn origin(&self, value: Value) -> Option<&Rvalue> {
        self.symbol(value)?.origin.as_ref().map(|(expr, _)| expr)
    }

    fn symbol(&self, value: Value) -> Option<&Symbol> {
        Some(&self.symbols[value.as_local()?.index()])
    }

    pub(super) fn scalar(&self, value: Value) -> Scalar {
        match value {
            Operand::Local(symbol) => self.symbols[symbol.index()].scalar,
            Operand::Int(_) | Operand::Function(_) => Scalar::Int,
            Operand::Float(_) => Scalar::Float,
            Operand::Null | Operand::Constant(_) => Scalar::Ref,
        }
    }

    pub(super) fn as_constant(&self, value: Value) -> Option<Operand> {
        match (self.scalar(value), self.interval(value).single()) {
            _ if value.as_local().is_none() => Some(value),
            (Scalar::Int, Some(only)) => Some(Operand::Int(only)),
            (Scalar::Ref, Some(0)) => Some(Operand::Null),
            _ => None,
        }
    }

    pub(super) fn state(&self) -> State {
        State {
            locals: self.locals.version(),
            facts: self.facts.version(),
            last_written: self.last_written,
        }
    }

    pub(super) fn restore(&mut self, state: &State) {
        self.locals.restore(state.locals);
        self.facts.restore(state.facts);
        self.last_written = state.last_written;
    }

    /// Keeps what is true on all of the paths that meet here. Returns whether there are any.
    pub(super) fn join(&mut self, paths: &[State]) -> bool {
        let Some((last, others)) = paths.split_last() else {
            return false;
        };
        self.restore(last);
        if others.is_empty() {
            return true;
        }

        // A region that the paths disagree about counts as written here.
        self.clock += 1;
        for other in others
            .iter()
            .filter(|it| it.last_written != last.last_written)
        {
            for (ours, theirs) in self.last_written.iter_mut().zip(other.last_written) {
                if *ours != theirs {
                    *ours = self.clock;
                }
            }
        }

        // Go back to where the paths parted, and merge only the locals that have changed since.
        let mut changed = Vec::new();
        let versions = paths.iter().rev().map(|path| path.locals);
        let locals = self.locals.common_ancestor(versions, |cell| {
            let local = Local(cell as u32);
            changed.extend(self.usage.is_reassigned(local).then_some(local));
        });
        let versions = paths.iter().rev().map(|path| path.facts);
        let facts = self.facts.common_ancestor(versions, |_| {});
        changed.sort_unstable();
        changed.dedup();

        let merged =
            (changed.len() * paths.len() <= MAX_JOIN_WORK).then(|| self.merge(paths, &changed));
        self.locals.restore(locals);
        self.facts.restore(facts);
        let Some(merged) = merged else {
            changed.into_iter().for_each(|local| self.forget(local));
            return true;
        };
        for (local, merged) in changed.into_iter().zip(merged) {
            match merged {
                Merged::Same(value, interval) => {
                    self.set(local, value);
                    self.narrow(value, interval);
                }
                Merged::Within(interval) => {
                    let value = self.unknown_in(local);
                    self.set(local, value);
                    self.narrow(value, interval);
                }
                Merged::Unknown => self.forget(local),
            }
        }
        true
    }

    fn merge(&mut self, paths: &[State], locals: &[Local]) -> Vec<Merged> {
        let mut merged: Vec<Merged> = Vec::with_capacity(locals.len());
        for path in paths.iter().filter(|_| !locals.is_empty()) {
            self.locals.restore(path.locals);
            self.facts.restore(path.facts);
            for (at, local) in locals.iter().enumerate() {
                let value = self.locals.get(local.index());
                let here = value.map_or(Merged::Unknown, |it| Merged::Same(it, self.interval(it)));
                match merged.get_mut(at) {
                    Some(so_far) => *so_far = so_far.with(here),
                    None => merged.push(here),
                }
            }
        }
        merged
    }
}

/// What several paths leave in a local.
#[derive(Clone, Copy)]
enum Merged {
    Same(Value, Interval),
    Within(Interval),
    Unknown,
}

impl Merged {
    fn with(self, other: Self) -> Self {
        match (self, other) {
            (Self::Same(a, first), Self::Same(b, second)) if a == b => {
                Self::Same(a, first.union(second))
            }
            (
                Self::Same(_, first) | Self::Within(first),
                Self::Same(_, second) | Self::Within(second),
            ) => Self::Within(first.union(second)),
            _ => Self::Unknown,
        }
    }
}
