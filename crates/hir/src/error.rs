//! What can be wrong with names. `wording` has the words.

mod wording;

use diagnostics::Span;
use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxNode};
use text_size::{TextRange, TextSize};

use crate::suggest::{self, Expected};
use crate::{Definition, ModuleId, ModuleKind, Program, Shape, VariantId};

/// A `TextRange` here lies in the file of the error.
pub(crate) enum Error {
    Unknown {
        expected: Expected,
        name: SmolStr,
        hint: Option<Hint>,
    },
    NoMember {
        parent: String,
        name: SmolStr,
        similar: Option<SmolStr>,
        is_type: bool,
    },
    Private {
        name: SmolStr,
        noun: &'static str,
        defined: Span,
        item_start: Option<Span>,
    },
    HiddenFields {
        name: SmolStr,
    },
    Duplicate {
        what: &'static str,
        name: SmolStr,
        first: TextRange,
    },
    DuplicateTypeParam {
        name: SmolStr,
    },
    BoundTwice {
        name: SmolStr,
        first: TextRange,
    },
    UnknownModule {
        name: SmolStr,
        files: Vec<String>,
        in_std: bool,
    },
    UnknownStdModule {
        name: SmolStr,
        similar: Option<SmolStr>,
    },
    UnreadableModule {
        file: String,
        reason: String,
    },
    FileOrItem {
        name: SmolStr,
        file: String,
        outer: String,
    },
    AmbiguousGlob {
        name: SmolStr,
        places: [Span; 2],
    },
    WrongKind {
        name: SmolStr,
        noun: &'static str,
        expected: &'static str,
        defined: Option<Span>,
        help: Option<String>,
    },
    TypeArgumentCount {
        name: SmolStr,
        expected: usize,
        found: usize,
    },
    Immutable {
        name: SmolStr,
        bound: Span,
        can_add_mut: bool,
    },
    NotAPlace {
        is_tuple_field: bool,
        is_tuple: bool,
    },
    OutsideLoop {
        keyword: &'static str,
        in_closure: bool,
    },
    JumpInCondition {
        keyword: &'static str,
    },
    BreakWithValue {
        keyword: &'static str,
    },
    ReturnInScript,
    UnknownField {
        owner: SmolStr,
        name: SmolStr,
        similar: Option<SmolStr>,
        defined: Span,
    },
    FieldTwice {
        name: SmolStr,
        first: TextRange,
    },
    MissingFields {
        owner: SmolStr,
        names: Vec<SmolStr>,
        in_pattern: bool,
    },
    WrongShape {
        name: SmolStr,
        shape: Shape,
        example: String,
        defined: Span,
    },
    FieldCount {
        name: SmolStr,
        expected: usize,
        found: usize,
        defined: Span,
    },
    RestInTuple,
    LetChain,
    NotInEveryAlternative {
        name: SmolStr,
        bound: TextRange,
    },
    MutInOneAlternative {
        name: SmolStr,
        first: TextRange,
    },
    VariantInCertainPattern {
        name: SmolStr,
    },
    EmptyRangePattern,
    RangePatternType,
    OpenRange,
    NotInfix {
        name: SmolStr,
    },
    MixedGrouping {
        first: SmolStr,
        second: SmolStr,
        first_range: TextRange,
        level: u8,
    },
    ChainedComparison {
        first_range: TextRange,
    },
    UntypedMethodParam {
        name: SmolStr,
    },
    UntypedExportInCycle {
        name: SmolStr,
    },
    InferInSignature,
    NoBody {
        name: SmolStr,
    },
    StructWithoutBraces {
        name: SmolStr,
        end: TextSize,
    },
    BareImpl {
        name: SmolStr,
    },
    SelfOutsideMethod,
    SelfTypeOutsideImpl,
    NestedPub,
    NestedTest,
    UsedBeforeLet {
        name: SmolStr,
        bound: TextRange,
        is_own_value: bool,
    },
    NestedFnCaptures {
        name: SmolStr,
        bound: TextRange,
    },
    UnusedVariable {
        name: SmolStr,
        is_assigned: bool,
        is_shorthand: bool,
    },
    /// A glob has no name.
    UnusedImport {
        name: Option<SmolStr>,
        removal: Option<TextRange>,
    },
    UncalledMain,
    ForgottenF {
        name: SmolStr,
    },
}

