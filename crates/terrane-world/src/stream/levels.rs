//! Stream settings, checked and resolved for one world.

use terrane_base::grid::{Area, Rect, TileKey};
use terrane_base::{Error, Result};

use super::StreamSettings;
use super::observer::Observers;
use super::tree::Node;
use crate::ground::MAX_LOD;
use crate::mesh::{Block, ChunkMesh};
use crate::world::World;

/// A chunk merges, and a root unloads, this much further out than it split or loaded.
pub(super) const HYSTERESIS: f64 = 1.05;
/// In sides of the chunk that splits. Above √2, so that the distances alone balance the tree.
const DEFAULT_DISTANCE: f64 = 1.5;
/// By screen error, a chunk splits between these multiples of its level's distance.
const STRETCH: [f64; 2] = [1.0 / 6.0, 2.0];
/// In spacings.
const DEFAULT_VIEW_RANGE: f64 = 8192.0;
/// In spacings: about 4000 colliders around a body.
const MAX_COLLISION_REACH: f64 = 2048.0;
/// Around one observer: over 1 GB of meshes.
const MAX_CHUNKS: f64 = 16_384.0;

pub(super) struct Levels {
    /// The samples that can be shown.
    pub extent: Rect,
    pub spacing: f64,
    /// In metres; may be infinite if the extent is not.
    pub view_range: f64,
    /// Of a body, in metres.
    pub collision_reach: f64,
    /// Entry `i` is where level `i + 1` splits.
    distances: Vec<f64>,
    /// The distance at which one metre spans the screen error, if there is one.
    metre_seen_from: Option<f64>,
}

impl Levels {
    pub fn new(world: &World, settings: &StreamSettings) -> Result<Self> {
        check(settings)?;
        let spacing = world.spacing();
        let extent = settings.area.as_ref().map_or(Ok(world.extent()), |area| world.cover(area))?;
        let usual_range =
            if extent == Rect::ENDLESS { DEFAULT_VIEW_RANGE * spacing } else { f64::INFINITY };
        let view_range = settings.view_range.unwrap_or(usual_range);
        let longest = extent.cells()[0].max(extent.cells()[1]) as f64;
        let level_spanning = |cells: f64| {
            (0..MAX_LOD).find(|&level| TileKey::span_at(level) as f64 >= cells).unwrap_or(MAX_LOD)
        };
        let mut distances = settings.lod_distances.clone().unwrap_or_else(|| {
            let top = level_spanning(view_range / spacing / 2.0);
            (1..=top)
                .map(|level| DEFAULT_DISTANCE * TileKey::span_at(level) as f64 * spacing)
                .collect()
        });
        let finest = distances
            .first()
            .copied()
            .unwrap_or(DEFAULT_DISTANCE * TileKey::span_at(1) as f64 * spacing);
        let collision_reach = finest * settings.detail * settings.collision_reach;
        distances.truncate(level_spanning(longest).into());
        distances.iter_mut().for_each(|distance| *distance *= settings.detail);
        let levels = Self {
            extent,
            spacing,
            view_range,
            collision_reach: collision_reach.min(MAX_COLLISION_REACH * spacing),
            distances,
            metre_seen_from: settings.screen_error.map(|pixels| settings.focal_length / pixels),
        };
        // Whole roots are built, so the ground reaches past the view range.
        let reach = view_range + 0.5 * levels.side(levels.top());
        let sides = extent.cells().map(|cells| (cells as f64 * spacing).min(2.0 * reach));
        world.field().check_view(&Area::new([0.0; 2], sides))?;
        let chunks = levels.most_chunks();
        if chunks > MAX_CHUNKS {
            return Err(Error::limit(format!(
                "these settings need up to {chunks:.0} chunks around an observer, past the limit of \
                 {MAX_CHUNKS}; lower the detail, the distances or the view range, or add levels"
            )));
        }
        Ok(levels)
    }

