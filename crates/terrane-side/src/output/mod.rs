//! What is read off a ground: meshes, outlines and hits.

pub(crate) mod mesh;
pub(crate) mod outline;
pub(crate) mod query;
