//! Adds each piece of a text straight to the string that it ends up in. This is deforestation for
//! strings: one that is made only to be copied into another is never made.
//!
//! ```text
//! a = Int::_text(n)
//! b = concat("<", a, ">")              t = append(s, null, "<")
//! r = concat(s, b)              →      u = append_int(t, null, n)
//!                                      r = append(u, null, ">")
//!
//! a = Int::_text(n)
//! r = concat("<", a, ">")       →      r = concat_int("<", n, ">")
//! ```
//!
//! Making text has no effect and cannot fail, so it may wait for as long as its operands keep their
//! values. A metered program pays for each `concat` through another native, and so is left alone.
//!
//! For `self.out += x` the pass also loads the field right before the append, which is the form
//! that [`in_place`](super::in_place) looks for.

use mir::{
    Block, Callee, Function, Local, Native, NativeId, Operand, Scalar, Site, Stmt, StmtKind, Usage,
};
use observation::counted;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Natives, Place, as_native_call};
use crate::Context;
use crate::analysis::effects::{self, Region};

/// A text of more pieces is made by one `concat`, which also keeps the pass linear.
const MAX_PIECES: usize = 12;

pub(crate) fn run(ctx: &mut Context<'_>, function: &mut Function) {
    let Some(natives) = ctx.optimizer.string_natives else {
        return;
    };
    let mut has_concat = false;
    mir::walk(&function.body, |stmt| {
        let call = as_native_call(ctx.program, &stmt.kind);
        has_concat |= matches!(call, Some((_, Native::Concat, _)));
    });
    if !has_concat {
        return;
    }
    let usage = Usage::new(function);
    let mut body = std::mem::take(&mut function.body);
    let mut planner = Planner {
        ctx,
        natives,
        usage,
        clock: 0,
        loop_entry: 0,
        last_write: vec![0; function.locals.len()],
        last_change: [0; Region::COUNT],
        texts: FxHashMap::default(),
        places: FxHashMap::default(),
        plan: Plan::default(),
        function,
    };
    planner.block(&body);
    let mut plan = planner.plan;
    plan.apply(&mut body, &mut 0);
    function.body = body;
    if plan.has_reloaded {
        crate::dead_code::run(ctx, function);
    }
}

#[derive(Default)]
struct Plan {
    /// By the time of the `concat` that they replace.
    replacements: FxHashMap<u32, Block>,
    /// The temporary strings that are no longer made.
    absorbed: FxHashSet<Local>,
    /// Whether some load may have lost its last reader.
    has_reloaded: bool,
}

struct Planner<'a> {
    ctx: &'a Context<'a>,
    function: &'a mut Function,
    natives: Natives,
    usage: Usage,
    /// Counts statements, in the order of the text.
    clock: u32,
    /// When the innermost loop around this statement began. What is older may have been changed by a
    /// later statement of that loop.
    loop_entry: u32,
    last_write: Vec<u32>,
    last_change: [u32; Region::COUNT],
    /// What each string is made of that has one write and one read.
    texts: FxHashMap<Local, Text>,
    /// For a local with one write, a place that held its value, and when.
    places: FxHashMap<Local, (Place, u32)>,
    plan: Plan,
}

#[derive(Clone, Default)]
struct Text {
    pieces: Vec<Piece>,
    /// The locals whose only use is to hold parts of it.
    temporaries: Vec<Local>,
}

#[derive(Clone, Copy)]
struct Piece {
    kind: Kind,
    value: Operand,
    /// When the program read that value.
    time: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    String,
    Char,
    Int,
}

/// A native and its arguments.
type Call = (NativeId, Vec<Operand>);

