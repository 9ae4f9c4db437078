//! The formatter: rewrites a program's text in the one style.
//!
//! It is a *pretty printer* in the manner of Wadler, "A Prettier Printer" (2003). A walk over the
//! concrete syntax tree builds a *document*, which says where lines may break. A general printer
//! then decides where they do. `doc` explains that, `node`, `list` and `chain` hold the layout of
//! each construct, and `tokens` carries the comments along.
//!
//! ```text
//! let xs=[1,2,];print( xs )      becomes      let xs = [1, 2]
//!                                             print(xs)
//! ```
//!
//! It writes every token and comment in order, and changes only whitespace, commas and semicolons.
//! A line break can end a statement in this grammar, so the formatter makes one only where the
//! grammar ignores it, or where the source already had one after a comment. It is *idempotent*:
//! formatting twice gives what formatting once gives. It knows no names and no types. This crate is
//! internal to Eldiro.

#![forbid(unsafe_code)]

mod chain;
mod doc;
mod list;
mod node;
mod tokens;

use diagnostics::{Diagnostic, FileId};
pub use parser::Dialect;

/// Formats a whole file, or returns its syntax errors, whose spans are in the default [`FileId`].
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    format_as(Dialect::Script, text)
}

/// Like [`format()`], for a text of any dialect.
pub fn format_as(dialect: Dialect, text: &str) -> Result<String, Vec<Diagnostic>> {
    let mut formatted = lay_out(text, &valid_tree(dialect, text)?);
    if formatted == text {
        return Ok(formatted);
    }
    // One pass is not idempotent. Braces that it breaks for width look to the next pass as if the
    // user had broken them, which can change the best layout around them. So passes are repeated up
    // to a fixed point. No pass joins braces again, so that is soon reached.
    for _ in 0..MAX_PASSES {
        let tree = valid_tree(dialect, &formatted);
        debug_assert!(tree.is_ok(), "formatting broke this program:\n{text}");
        let Ok(tree) = tree else {
            return Ok(text.to_owned());
        };
        let again = lay_out(&formatted, &tree);
        if again == formatted {
            break;
        }
        formatted = again;
    }
    Ok(formatted)
}

const MAX_PASSES: usize = 8;

fn valid_tree(dialect: Dialect, text: &str) -> Result<ast::Root, Vec<Diagnostic>> {
    let parse = parser::parse_as(dialect, text);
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
