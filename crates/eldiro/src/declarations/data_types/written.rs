//! The texts that the host has given to `declare_types`.
//!
//! Each type is copied into the host's module, which may use the library's unchecked internals. So it
//! may have no hidden names, and the defaults of its fields may declare nothing.

use diagnostics::{FileId, Report, SourceFile, Span, TextRange, TextSize};
use syntax::SyntaxKind;

use crate::declarations::text::doc_comment;
use crate::declarations::{Fault, is_name};
use crate::serde_bridge::declare::Written;

#[derive(Clone, Default)]
pub(super) struct WrittenTypes {
    sources: Vec<SourceFile>,
    /// The start of the host's module.
    text: String,
    excerpts: Vec<Excerpt>,
    names: Written,
    syntax_errors: Option<Report>,
}

/// A type's range in the host's module, and where it starts in one of the sources.
#[derive(Clone)]
struct Excerpt {
    range: TextRange,
    source: usize,
    start: TextSize,
}

impl WrittenTypes {
    pub(super) fn add(&mut self, text: &str) -> Result<(), Fault> {
        let name = match self.sources.len() {
            0 => "<declare_types>".to_owned(),
            earlier => format!("<declare_types {}>", earlier + 1),
        };
        self.sources.push(SourceFile::new(&name, text));
        let parse = parser::parse(text);
        let errors = parse.diagnostics(FileId::default());
        if !errors.is_empty() {
            (self.syntax_errors).get_or_insert_with(|| Report::new(errors, |_| (&name, text)));
            return Ok(());
        }
        let root = parse.syntax();
        let mut tokens = syntax::tokens(&root);
        if let Some(name) = tokens.find(|it| it.kind() == SyntaxKind::Ident && !is_name(it.text()))
        {
            let fault = format!("the declared types may not use the name `{}`", name.text());
            return Err(self.fault_at(name.text_range(), &fault));
        }
        let mut stmts = root.children().filter_map(ast::Stmt::cast);
        stmts.try_for_each(|stmt| self.add_type(text, &stmt))
    }

    pub(super) fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn names(&self) -> &Written {
        &self.names
    }

    /// Those of the first text that does not parse.
    pub(super) fn syntax_errors(&self) -> Option<&Report> {
        self.syntax_errors.as_ref()
    }

    pub(super) fn relocate(&self, report: &Report) -> Report {
        // The sources are numbered from the top, where no file of a program is.
        let move_span = |span: &mut Span| {
            let mut excerpts = self.excerpts.iter();
            if report.file(span.file).text().starts_with(&self.text)
                && let Some(excerpt) = excerpts.find(|it| it.range.contains_range(span.range))
            {
                span.file = FileId(u32::MAX - excerpt.source as u32);
                span.range = span.range - excerpt.range.start() + excerpt.start;
            }
        };
        let mut diagnostics = report.diagnostics().to_vec();
        for diagnostic in &mut diagnostics {
            let edits = diagnostic.fix.iter_mut().flat_map(|fix| &mut fix.edits);
            let labels = diagnostic
                .secondary
                .iter_mut()
                .chain([&mut diagnostic.primary]);
            let spans = labels
                .map(|it| &mut it.span)
                .chain(edits.map(|it| &mut it.span));
            spans.for_each(move_span);
        }
        Report::new(diagnostics, |id| {
            let source = self.sources.get((u32::MAX - id.0) as usize);
            let file = source.unwrap_or_else(|| report.file(id));
            (file.name(), file.text())
        })
    }

    fn add_type(&mut self, text: &str, stmt: &ast::Stmt) -> Result<(), Fault> {
        let (is_public, docs, name, generics) = match stmt {
            ast::Stmt::StructDef(it) if it.has_braces() => {
                (it.is_pub(), it.docs(), it.name(), it.type_params().count())
            }
            ast::Stmt::EnumDef(it) => (it.is_pub(), it.docs(), it.name(), it.type_params().count()),
            _ => return Err(self.fault_at(stmt.range(), "only structs and enums can be declared")),
        };
        let mut inner = stmt
            .syntax()
            .descendants()
            .skip(1)
            .filter_map(ast::Stmt::cast);
        if let Some(item) =
            inner.find(|it| !matches!(it, ast::Stmt::VariableDef(_) | ast::Stmt::Expr(_)))
        {
            let fault = "the default of a declared field may not hold an item";
            return Err(self.fault_at(item.range(), fault));
        }
        self.names
            .extend(name.map(|name| (name.text().to_owned(), generics)));
        if !self.text.is_empty() {
            self.text.push('\n');
        }
        (self.text).extend(doc_comment(&docs.unwrap_or_default()).map(|line| line + "\n"));
        if !is_public {
            self.text += "pub ";
        }
        self.excerpts.push(Excerpt {
            range: TextRange::at(TextSize::of(&self.text), stmt.range().len()),
            source: self.sources.len() - 1,
            start: stmt.range().start(),
        });
        self.text.extend([&text[stmt.range()], "\n"]);
        Ok(())
    }

    /// Adds the place in the latest text, unless that has only one line.
    fn fault_at(&self, range: TextRange, fault: &str) -> Fault {
        match self.sources.last() {
            Some(source) if source.text().lines().nth(1).is_some() => {
                format!("{}: {fault}", source.location(range.start()))
            }
            _ => fault.to_owned(),
        }
    }
}
