//! F-strings: their text, their holes and the format specs in those.

use smol_str::SmolStr;
use syntax::{SyntaxElement, SyntaxKind};

use crate::error::Errors;
use crate::text::{self, Layout, Touches};
use crate::view::{children, token};
use crate::{Expr, VariableRef};

views! {
    /// `f"x is {x}"`
    FString {}

    /// `{expr}` or `{expr:spec}`, in an f-string.
    Hole {
        /// The value to print.
        expr: Expr = child(),
        /// How to print it, if that is written.
        spec: FormatSpec = child(),
    }

    /// The `:>8` of a hole.
    FormatSpec {}
}

/// A part of an f-string.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum FStringPart {
    /// Text as it will be printed: never empty, and with no escapes or indentation left.
    Text(SmolStr),
    /// A value to be put in.
    Hole(Hole),
}

/// A format spec taken apart: `[[fill]align][+][#][0][width][.precision][notation]`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Spec {
    /// A space unless another is written.
    pub fill: char,
    /// Where the value stands within the width.
    pub align: Option<Align>,
    /// `+`: a sign on positive numbers too.
    pub plus: bool,
    /// `#`: a prefix such as `0x`.
    pub alternate: bool,
    /// `0`: padded with zeros after the sign.
    pub zero: bool,
    /// The least number of characters.
    pub width: Option<Count>,
    /// What follows the dot.
    pub precision: Option<Count>,
    /// The letter at the end.
    pub notation: Notation,
}

/// `<`, `^` or `>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Align {
    /// `<`
    Left,
    /// `^`
    Center,
    /// `>`
    Right,
}

/// A width or a precision: `8` or `name$`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Count {
    /// A number.
    Fixed(u16),
    /// The variable that holds the number.
    Variable(VariableRef),
}

/// The letter that ends a format spec.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Notation {
    /// No letter.
    Display,
    /// `?`
    Debug,
    /// `x`
    LowerHex,
    /// `X`
    UpperHex,
    /// `o`
    Octal,
    /// `b`
    Binary,
    /// `e`
    LowerExp,
    /// `E`
    UpperExp,
}

impl FString {
    /// The runs of text and the holes, in order.
    pub fn parts(&self) -> impl Iterator<Item = FStringPart> + use<> {
        self.decode(&mut Errors::new()).into_iter()
    }

    pub(crate) fn decode(&self, errors: &mut Errors) -> Vec<FStringPart> {
        let opener = token(&self.0, SyntaxKind::FStringStart);
        let opener = opener.as_ref().map_or("", |opener| opener.text());
        let is_part = |kind| matches!(kind, SyntaxKind::FStringText | SyntaxKind::Hole);
        let elements = self.0.children_with_tokens();
        let elements: Vec<_> = elements.filter(|it| is_part(it.kind())).collect();
        let last_run = elements.last().and_then(SyntaxElement::as_token);
        let layout = Layout::new(opener, last_run.map_or("", |run| run.text()));

        let part = |(index, element): (usize, &SyntaxElement)| match element {
            SyntaxElement::Node(hole) => Hole::cast(hole.clone()).map(FStringPart::Hole),
            SyntaxElement::Token(run) => {
                let touches = Touches {
                    opener: index == 0,
                    closer: index + 1 == elements.len(),
                };
                let start = run.text_range().start();
                let text = text::decode(&layout, run.text(), start, touches, errors);
                (!text.is_empty()).then(|| FStringPart::Text(text.into()))
            }
        };
        elements.iter().enumerate().filter_map(part).collect()
    }
}

impl FormatSpec {
    /// The spec taken apart, or `None` if it is not valid.
    pub fn parse(&self) -> Option<Spec> {
        let text = self.0.to_string();
        let mut reader = Reader {
            rest: text.strip_prefix(':')?,
            variables: children(&self.0),
        };
        let (fill, align) = reader.alignment();
        Some(Spec {
            fill,
            align,
            plus: reader.eat("+"),
            alternate: reader.eat("#"),
            zero: reader.eat("0"),
            width: reader.count(),
            precision: match reader.eat(".") {
                true => Some(reader.count()?),
                false => None,
            },
            notation: match reader.rest {
                "" => Notation::Display,
                "?" => Notation::Debug,
                "x" => Notation::LowerHex,
                "X" => Notation::UpperHex,
                "o" => Notation::Octal,
                "b" => Notation::Binary,
                "e" => Notation::LowerExp,
                "E" => Notation::UpperExp,
                _ => return None,
            },
        })
    }
}

/// A cursor over the text of a format spec.
struct Reader<'a, I> {
    rest: &'a str,
    /// The nodes of the names in `rest`.
    variables: I,
}

impl<I: Iterator<Item = VariableRef>> Reader<'_, I> {
    fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text);
        rest.inspect(|rest| self.rest = rest).is_some()
    }

    fn alignment(&mut self) -> (char, Option<Align>) {
        let align = |c| match c? {
            '<' => Some(Align::Left),
            '^' => Some(Align::Center),
            '>' => Some(Align::Right),
            _ => None,
        };
        let mut chars = self.rest.chars();
        let (first, after_first) = (chars.next(), chars.as_str());
        if let (Some(fill), Some(align)) = (first, align(chars.next())) {
            self.rest = chars.as_str();
            return (fill, Some(align));
        }
        if align(first).is_some() {
            self.rest = after_first;
        }
        (' ', align(first))
    }

    fn count(&mut self) -> Option<Count> {
        let rest = self.rest.trim_start_matches(|c: char| c.is_ascii_digit());
        if let Ok(count) = self.rest[..self.rest.len() - rest.len()].parse() {
            self.rest = rest;
            return Some(Count::Fixed(count));
        }
        let (name, rest) = self.rest.split_once('$').filter(|it| !it.0.contains('.'))?;
        let variable = self.variables.next()?;
        (variable.name()?.text() == name).then(|| {
            self.rest = rest;
            Count::Variable(variable)
        })
    }
}
