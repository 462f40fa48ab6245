//! Nodes that block walkers.

use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::nav::{Navmesh, Obstacle, ObstacleId};

use crate::origin::Origin;
use crate::report::logged;

pub(super) const GROUP: &str = "_terrane_obstacle";

/// A shape that no walker enters, on any storey, such as a parked cart.
///
/// It follows its global transform, and paths and agents follow it. Each move rebuilds the navmesh around it, so it
/// suits what mostly stands still. It is not saved with the world: see [method Terrane3D.add_structure] for that.
#[derive(GodotClass)]
#[class(init, base = Node3D)]
pub struct TerraneObstacle3D {
    base: Base<Node3D>,

    /// Whether it blocks.
    #[export]
    #[init(val = true)]
    enabled: bool,
    /// It is a circle of this radius, unless it has a [member size] or [member vertices].
    #[export(range = (0.0, 32.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = 1.0)]
    radius: f64,
    /// Unless it is zero, it is a rectangle of this size along its own x and z.
    #[export]
    size: Vector2,
    /// Unless there are none, it is a polygon with these corners, in its own space. There may be up to 256.
    #[export]
    vertices: PackedVector3Array,
}

#[godot_api]
impl INode3D for TerraneObstacle3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        if what == Node3DNotification::ENTER_TREE {
            self.base_mut().add_to_group(GROUP);
        }
    }
}

impl TerraneObstacle3D {
    fn shape(&self, origin: Origin) -> Obstacle {
        let place = self.base().get_global_transform();
        let [x, z] = origin.on_map(place.origin);
        // Relative to the node, so that it keeps its precision.
        let corner = |own: Vector3| {
            let turned = place.basis * own;
            [x + f64::from(turned.x), z + f64::from(turned.z)]
        };
        if !self.vertices.is_empty() {
            Obstacle::polygon(self.vertices.as_slice().iter().copied().map(corner))
        } else if self.size != Vector2::ZERO {
            let signs = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];
            Obstacle::polygon(
                signs.map(|[x, z]| corner(Vector3::new(x * self.size.x, 0.0, z * self.size.y))),
            )
        } else {
            Obstacle::circle([x, z], self.radius * f64::from(place.basis.col_a().length()))
        }
    }
}

/// Each node's shape, with its id unless that was refused.
#[derive(Default)]
pub(super) struct Obstacles(FxHashMap<InstanceId, (Obstacle, Option<ObstacleId>)>);

impl Obstacles {
    pub fn update(
        &mut self,
        navmesh: &mut Navmesh,
        origin: Origin,
        nodes: Vec<Gd<TerraneObstacle3D>>,
    ) {
        let mut old = std::mem::take(&mut self.0);
        for node in nodes.iter().filter(|own| own.bind().enabled) {
            let (key, shape) = (node.instance_id(), node.bind().shape(origin));
            let id = match old.get(&key) {
                Some((known, _)) if *known == shape => old.remove(&key).and_then(|own| own.1),
                // One that is refused again is not logged again.
                Some((_, None)) => navmesh.add_obstacle(shape.clone()).ok(),
                _ => {
                    let added = navmesh.add_obstacle(shape.clone());
                    logged(added.map_err(|error| format!("{}: {error}", node.get_path())))
                }
            };
            self.0.insert(key, (shape, id));
        }
        old.into_values()
            .filter_map(|own| own.1)
            .for_each(|id| _ = logged(navmesh.remove_obstacle(id)));
    }
}
