//! The kinds of token, each with the pattern that `logos` compiles into the lexer's automaton.

use logos::Logos;

use crate::strings;

/// What a token is.
#[derive(Logos, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    #[regex(r"[ \t\r\n\u{A0}\u{FEFF}]+")]
    Whitespace,
    #[regex(r"#[^\r\n]*", allow_greedy = true)]
    Comment,
    /// `// …` or `/* … */`. These are errors, but lexing one as a comment gives one clear message
    /// instead of an error for each word in it.
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    #[token("/*", block_comment)]
    ForeignComment,

    #[regex("[a-zA-Z][a-zA-Z0-9_]*|_[a-zA-Z0-9_]+")]
    Ident,
    /// An integer. Letters that follow are part of it, so `1u8` is one bad literal.
    #[regex("[0-9][a-zA-Z0-9_]*")]
    Number,
    #[regex(
        r"[0-9][0-9_]*(\.[0-9][0-9_]*([eE][+-][0-9])?|[eE][+-]?[0-9])[a-zA-Z0-9_]*",
        priority = 10
    )]
    Float,
    /// Anything between single quotes, however long.
    #[regex(r"'([^'\\\r\n]|\\[^\r\n])*'")]
    Char,
    #[regex(r#"r?("|""")"#, strings::finish)]
    String,
    /// A string that runs to the end of its line or, with three quotes, of the text.
    UnclosedString,
    /// Text between the quotes that word processors write.
    #[regex(r#"[“”][^“”"\r\n]*[“”"]|[‘’][^‘’'\r\n]*[‘’']"#)]
    CurlyQuoted,

    #[regex(r#"(f|fr|rf)("|""")"#)]
    FStringStart,
    FStringText,
    HoleStart,
    /// Part of the `>8` in `{x:>8}`.
    SpecText,
    HoleEnd,
    FStringEnd,

    #[token("as")]
    AsKw,
    #[token("break")]
    BreakKw,
    #[token("continue")]
    ContinueKw,
    #[token("dyn")]
    DynKw,
    #[token("else")]
    ElseKw,
    #[token("enum")]
    EnumKw,
    #[token("false")]
    FalseKw,
    #[token("fn")]
    FnKw,
    #[token("for")]
    ForKw,
    #[token("if")]
    IfKw,
    #[token("impl")]
    ImplKw,
    #[token("in")]
    InKw,
    #[token("infix")]
    InfixKw,
    #[token("infixr")]
    InfixrKw,
    #[token("let")]
    LetKw,
    #[token("loop")]
    LoopKw,
    #[token("match")]
    MatchKw,
    #[token("mut")]
    MutKw,
    #[token("nonfix")]
    NonfixKw,
    #[token("pub")]
    PubKw,
    #[token("return")]
    ReturnKw,
    #[token("self")]
    SelfKw,
    #[token("Self")]
    SelfTypeKw,
    #[token("struct")]
    StructKw,
    #[token("trait")]
    TraitKw,
    #[token("true")]
    TrueKw,
    #[token("use")]
    UseKw,
    #[token("while")]
    WhileKw,
    /// A word kept for later versions of the language.
    #[regex(
        "async|await|const|macro|mod|static|super|try|type|where|yield",
        priority = 10
    )]
    ReservedKw,

    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("&")]
    Amp,
    #[token("|")]
    Pipe,
    #[token("^")]
    Caret,
    #[token("<<")]
    LessLess,
    #[token(">>")]
    GreaterGreater,
    #[token("&&")]
    AmpAmp,
    #[token("||")]
    PipePipe,
    #[token("!")]
    Bang,
    #[token("==")]
    EqualsEquals,
    #[token("!=")]
    BangEquals,
    #[token("<")]
    Less,
    #[token("<=")]
    LessEquals,
    #[token(">")]
    Greater,
    #[token(">=")]
    GreaterEquals,
    #[token("=")]
    Equals,
    #[token("+=")]
    PlusEquals,
    #[token("-=")]
    MinusEquals,
    #[token("*=")]
    StarEquals,
    #[token("/=")]
    SlashEquals,
    #[token("%=")]
    PercentEquals,
    #[token("&=")]
    AmpEquals,
    #[token("|=")]
    PipeEquals,
    #[token("^=")]
    CaretEquals,
    #[token("<<=")]
    LessLessEquals,
    #[token(">>=")]
    GreaterGreaterEquals,
    #[token(".")]
    Dot,
    #[token("..")]
    DotDot,
    #[token("..=")]
    DotDotEquals,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("::")]
    ColonColon,
    #[token(";")]
    Semicolon,
    #[token("?")]
    Question,
    #[token("->")]
    Arrow,
    #[token("=>")]
    FatArrow,
    #[token("_")]
    Underscore,
    #[token("(")]
    LParen,
    #[token(")")]
    RParen,
    #[token("[")]
    LBracket,
    #[token("]")]
    RBracket,
    #[token("{")]
    LBrace,
    #[token("}")]
    RBrace,

    /// A character that starts no token.
    Error,
}

fn block_comment(lexer: &mut logos::Lexer<'_, TokenKind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |end| end + 2));
}
