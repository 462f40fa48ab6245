//! Pieces that have come loose.

mod cut;
mod enclosed;
pub(crate) mod rest;
pub(crate) mod shears;

use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;

use terrane_base::grid::bits::{BIT_SIDE, runs};

use crate::ground::{Cells, Ground, Tile};
use crate::output::{Mesh, Outline};
use crate::types::{
    FragmentId, Frame, Pixel, Placement, Pose, Region, Rotation, Settings, Shape, add, dot,
};

/// How a fragment resists being moved, from its pixels and their materials' densities.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Mass {
    /// Density times area, in square world units.
    pub mass: f64,
    /// The centre of mass, from the fragment's origin.
    pub centre: [f64; 2],
    /// The moment of inertia about that centre.
    pub inertia: f64,
}

/// A rigid piece that is no longer part of the map, with any sand and water sealed inside it.
///
/// Its geometry is in world units about its own origin, which stays put when it is carved.
#[derive(Clone)]
pub struct Fragment {
    pub(crate) id: FragmentId,
    pub(crate) parent: Option<FragmentId>,
    pub(crate) pose: Pose,
    pub(crate) ground: Ground,
    /// Its origin is a pixel corner of `ground`.
    pub(crate) frame: Frame,
    /// Of its pixels in `ground`.
    pub(crate) bounds: Region,
    /// With lengths in pixels of `ground`.
    pub(crate) pixel_mass: Mass,
}

impl Fragment {
    /// `None` if the ground is empty.
    pub(crate) fn new(id: FragmentId, ground: Ground, frame: Frame) -> Option<Self> {
        let mut fragment = Self::unmeasured(id, ground, frame);
        fragment.measure().then_some(fragment)
    }

    fn unmeasured(id: FragmentId, ground: Ground, frame: Frame) -> Self {
        let (pose, bounds, pixel_mass) = Default::default();
        Self { id, parent: None, pose, ground, frame, bounds, pixel_mass }
    }

    /// Moves a piece, with the powder and liquid that it encloses, out of `source`.
    /// Also returns the corner of `source` that is its origin.
    pub(crate) fn lift(
        id: FragmentId,
        source: &mut Ground,
        piece: &Cells,
        settings: &Settings,
    ) -> (Self, [i32; 2]) {
        let (extent, piece) = (source.extent(piece), &source.with_enclosed(piece));
        let corner = extent.min.map(|part| part as i32);
        let mut ground = Ground::new(extent.size, source.materials.clone());
        for (index, cells) in piece {
            let origin = source.origin(*index);
            let place = [0, 1].map(|axis| (origin[axis] - corner[axis]) / BIT_SIDE as i32);
            let tile = source.open(*index);
            let mut copy = Tile { colours: tile.colours.clone(), ..Tile::default() };
            for (material, bits) in &tile.by_material {
                copy.add(&(bits.get() & cells), *material, &ground.materials);
            }
            tile.remove(cells);
            if let Some(target) = ground.index(place) {
                ground.install(target, copy.finished());
            }
        }
        let frame = Frame { origin: [0.0; 2], pixels_per_unit: settings.pixels_per_unit };
        let mut fragment = Self::unmeasured(id, ground, frame);
        fragment.measure();
        fragment.frame.origin = fragment.pixel_mass.centre.map(f64::round);
        let origin = [0, 1].map(|axis| corner[axis] + fragment.frame.origin[axis] as i32);
        (fragment, origin)
    }

    /// Updates the bounds and the mass. Returns whether any pixel is left.
    pub(crate) fn measure(&mut self) -> bool {
        let ground = &self.ground;
        let boxes =
            ground.tiles().filter_map(|(index, tile)| ground.bounds(index, tile.rigid.get()));
        let Some(bounds) = boxes.reduce(Region::union) else { return false };
        let (mut mass, mut moment, mut inertia) = (0.0, [0.0; 2], 0.0);
        for (index, tile) in ground.tiles() {
            let origin = ground.origin(index).map(f64::from);
            for (material, bits) in &tile.by_material {
                let density = ground.materials[usize::from(*material)].density;
                let rows = bits.get().0.iter().enumerate();
                for (y, run) in rows.flat_map(|(y, &row)| runs(row).map(move |run| (y, run))) {
                    let length = run.len() as f64;
                    let middle = add(origin, [run.start as f64 + length / 2.0, y as f64 + 0.5]);
                    let weight = density * length;
                    mass += weight;
                    moment = add(moment, middle.map(|part| part * weight));
                    inertia += weight * (dot(middle, middle) + (length * length + 1.0) / 12.0);
                }
            }
        }
        let centre = moment.map(|part| part / mass);
        self.bounds = bounds;
        self.pixel_mass = Mass { mass, centre, inertia: inertia - mass * dot(centre, centre) };
        true
    }

