//! Models from OBJ and glTF files.

use std::path::Path;

use terrane_base::{Error, ErrorKind, Result};
use terrane_gen::props::PropMesh;
use terrane_raster::meshes::{self, Triangles};
use terrane_recipe::Source;

use super::Model;

impl Model {
    /// Reads the shape and the flat colours of an `.obj`, `.glb` or `.gltf` file, in metres with Y up.
    ///
    /// The `.mtl` or `.bin` files that it names are looked for in its folder and below. A missing `.mtl`
    /// only loses the colours, and textures are not read. The limit is 256 MiB, or 64 MiB for OBJ.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let source = Source::on_disk(path.as_ref())?;
        meshes::read(&source).and_then(welded).map_err(|error| error.in_file(source.path()))
    }

    /// Like [`Model::from_file`], for a file's contents, which tell its format. `name` is for messages.
    ///
    /// No other file is read, so an OBJ has no colours, and a `.gltf` must hold its own data.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        meshes::decode(bytes, None).and_then(welded).map_err(|error| error.in_file(name.as_ref()))
    }
}

fn welded(Triangles { corners, colours }: Triangles) -> Result<Model> {
    let mut mesh = PropMesh::default();
    mesh.triangles = corners;
    // Giving it colours checks it.
    let model = Model::of_facets(&mesh).with_colours(colours);
    model.map_err(|error| Error::new(ErrorKind::Format, error.to_string()))
}
