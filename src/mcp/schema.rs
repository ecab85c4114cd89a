//! Argument schemas, kept to the plain subset that every client accepts. Agents also pay for each
//! byte in every conversation.

use rmcp::model::JsonObject;
use schemars::{JsonSchema, Schema, generate::SchemaSettings, transform::RecursiveTransform};
use serde_json::Value;

pub fn of<T: JsonSchema>() -> JsonObject {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let generator = settings.with_transform(RecursiveTransform(simplify)).into_generator();
    let mut schema = generator.into_root_schema_for::<T>();
    schema.remove("description");
    let object = schema.ensure_object();
    // Some clients refuse an object without it.
    object.entry("properties").or_insert_with(|| JsonObject::new().into());
    std::mem::take(object)
}

fn simplify(schema: &mut Schema) {
    for keyword in ["title", "format", "default", "minimum", "additionalProperties"] {
        schema.remove(keyword);
    }
    // An optional argument is left out, and needs no null.
    if let Some(Value::Array(types)) = schema.get("type") {
        schema.insert("type".into(), types[0].clone());
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
}
