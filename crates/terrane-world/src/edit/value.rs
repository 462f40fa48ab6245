//! Edits as values.

use serde::{Deserialize, Serialize};
use terrane_gen::props::{NewProp, PropId};
use terrane_recipe::Colour;

use super::Stamp;
use crate::structure::{Anchor, Door, Link, MarkerId, Model, NewStructure, StructureId, Zone};

/// One change to a world. Points are `[x, z]`, and lengths metres.
///
/// It works with any serde format. Machines that apply the same edits in the same order have the
/// same bits, so a multiplayer game need send nothing else.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Edit {
    /// Digs a bowl with a rim, scorches it, and removes the props in it.
    Crater {
        /// The centre.
        at: [f64; 2],
        /// To the top of the rim, which falls away over another 0.3 radii.
        radius: f64,
        /// At the centre. By default 0.4 radii.
        depth: Option<f64>,
        /// The height of the rim. By default 0.08 radii.
        rim: Option<f64>,
        /// How black it is, from 0 to 1.
        #[serde(default = "usual_scorch")]
        scorch: f64,
    },
    /// Adds a smooth mound.
    Raise {
        /// The centre.
        at: [f64; 2],
        /// To its foot.
        radius: f64,
        /// At the centre.
        height: f64,
    },
    /// Digs a smooth hollow.
    Lower {
        /// The centre.
        at: [f64; 2],
        /// To its edge.
        radius: f64,
        /// At the centre.
        depth: f64,
    },
    /// Evens out bumps of up to about half the radius.
    Smooth {
        /// The centre.
        at: [f64; 2],
        /// It has full effect within 0.6 radii, and none at 1.
        radius: f64,
        /// From 0 to 1.
        #[serde(default = "full")]
        strength: f64,
    },
    /// Levels the ground.
    Flatten {
        /// The centre.
        at: [f64; 2],
        /// It has full effect within 0.6 radii, and none at 1.
        radius: f64,
        /// By default, that of the sample nearest to the centre.
        height: Option<f64>,
        /// From 0 to 1.
        #[serde(default = "full")]
        strength: f64,
    },
    /// Adds a picture's heights. They fade to nothing over the outer tenth, so it leaves no step.
    Stamp {
        /// The centre.
        at: [f64; 2],
        /// The length of the picture's longer side.
        size: f64,
        /// What white adds. A negative height digs.
        height: f64,
        /// In degrees, clockwise as seen from above. At 0 the picture's top is north.
        #[serde(default)]
        angle: f64,
        /// The heights.
        picture: Stamp,
    },
    /// Colours the ground.
    Paint {
        /// The centre.
        at: [f64; 2],
        /// It has full effect within 0.6 radii, and none at 1.
        radius: f64,
        /// `None` wipes off paint and scorch marks.
        colour: Option<Colour>,
        /// From 0 to 1.
        #[serde(default = "full")]
        strength: f64,
    },
    /// Takes away the cells whose centres are in a circle, and the props on them, as for a cave
    /// mouth. They have no mesh and no collider, and queries find no ground there.
    CutHole {
        /// The centre.
        at: [f64; 2],
        /// Of the circle.
        radius: f64,
    },
    /// Brings back the cells whose centres are in a circle.
    CloseHole {
        /// The centre.
        at: [f64; 2],
        /// Of the circle.
        radius: f64,
    },
    /// Stands a new prop on the ground.
    AddProp(NewProp),
    /// Removes a prop.
    RemoveProp(PropId),
    /// Brings back one of the recipe's props that was removed.
    RestoreProp(PropId),
    /// Like `AddProp`, but the prop's id follows from its kind, its place and a number alone. So it is the
    /// same on a client that predicts the edit as on the server, whatever came between.
    AddNumberedProp {
        /// What to add.
        prop: NewProp,
        /// Below 2²⁹. No prop that stands in the same square of 64 m may have it.
        number: u32,
    },
    /// Gives a mesh a name, for structures to be instances of. Those that were added under that name
    /// before keep the mesh that they have.
    AddModel {
        /// Of 1 to 256 bytes.
        name: String,
        /// The mesh, which saves and regions then hold.
        model: Model,
    },
    /// Places an instance of a model.
    AddStructure(NewStructure),
    /// Moves a structure that an edit added, with its data.
    MoveStructure {
        /// Which.
        id: StructureId,
        /// Of its model's origin.
        position: [f64; 3],
        /// A quaternion, as `[x, y, z, w]`. By default it keeps its own.
        #[serde(default)]
        rotation: Option<[f32; 4]>,
    },
    /// Removes a structure and its data. It may be one of the recipe's bridges or buildings.
    RemoveStructure(StructureId),
    /// Adds a jump, a ladder or a teleport for walkers.
    AddLink(Link),
    /// Adds a door for walkers.
    AddDoor(Door),
    /// Marks an area, for walkers to price.
    AddZone(Zone),
    /// Opens or shuts a door or a link.
    SetOpen {
        /// Which.
        marker: MarkerId,
        /// A bit for each group of walkers that can pass: 0 for none, and [`Link::ALL_GROUPS`] for all.
        open_to: u32,
    },
    /// Removes a link, a door or a zone.
    RemoveMarker(MarkerId),
    /// Keeps the game's own bytes with a prop, a structure or a square metre of ground.
    Attach {
        /// What they belong to.
        to: Anchor,
        /// Up to 64 KiB, in place of any that it has. `None` takes those away.
        data: Option<Vec<u8>>,
    },
    /// Takes away a ball of ground, or a capsule, as for a tunnel. Positions are `[x, y, z]`.
    Dig {
        /// The centre of the ball.
        from: [f64; 3],
        /// Where the ball is swept to.
        #[serde(default)]
        to: Option<[f64; 3]>,
        /// Of the ball.
        radius: f64,
    },
    /// Makes a ball or a capsule solid, as for an arch. What is solid already keeps its material.
    Fill {
        /// The centre of the ball.
        from: [f64; 3],
        /// Where the ball is swept to.
        #[serde(default)]
        to: Option<[f64; 3]>,
        /// Of the ball.
        radius: f64,
        /// One of [`World::underground_materials`](crate::world::World::underground_materials). By default `rock`.
        #[serde(default)]
        material: Option<String>,
    },
    /// Takes away a box of ground, as for a cellar.
    DigBox {
        /// Its centre.
        at: [f64; 3],
        /// Its sides, along its own x, y and z.
        size: [f64; 3],
        /// A quaternion, as `[x, y, z, w]`. By default it is not turned.
        #[serde(default)]
        rotation: Option<[f32; 4]>,
    },
    /// Makes a box solid.
    FillBox {
        /// Its centre.
        at: [f64; 3],
        /// Its sides, along its own x, y and z.
        size: [f64; 3],
        /// A quaternion, as `[x, y, z, w]`. By default it is not turned.
        #[serde(default)]
        rotation: Option<[f32; 4]>,
        /// As for [`Edit::Fill`].
        #[serde(default)]
        material: Option<String>,
    },
    /// Rounds off what was dug or filled within a ball, and the walls of caves.
    SmoothVolume {
        /// The centre.
        at: [f64; 3],
        /// It has full effect within 0.6 radii, and none at 1.
        radius: f64,
        /// From 0 to 1.
        #[serde(default = "full")]
        strength: f64,
    },
    /// Levels or ramps the ground along a line or inside a polygon, and clears its props.
    Level(Level),
    /// Covers the ground with a material. Queries, ground cover and the costs of paths follow.
    PaintMaterial {
        /// The centre.
        at: [f64; 2],
        /// It fades out over the last spacing.
        radius: f64,
        /// One of [`World::materials`](crate::world::World::materials). `None` brings back the recipe's.
        material: Option<String>,
        /// From 0 to 1.
        #[serde(default = "full")]
        strength: f64,
    },
    /// Heaps water on the ground. It moves with [`Edit::Flow`].
    Pour {
        /// Where.
        at: [f64; 2],
        /// In cubic metres, up to a cube of 100 spacings.
        volume: f64,
    },
    /// Lets poured water run, and rivers, lakes and the sea flow into what was dug beside them.
    ///
    /// It is no step of undo, so a game can apply one in every frame.
    Flow {
        /// Of the game's time, up to 3600. Short flows add up to the same as one long one.
        seconds: f64,
    },
}

