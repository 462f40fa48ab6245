//! The ground's collision: a static body for each tile, so that an edit costs only its own tiles.

use godot::classes::physics_server_2d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{Engine, PhysicsServer2D};
use godot::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use terrane::side::{Change, Cursor, Outline, Terrain, TileId};

use super::convex::{self, Ring};

/// While only sand and water move, a tile is remade at most once in this many physics frames.
const SAND_FRAMES: u64 = 4;

/// What all the bodies share.
#[derive(Clone, Copy, PartialEq)]
pub struct Settings {
    /// What a collision names as its collider.
    pub owner: InstanceId,
    pub canvas: Option<InstanceId>,
    pub space: Rid,
    pub transform: Transform2D,
    pub layer: u32,
    /// Friction and bounce.
    pub surface: [f32; 2],
}

struct Collider {
    body: Rid,
    shapes: Vec<Rid>,
    /// What those were made from.
    rings: Vec<Ring>,
    /// The physics frame from which sand may change it again.
    due: u64,
}

impl Collider {
    fn new(settings: &Settings) -> Self {
        let mut server = PhysicsServer2D::singleton();
        let body = server.body_create();
        server.body_set_mode(body, BodyMode::STATIC);
        server.body_set_collision_mask(body, 0);
        let collider = Self { body, shapes: Vec::new(), rings: Vec::new(), due: 0 };
        collider.configure(settings);
        collider
    }

    fn reshape(&mut self, rings: Vec<Ring>, space: Rid) {
        if rings == self.rings {
            return;
        }
        let mut server = PhysicsServer2D::singleton();
        self.wake_neighbours();
        server.body_set_space(self.body, Rid::Invalid);
        server.body_clear_shapes(self.body);
        self.shapes.drain(..).for_each(|shape| server.free_rid(shape));
        for part in convex::parts(&rings) {
            let shape = server.convex_polygon_shape_create();
            server.shape_set_data(shape, &part.to_variant());
            server.body_add_shape(self.body, shape);
            self.shapes.push(shape);
        }
        server.body_set_space(self.body, space);
        self.rings = rings;
    }

    /// Setting a static body's transform does this, and removing its shapes does not.
    fn wake_neighbours(&self) {
        let mut server = PhysicsServer2D::singleton();
        let transform = server.body_get_state(self.body, BodyState::TRANSFORM);
        server.body_set_state(self.body, BodyState::TRANSFORM, &transform);
    }

    fn configure(&self, settings: &Settings) {
        let (mut server, body) = (PhysicsServer2D::singleton(), self.body);
        let number = |id: InstanceId| id.to_i64().cast_unsigned();
        let [friction, bounce] = settings.surface.map(|own| own.to_variant());
        server.body_attach_object_instance_id(body, number(settings.owner));
        server.body_attach_canvas_instance_id(body, settings.canvas.map_or(0, number));
        server.body_set_state(body, BodyState::TRANSFORM, &settings.transform.to_variant());
        server.body_set_collision_layer(body, settings.layer);
        server.body_set_param(body, BodyParameter::FRICTION, &friction);
        server.body_set_param(body, BodyParameter::BOUNCE, &bounce);
        server.body_set_space(body, settings.space);
    }
}

impl Drop for Collider {
    fn drop(&mut self) {
        let mut server = PhysicsServer2D::singleton();
        self.wake_neighbours();
        server.free_rid(self.body);
        self.shapes.iter().for_each(|&shape| server.free_rid(shape));
    }
}

#[derive(Default)]
pub struct Colliders {
    cursor: Cursor,
    outline: Outline,
    tiles: FxHashMap<TileId, Collider>,
    settings: Option<Settings>,
    tolerance: f64,
    stale: FxHashSet<TileId>,
    is_hurried: bool,
}

impl Colliders {
    /// No tile waits in the next `follow`.
    pub fn hurry(&mut self) {
        self.is_hurried = true;
    }

    pub fn follow(&mut self, map: &Terrain, settings: Settings, tolerance: f64) {
        if tolerance != self.tolerance {
            *self = Self { tolerance, ..Self::default() };
        }
        if self.settings.replace(settings) != Some(settings) {
            self.tiles.values().for_each(|collider| collider.configure(&settings));
        }
        for change in map.changes(&mut self.cursor) {
            match change {
                Change::Reset => {
                    self.tiles.clear();
                    self.stale.clear();
                }
                Change::Tile { tile, mesh, outline, .. } if mesh || outline => {
                    _ = self.stale.insert(tile)
                }
                _ => {}
            }
        }
        let (now, is_hurried) =
            (Engine::singleton().get_physics_frames(), std::mem::take(&mut self.is_hurried));
        let is_due =
            |tile: &TileId| is_hurried || self.tiles.get(tile).is_none_or(|own| own.due <= now);
        for tile in self.stale.extract_if(is_due).collect::<Vec<_>>() {
            let rings = convex::rings(map, tile, tolerance, &mut self.outline);
            if !rings.is_empty() {
                let collider = self.tiles.entry(tile).or_insert_with(|| Collider::new(&settings));
                collider.reshape(rings, settings.space);
                collider.due = now + SAND_FRAMES;
            } else {
                self.tiles.remove(&tile);
            }
        }
    }
}
