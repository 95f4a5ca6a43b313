//! Joint values, row after row.

/// A row whose values are not known is NaN throughout.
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

    pub fn is_known(&self, row: usize) -> bool {
        !self.row(row)[0].is_nan()
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.joints)
    }

    pub fn column(&self, joint: usize) -> impl Iterator<Item = f64> {
        self.rows().map(move |row| row[joint])
    }
}
