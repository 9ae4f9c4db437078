//! Lowering written types and traits, and bringing type parameters into scope.

use cancellation::recurse;
use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxNode};
use text_size::TextRange;

use super::{Head, Resolved, Resolver};
use crate::error::ItemError;
use crate::memo::{self, Read};
use crate::suggest::Expected;
use crate::*;

/// The prelude's traits that take the type of an operator's right side, or no argument for `Self`.
const OPERATOR_TRAITS: [&str; 5] = ["Add", "Sub", "Mul", "Div", "Rem"];

impl Resolver<'_> {
    pub(crate) fn trait_ref(&mut self, path: &ast::Path) -> Option<TraitRef> {
        let resolved = self.path(path, Expected::Trait);
        let list = path.trait_args();
        let mut args = self.type_refs(list.iter().flat_map(ast::TypeArgList::types));
        let id = match resolved? {
            Resolved::Head(Head::Def(Definition::Trait(id))) => id,
            other => return self.wrong_kind(path.range(), other.head(), "a trait"),
        };
        let program = self.env.program;
        let is_operator = id.module == program.prelude()
            && OPERATOR_TRAITS.contains(&program.name(Definition::Trait(id)));
        let expected = match is_operator {
            true => args.len().min(1),
            false => program.arity(Definition::Trait(id)),
        };
        let range = list.map_or(path.range(), |it| path.range().cover(it.range()));
        // The trait is kept, so that the uses of its methods cause no further errors.
        if self
            .check_arity(path, range, expected, args.len())
            .is_none()
        {
            args = vec![self.alloc_type(TypeRef::Missing, range); expected].into();
        }
        Some(TraitRef { id, args })
    }

    pub(crate) fn bounds(&mut self, paths: impl Iterator<Item = ast::Path>) -> Box<[TraitRef]> {
        paths.filter_map(|path| self.trait_ref(&path)).collect()
    }

    pub(crate) fn alloc_type(&mut self, ty: TypeRef, range: TextRange) -> TypeRefIdx {
        let idx = self.db.type_refs.alloc(ty);
        self.source_map.type_refs.insert(idx, range);
        idx
    }

    /// Lowers a type that the grammar requires inside `around`.
    pub(crate) fn required_type(&mut self, ty: Option<ast::Type>, around: TextRange) -> TypeRefIdx {
        match ty {
            Some(ty) => self.type_ref(&ty),
            None => self.alloc_type(TypeRef::Missing, TextRange::empty(around.end())),
        }
    }

    pub(crate) fn type_ref(&mut self, ty: &ast::Type) -> TypeRefIdx {
        let range = ty.range();
        let lowered = match ty {
            ast::Type::ParenType(it) => return recurse(|| self.required_type(it.ty(), range)),
            ast::Type::PathType(it) => self.path_type(it),
            ast::Type::TupleType(it) => Some(TypeRef::Tuple(self.type_refs(it.elements()))),
            ast::Type::FnType(it) => {
                let params = self.type_refs(it.params());
                let ret = recurse(|| self.return_type(it.return_type()));
                Some(TypeRef::Function {
                    params,
                    ret: ret.unwrap_or_else(|| self.unit_type(range)),
                })
            }
            ast::Type::DynType(it) => it
                .path()
                .and_then(|path| self.trait_ref(&path))
                .map(TypeRef::Dyn),
            ast::Type::InferType(_) if self.infers => Some(TypeRef::Infer),
            ast::Type::InferType(_) => {
                self.report(range, ItemError::InferInSignature);
                None
            }
            _ => None,
        };
        self.alloc_type(lowered.unwrap_or(TypeRef::Missing), range)
    }

    pub(crate) fn return_type(&mut self, ret: Option<ast::ReturnType>) -> Option<TypeRefIdx> {
        ret.map(|ret| self.required_type(ret.ty(), ret.range()))
    }

    pub(crate) fn unit_type(&mut self, range: TextRange) -> TypeRefIdx {
        self.alloc_type(TypeRef::Tuple(Box::default()), range)
    }

    fn type_refs(&mut self, types: impl Iterator<Item = ast::Type>) -> Box<[TypeRefIdx]> {
        types.map(|ty| recurse(|| self.type_ref(&ty))).collect()
    }

    fn path_type(&mut self, ty: &ast::PathType) -> Option<TypeRef> {
        let path = ty.path()?;
        let resolved = self.path(&path, Expected::Type);
        let args = self.type_refs(ty.args());
        let (head, found) = (resolved?.head(), args.len());
        let expected = match head {
            Head::Def(def @ (Definition::Builtin(_) | Definition::Adt(_))) => {
                self.env.program.arity(def)
            }
            Head::Def(def @ Definition::Alias(alias)) => {
                self.check_arity(&path, ty.range(), self.env.program.arity(def), found)?;
                return self.expand(alias, &args, ty.range());
            }
            Head::Def(_) | Head::SelfType => 0,
        };
        let lowered = self.named_type(head, args, path.range())?;
        self.check_arity(&path, ty.range(), expected, found)?;
        Some(lowered)
    }

    fn check_arity(
        &mut self,
        path: &ast::Path,
        range: TextRange,
        expected: usize,
        found: usize,
    ) -> Option<()> {
        if found == expected {
            return Some(());
        }
        let error = ItemError::TypeArgumentCount {
            name: path.segments().last()?.text().into(),
            expected,
            found,
        };
        self.report(range, error);
        None
    }

    /// The type before the `::` of a path, or before the braces of a literal or a pattern. No
    /// arguments are written there, so it has only those that an alias gives.
    pub(crate) fn qualifier(&mut self, head: Head, range: TextRange) -> TypeRefIdx {
        let lowered = match head {
            Head::Def(def @ Definition::Alias(alias)) => {
                let params = 0..self.env.program.arity(def);
                let holes = Vec::from_iter(params.map(|_| self.alloc_type(TypeRef::Infer, range)));
                self.expand(alias, &holes, range)
            }
            _ => self.named_type(head, Box::default(), range),
        };
        self.alloc_type(lowered.unwrap_or(TypeRef::Missing), range)
    }

    fn named_type(
        &mut self,
        head: Head,
        args: Box<[TypeRefIdx]>,
        range: TextRange,
    ) -> Option<TypeRef> {
        match head {
            Head::SelfType => Some(TypeRef::SelfType),
            Head::Def(Definition::Builtin(ty)) => Some(TypeRef::Builtin { ty, args }),
            Head::Def(Definition::Adt(adt)) => Some(TypeRef::Adt { adt, args }),
            Head::Def(def @ Definition::TypeParam(..)) => Some(TypeRef::Param(
                self.generics.iter().position(|it| it.1 == def)? as u32,
            )),
            Head::Def(_) => self.wrong_kind(range, head, "a type"),
        }
    }

    /// Declares the type parameters of an item, and lowers their bounds. A bound may name a later
    /// parameter, as in `<P: Parser<T>, T>`.
    pub(crate) fn generics(&mut self, owner: ItemId, item: &SyntaxNode) -> Box<[TypeParam]> {
        let params: Vec<_> = type_params(item).collect();
        for (param, index) in params.iter().zip(0..) {
            let name = name_of(param);
            if !name.is_empty() && self.generics.iter().any(|it| it.0 == name) {
                let name = name.clone();
                self.report(param.range(), ItemError::DuplicateTypeParam { name });
            }
            (self.generics).push((name, Definition::TypeParam(owner, index)));
        }
        let lower = |param: &ast::TypeParam| TypeParam {
            name: name_of(param),
            bounds: self.bounds(param.bounds()),
        };
        params.iter().map(lower).collect()
    }

    /// Brings the type parameters of a method's `impl` or trait into scope. They are read from the
    /// tree, since the signatures of the module may not be finished.
    pub(crate) fn enter_owner(&mut self, owner: Owner, root: &SyntaxNode) {
        self.owner = owner;
        let Some(item) = owner.item() else { return };
        let _read = memo::read(|| Read::ItemCode(item));
        let node = self.env.program.site(item).node.to_node(root);
        self.enter_generics(item, type_params(&node).map(|it| name_of(&it)));
    }

    /// Brings an item's type parameters into scope, after those that are there.
    pub(crate) fn enter_generics(&mut self, owner: ItemId, names: impl Iterator<Item = SmolStr>) {
        self.generics.extend(
            names
                .zip(0..)
                .map(|(name, index)| (name, Definition::TypeParam(owner, index))),
        );
    }
}

/// The type parameters of any item that may have them.
pub(crate) fn type_params(item: &SyntaxNode) -> impl Iterator<Item = ast::TypeParam> + use<> {
    let list = item.first_child_by_kind(&|kind| kind == SyntaxKind::TypeParamList);
    list.into_iter()
        .flat_map(|list| list.children())
        .filter_map(ast::TypeParam::cast)
}

fn name_of(param: &ast::TypeParam) -> SmolStr {
    param.name().map(|it| it.text().into()).unwrap_or_default()
}
