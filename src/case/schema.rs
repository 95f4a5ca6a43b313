//! The JSON Schema of a case, for completion in editors.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::{Value, json};

use super::{CaseKeys, KINDS};
use crate::base::units::Dimension;

pub fn json_schema() -> Value {
    let settings = SchemaSettings::draft07().with_transform(RecursiveTransform(apply_yaml_rules));
    let mut schema = settings
        .into_generator()
        .into_root_schema_for::<CaseKeys>()
        .to_value();
    let symbols =
        |dimension: Dimension| json!({"examples": dimension.symbols().collect::<Vec<_>>()});
    schema["title"] = json!("goldpath case");
    schema["oneOf"] = KINDS
        .iter()
        .map(|kind| json!({"required": [kind]}))
        .collect();
    schema["properties"]["matrix"] = json!({
        "description": "Names and their values. Each combination is a case; use them as \"{name}\".",
        "type": "object",
        "additionalProperties": {"type": ["array", "object"]},
    });
    schema["definitions"]["BareUnits"] = json!({
        "description": "What bare numbers mean, here and below.",
        "type": "object",
        "properties": {
            "length": symbols(Dimension::Length),
            "angle": symbols(Dimension::Angle),
            "time": symbols(Dimension::Time),
        },
        "additionalProperties": false,
    });
    schema
}

/// What the `yaml` module does for every type: unknown keys are errors, `units` is allowed, and
/// no value is null.
fn apply_yaml_rules(schema: &mut Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties
            .entry("units")
            .or_insert(json!({"$ref": "#/definitions/BareUnits"}));
        if schema.get("additionalProperties").is_none() {
            schema.insert("additionalProperties".to_owned(), false.into());
        }
    }
    if let Some(Value::Array(types)) = schema.get_mut("type") {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keys that an `allOf` brings would be refused by the `additionalProperties` beside it.
    fn assert_no_keys_are_hidden(schema: &Value) {
        assert!(
            schema.get("allOf").is_none() || schema.get("properties").is_none(),
            "{schema}"
        );
        match schema {
            Value::Object(members) => members.values().for_each(assert_no_keys_are_hidden),
            Value::Array(items) => items.iter().for_each(assert_no_keys_are_hidden),
            _ => {}
        }
    }

    #[test]
    fn every_kind_and_every_flattened_key_is_offered() {
        let schema = json_schema();
        assert!(
            KINDS
                .iter()
                .all(|kind| schema["properties"][kind].is_object())
        );
        assert_no_keys_are_hidden(&schema);
    }
}
