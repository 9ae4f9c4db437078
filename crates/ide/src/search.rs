//! Finding an item by its name, in every file. The match is a fuzzy one: `rdf` finds `read_file`.

use crate::{Item, Kind, Location, Workspace, items};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found {
    pub name: String,
    pub kind: Kind,
    /// The type, trait, `impl` or `mod` that it is a member of.
    pub container: Option<String>,
    pub location: Location,
}

/// The items whose names hold the query's letters in order, whatever their case; shortest first.
pub fn search(workspace: &Workspace, query: &str) -> Vec<Found> {
    let is_match = |item: &Item| {
        let mut letters = item.name.chars().flat_map(char::to_lowercase);
        let mut wanted = query.chars().flat_map(char::to_lowercase);
        item.kind != Kind::Impl && wanted.all(|wanted| letters.any(|it| it == wanted))
    };
    let mut found = Vec::new();
    for (path, root) in workspace.trees() {
        let outermost = items(&root);
        let mut waiting = Vec::from_iter(outermost.iter().rev().map(|it| (it, None)));
        while let Some((item, container)) = waiting.pop() {
            waiting.extend(item.children.iter().rev().map(|it| (it, Some(item))));
            // The fields of a variant are too small a thing to be found from everywhere.
            if is_match(item) && container.is_none_or(|it| it.kind != Kind::Variant) {
                let (path, range) = (path.to_owned(), item.name_range);
                found.push(Found {
                    name: item.name.clone(),
                    kind: item.kind,
                    container: container.map(|it| it.name.clone()),
                    location: Location { path, range },
                });
            }
        }
    }
    found.sort_by_key(|it| it.name.len());
    found
}
