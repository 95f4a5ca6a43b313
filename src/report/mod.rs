//! Results as people and programs read them. Each format escapes users' text for itself.

pub mod branch;
pub mod cover;
mod escape;
pub mod github;
pub mod group;
pub mod html;
pub mod json;
pub mod junit;
pub mod markdown;
pub mod problem;
pub mod progress;
mod record;
pub mod screen;
pub mod submission;
pub mod terminal;
mod upgrade;
pub mod wording;
mod written;

/// Near the start of every report file; a comment in HTML, XML and Markdown alike.
pub const MARK: &str = "<!-- goldpath report -->";

/// For the content of an element, or an attribute in double quotes, in HTML or XML.
fn markup_escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}
