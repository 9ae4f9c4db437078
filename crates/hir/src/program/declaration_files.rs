//! Which files stand in for a host.

use parser::Dialect;

pub const DECLARATIONS_SUFFIX: &str = ".d.eld";

/// Whether the file of this name and text is a script or a host's declarations.
///
/// A script may have been called `x.d.eld` before that meant anything. It stays a script unless it
/// holds something that no script can, or nothing but public types.
pub fn dialect_of(file_name: &str, text: &str) -> Dialect {
    if !file_name.ends_with(DECLARATIONS_SUFFIX) {
        return Dialect::Script;
    }
    let root = parser::parse_as(Dialect::Declarations, text).syntax();
    let stmts = || root.children().filter_map(ast::Stmt::cast);
    let is_public_type = |stmt| match stmt {
        ast::Stmt::StructDef(it) => it.is_pub(),
        ast::Stmt::EnumDef(it) => it.is_pub(),
        ast::Stmt::TypeAlias(it) => it.is_pub(),
        _ => false,
    };
    match stmts().any(needs_a_host) || stmts().all(is_public_type) {
        true => Dialect::Declarations,
        false => Dialect::Script,
    }
}

fn needs_a_host(stmt: ast::Stmt) -> bool {
    match stmt {
        ast::Stmt::ModDef(_) => true,
        ast::Stmt::FnDef(it) => it.body().is_none(),
        ast::Stmt::StructDef(it) => !it.has_braces(),
        ast::Stmt::VariableDef(it) => it.ty().is_some() && it.value().is_none(),
        ast::Stmt::ImplDef(it) => {
            it.constants().next().is_some() || it.fns().any(|it| it.body().is_none())
        }
        _ => false,
    }
}
