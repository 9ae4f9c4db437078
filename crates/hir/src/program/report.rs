//! Gathering the diagnostics of a module, and finding those that need a view of all of it.
//!
//! Each step of lowering keeps the errors of its own part. No single body can tell that an import
//! or a top-level variable is unused, so those warnings are worked out here from what every body used.

use diagnostics::{Diagnostic, Span};
use rustc_hash::FxHashSet;

use crate::error::{Error, ImportError, ItemError, Mentions, VariableError};
use crate::names::Namespace;
use crate::{BodyId, Definition, GlobalId, ModuleId, ModuleKind, Program, lower, signatures};

/// Looking for a similar name reads every name in scope, so only this many errors of a module do.
const SUGGESTIONS: usize = 50;
/// A file with more bytes than this has more names, so it gets fewer suggestions in proportion.
const SUGGESTION_BYTES: usize = 100_000;

impl Program {
    /// The syntax and name errors and the warnings of one module, in the order of its text.
    pub fn diagnostics(&self, module: ModuleId) -> Vec<Diagnostic> {
        let mut all = self.declarations(module).diagnostics.clone();
        all.extend_from_slice(&self.imports(module).diagnostics);
        all.extend(self.alias_cycles(module));
        all.extend(self.host.diagnostics(module));

        // The steps ran without suggestions, because a budget that they shared would make their
        // results depend on their order. The first few that met an unknown name run again with them.
        let len = self.file_text(module.file()).len().max(SUGGESTION_BYTES);
        let mut budget = (SUGGESTIONS * SUGGESTION_BYTES).div_ceil(len);
        let findings = &self.signatures(module).1;
        if findings.unknown_names > 0 {
            all.extend(signatures::lower(self, module, budget).1.diagnostics);
        } else {
            all.extend_from_slice(&findings.diagnostics);
        }
        let bodies = self.bodies(module);
        for &body in &bodies {
            let findings = self.lowered(body).findings();
            if findings.unknown_names > 0 && budget > 0 {
                all.extend(lower::body(self, body, budget).findings.diagnostics);
                budget = budget.saturating_sub(findings.unknown_names);
            } else {
                all.extend_from_slice(&findings.diagnostics);
            }
        }

        cancellation::check();
        all.retain(|it| !self.holds_syntax_error(it.primary.span));
        all.splice(..0, self.slot(module).syntax_errors.iter().cloned());

        // In broken code the use of a name may be the very thing that is broken.
        if all.iter().any(Diagnostic::is_error) {
            all.retain(Diagnostic::is_error);
        } else {
            all.extend(self.unused_imports(module, &bodies));
            all.extend(self.unused_globals(module, &bodies));
            all.extend(self.uncalled_main(module, &bodies));
        }
        all.sort_by_key(|diagnostic| diagnostic.primary.span.range.start());
        all
    }

    fn unused_imports(&self, module: ModuleId, bodies: &[BodyId]) -> Vec<Diagnostic> {
        let imports = self.imports(module);
        let mut warnings = imports.if_unused.clone();
        let findings = bodies
            .iter()
            .map(|&body| self.lowered(body).findings())
            .chain([&self.signatures(module).1]);
        for &used in findings
            .flat_map(|it| &it.used_imports)
            .chain(&imports.used)
        {
            warnings[used as usize] = None;
        }
        warnings.into_iter().flatten().collect()
    }

    fn unused_globals(&self, module: ModuleId, bodies: &[BodyId]) -> Vec<Diagnostic> {
        // A host may read any top-level variable.
        if self.kind(module) != ModuleKind::File || self.has_host() {
            return Vec::new();
        }
        let globals = &self.declarations(module).globals;
        let mut unused: Vec<_> = globals.iter().map(|it| Some(&it.site)).collect();
        for used in bodies.iter().flat_map(|&body| &self.body(body).globals) {
            if used.module == module {
                unused[used.index as usize] = None;
            }
        }
        let unused = unused
            .into_iter()
            .flatten()
            .filter(|site| !site.public && !site.name.starts_with('_'));
        let root = self.syntax(module);
        let mut mentions = Mentions::default();
        unused
            .map(|site| {
                VariableError::unused_variable(
                    &root,
                    site.name.clone(),
                    site.name_range,
                    false,
                    &mut mentions,
                )
                .into_diagnostic(Span::new(module.file(), site.name_range))
            })
            .collect()
    }

    /// Warns of a file that defines `main` and does nothing, as if `main` would be called for it.
    fn uncalled_main(&self, module: ModuleId, bodies: &[BodyId]) -> Option<Diagnostic> {
        let declarations = self.declarations(module);
        let binding = declarations.member(Namespace::Value, "main")?;
        let def @ Definition::Function(main) = binding.def()? else {
            return None;
        };
        let is_called = |&body| self.body(body).functions.contains(&main);
        let is_idle = self.kind(module) == ModuleKind::File && !declarations.has_effects;
        (is_idle && !binding.public && !bodies.iter().any(is_called))
            .then(|| ItemError::UncalledMain.into_diagnostic(self.span(def)))
    }

    /// In a cycle of imports no script is checked first, so a `pub let` must write its type.
    pub(super) fn untyped_exports_in_cycle(&self, module: ModuleId) -> Vec<Diagnostic> {
        let globals = self[module].items.globals.iter().enumerate();
        let mut untyped = globals
            .filter(|(_, it)| it.public && it.ty.is_none())
            .peekable();
        if untyped.peek().is_none() || !self.imports_itself(module) {
            return Vec::new();
        }
        let error = |(index, global): (usize, &crate::Global)| {
            let span = self.span(Definition::Global(GlobalId::new(module, index)));
            ImportError::UntypedExportInCycle {
                name: global.name.clone(),
            }
            .into_diagnostic(span)
        };
        untyped.map(error).collect()
    }

    fn imports_itself(&self, module: ModuleId) -> bool {
        let mut seen = FxHashSet::default();
        let mut stack = vec![module];
        while let Some(next) = stack.pop() {
            stack.extend(
                self.imports(next)
                    .modules
                    .iter()
                    .filter(|&&it| seen.insert(it)),
            );
        }
        seen.contains(&module)
    }
}
