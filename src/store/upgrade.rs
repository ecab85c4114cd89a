//! SQL functions for the migrations.

use rusqlite::{Connection, Result, functions::FunctionFlags};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::model::{Shape, mask_secrets};

pub fn add_functions(db: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    db.create_scalar_function("mask_secrets", 1, flags, |call| {
        Ok(mask_secrets(&call.get::<String>(0)?).into_owned())
    })?;
    db.create_scalar_function("repair_marks", 1, flags, |call| {
        let text = call.get::<String>(0)?;
        // A damaged row must not keep the others from being read.
        let Ok(mut json) = serde_json::from_str(&text) else { return Ok(text) };
        repair_marks(&mut json);
        Ok(json.to_string())
    })
}

/// The first format let a mark of any type have any position.
fn repair_marks(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(repair_marks),
        Value::Object(fields) => match fields.get_mut("marks") {
            Some(Value::Array(marks)) => marks.iter_mut().for_each(repair),
            _ => fields.values_mut().for_each(repair_marks),
        },
        _ => {}
    }
}

/// Gives a mark the type that its position has. Without a position, it selects its element.
fn repair(mark: &mut Value) {
    let own = mark["type"].clone();
    for kind in [own, json!("arrow"), json!("freehand"), json!("circle"), json!("text")] {
        mark["type"] = kind;
        if Shape::deserialize(&*mark).is_ok() {
            return;
        }
    }
    (mark["type"], mark["position"]) = match &mark["element"]["rect"] {
        Value::Null => (json!("text"), json!({ "x": 0, "y": 0 })),
        rect => (json!("select"), rect.clone()),
    };
}
