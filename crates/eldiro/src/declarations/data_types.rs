//! The structs and enums that a host declares, whose values are copied as they cross.
//!
//! Their text becomes part of the host's module, which may use the library's unchecked internals.
//! So it may have no hidden names, and the defaults of its fields may declare nothing.

use syntax::SyntaxKind;

use super::is_name;

#[derive(Clone, Default)]
pub(super) struct DataTypes {
    written: String,
}

impl DataTypes {
    pub(super) fn add_text(&mut self, text: &str) -> Result<(), String> {
        let parse = parser::parse(text);
        if let Some(error) = parse.diagnostics(Default::default()).first() {
            return Err(format!(
                "the declared types do not parse: {}",
                error.message
            ));
        }
        let root = parse.syntax();
        let mut tokens = syntax::tokens(&root);
        if let Some(name) = tokens.find(|it| it.kind() == SyntaxKind::Ident && !is_name(it.text()))
        {
            return Err(format!(
                "the declared types may not use the name `{}`",
                name.text()
            ));
        }
        for stmt in root.children().filter_map(ast::Stmt::cast) {
            let is_public = match &stmt {
                ast::Stmt::StructDef(it) if it.has_braces() => it.is_pub(),
                ast::Stmt::EnumDef(it) => it.is_pub(),
                _ => return Err("only structs and enums can be declared".to_owned()),
            };
            let mut inner = stmt
                .syntax()
                .descendants()
                .skip(1)
                .filter_map(ast::Stmt::cast);
            if inner.any(|it| !matches!(it, ast::Stmt::VariableDef(_) | ast::Stmt::Expr(_))) {
                return Err("the default of a declared field may not hold an item".to_owned());
            }
            let visibility = if is_public { "" } else { "pub " };
            self.written += &format!("{visibility}{}\n", &text[stmt.range()]);
        }
        Ok(())
    }

    /// Their declarations, for the host's module.
    pub(super) fn text(&self) -> String {
        self.written.clone()
    }
}
