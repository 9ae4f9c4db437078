//! What a collection did: in full, or as one line of a log.

use engine::{Cells, Collection, CollectionView, Label, MarkedFrom, RootKind};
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
    lines
}

/// `gc 3: marked 5 objects, 152 bytes, from 2 roots; freed 21840 cells, 524160 bytes; 0.04 ms`
pub fn log_line(collection: &Collection, format: Format) -> String {
    let pause = collection.pause.as_secs_f64() * 1000.0;
    match format {
        Format::Text | Format::Dot => format!("{}; {pause:.2} ms", summary(collection)),
        Format::Json => {
            let mut object = totals_json(collection);
            object["pause_ms"] = json!(pause);
            object.to_string()
        }
    }
}

fn summary(collection: &Collection) -> String {
    let outcome = match &collection.failure {
        Some(failure) => format!("abandoned, and nothing freed: {failure}"),
        None => {
            let roots = counted(root_count(collection), "root");
            format!(
                "{}, from {roots}; {}",
                marked(collection),
                freed(collection)
            )
        }
    };
    format!("gc {}: {outcome}", collection.number)
}

fn marked(collection: &Collection) -> String {
    let objects = counted(object_count(collection), "object");
    format!("marked {objects}, {} bytes", collection.kept.bytes)
}

fn freed(collection: &Collection) -> String {
    let Cells { count, bytes } = collection.freed;
    format!("freed {}, {bytes} bytes", counted(count, "cell"))
}

fn object_count(collection: &Collection) -> usize {
    collection.markings.iter().map(|it| it.objects).sum()
}

fn root_count(collection: &Collection) -> usize {
    collection.markings.iter().map(|it| it.references).sum()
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
        "root_references": root_count(collection),
        "marked_objects": object_count(collection),
        "marked_bytes": collection.kept.bytes,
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
