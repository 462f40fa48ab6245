//! Edits for scripts, and their reports.

use godot::prelude::*;
use terrane::internals::suggest;
use terrane::recipe::Colour;
use terrane::side::{Edit, EditReport, Phase, Scorch, Shape, Terrain};

use super::Terrane2D;
use super::shape::{TerraneShape2D, on_map};
use super::space::{Space, rect_of};
use crate::report::{Outcome, logged};

/// A blast throws what is within this many times its radius.
const BLAST_REACH: f64 = 2.0;
/// The library's limit for a grain, in pixels a step.
const MAX_SPEED: f64 = 32.0;

pub const SOOT: Color = Color::from_rgb(28.0 / 255.0, 20.0 / 255.0, 18.0 / 255.0);

#[godot_api(secondary)]
impl Terrane2D {
    /// Removes ground and sand, from fragments too, and burns a rim of `scorch` pixels, up to 32. With `hold`, pieces
    /// that come loose stay until [method release].
    ///
    /// Every edit gives a report. Its `kind` names the edit, `removed` and `added` count pixels by material, and
    /// `region` is a [Rect2i] of the map's pixels. `fragments` has the ids of new fragments, `debris` and
    /// `debris_colors` the pixels of pieces too small to be one, and `moved` counts the moves of sand and water.
    #[func]
    fn carve(
        &mut self,
        shape: Option<Gd<TerraneShape2D>>,
        #[opt(default = 0)] scorch: i64,
        #[opt(default = false)] hold: bool,
        #[opt(default = SOOT)] scorch_color: Color,
    ) -> VarDictionary {
        self.edit_with(|map, space| {
            carving(map, on_map(shape, space)?, scorch_of(scorch, scorch_color)?, hold)
        })
    }

    /// Adds a material, such as `"sand"`, where there is no ground. With no name it is the map's first. A transparent
    /// `color` leaves the material's or the stencil's own.
    #[func]
    fn fill(
        &mut self,
        shape: Option<Gd<TerraneShape2D>>,
        #[opt(default = "")] material: GString,
        #[opt(default = Color::TRANSPARENT_BLACK)] color: Color,
    ) -> VarDictionary {
        self.edit_with(|map, space| {
            let (shape, material) = (on_map(shape, space)?, number_of(map, &material.to_string())?);
            let colour = Some(bytes_of(color)).filter(|own| own[3] > 0);
            Ok(vec![Edit::Fill { shape, material, colour }])
        })
    }

    /// Turns rock to powder, which keeps its colours. See [method carve] for `hold`.
    #[func]
    fn crumble(
        &mut self,
        shape: Option<Gd<TerraneShape2D>>,
        #[opt(default = false)] hold: bool,
    ) -> VarDictionary {
        self.edit_with(|_, space| Ok(vec![Edit::Crumble { shape: on_map(shape, space)?, hold }]))
    }

    /// Removes liquid.
    #[func]
    fn drain(&mut self, shape: Option<Gd<TerraneShape2D>>) -> VarDictionary {
        self.edit_with(|_, space| Ok(vec![Edit::Drain { shape: on_map(shape, space)? }]))
    }

    /// Throws sand and water outwards as grains. `speed` is in the map's pixels a step, up to 32.
    #[func]
    fn throw(&mut self, center: Vector2, radius: f64, speed: f64) -> VarDictionary {
        self.edit_with(|_, space| Ok(vec![throwing(space, center, radius, speed)]))
    }

    /// Blows the top layer of sand and water away. `velocity` is in the map's pixels a step, up to 32.
    #[func]
    fn gust(&mut self, shape: Option<Gd<TerraneShape2D>>, velocity: Vector2) -> VarDictionary {
        self.edit_with(|_, space| {
            Ok(vec![Edit::Gust { shape: on_map(shape, space)?, velocity: space.turned(velocity) }])
        })
    }

    /// Sets a steady wind on whatever falls or flies, along the map's x, from -32 to 32 pixels a step.
    #[func]
    fn set_wind(&mut self, speed: f64) -> VarDictionary {
        self.edit_with(|_, _| Ok(vec![Edit::Wind { speed }]))
    }

