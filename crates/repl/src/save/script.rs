//! Joins inputs into the text of one file.
//!
//! The inputs stay as they were typed, but for what only a REPL allows:
//!
//! ```text
//! fn rate() { 2 }          fn rate1() { 2 }       an older item gets a name of its own
//! rate() * 21              let it = rate1() * 21  `it` gets a `let` if it is used
//! fn rate() { it }         fn rate() { it }
//! ```

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use diagnostics::{FileId, Span, TextRange, TextSize};
use hir::{AdtKind, BodyId, Definition, Expr, ModuleId, Owner, Program};
use syntax::SyntaxKind;
use types::{Db, Ty};

use crate::complete::is_word;
use crate::names::{defined_in, used_in};

/// Text to put in place of a span.
type Edit = (Span, String);

pub(super) struct Script {
    pub(super) text: String,
    pub(super) new_names: HashMap<Definition, String>,
    /// For each piece that is copied from an input, where it starts there and where in the script.
    pieces: BTreeMap<(FileId, TextSize), TextSize>,
    starts: BTreeMap<TextSize, ModuleId>,
}

impl Script {
    /// Every item that bears one of the `clashes` gets a new name, and such a variant its full path.
    pub(super) fn new(db: Db<'_>, inputs: &[ModuleId], clashes: &HashSet<&str>) -> Self {
        let mut script = Self {
            text: String::new(),
            new_names: new_names(db, inputs, clashes),
            pieces: BTreeMap::new(),
            starts: BTreeMap::new(),
        };
        let uses = inputs.iter().flat_map(|&input| used_in(db, input));
        let used: HashSet<_> = uses.map(|it| it.def).collect();
        let mut imports = HashSet::new();
        for &input in inputs {
            let text = db.hir.file_text(input.file()).trim();
            let is_import = text.starts_with("use ") && !text.contains(['\n', ';']);
            let mut edits = script.renames(db, input, clashes);
            // The same words import something else once a name in them has been defined again.
            let imported = Vec::from_iter(db.hir.references(input).map(|it| it.def));
            if is_import && !imports.insert((text, imported)) {
                continue;
            }
            edits.extend(script.repeated_fixities(db.hir, input));
            edits.extend(bind_it(db.hir, input, &used));
            edits.sort_by_key(|(span, _)| (span.range.start(), span.range.end()));
            edits.dedup_by_key(|(span, _)| *span);
            script.append(db.hir, input, &edits);
        }
        script
    }

    /// Where a span of an input ends in the script. An edit may change a name's start, but the
    /// text that follows the name is always copied.
    pub(super) fn end_of(&self, span: Span) -> Option<TextSize> {
        let end = span.range.end();
        let (&(file, start), &start_in_script) =
            self.pieces.range(..=(span.file, end)).next_back()?;
        (file == span.file).then(|| start_in_script + (end - start))
    }

    pub(super) fn input_at(&self, offset: TextSize) -> Option<ModuleId> {
        Some(*self.starts.range(..=offset).next_back()?.1)
    }

    fn append(&mut self, hir: &Program, input: ModuleId, edits: &[Edit]) {
        let file = input.file();
        let original = hir.file_text(file).trim_end();
        let trimmed = original.trim_start_matches('\u{feff}').trim_start();
        let last = (
            Span::new(file, TextRange::empty(TextSize::of(original))),
            "\n".to_owned(),
        );
        let mut copied = TextSize::of(original) - TextSize::of(trimmed);
        self.starts.insert(TextSize::of(&self.text), input);
        for (span, new) in edits.iter().chain([&last]) {
            self.pieces.insert((file, copied), TextSize::of(&self.text));
            self.text
                .extend([&original[TextRange::new(copied, span.range.start())], new]);
            copied = span.range.end();
        }
    }

    fn renames(&self, db: Db<'_>, input: ModuleId, clashes: &HashSet<&str>) -> Vec<Edit> {
        let text = db.hir.file_text(input.file());
        let defs = defined_in(db, input)
            .into_iter()
            .map(|def| (def, db.hir.span(def).range));
        let uses = used_in(db, input).into_iter().map(|it| (it.def, it.range));
        let mut edits = Vec::new();
        // A type that is used as `Self`, or through `as`, does not appear by its name.
        for (def, range) in defs
            .chain(uses)
            .filter(|&(def, range)| text[range] == *db.hir.name(def))
        {
            let name = &text[range];
            let is_qualified = text[..range.start().into()].ends_with("::");
            let new = match def {
                Definition::Variant(id) if db.hir[id.adt].kind != AdtKind::Enum => {
                    self.new_names.get(&Definition::Adt(id.adt)).cloned()
                }
                Definition::Variant(id) if clashes.contains(name) && !is_qualified => {
                    let parent = self.new_names.get(&Definition::Adt(id.adt));
                    Some(format!(
                        "{}::{name}",
                        parent.map_or(&*db.hir[id.adt].name, |it| it)
                    ))
                }
                _ => self.new_names.get(&def).cloned(),
            };
            edits.extend(new.map(|new| (Span::new(input.file(), range), new)));
        }
        edits
    }

