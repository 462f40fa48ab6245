//! A seeded mix of flights, teleports, edits, undos, paths, agents, late joiners, saves, crashes and reopenings,
//! which checks all seven promises as it goes.
//!
//! `TERRANE_SOAK=20` runs seeds 1 to 20, and `TERRANE_SOAK=5-7` just those. Each has 40 sessions, or
//! `TERRANE_SOAK_SESSIONS`.

mod edits;
mod view;
mod walkers;

use std::collections::{BTreeMap, HashSet};
use std::mem::Discriminant;
use std::path::PathBuf;

use terrane::{Area, Edit, MAX_COORDINATE, MemoryCaps, OpenSettings, Recipe, Simd, World};

use self::view::View;
use self::walkers::Walkers;
use crate::support::{HILLS, Random, settings_for, swell};

const EXTRAS: &str = "
erosion = { size = 80, octaves = 2, strength = 0.3 }
water = { sea_level = -8 }
scatter = [{ prop = 'tree', density = 30 }, { prop = 'grass', density = 200 }]
material = [{ name = 'grass' }, { name = 'rock', colour = '#777', slopes = [35, 90] }]
";
/// Small and wet, so that edits and paths meet rivers, caves and villages.
const COUNTRY: &str = "
preset = 'riverlands'
land = { scale = 0.5, sea = 0 }
water.rivers = 20
site = [{ name = 'village', spacing = 500, radius = 35, slopes = [0, 16], roads = true, props = { house = 6, tower = 1 } }]
road_network = { reach = 600, detour = 0.1 }
caves.spacing = 400
stage = [{ name = 'swell', after = 'detail' }]
";
const STEPS: usize = 60;
/// The game's data: the step of the last save, and its crowd and its herd.
const KEYS: [&str; 3] = ["step", "crowd", "herd"];

/// What outlasts a session.
struct Soak {
    random: Random,
    path: PathBuf,
    /// Gets the same edits, and is never streamed, paged or saved.
    twin: World,
    /// The twin's edits and the game's data, as of the last save.
    saved: (Vec<u8>, [Option<Vec<u8>>; 3]),
    /// There are few, so that it comes back to old edits.
    places: Vec<[f64; 2]>,
    position: [f64; 2],
    /// Where holes were ever cut.
    holes: Vec<[f64; 2]>,
    /// The kinds of edit that are yet to come in this round.
    deck: Vec<u32>,
    /// What happened, to show that the mix is one.
    applied: HashSet<Discriminant<Edit>>,
    counts: BTreeMap<&'static str, usize>,
}

/// One run of a game, from opening the save to quitting or crashing.
struct Session<'a> {
    soak: &'a mut Soak,
    world: World,
    caps: MemoryCaps,
    has_workers: bool,
    /// It joins by regions, and is then sent what a server would send.
    joiner: Option<World>,
    /// The hashes that undo and redo must lead to, as far as those are known. The next is last.
    hashes: [Vec<u64>; 2],
    view: View,
    walkers: Walkers,
}

fn everywhere() -> Area {
    Area::around([0.0; 2], MAX_COORDINATE)
}

fn with_stage(workers: usize, simd: Simd) -> OpenSettings {
    let mut settings = settings_for(workers, simd);
    settings.stages.push(swell());
    settings
}

/// Generator 2 adds a cave, a site and a bridge.
fn places(world: &World) -> Vec<[f64; 2]> {
    let mut places = vec![[1e9, -1e9], [0.0; 2], [-9.9e9, 64.0], [-900.0, 400.0]];
    if world.recipe().generator == 2 {
        let site = world.nearest_site([0.0; 2], 20_000.0, None).unwrap().unwrap().on_map();
        let caves = [700.0, 3000.0].into_iter().flat_map(|reach| {
            world
                .features(Area::around(site, reach))
                .unwrap()
                .caves
                .into_iter()
                .map(|own| own.mouth)
        });
        let roads = world.site_roads(Area::around(site, 300.0)).unwrap();
        let bridge = roads.iter().flat_map(|road| &road.bridges).map(|own| own.ends[0]).next();
        let found = caves.take(1).chain(bridge).map(|[x, _, z]| [x, z]);
        places.splice(..0, found.chain([site]));
    }
    places
}

impl Soak {
    /// Even seeds play on generator 2.
    fn run(seed: u64, sessions: usize) {
        let (folder, spacing) = (tempfile::tempdir().unwrap(), [1.0, 0.7, 2.0][seed as usize % 3]);
        let ground =
            if seed.is_multiple_of(2) { COUNTRY.into() } else { format!("{EXTRAS}{HILLS}") };
        let recipe = Recipe::from_toml(&format!("seed = {seed}\nspacing = {spacing}{ground}"));
        let (recipe, path) = (recipe.unwrap(), folder.path().join("soak.terrane"));
        let open =
            || World::from_recipe_with(recipe.clone(), &with_stage(0, Simd::Scalar)).unwrap();
        open().save_as(&path).unwrap();
        let twin = open();
        let mut soak = Self {
            random: Random(seed),
            path,
            saved: (twin.region(everywhere()).unwrap(), Default::default()),
            places: places(&twin),
            twin,
            position: [0.0; 2],
            holes: Vec::new(),
            deck: Vec::new(),
            applied: HashSet::new(),
            counts: BTreeMap::new(),
        };
        for number in 0..sessions {
            println!("seed {seed}, session {number}");
            soak.position = soak.places[number % soak.places.len()];
            Session::open(&mut soak, number % 3, number % 4 != 3).play(number % 2 == 1);
        }
        Session::open(&mut soak, 0, false);
        println!("{} kinds of edit, {:?}", soak.applied.len(), soak.counts);
        assert!(soak.applied.len() >= 30);
        for name in [
            "paths",
            "points",
            "screens",
            "volumes",
            "crashes",
            "undos",
            "players' undos",
            "agents",
        ] {
            assert!(soak.counts.get(name) > Some(&0), "no {name}");
        }
    }

