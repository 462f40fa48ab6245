//! A seeded mix of flights, teleports, edits, paths, saves, crashes and reopenings, which checks all
//! seven promises as it goes. `TERRANE_SOAK=N` runs N seeds of 40 sessions each.

use std::path::PathBuf;
use std::time::Duration;

use terrane::nav::{NavSettings, Navmesh, PathQuery};
use terrane::recipe::Colour;
use terrane::{
    Anchor, Area, Edit, MAX_COORDINATE, MemoryCaps, NewProp, NewStructure, Observer, ObserverId,
    Ray, Simd, Stream, World,
};

use crate::host::Host;
use crate::support::{HILLS, Random, lod, settings_for};
use crate::volumes::random_edit;

const EXTRAS: &str = "
erosion = { size = 80, octaves = 2, strength = 0.3 }
water = { sea_level = -8 }
scatter = [{ prop = 'tree', density = 30 }]
material = [{ name = 'grass' }, { name = 'rock', colour = '#777', slopes = [35, 90] }]
";
/// Small and wet, so that edits and paths meet rivers.
const RIVERS: &str = "
preset = 'riverlands'
land = { scale = 0.3, sea = 0 }
water.rivers = 10
";
const STEPS: usize = 60;
const MESH_CACHE: usize = 4 << 20;
const NAV_CACHE: usize = 1 << 20;
const PROP_CAP: usize = 20_000;

/// What outlasts a session.
struct Soak {
    random: Random,
    path: PathBuf,
    /// Gets the same edits, and is never streamed, paged or saved.
    twin: World,
    /// The twin's edits and the game's data, as of the last save.
    saved: (Vec<u8>, Option<Vec<u8>>),
    position: [f64; 2],
    /// Counts of what happened, to show that the mix is one.
    paths_found: usize,
    points_checked: usize,
    crashes: usize,
}

/// One run of a game, from opening the save to quitting or crashing.
struct Session<'a> {
    soak: &'a mut Soak,
    world: World,
    caps: MemoryCaps,
    has_workers: bool,
    stream: Stream,
    observers: [ObserverId; 2],
    host: Host,
    nav: Navmesh,
}

fn everywhere() -> Area {
    Area::around([0.0; 2], MAX_COORDINATE)
}

impl Soak {
    /// Even seeds play on generator 2.
    fn run(seed: u64, sessions: usize) {
        let (folder, spacing) = (tempfile::tempdir().unwrap(), [1.0, 0.7, 2.0][seed as usize % 3]);
        let ground =
            if seed.is_multiple_of(2) { RIVERS.into() } else { format!("{EXTRAS}{HILLS}") };
        let recipe = format!("seed = {seed}\nspacing = {spacing}{ground}");
        let recipe = terrane::Recipe::from_toml(&recipe).unwrap();
        let path = folder.path().join("soak.terrane");
        World::from_recipe(recipe.clone()).unwrap().save_as(&path).unwrap();
        let twin = World::from_recipe_with(recipe, &settings_for(0, Simd::Scalar)).unwrap();
        let mut soak = Self {
            random: Random(seed),
            path,
            saved: (twin.region(everywhere()).unwrap(), None),
            twin,
            position: [0.0; 2],
            paths_found: 0,
            points_checked: 0,
            crashes: 0,
        };
        for number in 0..sessions {
            println!("seed {seed}, session {number}");
            Session::open(&mut soak, number % 3).play(number % 2 == 1);
        }
        Session::open(&mut soak, 0);
        assert!(soak.paths_found > 0 && soak.points_checked > 20 && soak.crashes > 0);
    }

    fn near(&mut self, reach: f64) -> [f64; 2] {
        self.position.map(|c| c + self.random.between(-reach, reach))
    }
}

impl<'a> Session<'a> {
    /// Promise 7: it opens as it was last saved, whatever happened after.
    fn open(soak: &'a mut Soak, workers: usize) -> Self {
        let mut settings = settings_for(workers, Simd::Auto);
        let caps = &mut settings.memory;
        (caps.edits, caps.undo, caps.ground, caps.plans) = (200_000, 300_000, 2 << 20, 16 << 20);
        (caps.data, caps.volumes) = (3000, 2 << 20);
        let world = World::open_with(&soak.path, &settings).unwrap();
        world.keep_explored(workers << 19);
        soak.twin.apply_region(&soak.saved.0).unwrap();
        assert_eq!((world.hash(), world.data("step")), (soak.twin.hash(), soak.saved.1.clone()));

        let mut view = lod(&[60.0, 150.0].map(|c| c * world.spacing()), Some(200.0));
        (view.cache_bytes, view.prop_bytes) = (MESH_CACHE, PROP_CAP);
        let mut stream = Stream::new(&world, view).unwrap();
        let observers = [Observer::camera([0.0; 3]), Observer::body([0.0; 3])]
            .map(|observer| stream.add_observer(observer).unwrap());
        let mut limits = NavSettings::default();
        limits.cache_bytes = NAV_CACHE;
        let (nav, host) = (Navmesh::new(&world, limits).unwrap(), Host::default());
        Self {
            soak,
            world,
            caps: settings.memory,
            has_workers: workers > 0,
            stream,
            observers,
            host,
            nav,
        }
    }

