//! Paths and agents.
//!
//! Only the terrain holds the navmesh and the crowds. It finds agents, foragers and obstacles by their groups in
//! each physics frame, and knows them only by their ids, so any of them can be freed at any time.

mod agent;
mod crowd;
mod forager;
mod herds;
mod obstacle;
mod path;
mod pose;
mod queries;
mod requests;
mod saved;
mod walker;

use std::time::{Duration, Instant};

use godot::obj::{Bounds, bounds};
use godot::prelude::*;
use terrane::nav::{NavSettings, Navmesh};

use self::crowd::Walkers;
use self::herds::Herds;
use self::obstacle::Obstacles;
use self::requests::Requests;
use self::walker::Profiles;
pub use self::walker::TerraneWalker;
use crate::engine::scene_tree;
use crate::origin::Origin;
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

/// The group of terrains that have a world. The first moves the agents.
const TERRAINS: &str = "_terrane_terrain";
/// In seconds: the library's limit on one update.
const LONGEST_FRAME: f64 = 10.0;

/// What a terrain keeps for its paths and agents.
#[derive(Default)]
pub struct Navigation {
    /// `None` until something asks for it.
    navmesh: Option<Navmesh>,
    obstacles: Obstacles,
    requests: Requests,
    walkers: Walkers,
    herds: Herds,
}

/// What the parts of one frame share.
struct Frame<'a> {
    navmesh: &'a mut Navmesh,
    origin: Origin,
    profiles: Profiles,
    seconds: f64,
    /// `None` for no limit. Keeping the nodes in step does not count, or a large crowd would never get its paths.
    budget: Option<Duration>,
    spent: Duration,
}

impl<'a> Frame<'a> {
    /// One in which no time passes, and that has no budget.
    fn unhurried(navmesh: &'a mut Navmesh, origin: Origin, profiles: Profiles) -> Self {
        Self { navmesh, origin, profiles, seconds: 0.0, budget: None, spent: Duration::ZERO }
    }

    fn is_spent(&self) -> bool {
        self.budget.is_some_and(|own| self.spent >= own)
    }

    /// Gives `work` one of some equal shares of what is left. None gets nothing, so none can starve the rest.
    fn spend<T>(&mut self, shares: u32, work: impl FnOnce(&mut Navmesh, Duration) -> T) -> T {
        let share = |own: Duration| own.saturating_sub(self.spent).max(own / 4) / shares;
        let (share, started) = (self.budget.map_or(Duration::MAX, share), Instant::now());
        let outcome = work(self.navmesh, share);
        self.spent += started.elapsed();
        outcome
    }
}

impl Navigation {
    /// Grows back all that foragers have grazed.
    pub fn regrow(&mut self) {
        self.herds.regrow();
    }
}

impl Terrane3D {
    /// Called once in each physics frame of a game.
    pub(crate) fn navigate(&mut self, seconds: f64) {
        let budget = Duration::try_from_secs_f64(self.navigation_budget.max(0.0) / 1e3).ok();
        let (agents, foragers) = (self.members(agent::GROUP), self.members(forager::GROUP));
        let is_wanted =
            !(agents.is_empty() && foragers.is_empty() && self.navigation.requests.is_empty());
        if self.world().is_err() || !(is_wanted || self.navigation.navmesh.is_some()) {
            return;
        }
        let (origin, profiles) = (self.origin(), self.profiles());
        if logged(self.navmesh()).is_none() {
            return;
        }
        let Navigation { navmesh: Some(navmesh), requests, walkers, herds, .. } =
            &mut self.navigation
        else {
            return;
        };
        let seconds = seconds.min(LONGEST_FRAME);
        let mut frame = Frame { navmesh, origin, profiles, seconds, budget, spent: Duration::ZERO };
        let mut steps = walkers.update(&mut frame, agents);
        steps.extend(herds.update(&mut frame, foragers));
        requests.update(&mut frame);
        // The scripts of those that move may call back.
        let _reentrant = self.base_mut();
        steps.into_iter().for_each(pose::Step::take);
    }

    /// Sets down all that wait for their turn, however long that takes. None moves.
    fn muster(&mut self) -> Outcome<()> {
        let (mut agents, foragers) = (self.members(agent::GROUP), self.members(forager::GROUP));
        let (origin, profiles) = (self.origin(), self.profiles());
        self.navmesh()?;
        if let Navigation { navmesh: Some(navmesh), walkers, herds, .. } = &mut self.navigation {
            let frame = &mut Frame::unhurried(navmesh, origin, profiles);
            walkers.muster(frame, &mut agents);
            herds.muster(frame, &foragers);
        }
        Ok(())
    }

    /// Called when `world()` is another world. With `keeps_edits` only its recipe has changed.
    pub(crate) fn renew_navigation(&mut self, keeps_edits: bool) {
        self.base_mut().add_to_group(TERRAINS);
        let Navigation { mut requests, herds, .. } = std::mem::take(&mut self.navigation);
        requests.reset();
        self.navigation.requests = requests;
        if keeps_edits && !herds.is_empty() {
            let carried = self.navmesh().map(|navmesh| herds.carry_to(navmesh));
            self.navigation.herds = logged(carried).unwrap_or_default();
        }
    }

    /// With the obstacles as they are now.
    fn navmesh(&mut self) -> Outcome<&mut Navmesh> {
        let navmesh = match self.navigation.navmesh.take() {
            Some(known) => known,
            None => Navmesh::new(self.world()?, NavSettings::default())?,
        };
        let (nodes, origin) = (self.members(obstacle::GROUP), self.origin());
        let navmesh = self.navigation.navmesh.insert(navmesh);
        self.navigation.obstacles.update(navmesh, origin, nodes);
        Ok(navmesh)
    }

    fn profiles(&self) -> Profiles {
        Profiles::new(self.navigation_walker.clone())
    }

    /// The nodes of a group, in the tree's order, if this is the terrain that they walk on.
    fn members<T>(&self, group: &str) -> Vec<Gd<T>>
    where
        T: Inherits<Node> + Bounds<Declarer = bounds::DeclUser>,
    {
        let is_own =
            main_terrain().is_some_and(|own| own.instance_id() == self.base().instance_id());
        let tree = self.base().get_tree_or_null().filter(|_| is_own);
        let all = tree.map(|tree| tree.get_nodes_in_group(group)).unwrap_or_default();
        all.iter_shared().filter_map(|node| node.try_cast().ok()).collect()
    }
}

fn main_terrain() -> Option<Gd<Terrane3D>> {
    scene_tree()?.get_first_node_in_group(TERRAINS)?.try_cast().ok()
}

fn main_origin() -> Origin {
    main_terrain().map(|terrain| terrain.bind().origin()).unwrap_or_default()
}

/// Emits a signal at the end of the frame, if its owner is still there and gives the arguments. Nothing is
/// borrowed then, so a listener may free whatever it likes.
fn emit_later<T: Inherits<Object>>(
    owner: &Gd<T>,
    signal: &'static str,
    arguments: impl Fn(&Gd<T>) -> Option<Vec<Variant>> + 'static,
) {
    let id = owner.instance_id();
    let emit = move |_: &[&Variant]| {
        if let Ok(owner) = Gd::<T>::try_from_instance_id(id)
            && let Some(arguments) = arguments(&owner)
        {
            owner.upcast::<Object>().emit_signal(signal, &arguments);
        }
    };
    Callable::from_fn(signal, emit).call_deferred(&[]);
}
