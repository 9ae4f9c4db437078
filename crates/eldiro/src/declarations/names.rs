//! The names that a host gives, which must be ones that a script could write.

use syntax::SyntaxKind;

use super::{Fault, Role};

/// The most modules that a name may lie within.
const MAX_NESTING: usize = 16;

/// A name such as `math::noise::at`, taken apart.
#[derive(Clone)]
pub(super) struct Path {
    /// The modules around it, or its type.
    pub(super) scope: Vec<String>,
    pub(super) name: String,
}

impl Path {
    /// `what` is the sort of thing that it names.
    pub(super) fn parse(text: &str, what: &str) -> Result<Self, Fault> {
        let mut scope = Vec::from_iter(text.split("::").map(str::to_owned));
        let are_names = scope.iter().all(|it| is_name(it));
        match scope.pop().filter(|_| are_names) {
            None => Err(format!("{text:?} cannot be the name of a {what}")),
            Some(_) if scope.len() > MAX_NESTING => {
                Err(format!("`{text}` is in over {MAX_NESTING} modules"))
            }
            Some(_) if scope.first().is_some_and(|it| it == "std") => Err(format!(
                "`{text}` cannot be in `std`, which is the library's module"
            )),
            Some(name) => Ok(Self { scope, name }),
        }
    }
}

/// Takes `pad(text, width)` apart. The list may be missing.
pub(super) fn split_head(head: &str) -> (&str, Option<Vec<&str>>) {
    match head.strip_suffix(')').and_then(|it| it.split_once('(')) {
        Some((name, list)) => {
            let params = list.trim().split_terminator(',').map(str::trim);
            (name, Some(params.collect()))
        }
        None => (head, None),
    }
}

/// The names of so many parameters. Those that the host does not name get a letter each.
pub(super) fn parameter_names(
    role: Role,
    count: usize,
    written: Option<Vec<&str>>,
) -> Result<Vec<String>, Fault> {
    let mut names = Vec::from_iter((role != Role::Function).then(|| "self".to_owned()));
    let Some(written) = written.or((role == Role::Setter).then(|| vec!["value"])) else {
        names.extend(('a'..).take(count).skip(names.len()).map(String::from));
        return Ok(names);
    };
    if let Some(name) = written.iter().find(|name| !is_name(name)) {
        return Err(format!("{name:?} cannot be the name of a parameter"));
    }
    let (given, wanted) = (written.len(), count - names.len());
    if given != wanted {
        return Err(format!(
            "the number of parameters is {given}, but the closure has {wanted} to name"
        ));
    }
    names.extend(written.into_iter().map(String::from));
    Ok(names)
}

/// Whether the text is one identifier that a script can see.
pub(crate) fn is_name(text: &str) -> bool {
    let mut tokens = lexer::Lexer::new(text).map(|token| SyntaxKind::from(token.kind));
    !text.starts_with('_') && tokens.next() == Some(SyntaxKind::Ident) && tokens.next().is_none()
}
