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
        parser_only { $($parser_only:ident)* }
    ) => {
        /// What a token or a node of the tree is. Tokens come first.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        #[non_exhaustive]
        pub enum SyntaxKind { $($token,)* $($keyword,)* $($mark,)* $($parser_only,)* }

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

            pub fn is_keyword(self) -> bool {
                matches!(self, $(Self::$keyword)|* | Self::ReservedKw | Self::TestKw)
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

        /// The words that are keywords everywhere.
        #[doc(hidden)]
        pub const KEYWORDS: &[&str] = &[$($word),*];
    };
}

syntax_kinds! {
    tokens {
        Whitespace Comment ForeignComment Ident Number Float Char String UnclosedString CurlyQuoted
        FStringStart FStringText HoleStart SpecText HoleEnd FStringEnd ReservedKw Error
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
        // `test` is a keyword only where the parser says so, and `Eof` is never in a tree.
        TestKw Eof

        Root VariableDef LetElse FnDef StructDef EnumDef ImplDef TraitDef UseDecl FixityDecl TestDef
        TypeParamList TypeParam ParamList Param SelfParam ReturnType FieldDef Variant UseTree

        Literal FString Hole FormatSpec VariableRef Path InfixExpr PrefixExpr AssignExpr RangeExpr
        CastExpr ParenExpr TupleExpr ListExpr MapExpr MapEntry StructExpr FieldInit CallExpr
        MethodCallExpr ArgList FieldExpr IndexExpr TryExpr Block IfExpr LetCondition WhileExpr
        ForExpr LoopExpr MatchExpr MatchArm Guard ClosureExpr ReturnExpr BreakExpr ContinueExpr

        WildcardPattern NamePattern LiteralPattern RangePattern ParenPattern TuplePattern
        ListPattern RestPattern PathPattern VariantPattern StructPattern FieldPattern OrPattern

        PathType TypeArgList ParenType TupleType FnType DynType InferType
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
