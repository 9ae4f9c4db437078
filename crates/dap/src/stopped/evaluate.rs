//! `evaluate`: an expression from the console, from a watch, or from under the pointer.

use engine::debugger::Refusal;
use serde::Deserialize;
use serde_json::json;

use super::Stopped;
use super::references::Children;
use crate::request::Answer;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arguments {
    expression: String,
    frame_id: Option<i64>,
    context: Option<String>,
}

impl Stopped {
    pub(crate) fn evaluate(&mut self, arguments: Arguments) -> Answer {
        let (expression, context) = (&arguments.expression, arguments.context.as_deref());
        let frame = arguments.frame_id.map(|id| self.references.frame(id));
        let value = match context {
            // Moving the pointer must not change the program.
            Some("hover") => self.debugger.peek(frame.transpose()?, expression),
            _ => self.debugger.evaluate(frame.transpose()?, expression),
        };
        let value = value.map_err(|refusal| match refusal {
            // Only the console has room for more than a line.
            Refusal::Report(report) if context == Some("repl") => report.to_string(),
            refusal => refusal.to_string(),
        })?;
        let mut body = json!({ "result": value.text, "type": value.ty });
        self.add_children(&mut body, Children::of(&value));
        Ok(body)
    }
}
