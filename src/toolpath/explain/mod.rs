//! How two jobs differ, once they are known to. All is typed; words and figures are made above.

pub mod align;
pub mod changes;
pub mod deviations;
pub mod divergence;
pub mod linear_map;
pub mod story;