    fn play(mut self, ends_in_a_crash: bool) {
        for step in 0..STEPS {
            match self.soak.random.bits() % 20 {
                0 => self.teleport(),
                1..=6 => self.soak.position = self.soak.near(40.0),
                7..=13 => self.edit(),
                14 => self.undo_or_redo(),
                15 | 16 => self.find_path(),
                17 => self.save(step),
                _ => self.check_surface(),
            }
            self.update();
        }
        if ends_in_a_crash {
            self.edit();
            self.soak.crashes += usize::from(self.world.has_unsaved_changes());
        } else {
            self.save(STEPS);
        }
    }

    /// To one of a few places, so that it comes back to old edits.
    fn teleport(&mut self) {
        let places = [[0.0; 2], [-900.0, 400.0], [1e9, -1e9], [-9.9e9, 64.0]];
        self.soak.position = places[self.soak.random.bits() as usize % places.len()];
    }

    /// Promises 3, 4 and 5, after every update.
    fn update(&mut self) {
        let [x, z] = self.soak.position;
        let y = self.world.height([x, z]).unwrap().unwrap_or_default();
        self.observers.iter().for_each(|&id| self.stream.move_observer(id, [x, y, z]).unwrap());
        let budget = Duration::from_micros([0, 0, 500, 4000][self.soak.random.bits() as usize % 4]);
        let built = self.stream.stats().chunks_built;
        self.host.apply(self.stream.update(budget));
        let spacing = self.world.spacing();
        self.host.assert_watertight(spacing, 256.0 * spacing, None);

        let (stream, world) = (self.stream.stats(), self.world.stats());
        if budget.is_zero() && !self.has_workers {
            assert!(stream.chunks_built <= built + 1, "more than one step with no budget");
        }
        assert!(stream.cache_bytes <= MESH_CACHE && stream.prop_bytes <= PROP_CAP, "{stream:?}");
        assert!(stream.mesh_bytes <= 80 << 20 && self.host.colliders.len() <= 18, "{stream:?}");
        assert!(world.plan_bytes <= self.caps.plans && world.data_bytes <= self.caps.data);
        assert!(world.edit_bytes <= self.caps.edits && world.undo_bytes <= self.caps.undo);
        assert!(
            world.ground_bytes <= self.caps.ground && self.nav.stats().cache_bytes <= NAV_CACHE
        );
    }

    /// Promises 2 and 6.
    fn edit(&mut self) {
        let (at, random) = (self.soak.near(40.0), &mut self.soak.random);
        let (radius, height) = (random.between(1.0, 18.0), random.between(0.1, 6.0));
        let edit = match random.bits() % 20 {
            0 => Edit::Raise { at, radius, height },
            1 => Edit::Smooth { at, radius, strength: 0.8 },
            2 => Edit::Flatten { at, radius, height: None, strength: 1.0 },
            3 => Edit::Paint { at, radius, colour: Some(Colour([200, 30, 30])), strength: 0.7 },
            4 => Edit::CutHole { at, radius: radius / 3.0 },
            5 => Edit::CloseHole { at, radius },
            6 => Edit::AddProp(NewProp::new("rock", at)),
            7 => match self.world.nearest_prop(at, radius, None).unwrap() {
                Some(prop) => Edit::RemoveProp(prop.id),
                None => return,
            },
            8 | 9 => {
                let position = [
                    at[0],
                    self.world.height(at).unwrap().unwrap_or_default() + height - 1.0,
                    at[1],
                ];
                Edit::AddStructure(
                    NewStructure::cuboid(position, [radius as f32, 0.3, radius as f32])
                        .turned(60.0 * height),
                )
            }
            10 => match self.world.structures(Area::around(at, 30.0)).unwrap().pop() {
                Some(structure) => {
                    return self
                        .apply(Edit::RemoveStructure(structure.id), structure.area().grown(70.0));
                }
                None => return,
            },
            11 => {
                return self.apply(
                    Edit::Attach { to: Anchor::Ground(at), data: Some(vec![7; 900]) },
                    Area::around(at, 70.0),
                );
            }
            14..=16 => {
                let edit = random_edit(&self.world, random, at, 1.0);
                return self.apply(edit, Area::around(at, 30.0));
            }
            17 => Edit::PaintMaterial { at, radius, material: Some("rock".into()), strength: 0.9 },
            18 | 19 => {
                for edit in
                    [Edit::Pour { at, volume: radius }, Edit::Flow { seconds: height / 5.0 }]
                {
                    assert_eq!(self.world.apply(&edit), self.soak.twin.apply(&edit), "{edit:?}");
                }
                return assert_eq!(self.world.hash(), self.soak.twin.hash());
            }
            _ => Edit::crater(at, radius),
        };
        self.apply(edit, Area::around(at, 1.3 * radius + 4.0 * self.world.spacing()));
    }