    fn near(&mut self, reach: f64) -> [f64; 2] {
        self.position.map(|c| c + self.random.between(-reach, reach))
    }

    fn pick<T: Clone>(&mut self, all: &[T]) -> Option<T> {
        all.get(self.random.bits() as usize % all.len().max(1)).cloned()
    }

    fn count(&mut self, name: &'static str, more: impl Into<usize>) {
        *self.counts.entry(name).or_default() += more.into();
    }
}

impl<'a> Session<'a> {
    /// Promise 7: it opens as it was last saved, whatever happened after.
    fn open(soak: &'a mut Soak, workers: usize, asks_for_all: bool) -> Self {
        let mut settings = with_stage(workers, Simd::Auto);
        let caps = &mut settings.memory;
        (caps.edits, caps.undo, caps.ground, caps.plans) = (200_000, 300_000, 2 << 20, 16 << 20);
        (caps.data, caps.volumes) = (3000, 2 << 20);
        let world = World::open_with(&soak.path, &settings).unwrap();
        world.keep_explored(workers << 19);
        soak.twin.apply_region(&soak.saved.0).unwrap();
        assert_eq!(world.hash(), soak.twin.hash());
        assert_eq!(KEYS.map(|key| world.data(key)), soak.saved.1);
        // That leaves the twin's edits as they are, and gives it the same empty history and cap.
        soak.twin.take_over_from(&world).unwrap();
        assert!(soak.twin.region(everywhere()).unwrap() == soak.saved.0);
        Self {
            view: View::new(&world, asks_for_all),
            walkers: Walkers::restore([&world, &soak.twin]),
            soak,
            world,
            caps: settings.memory,
            has_workers: workers > 0,
            joiner: None,
            hashes: Default::default(),
        }
    }

    fn play(mut self, ends_in_a_crash: bool) {
        for step in 0..STEPS {
            match self.soak.random.bits() % 40 {
                0 => self.soak.position = self.soak.pick(&self.soak.places.clone()).unwrap(),
                1..=6 => self.soak.position = self.soak.near(30.0),
                7..=22 => (0..2).for_each(|_| self.edit()),
                23..=25 => self.undo_or_redo(),
                26..=28 => self.undo_or_redo_as_a_player(),
                29..=31 => self.find_path(),
                32..=34 => self.move_agents(),
                35 | 36 => self.save(step),
                _ => self.check_surface(),
            }
            if step == STEPS / 2 {
                self.join();
            }
            self.update();
        }
        self.compare_with_a_new_stream();
        if ends_in_a_crash {
            self.edit();
            self.soak.count("crashes", self.world.has_unsaved_changes());
        } else {
            self.save(STEPS);
        }
    }

    fn join(&mut self) {
        let joiner =
            World::from_recipe_with(self.world.recipe().clone(), &with_stage(1, Simd::Auto));
        self.joiner = Some(joiner.unwrap());
        self.send_everything();
    }

    fn send_everything(&self) {
        let Some(joiner) = &self.joiner else { return };
        let areas = [self.world.edited_areas(), joiner.edited_areas()].concat();
        areas.into_iter().for_each(|area| self.send(area));
        self.assert_in_step("regions");
    }

    fn send(&self, area: Area) {
        if let Some(joiner) = &self.joiner {
            joiner.apply_region(&self.world.region(area).unwrap()).unwrap();
            assert_eq!(joiner.region_hash(area), self.world.region_hash(area));
        }
    }

    /// Promise 2.
    #[track_caller]
    fn assert_in_step(&self, after: impl std::fmt::Debug) {
        let hash = self.world.hash();
        assert_eq!(self.soak.twin.hash(), hash, "the twin, after {after:?}");
        assert!(self.joiner.iter().all(|own| own.hash() == hash), "the joiner, after {after:?}");
    }

    /// An edit that is made while a save is being written is no part of it.
    fn save(&mut self, step: usize) {
        let [crowd, herd] = self.walkers.to_bytes();
        let data = [step.to_le_bytes().into(), crowd, herd].map(Some);
        for (key, bytes) in KEYS.iter().zip(&data) {
            self.world.set_data(key, bytes.as_deref()).unwrap();
        }
        self.soak.saved = (self.soak.twin.region(everywhere()).unwrap(), data);
        let saving = match self.soak.pick(&["a", "b", "", "", "", ""]).unwrap() {
            "" => self.world.start_save(),
            slot => {
                self.soak.path.set_file_name(format!("{slot}.terrane"));
                self.world.start_save_as(&self.soak.path)
            }
        };
        self.edit();
        saving.unwrap().wait().unwrap();
    }
}

#[test]
fn every_promise_holds_through_a_long_mixed_game() {
    let Ok(seeds) = std::env::var("TERRANE_SOAK") else {
        return [(1, 4), (2, 3)].into_iter().for_each(|(seed, sessions)| Soak::run(seed, sessions));
    };
    let sessions = std::env::var("TERRANE_SOAK_SESSIONS").map_or(40, |own| own.parse().unwrap());
    let (first, last) = seeds.split_once('-').unwrap_or(("1", &seeds));
    (first.parse().unwrap()..=last.parse().unwrap()).for_each(|seed| Soak::run(seed, sessions));
}
