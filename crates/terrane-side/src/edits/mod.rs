//! Applies edits, and turns what they cut loose into fragments and debris.

mod merge;

use std::collections::BTreeMap;

use terrane_base::Result;

use crate::flow::Flow;
use crate::fragments::Fragment;
use crate::ground::{Brush, Cells, Cuts, Ground};
use crate::types::{
    Anchoring, Edit, EditReport, FragmentId, Frame, Phase, Pixel, Placement, Rotation, Scorch,
    Settings, Shape, add, rubble_of, stale_id, subtract,
};

/// Past this, pieces that come loose from the map stay in place, as if held.
pub(crate) const MAX_FRAGMENTS: usize = 4096;

fn area(piece: &Cells) -> u64 {
    piece.iter().map(|(_, cells)| u64::from(cells.count())).sum()
}

/// One edit at work on the parts of a terrain.
pub(crate) struct Editor<'a> {
    pub settings: &'a Settings,
    pub frame: Frame,
    pub ground: &'a mut Ground,
    pub flow: &'a mut Flow,
    pub fragments: &'a mut BTreeMap<FragmentId, Fragment>,
    pub next_fragment: &'a mut u64,
    pub report: EditReport,
}

impl Editor<'_> {
    /// `edit` must be valid.
    pub fn apply(mut self, edit: &Edit) -> Result<EditReport> {
        match *edit {
            Edit::Carve { ref shape, scorch, hold } => {
                let brush = Brush::new(shape);
                let cuts = self.ground.carve(&brush, scorch, &mut self.report);
                self.follow_cuts(&cuts, &brush, hold);
            }
            Edit::Crumble { ref shape, hold } => {
                let brush = Brush::new(shape);
                let cuts = self.ground.crumble(&brush, &mut self.report);
                self.follow_cuts(&cuts, &brush, hold);
            }
            Edit::Fill { ref shape, material, colour } => {
                self.ground.fill(&Brush::new(shape), material, colour, &mut self.report);
            }
            Edit::Drain { ref shape } => self.ground.drain(&Brush::new(shape), &mut self.report),
            Edit::Throw { centre, radius, speed } => {
                self.report.moved = self.flow.throw(self.ground, centre, radius, speed);
            }
            Edit::Gust { ref shape, velocity } => {
                self.report.moved = self.flow.gust(self.ground, &Brush::new(shape), velocity);
            }
            Edit::Wind { speed } => self.flow.set_wind(speed),
            Edit::Step { count } => {
                self.report.moved = self.flow.run(self.ground, count, &mut self.report.removed);
            }
            Edit::Release => self.release(0..self.ground.tile_count()),
            Edit::CarveFragment { fragment, placement, ref shape, scorch } => {
                self.carve_fragment(fragment, placement, shape, scorch)?;
            }
            Edit::Merge { fragment, placement } => self.merge(fragment, placement)?,
            Edit::Discard { fragment } => {
                let fragment =
                    self.fragments.remove(&fragment).ok_or_else(|| stale_id(fragment))?;
                self.report.removed = fragment.ground.material_counts();
            }
        }
        self.commit();
        Ok(self.report)
    }

    fn commit(&mut self) {
        let changed = self.ground.commit();
        self.flow.wake_around(self.ground, &changed);
    }

    fn follow_cuts(&mut self, cuts: &Cuts, brush: &Brush, hold: bool) {
        self.commit();
        let least_area = self.settings.smallest_fragment.into();
        for piece in self.ground.cut_loose(cuts, self.settings.anchoring, least_area) {
            if hold { self.hold(&piece) } else { self.detach(&piece) }
        }
        if !hold {
            self.release(self.ground.tiles_within(brush.bounds(1.0)));
        }
    }

    fn hold(&mut self, piece: &Cells) {
        piece.iter().for_each(|(index, cells)| self.ground.open(*index).unsupported.add(cells));
    }

    fn release(&mut self, tiles: impl Iterator<Item = usize>) {
        self.ground.unsupported_pieces(tiles).iter().for_each(|piece| self.detach(piece));
    }

    fn is_debris(&self, piece: &Cells) -> bool {
        area(piece) < self.settings.smallest_fragment.into()
    }

    /// Takes a piece out of the map, as a fragment or as debris.
    fn detach(&mut self, piece: &Cells) {
        if self.is_debris(piece) {
            for (at, pixel) in self.ground.take_pixels(piece) {
                self.drop_pixel(at, pixel);
            }
        } else if self.fragments.len() >= MAX_FRAGMENTS {
            self.hold(piece);
        } else {
            let id = self.new_fragment_id();
            let (mut fragment, pixel) = Fragment::lift(id, self.ground, piece, self.settings);
            fragment.pose = self.frame.pose(Placement { pixel, turn: 0 });
            self.fragments.insert(id, fragment);
        }
    }

    fn new_fragment_id(&mut self) -> FragmentId {
        let id = FragmentId(*self.next_fragment);
        *self.next_fragment += 1;
        self.report.fragments.push(id);
        id
    }

    /// Lets a pixel that has been taken from its ground fall as a grain. A rigid one is debris.
    fn drop_pixel(&mut self, at: [i32; 2], pixel: Pixel) {
        let (materials, mut becomes) = (&self.settings.materials, Some(pixel.material));
        if materials[usize::from(pixel.material)].phase == Phase::Rigid {
            self.report.debris.push((at, pixel));
            becomes = rubble_of(materials, pixel.material).filter(|_| self.settings.keep_debris);
        }
        let is_on_map =
            (0..2).all(|axis| (-2..self.ground.size[axis] as i32 + 2).contains(&at[axis]));
        let becomes = becomes.filter(|_| is_on_map);
        if becomes != Some(pixel.material) {
            self.report.removed[usize::from(pixel.material)] += 1;
            becomes.inspect(|&rubble| self.report.added[usize::from(rubble)] += 1);
        }
        if let Some(material) = becomes {
            self.flow.launch(self.ground, at, Pixel { material, ..pixel }, [0.0; 2]);
        }
    }

    fn carve_fragment(
        &mut self,
        id: FragmentId,
        placement: Placement,
        shape: &Shape,
        scorch: Option<Scorch>,
    ) -> Result<()> {
        let mut fragment = self.fragments.remove(&id).ok_or_else(|| stale_id(id))?;
        let local = fragment.to_local(shape, placement);
        let cuts = fragment.ground.carve(&Brush::new(&local), scorch, &mut self.report);
        fragment.ground.commit();
        self.report.region = None;
        let least_area = self.settings.smallest_fragment.into();
        for piece in fragment.ground.cut_loose(&cuts, Anchoring::Largest, least_area) {
            if self.is_debris(&piece) {
                self.drop_pixels_of(&mut fragment, &piece, placement);
            } else if self.fragments.len() + 1 < MAX_FRAGMENTS {
                let child = self.new_fragment_id();
                let (mut split, at) =
                    Fragment::lift(child, &mut fragment.ground, &piece, self.settings);
                split.parent = Some(id);
                split.pose.position = fragment.to_world(fragment.frame.to_world(at.map(f64::from)));
                split.pose.angle = fragment.pose.angle;
                self.fragments.insert(child, split);
            }
        }
        let spilt_pixels = fragment.ground.spilt_pixels();
        self.drop_pixels_of(&mut fragment, &spilt_pixels, placement);
        fragment.ground.commit();
        if fragment.measure() {
            self.fragments.insert(id, fragment);
        }
        Ok(())
    }

    fn drop_pixels_of(&mut self, fragment: &mut Fragment, cells: &Cells, placement: Placement) {
        let (turn, origin) = (Rotation::new(placement.angle()), placement.pixel.map(f64::from));
        for (at, pixel) in fragment.ground.take_pixels(cells) {
            let offset = subtract(add(at.map(f64::from), [0.5; 2]), fragment.frame.origin);
            self.drop_pixel(add(turn.apply(offset), origin).map(|part| part.floor() as i32), pixel);
        }
    }
}
