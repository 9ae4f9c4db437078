//! The printable form of a tree, shared by the AST and the HIR.
//!
//! An [`Outline`] says what to show and not how, so one value becomes plain text, coloured text,
//! DOT or JSON. This is its plain text:
//!
//! ```text
//! BinaryExpr
//! ├─ lhs: Literal 5
//! ├─ op:  +
//! └─ rhs: None
//! ```

use std::borrow::Cow;
use std::fmt;

use crate::TextRange;

/// A row, `role: index label detail facts`, and the rows below it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Outline {
    /// What this is to its parent: `lhs`.
    pub role: Option<Cow<'static, str>>,
    /// Where the node lies in the arenas of its body.
    pub index: Option<ArenaIndex>,
    /// The type of a node, or the text of a leaf. It holds no line break.
    pub label: Cow<'static, str>,
    /// What follows the label: a name, a value, where a name was defined. It may be empty.
    pub detail: String,
    pub facts: Vec<Fact>,
    pub style: Style,
    pub range: Option<TextRange>,
    /// Marks a definition that other rows may link to.
    pub id: Option<u64>,
    /// The `id` of the definition that this row uses, which may lie outside the tree.
    pub link: Option<u64>,
    pub children: Vec<Outline>,
    /// Whether it has children that are left out for being too deep.
    pub is_cut: bool,
}

/// A place in one of the four arenas of a body. Each arena counts from zero, so each has its own
/// prefix: `#2`, `pat2`, `local2` and `type2`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArenaIndex {
    Expr(u32),
    Pat(u32),
    Local(u32),
    Type(u32),
}

/// Something that is known about a node, kept apart from its detail so that a program can read it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fact {
    /// The index of the local variable that it binds or uses.
    Local(u32),
    Type(String),
    /// The `dyn` type that its value is converted to.
    Coercion(String),
    /// The function, `impl` or field that the types chose for it.
    Choice(String),
}

/// What sort of thing a label is, for colouring.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// The type of a node: `BinaryExpr`.
    Node,
    /// Text from the program: a name or an operator.
    Leaf,
    /// A part that is not there: `None`, `Missing`.
    Absent,
}

/// One line of the text form: `guides`, `role` and the outline's [heading](Outline::heading).
pub struct Row<'a> {
    /// The box-drawing characters that start the line.
    pub guides: String,
    /// The role and its colon, padded to line up with its siblings'; or nothing.
    pub role: String,
    pub depth: usize,
    pub outline: &'a Outline,
}

impl Outline {
    pub fn node(label: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Style::Node, label.into())
    }

    pub fn leaf(text: impl Into<String>) -> Self {
        Self::new(Style::Leaf, text.into().into())
    }

    pub fn absent(label: &'static str) -> Self {
        Self::new(Style::Absent, label.into())
    }

    fn new(style: Style, label: Cow<'static, str>) -> Self {
        Self {
            role: None,
            index: None,
            label,
            detail: String::new(),
            facts: Vec::new(),
            style,
            range: None,
            id: None,
            link: None,
            is_cut: false,
            children: Vec::new(),
        }
    }

    pub fn with_role(mut self, role: impl Into<Cow<'static, str>>) -> Self {
        self.role = Some(role.into());
        self
    }

    pub fn with_detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = detail.into();
        self
    }

    pub fn with_index(mut self, index: ArenaIndex) -> Self {
        self.index = Some(index);
        self
    }

    pub fn with_facts(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.facts.extend(facts);
        self
    }

    pub fn with_range(mut self, range: TextRange) -> Self {
        self.range = Some(range);
        self
    }

    pub fn with_id(mut self, id: u64) -> Self {
        self.id = Some(id);
        self
    }

    pub fn with_link(mut self, id: u64) -> Self {
        self.link = Some(id);
        self
    }

    pub fn with_child(mut self, child: Outline) -> Self {
        self.children.push(child);
        self
    }

    pub fn with_children(mut self, children: impl IntoIterator<Item = Outline>) -> Self {
        self.children.extend(children);
        self
    }

    /// A copy of this row alone.
    pub fn without_children(&self) -> Self {
        Self {
            role: self.role.clone(),
            label: self.label.clone(),
            detail: self.detail.clone(),
            facts: self.facts.clone(),
            children: Vec::new(),
            ..*self
        }
    }

    /// The text of this row alone, without its role: `#2 Binary + : Int`.
    pub fn heading(&self) -> impl fmt::Display {
        fmt::from_fn(|f| {
            if let Some(index) = self.index {
                write!(f, "{index} ")?;
            }
            f.write_str(&self.label)?;
            if !self.detail.is_empty() {
                write!(f, " {}", self.detail)?;
            }
            self.facts.iter().try_for_each(|fact| write!(f, " {fact}"))
        })
    }

    /// The lines of the text form, made one at a time and without recursion.
    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        // For each depth, the rows that are still to come.
        let mut levels = vec![Siblings::new(std::slice::from_ref(self))];
        std::iter::from_fn(move || {
            while levels.last()?.rest.len() == 0 {
                levels.pop();
            }
            let level = levels.last_mut()?;
            let outline = level.rest.next()?;
            let role = match &outline.role {
                Some(role) => format!("{:1$} ", format!("{role}:"), level.role_width + 1),
                None => String::new(),
            };
            let depth = levels.len() - 1;
            let guide = |index: usize| match (index == depth, levels[index].rest.len() > 0) {
                (true, true) => "├─ ",
                (true, false) => "└─ ",
                (false, true) => "│  ",
                (false, false) => "   ",
            };
            let guides = (1..=depth).map(guide).collect();
            levels.push(Siblings::new(&outline.children));
            Some(Row {
                guides,
                role,
                depth,
                outline,
            })
        })
    }
}

struct Siblings<'a> {
    rest: std::slice::Iter<'a, Outline>,
    role_width: usize,
}

impl<'a> Siblings<'a> {
    fn new(outlines: &'a [Outline]) -> Self {
        let roles = outlines.iter().filter_map(|it| it.role.as_ref());
        Self {
            rest: outlines.iter(),
            role_width: roles.map(|role| role.chars().count()).max().unwrap_or(0),
        }
    }
}

impl fmt::Display for Row<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.guides, self.role, self.outline.heading())
    }
}

impl ArenaIndex {
    /// The name of the arena, and the position in it.
    pub fn parts(self) -> (&'static str, u32) {
        match self {
            Self::Expr(index) => ("expr", index),
            Self::Pat(index) => ("pat", index),
            Self::Local(index) => ("local", index),
            Self::Type(index) => ("type", index),
        }
    }
}

impl fmt::Display for ArenaIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.parts()) {
            (Self::Expr(_), (_, index)) => write!(f, "#{index}"),
            (_, (arena, index)) => write!(f, "{arena}{index}"),
        }
    }
}

impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local(index) => ArenaIndex::Local(*index).fmt(f),
            Self::Type(ty) => write!(f, ": {ty}"),
            Self::Coercion(ty) => write!(f, "as {ty}"),
            Self::Choice(choice) => write!(f, "⇒ {choice}"),
        }
    }
}

/// Every row, each with its line end.
impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().try_for_each(|row| writeln!(f, "{row}"))
    }
}
