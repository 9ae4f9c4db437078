//! Control-flow graphs for other programs: Graphviz's DOT, and JSON.

use std::collections::HashSet;
use std::io::{self, Write};

use diagnostics::FileId;
use engine::{BasicBlock, FlowGraph};
use observation::Row;
use serde_json::{Value, json};

use crate::export::dot_text_up_to;
use crate::rows::row_json;

/// A box shows no more than this, as Graphviz may refuse a label of over 16 KiB.
const MAX_ROWS: usize = 60;
const MAX_ROW_CHARS: usize = 120;

/// One picture with a frame for each function, a box for each block and an arrow for each edge.
pub(crate) fn write_flow_dot(out: &mut impl Write, graphs: &[FlowGraph]) -> io::Result<()> {
    writeln!(out, "digraph {{")?;
    writeln!(
        out,
        "  graph [fontname=Helvetica, labeljust=l, color=\"#8c959f\"]"
    )?;
    writeln!(
        out,
        "  node [shape=box, style=filled, fillcolor=\"#ddf4ff\", fontname=Courier, fontsize=10]"
    )?;
    writeln!(out, "  edge [fontname=Helvetica, fontsize=9]")?;
    for (index, graph) in graphs.iter().enumerate() {
        writeln!(out, "  subgraph cluster_{index} {{")?;
        writeln!(out, "    label=\"{}\"", escape(&graph.heading.text))?;
        let mut drawn: HashSet<_> = graph.blocks.iter().map(|block| block.start).collect();
        for block in &graph.blocks {
            let (from, lines) = (block.start, label(&block.rows));
            writeln!(
                out,
                "    f{index}_{from} [label=\"block {from}\\l{lines}\"]"
            )?;
            for edge in &block.edges {
                let to = edge.to;
                // The block is outside the lines that were asked for.
                if drawn.insert(to) {
                    writeln!(
                        out,
                        "    f{index}_{to} [label=\"block {to}\", style=dashed]"
                    )?;
                }
                let label = escape(edge.condition.as_deref().unwrap_or_default());
                writeln!(
                    out,
                    "    f{index}_{from} -> f{index}_{to} [label=\" {label}\"]"
                )?;
            }
        }
        writeln!(out, "  }}")?;
    }
    writeln!(out, "}}")
}

/// An array of functions, each with its `blocks`. A block has an `id`, its `rows` and its `edges`.
/// Only what came from `file` has a range.
pub(crate) fn write_flow_json(
    out: &mut impl Write,
    graphs: &[FlowGraph],
    file: FileId,
) -> io::Result<()> {
    let function = |graph: &FlowGraph| {
        let mut object = row_json(&graph.heading, file);
        object["blocks"] = graph.blocks.iter().map(|it| block_json(it, file)).collect();
        object
    };
    writeln!(out, "{}", Value::from_iter(graphs.iter().map(function)))
}

fn block_json(block: &BasicBlock, file: FileId) -> Value {
    let edges = block.edges.iter();
    let edges = edges.map(|edge| json!({ "to": edge.to, "condition": edge.condition }));
    let mut object = row_json(&block.heading, file);
    object["id"] = block.start.into();
    object["rows"] = block.rows.iter().map(|row| row_json(row, file)).collect();
    object["edges"] = edges.collect();
    object
}

/// `\l` ends a line that is set to the left.
fn label(rows: &[Row]) -> String {
    let shown = rows.iter().take(MAX_ROWS);
    let mut label = String::from_iter(shown.map(|row| escape(&row.text) + "\\l"));
    if rows.len() > MAX_ROWS {
        label += &format!("… and {} more lines\\l", rows.len() - MAX_ROWS);
    }
    label
}

fn escape(text: &str) -> String {
    dot_text_up_to(text, MAX_ROW_CHARS)
}

#[cfg(test)]
mod tests {
    use diagnostics::{Span, TextRange};
    use engine::Edge;
    use expect_test::expect;

    use super::*;

    /// One block, whose second edge leads out of the focus.
    fn graph() -> FlowGraph {
        let span = |file| Span::new(FileId(file), TextRange::new(4.into(), 9.into()));
        let edge = |to, condition: &str| Edge {
            to,
            condition: Some(condition.to_owned()),
        };
        let block = BasicBlock {
            start: 0,
            heading: Row::new("block", "block 0").with_span(span(0)),
            rows: vec![
                Row::new("source", r#"# 1: "\l &lt;"]"#).with_span(span(0)),
                Row::new("instruction", "if r0 < 9 goto 0").with_span(span(1)),
            ],
            edges: vec![edge(0, "true"), edge(1, "false")],
        };
        FlowGraph {
            heading: Row::new("function", "fn f<Int>(r0)"),
            blocks: vec![block],
        }
    }

    #[test]
    fn in_dot_text_stays_text() {
        let mut dot = Vec::new();
        write_flow_dot(&mut dot, &[graph()]).unwrap();
        expect![[r##"
            digraph {
              graph [fontname=Helvetica, labeljust=l, color="#8c959f"]
              node [shape=box, style=filled, fillcolor="#ddf4ff", fontname=Courier, fontsize=10]
              edge [fontname=Helvetica, fontsize=9]
              subgraph cluster_0 {
                label="fn f<Int>(r0)"
                f0_0 [label="block 0\l# 1: \"\\l &amp;lt;\"]\lif r0 < 9 goto 0\l"]
                f0_0 -> f0_0 [label=" true"]
                f0_1 [label="block 1", style=dashed]
                f0_0 -> f0_1 [label=" false"]
              }
            }
        "##]]
        .assert_eq(str::from_utf8(&dot).unwrap());
    }

    #[test]
    fn in_json_only_the_file_itself_has_ranges() {
        let mut json = Vec::new();
        write_flow_json(&mut json, &[graph()], FileId(0)).unwrap();
        expect![[r##"
            [
            {"kind":"function","text":"fn f<Int>(r0)","blocks":[
            {"kind":"block","text":"block 0","range":[4,9],"id":0,"rows":[
            {"kind":"source","text":"# 1: \"\\l &lt;\"]","range":[4,9]},
            {"kind":"instruction","text":"if r0 < 9 goto 0"}],"edges":[{"to":0,"condition":"true"},{"to":1,"condition":"false"}]}]}]
        "##]].assert_eq(
            &str::from_utf8(&json)
                .unwrap()
                .replace("{\"kind", "\n{\"kind"),
        );
    }
}
