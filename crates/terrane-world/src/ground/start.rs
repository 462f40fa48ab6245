//! A good place to begin.

use terrane_base::Result;
use terrane_base::grid::{Area, MAX_COORDINATE};

use super::Sampler;

/// Samples from the middle of a search to its edge.
const SAMPLES: usize = 32;
/// The y of the normal of the steepest ground that will do: 17°.
const GENTLE: f32 = 0.956;

/// See `World::start`.
pub(crate) fn find_start(ground: &Sampler) -> Result<[f64; 2]> {
    let middle = ground.bounds().map_or([0.0; 2], |bounds| bounds.centre());
    for metres in [8.0_f64, 64.0, 512.0] {
        let step = metres.max(ground.spacing());
        let area = Area::around(middle, step * SAMPLES as f64);
        let area = area.overlap(&Area::around([0.0; 2], MAX_COORDINATE)).unwrap_or(area);
        let patch = ground.patch(area, step)?;
        let [width, height] = patch.size;
        let is_good = |at: usize| {
            patch.normals[at][1] >= GENTLE
                && patch.water_depths.get(at).is_none_or(|&depth| depth == 0.0)
        };
        let inner = (1..height - 1).flat_map(|row| (1..width - 1).map(move |column| [column, row]));
        let roomy = inner.filter(|[column, row]| {
            (row - 1..=row + 1)
                .all(|row| (column - 1..=column + 1).all(|column| is_good(row * width + column)))
        });
        let mut points: Vec<[f64; 2]> = roomy
            .map(|place| [0, 1].map(|i| patch.area.min[i] + place[i] as f64 * patch.step))
            .collect();
        let distance = |point: &[f64; 2]| Area::around(middle, 0.0).distance_squared(*point);
        points.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        for point in points {
            let is_good = ground.cell(point)?.is_some_and(|cell| {
                cell.normal(ground.spacing())[1] >= GENTLE.into() && cell.water_depth() == 0.0
            });
            if is_good && !ground.field.rasters.is_no_go(point.map(|c| c / ground.spacing())) {
                return Ok(point);
            }
        }
    }
    Ok(middle)
}
