//! The kinds of token, each with the pattern that `logos` compiles into the lexer's automaton.

use logos::Logos;

use crate::strings;

/// What a token is.
#[derive(Logos, Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// Spaces, tabs, line breaks and byte-order marks.
    #[regex(r"[ \t\r\n\u{A0}\u{FEFF}]+")]
    Whitespace,
    /// `#` and the rest of its line.
    #[regex(r"#[^\r\n]*", allow_greedy = true)]
    Comment,
    /// `// …` or `/* … */`. These are errors, but lexing one as a comment gives one clear message
    /// instead of an error for each word in it.
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    #[token("/*", block_comment)]
    ForeignComment,

    /// A name.
    #[regex("[a-zA-Z][a-zA-Z0-9_]*|_[a-zA-Z0-9_]+")]
    Ident,
    /// An integer. Letters that follow are part of it, so `1u8` is one bad literal.
    #[regex("[0-9][a-zA-Z0-9_]*")]
    Number,
    /// A number with a fraction or an exponent.
    #[regex(
        r"[0-9][0-9_]*(\.[0-9][0-9_]*([eE][+-][0-9])?|[eE][+-]?[0-9])[a-zA-Z0-9_]*",
        priority = 10
    )]
    Float,
    /// Anything between single quotes, however long.
    #[regex(r"'([^'\\\r\n]|\\[^\r\n])*'")]
    Char,
    /// The name of a loop with the quote before it, as in `'rows`.
    Label,
    /// A string with its quotes: plain or raw, on one line or between triple quotes.
    #[regex(r#"r?("|""")"#, strings::finish)]
    String,
    /// A string that runs to the end of its line or, with three quotes, of the text.
    UnclosedString,
    /// Text between the quotes that word processors write.
    #[regex(r#"[“”][^“”"\r\n]*[“”"]|[‘’][^‘’'\r\n]*[‘’']"#)]
    CurlyQuoted,

    /// The prefix and the opening quotes of an f-string.
    #[regex(r#"(f|fr|rf)("|""")"#)]
    FStringStart,
    /// The text of an f-string between its holes.
    FStringText,
    /// The `{` that opens a hole.
    HoleStart,
    /// Part of the `>8` in `{x:>8}`.
    SpecText,
    /// The `}` that closes a hole.
    HoleEnd,
    /// The closing quotes of an f-string. It is empty if they are missing.
    FStringEnd,

    /// `as`
    #[token("as")]
    AsKw,
    /// `break`
    #[token("break")]
    BreakKw,
    /// `continue`
    #[token("continue")]
    ContinueKw,
    /// `dyn`
    #[token("dyn")]
    DynKw,
    /// `else`
    #[token("else")]
    ElseKw,
    /// `enum`
    #[token("enum")]
    EnumKw,
    /// `false`
    #[token("false")]
    FalseKw,
    /// `fn`
    #[token("fn")]
    FnKw,
    /// `for`
    #[token("for")]
    ForKw,
    /// `if`
    #[token("if")]
    IfKw,
    /// `impl`
    #[token("impl")]
    ImplKw,
    /// `in`
    #[token("in")]
    InKw,
    /// `infix`
    #[token("infix")]
    InfixKw,
    /// `infixr`
    #[token("infixr")]
    InfixrKw,
    /// `let`
    #[token("let")]
    LetKw,
    /// `loop`
    #[token("loop")]
    LoopKw,
    /// `match`
    #[token("match")]
    MatchKw,
    /// `mut`
    #[token("mut")]
    MutKw,
    /// `nonfix`
    #[token("nonfix")]
    NonfixKw,
    /// `pub`
    #[token("pub")]
    PubKw,
    /// `return`
    #[token("return")]
    ReturnKw,
    /// `self`
    #[token("self")]
    SelfKw,
    /// `Self`
    #[token("Self")]
    SelfTypeKw,
    /// `struct`
    #[token("struct")]
    StructKw,
    /// `trait`
    #[token("trait")]
    TraitKw,
    /// `true`
    #[token("true")]
    TrueKw,
    /// `use`
    #[token("use")]
    UseKw,
    /// `while`
    #[token("while")]
    WhileKw,
    /// A word that can name a field but nothing else. The parser makes keywords of `type` and
    /// `yield`, and the others are kept for later versions of the language.
    #[regex(
        "async|await|const|macro|mod|static|super|try|type|where|yield",
        priority = 10
    )]
    ReservedKw,

    /// `+`
    #[token("+")]
    Plus,
    /// `-`
    #[token("-")]
    Minus,
    /// `*`
    #[token("*")]
    Star,
    /// `/`
    #[token("/")]
    Slash,
    /// `%`
    #[token("%")]
    Percent,
    /// `&`
    #[token("&")]
    Amp,
    /// `|`
    #[token("|")]
    Pipe,
    /// `^`
    #[token("^")]
    Caret,
    /// `<<`
    #[token("<<")]
    LessLess,
    /// `>>`
    #[token(">>")]
    GreaterGreater,
    /// `&&`
    #[token("&&")]
    AmpAmp,
    /// `||`
    #[token("||")]
    PipePipe,
    /// `!`
    #[token("!")]
    Bang,
    /// `==`
    #[token("==")]
    EqualsEquals,
    /// `!=`
    #[token("!=")]
    BangEquals,
    /// `<`
    #[token("<")]
    Less,
    /// `<=`
    #[token("<=")]
    LessEquals,
    /// `>`
    #[token(">")]
    Greater,
    /// `>=`
    #[token(">=")]
    GreaterEquals,
    /// `=`
    #[token("=")]
    Equals,
    /// `+=`
    #[token("+=")]
    PlusEquals,
    /// `-=`
    #[token("-=")]
    MinusEquals,
    /// `*=`
    #[token("*=")]
    StarEquals,
    /// `/=`
    #[token("/=")]
    SlashEquals,
    /// `%=`
    #[token("%=")]
    PercentEquals,
    /// `&=`
    #[token("&=")]
    AmpEquals,
    /// `|=`
    #[token("|=")]
    PipeEquals,
    /// `^=`
    #[token("^=")]
    CaretEquals,
    /// `<<=`
    #[token("<<=")]
    LessLessEquals,
    /// `>>=`
    #[token(">>=")]
    GreaterGreaterEquals,
    /// `.`
    #[token(".")]
    Dot,
    /// `..`
    #[token("..")]
    DotDot,
    /// `..=`
    #[token("..=")]
    DotDotEquals,
    /// `,`
    #[token(",")]
    Comma,
    /// `:`
    #[token(":")]
    Colon,
    /// `::`
    #[token("::")]
    ColonColon,
    /// `;`
    #[token(";")]
    Semicolon,
    /// `?`
    #[token("?")]
    Question,
    /// `->`
    #[token("->")]
    Arrow,
    /// `=>`
    #[token("=>")]
    FatArrow,
    /// `_`
    #[token("_")]
    Underscore,
    /// `(`
    #[token("(")]
    LParen,
    /// `)`
    #[token(")")]
    RParen,
    /// `[`
    #[token("[")]
    LBracket,
    /// `]`
    #[token("]")]
    RBracket,
    /// `{`
    #[token("{")]
    LBrace,
    /// `}`
    #[token("}")]
    RBrace,

    /// A character that starts no token.
    Error,
}

fn block_comment(lexer: &mut logos::Lexer<'_, TokenKind>) {
    let rest = lexer.remainder();
    lexer.bump(rest.find("*/").map_or(rest.len(), |end| end + 2));
}
