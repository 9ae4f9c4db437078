//! The operator table, which the parser, the AST and the formatter all read.
//!
//! Each row gives an operator's precedence level, its name, its token, and the token of its
//! compound assignment if it has one. `*` is at 9 and `+` at 8, so `1 + 2 * 3` is `1 + (2 * 3)`.

use crate::SyntaxKind;

macro_rules! binary_operators {
    ($($level:literal $name:ident $token:ident $($assign:ident)?,)*) => {
        /// A built-in binary operator. All associate to the left, but comparisons do not chain.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum BinaryOp { $($name),* }

        impl BinaryOp {
            pub fn from_token(kind: SyntaxKind) -> Option<Self> {
                match kind {
                    $(SyntaxKind::$token => Some(Self::$name),)*
                    _ => None,
                }
            }

            /// The operator that a compound assignment applies: `Add` for `+=`.
            pub fn from_assignment(kind: SyntaxKind) -> Option<Self> {
                match kind {
                    $($(SyntaxKind::$assign => Some(Self::$name),)?)*
                    _ => None,
                }
            }

            /// From 1 to 9, the scale of `infix` declarations; a higher level binds tighter.
            pub fn level(self) -> u8 {
                match self { $(Self::$name => $level),* }
            }

            pub fn symbol(self) -> &'static str {
                match self { $(Self::$name => SyntaxKind::$token),* }.text().unwrap_or_default()
            }
        }
    };
}

binary_operators! {
    9 Mul    Star           StarEquals,
    9 Div    Slash          SlashEquals,
    9 Rem    Percent        PercentEquals,
    8 Add    Plus           PlusEquals,
    8 Sub    Minus          MinusEquals,
    7 Shl    LessLess       LessLessEquals,
    7 Shr    GreaterGreater GreaterGreaterEquals,
    6 BitAnd Amp            AmpEquals,
    5 BitXor Caret          CaretEquals,
    4 BitOr  Pipe           PipeEquals,
    3 Eq     EqualsEquals,
    3 Ne     BangEquals,
    3 Lt     Less,
    3 Le     LessEquals,
    3 Gt     Greater,
    3 Ge     GreaterEquals,
    2 And    AmpAmp,
    1 Or     PipePipe,
}

impl BinaryOp {
    pub fn is_comparison(self) -> bool {
        self.level() == Self::Eq.level()
    }
}

/// A prefix operator.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    Neg,
    Not,
}

impl UnaryOp {
    pub fn from_token(kind: SyntaxKind) -> Option<Self> {
        match kind {
            SyntaxKind::Minus => Some(Self::Neg),
            SyntaxKind::Bang => Some(Self::Not),
            _ => None,
        }
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Neg => "-",
            Self::Not => "!",
        }
    }
}
