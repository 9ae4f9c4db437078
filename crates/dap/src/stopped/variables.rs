//! `variables`: what a scope holds, or the parts of a value, a page at a time.

use std::ops::Range;

use engine::debugger::Variable;
use serde::Deserialize;
use serde_json::{Value, json};

use super::references::{Children, Container, Scope};
use super::{MAX_PAGE, Stopped, page};
use crate::request::Answer;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Arguments {
    variables_reference: i64,
    filter: Option<Filter>,
    start: Option<usize>,
    count: Option<usize>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Filter {
    Indexed,
    Named,
}

impl Stopped {
    pub(crate) fn variables(&mut self, arguments: Arguments) -> Answer {
        let page = |all| page(all, arguments.start, arguments.count);
        let container = self.references.container(arguments.variables_reference)?;
        let variables = match (container, arguments.filter) {
            (container, Some(Filter::Indexed)) if !container.is_indexed() => Vec::new(),
            (container, Some(Filter::Named)) if container.is_indexed() => Vec::new(),
            (Container::Scope(scope, frame), _) => {
                let all = self.scope(scope, frame);
                let chosen = all[page(0..all.len())].iter();
                chosen.map(|it| self.describe_member(scope, it)).collect()
            }
            (Container::Children(children), _) => self.children(Children {
                range: page(children.range),
                ..children
            }),
        };
        Ok(json!({ "variables": variables }))
    }

    fn scope(&mut self, scope: Scope, frame: usize) -> Vec<Variable> {
        match scope {
            Scope::Locals => self.debugger.locals(frame),
            Scope::Globals => self.debugger.globals(frame),
            Scope::Registers => self.debugger.registers(frame),
            Scope::Returned => Vec::from_iter(self.returned.clone()),
        }
    }

    /// What does not fit in a page hangs under one more variable, which the user can open.
    fn children(&mut self, mut children: Children) -> Vec<Value> {
        let Range { start, end } = children.range;
        let cut = end.min(start + MAX_PAGE);
        let shown = self.debugger.children(children.parent, start..cut);
        let mut variables = Vec::from_iter(shown.iter().flatten().map(|it| self.describe(it)));
        if cut < end {
            children.range = cut..end;
            let mut rest = json!({ "name": "…", "value": format!("{} more", end - cut) });
            self.add_children(&mut rest, Some(children));
            variables.push(rest);
        }
        variables
    }

    fn describe_member(&mut self, scope: Scope, variable: &Variable) -> Value {
        let mut description = self.describe(variable);
        match scope {
            Scope::Locals | Scope::Globals => {
                description["evaluateName"] = variable.name.as_str().into();
            }
            Scope::Returned => description["name"] = "result".into(),
            Scope::Registers => {}
        }
        description
    }

    fn describe(&mut self, variable: &Variable) -> Value {
        let Variable { name, ty, text, .. } = variable;
        let mut description = json!({ "name": name, "value": text, "type": ty });
        self.add_children(&mut description, Children::of(variable));
        description
    }

    /// Tells the client how to ask for them, and how many there are.
    pub(super) fn add_children(&mut self, description: &mut Value, children: Option<Children>) {
        let Some(children) = children else {
            description["variablesReference"] = 0.into();
            return;
        };
        let key = match children.is_indexed {
            true => "indexedVariables",
            false => "namedVariables",
        };
        description[key] = children.range.len().min(i32::MAX as usize).into();
        let reference = self.references.of_container(Container::Children(children));
        description["variablesReference"] = reference.into();
    }
}
