//! A player that plays the first day by itself: it fells trees, mines iron, and builds a house behind a moat.

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec2, DVec3, Vec3Swizzles};
use terrane::Area;
use terrane::nav::{NavSettings, Navmesh, PathQuery, PathStatus};

use crate::body::SPEED;
use crate::client::Client;
use crate::protocol::{Action, TICK};

const TRIES: usize = 8;

pub struct Bot<F> {
    pub client: Client,
    nav: Navmesh,
    on_step: F,
}

impl<F: FnMut(&Client) -> Result<()>> Bot<F> {
    /// It calls `on_step` before it waits for each tick, so a test can drive the server from there.
    pub fn new(client: Client, on_step: F) -> Result<Self> {
        Ok(Self { nav: Navmesh::new(&client.world, NavSettings::default())?, client, on_step })
    }

    /// Returns the middle of its house, in which it then stands upstairs.
    pub fn play(&mut self) -> Result<DVec3> {
        let (plot, inland) = self.find_plot()?;
        let gate = plot.xz() + inland * 24.0;
        let to_gate = |bot: &mut Self| bot.walk_to(bot.on_ground(gate)?);
        self.persist("Going to a river", to_gate)?;
        self.persist("Felling trees", |bot| bot.gather("tree", "wood", 30.0))?;
        self.persist("Picking bushes", |bot| bot.gather("bush", "food", 4.0))?;
        self.persist("Mining iron for a house", |bot| {
            bot.mine(gate + inland * 15.0, inland)?;
            bot.gather("tree", "wood", 30.0)?;
            to_gate(bot)?;
            bot.act(Action::House(plot))
        })?;
        self.persist("Digging a moat", |bot| {
            to_gate(bot)?;
            bot.act(Action::Moat(plot.xz()))
        })?;
        self.persist("Building a bridge", |bot| {
            bot.gather("tree", "wood", 10.0)?;
            to_gate(bot)?;
            bot.act(Action::Bridge(bot.on_ground(plot.xz() + inland * 11.0)?))
        })?;
        self.persist("Going upstairs", |bot| bot.walk_to(plot + DVec3::Y * 3.2))?;
        Ok(plot)
    }

    /// A task fails if the bot dies on the way, or a partner spends what it needs. Then it starts again.
    fn persist(&mut self, doing: &str, task: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        println!("{doing}");
        for _ in 1..TRIES {
            let Err(why) = task(self) else { return Ok(()) };
            self.rest(1.0)?;
            println!("Starting again after: {why}");
        }
        task(self)
    }

    /// Lets time pass.
    pub fn rest(&mut self, seconds: f64) -> Result<()> {
        (0..(seconds / TICK) as usize).try_for_each(|_| self.step(DVec2::ZERO))
    }

    fn step(&mut self, velocity: DVec2) -> Result<()> {
        self.client.body.walk(&self.client.world, velocity, TICK)?;
        (self.on_step)(&self.client)?;
        self.client.wait_for_tick()?;
        self.client.catch_up()
    }

    fn act(&mut self, action: Action) -> Result<()> {
        self.client.act(action);
        loop {
            self.rest(0.5)?;
            if let Some(answer) = self.client.answer.take() {
                return answer.or_else(|why| bail!("{action:?}: {why}"));
            }
        }
    }

    fn has(&self, what: &str) -> f64 {
        self.client.view.stock.get(what).copied().unwrap_or_default()
    }

    fn on_ground(&self, point: DVec2) -> Result<DVec3> {
        let height = self.client.world.height(point.into())?.context("there is no ground")?;
        Ok(point.extend(height).xzy())
    }

    /// The nearest low ground beside a river, and the way from the river to it.
    fn find_plot(&self) -> Result<(DVec3, DVec2)> {
        let (world, here) = (&self.client.world, self.client.body.feet);
        let mut plots = Vec::new();
        for river in world.features(Area::around(here.xz().into(), 1000.0))?.rivers {
            for pair in river.points.windows(2) {
                let [water, next] = [pair[0].position, pair[1].position].map(DVec3::from);
                let across = (next - water).xz().perp().normalize_or_zero();
                let inland = across * across.dot((here - water).xz()).signum();
                plots.push((water, inland, 32.0 + pair[0].width / 2.0));
            }
        }
        plots.sort_by(|a, b| a.0.distance(here).total_cmp(&b.0.distance(here)));
        for (water, inland, distance) in plots {
            let plot = self.on_ground(water.xz() + inland * distance)?;
            let gate = self.on_ground(plot.xz() + inland * 24.0)?;
            let is_free = world.sites(Area::around(plot.xz().into(), 40.0), None)?.is_empty();
            if is_free && [plot, gate].iter().all(|own| (0.5..4.0).contains(&(own.y - water.y))) {
                return Ok((plot, inland));
            }
        }
        bail!("no river near here has room for a house")
    }

    fn walk_to(&mut self, goal: DVec3) -> Result<()> {
        let mut query = PathQuery::between(self.client.body.feet.into(), goal.into());
        query.snap = Some(3.0);
        let path = self.nav.find_path(query)?;
        ensure!(path.status == PathStatus::Found, "the way to {goal} is {:?}", path.status);
        for corner in path.corners.into_iter().map(DVec3::from) {
            let to_go = |bot: &Self| (corner - bot.client.body.feet).xz();
            let mut ticks_left = 40 + (3.0 * to_go(self).length() / SPEED / TICK) as u32;
            while to_go(self).length() > 0.02 {
                ticks_left =
                    ticks_left.checked_sub(1).with_context(|| format!("stuck before {corner}"))?;
                self.step((to_go(self) / TICK).clamp_length_max(SPEED))?;
            }
        }
        Ok(())
    }

    fn gather(&mut self, kind: &str, yields: &str, amount: f64) -> Result<()> {
        while self.has(yields) < amount {
            let here = self.client.body.feet.xz();
            let prop = self.client.world.nearest_prop(here.into(), 1000.0, Some(kind))?;
            let prop = prop.with_context(|| format!("there is no {kind} near here"))?;
            if here.distance(prop.on_map().into()) > 15.0 {
                self.walk_to(prop.position.into())?;
            }
            self.act(Action::Gather(prop.id))?;
        }
        Ok(())
    }

    /// Digs a tunnel that slopes down from `mouth` until it has struck iron.
    fn mine(&mut self, mouth: DVec2, heading: DVec2) -> Result<()> {
        let mut floor = self.on_ground(mouth)?;
        for metres in 0..400 {
            if self.has("iron_ore") >= 2.0 {
                return Ok(());
            }
            if metres % 8 == 0 {
                self.walk_to(floor)?;
            }
            floor += heading.extend(-0.3).xzy();
            self.act(Action::Dig(floor + DVec3::Y * 1.9))?;
        }
        bail!("the mine has struck no iron")
    }
}
