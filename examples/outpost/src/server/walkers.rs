//! Guards, who patrol a road, and wolves, who hunt by night.

use std::time::Duration;

use anyhow::{Context, Result};
use glam::{DVec2, DVec3, Vec3Swizzles};
use terrane::nav::{Agent, AgentSettings, AgentState, Costs, Crowd, NavSettings, Navmesh};
use terrane::{Area, ErrorKind, Site, World};

use crate::protocol::{Figure, TICK};

const WOLVES_FOR_EACH_PLAYER: usize = 3;
/// In metres from a player: where wolves appear, and where they give up.
const PROWL: [f64; 2] = [70.0, 200.0];

pub struct Walkers {
    nav: Navmesh,
    crowd: Crowd,
    /// The two sites that the guards walk between.
    beat: [DVec3; 2],
    /// In radians. Each wolf comes from another side.
    bearing: f64,
}

/// Only guards mind what they walk on.
fn figure_of(agent: &Agent) -> Figure {
    if agent.settings().walker.costs.is_some() { Figure::Guard } else { Figure::Wolf }
}

impl Walkers {
    /// `saved` is from [`Self::to_bytes`].
    pub fn new(world: &World, village: &Site, saved: Option<&[u8]>) -> Result<Self> {
        let mut nav = Navmesh::new(world, NavSettings::default())?;
        let roads = world.site_roads(Area::around(village.on_map(), 1.0))?;
        let road = roads.iter().min_by_key(|road| road.points.len());
        let road = road.context("this seed's first village has no road")?;
        let beat = [road.points[0], road.points[road.points.len() - 1]].map(DVec3::from);
        let crowd = match saved {
            Some(bytes) => Crowd::from_bytes(&mut nav, bytes)?,
            None => {
                let (mut crowd, mut guard) = (Crowd::new(), AgentSettings::default());
                guard.walker.costs = Some(nav.add_costs(&Costs::new().road(1.0 / 3.0))?);
                for post in beat.into_iter().chain(beat) {
                    crowd.add_at(&mut nav, post.into(), guard)?;
                }
                crowd
            }
        };
        Ok(Self { nav, crowd, beat, bearing: 0.0 })
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.crowd.to_bytes()
    }

    pub fn figures(&self) -> impl Iterator<Item = (Figure, DVec3)> {
        self.crowd.agents().iter().map(|agent| (figure_of(agent), agent.position().into()))
    }

    /// `prey` has the players' feet.
    pub fn update(&mut self, prey: &[DVec3], is_night: bool) -> Result<()> {
        let mut wolves = vec![0; prey.len()];
        let all = self.crowd.agents().iter();
        let all =
            all.map(|own| (own.id(), figure_of(own), own.state(), DVec3::from(own.position())));
        for (id, figure, state, feet) in Vec::from_iter(all) {
            let by_distance =
                |a: &&DVec3, b: &&DVec3| a.distance(feet).total_cmp(&b.distance(feet));
            if figure == Figure::Guard {
                let far_end = self.beat.iter().max_by(by_distance);
                if let (AgentState::Idle | AgentState::Arrived, Some(&end)) = (state, far_end) {
                    self.crowd.go_to_position(id, end.into())?;
                }
                continue;
            }
            match prey.iter().zip(&mut wolves).min_by(|a, b| by_distance(&a.0, &b.0)) {
                Some((&prey, count)) if is_night && prey.distance(feet) < PROWL[1] => {
                    self.crowd.go_to_position(id, prey.into())?;
                    *count += 1;
                }
                _ => self.crowd.remove(id)?,
            }
        }
        if is_night
            && wolves.iter().sum::<usize>() < WOLVES_FOR_EACH_PLAYER * prey.len()
            && let Some((&least_hunted, _)) = prey.iter().zip(&wolves).min_by_key(|own| own.1)
        {
            self.add_wolf(least_hunted);
        }
        match self.crowd.update(&mut self.nav, TICK, Duration::from_millis(5)) {
            // A tile with too much built on it counts as blocked, and the game goes on.
            Err(error) if error.kind() == ErrorKind::Limit => eprintln!("{error}"),
            outcome => outcome?,
        }
        Ok(())
    }

    fn add_wolf(&mut self, prey: DVec3) {
        self.bearing += 2.4;
        let mut wolf = AgentSettings::default();
        wolf.speed = 4.5;
        let den = prey.xz() + DVec2::from_angle(self.bearing) * PROWL[0];
        // This fails in a lake or the sea, and the next tick tries another side.
        _ = self.crowd.add(&mut self.nav, den.into(), wolf);
    }
}
