//! What sort of word belongs at the cursor, judged by syntax alone.
//!
//! Where a word is still missing, the tree is the parser's guess at a mistake and says little. So a
//! name is put at the cursor and the text is parsed again. `fn f(|)` becomes `fn f(placeholder)`,
//! where the name turns out to be a parameter's, and so a new one.

use syntax::SyntaxKind::*;
use syntax::{SyntaxNode, SyntaxToken, TextRange, TextSize};

use crate::patterns;

const PLACEHOLDER: &str = "placeholder";

pub(super) struct Cursor {
    /// The part of a word that has been typed.
    pub(super) word: TextRange,
    /// The file with the placeholder in place of that. Offsets before the word are the same in both.
    pub(super) text: std::string::String,
    /// The placeholder in the tree of that text, unless it is part of a string, comment or number.
    pub(super) name: Option<SyntaxToken>,
}

pub(super) enum Place {
    /// After `receiver.`
    Member {
        receiver: ast::Expr,
    },
    /// The name of `field` in a struct's literal or pattern.
    Field {
        field: SyntaxNode,
    },
    /// A name in scope, or one after the `qualifier::`.
    Path {
        qualifier: Vec<SyntaxToken>,
        role: Role,
    },
    /// The name of a named argument, or the start of an argument that must be one.
    ArgumentName {
        argument: SyntaxNode,
    },
    /// After `continue`, or the quote of `break '`.
    Label,
    /// Right after an operand or a header's name, where only a word that joins can follow.
    Infix,
    Keyword(&'static [&'static str]),
}

/// What a path is for.
pub(super) enum Role {
    Statement,
    Value,
    /// What follows `if`, `while` or an `&&` after them, which may also be a `let`.
    Condition,
    Type,
    Trait,
    /// The first path of an `impl`, before a `for` has said which it is.
    TypeOrTrait,
    Pattern(SyntaxNode),
    Import,
    /// The function in a fixity declaration.
    Operator,
}

impl Role {
    pub(super) fn is_expression(&self) -> bool {
        matches!(self, Self::Statement | Self::Value | Self::Condition)
    }
}

impl Cursor {
    pub(super) fn new(hir: &hir::Program, module: hir::ModuleId, offset: TextSize) -> Self {
        let (root, text) = (&hir.syntax(module), hir.file_text(module.file()));
        let offset = TextSize::of(&text[..text.floor_char_boundary(offset.into())]);
        let is_word = |it: &SyntaxToken| {
            matches!(it.kind(), Ident | Underscore | Label) || it.kind().is_keyword()
        };
        // The quote of a label stays, so that the placeholder becomes a label too.
        let quote = |word: &SyntaxToken| TextSize::from(u32::from(word.kind() == Label));
        let word = syntax::token_before(root, offset).filter(is_word);
        let start = word.map_or(offset, |it| it.text_range().start() + quote(&it));
        let text = [&text[..start.into()], PLACEHOLDER, &text[offset.into()..]].concat();
        let tree = parser::parse_as(hir.kind(module).dialect(), &text).syntax();
        let name = syntax::token_at(&tree, start).filter(|it| {
            matches!(it.kind(), Ident | Label) && it.text_range().start() + quote(it) == start
        });
        let word = TextRange::new(
            name.as_ref().map_or(start, |it| it.text_range().start()),
            offset,
        );
        Self { word, text, name }
    }

    /// Where a range of [`Self::text`] that lies to one side of the cursor is in the real text.
    pub(super) fn real_range(&self, range: TextRange) -> TextRange {
        match range.start() > self.word.start() {
            true => range + self.word.len() - TextSize::of(PLACEHOLDER),
            false => range,
        }
    }

    /// `None` in a string or a comment, and where a new name goes.
    pub(super) fn place(&self) -> Option<Place> {
        let name = self.name.as_ref()?;
        let parent = name.parent()?;
        let owner = parent.parent();
        let owner_kind = owner.as_ref().map(SyntaxNode::kind);
        let unqualified = |role| Place::Path {
            qualifier: Vec::new(),
            role,
        };
        Some(match parent.kind() {
            BreakExpr | ContinueExpr => Place::Label,
            _ if name.kind() == Label => return None,
            NamedArg => Place::ArgumentName { argument: parent },
            _ if let Some(argument) = after_named_argument(name) => {
                Place::ArgumentName { argument }
            }
            FieldExpr | MethodCallExpr => Place::Member {
                receiver: ast::Expr::cast(parent.first_child()?)?,
            },
            FieldInit | FieldPattern => Place::Field { field: parent },
            VariableRef | NamePattern if is_shorthand(&parent) => Place::Field { field: owner? },
            NamePattern if may_be_refutable(&parent) => unqualified(Role::Pattern(parent)),
            Path => Place::Path {
                qualifier: qualifier(name),
                role: role_of(&parent)?,
            },
            FixityDecl => unqualified(Role::Operator),
            Error if matches!(owner_kind, Some(ImplDef | TraitDef)) => Place::Keyword(&["fn"]),
            VariableRef | InfixExpr | Error => match previous_on_line(name).map(|it| it.kind()) {
                Some(ContinueKw) => Place::Label,
                Some(PubKw) => Place::Keyword(&["enum", "fn", "let", "struct", "trait", "type"]),
                _ if parent.kind() == VariableRef && starts_statement(&parent) => {
                    unqualified(Role::Statement)
                }
                Some(kind) if ends_operand(kind) => Place::Infix,
                Some(Dot | ColonColon) => return None,
                Some(IfKw | WhileKw) => unqualified(Role::Condition),
                Some(AmpAmp) if is_in_condition(&parent) => unqualified(Role::Condition),
                _ => unqualified(Role::Value),
            },
            // The name belongs to a definition, an alias or a binding.
            _ => return None,
        })
    }
}