    /// Advances sand and water by up to 100,000 steps, besides the [member steps] of each physics frame.
    #[func]
    fn step(&mut self, #[opt(default = 1)] count: i64) -> VarDictionary {
        self.edit_with(|_, _| {
            let refusal = |_| format!("the count of steps is {count}; use 0 to 100000");
            Ok(vec![Edit::Step { count: count.try_into().map_err(refusal)? }])
        })
    }

    /// Lets go of the pieces that [method carve] and [method crumble] were told to hold.
    #[func]
    fn release(&mut self) -> VarDictionary {
        self.edit_with(|_, _| Ok(vec![Edit::Release]))
    }

    /// Carves a scorched crater, and throws the sand, water and fragments within twice its radius. `speed` is theirs
    /// at the middle, in global units a second.
    #[func]
    fn explode(
        &mut self,
        center: Vector2,
        radius: f64,
        #[opt(default = 500.0)] speed: f64,
        #[opt(default = 6)] scorch: i64,
    ) -> VarDictionary {
        let ticks = godot::classes::Engine::singleton().get_physics_ticks_per_second();
        let (steps_a_second, reach) =
            (self.steps.max(1) as f64 * f64::from(ticks), radius * BLAST_REACH);
        let report = self.edit_with(|map, space| {
            if !(0.0..=1e6).contains(&speed) {
                Err(format!("the blast's speed is {speed}; use a number from 0 to 1000000"))?;
            }
            if !(0.0..=1e8).contains(&(radius / space.scale())) {
                Err(format!("the blast's radius is {radius}; use 0 to 100000000 pixels"))?;
            }
            let crater = Shape::circle(space.pixels(center), radius / space.scale());
            let mut edits = carving(map, crater, scorch_of(scorch, SOOT)?, false)?;
            let speed = (speed / space.scale() / steps_a_second).min(MAX_SPEED);
            edits.push(throwing(space, center, reach, speed));
            Ok(edits)
        });
        if !report.is_empty() {
            self.push_fragments(center, reach, speed);
        }
        report
    }

    /// Drops every loose piece, merges it, and steps until no sand or water moves, all at once and without Godot's
    /// physics. Its edits have no counts in their reports. Gives false if it has no map.
    #[func]
    fn settle(&mut self) -> bool {
        let edits = logged(self.map().and_then(|map| Ok(map.settle()?)));
        edits.iter().flatten().for_each(|edit| self.announce(edit, &EditReport::default()));
        self.emit_queued();
        edits.is_some()
    }
}

impl Terrane2D {
    /// Applies edits of which only the first may be refused, and gives the sum of their reports.
    pub(super) fn edit_with(
        &mut self,
        edits: impl FnOnce(&Terrain, Space) -> Outcome<Vec<Edit>>,
    ) -> VarDictionary {
        let report = self.query(edits).and_then(|edits| {
            let mut sum = EditReport::default();
            for edit in &edits {
                add(&mut sum, logged(self.apply(edit))?);
            }
            self.describe(edits.first()?, &sum)
        });
        self.emit_queued();
        report.unwrap_or_default()
    }

    /// Call `emit_queued` afterwards.
    pub(super) fn apply(&mut self, edit: &Edit) -> Outcome<EditReport> {
        let report = self.map_as_it_is()?.apply(edit)?;
        self.announce(edit, &report);
        Ok(report)
    }

    fn announce(&mut self, edit: &Edit, report: &EditReport) {
        self.view.iter_mut().for_each(|view| view.invalidate_grains());
        if self.map.as_ref().is_some_and(|map| may_change_rock(map, edit)) {
            self.colliders.hurry();
        }
        if self.base().has_connections("edited")
            && let Some(json) = logged(serde_json::to_string(edit))
        {
            let report = self.describe(edit, report).unwrap_or_default();
            self.outbox.queue("edited", [json.to_variant(), report.to_variant()]);
        }
    }

