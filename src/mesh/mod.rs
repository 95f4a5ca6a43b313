//! Triangle meshes and their sections.