impl Planner<'_> {
    fn block(&mut self, block: &[Stmt]) {
        for (at, stmt) in block.iter().enumerate() {
            self.clock += 1;
            self.plan_text(stmt, block.get(at + 1));
            self.note_place(&stmt.kind, block[..at].last());
            for dest in stmt.kind.dests() {
                self.last_write[dest.index()] = self.clock;
            }
            for region in effects::writes(self.ctx, self.function, &stmt.kind).iter() {
                self.last_change[region.0] = self.clock;
            }
            let outer = self.loop_entry;
            if let StmtKind::Loop { .. } = stmt.kind {
                self.loop_entry = self.clock;
            }
            stmt.kind.walk_blocks(|inner| self.block(inner));
            self.loop_entry = outer;
        }
    }

    fn plan_text(&mut self, stmt: &Stmt, next: Option<&Stmt>) {
        let Some((dest, native, args)) = as_native_call(self.ctx.program, &stmt.kind) else {
            return;
        };
        let mut text = match native {
            Native::CharText => self.single_piece(Kind::Char, args[0]),
            Native::IntText => self.single_piece(Kind::Int, args[0]),
            Native::Concat => self.text_of(args),
            _ => return,
        };
        if native == Native::Concat {
            self.plan_concat(dest, args, &text, stmt.site, next);
        }
        let is_temporary = !self.usage.is_reassigned(dest) && self.usage.reads[dest.index()] == 1;
        if is_temporary && text.pieces.len() <= MAX_PIECES {
            text.temporaries.push(dest);
            self.texts.insert(dest, text);
        }
    }

    fn plan_concat(
        &mut self,
        dest: Local,
        args: &[Operand],
        whole: &Text,
        site: Site,
        next: Option<&Stmt>,
    ) {
        let mut block = Block::new();
        let starts_with_string = whole.pieces[0].kind == Kind::String;
        let (start, rest, temporaries) = match (args, self.with_ints(&whole.pieces)) {
            (&[first, second], fused) if starts_with_string || fused.is_none() => {
                let first = self.reload(first, dest, next, &mut block);
                let text = self.text_of(&[second]);
                (first, text.pieces, text.temporaries)
            }
            (_, Some((call, rest))) => {
                let start = self.emit(call, rest.is_empty().then_some(dest), site, &mut block);
                (start, rest.to_vec(), whole.temporaries.clone())
            }
            (_, None) => return,
        };
        let mut string = start;
        for (at, piece) in rest.iter().enumerate() {
            let native = match piece.kind {
                Kind::String => self.natives.append,
                Kind::Char => self.natives.append_char,
                Kind::Int => self.natives.append_int,
            };
            let call = (native, vec![string, Operand::Null, piece.value]);
            string = self.emit(
                call,
                (at + 1 == rest.len()).then_some(dest),
                site,
                &mut block,
            );
        }
        if let Some(watcher) = self
            .ctx
            .watcher
            .as_ref()
            .filter(|_| !temporaries.is_empty())
        {
            watcher.explain(self.function, site, |_| {
                let strings = counted(temporaries.len(), "temporary string");
                format!(
                    "{strings} left out, as nothing reads one but the text that it is joined to"
                )
            });
        }
        self.plan.absorbed.extend(temporaries);
        self.plan.replacements.insert(self.clock, block);
    }

    /// One call that makes a text with one or two numbers, and the piece that is left over, if any.
    fn with_ints<'p>(&self, mut pieces: &'p [Piece]) -> Option<(Call, &'p [Piece])> {
        let mut take = |kind| {
            let (first, rest) = pieces.split_first().filter(|(it, _)| it.kind == kind)?;
            pieces = rest;
            Some(first.value)
        };
        let before = take(Kind::String).unwrap_or(Operand::Null);
        let first = take(Kind::Int)?;
        let after = take(Kind::String).unwrap_or(Operand::Null);
        let call = match take(Kind::Int) {
            Some(second) => (self.natives.concat_ints, vec![before, first, after, second]),
            None => (self.natives.concat_int, vec![before, first, after]),
        };
        (pieces.len() <= 1).then_some((call, pieces))
    }

    /// Adds a call, whose result goes to a new local unless one is given.
    fn emit(&mut self, call: Call, dest: Option<Local>, site: Site, block: &mut Block) -> Operand {
        let dest = dest.unwrap_or_else(|| self.function.new_local(Scalar::Ref, None));
        let kind = StmtKind::Call {
            dests: vec![dest],
            callee: Callee::Native(call.0),
            args: call.1,
        };
        block.push(Stmt::new(kind, site));
        dest.into()
    }

    fn single_piece(&self, kind: Kind, value: Operand) -> Text {
        let time = self.clock;
        Text {
            pieces: vec![Piece { kind, value, time }],
            temporaries: Vec::new(),
        }
    }

    /// The pieces of some strings, with each temporary taken apart if that can wait until now.
    fn text_of(&self, strings: &[Operand]) -> Text {
        let is_current = |piece: &Piece| self.is_unchanged(piece.value.as_local(), piece.time);
        let mut whole = Text::default();
        for &string in strings {
            let known = string.as_local().and_then(|local| self.texts.get(&local));
            let known = known.filter(|text| text.pieces.iter().all(is_current));
            let text = (known.cloned()).unwrap_or_else(|| self.single_piece(Kind::String, string));
            whole.pieces.extend(text.pieces);
            whole.temporaries.extend(text.temporaries);
        }
        whole
    }

    /// Whether each run of this statement follows a run of the one at that time, with no write to the
    /// local between them.
    fn is_unchanged(&self, local: Option<Local>, time: u32) -> bool {
        self.loop_entry < time && local.is_none_or(|it| self.last_write[it.index()] < time)
    }

    /// A store counts only right after its value is made, where it runs whenever that does.
    fn note_place(&mut self, kind: &StmtKind, previous: Option<&Stmt>) {
        let stored = Place::of_store(kind).and_then(|(value, place)| {
            let local = value.as_local()?;
            (previous?.kind.dests() == [local]).then_some((local, place))
        });
        if let Some((local, place)) = Place::of_load(kind).or(stored)
            && self.function.scalar_of(local.into()) == Scalar::Ref
            && !self.usage.is_reassigned(local)
        {
            self.places.insert(local, (place, self.clock));
        }
    }

    /// Loads a string again, if the place that `next` stores `dest` in still holds it.
    fn reload(
        &mut self,
        string: Operand,
        dest: Local,
        next: Option<&Stmt>,
        block: &mut Block,
    ) -> Operand {
        let known = string.as_local().and_then(|local| self.places.get(&local));
        if let (Some(&(place, time)), Some(store)) = (known, next)
            && Place::of_store(&store.kind) == Some((dest.into(), place))
            && self.is_unchanged(place.object(), time)
            && let Some(region) = effects::read_region(self.ctx.program, &place.load(), Scalar::Ref)
            && self.last_change[region.0] <= time
        {
            let loaded = self.function.new_local(Scalar::Ref, None);
            block.push(Stmt::new(
                StmtKind::Assign(loaded, place.load()),
                store.site,
            ));
            self.plan.has_reloaded = true;
            return loaded.into();
        }
        string
    }
}

impl Plan {
    fn apply(&mut self, block: &mut Block, clock: &mut u32) {
        for mut stmt in std::mem::replace(block, Vec::with_capacity(block.len())) {
            *clock += 1;
            if matches!(stmt.kind.dests(), [dest] if self.absorbed.contains(dest)) {
                continue;
            }
            if let Some(replacement) = self.replacements.remove(clock) {
                block.extend(replacement);
                continue;
            }
            stmt.kind.walk_blocks_mut(|inner| self.apply(inner, clock));
            block.push(stmt);
        }
    }
}
