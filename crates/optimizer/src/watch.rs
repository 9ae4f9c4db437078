//! Tells an observer what the passes do to one function, for `steps optimize`.
//!
//! The function is printed after each pass and compared with how it was before, so no pass has to
//! describe its own changes. A pass adds only what the difference cannot show, which is its reasons:
//!
//! ```text
//! inline    f: inlined, as `square` has 2 statements, within the limit of 24 for an ordinary call
//! inline    f: 2 → 7 statements
//!           - %1 = call square(a%0)
//!           + block '0 {
//!           +   x%2 = a%0
//!           …
//! ```

use diagnostics::Span;
use mir::listing::{Line, Selection};
use mir::print::Printer;
use mir::{FuncId, Function, Program, Site};
use observation::{Observer, Row, Topic, counted};
use rustc_hash::FxHashSet;
use similar::{Algorithm, ChangeTag};

/// So many unchanged lines are shown on each side of a change.
const CONTEXT_LINES: usize = 2;
/// A longer diff is cut short.
const MAX_DIFF_LINES: usize = 1_000;

pub(crate) struct Watcher<'a> {
    observer: Observer,
    program: &'a Program,
    selection: &'a Selection<'a>,
    /// The name of the pass that is running, which is the kind of every row about it.
    pub(crate) pass: &'static str,
    /// The function as the last pass left it, and its number of statements.
    lines: Vec<Line>,
    size: usize,
    /// What has been said by [`Self::explain_once`].
    said: FxHashSet<(Option<Span>, String)>,
}

impl<'a> Watcher<'a> {
    /// There is none unless somebody watches, and has selected the function.
    pub(crate) fn new(
        program: &'a Program,
        selection: &'a Selection<'a>,
        id: FuncId,
        function: &Function,
    ) -> Option<Self> {
        let observer = Observer::of(Topic::Optimize);
        (observer.is_on() && selection.has_function(id, function)).then(|| Self {
            observer,
            program,
            selection,
            pass: "",
            lines: selection.limit(function, program.lines(function)),
            size: mir::size(&function.body),
            said: FxHashSet::default(),
        })
    }

    pub(crate) fn pass_has_run(&mut self, function: &Function) {
        if !self.observer.is_on() {
            return;
        }
        let lines = self.selection.limit(function, self.program.lines(function));
        let (diff, size) = (diff(&self.lines, &lines), mir::size(&function.body));
        if !diff.is_empty() {
            let text = match self.size {
                before if before == size => {
                    format!("{}: {}", function.name, counted(size, "statement"))
                }
                before => format!(
                    "{}: {before} → {}",
                    function.name,
                    counted(size, "statement")
                ),
            };
            let span = self.span(function, Site::ENTRY);
            (self.observer).record(|| Row::new(self.pass, text).with_span(span).with_detail(diff));
        }
        (self.lines, self.size) = (lines, size);
    }

    /// Gives the reason for a decision about the statement at a site.
    pub(crate) fn explain(
        &self,
        function: &Function,
        site: Site,
        text: impl FnOnce(&Printer<'_>) -> String,
    ) {
        let is_in_focus = || self.selection.has_site(function, site);
        self.observer.only_if(is_in_focus).record(|| {
            let text = text(&Printer::new(self.program, function));
            let text = format!("{}: {text}", function.name);
            Row::new(self.pass, text).with_span(self.span(function, site))
        });
    }

    /// For a decision that is made again each time that its pass runs.
    pub(crate) fn explain_once(&mut self, function: &Function, site: Site, text: String) {
        if self.said.insert((self.span(function, site), text.clone())) {
            self.explain(function, site, |_| text);
        }
    }

    fn span(&self, function: &Function, site: Site) -> Option<Span> {
        self.selection.source(function, site)?.span
    }
}

/// [Lowers](mir::generator::lower) the generators, and shows that like the work of a pass.
pub(crate) fn lower_generators(
    program: &mut Program,
    first_new: usize,
    selection: Option<&Selection<'_>>,
) {
    let Some(selection) = selection.filter(|_| observation::is_observing()) else {
        return mir::generator::lower(program, first_new);
    };
    let before = program.functions[first_new..].to_vec();
    mir::generator::lower(program, first_new);
    for (function, id) in before.iter().zip((first_new as u32..).map(FuncId)) {
        if let Some(mut watcher) = Watcher::new(program, selection, id, function) {
            watcher.pass = "generators";
            watcher.pass_has_run(&program[id]);
        }
    }
}

/// A unified diff with no line numbers. A line that has only moved in or out of a block is unchanged.
fn diff(before: &[Line], after: &[Line]) -> Vec<String> {
    let [old, new] = [before, after].map(|it| Vec::from_iter(it.iter().map(|line| &*line.text)));
    let changes = similar::capture_diff_slices(Algorithm::Myers, &old, &new);
    let mut diff = Vec::new();
    for hunk in similar::group_diff_ops(changes, CONTEXT_LINES) {
        if !diff.is_empty() {
            diff.push("  …".to_owned());
        }
        for change in hunk.iter().flat_map(|op| op.iter_changes(&old, &new)) {
            let (sign, line) = match change.tag() {
                ChangeTag::Delete => ('-', change.old_index().map(|at| &before[at])),
                ChangeTag::Insert => ('+', change.new_index().map(|at| &after[at])),
                ChangeTag::Equal => (' ', change.new_index().map(|at| &after[at])),
            };
            diff.extend(line.map(|it| format!("{sign} {}{}", "  ".repeat(it.depth), it.text)));
        }
    }
    if diff.len() > MAX_DIFF_LINES {
        let rest = diff.split_off(MAX_DIFF_LINES).len();
        diff.push(format!("  … and {rest} more lines; `--lines` picks a part"));
    }
    diff
}
