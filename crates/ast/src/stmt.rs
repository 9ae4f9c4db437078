//! Views of statements and items.

use diagnostics::FileId;
use syntax::{SourceError, SyntaxKind, SyntaxToken};

use crate::view::{after, child, has, token, token_where};
use crate::{Block, Expr, Literal, Path, Pattern, Type, docs};

choice! {
    /// A statement or an item.
    Stmt {
        VariableDef, FnDef, StructDef, EnumDef, ImplDef, TraitDef, UseDecl, FixityDecl, TestDef,
        TypeAlias, Expr, ModDef,
    }
}

views! {
    /// A whole file or REPL input.
    Root {
        /// Every top-level statement and item, the [`Self::tail`] included.
        stmts: [Stmt] = children(),
        /// The last of [`Self::stmts`], if it is an expression with no `;` after it.
        tail: Expr = tail(),
    }

    /// `let mut name: Type = value`, `let pattern = value else { … }` or `let fn name() { … }`.
    VariableDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// Whether it starts with `pub`.
        is_pub: bool = has(PubKw),
        /// Whether it is a `let fn`, whose [`Self::value`] is a closure.
        is_fn: bool = has(FnKw),
        /// The name of a plain `let`, which has no [`Self::pattern`].
        name: SyntaxToken = name(),
        /// The pattern of a `let` that has no plain [`Self::name`].
        pattern: Pattern = child(),
        /// The type after the colon, if one is written.
        ty: Type = child(),
        /// The block that runs if the pattern does not match.
        else_block: Block = inside(LetElse),
    }

    /// `fn name<T>(params) -> Type { … }`
    FnDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// Whether it starts with `pub`.
        is_pub: bool = has(PubKw),
        /// The function's name.
        name: SyntaxToken = name(),
        /// The type parameters, in order.
        type_params: [TypeParam] = list(TypeParamList),
        /// The `self` of a method that takes one.
        self_param: SelfParam = inside(ParamList),
        /// The parameters other than `self`.
        params: [Param] = list(ParamList),
        /// The `-> Type`, if it is written.
        return_type: ReturnType = child(),
        /// The grammar lets any function go without a body. Lowering reports one that needs it.
        body: Block = child(),
    }

    /// `T: Bound + Bound`
    TypeParam {
        /// The parameter's name.
        name: SyntaxToken = name(),
        /// The traits after the colon.
        bounds: [Path] = children(),
    }

    /// `self` or `mut self`.
    SelfParam {
        /// Whether it starts with `mut`.
        is_mut: bool = has(MutKw),
        /// The keyword `self`.
        token: SyntaxToken = token(SelfKw),
    }

    /// `pattern: Type = default`, of a function or a closure.
    Param {
        /// What the argument is bound to.
        pattern: Pattern = child(),
        /// The type after the colon, if one is written.
        ty: Type = child(),
        /// The value for a call that leaves it out. Only a function's parameter can have one.
        default: Expr = after(Equals),
    }

    /// `-> Type`
    ReturnType {
        /// What follows the arrow.
        ty: Type = child(),
    }

    /// `struct Name<T> { fields }`
    StructDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// Whether it starts with `pub`.
        is_pub: bool = has(PubKw),
        /// The struct's name.
        name: SyntaxToken = name(),
        /// The type parameters, in order.
        type_params: [TypeParam] = list(TypeParamList),
        /// False for `struct Name`, the form that declares an opaque type.
        has_braces: bool = has(LBrace),
        /// The fields, in order.
        fields: [FieldDef] = children(),
    }

    /// `name: Type = default`
    FieldDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// The field's name.
        name: SyntaxToken = name(),
        /// The field's type.
        ty: Type = child(),
        /// The value for a literal that leaves it out, if one is written.
        default: Expr = after(Equals),
    }

    /// `enum Name<T> { variants }`
    EnumDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// Whether it starts with `pub`.
        is_pub: bool = has(PubKw),
        /// The enum's name.
        name: SyntaxToken = name(),
        /// The type parameters, in order.
        type_params: [TypeParam] = list(TypeParamList),
        /// The variants, in order.
        variants: [Variant] = children(),
    }

    /// `Name`, `Name(types)` or `Name { fields }`.
    Variant {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// The variant's name.
        name: SyntaxToken = name(),
        /// Whether its fields are positional.
        has_parens: bool = has(LParen),
        /// Whether its fields have names.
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
        /// The type parameters, in order.
        type_params: [TypeParam] = list(TypeParamList),
        /// The trait before `for`, if there is one.
        trait_path: Path = child(),
        /// The type that gets the methods.
        self_type: Type = child(),
        /// The methods, in order.
        fns: [FnDef] = children(),
        /// Each `let NAME: Type`, which only a host's declarations have.
        #[doc(hidden)]
        constants: [VariableDef] = children(),
    }

    /// `mod name { … }`, which only a host's declarations have.
    #[doc(hidden)]
    ModDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// The module's name.
        name: SyntaxToken = name(),
        /// What the braces hold.
        stmts: [Stmt] = children(),
    }

    /// `trait Name<T>: Supertrait + Supertrait { … }`
    TraitDef {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// Whether it starts with `pub`.
        is_pub: bool = has(PubKw),
        /// The trait's name.
        name: SyntaxToken = name(),
        /// The type parameters, in order.
        type_params: [TypeParam] = list(TypeParamList),
        /// The traits after the colon.
        supertraits: [Path] = children(),
        /// The methods, with and without a default.
        fns: [FnDef] = children(),
    }

    /// `type Name<T> = Type`
    TypeAlias {
        /// The `##` comment above, without its markers.
        docs: String = docs(),
        /// Whether it starts with `pub`.
        is_pub: bool = has(PubKw),
        /// The new name.
        name: SyntaxToken = name(),
        /// The type parameters, in order.
        type_params: [TypeParam] = list(TypeParamList),
        /// The type that it stands for.
        ty: Type = child(),
    }

    /// `use tree`
    UseDecl {
        /// What is imported.
        tree: UseTree = child(),
    }

    /// `path`, `path as alias`, `path::*` or `path::{trees}`.
    UseTree {
        /// In a group this may be a lone `self`.
        path: Path = child(),
        /// The name after `as`.
        alias: SyntaxToken = name(),
        /// Whether it ends in `*`.
        is_glob: bool = has(Star),
        /// Whether it ends in braces.
        is_group: bool = has(LBrace),
        /// What those braces hold.
        trees: [UseTree] = children(),
    }

    /// `infix 8 name`, `infixr 8 name` or `nonfix name`.
    FixityDecl {
        /// The function that it is about.
        name: SyntaxToken = name(),
    }

    /// `test "name" { … }`
    TestDef {
        /// The string that names the test.
        name: Literal = child(),
        /// The test's code.
        body: Block = child(),
    }
}

impl Root {
    /// The `##` comment that opens the file and has a blank line below it.
    pub fn docs(&self) -> Option<String> {
        docs::of_file(&self.0)
    }

    /// The numbers, characters, escapes and format specs that have no value, in the order of the
    /// text. The parser accepts these.
    pub fn literal_errors(&self) -> Vec<SourceError> {
        SourceError::among(crate::validate(self, FileId::default()))
    }
}

impl VariableDef {
    /// What follows the `=`, or the name of a `let fn`.
    pub fn value(&self) -> Option<Expr> {
        after(&self.0, SyntaxKind::Equals).or_else(|| child(&self.0).map(Expr::ClosureExpr))
    }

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
