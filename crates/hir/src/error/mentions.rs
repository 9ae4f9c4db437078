//! An index of the words that decide how an unused variable may be renamed.
//!
//! The fix for an unused `x` is to call it `_x`. That is wrong if there is another `_x` in scope,
//! if a string such as `"{x}"` only lacks its `f`, or if a call names the parameter. Each function or script is indexed once,
//! however many of its variables are unused.

use rowan::{Language, NodeOrToken};
use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use syntax::{Eldiro, SyntaxKind, SyntaxNode};
use text_size::TextSize;

#[derive(Default)]
pub(crate) struct Mentions {
    bodies: FxHashMap<SyntaxNode, Words>,
}

/// The offsets of each word, in order.
#[derive(Default)]
struct Words {
    underscored: Places,
    in_holes: Places,
    arguments: Places,
}

type Places = FxHashMap<SmolStr, Vec<TextSize>>;

impl Mentions {
    /// Whether a name that starts with `_` is written in the scope.
    pub(super) fn is_taken(&mut self, scope: &SyntaxNode, name: &str) -> bool {
        occurs(&self.words(scope).underscored, name, scope)
    }

    /// Whether a string in the scope would use the variable, if it did not lack its `f`.
    pub(super) fn is_in_hole(&mut self, scope: &SyntaxNode, name: &str) -> bool {
        occurs(&self.words(scope).in_holes, name, scope)
    }

    /// Whether a call in the file gives an argument by this name.
    pub(super) fn names_argument(&mut self, root: &SyntaxNode, name: &str) -> bool {
        occurs(&self.words(root).arguments, name, root)
    }

    fn words(&mut self, scope: &SyntaxNode) -> &Words {
        use SyntaxKind::{FnDef, Root, TestDef};
        let body = scope
            .ancestors()
            .find(|it| matches!(it.kind(), FnDef | TestDef | Root));
        let body = body.unwrap_or_else(|| scope.clone());
        self.bodies.entry(body).or_insert_with_key(Words::of)
    }
}

impl Words {
    /// A walk over the green tree allocates nothing for the tokens.
    fn of(body: &SyntaxNode) -> Self {
        let (mut words, mut offset) = (Self::default(), body.text_range().start());
        let green = body.green();
        let mut stack = vec![green.children()];
        while let Some(children) = stack.last_mut() {
            match children.next() {
                Some(NodeOrToken::Token(token)) => {
                    words.note(token.text(), offset);
                    offset += token.text_len();
                }
                Some(NodeOrToken::Node(node)) => {
                    if Eldiro::kind_from_raw(node.kind()) == SyntaxKind::NamedArg
                        && let Some(NodeOrToken::Token(name)) = node.children().next()
                    {
                        let places = words.arguments.entry(name.text().into());
                        places.or_default().push(offset);
                    }
                    stack.push(node.children());
                }
                None => drop(stack.pop()),
            }
        }
        words
    }

    fn note(&mut self, token: &str, offset: TextSize) {
        let add =
            |places: &mut Places, word: &str| places.entry(word.into()).or_default().push(offset);
        if token.starts_with('_') {
            add(&mut self.underscored, token);
        } else if token.starts_with('"') {
            let holes = token.split('{').skip(1).filter_map(|it| it.split_once('}'));
            let is_gap = |c: char| c != '_' && !c.is_alphanumeric();
            for word in holes.flat_map(|(hole, _)| hole.split(is_gap)) {
                add(&mut self.in_holes, word);
            }
        }
    }
}

fn occurs(places: &Places, word: &str, scope: &SyntaxNode) -> bool {
    let offsets = places.get(word).map_or(&[][..], Vec::as_slice);
    let range = scope.text_range();
    let first = offsets.partition_point(|&it| it < range.start());
    offsets.get(first).is_some_and(|&it| range.contains(it))
}
