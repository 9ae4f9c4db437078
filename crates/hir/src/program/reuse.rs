//! The [memos](crate::memo) of lowering: one for each body, and one for each function's header.

use std::sync::{Arc, OnceLock};

use smol_str::SmolStr;
use syntax::{GreenNode, SyntaxNode};
use text_size::TextSize;

use super::{Env, Slot};
use crate::declarations::{Declarations, FILE_SCOPE, ScopeId, declare};
use crate::memo::{self, Memo};
use crate::names::Namespace;
use crate::resolver::Lowered;
use crate::*;

/// A question that a step has asked about the HIR.
#[derive(Clone, PartialEq, Eq, Hash)]
#[expect(private_interfaces, reason = "only lowering asks about names")]
pub enum Read {
    Untracked,
    /// The tree of a function, test or script, and what it is declared in.
    Code(BodyId),
    /// The tree of an `impl` or a trait.
    ItemCode(ItemId),
    /// What a name means in a scope of the step's module, at an offset within the step's code.
    Name(ScopeId, Namespace, SmolStr, TextSize),
    /// What `parent::name` means in a module.
    Member(ModuleId, Definition, Namespace, SmolStr),
    /// How many type parameters a type, an alias or a trait has.
    Arity(Definition),
    Body(BodyId),
    Function(FunctionId),
    Adt(AdtId),
    Alias(AliasId),
    Trait(TraitId),
    Impl(ImplId),
    Global(GlobalId),
    Test(TestId),
}

/// The memo of a step, with the place that its code has in one version of the text.
pub(crate) struct Placed<T> {
    memo: Arc<Memo<Lowered<T>, Read>>,
    /// Where the code started when it was lowered, which is what the memo's offsets count from.
    origin: TextSize,
    start: TextSize,
    /// An edit moves half of a file on average, so a map is only moved when it is asked for.
    moved: OnceLock<Box<SourceMap>>,
}

impl<T> Placed<T> {
    pub(crate) fn value(&self) -> &T {
        &self.memo.value.value
    }

    pub(crate) fn findings(&self) -> &resolver::Findings {
        &self.memo.value.findings
    }

    pub(crate) fn source_map(&self) -> &SourceMap {
        let map = &self.memo.value.source_map;
        if self.start == self.origin {
            return map;
        }
        let shift = |offset| offset + self.start - self.origin;
        self.moved.get_or_init(|| Box::new(map.moved(shift)))
    }
}

impl Program {
    /// An empty program that reuses the work of this one when a version of the same file is added.
    /// Neither may hold an input, and both must have the same [declarations](Loader::declarations).
    pub fn next_version(&self) -> Self {
        let with_slots = |slots: &[Slot]| Self {
            slots: slots.to_vec(),
            ..Self::new()
        };
        let earlier = Self {
            host: self.host.clone(),
            outer: self.outer.clone(),
            ..with_slots(&self.slots)
        };
        Self {
            earlier: Some(Box::new(earlier)),
            ..with_slots(&self.slots[..library::FILES.len()])
        }
    }

    /// The earlier version, if it has a module outside the library with this id.
    pub(crate) fn earlier_with(&self, module: ModuleId) -> Option<&Self> {
        let earlier = self.earlier.as_deref()?;
        let modules = library::FILES.len()..earlier.module_count();
        modules.contains(&module.index()).then_some(earlier)
    }

    /// Whether a question has the same answer here as in the earlier version.
    pub fn is_unchanged(&self, read: &Read) -> bool {
        let (new, Some(old)) = (self, self.earlier.as_deref()) else {
            return false;
        };
        match *read {
            // A name is judged by `memoise`, which knows where the code has moved to.
            Read::Untracked | Read::Name(..) => false,
            Read::Code(body) => {
                let [(old, old_place), (new, new_place)] = [old, new].map(|it| it.code(body));
                old_place == new_place && is_same(&**old, &**new)
            }
            Read::ItemCode(item) => is_same(&*old.site(item).green, &*new.site(item).green),
            Read::Member(viewer, parent, namespace, ref name) => {
                old.member(viewer, parent, namespace, name)
                    == new.member(viewer, parent, namespace, name)
            }
            Read::Arity(def) => old.arity(def) == new.arity(def),
            Read::Body(id) => is_same(old.body(id), new.body(id)),
            Read::Function(id) => is_same(&old[id], &new[id]),
            Read::Adt(id) => is_same(&old[id], &new[id]),
            Read::Alias(id) => is_same(&old[id], &new[id]),
            Read::Trait(id) => is_same(&old[id], &new[id]),
            Read::Impl(id) => is_same(&old[id], &new[id]),
            Read::Global(id) => is_same(&old[id], &new[id]),
            Read::Test(id) => is_same(&old[id], &new[id]),
        }
    }

