//! The heap as text, as a graph for Graphviz, and as JSON.
//!
//! ```text
//! a: Node = #1
//!
//! #1 Node, 24 bytes, held by a, #1
//!    0  header  layout 4
//!    8  int     value = 1
//!   16  ref     next = Some(#1)
//! ```

use engine::{HeapField, HeapObject, HeapRoot, HeapView, Label};
use serde_json::{Value, json};

use super::{counted, with_place};
use crate::export::dot_text;
use crate::{Format, Line, Paint};

/// So many of an object's referrers are named in text.
const MAX_REFERRERS: usize = 6;

pub fn heap_lines(heap: &HeapView, format: Format) -> Vec<Line> {
    match format {
        Format::Text => text(heap),
        Format::Dot => dot(heap).into_iter().map(Line::plain).collect(),
        Format::Json => vec![Line::plain(json(heap).to_string())],
    }
}

pub(super) fn label(label: &Label) -> Line {
    Line::new(Paint::Node, format!("#{} ", label.number))
        .with(Paint::Type, label.description.clone())
}

fn text(heap: &HeapView) -> Vec<Line> {
    let mut lines = Vec::from_iter(heap.roots.iter().map(|root| {
        Line::plain(root.name.clone())
            .with(Paint::Faint, ": ")
            .with(Paint::Type, root.ty.clone())
            .with(Paint::Faint, " = ")
            .with(Paint::Plain, root.value.text.clone())
    }));
    for object in &heap.objects {
        lines.extend([Line::default(), heading(object)]);
        let words = Vec::from_iter(object.fields.iter().map(|it| it.words.join(" ")));
        let width = words.iter().map(String::len).max().unwrap_or(0);
        for (field, words) in object.fields.iter().zip(words) {
            let offset = field.offset.map(|it| it.to_string()).unwrap_or_default();
            let line = Line::new(Paint::Faint, format!("{offset:>4}  {words:width$}  "));
            lines.push(line.with(Paint::Plain, assignment(field)));
        }
        let more = more_elements(object).map(|note| format!("      {note}"));
        lines.extend(more.map(|note| Line::new(Paint::Faint, note)));
    }
    let note = match (heap.roots.is_empty(), heap.omitted.len()) {
        (true, _) => "no variable refers to the heap".to_owned(),
        _ if heap.objects.is_empty() => "no object is referred to".to_owned(),
        (_, 0) => return lines,
        (_, count) => {
            lines.push(Line::default());
            let objects = counted(count, "more object");
            format!("… at least {objects}; `--limit N` shows more")
        }
    };
    lines.push(Line::new(Paint::Faint, note));
    lines
}

fn heading(object: &HeapObject) -> Line {
    let mut referrers = Vec::from_iter(object.referrers.iter().take(MAX_REFERRERS).cloned());
    let others = object.referrers.len() - referrers.len();
    referrers.extend((others > 0).then(|| format!("{others} more")));
    let facts = format!(", {}, held by {}", size(object), referrers.join(", "));
    label(&object.label).with(Paint::Plain, facts)
}

fn size(object: &HeapObject) -> String {
    match object.buffer_bytes {
        0 => format!("{} bytes", object.cell_bytes),
        buffer => format!("{} + {buffer} bytes", object.cell_bytes),
    }
}

fn assignment(field: &HeapField) -> String {
    match field.name.text.as_str() {
        "" => field.value.text.clone(),
        name => format!("{name} = {}", field.value.text),
    }
}

fn more_elements(object: &HeapObject) -> Option<String> {
    (object.omitted > 0).then(|| format!("… {} more; `--limit N` shows them", object.omitted))
}

fn dot(heap: &HeapView) -> Vec<String> {
    let mut lines = Vec::from(
        [
            "digraph {",
            "  graph [rankdir=LR]",
            "  node [shape=box, style=\"filled,rounded\", fontname=Helvetica, fontsize=11, \
             color=\"#8c959f\", fillcolor=\"#ddf4ff\"]",
            "  edge [fontname=Helvetica, fontsize=9, color=\"#57606a\", fontcolor=\"#57606a\"]",
        ]
        .map(String::from),
    );
    for (index, root) in heap.roots.iter().enumerate() {
        let name = dot_text(&format!("{}: {}", root.name, root.ty));
        let label = format!("{name}\\n{}", dot_text(&root.value.text));
        lines.push(format!(
            "  root{index} [label=\"{label}\", fillcolor=\"#dafbe1\"]"
        ));
        let targets = root.value.references.iter();
        lines.extend(targets.map(|target| format!("  root{index} -> n{target}")));
    }
    for object in &heap.objects {
        let number = object.label.number;
        let title = format!("{}, {}", label(&object.label), size(object));
        let rows = object
            .fields
            .iter()
            .map(assignment)
            .chain(more_elements(object));
        let rows = String::from_iter(rows.map(|row| dot_text(&row) + "\\l"));
        lines.push(format!(
            "  n{number} [label=\"{}\\n{rows}\"]",
            dot_text(&title)
        ));
        for field in &object.fields {
            let name = dot_text(&field.name.text);
            let edge = |target| format!("  n{number} -> n{target} [label=\"{name}\"]");
            lines.extend(field.references().map(edge));
        }
    }
    for omitted in &heap.omitted {
        let (number, title) = (omitted.number, dot_text(&label(omitted).to_string()));
        lines.push(format!(
            "  n{number} [label=\"{title}\\nnot shown\", style=dashed]"
        ));
    }
    lines.push("}".to_owned());
    lines
}

fn json(heap: &HeapView) -> Value {
    let field = |field: &HeapField| {
        json!({
            "offset": field.offset,
            "words": field.words,
            "name": field.name.text,
            "value": field.value.text,
            "references": Vec::from_iter(field.references()),
        })
    };
    let object = |object: &HeapObject| {
        json!({
            "id": object.label.number,
            "type": object.label.description,
            "bytes": object.cell_bytes,
            "buffer_bytes": object.buffer_bytes,
            "held_by": object.referrers,
            "fields": Vec::from_iter(object.fields.iter().map(field)),
            "omitted_elements": object.omitted,
        })
    };
    json!({
        "roots": Vec::from_iter(heap.roots.iter().map(root_json)),
        "objects": Vec::from_iter(heap.objects.iter().map(object)),
        "omitted": labels_json(&heap.omitted),
    })
}

pub(super) fn root_json(root: &HeapRoot) -> Value {
    let object = json!({
        "name": root.name,
        "type": root.ty,
        "value": root.value.text,
        "references": root.value.references,
        "is_out_of_scope": root.is_out_of_scope,
    });
    with_place(object, Some(&root.place))
}

pub(super) fn labels_json(labels: &[Label]) -> Value {
    let label = |it: &Label| json!({ "id": it.number, "type": it.description });
    labels.iter().map(label).collect()
}
