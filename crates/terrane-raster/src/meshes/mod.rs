//! The shape and the flat colours of an OBJ or glTF file.

pub(crate) mod gltf_file;
mod gltf_shape;
mod obj;
mod polygon;

use std::path::{Component, Path};

use terrane_base::{Error, Result};
use terrane_recipe::Source;
use terrane_recipe::parse::decode_text_lossy;

use crate::decode::errors::unreadable;

const MAX_TRIANGLES: usize = 100_000;
/// Of a file, and of all the buffers that it names. Most of a large one is textures.
const MAX_BYTES: u64 = 256 << 20;
/// In sRGB: for a triangle with no colour, in a file where others have one.
const PLAIN: [u8; 3] = [200; 3];

/// Triangles that share no corners.
#[derive(Default)]
pub struct Triangles {
    pub corners: Vec<[[f32; 3]; 3]>,
    /// In sRGB, for each triangle or for none.
    pub colours: Vec<[u8; 3]>,
}

impl Triangles {
    fn push(&mut self, corners: [[f32; 3]; 3], colour: Option<[u8; 3]>) {
        if colour.is_some() || !self.colours.is_empty() {
            self.colours.resize(self.corners.len(), PLAIN);
            self.colours.push(colour.unwrap_or(PLAIN));
        }
        self.corners.push(corners);
    }
}

/// Reads a file, and the materials or buffers that it names. Errors do not name the file.
pub fn read(source: &Source) -> Result<Triangles> {
    check_size(source.len, MAX_BYTES)?;
    decode(&source.bytes()?, source.path().parent())
}

/// The contents tell the format. `folder` is where the files that it names are, if it is on disk.
pub fn decode(bytes: &[u8], folder: Option<&Path>) -> Result<Triangles> {
    check_size(bytes.len() as u64, MAX_BYTES)?;
    let triangles = if gltf_file::is_binary(bytes) {
        gltf_shape::decode(bytes, folder)?
    } else {
        let text = decode_text_lossy(bytes);
        match text.trim_start() {
            json if json.starts_with('{') => gltf_shape::decode(json.as_bytes(), folder)?,
            _ => obj::decode(&text, folder)?,
        }
    };
    if triangles.corners.is_empty() {
        return Err(unreadable(
            "it has no triangles; export a mesh with faces as .obj, .glb or .gltf",
        ));
    }
    Ok(triangles)
}

pub(crate) fn check_triangles(count: usize) -> Result<()> {
    if count > MAX_TRIANGLES {
        return Err(Error::limit(format!(
            "it has more than the limit of {MAX_TRIANGLES} triangles; use a simpler mesh"
        )));
    }
    Ok(())
}

fn check_size(bytes: u64, most: u64) -> Result<()> {
    if bytes > most {
        return Err(Error::limit(format!(
            "it is past the limit of {} MiB; use a simpler mesh, without textures",
            most >> 20
        )));
    }
    Ok(())
}

/// A file that a mesh names. It must be in the mesh's folder or below, so that a stranger's mesh cannot
/// bring other files into a save.
fn named_file(folder: Option<&Path>, name: &str) -> Result<Source> {
    let path = name.replace('\\', "/");
    let is_below = |part| matches!(part, Component::Normal(_) | Component::CurDir);
    match folder {
        Some(folder) if Path::new(&path).components().all(is_below) && !path.contains(':') => {
            Source::on_disk(&folder.join(path))
        }
        _ => Err(unreadable(format!(
            "it needs {name}, which is not beside it; export it as one .glb"
        ))),
    }
}
