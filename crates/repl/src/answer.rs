//! What is printed after an input has run: its definitions and its value.

use engine::{Quotes, Stop, Unit};
use hir::{AdtKind, Definition, GlobalId};
use types::Db;
use views::{Line, Paint, highlight, wrap};

use crate::Repl;
use crate::names::defined_in;
use crate::waiting::Waiting;

/// The most of a value that is shown unasked: bytes, and lines on a terminal.
const MAX_VALUE_LEN: usize = 10_000;
const MAX_VALUE_LINES: usize = 24;

/// As much of a value's text as is shown unasked.
struct Excerpt {
    start: String,
    is_cut: bool,
    /// Of the whole text.
    char_count: usize,
}

impl Repl {
    pub(crate) fn answer(&mut self, unit: &Unit) -> Result<Vec<Line>, Stop> {
        let mut lines = Vec::new();
        if !self.config.is_quiet {
            for def in defined_in(self.session.db(), unit.module()) {
                lines.extend(self.echo(def)?);
            }
        }
        if let Some(it) = unit.value(self.session.db()) {
            let text = self.excerpt(it)?;
            let ty = typed(Line::default(), self.type_of(unit));
            lines.extend(self.value(Line::default(), &text, ty, "it"));
        }
        Ok(lines)
    }

    /// The type of an input's value. A function that is only named keeps its type parameters.
    pub(crate) fn type_of(&self, unit: &Unit) -> String {
        let db = self.session.db();
        match (unit.named_function(db), unit.value(db)) {
            (Some(named), _) => db.display_scheme(named.function),
            (None, Some(it)) => db.display_global(it),
            (None, None) => "()".to_owned(),
        }
    }

    /// A definition on one line, which may be long.
    pub(crate) fn summary(&mut self, def: Definition) -> Result<Line, Stop> {
        let mut line = header(self.session.db(), &self.waiting, def);
        if let Definition::Global(id) = def {
            line = line.then(highlight(&self.excerpt(id)?.start));
        }
        Ok(line)
    }

    fn echo(&mut self, def: Definition) -> Result<Vec<Line>, Stop> {
        let header = header(self.session.db(), &self.waiting, def);
        let Definition::Global(id) = def else {
            return Ok(vec![header]);
        };
        let text = self.excerpt(id)?;
        Ok(self.value(
            header,
            &text,
            Line::default(),
            self.session.db().hir.name(def),
        ))
    }

    fn excerpt(&mut self, variable: GlobalId) -> Result<Excerpt, Stop> {
        let text = self.session.text_of(variable, Quotes::Literal)?;
        Ok(Excerpt {
            start: text[..text.floor_char_boundary(MAX_VALUE_LEN)].to_owned(),
            is_cut: text.len() > MAX_VALUE_LEN,
            char_count: text.chars().count(),
        })
    }

    fn value(&self, start: Line, text: &Excerpt, end: Line, name: &str) -> Vec<Line> {
        let mut is_cut = text.is_cut;
        let mut lines = wrap(
            start,
            &text.start,
            self.console.width().unwrap_or(usize::MAX),
        );

        if let Some(width) = self.console.width() {
            // A long string is one line that the terminal wraps over many rows.
            let mut rows_left = MAX_VALUE_LINES;
            let all = std::mem::take(&mut lines);
            for line in all {
                let rows = line.width().div_ceil(width).max(1);
                if rows > rows_left {
                    is_cut = true;
                    lines.extend(
                        (rows_left > 0).then(|| line.cut_to((rows_left * width).saturating_sub(1))),
                    );
                    break;
                }
                rows_left -= rows;
                lines.push(line);
            }
        }

        let last = lines.pop().unwrap_or_default();
        if is_cut {
            let count = text.char_count;
            let note = format!("({count} characters; `print({name})` shows all)");
            lines.push(last.with(Paint::Faint, "…"));
            lines.push(Line::new(Paint::Faint, note).then(end));
        } else {
            lines.push(last.then(end));
        }
        lines
    }
}

/// `a: Int = `, `twice: fn(Int) -> Int` or `struct Point`.
fn header(db: Db<'_>, waiting: &Waiting, def: Definition) -> Line {
    let name = db.hir.name(def);
    let keyword = match def {
        Definition::Global(id) => {
            // Once a variable has stopped waiting, the defaults are part of its type.
            let ty = match waiting.contains(db, def) {
                true => db.display_global(id),
                false => db.display(&db.global(id), &[]),
            };
            return typed(Line::plain(name.to_owned()), ty).with(Paint::Faint, " = ");
        }
        Definition::Function(id) => {
            return typed(Line::plain(db.full_name(id)), db.display_scheme(id));
        }
        Definition::Adt(id) if db.hir[id].kind == AdtKind::Enum => "enum",
        Definition::Adt(_) => "struct",
        Definition::Alias(_) => "type",
        Definition::Trait(_) => "trait",
        _ => "use",
    };
    highlight(&format!("{keyword} {name}"))
}

/// `line: Type`
pub(crate) fn typed(line: Line, ty: String) -> Line {
    line.with(Paint::Faint, ": ").with(Paint::Type, ty)
}
