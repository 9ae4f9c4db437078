//! Views of statements and items.

use syntax::{SyntaxKind, SyntaxToken};

use crate::view::{after, child, children, has, list, name, token, token_where};
use crate::{Block, Expr, Literal, Path, Pattern, Type, docs, expr};

choice! {
    /// A statement or an item.
    Stmt {
        VariableDef, FnDef, StructDef, EnumDef, ImplDef, TraitDef, UseDecl, FixityDecl, TestDef,
        Expr,
    }
}

view! {
    /// A whole file or REPL input.
    Root
}

impl Root {
    pub fn stmts(&self) -> impl Iterator<Item = Stmt> + use<> {
        children(&self.0)
    }

    /// The last of [`Self::stmts`], if it is an expression with no `;` after it.
    pub fn tail(&self) -> Option<Expr> {
        expr::tail(&self.0)
    }

    /// The `##` comment that opens the file and has a blank line below it.
    pub fn docs(&self) -> Option<String> {
        docs::of_file(&self.0)
    }
}

view! {
    /// `let mut name: Type = value`, or `let pattern = value else { … }`.
    VariableDef
}

impl VariableDef {
    /// The `##` comment above, without its markers.
    pub fn docs(&self) -> Option<String> {
        docs::above(&self.0)
    }

    pub fn is_pub(&self) -> bool {
        has(&self.0, SyntaxKind::PubKw)
    }

    /// Whether `mut` stands before the plain name.
    pub fn is_mut(&self) -> bool {
        // The parser reads `var`, an error, as the `let mut` that it stands for.
        let is_var = |keyword: SyntaxToken| keyword.text() == "var";
        has(&self.0, SyntaxKind::MutKw) || token(&self.0, SyntaxKind::LetKw).is_some_and(is_var)
    }

    /// The name of a plain `let`, which has no [`Self::pattern`].
    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn pattern(&self) -> Option<Pattern> {
        child(&self.0)
    }

    pub fn ty(&self) -> Option<Type> {
        child(&self.0)
    }

    pub fn value(&self) -> Option<Expr> {
        after(&self.0, SyntaxKind::Equals)
    }

    pub fn else_block(&self) -> Option<Block> {
        list(&self.0, SyntaxKind::LetElse).next()
    }
}

view! {
    /// `fn name<T>(params) -> Type { … }`
    FnDef
}

impl FnDef {
    /// The `##` comment above, without its markers.
    pub fn docs(&self) -> Option<String> {
        docs::above(&self.0)
    }

    pub fn is_pub(&self) -> bool {
        has(&self.0, SyntaxKind::PubKw)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn type_params(&self) -> impl Iterator<Item = TypeParam> + use<> {
        list(&self.0, SyntaxKind::TypeParamList)
    }

    pub fn self_param(&self) -> Option<SelfParam> {
        list(&self.0, SyntaxKind::ParamList).next()
    }

    /// The parameters other than `self`.
    pub fn params(&self) -> impl Iterator<Item = Param> + use<> {
        list(&self.0, SyntaxKind::ParamList)
    }

    pub fn return_type(&self) -> Option<ReturnType> {
        child(&self.0)
    }

    /// The grammar lets any function go without a body. Lowering reports one that needs it.
    pub fn body(&self) -> Option<Block> {
        child(&self.0)
    }
}

view! {
    /// `T: Bound + Bound`
    TypeParam
}

impl TypeParam {
    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn bounds(&self) -> impl Iterator<Item = Path> + use<> {
        children(&self.0)
    }
}

view! {
    /// `self` or `mut self`.
    SelfParam
}

impl SelfParam {
    pub fn is_mut(&self) -> bool {
        has(&self.0, SyntaxKind::MutKw)
    }

    pub fn token(&self) -> Option<SyntaxToken> {
        token(&self.0, SyntaxKind::SelfKw)
    }
}

view! {
    /// `pattern: Type`, of a function or a closure.
    Param
}

impl Param {
    pub fn pattern(&self) -> Option<Pattern> {
        child(&self.0)
    }

    pub fn ty(&self) -> Option<Type> {
        child(&self.0)
    }
}

view! {
    /// `-> Type`
    ReturnType
}

impl ReturnType {
    pub fn ty(&self) -> Option<Type> {
        child(&self.0)
    }
}

view! {
    /// `struct Name<T> { fields }`
    StructDef
}

impl StructDef {
    /// The `##` comment above, without its markers.
    pub fn docs(&self) -> Option<String> {
        docs::above(&self.0)
    }

