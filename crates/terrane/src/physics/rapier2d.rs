//! Keeps a Rapier 2D world in step with a side-view [`Terrain`].
//!
//! The ground is one one-sided polyline for each tile, and each fragment is a dynamic body.
//! Call [`TerrainBodies::sync`] after edits and before each step of the physics.

use std::collections::BTreeMap;

use rapier2d::parry::shape::{Compound, CompoundFlags};
use rapier2d::prelude::{
    Aabb, ColliderBuilder, ColliderHandle, InteractionGroups, MassProperties, PhysicsWorld, Pose,
    QueryFilter, RigidBodyBuilder, RigidBodyHandle, SharedShape, Vector,
};
use terrane_base::{Error, Result};
use terrane_side::{
    self as side, Change, Cursor, Edit, Fragment, FragmentId, Outline, Terrain, TileId,
};

/// How the ground and its fragments behave as bodies.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodySettings {
    /// How far colliders may stray from the pixels, in pixels. With 0, slopes are staircases.
    pub tolerance: f64,
    /// Of the ground and of fragments.
    pub friction: f32,
    /// Of the ground and of fragments.
    pub restitution: f32,
    /// Of the ground and of fragments.
    pub groups: InteractionGroups,
    /// Whether a fragment that falls asleep becomes part of the map again.
    pub merge_at_rest: bool,
    /// A fragment that is wholly this many world units below the map is discarded.
    pub discard_depth: f64,
}

impl Default for BodySettings {
    fn default() -> Self {
        Self {
            tolerance: 1.0,
            friction: 0.7,
            restitution: 0.0,
            groups: InteractionGroups::all(),
            merge_at_rest: true,
            discard_depth: 10.0,
        }
    }
}

/// The colliders and bodies that stand for one terrain in one Rapier world.
#[derive(Debug, Default)]
pub struct TerrainBodies {
    settings: BodySettings,
    cursor: Cursor,
    outline: Outline,
    tiles: BTreeMap<TileId, ColliderHandle>,
    bodies: BTreeMap<FragmentId, RigidBodyHandle>,
    /// The pose that each fragment was last given from its body.
    reported: BTreeMap<FragmentId, side::Pose>,
}

fn vector([x, y]: [f64; 2]) -> Vector {
    Vector::new(x as f32, y as f32)
}

fn to_rapier(pose: side::Pose) -> Pose {
    Pose::new(vector(pose.position), pose.angle as f32)
}

impl TerrainBodies {
    /// Nothing is added to a world until the first [`TerrainBodies::sync`].
    pub fn new(settings: BodySettings) -> Self {
        Self { settings, ..Self::default() }
    }

    /// The body of a fragment.
    pub fn body(&self, fragment: FragmentId) -> Option<RigidBodyHandle> {
        self.bodies.get(&fragment).copied()
    }

    /// The collider of a tile, if it has an outline.
    pub fn collider(&self, tile: TileId) -> Option<ColliderHandle> {
        self.tiles.get(&tile).copied()
    }

    /// Brings colliders and bodies up to date with the terrain, and fragments' poses with their
    /// bodies. Then merges fragments that sleep, and discards those that have left the map.
    ///
    /// Returns the edits that it applied, for other machines.
    pub fn sync(&mut self, terrain: &mut Terrain, world: &mut PhysicsWorld) -> Result<Vec<Edit>> {
        self.follow(terrain, world)?;
        let abyss = terrain.world_bounds(terrain.region())[0][1] - self.settings.discard_depth;
        let mut edits = Vec::new();
        for (&fragment, &handle) in &self.bodies {
            let Some(body) = world.bodies.get(handle) else {
                edits.push(Edit::Discard { fragment });
                continue;
            };
            let position = body.translation().to_array().map(f64::from);
            let pose = side::Pose { position, angle: body.rotation().angle().into() };
            let mut colliders = body.colliders().iter().filter_map(|&at| world.colliders.get(at));
            let is_lost = position[1] < abyss
                && colliders.all(|c| f64::from(c.compute_aabb().maxs.y) < abyss);
            if is_lost || terrain.move_fragment(fragment, pose).is_err() {
                edits.push(Edit::Discard { fragment });
            } else if self.settings.merge_at_rest
                && body.is_sleeping()
                && self.is_grounded(handle, world)
            {
                edits.push(Edit::Merge { fragment, placement: terrain.placement(pose) });
            }
            self.reported.insert(fragment, pose);
        }
        for edit in &edits {
            terrain.apply(edit)?;
        }
        self.follow(terrain, world)?;
        Ok(edits)
    }

