//! The kinds of case. Each is one folder, and one line of the list below.

mod assembly;
pub mod examiner;
mod fk;
mod ik;
mod kind;
pub mod output;
pub mod slice;
mod trajectory;
mod transform;

use schemars::JsonSchema;
use serde::Deserialize;

use self::examiner::AnyKind;
use crate::base::problem::{KeyPath, Problem, Result};
use crate::case;

pub type Case = case::Case<Box<dyn AnyKind>>;

macro_rules! kinds {
    ($($(#[$doc:meta])* $key:ident: $type:ty,)*) => {
        #[derive(Deserialize, JsonSchema)]
        pub struct Kinds {
            $($(#[$doc])* $key: Option<Box<$type>>,)*
        }

        /// The commented case that `goldpath new` writes.
        pub fn template(kind: &str) -> Result<&'static str> {
            match kind {
                $(stringify!($key) => Ok(include_str!(concat!(stringify!($key), "/template.yaml"))),)*
                _ => Err(Problem::unknown("kind", kind, <Kinds as case::KindKeys>::NAMES)),
            }
        }

        impl case::KindKeys for Kinds {
            type Keys = Box<dyn AnyKind>;

            const NAMES: &[&str] = &[$(stringify!($key),)*];

            fn given(self) -> Vec<(&'static str, Self::Keys)> {
                let all = [$(self.$key.map(|keys| (stringify!($key), keys as Self::Keys)),)*];
                all.into_iter().flatten().collect()
            }

            fn validate(keys: &Self::Keys, key: &KeyPath) -> Result<()> {
                keys.validate(key)
            }
        }
    };
}

kinds! {
    /// G-code from a slicer.
    slice: slice::keys::Slice,
    /// A robot's forward kinematics, against a formula, recorded poses or a second model.
    fk: fk::keys::Fk,
    /// A solver's joints, against the targets that they should reach.
    ik: ik::keys::Ik,
    /// The frames, clearances and labels of a modular robot.
    assembly: assembly::keys::Assembly,
    /// A planner's timed joints, against the robot's limits and its surroundings.
    trajectory: trajectory::keys::Trajectory,
    /// A change of frame, against the placement that it should apply.
    transform: transform::keys::Transform,
    /// Any text, JSON or CSV: as a golden, against a reference, or by its values.
    output: output::keys::Output,
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;
    use crate::base::yaml::Document;
    use crate::case::KindKeys;
    use crate::case::schema::json_schema;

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
        let schema = json_schema::<Kinds>();
        assert!(
            Kinds::NAMES
                .iter()
                .all(|kind| schema["properties"][kind].is_object())
        );
        assert_no_keys_are_hidden(&schema);
    }

    #[test]
    fn each_kind_has_a_template_that_is_a_valid_case() {
        for kind in Kinds::NAMES {
            let document = Document::new(kind, template(kind).unwrap());
            let case = case::load::<Kinds>(&document, &case::files::NoFiles)
                .unwrap()
                .remove(0)
                .case;
            assert_eq!(case.unwrap().kind, *kind);
        }
    }
}
