//! A herd of foragers.

use std::sync::Arc;
use std::time::Duration;

use glam::DVec2;
use terrane_base::jobs::Budget;
use terrane_base::noise::hash::Seed;
use terrane_base::{Error, ErrorKind, Result};
use terrane_recipe::PropModel;
use terrane_world::world::World;
use xxhash_rust::xxh3::Xxh3;

use super::claims::{Claims, Harvest};
use super::forager::{self, Forager};
use super::planner::Planner;
use crate::cache::TileError;
use crate::crowd::{AgentId, AgentSettings, Crowd};
use crate::navmesh::Navmesh;
use crate::query::{Aim, Surroundings};
use crate::settings::within;

/// Points from which the walkable ground is measured, to scatter a herd on the widest stretch.
const TRIALS: u64 = 24;
const MAX_SCATTERED: usize = 1 << 20;

/// A kind of prop that foragers eat.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Food {
    /// The kind's name.
    pub kind: String,
    /// The share of a whole hunger that one satisfies, from 0 to 1.
    pub nourishment: f64,
    /// What eating does to it.
    pub harvest: Harvest,
}

impl Food {
    /// See its fields.
    pub fn new(kind: &str, nourishment: f64, harvest: Harvest) -> Self {
        Self { kind: kind.into(), nourishment, harvest }
    }

    /// Grass is grazed, and bushes and broadleaf trees bear fruit.
    fn usual(world: &World) -> Vec<Self> {
        let foods = world.prop_kinds().iter().filter_map(|kind| match kind.model {
            PropModel::Grass => Some(Self::new(&kind.name, 0.4, Harvest::Graze(60.0))),
            PropModel::Bush => Some(Self::new(&kind.name, 0.5, Harvest::Pick(90.0))),
            PropModel::Tree => Some(Self::new(&kind.name, 0.6, Harvest::Pick(90.0))),
            _ => None,
        });
        foods.collect()
    }
}

/// Settings of [`Foragers`]. Times are in seconds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ForagerSettings {
    /// Decides where they start, how hungry, and where they wander.
    pub seed: u64,
    /// Their size and speed. They never wait on links.
    pub agent: AgentSettings,
    /// By default, every kind whose model is grass, a bush or a tree.
    pub foods: Option<Vec<Food>>,
    /// How far they find food, in metres; 1 to 1000.
    pub sight: f64,
    /// From fed to starving.
    pub hungers_in: f64,
    /// From starving to dead.
    pub starves_in: f64,
    /// Of walking, from rested to exhausted.
    pub tires_in: f64,
}

impl Default for ForagerSettings {
    fn default() -> Self {
        Self {
            seed: 0,
            agent: AgentSettings::default(),
            foods: None,
            sight: 60.0,
            hungers_in: 150.0,
            starves_in: 90.0,
            tires_in: 140.0,
        }
    }
}

/// What the foragers share.
#[derive(Debug)]
pub(super) struct Habitat {
    pub settings: ForagerSettings,
    pub crowd: Crowd,
    pub claims: Claims,
    pub foods: Vec<Food>,
    /// The number of each food's kind.
    pub food_kinds: Vec<usize>,
}

/// Animals that get hungry and tired. Each finds food that it can reach, claims it, walks there,
/// eats and rests, and starves if it finds none.
#[derive(Debug)]
pub struct Foragers {
    pub(super) habitat: Habitat,
    pub(super) planner: Arc<Planner>,
    /// Sorted by id.
    pub(super) foragers: Vec<Forager>,
    /// The one that thinks first in the next step.
    pub(super) turn: usize,
}

impl Foragers {
    /// With none yet.
    pub fn new(world: &World, settings: ForagerSettings) -> Result<Self> {
        settings.agent.check()?;
        within("`sight`", settings.sight, 1.0..=1000.0, "m")?;
        within("`hungers_in`", settings.hungers_in, 0.1..=1e9, "s")?;
        within("`starves_in`", settings.starves_in, 0.0..=f64::INFINITY, "s")?;
        within("`tires_in`", settings.tires_in, 0.1..=f64::INFINITY, "s")?;
        let foods = settings.foods.clone().unwrap_or_else(|| Food::usual(world));
        let kind_of = |food: &Food| {
            within(
                &format!("the nourishment of `{}`", food.kind),
                food.nourishment,
                0.0..=1.0,
                "",
            )?;
            food.harvest.check().and(world.prop_index().kind_named(&food.kind))
        };
        let food_kinds = foods.iter().map(kind_of).collect::<Result<_>>()?;
        let habitat = Habitat {
            settings,
            crowd: Crowd::new(),
            claims: Claims::new(world),
            foods,
            food_kinds,
        };
        Ok(Self { habitat, planner: Arc::new(forager::planner()?), foragers: Vec::new(), turn: 0 })
    }

    /// Adds one at the walkable point nearest to `[x, z]`, which must be within a tile.
    pub fn add(&mut self, nav: &mut Navmesh, point: [f64; 2]) -> Result<AgentId> {
        self.add_near(nav, point.into())
    }

    /// The same on the storey nearest to `[x, y, z]`.
    pub fn add_at(&mut self, nav: &mut Navmesh, position: [f64; 3]) -> Result<AgentId> {
        self.add_near(nav, position.into())
    }

    fn add_near(&mut self, nav: &mut Navmesh, aim: Aim) -> Result<AgentId> {
        let Habitat { settings, crowd, .. } = &mut self.habitat;
        let id =
            crowd.add_near(nav, aim, AgentSettings { waits_on_links: false, ..settings.agent })?;
        let seed = Seed(settings.seed).named("forager").with(id.0);
        self.foragers.push(Forager::new(
            id,
            Arc::clone(&self.planner),
            seed,
            crowd.agent(id)?.position(),
        ));
        Ok(id)
    }

