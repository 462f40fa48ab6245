//! The materials that were painted on 32 × 32 samples.

use super::super::ground::SAMPLES;

/// In a tile of the finest level. A world has at most 64, but a tile may outlive its recipe.
pub(super) const MAX_MATERIALS: usize = 255;
pub(super) const PLANE_BYTES: usize = 4 + SAMPLES;

/// The weights of each material, by the `kind_tag` of its name, in rising order. They are row by row, and at
/// each sample add up to at most 255. The recipe's own materials have the rest.
#[derive(Clone, Default, PartialEq)]
pub struct CoverTile(pub(super) Vec<(u32, [u8; SAMPLES])>);

impl CoverTile {
    /// A new one is all zeros.
    pub(super) fn plane_mut(&mut self, tag: u32) -> &mut [u8; SAMPLES] {
        let at = self.0.binary_search_by_key(&tag, |own| own.0).unwrap_or_else(|at| {
            self.0.insert(at, (tag, [0; SAMPLES]));
            at
        });
        &mut self.0[at].1
    }

    /// Those that have weight at a sample.
    pub(super) fn weights(&self, at: usize) -> impl Iterator<Item = (u32, u8)> {
        self.0.iter().map(move |(tag, plane)| (*tag, plane[at])).filter(|own| own.1 > 0)
    }

    /// Moves a sample a `share` of the way to one material, or with `None` to the recipe's.
    pub(super) fn paint(&mut self, at: usize, tag: Option<u32>, share: f64) {
        let (mut total, mut others) = (0.0, 0.0);
        for (own, plane) in &mut self.0 {
            total += f64::from(plane[at]);
            if Some(*own) != tag {
                // Rounding down lets the lightest touch wear it away in the end.
                plane[at] = (f64::from(plane[at]) * (1.0 - share)) as u8;
                others += f64::from(plane[at]);
            }
        }
        if let Some(tag) = tag {
            self.plane_mut(tag)[at] = (total + (255.0 - total) * share - others + 0.5) as u8;
        }
    }

    /// Without the materials that have no weight, so that equal tiles have equal bytes. `None` if it is blank.
    pub(super) fn trimmed(mut self) -> Option<Self> {
        self.0.retain(|(_, plane)| *plane != [0; SAMPLES]);
        self.0.shrink_to_fit();
        (!self.0.is_empty()).then_some(self)
    }

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.0.len() * PLANE_BYTES);
        for (tag, plane) in &self.0 {
            bytes.extend(tag.to_le_bytes());
            bytes.extend(plane);
        }
        bytes
    }

    /// `None` if `encode` could not have written the bytes for a trimmed tile.
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        let (planes @ [_, ..], []) = bytes.as_chunks::<PLANE_BYTES>() else { return None };
        let read = |bytes: &[u8; PLANE_BYTES]| {
            Some((u32::from_le_bytes(*bytes.first_chunk()?), *bytes.last_chunk()?))
        };
        let tile = Self(planes.iter().map(read).collect::<Option<_>>()?);
        let total = |at: usize| tile.0.iter().map(|own| u64::from(own.1[at])).sum::<u64>();
        let is_sound = tile.0.is_sorted_by(|a, b| a.0 < b.0)
            && tile.0.iter().all(|(_, plane)| *plane != [0; SAMPLES])
            && (0..SAMPLES).all(|at| total(at) <= 255);
        is_sound.then_some(tile)
    }
}
