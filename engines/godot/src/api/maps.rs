//! Maps as images.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use terrane::map::{Map, MapColours, MapSettings};
use terrane_look::live::{Task, collect};

use super::convert::whole;
use crate::origin::Origin;
use crate::report::{Outcome, logged};
use crate::terrain::Terrane3D;

/// So that a script which asks in every frame cannot fill the queue.
const MOST_UNDER_WAY: usize = 64;

/// It is `None` once it has been collected.
pub(super) type Drawing = Option<Task<terrane::Result<Map>>>;

#[godot_api(secondary)]
impl Terrane3D {
    /// Shades a map's slopes and hollows.
    #[constant]
    const MAP_RELIEF: i64 = 1;
    /// Draws the sea, lakes and rivers on a map.
    #[constant]
    const MAP_WATER: i64 = 2;
    /// Draws props on a map.
    #[constant]
    const MAP_PROPS: i64 = 4;
    /// Gives each biome a hue on a map, in place of the ground's own colours.
    #[constant]
    const MAP_BIOMES: i64 = 8;

    /// A map of `area` with its edits, loaded or not. Its top is to -Z, and its longer side has up to 4096 `pixels`.
    /// `flags` joins the `MAP_` constants. Maps of neighbouring areas join with no seam. It takes longer than a frame:
    /// see [method request_map].
    #[func]
    fn get_map(
        &self,
        area: Rect2,
        pixels: i64,
        #[opt(default = 7)] flags: i64,
    ) -> Option<Gd<Image>> {
        self.ask(|world, origin| {
            Ok(image_of(Map::draw(world, map_settings(origin, area, pixels, flags)?)?))
        })
    }

    /// Like [method get_map], in the background. If it gives true, [signal map_drawn] or [signal failed] follows. Up to
    /// 64 can be under way, and they signal in the order that they were asked for.
    #[func]
    fn request_map(&mut self, area: Rect2, pixels: i64, #[opt(default = 7)] flags: i64) -> bool {
        logged(self.begin_map(area, pixels, flags)).is_some()
    }
}

impl Terrane3D {
    fn begin_map(&mut self, area: Rect2, pixels: i64, flags: i64) -> Outcome<()> {
        let settings = map_settings(self.origin(), area, pixels, flags)?;
        if self.calls.maps.len() == MOST_UNDER_WAY {
            return Err(format!("{MOST_UNDER_WAY} maps are under way; wait for `map_drawn`").into());
        }
        // Freeing the node waits for its threads, so this handle does not outlive it.
        let world = self.world()?.clone();
        let task = self.spawner()?.spawn(move || Map::draw(&world, settings));
        self.calls.maps.push(Some(task));
        self.watch_background();
        Ok(())
    }

    pub(super) fn end_maps(&mut self) {
        while let Some(outcome) = self.calls.maps.first_mut().and_then(collect) {
            self.calls.maps.remove(0);
            match outcome.map(|map| (self.origin().rect_of(map.area), image_of(map))) {
                Ok((area, Some(image))) => {
                    self.emit(|own| own.signals().map_drawn().emit(&image, area))
                }
                Ok(_) => self.fail("Godot has refused the map's image"),
                Err(error) => self.fail(error),
            }
        }
    }
}

fn map_settings(origin: Origin, area: Rect2, pixels: i64, flags: i64) -> Outcome<MapSettings> {
    let mut settings = MapSettings::new(origin.area_of(area), whole("the map's size", pixels)?);
    settings.relief = flags & Terrane3D::MAP_RELIEF != 0;
    settings.water = flags & Terrane3D::MAP_WATER != 0;
    settings.props = flags & Terrane3D::MAP_PROPS != 0;
    if flags & Terrane3D::MAP_BIOMES != 0 {
        settings.colours = MapColours::Biomes;
    }
    Ok(settings.size().map(|_| settings)?)
}

fn image_of(Map { size: [width, height], rgba, .. }: Map) -> Option<Gd<Image>> {
    Image::create_from_data(width as i32, height as i32, false, Format::RGBA8, &rgba.into())
}
