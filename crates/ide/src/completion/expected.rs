//! The type that a place asks for, so that what has it can be offered first.

use hir::{Definition, ModuleId};
use syntax::SyntaxKind::*;
use syntax::{SyntaxNode, SyntaxToken};
use types::{Db, Resolution, Ty};

use crate::{locate, parameters, symbol};

/// The type of the value that is to follow `previous`, where the code before it tells.
pub(super) fn after(db: Db<'_>, module: ModuleId, previous: &SyntaxToken) -> Option<Ty> {
    let (parent, end) = (previous.parent()?, previous.text_range().end());
    let type_of = |node: SyntaxNode| {
        let (body, expr) = locate::lowered(db, module, &ast::Expr::cast(node)?)?;
        Some(db.body(body).expr(expr).clone())
    };
    let type_of_name = |name: SyntaxToken| {
        let symbol = symbol::symbol_at(db, module, name.text_range().start())?;
        value_of(db, symbol.def)
    };
    let ty = match (previous.kind(), parent.kind()) {
        (LParen | Comma, ArgList) => {
            let before = parent
                .children_with_tokens()
                .take_while(|it| it.text_range().end() <= end);
            let index = before.filter(|it| it.kind() == Comma).count();
            let call = parent.parent()?;
            match call.kind() {
                MethodCallExpr => method_param(db, module, call, index)?,
                _ => type_of(call.first_child()?)?.as_fn()?.0.get(index)?.clone(),
            }
        }
        (Equals, VariableDef) => type_of_name(ast::VariableDef::cast(parent)?.name()?)?,
        (Colon, FieldInit) => type_of_name(ast::FieldInit::cast(parent)?.name()?)?,
        (Colon, NamedArg) => type_of_name(ast::NamedArg::cast(parent)?.name()?)?,
        (Equals, Param | FieldDef) => type_of_name(parent.first_token()?)?,
        (AmpAmp | PipePipe, InfixExpr | LetChain) | (IfKw | WhileKw, _) => Ty::Bool,
        (kind, InfixExpr | AssignExpr) if kind != Ident => type_of(parent.first_child()?)?,
        _ => return None,
    };
    (!ty.has_error()).then_some(ty)
}

fn method_param(db: Db<'_>, module: ModuleId, call: SyntaxNode, index: usize) -> Option<Ty> {
    let (body, expr) = locate::lowered(db, module, &ast::Expr::cast(call)?)?;
    let Resolution::Function(callee) = db.body(body).resolution(expr)? else {
        return None;
    };
    let param = db.signature(callee.function).params().get(index + 1)?;
    Some(param.substitute(&callee.args))
}

/// The type of a variable or a field, or what a function returns.
pub(super) fn value_of(db: Db<'_>, def: Definition) -> Option<Ty> {
    let declared = match def {
        Definition::Local(body, local) => {
            return Some(parameters::type_of_local(db, body, local).clone());
        }
        Definition::Global(id) => return Some(db.global(id)),
        Definition::Field(id) => &db.fields(id.variant)[id.index as usize],
        Definition::Function(id) => db.signature(id).result(),
        _ => return None,
    };
    // Its type parameters are not those of the code at the cursor.
    (!declared.has_params()).then(|| declared.clone())
}
