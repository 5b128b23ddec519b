//! Diagnostics as JSON, in the form of GCC's `-fdiagnostics-format=json`.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use serde_json::{Value, json};

use super::{Message, Place};

/// One array, on one line.
pub(crate) fn render(messages: &[Message]) -> String {
    format!("{}\n", Value::from_iter(messages.iter().map(message)))
}

fn message(message: &Message) -> Value {
    let children = message.notes.iter().map(|note| entry("note", &note.text, note.place.as_ref()));
    let mut value = entry(message.severity.word(), &message.text, message.place.as_ref());
    value["column-origin"] = 1.into();
    value["children"] = children.collect();
    if let Some(option) = message.option {
        value["option"] = format!("-W{option}").into();
    }
    if let Some(code) = message.code {
        value["id"] = code.to_string().into();
    }
    if let Some(edit) = &message.edit {
        let place = &edit.place;
        let next = position(place, place.length, place.display_length);
        value["fixits"] = json!([{ "start": position(place, 0, 0), "next": next, "string": edit.text }]);
    }
    value
}

fn entry(kind: &str, text: &str, place: Option<&Place>) -> Value {
    let location = |place: &Place| {
        let finish = position(place, place.length.saturating_sub(1), place.display_length.saturating_sub(1));
        json!({ "caret": position(place, 0, 0), "finish": finish })
    };
    json!({ "kind": kind, "message": text, "locations": place.into_iter().map(location).collect::<Vec<_>>() })
}

/// The position so many bytes, and so many cells of a terminal, after a place.
fn position(place: &Place, bytes: u32, cells: u32) -> Value {
    json!({
        "file": place.path,
        "line": place.line,
        "column": place.column + bytes,
        "byte-column": place.column + bytes,
        "display-column": place.display_column + cells,
    })
}