/// The argument that a name starts, if an earlier one is named.
fn after_named_argument(name: &SyntaxToken) -> Option<SyntaxNode> {
    let start = name.text_range().start();
    let mut started = name
        .parent_ancestors()
        .take_while(|it| it.text_range().start() == start);
    started.find(|it| it.prev_sibling().is_some_and(|it| it.kind() == NamedArg))
}

fn is_in_condition(operand: &SyntaxNode) -> bool {
    let mut around = operand.ancestors().skip(1).map(|it| it.kind());
    let holder = around.find(|it| !matches!(it, InfixExpr | LetCondition | LetChain));
    matches!(holder, Some(IfExpr | WhileExpr))
}

fn role_of(path: &SyntaxNode) -> Option<Role> {
    let owner = path.parent()?;
    let is_first_in_impl = || {
        owner
            .parent()
            .is_some_and(|it| it.kind() == ImplDef && !syntax::has_token(&it, ForKw))
    };
    Some(match owner.kind() {
        UseTree => Role::Import,
        PathType if is_first_in_impl() => Role::TypeOrTrait,
        PathType => Role::Type,
        DynType | TypeParam | TraitDef | ImplDef => Role::Trait,
        PathPattern | VariantPattern | StructPattern => Role::Pattern(owner),
        // In `} els {` the word and the block after it read as a struct's literal.
        _ if starts_statement(path) => Role::Statement,
        _ => Role::Value,
    })
}

/// The names of the path that leads up to `name`, through the braces of a `use` too.
fn qualifier(name: &SyntaxToken) -> Vec<SyntaxToken> {
    let trees = name
        .parent_ancestors()
        .skip(1)
        .take_while(|it| it.kind() == UseTree);
    let outer = trees.skip(1).filter_map(|tree| tree.first_child());
    let paths: Vec<_> = name
        .parent()
        .into_iter()
        .chain(outer)
        .filter_map(ast::Path::cast)
        .collect();
    let segments = paths.iter().rev().flat_map(ast::Path::segments);
    segments.take_while(|it| it != name).collect()
}

fn is_shorthand(name: &SyntaxNode) -> bool {
    name.parent().is_some_and(|field| {
        matches!(field.kind(), FieldInit | FieldPattern) && !syntax::has_token(&field, Colon)
    })
}

/// Whether a lone name in a pattern could be a variant. Where the pattern must fit every value, as
/// a parameter's must, it is a new variable.
fn may_be_refutable(name: &SyntaxNode) -> bool {
    let is_mut = name.first_token().is_some_and(|it| it.kind() == MutKw);
    let binder = patterns::enclosing(name).last().and_then(|it| it.parent());
    let may_fail = |binder: SyntaxNode| {
        matches!(binder.kind(), MatchArm | LetCondition)
            || binder.children().any(|it| it.kind() == LetElse)
    };
    !is_mut && binder.is_some_and(may_fail)
}

fn starts_statement(expr: &SyntaxNode) -> bool {
    let start = expr.text_range().start();
    let started = expr
        .ancestors()
        .take_while(|it| it.text_range().start() == start);
    started
        .filter_map(|it| it.parent())
        .any(|it| matches!(it.kind(), Root | Block))
}

fn previous_on_line(token: &SyntaxToken) -> Option<SyntaxToken> {
    let root = token.parent_ancestors().last()?;
    let previous = syntax::token_before(&root, token.text_range().start())?;
    match previous.kind() {
        Whitespace if previous.text().contains(['\r', '\n']) => None,
        Whitespace => syntax::token_before(&root, previous.text_range().start()),
        _ => Some(previous),
    }
}

fn ends_operand(kind: syntax::SyntaxKind) -> bool {
    matches!(kind, Ident | SelfKw | Question | RParen | RBracket | RBrace)
        || matches!(
            kind,
            Number | Float | Char | String | FStringEnd | TrueKw | FalseKw
        )
}