    /// Gives every dynamic body within `radius` of `centre` a push away from it: `speed` at the
    /// centre, fading to nothing. All are in world units. Sync first, to throw new fragments too.
    pub fn throw(
        &self,
        world: &mut PhysicsWorld,
        centre: [f64; 2],
        radius: f64,
        speed: f64,
    ) -> Result<()> {
        let (centre, radius, speed) = (vector(centre), radius as f32, speed as f32);
        if !(centre.is_finite() && radius.is_finite() && radius >= 0.0 && speed.is_finite()) {
            return Err(Error::argument(
                "a blast needs a finite centre, speed and radius from 0 up",
            ));
        }
        for (_, body) in world.bodies.iter_mut().filter(|(_, body)| body.is_dynamic()) {
            let colliders = body.colliders().iter().filter_map(|&at| world.colliders.get(at));
            let points = colliders.map(|collider| {
                let pose =
                    *body.position() * collider.position_wrt_parent().copied().unwrap_or_default();
                collider.shape().project_point(&pose, centre, true).point
            });
            let nearest = points.min_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
            let Some(point) = nearest.filter(|point| point.distance(centre) < radius) else {
                continue;
            };
            let middle = body.center_of_mass();
            let push = (middle - centre).normalize_or(Vector::Y)
                * speed
                * (1.0 - point.distance(centre) / radius);
            // Halfway to the side that faces the blast, which sets it tumbling.
            body.apply_impulse_at_point(push * body.mass(), middle.midpoint(point), true);
        }
        Ok(())
    }

    /// Removes all its colliders and bodies. The next sync adds them again.
    pub fn clear(&mut self, world: &mut PhysicsWorld) {
        self.remove_all(world);
        self.cursor = Cursor::default();
    }

    fn remove_all(&mut self, world: &mut PhysicsWorld) {
        for handle in std::mem::take(&mut self.tiles).into_values() {
            world.remove_collider(handle);
        }
        for handle in std::mem::take(&mut self.bodies).into_values() {
            world.remove_body(handle);
        }
        self.reported.clear();
        world.wake_up_all(true);
    }

    /// A fragment that lies only on other bodies would be left in the air when they move.
    fn is_grounded(&self, body: RigidBodyHandle, world: &PhysicsWorld) -> bool {
        let is_fixed = |handle| {
            let parent = world.colliders.get(handle).and_then(|collider| collider.parent());
            parent.and_then(|parent| world.bodies.get(parent)).is_none_or(|body| body.is_fixed())
        };
        let mut pairs =
            world.bodies[body].colliders().iter().flat_map(|&own| world.contact_pairs_with(own));
        pairs.any(|pair| {
            pair.has_any_active_contact() && (is_fixed(pair.collider1) || is_fixed(pair.collider2))
        })
    }

