//! The page that explains a diagnostic code.

use crate::{Line, Paint, highlight};

/// Turns the page's Markdown into lines. The error is a message for the user.
pub fn explanation(code: &str) -> Result<Vec<Line>, String> {
    let found = diagnostics::explanations().find(|it| it.code.eq_ignore_ascii_case(code));
    let found = found
        .ok_or_else(|| format!("there is no code `{code}`; `eldiro explain` lists them all"))?;

    let heading = format!("{}: {}", found.code, found.title);
    let mut lines = vec![Line::new(Paint::Heading, heading), Line::default()];
    let mut is_code = false;
    for line in found.text.lines() {
        match line.strip_prefix("```") {
            Some(info) => {
                is_code = !is_code;
                match info {
                    "eldiro,wrong" => lines.push(Line::new(Paint::Bad, "Wrong:")),
                    "eldiro" => lines.push(Line::new(Paint::Good, "Right:")),
                    _ => {}
                }
            }
            None if is_code && !line.is_empty() => {
                lines.push(Line::plain("    ").then(highlight(line)))
            }
            None => lines.push(Line::plain(line)),
        }
    }
    Ok(lines)
}
