//! The textures of a volume's walls.

use terrane_world::mesh::VolumeMesh;
use terrane_world::world::World;

use crate::art::{Style, byte};

/// The most materials that one piece blends. Any other has its own colour, and the commonest one's texture.
const SLOTS: usize = 4;
/// The surfaces of the `dirt` and `rock` that a recipe need not define. They follow those of any material.
const SOIL: u8 = 65;
const BEDROCK: u8 = 67;

/// For each of a world's underground materials, the number of its surface and how craggy it is.
pub struct Walls(Vec<(u8, u8)>);

/// What a shader needs of a piece of a volume, besides that piece's own arrays.
pub struct WallVertices {
    /// The surface of each slot.
    pub surfaces: [u8; SLOTS],
    /// Of each slot, out of 255.
    pub weights: Vec<[u8; SLOTS]>,
    /// Its share of the open ground, its daylight and how craggy it is, each out of 255.
    pub traits: Vec<[u8; 4]>,
}

impl Walls {
    pub fn new(world: &World) -> Self {
        let (styles, named) = (Style::all_of(world), world.materials().len());
        let each = world.underground_materials().iter().enumerate().map(|(at, own)| {
            let (surface, style) = match &*own.name {
                _ if at < named => (at as u8, styles[at]),
                "dirt" => (SOIL, Style::Soil),
                _ => (BEDROCK, Style::Rock),
            };
            // Dug earth is lumpy too.
            (surface, byte(style.cragginess().max(0.35)))
        });
        Self(each.collect())
    }

    pub fn vertices(&self, mesh: &VolumeMesh) -> WallVertices {
        let mut counts = vec![0_u32; self.0.len()];
        for (&material, &share) in mesh.materials().iter().zip(mesh.ground_shares()) {
            counts[usize::from(material)] += u32::from(!share);
        }
        let mut order = Vec::from_iter(0..counts.len());
        order.sort_by_key(|&at| std::cmp::Reverse(counts[at]));
        order.truncate(SLOTS);
        let each = || mesh.materials().iter().map(|&own| usize::from(own));
        let weights = each().map(|material| {
            let slot = order.iter().position(|&own| own == material).unwrap_or_default();
            std::array::from_fn(|at| if at == slot { u8::MAX } else { 0 })
        });
        let traits = each().zip(mesh.ground_shares()).zip(mesh.daylight());
        WallVertices {
            surfaces: std::array::from_fn(|at| order.get(at).map_or(0, |&own| self.0[own].0)),
            weights: weights.collect(),
            traits: traits
                .map(|((own, &share), &light)| [share, light, self.0[own].1, 0])
                .collect(),
        }
    }
}
