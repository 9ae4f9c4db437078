//! Views of statements and items.

use syntax::{SyntaxKind, SyntaxToken};

use crate::view::{has, token, token_where};
use crate::{Block, Expr, Literal, Path, Pattern, Type, docs};

choice! {
    /// A statement or an item.
    Stmt {
        VariableDef, FnDef, StructDef, EnumDef, ImplDef, TraitDef, UseDecl, FixityDecl, TestDef,
        Expr,
    }
}

views! {
    /// A whole file or REPL input.
    Root {
        stmts: [Stmt] = children(),
        /// The last of [`Self::stmts`], if it is an expression with no `;` after it.
        tail: Expr = tail(),
    }

    /// `let mut name: Type = value`, or `let pattern = value else { … }`.
    VariableDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        is_pub: bool = has(PubKw),
        /// The name of a plain `let`, which has no [`Self::pattern`].
        name: SyntaxToken = name(),
        pattern: Pattern = child(),
        ty: Type = child(),
        value: Expr = after(Equals),
        else_block: Block = inside(LetElse),
    }

    /// `fn name<T>(params) -> Type { … }`
    FnDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        is_pub: bool = has(PubKw),
        name: SyntaxToken = name(),
        type_params: [TypeParam] = list(TypeParamList),
        self_param: SelfParam = inside(ParamList),
        /// The parameters other than `self`.
        params: [Param] = list(ParamList),
        return_type: ReturnType = child(),
        /// The grammar lets any function go without a body. Lowering reports one that needs it.
        body: Block = child(),
    }

    /// `T: Bound + Bound`
    TypeParam {
        name: SyntaxToken = name(),
        bounds: [Path] = children(),
    }

    /// `self` or `mut self`.
    SelfParam {
        is_mut: bool = has(MutKw),
        token: SyntaxToken = token(SelfKw),
    }

    /// `pattern: Type`, of a function or a closure.
    Param {
        pattern: Pattern = child(),
        ty: Type = child(),
    }

    /// `-> Type`
    ReturnType {
        ty: Type = child(),
    }

    /// `struct Name<T> { fields }`
    StructDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        is_pub: bool = has(PubKw),
        name: SyntaxToken = name(),
        type_params: [TypeParam] = list(TypeParamList),
        /// False for `struct Name`, the form that declares an opaque type.
        has_braces: bool = has(LBrace),
        fields: [FieldDef] = children(),
    }

    /// `name: Type`
    FieldDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        name: SyntaxToken = name(),
        ty: Type = child(),
    }

    /// `enum Name<T> { variants }`
    EnumDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        is_pub: bool = has(PubKw),
        name: SyntaxToken = name(),
        type_params: [TypeParam] = list(TypeParamList),
        variants: [Variant] = children(),
    }

    /// `Name`, `Name(types)` or `Name { fields }`.
    Variant {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        name: SyntaxToken = name(),
        has_parens: bool = has(LParen),
        has_braces: bool = has(LBrace),
        /// The types between parentheses.
        types: [Type] = children(),
        /// The fields between braces.
        fields: [FieldDef] = children(),
    }

    /// `impl<T> Trait for Type { … }` or `impl<T> Type { … }`.
    ImplDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        type_params: [TypeParam] = list(TypeParamList),
        trait_path: Path = child(),
        self_type: Type = child(),
        fns: [FnDef] = children(),
    }

    /// `trait Name: Supertrait + Supertrait { … }`
    TraitDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        is_pub: bool = has(PubKw),
        name: SyntaxToken = name(),
        supertraits: [Path] = children(),
        fns: [FnDef] = children(),
    }

    /// `use tree`
    UseDecl {
        tree: UseTree = child(),
    }

    /// `path`, `path as alias`, `path::*` or `path::{trees}`.
    UseTree {
        /// In a group this may be a lone `self`.
        path: Path = child(),
        alias: SyntaxToken = name(),
        is_glob: bool = has(Star),
        is_group: bool = has(LBrace),
        trees: [UseTree] = children(),
    }

    /// `infix 8 name`, `infixr 8 name` or `nonfix name`.
    FixityDecl {
        name: SyntaxToken = name(),
    }

    /// `test "name" { … }`
    TestDef {
        name: Literal = child(),
        body: Block = child(),
    }
}

impl Root {
    /// The `##` comment that opens the file and has a blank line below it.
    pub fn docs(&self) -> Option<String> {
        docs::of_file(&self.0)
    }
}

impl VariableDef {
    /// Whether `mut` stands before the plain name.
    pub fn is_mut(&self) -> bool {
        // The parser reads `var`, an error, as the `let mut` that it stands for.
        let is_var = |keyword: SyntaxToken| keyword.text() == "var";
        has(&self.0, SyntaxKind::MutKw) || token(&self.0, SyntaxKind::LetKw).is_some_and(is_var)
    }
}

impl FixityDecl {
    /// An `InfixKw`, `InfixrKw` or `NonfixKw`.
    pub fn keyword(&self) -> Option<SyntaxToken> {
        token_where(&self.0, SyntaxKind::is_keyword)
    }

    /// From 1 to 9.
    pub fn level(&self) -> Option<u8> {
        let level = token(&self.0, SyntaxKind::Number)?.text().parse().ok();
        level.filter(|level| (1..=9).contains(level))
    }
}
