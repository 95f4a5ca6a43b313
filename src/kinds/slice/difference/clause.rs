//! One finding within a sort of difference.

use super::wording::{changed, place};
use crate::kinds::slice::places::layer_and_line;
use crate::toolpath::compare::mismatch::Place;
use crate::toolpath::explain::worst::Change;

/// One finding of a sort.
#[derive(Default)]
pub struct Clause {
    /// A few words for the headline, with the size. Empty for what another clause outweighs.
    pub brief: String,
    pub text: String,
    pub places: Option<[Place; 2]>,
    pub value: Option<(f64, &'static str)>,
}

impl Clause {
    pub fn saying(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    pub fn new(brief: String, text: String, places: [Place; 2]) -> Self {
        Self {
            brief,
            text,
            places: Some(places),
            value: None,
        }
    }

    pub fn of_amount(subject: &str, change: &Change) -> Self {
        let text = format!("{subject} {}", changed(change.values, ""));
        Self::new(text.clone(), text, change.site.places)
    }

    pub fn sized(self, value: f64, unit: &'static str) -> Self {
        Self {
            value: Some((value, unit)),
            ..self
        }
    }

    /// The `first` of a sort has its place in both jobs.
    pub fn words(&self, is_first: bool, names: [&str; 2]) -> String {
        match self.places {
            Some(places) if is_first => format!("{} at {}", self.text, place(places, names)),
            Some([_, after]) => format!(
                "{} at {}",
                self.text,
                layer_and_line(after.layer, after.line)
            ),
            None => self.text.clone(),
        }
    }
}
