//! Trees for other programs: Graphviz's DOT, and JSON.
//!
//! Both writers go through the rows of an outline in preorder, and use each row's depth to tell
//! where a subtree ends. They do not recurse, so no tree is too deep for them.

use std::collections::HashMap;
use std::io::{self, Write};

use serde_json::json;
use syntax::outline::{Fact, Outline, Style};

/// A box shows no more characters than this.
const MAX_LABEL_LEN: usize = 60;

/// A top-down picture, with a dashed edge from each use of a name to its definition.
pub(crate) fn write_dot(out: &mut impl Write, tree: &Outline) -> io::Result<()> {
    writeln!(out, "digraph {{")?;
    writeln!(out, "  graph [ordering=out, nodesep=0.25, ranksep=0.35]")?;
    writeln!(
        out,
        "  node [shape=box, style=\"filled,rounded\", fontname=Helvetica, fontsize=11, \
         height=0.3, width=0.3, color=\"#8c959f\"]"
    )?;
    writeln!(
        out,
        "  edge [arrowhead=none, fontname=Helvetica, fontsize=9, color=\"#8c959f\", \
         fontcolor=\"#57606a\"]"
    )?;

    let definitions = definitions(tree);
    let mut ancestors = Vec::new();
    let mut uses = Vec::new();
    for (index, row) in tree.rows().enumerate() {
        let node = row.outline;
        let fill = match node.style {
            Style::Node => "#ddf4ff",
            Style::Leaf => "#ffffff",
            Style::Absent => "#ffcecb",
        };
        let mut label = node
            .index
            .map_or(String::new(), |index| format!("{index} "));
        label += &dot_text(&node.label);
        let facts = node.facts.iter().map(Fact::to_string);
        for line in [node.detail.clone()].into_iter().chain(facts) {
            if !line.is_empty() {
                label += &format!("\\n{}", dot_text(&line));
            }
        }
        writeln!(out, "  n{index} [label=\"{label}\", fillcolor=\"{fill}\"]")?;

        ancestors.truncate(row.depth);
        if let Some(parent) = ancestors.last() {
            let role = dot_text(node.role.as_deref().unwrap_or_default());
            writeln!(out, "  n{parent} -> n{index} [label=\" {role}\"]")?;
        }
        ancestors.push(index);
        uses.extend(
            node.link
                .and_then(|id| Some((index, definitions.get(&id)?))),
        );
    }
    for (index, definition) in uses {
        writeln!(
            out,
            "  n{index} -> n{definition} [style=dashed, color=\"#8250df\", arrowhead=vee, \
             arrowsize=0.7, constraint=false]"
        )?;
    }
    writeln!(out, "}}")
}

/// Nested objects, written without recursion. Nodes are numbered in the order of the text form.
pub(crate) fn write_json(out: &mut impl Write, tree: &Outline) -> io::Result<()> {
    let definitions = definitions(tree);
    let mut open = 0;
    for (index, row) in tree.rows().enumerate() {
        if row.depth < open {
            write!(out, "{},", "]}".repeat(open - row.depth))?;
        }
        open = row.depth + 1;

        let node = row.outline;
        write!(out, "{{\"id\":{index},\"kind\":{}", json!(node.label))?;
        if let Some(role) = &node.role {
            write!(out, ",\"role\":{}", json!(role))?;
        }
        if !node.detail.is_empty() {
            write!(out, ",\"text\":{}", json!(node.detail))?;
        }
        if let Some(range) = node.range {
            let [start, end] = [range.start(), range.end()].map(u32::from);
            write!(out, ",\"range\":[{start},{end}]")?;
        }
        if let Some(definition) = node.link.and_then(|id| definitions.get(&id)) {
            write!(out, ",\"definition\":{definition}")?;
        }
        if let Some((arena, index)) = node.index.map(|it| it.parts()) {
            write!(out, ",\"arena\":\"{arena}\",\"index\":{index}")?;
        }
        for fact in &node.facts {
            let (name, value) = match fact {
                Fact::Local(index) => ("local", json!(index)),
                Fact::Type(ty) => ("type", json!(ty)),
                Fact::Coercion(ty) => ("coercion", json!(ty)),
                Fact::Choice(choice) => ("choice", json!(choice)),
            };
            write!(out, ",\"{name}\":{value}")?;
        }
        if node.is_cut {
            write!(out, ",\"cut\":true")?;
        }
        write!(out, ",\"children\":[")?;
    }
    writeln!(out, "{}", "]}".repeat(open))
}

/// The number of the row of each definition.
fn definitions(tree: &Outline) -> HashMap<u64, usize> {
    let rows = tree.rows().enumerate();
    rows.filter_map(|(index, row)| Some((row.outline.id?, index)))
        .collect()
}

pub(crate) fn dot_text(text: &str) -> String {
    dot_text_up_to(text, MAX_LABEL_LEN)
}

/// Text that Graphviz shows as it is: inside quotes it gives `\`, `"` and `&` a meaning.
pub(crate) fn dot_text_up_to(text: &str, max_chars: usize) -> String {
    let is_blank = text.trim().is_empty();
    let mut out = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == max_chars => return out + "…",
            '\\' | '"' => out.extend(['\\', c]),
            '&' => out.push_str("&amp;"),
            ' ' if is_blank => out.push('·'),
            _ if c.is_control() => {
                out.push_str(&c.escape_default().to_string().replace('\\', "\\\\"))
            }
            _ => out.push(c),
        }
    }
    out
}
