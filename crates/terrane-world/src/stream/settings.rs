//! What a game can tune in a stream.

use terrane_base::grid::Area;

/// Settings of a [`Stream`](super::Stream). The defaults suit most games.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StreamSettings {
    /// In metres, finest first: level `i` is shown where an observer is nearer than entry `i` to
    /// the bounds of a chunk of level `i + 1`. The list's length is the coarsest level.
    ///
    /// By default each is 1.5 times the side of that coarser chunk (192, 384, 768… at a spacing of
    /// 1 m), with enough levels for the view range.
    pub lod_distances: Option<Vec<f64>>,
    /// Multiplies every distance. Twice the detail shows up to four times the triangles.
    pub detail: f64,
    /// Chooses levels by how wrong they would look, in place of distance alone: a chunk splits where its
    /// heights may be off by more than about this many pixels. Level ground then gets far fewer
    /// triangles, and ridges more. A chunk always splits within a sixth of its level's distance,
    /// and its error never splits it beyond twice that distance.
    pub screen_error: Option<f64>,
    /// For `screen_error`: half the rows of the picture, over the tangent of half its vertical field of
    /// view. The default, 935, is 1080 rows at 60°.
    pub focal_length: f64,
    /// Ground is loaded within this many metres of an observer, as seen from above. By default
    /// 8192 spacings in an endless world, and all of a bounded world or of `area`.
    pub view_range: Option<f64>,
    /// Shows only this part of the world, widened to whole samples.
    pub area: Option<Area>,
    /// Memory for meshes that are no longer shown, so that turning back builds nothing.
    pub cache_bytes: usize,
    /// Whether to send [`Change::Morph`](super::Change::Morph). If not, all factors are zero.
    pub morph: bool,
    /// A body has colliders within this share of the finest level's distance.
    pub collision_reach: f64,
    /// And along its velocity, as far as it goes in this many seconds.
    pub look_ahead: f64,
    /// Multiplies the draw distance of every kind of prop. With 0, no props are streamed.
    pub prop_detail: f64,
    /// Memory for the props that are shown. Past it, the farthest are left out.
    pub prop_bytes: usize,
    /// Sites and bridges are sent as changes within this many metres of a camera or a body, at most
    /// 16,000. With 0, which is the default, none are.
    pub site_range: f64,
    /// The same for the structures that edits have placed, up to 4000. Colliders have them in any case.
    pub structure_range: f64,
    /// Whether the host takes tunnels, arches and caves: as [`Change::AddVolume`](super::Change::AddVolume),
    /// and in its colliders. If not, which is the default, it gets the uncut top of the ground.
    pub volumes: bool,
    /// Whether the host takes [`Change::UpdateWater`](super::Change::UpdateWater). If not, which is the default,
    /// a chunk whose water has moved is replaced.
    pub water_updates: bool,
    /// Keeps volumes out of colliders, for a host that draws them but whose physics knows only heightfields.
    #[doc(hidden)]
    pub uncut_colliders: bool,
}

impl Default for StreamSettings {
    fn default() -> Self {
        Self {
            lod_distances: None,
            detail: 1.0,
            screen_error: None,
            focal_length: 935.0,
            view_range: None,
            area: None,
            cache_bytes: 16 << 20,
            morph: true,
            collision_reach: 0.15,
            look_ahead: 1.0,
            prop_detail: 1.0,
            prop_bytes: 32 << 20,
            site_range: 0.0,
            structure_range: 0.0,
            volumes: false,
            water_updates: false,
            uncut_colliders: false,
        }
    }
}
