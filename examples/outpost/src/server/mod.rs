//! The server: it owns the world, and sends each edit to every player.

mod actions;
mod walkers;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::Path;

use anyhow::{Context, Result};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use terrane::{Edit, Saving, World};

use self::actions::Settlement;
use self::walkers::Walkers;
use crate::land;
use crate::protocol::{Action, Connection, Event, Figure, TICK, View};

/// In seconds.
const DAY_LENGTH: f64 = 600.0;
const TICKS_BETWEEN_SAVES: u64 = 200;
/// Shares of a player's health: what hunger and a wolf take in a second, and what a meal gives.
const HUNGER: f64 = 1.0 / 400.0;
const BITE: f64 = 0.15;
const MEAL: f64 = 0.25;

/// What the game keeps in the world's save.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    ticks: u64,
    stock: BTreeMap<String, f64>,
    home: Option<DVec3>,
    walkers: Option<Vec<u8>>,
}

struct Player {
    connection: Connection<Event, Action>,
    feet: DVec3,
    health: f64,
}

pub struct Server {
    listener: TcpListener,
    settlement: Settlement,
    walkers: Walkers,
    players: Vec<Player>,
    ticks: u64,
    saving: Option<Saving>,
}

impl Server {
    /// Opens a save, or makes it from `seed` if there is none.
    pub fn open(save: &Path, seed: u64, listener: TcpListener) -> Result<Self> {
        let is_new = !save.exists();
        let world =
            if is_new { land::create(seed) } else { World::open_with(save, &land::settings()) }?;
        let progress = world.data("outpost").map(|bytes| postcard::from_bytes(&bytes));
        let Progress { ticks, stock, home, walkers } = progress.transpose()?.unwrap_or_default();
        let village = world.nearest_site(world.start()?, 20_000.0, Some("village"))?;
        let village = village.context("this seed has no village near its start")?;
        let walkers = Walkers::new(&world, &village, walkers.as_deref())?;
        if is_new {
            world.save_as(save)?;
        }
        listener.set_nonblocking(true)?;
        let home = home.unwrap_or(village.position.into());
        let settlement = Settlement { world, stock, home, unsent: Vec::new() };
        Ok(Self { listener, settlement, walkers, players: Vec::new(), ticks, saving: None })
    }

    /// Where a player on this machine finds it.
    pub fn address(&self) -> Result<SocketAddr> {
        let mut address = self.listener.local_addr()?;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        Ok(address)
    }

    pub fn world(&self) -> &World {
        &self.settlement.world
    }

    /// One step, of [`TICK`] seconds.
    pub fn tick(&mut self) -> Result<()> {
        self.ticks += 1;
        self.welcome()?;
        self.players.retain_mut(|player| serve(player, &mut self.settlement).is_ok());
        self.settlement.apply(Edit::Flow { seconds: TICK })?;

        let hour = (7.0 + self.ticks as f64 * TICK / DAY_LENGTH * 24.0) % 24.0;
        let prey = Vec::from_iter(self.players.iter().map(|player| player.feet));
        self.walkers.update(&prey, !(5.0..20.0).contains(&hour))?;
        self.live();
        self.report(hour)?;
        if self.ticks.is_multiple_of(TICKS_BETWEEN_SAVES) {
            self.start_save()?;
        }
        Ok(())
    }

    /// Saves, and waits until that is done.
    pub fn close(mut self) -> Result<()> {
        self.start_save()?;
        Ok(self.saving.take().map_or(Ok(()), Saving::wait)?)
    }

    fn welcome(&mut self) -> Result<()> {
        while let Ok((stream, _)) = self.listener.accept() {
            let (Ok(connection), world) = (Connection::new(stream), self.world()) else { continue };
            let feet = self.settlement.home;
            connection.send(Event::Welcome { seed: world.recipe().seed, feet });
            for area in world.edited_areas() {
                connection.send(Event::Region(world.region(area)?));
            }
            self.players.push(Player { connection, feet, health: 1.0 });
        }
        Ok(())
    }

    /// Hunger, bites, meals and deaths.
    fn live(&mut self) {
        for player in &mut self.players {
            let bites = |(figure, feet): &(Figure, DVec3)| {
                *figure == Figure::Wolf && feet.distance(player.feet) < 1.5
            };
            player.health -=
                TICK * (HUNGER + BITE * self.walkers.figures().filter(bites).count() as f64);
            if player.health < 1.0 - MEAL && self.settlement.spend("food", 1.0).is_ok() {
                player.health += MEAL;
            }
            if player.health <= 0.0 {
                (player.feet, player.health) = (self.settlement.home, 1.0);
                player.connection.send(Event::Respawn(player.feet));
            }
        }
    }

    fn report(&mut self, hour: f64) -> Result<()> {
        let (edits, hash) = (std::mem::take(&mut self.settlement.unsent), self.world().try_hash()?);
        for (own, player) in self.players.iter().enumerate() {
            let others = self.players.iter().enumerate().filter(|(other, _)| *other != own);
            let others = others.map(|(_, other)| (Figure::Player, other.feet));
            let (figures, stock) =
                (others.chain(self.walkers.figures()).collect(), self.settlement.stock.clone());
            let view = View { hour, health: player.health, stock, figures };
            player.connection.send(Event::Tick { edits: edits.clone(), hash, view });
        }
        Ok(())
    }

    fn start_save(&mut self) -> Result<()> {
        self.saving.take().map_or(Ok(()), Saving::wait)?;
        let (stock, walkers) = (self.settlement.stock.clone(), Some(self.walkers.to_bytes()));
        let (ticks, home) = (self.ticks, Some(self.settlement.home));
        let progress = postcard::to_stdvec(&Progress { ticks, stock, home, walkers })?;
        self.world().set_data("outpost", Some(&progress))?;
        self.saving = Some(self.world().start_save()?);
        Ok(())
    }
}

/// Carries out what a player has asked for. It fails if the player has gone.
fn serve(player: &mut Player, settlement: &mut Settlement) -> Result<()> {
    while let Some(action) = player.connection.receive()? {
        let answer = settlement.act(action, &mut player.feet).map_err(|why| why.to_string());
        if !matches!(action, Action::Move(_)) {
            player.connection.send(Event::Answer(answer));
        }
    }
    Ok(())
}
