//! The AST as a short tree: each view's type, and below it what its accessors return.
//!
//! A required part that is absent shows as `None`; an optional one, such as the type of a `let`,
//! takes no row.

use syntax::outline::Outline;
use syntax::{SyntaxNode, SyntaxToken};

use crate::*;

/// The printable form of a tree: a `Root` with one child for each statement.
pub fn outline(root: &Root) -> Outline {
    root.show()
}

pub(crate) trait Show {
    fn show(&self) -> Outline;
}

/// Implements `Show`. Beside the type stands the text of `: detail`; below it come the accessors,
/// marked `one` (required), `either` (one of two), `opt` (optional), `all` (an iterator, with the
/// role of each element) or `flag` (a `bool`, shown as a word beside the type).
macro_rules! show {
    ($($view:ident $(: $detail:ident)? { $($how:ident $accessor:ident $($other:ident)? $($word:literal)?),* })*) => {$(
        impl Show for $view {
            fn show(&self) -> Outline {
                #[allow(unused_mut)]
                let mut row = Outline::node(stringify!($view)).with_range(self.range());
                $(show!(@$how row, stringify!($accessor), self.$accessor() $(, $other: self.$other())? $(, $word)?);)*
                $(add_detail(&mut row, &$detail(self.syntax()));)?
                row
            }
        }
    )*};
    (@one $row:ident, $role:expr, $part:expr) => {
        let part = $part.map_or_else(|| Outline::absent("None"), |part| part.show());
        $row.children.push(part.with_role($role));
    };
    (@either $row:ident, $role:expr, $part:expr, $other_role:ident: $other:expr) => {
        match $other {
            Some(other) => $row.children.push(other.show().with_role(stringify!($other_role).trim_end_matches("_token"))),
            None => { show!(@one $row, $role, $part); }
        }
    };
    (@opt $row:ident, $role:expr, $part:expr) => {
        $row.children.extend($part.map(|part| part.show().with_role($role)));
    };
    (@all $row:ident, $accessor:expr, $parts:expr $(, $role:literal)?) => {
        $row.children.extend($parts.map(|part| part.show()$(.with_role($role))?));
    };
    (@flag $row:ident, $accessor:expr, $is_set:expr, $word:literal) => {
        if $is_set {
            add_detail(&mut $row, $word);
        }
    };
}

show! {
    Root { all stmts }
    VariableDef {
        flag is_pub "pub", flag is_mut "mut", flag is_fn "fn", either name pattern, opt ty,
        one value, opt else_block
    }
    FnDef {
        flag is_pub "pub", one name, all type_params "type_param", opt self_param,
        all params "param", opt return_type, one body
    }
    TypeParam: source {}
    SelfParam: source {}
    Param { one pattern, opt ty, opt default }
    StructDef { flag is_pub "pub", one name, all type_params "type_param", all fields "field" }
    FieldDef { one name, one ty, opt default }
    EnumDef { flag is_pub "pub", one name, all type_params "type_param", all variants "variant" }
    Variant { one name, all types "type", all fields "field" }
    ImplDef { all type_params "type_param", opt trait_path, one self_type, all constants "let", all fns "fn" }
    ModDef { one name, all stmts }
    TraitDef {
        flag is_pub "pub", one name, all type_params "type_param", all supertraits "supertrait",
        all fns "fn"
    }
    TypeAlias { flag is_pub "pub", one name, all type_params "type_param", one ty }
    UseDecl { one tree }
    UseTree: source {}
    FixityDecl { one keyword, opt level, one name }
    TestDef { one name, one body }

    Error: source {}
    Literal: source {}
    VariableRef: source {}
    Path: source { opt trait_args }
    FString { all parts }
    Hole { one expr, opt spec }
    FormatSpec: source {}
    BinaryExpr { one lhs, one op, one rhs }
    UnaryExpr { one op, one expr }
    AssignExpr { one place, one op, one value }
    RangeExpr { one start, one op, one end }
    CastExpr { one expr, one ty }
    ParenExpr { one expr }
    TupleExpr { all elements }
    DiscardExpr {}
    ListExpr { all elements }
    MapExpr { all entries }
    MapEntry { one key, one value }
    StructExpr { one path, all fields "field", opt base }
    StructBase { one value }
    FieldInit { one name, one value }
    CallExpr { one callee, all args "arg", all named_args "named_arg" }
    NamedArg { one name, one value }
    MethodCallExpr { one receiver, one name, all args "arg", all named_args "named_arg" }
    FieldExpr { one receiver, either name index_token }
    IndexExpr { one receiver, one index }
    TryExpr { one expr }
    Block { all stmts }
    IfExpr { one condition, one then_branch, opt else_branch }
    LetChain { all links }
    LetCondition { one pattern, one value }
    WhileExpr { opt label, one condition, one body }
    ForExpr { opt label, one pattern, one iterable, one body }
    LoopExpr { opt label, one body }
    MatchExpr { one scrutinee, all arms "arm" }
    MatchArm { one pattern, opt guard, one body }
    ClosureExpr { all params "param", opt return_type, one body }
    ReturnExpr { opt value }
    YieldExpr { one value }
    BreakExpr { opt label, opt value }
    ContinueExpr { opt label }

    WildcardPattern {}
    NamePattern: source {}
    LiteralPattern: source {}
    RangePattern { one start, one end }
    ParenPattern { one pattern }
    TuplePattern { all elements }
    ListPattern { all elements }
    RestPattern: source {}
    PathPattern: source {}
    VariantPattern { one path, all elements "element" }
    StructPattern { flag has_rest "..", one path, all fields "field" }
    FieldPattern { one name, one pattern }
    OrPattern { all alternatives }

    PathType: source {}
    TypeArgList: source {}
    ParenType: source {}
    TupleType: source {}
    FnType: source {}
    DynType: source {}
    InferType {}
}

impl Show for ReturnType {
    fn show(&self) -> Outline {
        let ty = self.ty();
        ty.map_or_else(|| Outline::absent("None"), |ty| ty.show())
    }
}

impl Show for SyntaxToken {
    fn show(&self) -> Outline {
        Outline::leaf(self.text()).with_range(self.text_range())
    }
}

impl Show for FStringPart {
    fn show(&self) -> Outline {
        match self {
            Self::Text(text) => Outline::node("Text").with_detail(format!("{text:?}")),
            Self::Hole(hole) => hole.show(),
        }
    }
}

impl Show for u8 {
    fn show(&self) -> Outline {
        Outline::leaf(self.to_string())
    }
}

fn add_detail(row: &mut Outline, text: &str) {
    if !row.detail.is_empty() {
        row.detail.push(' ');
    }
    row.detail.push_str(text);
}

/// The text of a node on one line, without comments.
fn source(node: &SyntaxNode) -> String {
    let mut text = String::new();
    for token in syntax::tokens(node) {
        if !token.kind().is_trivia() {
            for c in token.text().chars() {
                match c.is_control() {
                    true => text.extend(c.escape_debug()),
                    false => text.push(c),
                }
            }
        } else if !text.ends_with(' ') {
            text.push(' ');
        }
    }
    text.truncate(text.trim_end().len());
    text
}
