//! How one version of a module differs from the one before.

use rowan::{GreenNodeData, Language, NodeOrToken};
use syntax::{Eldiro, SyntaxKind};
use text_size::{TextRange, TextSize};

use crate::declarations::Declarations;

/// A change that no declaration can tell from a change of blanks.
#[derive(Clone, Copy)]
pub(super) enum Edit {
    None,
    /// The old and the new range of a block that holds no items. The tree around it is as it was.
    Block {
        old: TextRange,
        new: TextRange,
    },
}

impl Edit {
    pub(super) fn between(old: &Declarations, new: &Declarations) -> Option<Self> {
        let edit = of_trees(&old.green, &new.green)?;
        let has_items = |declarations: &Declarations, block: TextRange| {
            let mut blocks = declarations.scopes.iter().skip(1);
            blocks.any(|it| block.contains_range(it.range))
        };
        match edit {
            Self::Block {
                old: before,
                new: after,
            } if has_items(old, before) || has_items(new, after) => None,
            _ => Some(edit),
        }
    }

    /// Where an offset outside the block has gone.
    pub(super) fn shift(self, offset: TextSize) -> TextSize {
        match self {
            Self::Block { old, new } if old.end() <= offset => offset - old.end() + new.end(),
            _ => offset,
        }
    }

    pub(super) fn is_within(self, range: TextRange) -> bool {
        matches!(self, Self::Block { old, .. } if range.contains_range(old))
    }
}

/// Goes down while only one child differs, and takes the last block on the way.
fn of_trees<'a>(mut old: &'a GreenNodeData, mut new: &'a GreenNodeData) -> Option<Edit> {
    if is_same(old, new) {
        return Some(Edit::None);
    }
    let (mut start, mut edit) = (TextSize::new(0), None);
    while old.kind() == new.kind() {
        if Eldiro::kind_from_raw(old.kind()) == SyntaxKind::Block {
            let [old, new] = [old, new].map(|it| TextRange::at(start, it.text_len()));
            edit = Some(Edit::Block { old, new });
        }
        let mut changed = old
            .children()
            .zip(new.children())
            .enumerate()
            .filter(|(_, pair)| match *pair {
                (NodeOrToken::Node(old), NodeOrToken::Node(new)) => !is_same(old, new),
                (old, new) => old != new,
            });
        let same_count = old.children().len() == new.children().len();
        let (true, Some((index, (NodeOrToken::Node(before), NodeOrToken::Node(after)))), None) =
            (same_count, changed.next(), changed.next())
        else {
            break;
        };
        start += old
            .children()
            .take(index)
            .map(|it| it.text_len())
            .sum::<TextSize>();
        (old, new) = (before, after);
    }
    edit
}

/// Most of an edited tree is shared with the old one.
pub(super) fn is_same(old: &GreenNodeData, new: &GreenNodeData) -> bool {
    std::ptr::eq(old, new) || old == new
}
