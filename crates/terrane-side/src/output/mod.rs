//! What is read off a ground: meshes, outlines and hits.

mod mesh;
mod outline;
mod query;

pub use self::mesh::Mesh;
pub use self::outline::Outline;
pub use self::query::Hit;
