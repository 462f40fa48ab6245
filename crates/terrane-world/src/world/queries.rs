//! The questions that can be asked of a world anywhere, loaded or not.

use terrane_base::Result;
use terrane_base::grid::{Area, check_position};
use terrane_base::jobs::lock;
use terrane_gen::field::{Features, RiverPoint};
use terrane_gen::props::{Prop, PropId};

use super::World;
use crate::ground::{Ground, Patch, SplatMaps, find_start, slope};
use crate::mesh::current;
use crate::ray::{Caster, Hit, Ray};

impl World {
    /// The height in metres at `[x, z]`, loaded or not; `None` where there is no ground.
    pub fn height(&self, point: [f64; 2]) -> Result<Option<f64>> {
        self.sampler().height(point)
    }

    /// The unit normal of the triangle at `[x, z]`; `None` where there is no ground.
    pub fn normal(&self, point: [f64; 2]) -> Result<Option<[f64; 3]>> {
        Ok(self.sampler().cell(point)?.map(|cell| cell.normal(self.spacing())))
    }

    /// The slope at `[x, z]` in degrees from level; `None` where there is no ground.
    pub fn slope(&self, point: [f64; 2]) -> Result<Option<f64>> {
        Ok(self.normal(point)?.map(slope))
    }

    /// Height, normal, biomes, materials and water at `[x, z]`, loaded or not; `None` where there is no ground.
    pub fn ground(&self, point: [f64; 2]) -> Result<Option<Ground>> {
        self.sampler().ground(point)
    }

    /// Metres of water over `[x, z]`, edits included; 0 where it is dry, or there is no ground.
    pub fn water_depth(&self, point: [f64; 2]) -> Result<f64> {
        Ok(self.sampler().cell(point)?.map_or(0.0, |cell| cell.water_depth()))
    }

    /// The height of the water's surface at `[x, z]`; `None` where it is dry, or there is no ground.
    pub fn water_level(&self, point: [f64; 2]) -> Result<Option<f64>> {
        Ok(self
            .sampler()
            .cell(point)?
            .filter(|cell| cell.water_depth() > 0.0)
            .map(|cell| cell.water_level()))
    }

    /// Whether `[x, z]` is on a dark pixel of a walkable map or a no-go layer.
    pub fn is_no_go(&self, point: [f64; 2]) -> Result<bool> {
        check_position(&point)?;
        Ok(self.field().rasters.is_no_go(point.map(|c| c / self.spacing())))
    }

    /// The metres between the pixels of the finest picture that colours the ground, if any does.
    pub fn drape_resolution(&self) -> Option<f64> {
        let rates = self.field().rasters.drapes.iter().flat_map(|drape| drape.fit().rate);
        rates.reduce(f64::max).map(|rate| self.spacing() / rate)
    }

    /// The sRGB colour at `[x, z]`, averaged over about `blur` metres, where pictures hide the
    /// ground's own. Unlike the colours of meshes and patches, it can be finer than the spacing.
    pub fn drape_colour(&self, point: [f64; 2], blur: f64) -> Option<[u8; 3]> {
        self.sampler().drape_colour(point, blur)
    }

    /// Samples the part of `area` that has ground, about every `step` metres, on all workers.
    ///
    /// The step is rounded to a whole number of spacings. The limit is 8193² samples.
    pub fn patch(&self, area: Area, step: f64) -> Result<Patch> {
        self.sampler().patch(area, step)
    }

    /// Weighs the materials over the part of `area` that has ground, as [`World::patch`] samples
    /// it. The limits are 8193² samples, and 2 GiB.
    pub fn splat_maps(&self, area: Area, step: f64) -> Result<SplatMaps> {
        self.sampler().splat_maps(area, step)
    }

    /// The first thing that a ray meets, loaded or not, from any thread.
    ///
    /// It is an error for a ray to skim the ground for more than 8192 chunks of the finest level.
    pub fn raycast(&self, ray: &Ray) -> Result<Option<Hit>> {
        let caster = Caster {
            ground: self.sampler(),
            props: self.prop_index(),
            structures: self.structure_index(),
            volumes: self.volume_index(),
        };
        // A ray that only passes over ground has not asked for any.
        let cast = || caster.raycast(ray).and_then(|hit| self.field().check().map(|()| hit));
        let revision = self.edits().revision();
        let hit = cast();
        if self.edits().revision() == revision {
            return hit;
        }
        // Ground that moved meanwhile may have let the ray through. Holding the history stops edits.
        let _history = lock(self.history());
        cast()
    }

