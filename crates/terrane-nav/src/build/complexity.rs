//! Refuses outlines that are too tangled to triangulate. That takes about 200 bytes for each
//! crossing, and n shapes that overlap have n² of those.

use glam::IVec2;
use terrane_base::{Error, Result};

use super::triangulation::separates;
use crate::mesh::around;

/// In one tile.
pub(super) const MAX_EDGES: usize = 2_000_000;
pub(super) const MAX_CROSSINGS: usize = 2_000_000;

fn refusal(problem: &str) -> Error {
    Error::limit(format!(
        "what blocks one tile of the navmesh has {problem}; use fewer or smaller footprints and obstacles, or a narrower walker"
    ))
}

pub(super) fn too_many_crossings() -> Error {
    refusal(&format!("outlines that cross over {MAX_CROSSINGS} times"))
}

/// It takes what `Triangulation::of` does, and is far quicker to refuse.
pub(super) fn check<W>(corners: &[IVec2], rings: &[(usize, W)]) -> Result<()> {
    if corners.len() > MAX_EDGES {
        return Err(refusal(&format!("over {MAX_EDGES} edges")));
    }
    if corners.len() as u64 * corners.len() as u64 / 2 <= MAX_CROSSINGS as u64 {
        return Ok(());
    }
    let starts = std::iter::once(0).chain(rings.iter().map(|ring| ring.0));
    let sides = starts.zip(rings).flat_map(|(start, ring)| around(&corners[start..ring.0]));
    let mut edges = Vec::from_iter(sides.map(<[_; 2]>::from));
    // Edges that coincide become one.
    edges.iter_mut().for_each(|edge| edge.sort_unstable_by_key(IVec2::to_array));
    edges.sort_unstable_by_key(|edge| edge.map(|end| end.to_array()));
    edges.dedup();
    if crossings(&edges, MAX_CROSSINGS) > MAX_CROSSINGS {
        return Err(too_many_crossings());
    }
    Ok(())
}

/// Counts the pairs that cross inside both, and stops soon after `most`. Each edge must run
/// eastwards, and they must be sorted by their west ends. It sweeps one band of rows at a time.
fn crossings(edges: &[[IVec2; 2]], most: usize) -> usize {
    let rows = |[from, to]: [IVec2; 2]| [from.y.min(to.y), from.y.max(to.y)];
    let first = edges.iter().map(|&edge| rows(edge)[0]).min().unwrap_or(0);
    let last = edges.iter().map(|&edge| rows(edge)[1]).max().unwrap_or(0);
    let height = (last - first) / (edges.len().isqrt() as i32 / 16 + 1) + 1;
    let (mut count, mut band) = (0, Vec::new());
    for top in (first..=last).step_by(height as usize) {
        band.clear();
        let all = edges.iter().map(|&edge| (edge, rows(edge)));
        band.extend(all.filter(|&(_, [north, south])| north < top + height && south >= top));
        for (at, &([a, b], [north, south])) in band.iter().enumerate() {
            let later = band[at + 1..].iter().take_while(|([west, _], _)| west.x < b.x);
            for &([c, d], other) in later {
                // A pair counts in the band where their shared rows begin.
                let shared = north.max(other[0]);
                let is_near = shared >= top && shared <= south.min(other[1]);
                count +=
                    usize::from(is_near && separates([a, b], [c, d]) && separates([c, d], [a, b]));
            }
            if count > most {
                return count;
            }
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use super::*;
    use terrane_base::noise::hash::Seed;

    #[test]
    fn the_sweep_counts_what_a_test_of_every_pair_does() {
        for length in [3.0, 40.0, 300.0] {
            let point =
                |seed: Seed, side: f64| IVec2::from(seed.unit_pair().map(|c| (c * side) as i32));
            let mut edges = Vec::from_iter((0..1500).map(|number| {
                let from = point(Seed(1).with(number), 300.0);
                let mut edge =
                    [from, from + point(Seed(2).with(number), 2.0 * length) - length as i32];
                edge.sort_unstable_by_key(IVec2::to_array);
                edge
            }));
            edges.sort_unstable_by_key(|edge| edge[0].x);
            let pairs = (0..edges.len()).flat_map(|late| (0..late).map(move |early| (early, late)));
            let right = pairs
                .filter(|&(a, b)| separates(edges[a], edges[b]) && separates(edges[b], edges[a]));
            assert_eq!(crossings(&edges, usize::MAX), right.count());
        }
    }
}
