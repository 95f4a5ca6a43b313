//! What any layer may use. Nothing here knows of toolpaths, robots or cases.

pub mod align;
pub mod archive;
pub mod bisect;
pub mod bundle;
pub mod decimal;
pub mod encoding;
pub mod formula;
pub mod input;
pub mod json;
pub mod parallel;
pub mod platform;
pub mod problem;
pub mod table;
pub mod text;
pub mod units;
pub mod xml;
pub mod yaml;