    /// It may change only `own`.
    fn apply(&mut self, edit: Edit, own: Area) {
        let computed = self.world.stats().tiles_computed;
        let report = self.world.apply(&edit);
        assert_eq!(report, self.soak.twin.apply(&edit), "{edit:?}");
        assert_eq!(self.world.hash(), self.soak.twin.hash(), "{edit:?}");
        assert!(self.has_workers || self.world.stats().tiles_computed <= computed + 4);
        if let Some(area) = report.ok().and_then(|report| report.area) {
            assert!(own.contains(area.min) && own.contains(area.max), "{edit:?} changed {area:?}");
        }
    }

    fn undo_or_redo(&mut self) {
        let step = if self.soak.random.one_in(3) { World::redo } else { World::undo };
        // The twin remembers at least as much.
        assert!(!step(&self.world).unwrap() || step(&self.soak.twin).unwrap());
        assert_eq!(self.world.hash(), self.soak.twin.hash());
    }

    /// A navmesh that has followed every edit answers as a new one does.
    fn find_path(&mut self) {
        let mut query = PathQuery::new(self.soak.near(40.0), self.soak.near(40.0));
        (query.snap, query.max_tiles) = (Some(10.0), 30);
        let path = self.nav.find_path(query).unwrap();
        let mut fresh = Navmesh::new(&self.soak.twin, NavSettings::default()).unwrap();
        assert_eq!(path, fresh.find_path(query).unwrap());
        for &[x, y, z] in &path.corners {
            let mut down = Ray::new([x, y + 0.01, z], [0.0, -1.0, 0.0], 0.02);
            down.hits_props = false;
            assert!(
                self.world.height([x, z]).unwrap().is_none()
                    || self.world.raycast(&down).unwrap().is_some()
            );
        }
        self.soak.paths_found += usize::from(path.length > 0.0);
    }

    /// An edit that is made while a save is being written is no part of it.
    fn save(&mut self, step: usize) {
        let data = step.to_le_bytes().to_vec();
        self.world.set_data("step", Some(&data)).unwrap();
        self.soak.saved = (self.soak.twin.region(everywhere()).unwrap(), Some(data));
        let saving = self.world.start_save().unwrap();
        self.edit();
        saving.wait().unwrap();
    }

    /// Promise 1: mesh, collider, query, ray and props agree, with each other and with the twin.
    fn check_surface(&mut self) {
        self.update();
        self.host.apply(self.stream.load());
        let is_close = |a: Option<f64>, b: Option<f64>| {
            a.zip(b).map_or(a == b, |(a, b): (f64, f64)| (a - b).abs() < 1e-3)
        };
        for _ in 0..4 {
            let point @ [x, z] = self.soak.near(3.0);
            let height = self.world.height(point).unwrap();
            assert_eq!(height, self.soak.twin.height(point).unwrap());
            let solid = self.host.colliders.values().find_map(|own| own.height(point));
            let mut ray = Ray::new([x, 500.0, z], [0.0, -1.0, 0.0], 1000.0);
            (ray.hits_props, ray.hits_structures) = (false, false);
            let hit = self.world.raycast(&ray).unwrap().map(|hit| hit.position[1]);
            let floor = self.soak.twin.floor([x, 500.0, z]).unwrap();
            assert!(
                is_close(solid, height) && is_close(hit, floor),
                "{solid:?} {hit:?} {height:?} {floor:?}"
            );
            self.soak.points_checked += 1;
        }
        for (mesh, ..) in self.host.shown().filter(|(mesh, ..)| mesh.level() == 0) {
            let [x, y, z] = mesh.positions()[self.soak.random.bits() as usize % (65 * 65)];
            let spacing = self.world.spacing();
            let point = [(0, x), (2, z)].map(|(axis, offset)| {
                ((mesh.origin()[axis] + f64::from(offset)) / spacing).round() * spacing
            });
            let height = self.soak.twin.height(point).unwrap();
            assert!(height.is_none() || is_close(height, Some(y.into())), "{point:?}");
        }
        for prop in self.stream.shown_props().iter().flat_map(|batch| batch.props().take(3)) {
            let own = self.soak.twin.prop(prop.id).unwrap().expect("a removed prop is shown");
            assert!(is_close(Some(prop.position[1]), self.world.height(own.on_map()).unwrap()));
        }
    }
}

#[test]
fn every_promise_holds_through_a_long_mixed_game() {
    match std::env::var("TERRANE_SOAK") {
        Ok(seeds) => (1..=seeds.parse().unwrap()).for_each(|seed| Soak::run(seed, 40)),
        Err(_) => [1, 2].into_iter().for_each(|seed| Soak::run(seed, 4)),
    }
}
