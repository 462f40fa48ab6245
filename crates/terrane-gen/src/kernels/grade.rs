//! Heights along a line that keep to a grade. Any mean, least or greatest of two such lines keeps to
//! it too. `rises` are the most that each leg may rise or fall.

/// The highest line under `levels` that keeps to `rises`; with a `sign` of -1, the lowest over them.
pub(crate) fn envelope(mut levels: Vec<f32>, rises: &[f32], sign: f32) -> Vec<f32> {
    let onward = (0..rises.len()).map(|leg| (leg, leg + 1, rises[leg]));
    for (from, to, rise) in onward.clone().chain(onward.rev().map(|(a, b, rise)| (b, a, rise))) {
        levels[to] = sign * (sign * levels[to]).min(sign * levels[from] + rise);
    }
    levels
}

/// The ground, with cut and fill in balance wherever it is too steep.
pub(crate) fn cut_and_fill(ground: Vec<f32>, rises: &[f32]) -> Vec<f32> {
    let (cut, filled) = (envelope(ground.clone(), rises, 1.0), envelope(ground, rises, -1.0));
    cut.into_iter().zip(filled).map(|(cut, filled)| 0.5 * (cut + filled)).collect()
}
