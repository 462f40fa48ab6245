//! The uniform that every shader reads. `scene.wgsl` has the same fields, and says what each holds.

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};
use terrane_look::art::MAX_IMPOSTORS;
use terrane_look::live::MAX_LAND_LEVELS;

/// The cameras that props, forest and ground cover are drawn for.
pub(super) const MAX_EYES: usize = 4;
/// In metres. Every texture repeats a whole number of times in this, so places can be taken modulo it.
pub(super) const PERIOD: f64 = 8192.0;
/// As many as a recipe may have materials, then the forest floor, soil, crags and bedrock.
pub(super) const SURFACES: usize = 68;
/// One for bridges, and one for each kind that a recipe may have.
pub(super) const KINDS: usize = 272;

type Four = [f32; 4];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Uniform {
    pub offset: Four,
    pub wind: Four,
    pub drift: Four,
    pub eyes: [Four; MAX_EYES],
    pub look: Four,
    pub drape: Four,
    pub drape_kind: Four,
    pub water: Four,
    pub fine: Four,
    pub forest: Four,
    pub cover: Four,
    pub land: Four,
    pub land_levels: [Four; MAX_LAND_LEVELS],
    pub light: Four,
    pub sun: Four,
    pub zenith: Four,
    pub horizon: [Four; 2],
    pub glow: Four,
    pub clouds: Four,
    pub surfaces: [[Four; 3]; SURFACES],
    pub kinds: [Four; KINDS],
    pub impostors: [Four; MAX_IMPOSTORS],
}

#[derive(Resource, Deref, DerefMut)]
pub(crate) struct Scene(Box<Uniform>);

impl Default for Scene {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}
