//! What the name of a Rust type tells about it.
//!
//! A `Serialize` shows nothing of itself without a value. So all that is known of the result of
//! `|| Serde(orders)` is its name, `alloc::vec::Vec<shop::Order>`: a list of whatever `shop::Order`
//! turns out to be. Rust promises little about these names, so they are only ever looked up.

use super::format::{Format, Registry, Scalar};

/// A name that has been taken apart: `shop::Page<u8>` is the path `shop::Page` and the argument `u8`.
pub(crate) struct TypeName<'a> {
    pub(crate) whole: &'a str,
    path: &'a str,
    /// Those that are types, and so no lifetime or constant.
    pub(crate) args: Vec<&'a str>,
}

impl<'a> TypeName<'a> {
    /// It looks through references and smart pointers, as serde does.
    pub(crate) fn parse(text: &'a str) -> Self {
        let whole = text.trim_start_matches('&').trim_start_matches("mut ");
        let (path, args) = match whole.strip_suffix('>').and_then(split_last_bracket) {
            Some((path, args)) => (path, split_at_commas(args)),
            None => (whole, Vec::new()),
        };
        let name = Self { whole, path, args };
        match (name.std_ident(), &name.args[..]) {
            (Some("Box" | "Rc" | "Arc" | "Cow"), [inner, ..]) => Self::parse(inner),
            _ => name,
        }
    }

    /// The type inside any number of `Option`s.
    pub(super) fn without_option(self) -> Self {
        match (self.std_ident(), &self.args[..]) {
            (Some("Option"), [inner]) => Self::parse(inner).without_option(),
            _ => self,
        }
    }

    /// The last part of the path.
    pub(crate) fn ident(&self) -> &'a str {
        self.path.rsplit("::").next().unwrap_or_default()
    }

    /// The same, if the type is of the standard library.
    pub(super) fn std_ident(&self) -> Option<&'a str> {
        let root = self.path.split_once("::");
        let is_std = root.is_none_or(|(root, _)| matches!(root, "core" | "alloc" | "std"));
        is_std.then(|| self.ident())
    }

    /// The form of a type that has been traced or is of the standard library. Any other is only named.
    pub(crate) fn format(&self, registry: &Registry) -> Format {
        if let Some(traced) = registry.types.get(self.whole) {
            return traced.clone();
        }
        let inner = |text| Box::new(Self::parse(text).format(registry));
        let between = |open, close| self.whole.strip_prefix(open)?.strip_suffix(close);
        if let Some(items) = between('(', ')') {
            let items = split_at_commas(items).into_iter();
            return Format::Tuple(items.map(|item| *inner(item)).collect());
        }
        if let Some(slice) = between('[', ']') {
            let array = slice.rsplit_once("; ");
            let array = array.filter(|(_, len)| len.parse::<usize>().is_ok());
            return Format::List(inner(array.map_or(slice, |(element, _)| element)));
        }
        let plain = |kind| Format::Scalar {
            kind,
            is_plain: true,
        };
        match (self.std_ident().unwrap_or_default(), &self.args[..]) {
            ("i8" | "i16" | "i32" | "i64" | "i128" | "isize", []) => plain(Scalar::Int),
            ("u8" | "u16" | "u32" | "u64" | "u128" | "usize", []) => plain(Scalar::Int),
            ("f32" | "f64", []) => plain(Scalar::Float),
            ("bool", []) => plain(Scalar::Bool),
            ("char", []) => plain(Scalar::Char),
            ("str" | "String" | "Path" | "PathBuf", []) => plain(Scalar::String),
            ("Option", [value]) => Format::Option(inner(value)),
            ("Vec" | "VecDeque" | "LinkedList" | "BinaryHeap", [element, ..]) => {
                Format::List(inner(element))
            }
            ("HashSet" | "BTreeSet", [element, ..]) => Format::Set(inner(element)),
            ("HashMap" | "BTreeMap", [key, value, ..]) => {
                Format::Map(Box::new([*inner(key), *inner(value)]))
            }
            _ => Format::Named(self.whole.to_owned()),
        }
    }
}

/// Splits `a<b>::c<d<e>`, which has lost its last `>`, into `a<b>::c` and `d<e>`.
fn split_last_bracket(text: &str) -> Option<(&str, &str)> {
    let mut depth = 1;
    let open = text.rfind(|letter| {
        depth += i32::from(letter == '>') - i32::from(letter == '<');
        depth == 0
    })?;
    Some((&text[..open], &text[open + 1..]))
}

/// The types in a list, whose own commas are inside brackets.
fn split_at_commas(list: &str) -> Vec<&str> {
    let mut depth = 0;
    let items = list.split(|letter| {
        depth += i32::from("<([".contains(letter)) - i32::from(">)]".contains(letter));
        letter == ',' && depth == 0
    });
    let is_type = |item: &&str| {
        item.starts_with(|it: char| it.is_alphabetic() || "_&([".contains(it))
            && !matches!(*item, "true" | "false")
    };
    items.map(str::trim).filter(is_type).collect()
}
