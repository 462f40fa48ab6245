//! Paths, a crowd and a herd, on ground that keeps changing.

use std::time::Duration;

use terrane::agents::{ForagerSettings, Foragers};
use terrane::nav::{AgentSettings, AgentState, Costs, Crowd, NavSettings, Navmesh, PathQuery};
use terrane::{Area, Ray, World};

use super::Session;

const NAV_CACHE: usize = 1 << 20;

struct Agents {
    nav: Navmesh,
    crowd: Crowd,
    herd: Foragers,
}

pub struct Walkers {
    /// For paths.
    nav: Navmesh,
    /// The world's and the twin's, which get the same calls.
    agents: [Agents; 2],
}

impl Agents {
    fn new(world: &World) -> Self {
        let (nav, herd) =
            (Navmesh::new(world, NavSettings::default()), Foragers::new(world, hungry()));
        Self { nav: nav.unwrap(), crowd: Crowd::new(), herd: herd.unwrap() }
    }

    fn to_bytes(&self) -> [Vec<u8>; 2] {
        [self.crowd.to_bytes(), self.herd.to_bytes()]
    }
}

fn hungry() -> ForagerSettings {
    let mut settings = ForagerSettings::default();
    (settings.hungers_in, settings.sight) = (10.0, 20.0);
    settings
}

impl Walkers {
    /// The first world's save has their bytes, unless it is new.
    pub fn restore(worlds: [&World; 2]) -> Self {
        let agents = worlds.map(|world| {
            let mut own = Agents::new(world);
            if let Some((crowd, herd)) = worlds[0].data("crowd").zip(worlds[0].data("herd")) {
                own.crowd = Crowd::from_bytes(&mut own.nav, &crowd).unwrap();
                own.herd = Foragers::from_bytes(&mut own.nav, hungry(), &herd).unwrap();
            }
            own
        });
        let mut limits = NavSettings::default();
        limits.cache_bytes = NAV_CACHE;
        Self { nav: Navmesh::new(worlds[0], limits).unwrap(), agents }
    }

    pub fn to_bytes(&self) -> [Vec<u8>; 2] {
        self.agents[0].to_bytes()
    }
}

/// Promise 1. The navmesh takes the triangles of structures and volumes as 2.8 cm wider than they are.
#[track_caller]
fn assert_on_a_surface(world: &World, position @ [x, y, z]: [f64; 3]) {
    let hits = |[east, south]: [f64; 2], within: f64| {
        let mut down = Ray::new([x + east, y + within, z + south], [0.0, -1.0, 0.0], 2.0 * within);
        down.hits_props = false;
        world.raycast(&down).unwrap().is_some()
    };
    let is_at_an_edge = [[-1.0; 2], [1.0; 2], [-1.0, 1.0], [1.0, -1.0]]
        .into_iter()
        .any(|way| hits(way.map(|c| 0.03 * c), 0.1));
    assert!(hits([0.0; 2], 0.01) || is_at_an_edge, "{position:?} is on no surface");
}

impl Session<'_> {
    /// A navmesh that has followed every edit answers as a new one does.
    pub fn find_path(&mut self) {
        let [from, to] = [(); 2].map(|()| self.soak.near(30.0)).map(|point| self.spot(point));
        let mut query = PathQuery::between(from, to);
        (query.snap, query.max_tiles) = (Some(10.0), 30);
        let costs = Costs::new().zone("fire", 9.0).material("rock", 2.0).water(3.0);
        let mut fresh = Navmesh::new(&self.soak.twin, NavSettings::default()).unwrap();
        let has_costs = self.soak.random.one_in(3);
        let [path, expected] = [&mut self.walkers.nav, &mut fresh].map(|nav| {
            query.walker.costs = has_costs.then(|| nav.add_costs(&costs).unwrap());
            nav.find_path(query).unwrap()
        });
        assert_eq!(path, expected, "{query:?}");
        assert!(self.walkers.nav.stats().cache_bytes <= NAV_CACHE);
        path.corners.iter().for_each(|&corner| assert_on_a_surface(&self.world, corner));
        self.soak.count("paths", path.length > 0.0);
    }

    /// They walk and graze alike in both worlds. New ones come if the player has left them behind.
    pub fn move_agents(&mut self) {
        let spots = [(); 5].map(|()| self.soak.near(20.0)).map(|point| self.spot(point));
        let (near, before) = (Area::around(self.soak.position, 80.0), self.world.hash());
        for own in &mut self.walkers.agents {
            if !own.crowd.agents().iter().any(|agent| near.contains(agent.on_map())) {
                *own = Agents::new(own.nav.world());
                // There may be no ground to stand on.
                for &spot in &spots[1..] {
                    let _ = own.crowd.add_at(&mut own.nav, spot, AgentSettings::default());
                    let _ = own.herd.add_at(&mut own.nav, spot);
                }
            }
            for id in Vec::from_iter(own.crowd.agents().iter().map(|agent| agent.id())) {
                own.crowd.go_to_position(id, spots[0]).unwrap();
            }
            for _ in 0..40 {
                own.crowd.update(&mut own.nav, 0.25, Duration::MAX).unwrap();
                own.herd.update(&mut own.nav, 0.25, Duration::MAX).unwrap();
            }
        }
        let [own, twins] = &self.walkers.agents;
        assert!(own.to_bytes() == twins.to_bytes());
        for agent in own.crowd.agents().iter().chain(own.herd.crowd().agents()) {
            if !matches!(agent.state(), AgentState::OffMesh | AgentState::OnLink) {
                assert_on_a_surface(&self.world, agent.position());
                self.soak.count("agents", true);
            }
        }
        // Undo leaves what was eaten, and so leads to new hashes.
        if self.world.hash() != before {
            self.hashes = Default::default();
            self.soak.count("harvests", true);
            self.send_everything();
        }
        self.assert_in_step("grazing");
    }
}