    /// Whether no ground, prop or structure is between two points. They may lie on the ground.
    pub fn line_of_sight(&self, from: [f64; 3], to: [f64; 3]) -> Result<bool> {
        /// In metres, left out at each end.
        const LEEWAY: f64 = 0.01;
        check_position(&from)?;
        check_position(&to)?;
        let towards = [0, 1, 2].map(|axis| to[axis] - from[axis]);
        let length = towards.iter().map(|part| part * part).sum::<f64>().sqrt();
        if length <= 2.0 * LEEWAY {
            return Ok(true);
        }
        let origin = Ray::new(from, towards, length).at(LEEWAY / length);
        Ok(self.raycast(&Ray::new(origin, towards, length - 2.0 * LEEWAY))?.is_none())
    }

    /// The props in `area`, loaded or not, of one kind or of all. The order is always the same.
    ///
    /// The limits are 32 km square, and 8 million props.
    pub fn props(&self, area: Area, kind: Option<&str>) -> Result<Vec<Prop>> {
        self.prop_index().props(area, kind)
    }

    /// The prop nearest to `[x, z]` as seen from above, within `reach` metres (at most 10 km), of
    /// one kind or of any.
    pub fn nearest_prop(
        &self,
        point: [f64; 2],
        reach: f64,
        kind: Option<&str>,
    ) -> Result<Option<Prop>> {
        self.prop_index().nearest_prop(point, reach, kind)
    }

    /// The prop with this id; `None` if it was removed, or is not of this world.
    pub fn prop(&self, id: PropId) -> Result<Option<Prop>> {
        self.prop_index().prop(id)
    }

    /// Dry, gentle and open ground, as `[x, z]`, near the origin or the middle of a bounded world.
    /// If there is none within about 16 km, it is that middle itself.
    pub fn start(&self) -> Result<[f64; 2]> {
        find_start(self.sampler(), self.recipe().generator > 1)
    }

    /// The rivers, lakes, sites and roads that touch `area`, loaded or not, as they were before any edit.
    ///
    /// In generator 2 the limit is 131 km square, which takes many seconds.
    pub fn features(&self, area: Area) -> Result<Features> {
        self.list_in(area, |area| self.field().features(area))
    }

    /// Lists something in the part of `area` that has ground.
    pub(super) fn list_in<T: Default>(
        &self,
        area: Area,
        list: impl FnOnce(&Area) -> Result<T>,
    ) -> Result<T> {
        area.check()?;
        let within = self.bounds().map_or(Some(area), |bounds| area.overlap(&bounds));
        within.map_or(Ok(T::default()), |area| list(&area))
    }

    /// The current at `[x, z]`, in metres a second along x and z; 0 in still water and on dry land.
    pub fn flow(&self, point: [f64; 2]) -> Result<[f64; 2]> {
        if self.water_depth(point)? == 0.0 {
            return Ok([0.0; 2]);
        }
        if let Some((cell, within)) = self.sampler().locate(point)?
            && let Some(current) = self.sampler().current_in(cell, within)?
        {
            return Ok(current);
        }
        Ok(current(self.field().fall(point.map(|c| c / self.spacing()))).map(f64::from))
    }

    /// The middle of each river of a bounded world, from its source or a lake down to where it joins
    /// another river, a lake or the sea, or leaves the world. For an endless one, or one past the
    /// limit of [`World::features`], it is empty.
    pub fn rivers(&self) -> Vec<Vec<RiverPoint>> {
        self.field().rivers()
    }

    /// How many lakes a bounded world has, with the same limit.
    pub fn lake_count(&self) -> usize {
        self.field().lake_count()
    }

    /// The middle of the surface of each `[[road]]` as it was laid, in the recipe's order.
    pub fn roads(&self) -> Vec<Vec<[f64; 3]>> {
        self.field().roads()
    }
}
