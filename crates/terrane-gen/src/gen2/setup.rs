//! From a recipe to the list of stages.

use std::sync::Arc;

use terrane_base::grid::Rect;
use terrane_base::{Error, Result};
use terrane_raster::Rasters;
use terrane_recipe::{Erosion, Recipe, StagePlace, Water};

use super::country::Country;
use super::network::survey::Survey;
use super::network::{LakeSettings, Pyramid};
use super::plans::rivers::RiverSettings;
use super::plans::{self, Plans, Source};
use super::stages::banks::Banks;
use super::stages::channels::Channels;
use super::stages::climate::Climate;
use super::stages::land::{Hollows, Land};
use super::stages::pools::Pools;
use super::stages::shores::Shores;
use super::stages::{biomes, game_stage};
use super::units::Units;
use crate::generator::Inputs;
use crate::pipeline::{AddStage, Setup};
use crate::samples::Scratch;
use crate::stages::sea::Sea;
use crate::stages::{dunes, gullies, heightmap, noise, roads, terraces};

/// In order.
pub(super) const STAGES: &[AddStage] = &[
    add_land,
    biomes::add,
    add_gullies,
    add_hollows,
    terraces::add,
    dunes::add,
    noise::add,
    |setup| game_stage::add(setup, StagePlace::Detail),
    add_water,
    |setup| game_stage::add(setup, StagePlace::Water),
    roads::add,
    super::sites::add,
    super::roads::add,
    |setup| game_stage::add(setup, StagePlace::Roads),
];

/// In square kilometres.
const HECTARE: f64 = 0.01;
/// Summits stay under the height that the land aims for, so it aims this much above `peak_height`.
const HEADROOM: f64 = 1.12;
/// In tiles of plans: the side of the largest square that is sampled at once.
const WIDEST_VIEW: f64 = 64.0;

pub(super) fn water(recipe: &Recipe) -> Water {
    recipe.water.clone().unwrap_or_default()
}

pub(crate) fn sea_level(recipe: &Recipe, rasters: &Rasters) -> f64 {
    water(recipe).sea_level.or(rasters.sea.map(f64::from)).unwrap_or(0.0)
}

/// In metres.
pub(super) fn widest_view(units: &Units) -> f64 {
    WIDEST_VIEW * plans::relief::SIDE as f64 * f64::from(units.cell_metres())
}

/// What differs between a country and a heightmap.
struct Ground {
    units: Units,
    source: Source,
    climate: Climate,
    /// See `Land`.
    range: [f64; 2],
    gives_heights: bool,
}

/// Adds the broad ground and its climate.
pub(super) fn add_land(setup: &mut Setup) -> Result<()> {
    let Inputs { recipe, rasters, extent, plan_bytes, .. } = setup.inputs;
    let (mut land, water) = (recipe.land.clone().unwrap_or_default(), water(recipe));
    land.peak_height *= HEADROOM;
    let sea_level = sea_level(recipe, rasters);
    let Ground { units, source, climate, range, gives_heights } =
        match extent.filter(|_| rasters.coverage.is_some()) {
            Some(extent) => survey(setup, &land, sea_level, extent)?,
            None => country(setup, &land, sea_level)?,
        };
    let settings = RiverSettings {
        seed: setup.seed.named("rivers"),
        smallest: smallest(&water, &units)[0],
        half_width: 0.5 * water.river_width as f32 * units.scale,
        // A narrower stream would fall between the samples.
        narrowest: 1.1 * recipe.spacing as f32,
        meanders: water.meanders.unwrap_or(0.8) as f32,
    };
    let plans = Arc::new(Plans::new(setup.ground.simd, units, source, settings, plan_bytes));
    setup.add([Land { plans, range, gives_heights }])?;
    game_stage::add(setup, StagePlace::Land)?;
    setup.add([climate])
}

fn country(setup: &Setup, land: &terrane_recipe::Land, sea_level: f64) -> Result<Ground> {
    let (recipe, tallest) = (setup.inputs.recipe, land.peak_height.max(2.0 * land.hill_height));
    let ceiling =
        if land.plateaus > 0.0 { tallest.max(1.6 * land.plateau_height) } else { tallest };
    let water = water(recipe);
    let units =
        Units::of_country(land.scale, ceiling, recipe.spacing, Sea::new(sea_level, water.beach));
    check_roads(recipe, &units)?;
    let [river, lake] = smallest(&water, &units);
    let pyramid = Pyramid {
        simd: setup.ground.simd,
        seed: setup.seed.named("network"),
        country: Country::new(setup, land, units.map_scale()),
        finest: units.finest,
        river,
        mouth: -1.0 - land.inlet_depth as f32,
        lakes: LakeSettings {
            density: (water.lake_density.unwrap_or(4.0) / 100.0) as f32,
            smallest: lake,
        },
    };
    Ok(Ground {
        units,
        source: Source::Country(Box::new(pyramid)),
        climate: Climate::new(setup, land, sea_level as f32, land.scale),
        range: [-land.sea_depth - land.inlet_depth - 2.0, ceiling]
            .map(|own| sea_level + land.scale * own),
        gives_heights: true,
    })
}

