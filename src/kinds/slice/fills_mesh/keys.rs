//! The keys of the check.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::base::problem::{KeyPath, Problem, Result};
use crate::base::yaml::{Length, NonNegative, Ratio};

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct FillsMesh {
    /// The least thickness of solid layers under a surface that faces up.
    pub top: Option<NonNegative<Length>>,
    /// The same over one that faces down.
    pub bottom: Option<NonNegative<Length>>,
    /// The least and the most share of material in the rest of each layer.
    pub infill: Option<[NonNegative<Ratio>; 2]>,
}

impl FillsMesh {
    /// Top and bottom.
    pub fn skins_mm(&self) -> [f64; 2] {
        [self.top, self.bottom].map(|it| it.map_or(0.0, NonNegative::get))
    }

    pub fn validate(&self, key: &KeyPath) -> Result<()> {
        let problem = match self.infill {
            None if self.top.or(self.bottom).is_none() => {
                Problem::new("`fills_mesh` needs `top`, `bottom` or `infill`").at_key(key)
            }
            Some([least, most]) if least > most => Problem::new("`infill` starts above its end")
                .help("write the least first")
                .at_key(&key.key("infill")),
            _ => return Ok(()),
        };
        Err(problem)
    }
}
