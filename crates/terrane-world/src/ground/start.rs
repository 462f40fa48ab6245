//! A good place to begin.

use terrane_base::Result;
use terrane_base::grid::{Area, MAX_COORDINATE};

use super::{Patch, Sampler};

/// Samples from the middle of a search to its edge.
const SAMPLES: usize = 32;
/// The y of the normal of the steepest ground that will do: 17°.
const GENTLE: f32 = 0.956;
/// The ledges that are tried, before the widest search.
const LEDGES: usize = 60;

/// See `World::start`. Generator 1 tries no ledges, so its worlds keep their starts.
pub(crate) fn find_start(ground: &Sampler, tries_ledges: bool) -> Result<[f64; 2]> {
    let middle = ground.bounds().map_or([0.0; 2], |bounds| bounds.centre());
    for metres in [8.0, 64.0, 512.0] {
        if let Some(point) = search(ground, middle, metres, SAMPLES)? {
            return Ok(point);
        }
        if metres == 64.0 && tries_ledges {
            for ledge in ledges(ground, middle)?.into_iter().take(LEDGES) {
                if let Some(point) = search(ground, ledge, 6.0, 8)? {
                    return Ok(point);
                }
            }
        }
    }
    Ok(middle)
}

/// About `metres` apart, with `samples` from the middle to each edge.
fn sample(ground: &Sampler, middle: [f64; 2], metres: f64, samples: usize) -> Result<Patch> {
    let step = metres.max(ground.spacing());
    let area = Area::around(middle, step * samples as f64);
    ground.patch(area.overlap(&Area::around([0.0; 2], MAX_COORDINATE)).unwrap_or(area), step)
}

fn is_good(patch: &Patch, at: usize) -> bool {
    patch.normals[at][1] >= GENTLE && patch.water_depths.get(at).is_none_or(|&depth| depth == 0.0)
}

fn position(patch: &Patch, place: [usize; 2]) -> [f64; 2] {
    [0, 1].map(|i| patch.area.min[i] + place[i] as f64 * patch.step)
}

/// The nearest sample that is good, as are all around it.
fn search(
    ground: &Sampler,
    middle: [f64; 2],
    metres: f64,
    samples: usize,
) -> Result<Option<[f64; 2]>> {
    let patch = sample(ground, middle, metres, samples)?;
    let [width, height] = patch.size;
    let inner = (1..height - 1).flat_map(|row| (1..width - 1).map(move |column| [column, row]));
    let roomy = inner.filter(|[column, row]| {
        (row - 1..=row + 1).all(|row| {
            (column - 1..=column + 1).all(|column| is_good(&patch, row * width + column))
        })
    });
    let mut points = Vec::from_iter(roomy.map(|place| position(&patch, place)));
    let distance = |point: &[f64; 2]| Area::around(middle, 0.0).distance_squared(*point);
    points.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
    for point in points {
        let is_good = ground.cell(point)?.is_some_and(|cell| {
            cell.normal(ground.spacing())[1] >= GENTLE.into() && cell.water_depth() == 0.0
        });
        let steps = point.map(|c| c / ground.spacing());
        // A building may stand anywhere on a site.
        if is_good && !ground.field.rasters.is_no_go(steps) && !ground.field.is_in_site(steps) {
            return Ok(Some(point));
        }
    }
    Ok(None)
}

/// Places in steep country that may have a little level ground. The near and low come first.
fn ledges(ground: &Sampler, middle: [f64; 2]) -> Result<Vec<[f64; 2]>> {
    let patch = sample(ground, middle, 48.0, 4 * SAMPLES)?;
    let good = (0..patch.heights.len()).filter(|&at| is_good(&patch, at));
    let mut all = Vec::from_iter(good.map(|at| {
        let point = position(&patch, [at % patch.size[0], at / patch.size[0]]);
        let distance = Area::around(middle, 0.0).distance_squared(point).sqrt();
        (distance + 10.0 * f64::from(patch.heights[at]), point)
    }));
    all.sort_by(|a, b| a.0.total_cmp(&b.0));
    Ok(all.into_iter().map(|(_, point)| point).collect())
}
