# The variables of a function that is being compiled.

use bytecode::{Capture, Function}

pub enum Role { Script, Function, Method, Initializer }

pub struct Local { name: String, depth: Int, is_ready: Bool = true, is_captured: Bool = false }

pub struct Scope {
    function: Function
    role: Role
    ## In the order of their stack slots.
    locals: List<Local> = []
    ## How many blocks are open. Variables at depth 0 are globals.
    depth: Int
    outer: Option<Scope>
}

impl Scope {
    fn new(function: Function, role: Role, outer: Option<Scope> = None) -> Scope {
        let depth = if role == Role::Script { 0 } else { 1 }
        let scope = Scope { function, role, depth, outer }
        # Slot 0 holds what was called, which only a method can name.
        scope.add(if role == Role::Method || role == Role::Initializer { "this" } else { "" })
        scope
    }

    fn add(self, name: String) -> Local {
        let local = Local { name, depth: self.depth }
        self.locals.push(local)
        local
    }

    fn slot(self, name: String) -> Option<Int> {
        for slot in (0..self.locals.len()).rev() {
            if self.locals[slot].name == name { return Some(slot) }
        }
        None
    }

    fn block_declares(self, name: String) -> Bool {
        self.slot(name).map(|slot| self.locals[slot].depth) == Some(self.depth)
    }

    ## The index of a variable of an outer function among this one's upvalues. Every function in
    ## between captures it too, to hand it on.
    fn upvalue(self, name: String) -> Option<Int> {
        let outer = self.outer?
        let capture = match outer.slot(name) {
            Some(slot) => {
                outer.locals[slot].is_captured = true
                Capture::Local(slot)
            }
            None => Capture::Upvalue(outer.upvalue(name)?)
        }
        let captures = self.function.captures
        if !captures.contains(capture) { captures.push(capture) }
        captures.position(|other| other == capture)
    }

    ## Ends a block, and returns its locals from last to first.
    fn close_block(self) -> List<Local> {
        self.depth -= 1
        let closed = []
        while self.locals[self.locals.len() - 1].depth > self.depth {
            closed.push(self.locals.pop().unwrap())
        }
        closed
    }
}
