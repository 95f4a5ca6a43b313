//! The JSON Schema of a case, for completion in editors.

use schemars::Schema;
use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use serde_json::{Value, json};

use super::keys::{CaseKeys, KindKeys};
use crate::base::units::Dimension;
use crate::base::yaml::Literal;

pub fn json_schema<K: KindKeys>() -> Value {
    let settings = SchemaSettings::draft07();
    let mut schema = settings
        .into_generator()
        .into_root_schema_for::<CaseKeys<K>>();
    let demands = Value::from_iter(
        K::NAMES
            .iter()
            .map(|kind| (*kind, take_demands(&mut schema, kind))),
    );
    RecursiveTransform(apply_yaml_rules).transform(&mut schema);
    let mut schema = schema.to_value();
    schema["if"] = json!({"required": ["extends"]});
    schema["else"] = json!({"properties": demands});
    let symbols =
        |dimension: Dimension| json!({"examples": dimension.symbols().collect::<Vec<_>>()});
    schema["title"] = json!("goldpath case");
    let mut choices = Vec::from_iter(K::NAMES.iter().map(|kind| json!({"required": [kind]})));
    let has_a_kind = json!({"anyOf": choices});
    choices.push(json!({"required": ["extends"], "not": has_a_kind}));
    schema["oneOf"] = choices.into();
    let paths = json!({"type": ["string", "array"], "items": {"type": "string"}});
    schema["definitions"]["Extends"] = paths.clone();
    schema["definitions"]["Extends"]["description"] = json!(
        "YAML files with keys for this mapping, from the project root. Mappings merge, and the later wins."
    );
    schema["properties"]["for_each"] = json!({
        "description": "Names, each with a pattern such as \"fixtures/parts/*.stl\". Each file is a case; use it as \"{name}\".",
        "type": "object",
        "additionalProperties": paths,
    });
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
            "speed": symbols(Dimension::Speed),
        },
        "additionalProperties": false,
    });
    schema
}

/// The keys that `kind` must have, unless a shared file has them.
fn take_demands(schema: &mut Schema, kind: &str) -> Value {
    let name = schema
        .pointer(&format!("/properties/{kind}/anyOf/0/$ref"))
        .and_then(Value::as_str);
    let path = name.unwrap_or_default().trim_start_matches('#').to_owned();
    let keys = schema.pointer_mut(&path).and_then(Value::as_object_mut);
    let taken = keys
        .into_iter()
        .flat_map(|keys| ["required", "oneOf"].map(|it| keys.remove_entry(it)));
    json!({"anyOf": [Value::from_iter(taken.flatten()), {"required": ["extends"]}]})
}

/// What holds for every type: unknown keys are errors, `units` and `extends` are allowed, and an optional
/// value is not null. A key that is needed may stand in another file.
fn apply_yaml_rules(schema: &mut Schema) {
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for (key, name) in [("units", "BareUnits"), ("extends", "Extends")] {
            properties
                .entry(key)
                .or_insert(json!({"$ref": format!("#/definitions/{name}")}));
        }
        schema.remove("required");
        if schema.get("additionalProperties").is_none() {
            schema.insert("additionalProperties".to_owned(), false.into());
        }
    }
    let is_literal = schema.remove(Literal::MARK).is_some();
    if let Some(Value::Array(types)) = schema.get_mut("type").filter(|_| !is_literal) {
        types.retain(|name| name != "null");
    }
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
    }
}