/// What [`Edit::Level`] does. Give the fields that you need, and end with `..Level::default()`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    /// The corners of the line, or of the polygon: at most 1024.
    pub points: Vec<[f64; 2]>,
    /// Of the strip along the line, whose ends are round. A polygon grows by half of it.
    #[serde(default)]
    pub width: f64,
    /// At the first point. By default that of the ground there.
    #[serde(default)]
    pub height: Option<f64>,
    /// Makes a ramp, which has this height at a line's last point, or at the corner of a polygon that
    /// is farthest from its first.
    #[serde(default)]
    pub end_height: Option<f64>,
    /// Whether the points are a polygon.
    #[serde(default)]
    pub polygon: bool,
    /// The width of a bank that blends into the ground outside. With 0 the edge is crisp.
    #[serde(default)]
    pub edge: f64,
    /// Leaves the props standing.
    #[serde(default)]
    pub keep_props: bool,
    /// Paints it with one of [`World::materials`](crate::world::World::materials) too.
    #[serde(default)]
    pub material: Option<String>,
}

fn usual_scorch() -> f64 {
    0.85
}

fn full() -> f64 {
    1.0
}

impl Edit {
    /// A scorched crater of the usual proportions.
    pub fn crater(at: [f64; 2], radius: f64) -> Self {
        Self::Crater { at, radius, depth: None, rim: None, scorch: usual_scorch() }
    }

    /// Digs a ball around `[x, y, z]`.
    pub fn dig(at: [f64; 3], radius: f64) -> Self {
        Self::Dig { from: at, to: None, radius }
    }
}
