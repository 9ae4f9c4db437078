//! The search for the blocks that declare items.

use rowan::{GreenNodeData, Language, NodeOrToken};
use rustc_hash::FxHashSet;
use syntax::{Eldiro, SyntaxKind, SyntaxNode};
use text_size::{TextRange, TextSize};

use super::Declarations;

/// The blocks and `mod`s that need a scope of their own, in written order. Few do, so this searches the
/// green tree, which unlike a walk over `SyntaxNode`s allocates nothing per node.
pub(super) fn blocks_with_items(
    root: &SyntaxNode,
    earlier: Option<&Declarations>,
) -> Vec<SyntaxNode> {
    // A function that is shared with the earlier version, and had no such block there, has none here.
    let mut flat = FxHashSet::default();
    if let Some(Declarations {
        functions, scopes, ..
    }) = earlier
    {
        for (site, _) in functions {
            let scopes_before =
                |offset| scopes[1..].partition_point(|it| it.range.start() < offset);
            let range = site.node.text_range();
            if scopes_before(range.start()) == scopes_before(range.end()) {
                flat.insert(std::ptr::from_ref(&*site.green));
            }
        }
    }
    let green = root.green();
    let mut blocks = Vec::new();
    let mut stack = vec![(&*green, TextSize::new(0))];
    while let Some((node, mut offset)) = stack.pop() {
        cancellation::check();
        let kind = Eldiro::kind_from_raw(node.kind());
        if kind == SyntaxKind::Block && holds_items(node) || kind == SyntaxKind::ModDef {
            blocks.push(TextRange::at(offset, node.text_len()));
        }
        for child in node.children() {
            if let NodeOrToken::Node(child) = child
                && !flat.contains(&std::ptr::from_ref(child))
            {
                stack.push((child, offset));
            }
            offset += child.text_len();
        }
    }
    blocks.sort_by_key(|range| range.start());
    let find = |range| root.covering_element(range).into_node();
    blocks.into_iter().filter_map(find).collect()
}

/// Whether a block declares items, and so is a scope.
pub(crate) fn holds_items(block: &GreenNodeData) -> bool {
    use SyntaxKind::*;
    let mut kinds = block.children().map(|it| Eldiro::kind_from_raw(it.kind()));
    kinds.any(|kind| {
        matches!(
            kind,
            FnDef
                | StructDef
                | EnumDef
                | ImplDef
                | TraitDef
                | UseDecl
                | FixityDecl
                | TestDef
                | TypeAlias
        )
    })
}
