//! The check `follows_mesh`: in each layer, the edge of the material is the edge of the section.

mod fault;
mod figure;
mod hints;
mod judge;
mod keys;
mod measure;
mod narrows;
mod oracle;
mod outline;
mod partings;
mod search;
#[cfg(test)]
mod tests;
mod verdict;
mod wall_line;
mod widths;

pub use self::figure::Deviations;
pub use self::keys::FollowsMesh;
pub use self::oracle::Oracle;
