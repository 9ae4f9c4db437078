//! Turns the frames of a sample into the calls that the source would have made.
//!
//! A frame stands for all the calls that were inlined at its site. Of the library only the function that
//! the program has called is kept, as its helpers would tell the reader nothing:
//!
//! ```text
//! frames   main.eld:9 [sort_by, _merge, closure]
//! calls    main.eld:9, List::sort_by, closure
//! ```

use std::collections::HashMap;
use std::sync::Arc;

use diagnostics::{FileId, SourceFile, Span, TextRange};
use hir::{BodyId, Definition, Expr, ModuleId};
use mir::{Program, SiteData};
use runtime::profile::{Location, Recording, Stack, Tier};

use super::{Profile, ProfiledCall, ProfiledFunction, ProfiledLine, ProfiledStack};

/// No report has room for more of a line than this.
const MAX_LINE_CHARS: usize = 200;

pub(super) struct Sources<'a> {
    hir: &'a hir::Program,
    program_of: &'a dyn Fn(Tier) -> &'a Program,
    files: HashMap<FileId, File>,
    /// Outermost first.
    calls: HashMap<Location, Vec<ProfiledCall>>,
}

struct File {
    source: SourceFile,
    /// Each from its name to its end.
    functions: Vec<TextRange>,
    closures: Vec<TextRange>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(hir: &'a hir::Program, program_of: &'a dyn Fn(Tier) -> &'a Program) -> Self {
        Self {
            hir,
            program_of,
            files: HashMap::new(),
            calls: HashMap::new(),
        }
    }

    pub(super) fn profile(mut self, recording: Recording) -> Profile {
        let stacks = recording.stacks.iter().map(|(stack, time)| ProfiledStack {
            calls: self.stack(stack),
            running: time.running,
            collecting: time.collecting,
        });
        Profile {
            stacks: stacks.collect(),
            compiling: recording.compiling,
            sample_count: recording.sample_count,
        }
    }

    fn stack(&mut self, stack: &Stack) -> Vec<ProfiledCall> {
        let mut calls = Vec::new();
        for &location in &stack.frames {
            calls.extend_from_slice(self.calls_at(location));
        }
        if let Some((native, caller)) = stack.native.zip(stack.frames.last()) {
            calls.extend(library_call(&(self.program_of)(caller.tier)[native].name));
        }
        calls.dedup_by(|callee, caller| callee.line.is_none() && caller.line.is_none());
        calls
    }

    fn calls_at(&mut self, location: Location) -> &[ProfiledCall] {
        if !self.calls.contains_key(&location) {
            let sites = (self.program_of)(location.tier)[location.function].trace(location.site);
            let mut calls = Vec::from_iter(sites.filter_map(|site| self.call(site)));
            calls.reverse();
            self.calls.insert(location, calls);
        }
        &self.calls[&location]
    }

    /// Code that is generated for a type counts for its caller.
    fn call(&mut self, site: &SiteData) -> Option<ProfiledCall> {
        let (hir, Span { file, range }) = (self.hir, site.span?);
        if hir.is_library(file) {
            return library_call(&site.function);
        }
        let file = (self.files.entry(file)).or_insert_with(|| File::new(hir, file));
        let function = ProfiledFunction {
            name: site.function.to_string(),
            place: Some(file.definition(&site.function, range)),
        };
        Some(ProfiledCall {
            function: Arc::new(function),
            line: Some(Arc::new(file.line(range))),
        })
    }
}

/// No program calls a name that starts with `_`. It is how the compiler does the program's own work.
fn library_call(name: &str) -> Option<ProfiledCall> {
    let is_hidden = name.split("::").any(|part| part.starts_with('_'));
    (!is_hidden).then(|| ProfiledCall {
        function: Arc::new(ProfiledFunction {
            name: name.to_owned(),
            place: None,
        }),
        line: None,
    })
}

impl File {
    fn new(hir: &hir::Program, file: FileId) -> Self {
        let (mut functions, mut closures) = (Vec::new(), Vec::new());
        for body in hir.bodies(ModuleId::of_file(file)) {
            if let BodyId::Function(id) = body {
                let name = hir.span(Definition::Function(id)).range;
                functions.push(name.cover(hir.body_range(body)));
            }
            let exprs = hir.body(body).db.exprs.iter();
            let found = exprs.filter(|(_, expr)| matches!(expr, Expr::Closure(_)));
            closures.extend(found.map(|(closure, _)| hir.source_map(body).expr(closure)));
        }
        Self {
            source: SourceFile::new(hir.file_name(file), hir.file_text(file)),
            functions,
            closures,
        }
    }

    /// Where the function starts that has this name and this code. Names alone would not keep apart two
    /// closures, which may even share a line, or the methods of two `impl`s.
    fn definition(&self, function: &str, code: TextRange) -> String {
        let innermost = |ranges: &[TextRange]| {
            let around = ranges.iter().filter(|it| it.contains_range(code));
            around.map(|it| it.start()).max()
        };
        let is_closure = function.rsplit("::").next() == Some("closure");
        let (source, name) = (&self.source, self.source.name());
        match (innermost(&self.closures), innermost(&self.functions)) {
            (Some(start), _) if is_closure => source.location(start),
            (_, Some(start)) => format!("{name}:{}", source.position(start).line),
            _ => name.to_owned(),
        }
    }

    fn line(&self, code: TextRange) -> ProfiledLine {
        let number = self.source.position(code.start()).line;
        let text = self.source.text()[self.source.line_range(number)].trim();
        ProfiledLine {
            file: self.source.name().to_owned(),
            number,
            text: text.chars().take(MAX_LINE_CHARS).collect(),
        }
    }
}