    fn describe(&self, edit: &Edit, report: &EditReport) -> Option<VarDictionary> {
        let map = self.map.as_ref()?;
        let to_global = self.space().map_or(Transform2D::IDENTITY, |space| space.to_global);
        let place = |[x, y]: [i32; 2]| to_global * Vector2::new(x as f32 + 0.5, y as f32 + 0.5);
        let debris = || report.debris.iter();
        let fragments = report.fragments.iter().map(|id| id.0.cast_signed());
        Some(vdict! {
            "kind" => kind_of(edit),
            "removed" => &by_material(map, &report.removed),
            "added" => &by_material(map, &report.added),
            "region" => rect_of(report.region.unwrap_or_default()),
            "fragments" => &fragments.collect::<PackedInt64Array>(),
            "debris" => &debris().map(|own| place(own.0)).collect::<PackedVector2Array>(),
            "debris_colors" => &debris().map(|own| color_of(own.1.colour)).collect::<PackedColorArray>(),
            "moved" => report.moved.cast_signed(),
        })
    }
}

/// The fragments are found first, so that those which the carve makes are not cut twice.
fn carving(map: &Terrain, shape: Shape, scorch: Option<Scorch>, hold: bool) -> Outcome<Vec<Edit>> {
    let cuts = map.fragment_cuts(&shape, scorch)?;
    Ok(std::iter::once(Edit::Carve { shape, scorch, hold }).chain(cuts).collect())
}

fn throwing(space: Space, centre: Vector2, radius: f64, speed: f64) -> Edit {
    Edit::Throw { centre: space.pixels(centre), radius: radius / space.scale(), speed }
}

pub fn scorch_of(width: i64, color: Color) -> Outcome<Option<Scorch>> {
    let refusal = |_| format!("the scorch's width is {width}; use a number from 0 to 32");
    let mut scorch = Scorch::new(width.try_into().map_err(refusal)?);
    let [red, green, blue, _] = bytes_of(color);
    scorch.colour = Colour([red, green, blue]);
    Ok((width > 0).then_some(scorch))
}

fn number_of(map: &Terrain, name: &str) -> Outcome<u8> {
    let number = if name.is_empty() { Some(0) } else { map.settings().material(name) };
    Ok(number.ok_or_else(|| {
        let names: Vec<_> = map.materials().iter().map(|known| known.name.as_str()).collect();
        format!("there is no material `{name}`; {}", suggest(name, &names))
    })?)
}

fn bytes_of(Color { r, g, b, a }: Color) -> [u8; 4] {
    [r, g, b, a].map(|part| (part * 255.0).round() as u8)
}

pub fn color_of([r, g, b, a]: [u8; 4]) -> Color {
    Color::from_rgba8(r, g, b, a)
}

/// The counts that are not zero.
pub fn by_material(map: &Terrain, counts: &[u64]) -> VarDictionary {
    let mut named = VarDictionary::new();
    for (material, count) in map.materials().iter().zip(counts).filter(|(_, count)| **count > 0) {
        named.set(material.name.as_str(), count.cast_signed());
    }
    named
}

/// Only the first edit of a call has a region.
fn add(sum: &mut EditReport, report: EditReport) {
    for (sum, counts) in [(&mut sum.removed, report.removed), (&mut sum.added, report.added)] {
        sum.resize(counts.len(), 0);
        sum.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    }
    sum.region = sum.region.or(report.region);
    sum.fragments.extend(report.fragments);
    sum.debris.extend(report.debris);
    sum.moved += report.moved;
}

fn may_change_rock(map: &Terrain, edit: &Edit) -> bool {
    match *edit {
        Edit::Fill { material, .. } => map.materials()[usize::from(material)].phase == Phase::Rigid,
        Edit::Step { .. }
        | Edit::Drain { .. }
        | Edit::Throw { .. }
        | Edit::Gust { .. }
        | Edit::Wind { .. } => false,
        _ => true,
    }
}

fn kind_of(edit: &Edit) -> &'static str {
    match edit {
        Edit::Carve { .. } => "carve",
        Edit::Fill { .. } => "fill",
        Edit::Crumble { .. } => "crumble",
        Edit::Drain { .. } => "drain",
        Edit::Throw { .. } => "throw",
        Edit::Gust { .. } => "gust",
        Edit::Wind { .. } => "wind",
        Edit::Step { .. } => "step",
        Edit::Release => "release",
        Edit::CarveFragment { .. } => "carve_fragment",
        Edit::Merge { .. } => "merge",
        Edit::Discard { .. } => "discard",
        _ => "other",
    }
}
