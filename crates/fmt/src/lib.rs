//! The formatter: a program's text in, the same program in the one style out.
//!
//! It writes every token and comment in order, and changes only blanks, commas and semicolons.
//! Line breaks mean something in this grammar, so it makes one only where the grammar ignores it,
//! or where the source already had one after a comment. Formatting twice gives what formatting
//! once gives. It knows no names and no types. This crate is internal to Eldiro.

#![forbid(unsafe_code)]

mod chain;
mod list;
mod node;
mod piece;
mod tokens;

use diagnostics::{Diagnostic, FileId};

/// Formats a whole file, or returns its syntax errors, whose spans are in the default [`FileId`].
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let mut formatted = lay_out(text, &sound_tree(text)?);
    if formatted == text {
        return Ok(formatted);
    }
    // Braces that a pass breaks for width are broken for good in the next, which can change the
    // best layout around them. No pass joins braces again, so the text soon settles.
    for _ in 0..MAX_PASSES {
        let tree = sound_tree(&formatted);
        debug_assert!(tree.is_ok(), "formatting broke this program:\n{text}");
        let Ok(tree) = tree else {
            return Ok(text.to_owned());
        };
        let again = lay_out(&formatted, &tree);
        if std::mem::replace(&mut formatted, again) == formatted {
            break;
        }
    }
    Ok(formatted)
}

const MAX_PASSES: usize = 8;

fn sound_tree(text: &str) -> Result<ast::Root, Vec<Diagnostic>> {
    let parse = parser::parse(text);
    let root = ast::Root::cast(parse.syntax()).expect("a parse is a `Root`");
    let mut errors = parse.diagnostics(FileId::default());
    errors.extend(ast::validate(&root, FileId::default()));
    errors.sort_by_key(|error| error.primary.span.range.start());
    if errors.is_empty() {
        Ok(root)
    } else {
        Err(errors)
    }
}

fn lay_out(text: &str, root: &ast::Root) -> String {
    let arena = pretty::Arena::new();
    let file = tokens::Formatter::new(text, &arena).file(root.syntax());
    let first_break = &text[text.find(['\r', '\n']).unwrap_or(text.len())..];
    let line_end = ["\r\n", "\r"]
        .into_iter()
        .find(|it| first_break.starts_with(it));
    let byte_order_mark = if text.starts_with('\u{FEFF}') {
        "\u{FEFF}"
    } else {
        ""
    };
    byte_order_mark.to_owned() + &file.render(line_end.unwrap_or("\n"))
}