fn survey(
    setup: &mut Setup,
    land: &terrane_recipe::Land,
    sea_level: f64,
    extent: Rect,
) -> Result<Ground> {
    let Inputs { recipe, rasters, runtime, .. } = setup.inputs;
    let mut bare = Setup { ground: setup.ground.heights_only(), ..*setup };
    heightmap::add(&mut bare)?;
    let pixel = pixel_size(rasters, Some(extent)).unwrap_or(1.0);
    let units = Units::of_survey(&extent, pixel, recipe.spacing, Sea::new(sea_level, 0.0));
    let range = bare.ground.height_bounds(&extent.grown(8 * units.cell), &mut Scratch::default());
    // A spline is smoother than the heightmap's own curve, but loses what is finer than its nodes.
    let gives_heights = pixel > 1.5 * units.cell as f64 && rasters.relief.is_empty();
    if !gives_heights {
        heightmap::add(setup)?;
    }
    // Ground that is taller than the recipe's peaks gets their climate, from foot to summit.
    let base = range[0].max(sea_level);
    let climate =
        Climate::new(setup, land, base as f32, ((range[1] - base) / land.peak_height).max(1.0));
    let survey =
        Survey::new(&bare.ground, &extent, &units, smallest(&water(recipe), &units), runtime);
    Ok(Ground { units, source: Source::Survey(survey, bare.ground), climate, range, gives_heights })
}

/// In square kilometres of the model: the catchment of the smallest river, and the smallest lake.
fn smallest(water: &Water, units: &Units) -> [f32; 2] {
    let [river, lake] = [water.rivers, water.rivers.and(water.lakes)]
        .map(|own| own.map_or(f32::MAX, |hectares| (hectares * HECTARE) as f32));
    // With under 16 of the network's cells, rivers would run side by side.
    let cell = 2.0 * units.cell_metres() / units.scale;
    [river.max(16.0 * cell * cell * 1e-6), lake]
}

/// A road that finds its own way looks at all the ground around it.
fn check_roads(recipe: &Recipe, units: &Units) -> Result<()> {
    let legs =
        recipe.roads.iter().filter(|road| road.route).flat_map(|road| road.points.windows(2));
    let lengths = legs.map(|ends| libm::hypot(ends[1][0] - ends[0][0], ends[1][1] - ends[0][1]));
    let limit = 0.5 * widest_view(units);
    if lengths.map(|length| length * length).sum::<f64>() > limit * limit {
        return Err(Error::limit(format!(
            "roads with `route` are past the limit of one leg of {:.0} km, or four of half that; give them more points",
            limit / 1000.0
        )));
    }
    Ok(())
}

/// On a heightmap they start where its pixels leave off, and are no deeper than the recipe's.
fn gully_settings(Inputs { recipe, rasters, extent, .. }: Inputs) -> Option<Erosion> {
    let mut erosion = recipe.erosion.clone().filter(|own| own.strength > 0.0)?;
    if let Some(pixel) = pixel_size(rasters, extent) {
        let size = (2.2 * pixel * recipe.spacing).min(2.0 * erosion.size).max(8.0 * recipe.spacing);
        erosion.strength *= (erosion.size / size).min(1.0);
        erosion.crags *= (size / erosion.size).min(1.0);
        erosion.octaves += u32::from(size > 1.4 * erosion.size);
        erosion.size = size;
    }
    Some(erosion)
}

/// Of a heightmap, in steps.
fn pixel_size(rasters: &Rasters, extent: Option<Rect>) -> Option<f64> {
    Some(extent?.cells()[1] as f64 / (rasters.info?.height.max(2) - 1) as f64)
}

fn add_gullies(setup: &mut Setup) -> Result<()> {
    gully_settings(setup.inputs).map_or(Ok(()), |settings| gullies::add_rounded(setup, &settings))
}

fn add_hollows(setup: &mut Setup) -> Result<()> {
    let size = gully_settings(setup.inputs).map_or(100.0, |erosion| erosion.size);
    setup.add([Hollows { scale: (0.12 * size) as f32 }])
}

fn add_water(setup: &mut Setup) -> Result<()> {
    let land: Arc<Land> = setup.ground.find().next().expect("it is the first stage");
    let plans = &land.plans;
    setup.add([Shores::new(setup, plans)])?;
    setup.add([Channels::new(setup, plans)])?;
    setup.add([Banks(plans.units)])?;
    setup.add([Pools::new(setup, plans)])
}
