//! What `terrane carve` reads and writes besides its map.

pub mod edits;
pub mod picture;
pub mod svg;

/// The error for a name that failed to open as a 3D world.
pub fn redirect(name: &std::path::Path, error: terrane::Error) -> anyhow::Error {
    if !terrane::side::Terrain::is_side_view(name) {
        return error.into();
    }
    anyhow::anyhow!(
        "{0} is a side view, not a 3D world; try: terrane carve {0} -o map.png",
        name.display()
    )
}