    fn follow(&mut self, terrain: &Terrain, world: &mut PhysicsWorld) -> Result<()> {
        for change in terrain.changes(&mut self.cursor) {
            match change {
                Change::Reset => self.remove_all(world),
                Change::Tile { tile, outline: true, .. } => self.replace_tile(tile, terrain, world),
                Change::AddFragment { fragment: id, .. } => {
                    self.add_body(terrain.fragment(id)?, world)
                }
                Change::ReshapeFragment { fragment: id, .. } => {
                    self.replace_parts(terrain.fragment(id)?, world)
                }
                Change::MoveFragment { fragment: id, pose, .. } => {
                    let moved_by_host = self.reported.get(&id) != Some(&pose);
                    if let Some(body) = self
                        .body(id)
                        .filter(|_| moved_by_host)
                        .and_then(|at| world.bodies.get_mut(at))
                    {
                        body.set_position(to_rapier(pose), true);
                    }
                }
                Change::RemoveFragment { fragment: id, .. } => {
                    self.reported.remove(&id);
                    self.bodies.remove(&id).map(|handle| world.remove_body(handle));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn collider_of(&self, shape: SharedShape) -> ColliderBuilder {
        let BodySettings { friction, restitution, groups, .. } = self.settings;
        ColliderBuilder::new(shape)
            .friction(friction)
            .restitution(restitution)
            .collision_groups(groups)
    }

    fn replace_tile(&mut self, tile: TileId, terrain: &Terrain, world: &mut PhysicsWorld) {
        let [min, max] = terrain.world_bounds(terrain.tile_region(tile)).map(vector);
        let margin = Vector::splat((2.0 / terrain.settings().pixels_per_unit) as f32);
        let near = world.intersect_aabb_conservative(
            Aabb::new(min - margin, max + margin),
            QueryFilter::only_dynamic(),
        );
        for body in near.filter_map(|(_, collider)| collider.parent()).collect::<Vec<_>>() {
            world.wake_up(body, true);
        }
        self.tiles.remove(&tile).map(|handle| world.remove_collider(handle));
        terrain.outline(tile, self.settings.tolerance, &mut self.outline);
        let (mut vertices, mut segments) = (Vec::new(), Vec::new());
        for chain in self.outline.polylines() {
            // A loop shares its first vertex, so that Rapier sees the corner there.
            let count = chain.len() - usize::from(chain.first() == chain.last());
            let ends = |at: usize| [at, (at + 1) % count].map(|at| (vertices.len() + at) as u32);
            segments.extend((0..chain.len() - 1).map(ends));
            vertices.extend(chain[..count].iter().copied().map(Vector::from));
        }
        if !segments.is_empty() {
            let shape = ColliderBuilder::oriented_polyline(vertices, Some(segments)).shape;
            self.tiles.insert(tile, world.insert_collider(self.collider_of(shape), None));
        }
    }

    fn add_body(&mut self, fragment: &Fragment, world: &mut PhysicsWorld) {
        // The ground is hollow, so a fast piece must not skip its skin.
        let mut body =
            RigidBodyBuilder::dynamic().pose(to_rapier(fragment.pose())).ccd_enabled(true);
        if let Some(parent) = fragment.parent().and_then(|id| world.bodies.get(self.body(id)?)) {
            let middle = vector(fragment.to_world(fragment.mass().centre));
            body = body.linvel(parent.velocity_at_point(middle)).angvel(parent.angvel());
        }
        self.bodies.insert(fragment.id(), world.insert_body(body));
        self.replace_parts(fragment, world);
    }

    fn replace_parts(&mut self, fragment: &Fragment, world: &mut PhysicsWorld) {
        let Some(handle) = self.body(fragment.id()).filter(|&at| world.bodies.contains(at)) else {
            return;
        };
        for old in world.bodies[handle].colliders().to_vec() {
            world.remove_collider(old);
        }
        let convex = |part: Vec<[f32; 2]>| {
            SharedShape::convex_polyline_unmodified(part.into_iter().map(Vector::from).collect())
        };
        let shapes = fragment.convex_parts(self.settings.tolerance).into_iter().filter_map(convex);
        let parts: Vec<_> = shapes.map(|shape| (Pose::IDENTITY, shape)).collect();
        let side::Mass { mass, centre, inertia, .. } = fragment.mass();
        // An empty compound panics, and at a tiny scale every part may be too small to keep.
        let shape = if parts.is_empty() {
            SharedShape::ball((inertia / mass).sqrt() as f32)
        } else {
            SharedShape::new(Compound::with_flags(parts, CompoundFlags::FIX_INTERNAL_EDGES, None))
        };
        let mass = MassProperties::new(vector(centre), mass as f32, inertia as f32);
        world.insert_collider(self.collider_of(shape).mass_properties(mass), Some(handle));
        world.wake_up(handle, true);
    }
}
