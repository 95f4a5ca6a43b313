//! What a case's meshes leave open.

use std::collections::BTreeSet;

use crate::base::text::first_of;

const MAX_NAMED: usize = 12;

#[derive(Default)]
pub struct MeshNotes {
    pub(super) open: BTreeSet<String>,
    /// Those whose up axis is not Z.
    pub(super) lying: BTreeSet<String>,
    pub warnings: BTreeSet<String>,
}

impl MeshNotes {
    pub fn not_verified(&self) -> impl Iterator<Item = String> {
        let lists = [
            (
                "whether a body lies inside a mesh that is not closed",
                &self.open,
            ),
            (
                "the `up_axis` of meshes that are taken as written, as RViz and MoveIt take them (`up_axis: apply` turns them)",
                &self.lying,
            ),
        ];
        let lists = lists.into_iter().filter(|it| !it.1.is_empty());
        lists.map(|(what, files)| format!("{what}: {}", first_of(files, MAX_NAMED)))
    }
}
