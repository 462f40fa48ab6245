//! What to export, and for which program.

use std::fmt;
use std::str::FromStr;

use terrane_base::grid::Area;
use terrane_base::{Error, Result};
use terrane_nav::{Walker, within};
use terrane_recipe::suggest;
use terrane_world::world::World;

/// Along one side.
pub(super) const MAX_SAMPLES: f64 = 1_048_577.0;

/// The kind of file that holds a tile's heights.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum HeightFormat {
    Raw16,
    Png16,
    Exr,
}

/// The program or format that files are made for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Target {
    /// 16-bit RAW tiles for Unity's terrain.
    Unity,
    /// A 16-bit PNG for Unreal's landscape.
    Unreal,
    /// RGB EXR for Godot's Terrain3D.
    Godot,
    /// Reduced meshes, as binary glTF.
    Gltf,
    /// Reduced meshes, as Wavefront OBJ.
    Obj,
    /// Heights as 16-bit PNG, with normal maps.
    Png,
    /// Heights as 32-bit EXR, with normal maps.
    Exr,
}

impl Target {
    /// Every target.
    pub const ALL: &[Self] =
        &[Self::Unity, Self::Unreal, Self::Godot, Self::Gltf, Self::Obj, Self::Png, Self::Exr];

    /// In lower case, as it is parsed.
    pub fn name(self) -> &'static str {
        ["unity", "unreal", "godot", "gltf", "obj", "png", "exr"][self as usize]
    }

    /// Whether it makes meshes, not maps.
    pub fn is_mesh(self) -> bool {
        self.height_format().is_none()
    }

    /// Whether it is an engine's own terrain, which takes masks and material weights.
    pub(crate) fn is_engine(self) -> bool {
        matches!(self, Self::Unity | Self::Unreal | Self::Godot)
    }

    /// Whether it makes a scene, with props, structures and textures, and not only heights.
    pub(crate) fn is_scene(self) -> bool {
        self.is_engine() || self.is_mesh()
    }

    /// Whether its models are also written as OBJ, since it reads no glTF.
    pub(crate) fn takes_obj_models(self) -> bool {
        matches!(self, Self::Unity | Self::Obj)
    }

    pub(crate) fn mesh_extension(self) -> &'static str {
        if self == Self::Obj { "obj" } else { "glb" }
    }

    /// `None` for meshes.
    pub(crate) fn height_format(self) -> Option<HeightFormat> {
        match self {
            Self::Unity => Some(HeightFormat::Raw16),
            Self::Unreal | Self::Png => Some(HeightFormat::Png16),
            Self::Godot | Self::Exr => Some(HeightFormat::Exr),
            Self::Gltf | Self::Obj => None,
        }
    }
}

impl HeightFormat {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Raw16 => "raw",
            Self::Png16 => "png",
            Self::Exr => "exr",
        }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found =
            Self::ALL.iter().copied().find(|target| target.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            let names = Vec::from_iter(Self::ALL.iter().map(|target| target.name()));
            Error::argument(format!("there is no export to `{name}`; {}", suggest(name, &names)))
        })
    }
}

/// Settings of an [`Export`](super::Export).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExportSettings {
    /// What the files are for.
    pub target: Target,
    /// Widened to whole samples. By default all of a bounded world, or 1008 spacings square around
    /// the origin of an endless one.
    pub area: Option<Area>,
    /// Samples along the area's longer side. By default they are the world's own.
    pub size: Option<u32>,
    /// Samples along the side of a tile. By default few tiles that waste little. For Unreal, it is the most
    /// that one of several tiles has.
    pub tile_size: Option<u32>,
    /// For meshes: their greatest distance from the ground, in metres. By default a tenth of the
    /// distance between samples.
    pub max_error: Option<f64>,
    /// Whether props are exported.
    pub props: bool,
    /// For glTF: whether each prop is a node of its own. If not, props use `EXT_mesh_gpu_instancing`, which
    /// is smaller and quicker, but which Godot and Unreal ignore.
    pub prop_nodes: bool,
    /// Whether each material gets a tiling texture, and built-in props their textured models. If not, they
    /// get simple ones in flat colours.
    pub textures: bool,
    /// The side of those textures in pixels: a power of two from 64 to 4096. By default 512, or that of the
    /// recipe's largest. Those of props have half of it.
    pub texture_size: Option<u32>,
    /// For meshes: whether they have tunnels, arches and caves. If not, they have the uncut top of the
    /// ground, as heightmaps always do.
    pub volumes: bool,
    /// For meshes: the walker whose navmesh is exported, if any.
    pub navmesh: Option<Walker>,
    /// `[i, n]` writes every `n`th tile, from the `i`th. `[0, n]` is the same as `[n, n]`, so
    /// shards may be counted from 0 or from 1.
    pub shard: [u32; 2],
}

impl ExportSettings {
    /// The default area, at the world's own resolution.
    pub fn new(target: Target) -> Self {
        Self {
            target,
            area: None,
            size: None,
            tile_size: None,
            max_error: None,
            props: true,
            prop_nodes: false,
            textures: true,
            texture_size: None,
            volumes: true,
            navmesh: Some(Walker::default()),
            shard: [1, 1],
        }
    }

    /// Whether this shard writes a tile, which is counted from 0.
    pub(crate) fn owns(&self, tile: usize) -> bool {
        let [shard, shards] = self.shard.map(|part| part as usize);
        (tile + 1) % shards == shard % shards
    }

    pub(super) fn check(&self, world: &World) -> Result<()> {
        within("the size", self.size.map_or(2.0, f64::from), 2.0..=MAX_SAMPLES, "samples")?;
        within("the greatest error", self.max_error.unwrap_or(0.0), 0.0..=1e6, "m")?;
        if let Some(side) =
            self.texture_size.filter(|side| !side.is_power_of_two() || !(64..=4096).contains(side))
        {
            return Err(Error::argument(format!(
                "the texture size is {side}; use a power of two from 64 to 4096"
            )));
        }
        let [shard, shards] = self.shard;
        if shards == 0 || shard > shards {
            return Err(Error::argument(format!(
                "there is no shard {shard} of {shards}; use 1/N to N/N"
            )));
        }
        self.navmesh.filter(|_| self.target.is_mesh()).map_or(Ok(()), |walker| walker.check(world))
    }
}
