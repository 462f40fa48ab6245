//! What each action costs and yields, and the edits that it makes.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use glam::{DQuat, DVec2, DVec3, Vec3Swizzles};
use terrane::{Area, Edit, EditReport, Level, Model, NewStructure, PropId, StructureId, World};

use crate::protocol::Action;

/// In metres, from a player to what it works on.
const REACH: f64 = 25.0;
const MOAT_RADIUS: f64 = 17.0;

/// The world and the players' stock.
pub struct Settlement {
    pub world: World,
    pub stock: BTreeMap<String, f64>,
    /// Where players wake up: the first village, and then the door of their latest house.
    pub home: DVec3,
    /// The edits since the last tick.
    pub unsent: Vec<Edit>,
}

fn level(points: Vec<[f64; 2]>, width: f64, height: f64, edge: f64) -> Edit {
    Edit::Level(Level { points, width, height: Some(height), edge, ..Level::default() })
}

impl Settlement {
    /// Every edit goes through here, so that the players get it too.
    pub fn apply(&mut self, edit: Edit) -> Result<EditReport> {
        let report = self.world.apply(&edit)?;
        self.unsent.push(edit);
        Ok(report)
    }

    pub fn spend(&mut self, what: &str, amount: f64) -> Result<()> {
        let own = self.stock.get_mut(what).filter(|own| **own >= amount);
        *own.with_context(|| format!("That takes {amount} {what}"))? -= amount;
        Ok(())
    }

    /// An error says why it was refused.
    pub fn act(&mut self, action: Action, feet: &mut DVec3) -> Result<()> {
        let from = *feet;
        let is_near = |point: DVec2| from.xz().distance(point) < REACH;
        match action {
            Action::Move(to) if to.abs().cmplt(DVec3::splat(1e9)).all() => *feet = to,
            Action::Gather(prop) => self.gather(prop, is_near)?,
            Action::Dig(at) if is_near(at.xz()) => self.dig(at)?,
            Action::House(at) if is_near(at.xz()) => self.build_house(at, from)?,
            Action::Moat(at) if is_near(at) => self.dig_moat(at)?,
            Action::Bridge(to) if is_near(to.xz()) => self.build_bridge(from, to)?,
            Action::Dismantle(structure) => self.dismantle(structure, is_near)?,
            _ => bail!("That is too far away"),
        }
        Ok(())
    }

    fn gather(&mut self, id: PropId, is_near: impl Fn(DVec2) -> bool) -> Result<()> {
        let prop = self.world.prop(id)?.filter(|prop| is_near(prop.on_map().into()));
        let kind = &self.world.prop_kinds()[prop.context("There is nothing to gather")?.kind];
        let (what, amount) = match kind.name.as_str() {
            "tree" | "pine" => ("wood", 5.0),
            "bush" => ("food", 2.0),
            "rock" => ("rock", 2.0),
            other => bail!("A {other} is of no use"),
        };
        self.apply(Edit::RemoveProp(id))?;
        *self.stock.entry(what.into()).or_default() += amount;
        Ok(())
    }

    fn dismantle(&mut self, id: StructureId, is_near: impl Fn(DVec2) -> bool) -> Result<()> {
        let own = self.world.structure(id)?.filter(|own| is_near(DVec3::from(own.position).xz()));
        ensure!(own.is_some(), "There is nothing to take down");
        self.apply(Edit::RemoveStructure(id))?;
        *self.stock.entry("wood".into()).or_default() += 8.0;
        Ok(())
    }

    fn dig(&mut self, at: DVec3) -> Result<()> {
        for (material, volume) in self.apply(Edit::dig(at.into(), 1.9))?.removed {
            *self.stock.entry(material).or_default() += volume;
        }
        Ok(())
    }

    fn build_house(&mut self, at: DVec3, builder: DVec3) -> Result<()> {
        let door = (builder - at).xz();
        ensure!(door.length() > 9.0, "Stand farther back");
        ensure!(self.world.water_depth(at.xz().into())? == 0.0, "A house needs dry ground");
        ensure!(self.stock.get("iron_ore").is_some_and(|own| *own >= 2.0), "That takes 2 iron_ore");
        self.spend("wood", 20.0)?;
        self.spend("iron_ore", 2.0)?;
        self.apply(level(vec![at.xz().into()], 17.0, at.y, 4.0))?;
        // Or grass would grow through the floor.
        let dirt = Some("dirt".into());
        self.apply(Edit::PaintMaterial {
            at: at.xz().into(),
            radius: 7.5,
            material: dirt,
            strength: 1.0,
        })?;
        self.home = at + (door.normalize() * 7.5).extend(0.0).xzy();
        self.place("house", Model::house(), at, DQuat::from_rotation_y(door.x.atan2(door.y)))
    }

    fn build_bridge(&mut self, from: DVec3, to: DVec3) -> Result<()> {
        let span = to - from;
        ensure!(span.length() > 4.0, "That is too short for a bridge");
        ensure!(span.y.abs() < 0.4 * span.length(), "That is too steep for a bridge");
        self.spend("wood", 10.0)?;
        let length = span.length().ceil() + 1.0;
        let heading = DQuat::from_rotation_y(f64::atan2(-span.z, span.x));
        let rotation = heading * DQuat::from_rotation_z((span.y / span.length()).asin());
        let model = Model::footbridge(length as f32);
        self.place(&format!("bridge {length}"), model, from.midpoint(to), rotation)
    }

    fn place(&mut self, name: &str, model: Model, at: DVec3, rotation: DQuat) -> Result<()> {
        let mut structure = NewStructure::new(name, at.into());
        structure.rotation = rotation.as_quat().into();
        self.apply(Edit::AddModel { name: name.into(), model })?;
        self.apply(Edit::AddStructure(structure))?;
        Ok(())
    }

    /// Only digs: the flow of each tick lets the river in.
    fn dig_moat(&mut self, middle: DVec2) -> Result<()> {
        let rivers = self.world.features(Area::around(middle.into(), 100.0))?.rivers;
        let distance = |water: &DVec3| water.xz().distance(middle);
        let water = (rivers.iter().flat_map(|river| &river.points))
            .map(|point| DVec3::from(point.position))
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .filter(|water| (MOAT_RADIUS..100.0).contains(&distance(water)))
            .context("A moat needs a river that is 17 to 100 m away")?;
        let ground = self.world.height(middle.into())?.context("There is no ground")?;
        ensure!(ground - water.y < 6.0, "This is too high above the river");

        let outwards = (water.xz() - middle).normalize() * MOAT_RADIUS;
        let turns = (0..=24).map(|step| DVec2::from_angle(f64::from(step * 15).to_radians()));
        let ring = turns.map(|turn| middle + turn.rotate(outwards));
        let points = ring.chain([water.xz()]).map(Into::into).collect();
        self.apply(level(points, 4.0, water.y - 1.3, 2.0))?;
        Ok(())
    }
}
