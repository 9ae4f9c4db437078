//! The kinds of token and node.
//!
//! Tokens and nodes share one enum, because the tree stores each kind as a plain number. The macro
//! takes each name once, and derives the enum, the text of each fixed token and the conversion from
//! the lexer's kinds.

use lexer::TokenKind;

macro_rules! syntax_kinds {
    (
        tokens { $($token:ident)* }
        keywords { $($keyword:ident = $word:literal)* }
        punctuation { $($mark:ident = $symbol:literal)* }
        parser_only { $($(#[$doc:meta])* $parser_only:ident)* }
    ) => {
        /// What a token or a node of the tree is. Tokens come first.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        #[non_exhaustive]
        pub enum SyntaxKind {
            $(#[doc = concat!("The lexer's [`TokenKind::", stringify!($token), "`].")] $token,)*
            $(#[doc = concat!("`", $word, "`")] $keyword,)*
            $(#[doc = concat!("`", $symbol, "`")] $mark,)*
            $($(#[$doc])* $parser_only,)*
        }

        impl SyntaxKind {
            pub(crate) const ALL: &[Self] =
                &[$(Self::$token,)* $(Self::$keyword,)* $(Self::$mark,)* $(Self::$parser_only,)*];

            /// How a keyword or a punctuation mark is written.
            pub fn text(self) -> Option<&'static str> {
                match self {
                    $(Self::$keyword => Some($word),)*
                    $(Self::$mark => Some($symbol),)*
                    _ => None,
                }
            }

            /// Whether this is a keyword, or a word that is kept to become one.
            pub fn is_keyword(self) -> bool {
                matches!(self, $(Self::$keyword)|* | Self::ReservedKw | Self::TestKw | Self::TypeKw | Self::YieldKw)
            }
        }

        impl From<TokenKind> for SyntaxKind {
            fn from(kind: TokenKind) -> Self {
                match kind {
                    $(TokenKind::$token => Self::$token,)*
                    $(TokenKind::$keyword => Self::$keyword,)*
                    $(TokenKind::$mark => Self::$mark,)*
                    _ => Self::Error,
                }
            }
        }

        /// The words that start or continue a form of the grammar, and can name no variable.
        #[doc(hidden)]
        pub const KEYWORDS: &[&str] = &[$($word,)* "type", "yield"];
    };
}

syntax_kinds! {
    tokens {
        Whitespace Comment ForeignComment Ident Number Float Char String UnclosedString CurlyQuoted
        FStringStart FStringText HoleStart SpecText HoleEnd FStringEnd Label ReservedKw Error
    }
    keywords {
        AsKw="as" BreakKw="break" ContinueKw="continue" DynKw="dyn" ElseKw="else" EnumKw="enum"
        FalseKw="false" FnKw="fn" ForKw="for" IfKw="if" ImplKw="impl" InKw="in" InfixKw="infix"
        InfixrKw="infixr" LetKw="let" LoopKw="loop" MatchKw="match" MutKw="mut"
        NonfixKw="nonfix" PubKw="pub" ReturnKw="return" SelfKw="self" SelfTypeKw="Self"
        StructKw="struct" TraitKw="trait" TrueKw="true" UseKw="use" WhileKw="while"
    }
    punctuation {
        Plus="+" Minus="-" Star="*" Slash="/" Percent="%" Amp="&" Pipe="|" Caret="^"
        LessLess="<<" GreaterGreater=">>" AmpAmp="&&" PipePipe="||" Bang="!" EqualsEquals="=="
        BangEquals="!=" Less="<" LessEquals="<=" Greater=">" GreaterEquals=">=" Equals="="
        PlusEquals="+=" MinusEquals="-=" StarEquals="*=" SlashEquals="/=" PercentEquals="%="
        AmpEquals="&=" PipeEquals="|=" CaretEquals="^=" LessLessEquals="<<="
        GreaterGreaterEquals=">>=" Dot="." DotDot=".." DotDotEquals="..=" Comma="," Colon=":"
        ColonColon="::" Semicolon=";" Question="?" Arrow="->" FatArrow="=>" Underscore="_"
        LParen="(" RParen=")" LBracket="[" RBracket="]" LBrace="{" RBrace="}"
    }
    parser_only {
        /// `test`, which is a keyword only where the parser says so.
        TestKw
        /// `type`, where it names no field.
        TypeKw
        /// `yield`, where it names no field.
        YieldKw
        /// The end of the text. It is never in a tree.
        Eof

        /// A whole file or REPL input.
        Root
        /// `let pattern = value` or `let fn name(params) { … }`.
        VariableDef
        /// The `else { … }` of a `let`.
        LetElse
        /// `fn name(params) { … }`
        FnDef
        /// `struct Name { fields }`
        StructDef
        /// `enum Name { variants }`
        EnumDef
        /// `impl Trait for Type { … }`
        ImplDef
        /// `trait Name { … }`
        TraitDef
        /// `type Name = Type`
        TypeAlias
        /// `use tree`
        UseDecl
        /// `infix 8 name`
        FixityDecl
        /// `test "name" { … }`
        TestDef
        /// `<T, U>`, where they are declared.
        TypeParamList
        /// `T: Bound`
        TypeParam
        /// The parameters of a function or a closure.
        ParamList
        /// `pattern: Type = default`
        Param
        /// `self` or `mut self`, as a parameter.
        SelfParam
        /// `-> Type`
        ReturnType
        /// `name: Type = default`
        FieldDef
        /// A variant of an enum, where it is declared.
        Variant
        /// `path`, `path::*` or `path::{trees}`, in a `use`.
        UseTree

        /// `42`, `true` or `"text"`.
        Literal
        /// `f"x is {x}"`
        FString
        /// The `{x}` of an f-string.
        Hole
        /// The `:>8` of a hole.
        FormatSpec
        /// A lone name, as an expression.
        VariableRef
        /// `a::b`
        Path
        /// `a + b` or `a plus b`.
        InfixExpr
        /// `-a` or `!a`.
        PrefixExpr
        /// `a = b` or `a += b`.
        AssignExpr
        /// `a..b`
        RangeExpr
        /// `a as Type`
        CastExpr
        /// `(a)`
        ParenExpr
        /// `(a, b)`
        TupleExpr
        /// `_`, as a part of a tuple that is assigned to.
        DiscardExpr
        /// `[a, b]`
        ListExpr
        /// `[key: value]`
        MapExpr
        /// The `key: value` of a map.
        MapEntry
        /// `Point { x: 1 }`
        StructExpr
        /// The `x: 1` of a struct literal.
        FieldInit
        /// The `..base` of a struct literal.
        StructBase
        /// `f(a)`
        CallExpr
        /// `a.name(b)`
        MethodCallExpr
        /// The arguments of a call, with their parentheses.
        ArgList
        /// `name: value`, among the arguments of a call.
        NamedArg
        /// `a.name` or `a.0`.
        FieldExpr
        /// `a[b]`
        IndexExpr
        /// `a?`
        TryExpr
        /// `{ stmts }`
        Block
        /// `if condition { … } else …`
        IfExpr
        /// `let pattern = value`, after `if` or `while`.
        LetCondition
        /// Conditions joined by `&&`, at least one of which is a `let`.
        LetChain
        /// `while condition { … }`
        WhileExpr
        /// `for pattern in iterable { … }`
        ForExpr
        /// `loop { … }`
        LoopExpr
        /// `match value { arms }`
        MatchExpr
        /// `pattern => body`
        MatchArm
        /// The `if condition` of an arm.
        Guard
        /// `|params| body`, or what follows the name of a `let fn`.
        ClosureExpr
        /// `return value`
        ReturnExpr
        /// `yield value`
        YieldExpr
        /// `break 'label value`
        BreakExpr
        /// `continue 'label`
        ContinueExpr

        /// `_`
        WildcardPattern
        /// `x`, `mut x` or `None`.
        NamePattern
        /// `1` or `-1`, as a pattern.
        LiteralPattern
        /// `1..=9`
        RangePattern
        /// `(pattern)`
        ParenPattern
        /// `(a, b)`, as a pattern.
        TuplePattern
        /// `[a, ..rest]`
        ListPattern
        /// `..` or `..rest`.
        RestPattern
        /// `Shape::Empty`
        PathPattern
        /// `Some(x)`
        VariantPattern
        /// `Point { x, .. }`
        StructPattern
        /// The `x: pattern` of a struct pattern.
        FieldPattern
        /// `a | b`, as a pattern.
        OrPattern

        /// `Int` or `List<Int>`.
        PathType
        /// The `<Int>` of a type such as `List<Int>`, or of a trait such as `From<Int>`.
        TypeArgList
        /// `(Type)`
        ParenType
        /// `(A, B)`
        TupleType
        /// `fn(A) -> B`
        FnType
        /// `dyn Trait`
        DynType
        /// `_`, as a type.
        InferType

        /// `mod name { … }`, which only a host's declarations have.
        ModDef
    }
}

impl SyntaxKind {
    /// Whether this is whitespace or a comment.
    pub fn is_trivia(self) -> bool {
        matches!(
            self,
            Self::Whitespace | Self::Comment | Self::ForeignComment
        )
    }
}
