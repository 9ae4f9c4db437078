//! Parsing a file of the library without its functions, and each function when it is needed.
//!
//! A program calls few of the functions in the files that it touches. So such a file is first read
//! as a *skeleton*, in which a function is a stub of a few tokens: enough to declare its name.
//!
//! ```text
//! impl Int {                              ImplDef   parsed
//!     fn abs(self) -> Int { … }             FnDef   "fn " "abs" "(self" ") -> Int { … }"
//!     fn pow(self, n: Int) -> Int { … }     FnDef   "fn " "pow" "(self, n: Int" ") -> Int { … }"
//! }
//! ```
//!
//! A stub holds the text of its function, so every node has the range that it has in the whole tree.
//! To lower `abs`, its text is parsed and the result takes the place of its stub. JavaScript engines
//! call this lazy parsing.
//!
//! Even the lexer is spared, because the library is formatted: an item starts where a line has a
//! keyword at the indentation of its list. This does not find items inside a body, so the library
//! has none. The tests below compare each skeleton with the whole tree.

use std::sync::OnceLock;

use rowan::{GreenToken, Language, NodeOrToken};
use syntax::{Eldiro, GreenNode, SyntaxKind, SyntaxNode};

use crate::{FunctionId, ItemId, ModuleId, ModuleKind, Program};

type Element = NodeOrToken<GreenNode, GreenToken>;

/// The trees that have been made from the skeleton of a file.
pub(super) struct FilledTrees {
    /// For each function, the skeleton with that one parsed.
    with_function: Box<[OnceLock<GreenNode>]>,
    whole: OnceLock<GreenNode>,
}

impl Program {
    /// The tree of a module's text.
    pub fn syntax(&self, module: ModuleId) -> SyntaxNode {
        let Some(trees) = self.filled_trees(module) else {
            return self.declarations(module).root();
        };
        let whole = || parse(self.file_text(module.file()));
        SyntaxNode::new_root(trees.whole.get_or_init(whole).clone())
    }

    /// A tree of the function's module, in which other functions may be stubs.
    pub(crate) fn syntax_with(&self, function: FunctionId) -> SyntaxNode {
        let function = match self.default_of(function) {
            Some(ItemId::Function(with_the_parameter)) => with_the_parameter,
            _ => function,
        };
        let (declarations, index) = (self.declarations(function.module), function.index as usize);
        let (root, (site, _)) = (declarations.root(), &declarations.functions[index]);
        let trees = self.filled_trees(function.module);
        let Some(trees) = trees.filter(|_| is_stub(&site.green)) else {
            return root;
        };
        let filled = trees.with_function[index].get_or_init(|| {
            let text = &self.file_text(function.module.file())[site.node.text_range()];
            site.node.to_node(&root).replace_with(parse_item(text))
        });
        SyntaxNode::new_root(filled.clone())
    }

    /// `None` outside the library, where a file is parsed whole.
    fn filled_trees(&self, module: ModuleId) -> Option<&FilledTrees> {
        let unfilled = || FilledTrees {
            with_function: self.functions(module).map(|_| OnceLock::new()).collect(),
            whole: OnceLock::new(),
        };
        (self.kind(module) == ModuleKind::Library)
            .then(|| &**self.slot(module).trees.get_or_init(|| unfilled().into()))
    }
}

pub(super) fn skeleton(text: &str) -> SyntaxNode {
    SyntaxNode::new_root(node(SyntaxKind::Root, items(text, "")))
}

/// The nodes of a list of items. Those between two stubs are parsed together, which is cheaper.
fn items(text: &str, indent: &str) -> Vec<Element> {
    let starts = Vec::from_iter(item_starts(text, indent).chain([text.len()]));
    let (mut elements, mut done) = (Vec::new(), 0);
    for (&start, &end) in starts.iter().zip(&starts[1..]) {
        let item = &text[start..end];
        if let Some(skimmed) = stub(item).or_else(|| impl_of_stubs(item)) {
            parse_into(&mut elements, &text[done..start]);
            elements.push(skimmed.into());
            done = end;
        }
    }
    parse_into(&mut elements, &text[done..]);
    elements
}

/// An item runs up to the next start, since the parser too gives a node the trivia that follows it.
fn item_starts(text: &str, indent: &str) -> impl Iterator<Item = usize> {
    let lines = text.match_indices('\n').map(|(at, _)| at + 1);
    let indented = lines.filter(move |&at| text[at..].starts_with(indent));
    let starts = [0].into_iter().chain(indented.map(|at| at + indent.len()));
    starts.filter(|&at| text.as_bytes().get(at).is_some_and(u8::is_ascii_lowercase))
}

fn stub(item: &str) -> Option<GreenNode> {
    let (kind, keywords) = [(SyntaxKind::FnKw, "fn "), (SyntaxKind::PubKw, "pub fn ")]
        .into_iter()
        .find(|(_, keywords)| item.starts_with(keywords))?;
    let named = &item[keywords.len()..];
    let (name, rest) = named.split_at(named.find(['(', '<'])?);
    let (params, rest) = rest.split_at(closing_parenthesis(rest)?);
    let children = [
        token(kind, keywords),
        token(SyntaxKind::Ident, name),
        params_stub(params)?,
        token(UNPARSED, rest),
    ];
    Some(node(SyntaxKind::FnDef, children))
}