/// What to try in place of an unknown name.
pub(crate) enum Hint {
    Similar(SmolStr),
    Replace(String),
    /// A method call in place of the call in this range.
    Method {
        range: TextRange,
        text: String,
    },
    Import {
        path: String,
        at: TextSize,
    },
    Note(String),
}

impl Error {
    pub(crate) fn wrong_kind(program: &Program, def: Definition, expected: &'static str) -> Self {
        let (name, noun) = (program.name(def), program.noun(def));
        let help = match (noun, expected) {
            ("trait", "a type") => Some(format!(
                "for any value that implements it, write `dyn {name}`, or add a type parameter `<T: {name}>`"
            )),
            ("struct", "a value") => Some(format!(
                "make one with `{name} {{ … }}`, or name one of its functions with `{name}::…`"
            )),
            ("enum" | "module" | "type", "a value") | ("enum", "a struct or a variant") => {
                Some(format!("name something in it with `{name}::…`"))
            }
            ("variable", "a variant") => Some(format!(
                "to compare with it, use a guard: `x if x == {name}`"
            )),
            ("struct", "a variant") => {
                Some(format!("to match any such struct, write `{name} {{ .. }}`"))
            }
            _ => None,
        };
        let is_written = !matches!(def, Definition::Module(_))
            && def.module().is_some_and(|it| !program.is_privileged(it));
        Self::WrongKind {
            name: name.into(),
            noun,
            expected,
            defined: is_written.then(|| program.span(def)),
            help,
        }
    }

    pub(crate) fn private(program: &Program, def: Definition) -> Self {
        let defined = program.span(def);
        let item = program
            .declaration(def)
            .filter(|_| !program.is_library(defined.file));
        let item_start =
            item.map(|it| Span::new(defined.file, TextRange::empty(it.text_range().start())));
        Self::Private {
            name: program.name(def).into(),
            noun: program.noun(def),
            defined,
            item_start,
        }
    }

    pub(crate) fn no_member(
        program: &Program,
        viewer: ModuleId,
        parent: Definition,
        name: &str,
        suggests: bool,
    ) -> Self {
        let members = suggests
            .then(|| program.members_seen_from(viewer, parent))
            .flatten()
            .unwrap_or_default();
        Self::NoMember {
            parent: format!("{} `{}`", program.noun(parent), program.name(parent)),
            name: name.into(),
            similar: suggest::closest(name, members.iter().map(|it| &*it.0)),
            is_type: !matches!(parent, Definition::Module(_) | Definition::Trait(_)),
        }
    }

    pub(crate) fn unknown_std_module(name: &str) -> Self {
        Self::UnknownStdModule {
            name: name.into(),
            similar: suggest::closest(name, suggest::std_modules()),
        }
    }

    pub(crate) fn wrong_shape(program: &Program, id: VariantId) -> Self {
        let variant = &program[id];
        let names: Vec<_> = variant.fields.iter().map(|it| &*it.name).collect();
        let example = match variant.shape {
            Shape::Unit => variant.name.to_string(),
            Shape::Tuple => format!("{}({})", variant.name, vec!["…"; names.len()].join(", ")),
            Shape::Named => format!("{} {{ {} }}", variant.name, names.join(", ")),
        };
        Self::WrongShape {
            name: variant.name.clone(),
            shape: variant.shape,
            example,
            defined: program.span(Definition::Variant(id)),
        }
    }

    pub(crate) fn immutable(program: &Program, name: SmolStr, bound: Span) -> Self {
        let text = program.file_text(bound.file);
        let is_rest = text[..bound.range.start().into()].ends_with("..");
        let is_editable = program.kind(ModuleId::of_file(bound.file)) != ModuleKind::Library
            && text[bound.range] == *name;
        Self::Immutable {
            name,
            bound,
            can_add_mut: is_editable && !is_rest,
        }
    }

    pub(crate) fn unused_variable(
        file: &SyntaxNode,
        name: SmolStr,
        range: TextRange,
        is_assigned: bool,
    ) -> Self {
        let pattern = file
            .covering_element(range)
            .parent()
            .filter(|it| it.kind() == SyntaxKind::NamePattern);
        let field = pattern.and_then(|it| ast::FieldPattern::cast(it.parent()?));
        Self::UnusedVariable {
            name,
            is_assigned,
            is_shorthand: field.is_some_and(|it| it.is_shorthand()),
        }
    }
}
