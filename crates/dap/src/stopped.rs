//! A program that has stopped, and the questions about its frames.

mod evaluate;
mod references;
mod variables;

use std::ops::Range;

use diagnostics::Report;
use engine::debugger::{StackFrame, Variable};
use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) use self::references::References;
use self::references::{Container, Scope};
use crate::program::OwnedDebugger;
use crate::request::Answer;
use crate::sources::Sources;

/// The most frames or variables in one response, as some clients never ask for less than all.
const MAX_PAGE: usize = 10_000;

pub(crate) struct Stopped {
    pub(crate) debugger: OwnedDebugger,
    pub(crate) references: References,
    /// The result of the function that has just been stepped out of.
    pub(crate) returned: Option<Variable>,
    pub(crate) failure: Option<Report>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StackTraceArguments {
    start_frame: Option<usize>,
    levels: Option<usize>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct ScopesArguments {
    frame_id: i64,
}

impl Stopped {
    pub(crate) fn stack_trace(
        &mut self,
        sources: &mut Sources,
        arguments: StackTraceArguments,
    ) -> Answer {
        let total = self.debugger.frame_count();
        let mut frames = Vec::new();
        for index in page(0..total, arguments.start_frame, arguments.levels).take(MAX_PAGE) {
            if let Some(frame) = self.debugger.frame(index) {
                frames.push(self.describe_frame(sources, index, frame));
            }
        }
        Ok(json!({ "stackFrames": frames, "totalFrames": total }))
    }

    fn describe_frame(&mut self, sources: &mut Sources, index: usize, frame: StackFrame) -> Value {
        let name = match frame.function.as_str() {
            "" => "<top level>",
            name => name,
        };
        let id = self.references.of_frame(index);
        let mut description = json!({ "id": id, "name": name, "line": 0, "column": 0 });
        if let Some(position) = &frame.position {
            let hir = self.debugger.hir();
            description["source"] = sources.describe(hir, position.span.file);
            description["line"] = sources.conventions.line(position).into();
            description["column"] = sources.conventions.column(hir, position).into();
        }
        if frame.is_library {
            description["presentationHint"] = "subtle".into();
        }
        description
    }

    pub(crate) fn scopes(&mut self, arguments: ScopesArguments) -> Answer {
        let frame = self.references.frame(arguments.frame_id)?;
        let mut scopes = Vec::new();
        for (scope, name, hint) in [
            (Scope::Locals, "Locals", Some("locals")),
            (Scope::Returned, "Returned", Some("returnValue")),
            (Scope::Globals, "Globals", None),
            (Scope::Registers, "Registers", Some("registers")),
        ] {
            if scope == Scope::Returned && (frame > 0 || self.returned.is_none()) {
                continue;
            }
            let mut description = json!({
                "name": name,
                "variablesReference": self.references.of_container(Container::Scope(scope, frame)),
                // A client leaves an expensive scope closed, and few people want these.
                "expensive": scope == Scope::Registers,
            });
            if let Some(hint) = hint {
                description["presentationHint"] = hint.into();
            }
            scopes.push(description);
        }
        Ok(json!({ "scopes": scopes }))
    }

    pub(crate) fn exception_info(&self) -> Answer {
        let report = self.failure.as_ref();
        let failure = report.and_then(|report| Some((report, report.diagnostics().first()?)));
        let (report, error) = failure.ok_or("the program has not stopped at an error")?;
        Ok(json!({
            "exceptionId": error.code.to_string(),
            "description": error.message,
            "breakMode": "unhandled",
            "details": { "message": error.message, "stackTrace": report.to_string() },
        }))
    }
}

/// The part of `all` that a client asks for. A count of 0 is no limit.
fn page(all: Range<usize>, start: Option<usize>, count: Option<usize>) -> Range<usize> {
    let start = all.start.saturating_add(start.unwrap_or(0)).min(all.end);
    let count = count.filter(|&count| count > 0).unwrap_or(usize::MAX);
    start..start.saturating_add(count).min(all.end)
}