/// The offset of the parenthesis that closes the first.
fn closing_parenthesis(text: &str) -> Option<usize> {
    let mut depth = 0;
    text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        byte == b')' && depth == 0
    })
}

/// A default is a function to declare, so each parameter that has one gets a stub too.
fn params_stub(params: &str) -> Option<Element> {
    if !params.contains('=') {
        return Some(token(UNPARSED, params));
    }
    let (mut children, mut before) = (Vec::new(), params);
    while let Some((typed, _)) = before.rsplit_once(" = ") {
        let colon = typed.rfind(": ")?;
        let start = typed[..colon].rfind(['(', ' '])? + 1;
        let end = before.trim_end().trim_end_matches(',').len();
        let name = [token(SyntaxKind::Ident, &before[start..colon])];
        let param = [
            node(SyntaxKind::NamePattern, name).into(),
            token(SyntaxKind::Equals, &before[colon..end]),
        ];
        children.push(token(UNPARSED, &before[end..]));
        children.push(node(SyntaxKind::Param, param).into());
        before = &before[..start];
    }
    children.push(token(UNPARSED, before));
    Some(node(SyntaxKind::ParamList, children.into_iter().rev()).into())
}

/// The kind of the tokens that hold a stub's other text. The library has no errors that could be taken for one.
const UNPARSED: SyntaxKind = SyntaxKind::Error;

fn is_stub(function: &GreenNode) -> bool {
    let last = function.children().next_back();
    last.is_some_and(|it| Eldiro::kind_from_raw(it.kind()) == UNPARSED)
}

/// Parses an `impl` as if it were empty, and puts its methods before the closing brace.
fn impl_of_stubs(item: &str) -> Option<GreenNode> {
    const INDENT: &str = "    ";
    if !item.starts_with("impl") {
        return None;
    }
    let (start, end) = (item_starts(item, INDENT).nth(1)?, item.rfind("\n}")? + 1);
    let empty = parse_item(&[&item[..start], &item[end..]].concat());
    let mut kinds = empty.children().map(|it| Eldiro::kind_from_raw(it.kind()));
    let brace = kinds.position(|kind| kind == SyntaxKind::RBrace)?;
    Some(empty.splice_children(brace..brace, items(&item[start..end], INDENT)))
}

fn node(
    kind: SyntaxKind,
    children: impl IntoIterator<Item = Element, IntoIter: ExactSizeIterator>,
) -> GreenNode {
    GreenNode::new(Eldiro::kind_to_raw(kind), children)
}

fn token(kind: SyntaxKind, text: &str) -> Element {
    GreenToken::new(Eldiro::kind_to_raw(kind), text).into()
}

fn parse(text: &str) -> GreenNode {
    parser::parse(text).syntax().green().into_owned()
}

fn parse_into(elements: &mut Vec<Element>, text: &str) {
    if !text.is_empty() {
        elements.extend(parse(text).children().map(|it| it.to_owned()));
    }
}

fn parse_item(text: &str) -> GreenNode {
    let root = parse(text);
    let item = root.children().find_map(NodeOrToken::into_node);
    item.expect("the text starts with an item").to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::declarations::{Declarations, declare};

    fn library() -> impl Iterator<Item = (ModuleId, &'static str)> {
        (0..)
            .map(ModuleId)
            .zip(library::FILES.iter().map(|it| it.name))
    }

    #[test]
    fn a_skeleton_declares_the_functions_and_scopes_of_the_whole_tree() {
        let program = Program::new();
        let summary = |it: &Declarations| {
            let functions = it
                .functions
                .iter()
                .map(|(site, owner)| (site.name.clone(), site.node, site.public, *owner));
            (Vec::from_iter(functions), it.scopes.len())
        };
        for (module, name) in library() {
            let whole = declare(module, ModuleKind::Library, &program.syntax(module), None);
            assert!(
                summary(program.declarations(module)) == summary(&whole),
                "`{name}` must be formatted, and have no item inside a body"
            );
        }
    }

    #[test]
    fn a_function_parsed_alone_is_that_of_the_whole_tree() {
        let program = Program::new();
        for (module, name) in library() {
            for function in program.functions(module) {
                let site = program.site(ItemId::Function(function));
                let [alone, whole] = [program.syntax_with(function), program.syntax(module)]
                    .map(|root| site.node.to_node(&root).green().into_owned());
                assert!(alone == whole, "`{}` in `{name}`", site.name);
            }
        }
    }

    #[test]
    fn a_header_is_lowered_without_parsing_the_functions_around_it() {
        let program = Program::new();
        let list = program.library_module("list").unwrap();
        let is_len = |&id: &FunctionId| program.name(crate::Definition::Function(id)) == "len";
        assert!(program[program.functions(list).find(is_len).unwrap()].has_self);

        let trees = program.filled_trees(list).unwrap();
        let parsed = trees.with_function.iter().filter_map(OnceLock::get);
        assert_eq!((parsed.count(), trees.whole.get()), (1, None));
    }
}