    /// Adds `count` at random, on the widest stretch of walkable ground within `reach` metres (at
    /// most 16 tiles) of `centre`.
    pub fn scatter(
        &mut self,
        nav: &mut Navmesh,
        centre: [f64; 2],
        reach: f64,
        count: usize,
    ) -> Result<()> {
        if count > MAX_SCATTERED {
            return Err(Error::limit(format!(
                "{count} foragers are past the limit of {MAX_SCATTERED}"
            )));
        }
        within("the reach", reach, 0.0..=Surroundings::widest(&nav.tiles), "m")?;
        let walker = self.habitat.settings.agent.walker;
        let seed = Seed(self.habitat.settings.seed)
            .named("scatter")
            .with(self.foragers.last().map_or(0, |last| last.id.0));
        let mut widest: Option<(f64, Surroundings)> = None;
        for trial in 0..TRIALS {
            // Once one stretch holds half the circle, no other is wider.
            if widest.as_ref().is_some_and(|&(area, _)| area > 1.6 * reach * reach) {
                break;
            }
            let away =
                (DVec2::from(seed.named("survey").with(trial).unit_pair()) - 0.5) * 1.4 * reach;
            let Some([x, _, z]) = nav.nearest_point(
                walker,
                (DVec2::from(centre) + away).into(),
                reach.max(nav.tile_size()),
            )?
            else {
                continue;
            };
            let measured = nav.blocking(|nav| {
                let near = Surroundings::new(&mut nav.tiles, walker, [x, z].into(), centre, reach)?;
                near.map(|mut near| Ok((near.area(&mut nav.tiles)?, near))).transpose()
            })?;
            widest = widest
                .into_iter()
                .chain(measured)
                .reduce(|best, next| if next.0 > best.0 { next } else { best });
        }
        let (_, mut near) = widest.ok_or_else(|| {
            Error::argument(format!("no ground within {reach} m of {centre:?} is walkable"))
        })?;
        for number in 0..count {
            let point =
                nav.blocking(|nav| near.random_point(&mut nav.tiles, seed.with(number as u64)))?;
            self.add_near(nav, nav.tiles.position(&point)?.into())?;
        }
        Ok(())
    }

    /// Takes one away, alive or dead.
    pub fn remove(&mut self, id: AgentId) -> Result<()> {
        let forager = self.foragers.remove(self.index_of(id)?);
        self.habitat.claims.release(id);
        if forager.is_alive() { self.habitat.crowd.remove(id) } else { Ok(()) }
    }

    /// Fails if it was removed.
    pub fn forager(&self, id: AgentId) -> Result<&Forager> {
        Ok(&self.foragers[self.index_of(id)?])
    }

    fn index_of(&self, id: AgentId) -> Result<usize> {
        let gone = |_| {
            Error::new(ErrorKind::StaleId, "the forager was removed, or belongs to another herd")
        };
        self.foragers.binary_search_by_key(&id, |forager| forager.id).map_err(gone)
    }

    /// All of them, the dead too, oldest first.
    pub fn foragers(&self) -> &[Forager] {
        &self.foragers
    }

    /// The living ones' velocities and paths.
    pub fn crowd(&self) -> &Crowd {
        &self.habitat.crowd
    }

    /// The food that each has claimed.
    pub fn claims(&self) -> &Claims {
        &self.habitat.claims
    }

    /// For [`Claims::regrow_all`].
    pub fn claims_mut(&mut self) -> &mut Claims {
        &mut self.habitat.claims
    }

    /// Lets `seconds` pass, at most 10. `budget` is as in [`Crowd::update`], and covers thinking
    /// too. So is the error for a tile that is past a limit.
    pub fn update(&mut self, nav: &mut Navmesh, seconds: f64, budget: Duration) -> Result<()> {
        let budget = Budget::with_margin(budget);
        let mut steps = Crowd::steps(seconds)?;
        nav.skipping_refused(|nav| {
            steps.try_for_each(|seconds| {
                nav.with_budget(budget, |nav| self.step(nav, seconds, budget))
            })
        })
    }

    fn step(&mut self, nav: &mut Navmesh, seconds: f64, budget: Budget) -> Result<()> {
        let Self { habitat, foragers, turn, .. } = self;
        habitat.crowd.step(nav, seconds)?;
        let (living, mut starved) =
            (foragers.iter_mut().filter(|forager| forager.is_alive()), Vec::new());
        // The crowd holds just these, in the same order.
        for (forager, agent) in living.zip(habitat.crowd.agents()) {
            forager.age(agent, &habitat.settings, seconds);
            starved.extend((!forager.is_alive()).then_some(forager.id));
        }
        for id in starved {
            habitat.claims.release(id);
            habitat.crowd.remove(id)?;
        }
        // Searches need a share of what is left.
        let thinking = budget.half_of_rest();
        for done in 0..foragers.len() {
            if done > 0 && thinking.is_spent() {
                break;
            }
            *turn = (*turn + 1) % foragers.len();
            if foragers[*turn].is_alive() {
                TileError::none_if_pending(foragers[*turn].act(habitat, nav))?;
            }
        }
        habitat.crowd.plan(nav)?;
        habitat.claims.advance(seconds)
    }

    /// A hash of where each is, its needs and its meals. Equal runs have equal hashes.
    pub fn state_hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for forager in &self.foragers {
            let needs = [
                forager.hunger(),
                forager.tiredness(),
                forager.meals().into(),
                forager.is_alive().into(),
            ];
            forager
                .position()
                .into_iter()
                .chain(needs)
                .for_each(|value| hasher.update(&value.to_le_bytes()));
        }
        hasher.digest()
    }
}