    /// Its pixels, counted from its origin.
    pub(crate) fn pixels(&self) -> impl Iterator<Item = ([i32; 2], Pixel)> + '_ {
        let [left, top] = self.frame.origin.map(|part| part as i32);
        self.ground.tiles().flat_map(move |(index, tile)| {
            let [first_x, first_y] = self.ground.origin(index);
            tile.by_material.iter().flat_map(move |&(material, ref bits)| {
                bits.get().cells().map(move |[x, y]| {
                    let at = [first_x + x as i32 - left, first_y + y as i32 - top];
                    (at, Pixel { material, colour: tile.colours.get([x, y]) })
                })
            })
        })
    }

    /// A shape of the map, in the pixels of `ground`.
    pub(crate) fn to_local(&self, shape: &Shape, placement: Placement) -> Shape {
        let [from, to] = [placement.pixel.map(f64::from), self.frame.origin];
        shape.moved(add(from, [-0.5; 2]), -placement.angle(), add(to, [-0.5; 2]))
    }

    /// Its id.
    pub fn id(&self) -> FragmentId {
        self.id
    }

    /// The fragment that it broke from, whose motion it should take on.
    pub fn parent(&self) -> Option<FragmentId> {
        self.parent
    }

    /// Where it came loose, or was last [moved](crate::Terrain::move_fragment) to.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Where a point of its own geometry is at its present pose.
    pub fn to_world(&self, point: [f64; 2]) -> [f64; 2] {
        // `Rotation` has y down.
        add(Rotation::new(-self.pose.angle).apply(point), self.pose.position)
    }

    /// Its pixels for each material, by its number.
    pub fn material_counts(&self) -> Vec<u64> {
        self.ground.material_counts()
    }

    /// Its mass, centre of mass and inertia.
    pub fn mass(&self) -> Mass {
        let Mass { mass, centre, inertia } = self.pixel_mass;
        let area = self.frame.pixels_per_unit * self.frame.pixels_per_unit;
        Mass {
            mass: mass / area,
            centre: self.frame.to_world(centre),
            inertia: inertia / area / area,
        }
    }

    /// Replaces `out` with its texture, row by row, and returns the width and height.
    pub fn draw(&self, out: &mut Vec<[u8; 4]>) -> [u32; 2] {
        self.ground.draw(self.bounds, Tile::occupied_row, out);
        self.bounds.size
    }

    /// Replaces `out` with triangles that cover exactly its pixels. The UVs span its texture.
    pub fn mesh(&self, out: &mut Mesh) {
        out.clear();
        for (index, tile) in self.ground.tiles() {
            out.cover(tile.occupied(), self.ground.origin(index), self.frame, self.bounds);
        }
    }

    /// Replaces `out` with its closed outlines, within `tolerance` pixels of exact.
    pub fn outline(&self, tolerance: f64, out: &mut Outline) {
        out.set(&self.ground.loops(tolerance), [0; 2], self.frame);
    }

    /// Convex polygons that together fill its [outline](Fragment::outline) exactly and do not
    /// overlap. Each runs anticlockwise, with at most 8 points, as Box2D requires.
    pub fn convex_parts(&self, tolerance: f64) -> Vec<Vec<[f32; 2]>> {
        // With y up, outer loops run anticlockwise, as the triangulator wants.
        let contour =
            |ring: &[[i32; 2]]| ring[1..].iter().map(|&[x, y]| IntPoint::new(x, -y)).collect();
        let contours: Vec<Vec<IntPoint<i32>>> =
            self.ground.loops(tolerance).iter().map(contour).collect();
        let parts = contours
            .triangulate()
            .into_delaunay()
            .to_convex_polygons_with_max_vertices(8, Default::default());
        let vertex = |point: &IntPoint<i32>| self.frame.vertex([point.x, -point.y]);
        parts.iter().map(|part| part.iter().map(vertex).collect()).collect()
    }
}

impl std::fmt::Debug for Fragment {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Fragment")
            .field("id", &self.id)
            .field("pose", &self.pose)
            .finish_non_exhaustive()
    }
}
