//! The message of a log point: `total is {total}` becomes `total is 12`.

use engine::debugger::Debugger;

/// A brace that is never closed is text.
pub(super) fn interpolate(debugger: &mut Debugger<'_>, message: &str) -> String {
    let (mut text, mut rest) = (String::new(), message);
    while let Some((before, inside)) = rest.split_once('{')
        && let Some(end) = closing_brace(inside)
    {
        text += before;
        text += &value_of(debugger, &inside[..end]);
        rest = &inside[end + 1..];
    }
    text + rest
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut depth = 1_usize;
    text.bytes().position(|byte| {
        depth = depth + usize::from(byte == b'{') - usize::from(byte == b'}');
        depth == 0
    })
}

fn value_of(debugger: &mut Debugger<'_>, expression: &str) -> String {
    let text = debugger.text_of(Some(0), expression);
    text.unwrap_or_else(|refusal| format!("<{refusal}>"))
}
