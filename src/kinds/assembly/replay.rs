//! At review, the golden's link poses stand in for a model that only a command can give.

use std::collections::HashMap;

use super::golden::Row;
use super::keys::Assembly;
use super::model::{Frame, Model, NamedPose, Names, Variant};
use crate::base::problem::{Problem, Result};

/// The checks that need nothing but link poses.
pub const FRAME_CHECKS: [&str; 2] = ["frame_position", "frame_orientation"];

/// The rows of a golden, by variant and model.
pub struct LinkPoses(HashMap<[String; 2], Vec<Row>>);

impl LinkPoses {
    pub fn new(rows: &[Row]) -> Self {
        let mut by_owner = HashMap::<_, Vec<_>>::new();
        for row in rows.iter().filter(|row| row.link_pose().is_some()) {
            let [variant, model, ..] = row.key();
            let owner = [variant, model].map(str::to_owned);
            by_owner.entry(owner).or_default().push(row.clone());
        }
        Self(by_owner)
    }

    /// Pose after pose.
    fn poses(&self, variant: &str, model: &str) -> impl Iterator<Item = &[Row]> {
        let rows = self.0.get(&[variant, model].map(str::to_owned));
        let rows = rows.map_or(&[][..], Vec::as_slice);
        rows.chunk_by(|a, b| a.key()[2] == b.key()[2])
    }

    /// As if it were a table of link poses.
    pub fn model(
        &self,
        [variant, name]: [&str; 2],
        names: &Names,
        poses: &[NamedPose],
    ) -> Result<Model> {
        let rows: Vec<_> = self.poses(variant, name).collect();
        let link = |row: &Row| row.key()[3].to_owned();
        let fits = |(own, pose): (&&[Row], &NamedPose)| {
            own[0].key()[2] == pose.name && own.iter().map(link).eq(rows[0].iter().map(link))
        };
        if rows.is_empty() || rows.len() != poses.len() || !rows.iter().zip(poses).all(fits) {
            let message = format!("the golden does not have model `{name}` in the case's poses");
            return Err(Problem::new(message));
        }
        let frame = |name: String| {
            let own = names.0.iter().find(|(_, common)| **common == name);
            Frame {
                own_name: own.map_or(&name, |(own, _)| own).clone(),
                name,
                parent: None,
            }
        };
        let all = || rows.iter().flat_map(|it| *it).filter_map(Row::link_pose);
        Model {
            name: name.to_owned(),
            frames: rows[0].iter().map(link).map(frame).collect(),
            world_from_frame: all().map(|(pose, _)| pose).collect(),
            is_oriented: all().all(|(_, is_oriented)| is_oriented),
            mechanism: None,
        }
        .checked()
    }
}

/// Every model of every variant in `rows`, with no joints and no shapes.
pub fn variants(case: &Assembly, rows: &[Row]) -> Result<Vec<Variant>> {
    let link_poses = LinkPoses::new(rows);
    let variant = |rows: &[Row]| {
        let [name, first_model, ..] = rows[0].key();
        let pose = |rows: &[Row]| NamedPose {
            name: rows[0].key()[2].to_owned(),
            values: Vec::new(),
        };
        let poses: Vec<_> = link_poses.poses(name, first_model).map(pose).collect();
        let model = |model| link_poses.model([name, model], &Names::default(), &poses);
        Ok(Variant {
            name: name.to_owned(),
            models: case.model_names().map(model).collect::<Result<_>>()?,
            joints: Vec::new(),
            poses,
            motions: Vec::new(),
            srdf: Default::default(),
            obstacles: Vec::new(),
        })
    };
    let variants = rows.chunk_by(|a, b| a.key()[0] == b.key()[0]);
    variants.map(variant).collect()
}