    /// An upper estimate, for one observer.
    fn most_chunks(&self) -> f64 {
        let within = |reach: f64, level: u8| {
            let span = TileKey::span_at(level) as f64;
            let across = |cells: i64| (2.0 * reach / self.spacing).min(cells as f64) / span + 1.0;
            self.extent.cells().map(across).iter().product::<f64>()
        };
        let roots = self.view_range + self.side(self.top());
        let stretch = self.metre_seen_from.map_or(1.0, |_| STRETCH[1]);
        let children = (1..=self.top())
            .map(|level| 4.0 * within((stretch * self.split_distance(level)).min(roots), level));
        within(self.view_range, self.top()) + children.sum::<f64>()
    }

    /// The level of the roots.
    pub fn top(&self) -> u8 {
        self.distances.len() as u8
    }

    /// A chunk of `level` splits when an observer is nearer than this.
    pub fn split_distance(&self, level: u8) -> f64 {
        level.checked_sub(1).map_or(0.0, |finer| self.distances[usize::from(finer)])
    }

    pub fn blocks_of(&self, mesh: &ChunkMesh) -> Box<[Block]> {
        self.metre_seen_from.map(|_| mesh.blocks()).unwrap_or_default()
    }

    /// A node's `distance` and its `lod_distance`. The second reaches its level's distance just as its
    /// error comes to show, so that hysteresis and morphing work alike for both rules.
    pub fn distances(&self, node: &Node, observers: &Observers) -> [f64; 2] {
        let distance = observers.distance(&node.bounds.0, node.bounds.1);
        let Some(seen_from) = self.metre_seen_from else { return [distance; 2] };
        let level = node.mesh.level();
        let usual = match (level, self.top()) {
            (0, 1..) => 0.5 * self.split_distance(1),
            _ => self.split_distance(level),
        };
        let each = node.blocks.iter().map(|block| {
            let stretch = (f64::from(block.error) * seen_from / usual.max(1e-9))
                .clamp(STRETCH[0], STRETCH[1]);
            observers.distance(&block.area, block.heights) / stretch
        });
        [distance, each.fold(f64::INFINITY, f64::min)]
    }

    /// Of a chunk, in metres.
    pub fn side(&self, level: u8) -> f64 {
        TileKey::span_at(level) as f64 * self.spacing
    }

    pub fn has_ground(&self, key: TileKey) -> bool {
        key.rect().overlap(&self.extent).is_some()
    }

    /// The samples that can be shown within `reach` metres of `point` along each axis, if any.
    pub fn view_around(&self, point: [f64; 2], reach: f64) -> Option<Rect> {
        let square = Area::around(point, reach.min(4.0 * terrane_base::grid::MAX_COORDINATE));
        Rect::covering(&square, self.spacing).overlap(&self.extent)
    }

    /// The roots within the view range of `point`, each with its distance.
    pub fn roots_around(&self, point: [f64; 2]) -> impl Iterator<Item = (TileKey, f64)> + '_ {
        let rect = self.view_around(point, self.view_range);
        let roots = rect.into_iter().flat_map(|rect| TileKey::covering(&rect, self.top()));
        let measured = roots.map(move |key| (key, self.area(key).distance_squared(point).sqrt()));
        measured.filter(|&(_, distance)| distance <= self.view_range)
    }

    /// The ground of a chunk.
    pub fn area(&self, key: TileKey) -> Area {
        key.rect().overlap(&self.extent).unwrap_or(key.rect()).area(self.spacing)
    }
}

fn check(settings: &StreamSettings) -> Result<()> {
    let distances =
        settings.lod_distances.iter().flatten().map(|&distance| ("LOD distance", distance));
    let others = [
        ("detail", settings.detail),
        ("collision reach", settings.collision_reach),
        ("look-ahead", settings.look_ahead),
        ("prop detail", settings.prop_detail),
        ("view range", settings.view_range.unwrap_or(0.0)),
    ];
    for (name, value) in distances.chain(others) {
        if !(value.is_finite() && value >= 0.0) {
            return Err(Error::argument(format!(
                "the {name} is {value}; use a finite number, 0 or more"
            )));
        }
    }
    for (name, value) in
        [("screen error", settings.screen_error), ("focal length", Some(settings.focal_length))]
    {
        if let Some(value) = value.filter(|value| !(value.is_finite() && *value > 0.0)) {
            return Err(Error::argument(format!(
                "the {name} is {value}; use a number of pixels above 0"
            )));
        }
    }
    Ok(())
}
