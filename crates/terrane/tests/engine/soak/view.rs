//! What a stream shows as the game goes on.

use std::collections::BTreeMap;
use std::time::Duration;

use terrane::{
    Area, Change, Observer, ObserverId, Ray, ShownChunk, Stitch, Stream, StreamSettings, Structure,
    StructureId, World,
};

use super::Session;
use crate::host::Host;
use crate::support::{loaded, lod};
use crate::volumes::Screen;

const MESH_CACHE: usize = 4 << 20;
const PROP_CAP: usize = 20_000;

pub struct View {
    settings: StreamSettings,
    stream: Stream,
    observers: [ObserverId; 2],
    host: Host,
    screen: Screen,
    structures: BTreeMap<StructureId, Structure>,
}

impl View {
    /// A host from the first release asks for none of the newer changes.
    pub fn new(world: &World, asks_for_all: bool) -> Self {
        let mut settings = lod(&[60.0, 150.0].map(|c| c * world.spacing()), Some(200.0));
        (settings.cache_bytes, settings.prop_bytes) = (MESH_CACHE, PROP_CAP);
        if asks_for_all {
            (settings.volumes, settings.water_updates) = (true, true);
            (settings.structure_range, settings.site_range) = (100.0, 100.0);
        }
        let mut stream = Stream::new(world, settings.clone()).unwrap();
        let observers = [Observer::camera([0.0; 3]), Observer::body([0.0; 3])]
            .map(|observer| stream.add_observer(observer).unwrap());
        let (host, screen, structures) = Default::default();
        Self { settings, stream, observers, host, screen, structures }
    }

    /// With no budget, it waits for everything.
    fn update(&mut self, budget: Option<Duration>) {
        let changes = Vec::from_iter(match budget {
            Some(budget) => self.stream.update(budget),
            None => self.stream.load(),
        });
        for change in &changes {
            match change {
                Change::AddStructure { structure, .. } => {
                    assert!(self.structures.insert(structure.id, structure.clone()).is_none());
                }
                Change::RemoveStructure { structure, .. } => {
                    assert!(self.structures.remove(structure).is_some());
                }
                _ => {}
            }
        }
        self.host.apply(changes.clone());
        self.screen.apply(changes);
    }
}

#[track_caller]
fn assert_close(a: Option<f64>, b: Option<f64>, point: [f64; 2]) {
    assert!(a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-3), "{a:?} and {b:?} at {point:?}");
}

