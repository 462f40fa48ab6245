//! Trees beyond their meshes: one multimesh of impostors for each tile.

use godot::classes::rendering_server::ShadowCastingSetting;
use godot::prelude::*;
use terrane_look::art::KindArt;
use terrane_look::live::{FOREST_LEVELS, Scene, Stage, Tree, Woods};

use super::canvas::{Canvas, Handle, Instance, Material};
use super::mesh::{MeshData, multimesh};
use super::shaders::Shaders;

pub struct Forest {
    woods: Woods<Vec<[f32; 12]>, (Instance, Handle)>,
    /// One for each level.
    materials: Vec<Material>,
    quad: Handle,
}

impl Forest {
    pub fn new(shaders: &Shaders) -> Self {
        let materials =
            Vec::from_iter((0..FOREST_LEVELS).map(|_| Material::new(shaders.impostor.get_rid())));
        materials.iter().zip(0_i32..).for_each(|(own, level)| own.set("u_level", level));
        let corners = [0_u8, 1, 2, 3].map(|at| [at % 2, at / 2, 0].map(f32::from));
        let quad = MeshData::new(corners.into(), &[0_u8, 1, 2, 2, 1, 3]).upload();
        Self { woods: Woods::new(Tree::instances), materials, quad }
    }

    pub fn tree_count(&self) -> usize {
        self.woods.tree_count()
    }

    pub fn update(&mut self, look: (&mut Stage, &mut Scene), art: &[KindArt], canvas: &Canvas) {
        self.woods.update(look, (art, false), |key, stand| {
            let (trees, [x, z]) =
                (multimesh(self.quad.0, &stand.made, stand.bounds), key.area().min);
            let instance = canvas.add([x, 0.0, z], Basis::IDENTITY);
            instance.draw(trees.0).paint(self.materials[usize::from(key.level)].rid());
            if key.level > 0 {
                instance.cast(ShadowCastingSetting::OFF);
            }
            (instance, trees)
        });
    }
}