    pub fn is_pub(&self) -> bool {
        has(&self.0, SyntaxKind::PubKw)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn type_params(&self) -> impl Iterator<Item = TypeParam> + use<> {
        list(&self.0, SyntaxKind::TypeParamList)
    }

    /// False for `struct Name`, the form that declares an opaque type.
    pub fn has_braces(&self) -> bool {
        has(&self.0, SyntaxKind::LBrace)
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldDef> + use<> {
        children(&self.0)
    }
}

view! {
    /// `name: Type`
    FieldDef
}

impl FieldDef {
    /// The `##` comment above, without its markers.
    pub fn docs(&self) -> Option<String> {
        docs::above(&self.0)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn ty(&self) -> Option<Type> {
        child(&self.0)
    }
}

view! {
    /// `enum Name<T> { variants }`
    EnumDef
}

impl EnumDef {
    /// The `##` comment above, without its markers.
    pub fn docs(&self) -> Option<String> {
        docs::above(&self.0)
    }

    pub fn is_pub(&self) -> bool {
        has(&self.0, SyntaxKind::PubKw)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn type_params(&self) -> impl Iterator<Item = TypeParam> + use<> {
        list(&self.0, SyntaxKind::TypeParamList)
    }

    pub fn variants(&self) -> impl Iterator<Item = Variant> + use<> {
        children(&self.0)
    }
}

view! {
    /// `Name`, `Name(types)` or `Name { fields }`.
    Variant
}

impl Variant {
    /// The `##` comment above, without its markers.
    pub fn docs(&self) -> Option<String> {
        docs::above(&self.0)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn has_parens(&self) -> bool {
        has(&self.0, SyntaxKind::LParen)
    }

    pub fn has_braces(&self) -> bool {
        has(&self.0, SyntaxKind::LBrace)
    }

    /// The types between parentheses.
    pub fn types(&self) -> impl Iterator<Item = Type> + use<> {
        children(&self.0)
    }

    /// The fields between braces.
    pub fn fields(&self) -> impl Iterator<Item = FieldDef> + use<> {
        children(&self.0)
    }
}

view! {
    /// `impl<T> Trait for Type { … }` or `impl<T> Type { … }`.
    ImplDef
}

impl ImplDef {
    /// The `##` comment above, without its markers.
    pub fn docs(&self) -> Option<String> {
        docs::above(&self.0)
    }

    pub fn type_params(&self) -> impl Iterator<Item = TypeParam> + use<> {
        list(&self.0, SyntaxKind::TypeParamList)
    }

    pub fn trait_path(&self) -> Option<Path> {
        child(&self.0)
    }

    pub fn self_type(&self) -> Option<Type> {
        child(&self.0)
    }

    pub fn fns(&self) -> impl Iterator<Item = FnDef> + use<> {
        children(&self.0)
    }
}

view! {
    /// `trait Name: Supertrait + Supertrait { … }`
    TraitDef
}

impl TraitDef {
    /// The `##` comment above, without its markers.
    pub fn docs(&self) -> Option<String> {
        docs::above(&self.0)
    }

    pub fn is_pub(&self) -> bool {
        has(&self.0, SyntaxKind::PubKw)
    }

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn supertraits(&self) -> impl Iterator<Item = Path> + use<> {
        children(&self.0)
    }

    pub fn fns(&self) -> impl Iterator<Item = FnDef> + use<> {
        children(&self.0)
    }
}

view! {
    /// `use tree`
    UseDecl
}

impl UseDecl {
    pub fn tree(&self) -> Option<UseTree> {
        child(&self.0)
    }
}

view! {
    /// `path`, `path as alias`, `path::*` or `path::{trees}`.
    UseTree
}

impl UseTree {
    /// In a group this may be a lone `self`.
    pub fn path(&self) -> Option<Path> {
        child(&self.0)
    }

    pub fn alias(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }

    pub fn is_glob(&self) -> bool {
        has(&self.0, SyntaxKind::Star)
    }

    pub fn is_group(&self) -> bool {
        has(&self.0, SyntaxKind::LBrace)
    }

    pub fn trees(&self) -> impl Iterator<Item = UseTree> + use<> {
        children(&self.0)
    }
}

view! {
    /// `infix 8 name`, `infixr 8 name` or `nonfix name`.
    FixityDecl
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

    pub fn name(&self) -> Option<SyntaxToken> {
        name(&self.0)
    }
}

view! {
    /// `test "name" { … }`
    TestDef
}

impl TestDef {
    pub fn name(&self) -> Option<Literal> {
        child(&self.0)
    }

    pub fn body(&self) -> Option<Block> {
        child(&self.0)
    }
}