    /// Lowers the code or the header of `body`, unless its memo in the earlier version still holds.
    pub(crate) fn memoise<T>(
        &self,
        body: BodyId,
        earlier: Option<&Placed<T>>,
        lower: impl FnOnce() -> Lowered<T>,
    ) -> Placed<T> {
        let (module, start) = (body.module(), self.body_range(body).start());
        let place = |memo, origin| Placed {
            memo,
            origin,
            start,
            moved: OnceLock::new(),
        };
        let Some(old) = self.earlier.as_deref() else {
            return place(Memo::unrecorded(lower), start);
        };
        // A diagnostic may point anywhere in the program, so it cannot be moved with its code.
        let earlier = earlier.filter(|it| it.findings().diagnostics.is_empty());
        let is_unchanged = |read: &Read| match (read, earlier) {
            (&Read::Name(scope, namespace, ref name, at), Some(earlier)) => {
                let meaning = |program, start| {
                    let at = at + start - earlier.origin;
                    Env::new(program, module).lookup(scope, namespace, name, at)
                };
                self.has_same_names(old, module)
                    || meaning(old, earlier.start) == meaning(self, start)
            }
            _ => self.is_unchanged(read),
        };
        let mut origin = earlier.map_or(start, |it| it.origin);
        let memo = Memo::reuse_or_run(earlier.map(|it| &it.memo), is_unchanged, || {
            origin = start;
            _ = memo::read(|| Read::Code(body));
            lower()
        });
        place(memo, origin)
    }

    /// Whether every name in a module means what it did, as it does in most files after an edit to
    /// one. A glob looks into another module, so with one the names must be compared one by one.
    fn has_same_names(&self, old: &Self, module: ModuleId) -> bool {
        *self.slot(module).has_same_names.get_or_init(|| {
            let [old_scopes, new_scopes] = [old, self].map(|it| &it.imports(module).scopes);
            std::ptr::eq(old.declarations(module), self.declarations(module))
                && old_scopes.iter().zip(new_scopes).all(|(old, new)| {
                    old.named == new.named && old.globs.is_empty() && new.globs.is_empty()
                })
        })
    }

    /// The root of the file, the node that a body is lowered from, and the scope that it is in.
    pub(crate) fn code_node(&self, body: BodyId) -> (SyntaxNode, SyntaxNode, ScopeId) {
        let _read = memo::read(|| Read::Code(body));
        let root = match body {
            BodyId::Function(id) => self.syntax_with(id),
            BodyId::Script(module) | BodyId::Test(TestId { module, .. }) => self.syntax(module),
        };
        match self.declarations(body.module()).body_site(body) {
            Some(site) => (root.clone(), site.node.to_node(&root), site.scope),
            None => (root.clone(), root, FILE_SCOPE),
        }
    }

    fn code(&self, body: BodyId) -> (&GreenNode, Option<(ScopeId, Owner)>) {
        let declarations = self.declarations(body.module());
        let owner = match body {
            BodyId::Function(id) => declarations.functions[id.index as usize].1,
            BodyId::Script(_) | BodyId::Test(_) => Owner::Module,
        };
        match declarations.body_site(body) {
            Some(site) => (&site.green, Some((site.scope, owner))),
            None => (&declarations.green, None),
        }
    }

    /// The declarations of a new module, with the ids that they had in the earlier version.
    pub(super) fn declare(
        &self,
        module: ModuleId,
        kind: ModuleKind,
        root: &SyntaxNode,
    ) -> Arc<Declarations> {
        let earlier = self.earlier_with(module);
        match earlier.and_then(|it| it.slot(module).declarations.get()) {
            Some(earlier) if is_same(&*earlier.green, &*root.green()) => Arc::clone(earlier),
            earlier => Arc::new(declare(module, kind, root, earlier.map(Arc::as_ref))),
        }
    }
}

/// What has been reused is the same allocation in both versions, which spares reading it.
fn is_same<T: PartialEq + ?Sized>(old: &T, new: &T) -> bool {
    std::ptr::eq(old, new) || old == new
}
