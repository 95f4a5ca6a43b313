//! The check `follows_mesh`: the mesh as an oracle for the toolpath, one layer at a time.

mod fault;
mod figure;
mod heights;
mod judge;
mod keys;
mod measure;
mod narrows;
mod oracle;
mod outline;
mod printed;
mod search;
mod stories;
#[cfg(test)]
mod tests;
mod verdict;
mod wall_line;

pub use self::keys::FollowsMesh;
pub use self::oracle::Oracle;
