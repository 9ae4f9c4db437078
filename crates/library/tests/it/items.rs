//! The library's items, read from its lines. That is enough because the sources are formatted.

pub(crate) struct Item {
    /// The type whose `impl` holds it, or else its module. It is empty in the prelude.
    pub(crate) owner: String,
    pub(crate) name: String,
    /// Its head on one line, from its name on: `pow(self, exponent: Int) -> Int`.
    pub(crate) head: String,
    pub(crate) doc: String,
    pub(crate) is_public: bool,
    pub(crate) needs_linking: bool,
}

impl Item {
    pub(crate) fn path(&self) -> String {
        match self.owner.as_str() {
            "" => self.name.clone(),
            owner => format!("{owner}::{}", self.name),
        }
    }

    /// Each is the word before a colon, as no type of a parameter has one.
    pub(crate) fn parameter_names(&self) -> Vec<&str> {
        let (_, list) = self.head.split_once('(').unwrap_or_default();
        let before_colons = list.rsplit(": ").skip(1);
        let mut names = Vec::from_iter(before_colons.filter_map(|it| it.rsplit(' ').next()));
        names.reverse();
        names
    }
}

/// The items of a file, apart from the methods of traits and of their `impl`s.
pub(crate) fn of(file: &library::File) -> Vec<Item> {
    let module = file.name.strip_prefix("std::").unwrap_or_default();
    let (mut items, mut doc, mut block) = (Vec::new(), Vec::new(), "");
    let mut lines = file.source.lines();
    while let Some(line) = lines.next() {
        if let Some(sentence) = line.trim().strip_prefix("## ") {
            doc.push(sentence);
            continue;
        }
        let doc = std::mem::take(&mut doc).join(" ");
        let is_top_level = !line.starts_with(' ');
        if is_top_level && !line.is_empty() {
            block = line;
        }
        let declaration = line.trim().trim_start_matches("pub ");
        let Some((keyword @ ("fn" | "struct" | "enum" | "trait"), head)) =
            declaration.split_once(' ')
        else {
            continue;
        };
        let mut head = head.to_owned();
        while head.matches('(').count() > head.matches(')').count() {
            head = format!("{head} {}", lines.next().expect("it is closed").trim());
        }
        let head = head.replace("( ", "(").replace(", )", ")");
        let owner = match (is_top_level, implemented_type(block)) {
            (true, _) => module,
            (false, Some(ty)) => ty,
            (false, None) => continue,
        };
        let name = first_word(&head);
        items.push(Item {
            is_public: (line.starts_with("pub ") || !is_top_level)
                && !name.starts_with('_')
                && !owner.starts_with('_'),
            needs_linking: keyword == "fn" && !head.contains('{'),
            owner: owner.into(),
            name: name.into(),
            head: head.split(" {").next().unwrap_or_default().into(),
            doc,
        });
    }
    items
}

/// `List` for `impl<T: Ord> List<T> {`.
fn implemented_type(line: &str) -> Option<&str> {
    let rest = line
        .strip_prefix("impl")
        .filter(|_| !line.contains(" for "))?;
    let (_, ty) = rest.split_once(if rest.starts_with('<') { "> " } else { " " })?;
    Some(first_word(ty))
}

fn first_word(text: &str) -> &str {
    let mut words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
    words.next().unwrap_or_default()
}