impl Session<'_> {
    fn eye(&self) -> [f64; 3] {
        let [x, z] = self.soak.position;
        [x, self.world.height([x, z]).unwrap().unwrap_or_default(), z]
    }

    /// Promises 3, 4 and 5, after every update.
    pub fn update(&mut self) {
        let (eye, view) = (self.eye(), &mut self.view);
        view.observers.iter().for_each(|&id| view.stream.move_observer(id, eye).unwrap());
        let budget = Duration::from_micros(self.soak.pick(&[0, 0, 500, 4000, 20_000]).unwrap());
        let built = view.stream.stats().chunks_built;
        view.update(Some(budget));
        let (stream, world) = (view.stream.stats(), self.world.stats());
        if budget.is_zero() && !self.has_workers {
            assert!(stream.chunks_built <= built + 1, "more than one step with no budget");
        }
        assert!(stream.cache_bytes <= MESH_CACHE && stream.prop_bytes <= PROP_CAP, "{stream:?}");
        assert!(stream.mesh_bytes <= 80 << 20 && view.host.colliders.len() <= 18, "{stream:?}");
        let caps = &self.caps;
        for (bytes, cap) in [
            (world.edit_bytes, caps.edits),
            (world.undo_bytes, caps.undo),
            (world.ground_bytes, caps.ground),
            (world.plan_bytes, caps.plans),
            (world.data_bytes, caps.data),
            // The triangles of four chunks stay, however many they are.
            (world.volume_bytes, caps.volumes + (4 << 20)),
        ] {
            assert!(bytes <= cap, "{world:?}");
        }
        self.assert_watertight();
    }

    /// Between all chunks, and triangle by triangle around the camera unless a hole may be there.
    fn assert_watertight(&mut self) {
        let (view, spacing, [x, z]) = (&mut self.view, self.world.spacing(), self.soak.position);
        view.host.assert_watertight(spacing, 256.0 * spacing, None);
        let area = Area::around([x, z], 24.0);
        let is_shown = [-40.0, 40.0].iter().all(|way| {
            [[x + way, z + way], [x + way, z - way]].into_iter().all(|own| view.host.covers(own))
        });
        let has_hole =
            self.soak.holes.iter().any(|&own| area.grown(6.0 + 8.0 * spacing).contains(own));
        if is_shown && !has_hole {
            view.screen.origin = [x.round(), 0.0, z.round()].into();
            view.screen.assert_watertight(area);
            self.soak.count("screens", true);
        }
    }

    /// Promise 1: mesh, collider, query, ray, props and structures agree, with each other and with the twin.
    pub fn check_surface(&mut self) {
        self.update();
        self.view.update(None);
        self.assert_watertight();
        let (twin, asks_for_all) = (self.soak.twin.clone(), self.view.settings.volumes);
        for _ in 0..8 {
            let point @ [x, z] = self.soak.near(3.0);
            let (height, view) = (self.world.height(point).unwrap(), &self.view);
            assert_eq!(height, twin.height(point).unwrap());
            assert_eq!(self.world.water_depth(point), twin.water_depth(point));
            let mut ray = Ray::new([x, 2000.0, z], [0.0, -1.0, 0.0], 4000.0);
            (ray.hits_props, ray.hits_structures) = (false, false);
            let hit = self.world.raycast(&ray).unwrap();
            // Through a hole, it may meet the back of a tunnel's roof.
            let is_near = |&hole: &[f64; 2]| Area::around(hole, 9.0).contains(point);
            if hit.is_some_and(|hit| hit.normal[1] < 0.0) && self.soak.holes.iter().any(is_near) {
                continue;
            }
            let floor = twin.floor(ray.origin).unwrap();
            assert_close(hit.map(|hit| hit.position[1]), floor, point);
            let collider = view.host.colliders.values().find(|own| own.area().contains(point));
            let collider = collider.expect("the body has no ground");
            if !asks_for_all {
                assert_close(collider.height(point), height, point);
            } else if collider.area().grown(-1.0).contains(point) {
                assert_close(collider.floor(ray.origin), floor, point);
            }
            self.soak.count("points", true);
        }
        for (mesh, ..) in self.view.host.shown().filter(|(mesh, ..)| mesh.level() == 0) {
            let [x, y, z] = mesh.positions()[self.soak.random.bits() as usize % (65 * 65)];
            let point = [(0, x), (2, z)].map(|(axis, offset)| {
                ((mesh.origin()[axis] + f64::from(offset)) / twin.spacing()).round()
                    * twin.spacing()
            });
            if let Some(height) = twin.height(point).unwrap() {
                assert_close(Some(height), Some(y.into()), point);
            }
        }
        for prop in self.view.stream.shown_props().iter().flat_map(|batch| batch.props().take(3)) {
            let own = twin.prop(prop.id).unwrap().expect("a removed prop is shown").on_map();
            assert_close(Some(prop.position[1]), self.world.height(own).unwrap(), own);
        }
        for (&id, shown) in &self.view.structures {
            assert_eq!(twin.structure(id).unwrap().as_ref(), Some(shown));
        }
        let near = twin.structures(Area::around(self.soak.position, 40.0)).unwrap();
        for own in
            near.iter().filter(|own| asks_for_all && own.id.to_string().parse::<u64>().is_ok())
        {
            assert!(self.view.structures.contains_key(&own.id), "{own:?} is not shown");
        }
    }

    /// A stream that has followed every edit shows what the joiner's first load does.
    pub fn compare_with_a_new_stream(&mut self) {
        self.check_surface();
        let joiner = self.joiner.as_ref().unwrap();
        let new = loaded(joiner, self.view.settings.clone(), self.eye()).0.shown();
        let old = self.view.stream.shown();
        let volumes = |chunk: &ShownChunk| {
            let each = chunk.volumes.iter().map(|own| {
                format!("{:?}", (own.positions(), own.triangles(), own.colours(), own.daylight()))
            });
            std::collections::BTreeSet::from_iter(each)
        };
        for chunk in &old {
            // A stream is slow to merge chunks, so the two need not have the same ones.
            let area = chunk.mesh.area();
            let Some(other) = new.iter().find(|own| own.mesh.area() == area) else { continue };
            let ([a, b], stitch) = ([&chunk.mesh, &other.mesh], Stitch::all().next().unwrap());
            assert!(a.positions() == b.positions() && a.normals() == b.normals(), "{area:?}");
            assert!(a.colours() == b.colours(), "the colours of {area:?}");
            assert!(a.water(stitch) == b.water(stitch), "the water of {area:?}");
            let drawn = &self.view.screen.chunks[&chunk.chunk].0;
            assert!(drawn.water(stitch) == b.water(stitch), "the water that was sent for {area:?}");
            if a.level() == 0 && chunk.stitch == other.stitch {
                assert!(volumes(chunk) == volumes(other), "the volumes of {area:?}");
                self.soak.count("volumes", chunk.volumes.len());
            }
        }
    }
}
