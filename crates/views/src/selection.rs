//! Picking a part of a large view: a function or some lines, down to a depth, without trivia.

use std::str::FromStr;

use diagnostics::{SourceFile, TextRange, TextSize};
use syntax::{SyntaxKind, SyntaxNode};

/// What a user asks to see. By default, everything.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Filter {
    /// As `area` or `Circle::area`.
    pub function: Option<String>,
    pub lines: Option<LineRange>,
    pub depth: Option<usize>,
    pub hides_trivia: bool,
}

/// A [`Filter`] that has been applied to a text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Selection {
    pub focus: Option<TextRange>,
    /// How many levels are shown below the outermost.
    pub depth: Option<usize>,
    pub hides_trivia: bool,
}

/// Lines counted from 1, with both ends included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LineRange {
    first: usize,
    last: usize,
}

impl Filter {
    /// `within` is a part of the text that has been picked in another way. The error is a message for
    /// the user.
    pub fn select(
        &self,
        root: &SyntaxNode,
        within: Option<TextRange>,
    ) -> Result<Selection, String> {
        let function = self.function.as_ref().map(|name| find_function(root, name));
        let lines = self.lines.map(|lines| lines.range_in(&root.to_string()));
        let mut focus = within;
        for range in function.into_iter().chain(lines) {
            let range = range?;
            let common = focus.map_or(Some(range), |focus| focus.intersect(range));
            focus = Some(common.ok_or("those lines are outside the function")?);
        }
        Ok(Selection {
            focus,
            depth: self.depth,
            hides_trivia: self.hides_trivia,
        })
    }
}

impl Selection {
    /// Whether something that begins at this offset is in focus.
    pub(crate) fn has_start(self, start: TextSize) -> bool {
        self.focus
            .is_none_or(|focus| focus.contains_inclusive(start))
    }

    /// Whether a part of a range is in focus.
    pub(crate) fn touches(self, range: TextRange) -> bool {
        let is_touched = |focus: TextRange| match focus.intersect(range) {
            Some(common) => !common.is_empty() || range.is_empty(),
            None => false,
        };
        self.focus.is_none_or(is_touched)
    }

    pub(crate) fn has_depth(self, depth: usize) -> bool {
        self.depth.is_none_or(|max| depth <= max)
    }

    pub(crate) fn has_kind(self, kind: SyntaxKind) -> bool {
        !(self.hides_trivia && kind.is_trivia())
    }
}

impl LineRange {
    fn range_in(self, text: &str) -> Result<TextRange, String> {
        let file = SourceFile::new("", text);
        let count = file.position(TextSize::of(text)).line;
        if self.first > count {
            return Err(format!(
                "there is no line {}; the last is {count}",
                self.first
            ));
        }
        Ok(file
            .line_range(self.first)
            .cover(file.line_range(self.last.min(count))))
    }
}

/// Reads `7`, `3-9` or `3-`. The error is a message for the user.
impl FromStr for LineRange {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        let last = if last.is_empty() {
            Ok(usize::MAX)
        } else {
            last.parse()
        };
        match (first.parse(), last) {
            (Ok(first @ 1..), Ok(last)) if first <= last => Ok(Self { first, last }),
            _ => Err("write a line as `7`, or lines as `3-9` or `3-`".to_owned()),
        }
    }
}

/// Looks in the syntax alone, so that it works on broken code too.
fn find_function(root: &SyntaxNode, wanted: &str) -> Result<TextRange, String> {
    let named = |function: ast::FnDef| Some((full_name(&function)?, function.range()));
    let all = Vec::from_iter(
        root.descendants()
            .filter_map(ast::FnDef::cast)
            .filter_map(named),
    );
    let listed = |functions: &[&(String, TextRange)]| {
        observation::first_few(functions.iter().map(|it| format!("`{}`", it.0)), ", ")
    };
    if let Some((_, range)) = all.iter().find(|it| it.0 == wanted) {
        return Ok(*range);
    }
    let methods = Vec::from_iter(
        all.iter()
            .filter(|it| it.0.rsplit("::").next() == Some(wanted)),
    );
    match methods[..] {
        [(_, range)] => Ok(*range),
        [] if all.is_empty() => Err(format!("there is no function `{wanted}`, nor any other")),
        [] => {
            let names = listed(&Vec::from_iter(&all));
            Err(format!(
                "there is no function `{wanted}`; there are {names}"
            ))
        }
        _ => Err(format!("`{wanted}` could be {}", listed(&methods))),
    }
}

/// A function's name, after that of its type or trait if it has one.
fn full_name(function: &ast::FnDef) -> Option<String> {
    let name = function.name()?;
    let owner = match function
        .syntax()
        .ancestors()
        .skip(1)
        .find_map(ast::Stmt::cast)
    {
        Some(ast::Stmt::TraitDef(it)) => it.name(),
        Some(ast::Stmt::ImplDef(it)) if let Some(ast::Type::PathType(ty)) = it.self_type() => {
            ty.path().and_then(|path| path.segments().last())
        }
        _ => None,
    };
    Some(match owner {
        Some(owner) => format!("{}::{}", owner.text(), name.text()),
        None => name.text().to_owned(),
    })
}
