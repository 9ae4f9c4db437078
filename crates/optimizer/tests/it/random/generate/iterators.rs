//! Generators and their consumers. Each body but the first has a source, as an adaptor does.

use mir::*;

use super::Generator;

impl Generator {
    pub(super) fn begin_body(&mut self, body: &mut Block) {
        let item = vec![Scalar::Int];
        self.function.generator = Some(Box::new(generator::Generator::Yielding(item)));
        self.function.results.clear();
        let source = (self.id > 0).then(|| self.function.new_local(Scalar::Ref, None));
        self.function.param_count = self.function.locals.len();
        match source {
            Some(source) if self.rng.bool() => self.consume(body, source),
            _ => self.scope.iterators.extend(source),
        }
    }

    pub(super) fn iterator_stmt(&mut self, block: &mut Block) {
        if self.id == 0 || (self.id < self.body_count && self.rng.u32(..3) > 0) {
            let item = self.int();
            return self.operate(block, GeneratorOp::Yield, Vec::new(), vec![item]);
        }
        let iterator = self.iterator(block, self.id.min(self.body_count));
        match self.rng.u32(..4) {
            0 => self.scope.iterators.push(iterator),
            1 | 2 if self.scope.depth < 3 => self.consume(block, iterator),
            _ => drop(self.resume(block, iterator)),
        }
    }

    /// One that is in scope, or a new one whose body is among the first few.
    fn iterator(&mut self, block: &mut Block, bodies: u32) -> Local {
        if !self.scope.iterators.is_empty() && self.rng.bool() {
            return self.pick(|scope| &scope.iterators);
        }
        let body = self.rng.u32(..bodies);
        let [record, list] = [self.pick(|it| &it.records), self.pick(|it| &it.lists)];
        let mut args = vec![self.int(), self.int(), record.into(), list.into()];
        if body > 0 {
            args.push(self.iterator(block, body).into());
        }
        let iterator = self.function.new_local(Scalar::Ref, None);
        self.operate(
            block,
            GeneratorOp::Start(FuncId(body)),
            vec![iterator],
            args,
        );
        iterator
    }

    /// Returns the local that says whether there was an item.
    fn resume(&mut self, block: &mut Block, iterator: Local) -> Local {
        let has_item = self.function.new_local(Scalar::Int, None);
        let item = match self.rng.u32(..4) {
            0 => self.pick(|scope| &scope.variables),
            _ => self.function.new_local(Scalar::Int, None),
        };
        self.operate(
            block,
            GeneratorOp::Resume,
            vec![has_item, item],
            vec![iterator.into()],
        );
        self.scope.ints.extend([has_item, item]);
        has_item
    }

    fn consume(&mut self, block: &mut Block, iterator: Local) {
        let (label, outer) = (self.function.new_label(), self.scope.clone());
        let mut body = Vec::new();
        let has_item = self.resume(&mut body, iterator);
        let leave = |this: &mut Self, block: &mut Block| this.push(block, StmtKind::Break(label));
        let cond = Cond::new(CompareOp::Eq, has_item.into(), Operand::Int(0));
        let test = StmtKind::branch(cond, self.nested(leave), Vec::new());
        self.push(&mut body, test);
        (self.scope.jumps).extend([StmtKind::Break(label), StmtKind::Continue(label)]);
        body.append(&mut self.nested(|this, block| this.stmt(block)));
        self.scope = outer;
        self.push(block, StmtKind::Loop { label, body });
    }

    fn operate(
        &mut self,
        block: &mut Block,
        op: GeneratorOp,
        dests: Vec<Local>,
        args: Vec<Operand>,
    ) {
        let callee = Callee::Generator(op);
        self.push(
            block,
            StmtKind::Call {
                dests,
                callee,
                args,
            },
        );
    }
}
