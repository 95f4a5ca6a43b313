//! What `fk` and `ik` share: joints and poses from tables, errors row by row, and their diagnosis.

pub mod diagnosis;
pub mod series;
pub mod tables;
#[cfg(test)]
mod tests;
pub mod wording;

/// Joint values, row after row.
#[derive(Debug, Clone, PartialEq)]
pub struct Configurations {
    pub values: Vec<f64>,
    /// Never zero.
    pub joints: usize,
}

impl Configurations {
    pub fn len(&self) -> usize {
        self.values.len() / self.joints
    }

    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.joints..][..self.joints]
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.joints)
    }

    pub fn column(&self, joint: usize) -> impl Iterator<Item = f64> {
        self.rows().map(move |row| row[joint])
    }
}
