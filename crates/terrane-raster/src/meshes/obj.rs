//! Wavefront OBJ, with the diffuse colours of its materials.

use std::io::Cursor;
use std::path::Path;

use terrane_base::colour::srgb_byte;
use terrane_base::{Error, Result};
use terrane_recipe::parse::decode_text_lossy;
use tobj::{LoadError, LoadOptions, MTLLoadResult};

use super::polygon::triangulate;
use super::{Triangles, check_size, check_triangles, named_file};
use crate::decode::errors::unreadable;

const MAX_BYTES: u64 = 64 << 20;
/// Of one face. The time to cut up a concave one grows with the square of this, or faster.
const MAX_CORNERS: usize = 2048;
/// Further material files, and larger ones, are left unread.
const MAX_LIBRARIES: usize = 16;
const MAX_LIBRARY_BYTES: u64 = 4 << 20;

pub(super) fn decode(text: &str, folder: Option<&Path>) -> Result<Triangles> {
    check_size(text.len() as u64, MAX_BYTES)?;
    let mut reader = Cursor::new(essentials(text)?);
    let options = LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let loaded = tobj::load_obj_buf(&mut reader, &options, |name| {
        // Without its colours it is still the same shape.
        materials(folder, name).or_else(|_| Ok(Default::default()))
    });
    let (models, materials) = loaded.map_err(|cause| {
        let read = &reader.get_ref()[..reader.position() as usize];
        // The library looks vertices up only at the end of a group of faces.
        let face = (cause == LoadError::FaceVertexOutOfBounds).then(|| face_out_of_bounds(read));
        let line = face.flatten().unwrap_or_else(|| read.lines().count());
        let written = text.lines().nth(line.saturating_sub(1)).unwrap_or_default().trim();
        let at = format!("line {line}, `{}`,", String::from_iter(written.chars().take(60)));
        unreadable(match cause {
            LoadError::PositionParseError => format!("{at} is not a vertex such as `v 1.5 0 -2`"),
            LoadError::FaceParseError => format!("{at} is not a face such as `f 1 2 3`"),
            LoadError::FaceVertexOutOfBounds => {
                format!("{at} names a vertex that the file lacks; they count from 1")
            }
            _ => format!("{at} cannot be read: {cause}"),
        })
    })?;
    let (materials, mut triangles) = (materials.unwrap_or_default(), Triangles::default());
    for tobj::Model { mesh, .. } in models {
        // It is taken as linear light, as Blender writes it.
        let diffuse = mesh.material_id.and_then(|at| materials.get(at)?.diffuse);
        let colour = diffuse.map(|own| own.map(srgb_byte));
        let positions = mesh.positions.as_chunks::<3>().0;
        let mut corners = mesh.indices.iter().map(|&at| positions[at as usize]);
        // No counts are listed if all faces are triangles.
        for count in mesh.face_arities.into_iter().chain(std::iter::repeat(3)) {
            let face = Vec::from_iter(corners.by_ref().take(count as usize));
            if face.is_empty() {
                break;
            }
            for own in triangulate(&face) {
                triangles.push(own.map(|at| face[at]), colour);
            }
        }
    }
    Ok(triangles)
}

/// Only positions, faces and materials, each on the line where it ends. The library would refuse a file
/// for flaws in the rest, and knows neither trailing comments nor continued lines. Limits are checked here,
/// before anything is built.
fn essentials(text: &str) -> Result<String> {
    let (mut kept, mut statement) = (String::new(), String::new());
    let (mut triangles, mut libraries) = (0, 0);
    for (number, line) in (1..).zip(text.lines()) {
        let line = uncommented(line);
        statement.extend([line.trim_end_matches('\\'), " "]);
        if line.ends_with('\\') {
            kept.push('\n');
            continue;
        }
        let mut words = statement.split_whitespace();
        let key = words.next().unwrap_or_default();
        let wanted = match key {
            // A weight or a colour may follow.
            "v" => 3,
            "f" => {
                let corners = words.clone().count();
                if corners < 3 {
                    return Err(unreadable(format!("line {number} has a face of under 3 corners")));
                } else if corners > MAX_CORNERS {
                    return Err(Error::limit(format!(
                        "line {number} has a face past the limit of {MAX_CORNERS} corners; export it as triangles"
                    )));
                }
                triangles += corners - 2;
                check_triangles(triangles)?;
                corners
            }
            "mtllib" if libraries < MAX_LIBRARIES => {
                libraries += 1;
                usize::MAX
            }
            "usemtl" => words.clone().count(),
            _ => 0,
        };
        if wanted > 0 {
            kept.extend([key].into_iter().chain(words.take(wanted)).flat_map(|word| [word, " "]));
        }
        kept.push('\n');
        statement.clear();
    }
    Ok(kept)
}

/// The line of the first face in some `essentials` that names a missing vertex. A negative index
/// counts back from the face.
fn face_out_of_bounds(text: &str) -> Option<usize> {
    let total = text.lines().filter(|line| line.starts_with("v ")).count() as i64;
    let mut earlier = 0;
    for (number, line) in (1..).zip(text.lines()) {
        earlier += i64::from(line.starts_with("v "));
        let exists = |corner: &str| {
            let index = corner.split('/').next().and_then(|digits| digits.parse::<i64>().ok());
            index.is_some_and(|index| index != 0 && (-earlier..=total).contains(&index))
        };
        if line.strip_prefix("f ").is_some_and(|corners| !corners.split_whitespace().all(exists)) {
            return Some(number);
        }
    }
    None
}

/// A `#` inside a word is part of a name, as in 3ds Max's `Material_#1`.
fn uncommented(line: &str) -> &str {
    let line = line.trim();
    let starts_word = |&at: &usize| at == 0 || line[..at].ends_with(char::is_whitespace);
    let is_named = ["usemtl", "newmtl", "mtllib"].iter().any(|key| line.starts_with(key));
    let comment = line.match_indices('#').map(|own| own.0).find(starts_word).filter(|_| !is_named);
    line[..comment.unwrap_or(line.len())].trim_end()
}

fn materials(folder: Option<&Path>, name: &Path) -> MTLLoadResult {
    let source = named_file(folder, &name.to_string_lossy()).ok();
    let bytes = source.filter(|own| own.len <= MAX_LIBRARY_BYTES).and_then(|own| own.bytes().ok());
    let text = decode_text_lossy(&bytes.ok_or(LoadError::OpenFileFailed)?);
    // The library panics at a colour of under three numbers.
    let kept = text.lines().filter_map(|line| {
        match Vec::from_iter(uncommented(line).split_whitespace())[..] {
            ["Kd", grey] => Some(format!("Kd {grey} {grey} {grey}\n")),
            ref words @ (["newmtl", _, ..] | ["Kd", _, _, _]) => Some(words.join(" ") + "\n"),
            _ => None,
        }
    });
    tobj::load_mtl_buf(&mut String::from_iter(kept).as_bytes())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_missing_vertex_is_reported_on_its_line() {
        for face in ["f 1 2 5", "f 0 1 2", "f 1 2 -4", "f 1/1 2/1 9/1"] {
            let text = format!("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 -2 4\n{face}\nv 1 0 1\nf 1 2 3\n");
            let message = super::decode(&text, None).err().unwrap().to_string();
            assert!(message.starts_with(&format!("line 5, `{face}`, names a vertex")), "{message}");
        }
    }
}
