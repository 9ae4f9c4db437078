//! The errors and warnings of lowering, as data.
//!
//! There is one enum for each topic. The check that finds a mistake builds a variant with the
//! facts, and `wording` turns that into a [`Diagnostic`]. To add an error, add a variant here and
//! its arm there, and explain its code in the `diagnostics` crate.

mod hints;
mod host;
mod mentions;
mod variables;
mod wording;

use diagnostics::{Diagnostic, Edit, Span, is_misspelling};
use smol_str::SmolStr;
use syntax::{SyntaxKind, SyntaxNode, SyntaxToken};
use text_size::{TextRange, TextSize};

use crate::habits::std_synonym;
use crate::suggest::{self, Expected};
use crate::{Definition, ModuleId, Program, Shape, VariantId};
pub(crate) use hints::UnknownName;
pub(crate) use host::HostError;
pub(crate) use mentions::Mentions;

/// How far along its line a syntax error casts doubt on a fix, in bytes.
const DOUBT_REACH: usize = 200;

/// An error or a warning of any topic. A `TextRange` in one lies in the file of the error.
pub(crate) trait Error {
    /// Puts it into words, with `span` as the place to blame.
    fn into_diagnostic(self, span: Span) -> Diagnostic;
}

/// A name that cannot be found, or that means the wrong kind of thing.
pub(crate) enum NameError {
    Unknown {
        expected: Expected,
        name: SmolStr,
        hint: Option<Hint>,
    },
    NoMember {
        parent: String,
        name: SmolStr,
        similar: Option<Similar>,
        is_type: bool,
    },
    Private {
        name: SmolStr,
        noun: &'static str,
        defined: Span,
        make_public: Option<Edit>,
    },
    HiddenFields {
        name: SmolStr,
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
    SelfOutsideMethod,
    SelfTypeOutsideImpl,
    UsedBeforeLet {
        name: SmolStr,
        bound: TextRange,
        is_own_value: bool,
    },
    NestedFnCaptures {
        name: SmolStr,
        bound: TextRange,
    },
}

/// A mistake in a `use`, or in the module that it names.
pub(crate) enum ImportError {
    UnknownModule {
        name: SmolStr,
        files: Vec<String>,
        in_std: bool,
    },
    UnknownStdModule {
        name: SmolStr,
        similar: Option<Similar>,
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
    UntypedExportInCycle {
        name: SmolStr,
    },
    /// A glob has no name.
    UnusedImport {
        name: Option<SmolStr>,
        removal: Option<TextRange>,
    },
}

/// A mistake in a declaration, or in a written type.
pub(crate) enum ItemError {
    Duplicate {
        what: &'static str,
        name: SmolStr,
        first: TextRange,
    },
    DuplicateTypeParam {
        name: SmolStr,
    },
    TypeArgumentCount {
        name: SmolStr,
        expected: usize,
        found: usize,
    },
    UntypedMethodParam {
        name: SmolStr,
    },
    UntypedGenerator,
    InferInSignature,
    NoBody {
        name: SmolStr,
    },
    StructWithoutBraces {
        name: SmolStr,
        /// Where `{}` goes, unless fields seem to follow.
        end: Option<TextSize>,
    },
    BareImpl {
        name: SmolStr,
    },
    NestedPub,
    NestedTest,
    UncalledMain,
}

/// A bad assignment, or a variable that is never read.
pub(crate) enum VariableError {
    Immutable {
        name: SmolStr,
        bound: Span,
        /// Whether the assignment seems meant to change what the variable was given.
        is_copy: bool,
        /// Whether it starts as a list literal, and so is not another name for someone's list.
        owns_list: bool,
        make_mutable: Option<Vec<Edit>>,
    },
    AssignedLetFn {
        name: SmolStr,
        bound: Span,
    },
    NotAPlace {
        is_tuple_field: bool,
    },
    CompoundOnTuple {
        op: SmolStr,
    },
    DiscardAsValue,
    UnusedVariable {
        name: SmolStr,
        is_assigned: bool,
        mark_unused: Option<Vec<(TextRange, String)>>,
    },
}

/// Fields of a literal or a pattern that do not match their declaration.
pub(crate) enum FieldError {
    UnknownField {
        owner: SmolStr,
        name: SmolStr,
        similar: Option<Similar>,
        /// The range and the text of the field, if its name is also its value.
        shorthand: Option<(TextRange, String)>,
        defined: Span,
    },
    FieldTwice {
        name: SmolStr,
        first: TextRange,
    },
    MissingFields {
        owner: SmolStr,
        first: Vec<SmolStr>,
        count: usize,
        in_pattern: bool,
    },
    BaseWithoutComma {
        value_end: TextSize,
    },
    BaseOfVariant {
        name: SmolStr,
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
}

/// A pattern that is wrong whatever the type of its value.
pub(crate) enum PatternError {
    BoundTwice { name: SmolStr, first: TextRange },
    RestInTuple,
    NotInEveryAlternative { name: SmolStr, bound: TextRange },
    MutInOneAlternative { name: SmolStr, first: TextRange },
    VariantInIrrefutablePattern { name: SmolStr },
    EmptyRangePattern,
    RangePatternType,
}

/// A mistake in the default of a parameter or a field.
pub(crate) enum DefaultError {
    Untyped {
        name: SmolStr,
    },
    /// `first` is the first parameter with a default.
    NotLast {
        name: SmolStr,
        first: TextRange,
    },
    InImplOfTrait,
    NamesSibling {
        name: SmolStr,
        noun: &'static str,
        declared: TextRange,
    },
    Exit {
        keyword: &'static str,
    },
}

/// A `type` alias that cannot be expanded.
pub(crate) enum AliasError {
    /// `through` is the next alias of the cycle, if it has several.
    Cycle {
        name: SmolStr,
        through: Option<Span>,
    },
    TooLarge {
        limit: usize,
    },
    Bound,
}

/// A `break`, `continue`, `return` or `yield` that has nowhere to go.
pub(crate) enum JumpError {
    OutsideLoop {
        keyword: &'static str,
    },
    OutOfClosure {
        keyword: &'static str,
    },
    InCondition {
        keyword: &'static str,
    },
    UnknownLabel {
        name: SmolStr,
        similar: Option<Similar>,
    },
    UnquotedLabel {
        name: SmolStr,
    },
    BreakWithValue {
        keyword: &'static str,
    },
    ReturnInScript,
    YieldOutsideFunction,
    ValueFromGenerator {
        first_yield: TextRange,
    },
}

/// A misplaced operator or argument, or a string written for another language.
pub(crate) enum ExprError {
    ArgumentTwice {
        name: SmolStr,
        first: TextRange,
    },
    NamedWithEquals {
        name: SmolStr,
        value_start: TextSize,
    },
    NameStartsChain {
        name: SmolStr,
    },
    ChainBeforeElse,
    LooseInChain {
        name: SmolStr,
    },
    OpenRange,
    NotInfix {
        name: SmolStr,
        fits_symbol: bool,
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
    ForgottenF {
        name: SmolStr,
        is_sure: bool,
    },
    /// `r#"…"#`. If there is something called `r`, it compiles.
    HashedRawString {
        is_known: bool,
    },
    OctalEscape {
        digits: SmolStr,
    },
}

/// What to try in place of an unknown name. Only an `Edit` or a `Method` is offered as a fix.
pub(crate) enum Hint {
    Similar(SmolStr),
    Replace(String),
    Edit {
        title: String,
        range: TextRange,
        text: String,
    },
    /// `text` calls a method on the argument of the call at `range`.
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

/// A name that is written much like an unknown one.
pub(crate) struct Similar {
    name: SmolStr,
    /// Whether the unknown name is a typo for this one and for no other.
    is_sure: bool,
}

impl Similar {
    pub(crate) fn among<'a>(
        unknown: &str,
        candidates: impl Iterator<Item = &'a str> + Clone,
    ) -> Option<Self> {
        let name = suggest::closest(unknown, candidates.clone())?;
        let mut rivals = candidates.filter(|&it| it != name);
        let is_sure =
            is_misspelling(unknown, &name) && !rivals.any(|it| is_misspelling(unknown, it));
        Some(Self { name, is_sure })
    }
}

impl Program {
    /// Whether a syntax error on the line of a span leaves it a guess what the code there is.
    pub fn is_near_syntax_error(&self, span: Span) -> bool {
        if !self.has_syntax_errors(ModuleId::of_file(span.file)) {
            return false;
        }
        let text = self.file_text(span.file).as_bytes();
        let (start, end) = (span.range.start().into(), span.range.end().into());
        let reach = |bytes: &mut dyn Iterator<Item = &u8>| {
            let on_line = bytes.take_while(|it| !b"\r\n".contains(it));
            TextSize::new(on_line.take(DOUBT_REACH).count() as u32)
        };
        let before = reach(&mut text[..start].iter().rev());
        let range = TextRange::new(
            span.range.start() - before,
            span.range.end() + reach(&mut text[end..].iter()),
        );
        self.misreadings(Span { range, ..span }).next().is_some()
    }
}

impl NameError {
    pub(crate) fn wrong_kind(program: &Program, def: Definition, expected: &'static str) -> Self {
        let (name, noun) = (program.name(def), program.noun(def));
        let help = match (noun, expected) {
            ("trait", "a type") => Some(format!(
                "for any value that implements it, write `dyn {name}`, or add a type parameter `<T: {name}>`"
            )),
            ("struct", "a value") => Some(format!(
                "make one with `{name} {{ … }}`, in parentheses if a block follows, or name one of its functions with `{name}::…`"
            )),
            ("enum" | "module" | "type" | "type alias", "a value")
            | ("enum", "a struct or a variant") => {
                Some(format!("name something in it with `{name}::…`"))
            }
            ("type alias", "a module or an enum") => {
                Some("a `use` cannot look through an alias; name the enum itself".to_owned())
            }
            ("type alias", "a trait") => Some("only a type can have an alias".to_owned()),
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
            .filter(|_| !program.is_privileged(ModuleId::of_file(defined.file)));
        // The edit covers the keyword, so that those of several uses overlap.
        let make_public = item.and_then(|it| it.first_token()).map(|keyword| {
            let span = Span::new(defined.file, keyword.text_range());
            Edit::replace(span, format!("pub {keyword}"))
        });
        Self::Private {
            name: program.name(def).into(),
            noun: program.noun(def),
            defined,
            make_public,
        }
    }

    /// With a `viewer`, the error suggests a similar name among the members that it can see.
    pub(crate) fn no_member(
        program: &Program,
        parent: Definition,
        name: &str,
        viewer: Option<ModuleId>,
    ) -> Self {
        let members = viewer.and_then(|viewer| program.members_seen_from(viewer, parent));
        let members = members.unwrap_or_default();
        // What the library does not have, it does not have under a name that is merely close.
        let is_library = parent
            .module()
            .is_some_and(|it| program.is_library(it.file()));
        let similar = Similar::among(name, members.iter().map(|it| &*it.0));
        let synonym = std_synonym(program.name(parent), name).filter(|_| is_library);
        let synonym = synonym.map(|name| Similar {
            name: name.into(),
            is_sure: false,
        });
        Self::NoMember {
            parent: format!("{} `{}`", program.noun(parent), program.name(parent)),
            name: name.into(),
            similar: synonym.or(similar.filter(|it| it.is_sure || !is_library)),
            is_type: !matches!(parent, Definition::Module(_) | Definition::Trait(_)),
        }
    }
}

impl ImportError {
    pub(crate) fn unknown_std_module(name: &str) -> Self {
        Self::UnknownStdModule {
            name: name.into(),
            similar: Similar::among(name, Vec::from_iter(suggest::std_modules()).into_iter()),
        }
    }
}

impl ItemError {
    pub(crate) fn struct_without_braces(def: &ast::StructDef, name: &SyntaxToken) -> Self {
        let last = def.syntax().last_token();
        let tokens = std::iter::successors(last, SyntaxToken::next_token).skip(1);
        let mut following = tokens.filter(|it| !it.kind().is_trivia()).take(2);
        let has_fields = following.any(|it| it.kind() == SyntaxKind::Colon);
        Self::StructWithoutBraces {
            name: name.text().into(),
            end: (!has_fields).then(|| def.range().end()),
        }
    }
}

impl VariableError {
    /// `assigned` is the name on the left of the assignment.
    pub(crate) fn immutable(program: &Program, name: SmolStr, bound: Span, assigned: Span) -> Self {
        let module = ModuleId::of_file(bound.file);
        let root = program.syntax(module);
        if variables::is_let_fn(&root, bound.range) {
            return Self::AssignedLetFn { name, bound };
        }
        let is_copy = name == "self"
            || bound.file == assigned.file
                && variables::is_meant_for_source(&root, bound.range, assigned.range);
        let can_edit = !is_copy && !program.is_privileged(module);
        Self::Immutable {
            name,
            bound,
            is_copy,
            owns_list: variables::starts_as_list_literal(&root, bound.range),
            make_mutable: variables::make_mutable(&root, bound).filter(|_| can_edit),
        }
    }

    pub(crate) fn unused_variable(
        file: &SyntaxNode,
        name: SmolStr,
        range: TextRange,
        is_assigned: bool,
        mentions: &mut Mentions,
    ) -> Self {
        Self::UnusedVariable {
            name,
            is_assigned,
            mark_unused: variables::mark_unused(file, range, mentions),
        }
    }
}

impl FieldError {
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
}