    /// `infix 5 g` holds for every function named `g`, so it is repeated for each of their names.
    fn repeated_fixities(&self, hir: &Program, input: ModuleId) -> Vec<Edit> {
        let mut edits = Vec::new();
        for node in hir
            .syntax(input)
            .children()
            .filter(|it| it.kind() == SyntaxKind::FixityDecl)
        {
            let range = syntax::trimmed_range(&node);
            let declaration = &hir.file_text(input.file())[range];
            let (head, name) = declaration.split_at(declaration.trim_end_matches(is_word).len());
            let mut names = BTreeSet::from([name]);
            for (&def, new_name) in &self.new_names {
                if hir.noun(def) == "function" && hir.name(def) == name {
                    names.insert(new_name);
                }
            }
            // The declaration itself follows the function that it names here.
            let named = hir
                .references(input)
                .find(|it| it.range.end() == range.end());
            names.remove(
                named
                    .and_then(|it| self.new_names.get(&it.def))
                    .map_or(name, |it| it),
            );
            let copies = names.iter().map(|name| format!("{head}{name}; ")).collect();
            edits.push((
                Span::new(input.file(), TextRange::empty(range.start())),
                copies,
            ));
        }
        edits
    }
}

/// Where no two items may have one name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Namespace<'a> {
    Values,
    Types,
    MethodsOf(&'a Ty),
    Trait(hir::TraitId),
}

/// In a file an item cannot share its name, even with a variable. The last of them keeps it.
fn new_names(
    db: Db<'_>,
    inputs: &[ModuleId],
    clashes: &HashSet<&str>,
) -> HashMap<Definition, String> {
    let mut defs = Vec::new();
    for def in inputs.iter().flat_map(|&input| defined_in(db, input)) {
        let namespace = match def {
            Definition::Function(id) => match db.hir[id].owner {
                Owner::Module => Namespace::Values,
                Owner::Trait(it) => Namespace::Trait(it),
                Owner::Impl(it) if db.hir[it].trait_id().is_none() => {
                    Namespace::MethodsOf(db.impl_self(it))
                }
                _ => continue,
            },
            Definition::Global(_) => Namespace::Values,
            _ => Namespace::Types,
        };
        defs.push(((namespace, db.hir.name(def)), def));
    }
    let last: HashMap<_, _> = defs.iter().copied().collect();
    let items = defs
        .iter()
        .filter(|(_, def)| !matches!(def, Definition::Global(_)));
    let item_names: HashSet<_> = items.map(|(key, _)| key).collect();

    let texts = inputs.iter().map(|input| db.hir.file_text(input.file()));
    let words = texts.flat_map(|text| text.split(|c| !is_word(c)));
    let mut taken: HashSet<_> = words.map(str::to_owned).collect();
    let mut numbers = HashMap::new();
    let mut new_names = HashMap::new();
    for (key @ (_, name), def) in &defs {
        // Variables alone may hide each other in a file too.
        if item_names.contains(key) && (last[key] != *def || clashes.contains(name)) {
            let numbers = numbers.entry(name).or_insert(1..);
            let mut candidates = numbers.map(|number| format!("{name}{number}"));
            new_names.extend(
                candidates
                    .find(|it| taken.insert(it.clone()))
                    .map(|it| (*def, it)),
            );
        }
    }
    new_names
}

fn bind_it(hir: &Program, input: ModuleId, used: &HashSet<Definition>) -> Option<Edit> {
    used.get(&Definition::Global(hir[input].items.it?))?;
    let script = BodyId::Script(input);
    let body = hir.body(script);
    let Expr::Block { tail, .. } = body.db[body.root] else {
        return None;
    };
    let start = hir.source_map(script).expr(tail?).start();
    Some((
        Span::new(input.file(), TextRange::empty(start)),
        "let it = ".to_owned(),
    ))
}
