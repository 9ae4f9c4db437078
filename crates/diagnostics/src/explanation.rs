//! The long form of each code, from the pages in `explanations/`.

const PAGES: &str = include_str!(concat!(env!("OUT_DIR"), "/explanations.md"));

/// One section of a page, headed `## E0301: title`.
#[derive(Debug, Clone, Copy)]
pub struct Explanation {
    pub code: &'static str,
    pub title: &'static str,
    /// Markdown, with a wrong example and a right one.
    pub text: &'static str,
}

/// Every explanation, in the order of the codes.
pub fn explanations() -> impl Iterator<Item = Explanation> {
    // A `##` comment in an example looks like a heading, but has no code after it.
    let starts = PAGES.match_indices("\n## ").filter_map(|(start, marker)| {
        let heading = PAGES[start + marker.len()..].lines().next()?;
        let (code, title) = heading.split_once(": ")?;
        code.strip_prefix(['E', 'W'])?.parse::<u16>().ok()?;
        Some((start, start + marker.len() + heading.len(), code, title))
    });
    let ends = starts
        .clone()
        .skip(1)
        .map(|(start, ..)| start)
        .chain([PAGES.len()]);
    let mut all: Vec<_> = starts
        .zip(ends)
        .map(|((_, body, code, title), end)| Explanation {
            code,
            title,
            text: PAGES[body..end].trim(),
        })
        .collect();
    all.sort_by_key(|it| it.code);
    all.into_iter()
}
