//! The models of props in a glTF file.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3};
use terrane_base::Result;
use terrane_base::glb::{Filter, Glb, Material, Node, Primitive, Surface};
use terrane_world::scene::PropModels;

use super::{Part, Pictures};
use crate::Export;

/// What the models in one file share. The file gets only what its props use.
pub(crate) struct GltfModels<'a> {
    export: &'a Export,
    pictures: &'a Pictures,
    /// For a team's own meshes, and for the simple built-in ones.
    others: PropModels,
    materials: BTreeMap<usize, Material>,
    /// The first material that has each normal map.
    normal_maps: BTreeMap<String, Material>,
    /// Of each shape of each kind.
    shapes: BTreeMap<[usize; 2], Vec<Primitive>>,
}

impl<'a> GltfModels<'a> {
    pub fn new(export: &'a Export, pictures: &'a Pictures) -> Self {
        let (others, materials, normal_maps, shapes) = Default::default();
        Self { export, pictures, others, materials, normal_maps, shapes }
    }

    /// Adds a variant of the kind of this number, at the origin.
    pub fn add(&mut self, glb: &mut Glb, number: usize, variant: u32) -> Result<Node> {
        let export = self.export;
        let kind = &export.world().prop_kinds()[number];
        if !export.settings.textures || kind.own_model.is_some() || !export.models.has_kind(number)
        {
            return self.others.add(glb, kind, variant);
        }
        let shapes = &export.models.kinds[number];
        let key = [number, variant as usize % shapes.len()];
        if !self.shapes.contains_key(&key) {
            let primitives = shapes[key[1]].near.iter().map(|Part { material, surface }| {
                let added = self.material(glb, *material);
                let mut primitive = glb.add_primitive(surface, added);
                if export.models.materials[*material].has_normals {
                    glb.add_tangents(&mut primitive, &tangents(surface));
                }
                primitive
            });
            let primitives = primitives.collect();
            self.shapes.insert(key, primitives);
        }
        Ok(glb.add_mesh(format!("prop_{}_{variant}", kind.name), self.shapes[&key].clone()))
    }

    fn material(&mut self, glb: &mut Glb, number: usize) -> Material {
        let (own, pictures) = (&self.export.models.materials[number], &self.pictures.0);
        *self.materials.entry(number).or_insert_with(|| {
            let material = glb.add_material(&own.name);
            if let Some(name) = own.texture() {
                glb.set_texture(material, &pictures[&name], Filter::Repeating);
            }
            if let Some(name) = own.normal_map() {
                let first = *self.normal_maps.entry(name).or_insert_with_key(|name| {
                    glb.set_normal_map(material, &pictures[name]);
                    material
                });
                let shared = glb.root.materials[first.value()].normal_texture.clone();
                glb.root.materials[material.value()].normal_texture = shared;
            }
            if own.is_cut_out {
                glb.set_cut_out(material);
            }
            let added = &mut glb.root.materials[material.value()];
            added.pbr_metallic_roughness.base_color_factor.0 = own.factor().extend(1.0).into();
            added.double_sided = false;
            material
        })
    }
}

/// For each vertex, the way that u grows, and the sign that turns normal × tangent to the top of the picture.
fn tangents(surface: &Surface) -> Vec<[f32; 4]> {
    let mut sums = vec![[Vec3::ZERO; 2]; surface.positions.len()];
    for corners in surface.indices.as_chunks::<3>().0.iter().map(|own| own.map(usize::from)) {
        let ([a, b, c], [p, q, r]) = (
            corners.map(|at| Vec3::from(surface.positions[at])),
            corners.map(|at| Vec2::from(surface.uvs[at])),
        );
        let ([b, c], [q, r]) = ([b - a, c - a], [q - p, r - p]);
        let sign = q.perp_dot(r).signum();
        for at in corners {
            sums[at][0] += (b * r.y - c * q.y) * sign;
            sums[at][1] += (b * r.x - c * q.x) * sign;
        }
    }
    let tangent = |([right, up], &normal): ([Vec3; 2], &[f32; 3])| {
        let normal = Vec3::from(normal);
        let right =
            right.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        right.extend(normal.cross(right).dot(up).signum()).into()
    };
    sums.into_iter().zip(&surface.normals).map(tangent).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_picture_that_faces_the_viewer_has_its_tangent_to_the_right_and_its_mirror_to_the_left() {
        let wall = |uvs: [[f32; 2]; 3]| Surface {
            positions: vec![[0.0, 0.0, 0.0], [2.0, 0.0, 0.0], [0.0, 2.0, 0.0]],
            normals: vec![[0.0, 0.0, 1.0]; 3],
            uvs: uvs.into(),
            indices: vec![0, 1, 2],
            ..Surface::default()
        };
        assert_eq!(tangents(&wall([[0.0, 1.0], [1.0, 1.0], [0.0, 0.0]]))[0], [1.0, 0.0, 0.0, 1.0]);
        assert_eq!(
            tangents(&wall([[1.0, 1.0], [0.0, 1.0], [1.0, 0.0]]))[0],
            [-1.0, 0.0, 0.0, -1.0]
        );
    }
}
