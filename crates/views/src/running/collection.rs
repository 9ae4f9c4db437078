//! What a collection did: in full, or as one line of a log.

use engine::{
    Cells, Collection, CollectionKind, CollectionView, Label, MarkedFrom, RootKind, Totals,
};
use serde_json::{Value, json};

use super::counted;
use super::heap::{label, labels_json, root_json};
use crate::{Format, Line, Paint};

const WIDTH: usize = 80;

pub fn collection_lines(view: &CollectionView, format: Format) -> Vec<Line> {
    let collection = &view.collection;
    if format == Format::Json {
        let mut object = totals_json(collection);
        object["roots"] = view.marked.iter().map(marked_json).collect();
        object["freed_objects"] = labels_json(&collection.freed_labels);
        object["totals"] = json!({
            "minor": collection.totals.minor,
            "major": collection.totals.major,
            "full": collection.totals.full,
            "increments": collection.totals.increments,
            "promoted_objects": collection.totals.promoted,
            "remembered_objects": collection.totals.remembered,
        });
        return vec![Line::plain(object.to_string())];
    }
    if collection.failure.is_some() {
        return vec![Line::new(Paint::Bad, summary(collection))];
    }

    let mut lines = vec![Line::new(Paint::Heading, marked(collection))];
    for marked in &view.marked {
        let root = match &marked.variable {
            Some(it) if it.is_out_of_scope => {
                format!("{} of {}, out of scope", it.name, it.place.file)
            }
            Some(it) => it.name.clone(),
            None => kind_name(marked.kind).to_owned(),
        };
        let rest = match (marked.count - marked.first.len(), marked.first.len()) {
            (0, 0) => Some("nothing new".to_owned()),
            (0, _) => None,
            (count, 0) => Some(counted(count, "object")),
            (count, _) => Some(format!("{count} more")),
        };
        lines.extend(list(format!("  from {root}:"), &marked.first, rest));
    }
    lines.push(Line::new(Paint::Heading, freed(collection)));
    if !collection.freed_labels.is_empty() {
        lines.extend(list(
            "  among them:".to_owned(),
            &collection.freed_labels,
            None,
        ));
    }
    lines.extend(history(collection));
    lines
}

/// What the barrier and the collections that nobody asked for have done, if anything.
fn history(collection: &Collection) -> Vec<Line> {
    let mut lines = Vec::new();
    if collection.remembered > 0 {
        let objects = counted(collection.remembered, "object");
        let text = format!("the barrier had remembered {objects} for a minor collection");
        lines.push(Line::plain(text));
    }
    let Totals {
        minor,
        major,
        full,
        increments,
        promoted,
        remembered,
    } = collection.totals;
    if minor + major > 0 {
        let (increments, promoted) = (
            counted(increments, "increment"),
            counted(promoted, "object"),
        );
        let kinds =
            format!("so far: {minor} minor, {major} major and {full} full, in {increments}");
        lines.push(Line::new(Paint::Heading, kinds));
        lines.push(Line::plain(format!(
            "  promoted {promoted}, remembered {remembered}"
        )));
    }
    lines
}

/// `gc 3: minor; marked 5 objects, 152 bytes, from 2 roots and 1 remembered; promoted 4; freed 21840
/// cells, 524160 bytes; 0.04 ms`
pub fn log_line(collection: &Collection, format: Format) -> String {
    let [pause, time] = [collection.pause, collection.time].map(|it| it.as_secs_f64() * 1000.0);
    let summary = summary(collection);
    match (format, collection.increments) {
        (Format::Text | Format::Dot, 1) => format!("{summary}; {pause:.2} ms"),
        (Format::Text | Format::Dot, count) => {
            format!("{summary}; {time:.2} ms in {count} increments, the longest {pause:.2} ms")
        }
        (Format::Json, _) => {
            let mut object = totals_json(collection);
            object["pause_ms"] = json!(pause);
            object["total_ms"] = json!(time);
            object.to_string()
        }
    }
}

fn summary(collection: &Collection) -> String {
    let mut parts = vec![format!(
        "gc {}: {}",
        collection.number,
        collection.kind.name()
    )];
    if let Some(failure) = &collection.failure {
        parts.push(format!("abandoned, and nothing freed: {failure}"));
        return parts.join("; ");
    }
    let mut sources = counted(collection.root_references, "root");
    if collection.remembered > 0 && collection.kind != CollectionKind::Full {
        sources += &format!(" and {} remembered", collection.remembered);
    }
    parts.push(format!("{}, from {sources}", marked(collection)));
    parts.extend(promoted(collection).map(|count| format!("promoted {count}")));
    parts.push(freed(collection));
    parts.join("; ")
}

fn marked(collection: &Collection) -> String {
    let objects = counted(collection.marked_objects, "object");
    format!("marked {objects}, {} bytes", collection.marked.bytes)
}

/// The other kinds do not tell the young objects from the old.
fn promoted(collection: &Collection) -> Option<usize> {
    (collection.kind == CollectionKind::Minor).then_some(collection.new_objects)
}

fn freed(collection: &Collection) -> String {
    let Cells { count, bytes } = collection.freed;
    format!("freed {}, {bytes} bytes", counted(count, "cell"))
}

fn kind_name(kind: RootKind) -> &'static str {
    match kind {
        RootKind::Stack => "the stack",
        RootKind::Global(_) => "a variable",
        RootKind::Constants => "the constants",
        RootKind::Handles => "the handles",
    }
}

/// The items after a heading, on as many lines as they need.
fn list(heading: String, labels: &[Label], rest: Option<String>) -> Vec<Line> {
    let (mut lines, mut line) = (Vec::new(), Line::plain(heading));
    let items = labels.iter().map(label).chain(rest.map(Line::plain));
    for (index, item) in items.enumerate() {
        line.push(Paint::Plain, if index > 0 { "," } else { "" });
        if line.width() + item.width() + ", ".len() > WIDTH {
            lines.push(std::mem::replace(&mut line, Line::plain("   ")));
        }
        line = line.with(Paint::Plain, " ").then(item);
    }
    lines.push(line);
    lines
}

fn totals_json(collection: &Collection) -> Value {
    json!({
        "kind": if collection.failure.is_some() { "abandoned" } else { "collection" },
        "text": summary(collection),
        "number": collection.number,
        "root_references": collection.root_references,
        "marked_objects": collection.marked_objects,
        "marked_bytes": collection.marked.bytes,
        "kept_bytes": collection.kept.bytes,
        "generation": collection.kind.name(),
        "promoted_objects": promoted(collection),
        "remembered_objects": collection.remembered,
        "increments": collection.increments,
        "freed_cells": collection.freed.count,
        "freed_bytes": collection.freed.bytes,
        "bytes_until_next": collection.budget,
    })
}

fn marked_json(marked: &MarkedFrom) -> Value {
    let mut object = match &marked.variable {
        Some(variable) => root_json(variable),
        None => json!({ "name": kind_name(marked.kind) }),
    };
    object["marked_objects"] = json!(marked.count);
    object["first_marked"] = labels_json(&marked.first);
    object
}
