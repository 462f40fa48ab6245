//! Applies edits, and turns what they cut loose into fragments and debris.

use std::borrow::Borrow;

use terrane_base::Result;

use crate::brush::Brush;
use crate::carve::Cuts;
use crate::frame::{Rotation, add, subtract};
use crate::ground::Ground;
use crate::material::rubble_of;
use crate::pieces::Cells;
use crate::terrain::stale;
use crate::{
    Anchoring, Edit, EditReport, Fragment, FragmentId, Phase, Pixel, Placement, Scorch, Shape,
    Terrain,
};

/// Past this, pieces that come loose from the map stay in place, as if held.
pub(super) const MAX_FRAGMENTS: usize = 4096;

fn area(piece: &Cells) -> u64 {
    piece.iter().map(|(_, cells)| u64::from(cells.count())).sum()
}

impl Terrain {
    /// Applies an edit. One that is refused changes nothing.
    pub fn apply(&mut self, edit: impl Borrow<Edit>) -> Result<EditReport> {
        self.perform(edit.borrow())
    }

    fn perform(&mut self, edit: &Edit) -> Result<EditReport> {
        edit.check(self.settings.materials.len())?;
        let mut whole = EditReport::new(self.settings.materials.len());
        let report = &mut whole;
        match *edit {
            Edit::Carve { ref shape, scorch, hold } => {
                let brush = Brush::new(shape);
                let cuts = self.ground.carve(&brush, scorch, report);
                self.follow_cuts(&cuts, &brush, hold, report);
            }
            Edit::Crumble { ref shape, hold } => {
                let brush = Brush::new(shape);
                let cuts = self.ground.crumble(&brush, report);
                self.follow_cuts(&cuts, &brush, hold, report);
            }
            Edit::Fill { ref shape, material, colour } => {
                self.ground.fill(&Brush::new(shape), material, colour, report);
            }
            Edit::Drain { ref shape } => self.ground.drain(&Brush::new(shape), report),
            Edit::Throw { centre, radius, speed } => {
                report.moved = self.flow.throw(&mut self.ground, centre, radius, speed);
            }
            Edit::Gust { ref shape, velocity } => {
                report.moved = self.flow.gust(&mut self.ground, &Brush::new(shape), velocity);
            }
            Edit::Wind { speed } => self.flow.set_wind(speed),
            Edit::Step { count } => report.moved = self.flow.run(&mut self.ground, count),
            Edit::Release => self.release(0..self.ground.tile_count(), report),
            Edit::CarveFragment { fragment, placement, ref shape, scorch } => {
                self.carve_fragment(fragment, placement, shape, scorch, report)?;
            }
            Edit::Merge { fragment, placement } => self.merge(fragment, placement, report)?,
            Edit::Discard { fragment } => {
                let fragment = self.fragments.remove(&fragment).ok_or_else(|| stale(fragment))?;
                report.removed = fragment.ground.material_counts();
            }
        }
        self.commit();
        Ok(whole)
    }

    /// An [`Edit::CarveFragment`] for each fragment that `shape` may reach at its present pose.
    ///
    /// Poses differ between machines, so the one that is in charge makes these and sends them.
    pub fn fragment_cuts(&self, shape: &Shape, scorch: Option<Scorch>) -> Result<Vec<Edit>> {
        shape.check()?;
        let margin = scorch.map_or(0.0, |scorch| scorch.width.into());
        let cut = |fragment: &Fragment| {
            let placement = self.placement(fragment.pose);
            let local = fragment.localise(shape, placement);
            let (brush, ground) = (Brush::new(&local), &fragment.ground);
            let reaches =
                |index| margin > 0.0 || ground.under(&brush, index, |t| t.solid()).is_some();
            ground.tiles_within(brush.bounds(margin)).any(reaches).then(|| Edit::CarveFragment {
                fragment: fragment.id,
                placement,
                shape: shape.clone(),
                scorch,
            })
        };
        Ok(self.fragments().filter_map(cut).collect())
    }

    pub(super) fn commit(&mut self) {
        let changed = self.ground.commit();
        self.flow.wake_around(&self.ground, &changed);
    }

    fn follow_cuts(&mut self, cuts: &Cuts, brush: &Brush, hold: bool, report: &mut EditReport) {
        self.commit();
        let least_area = self.settings.smallest_fragment.into();
        for piece in self.ground.cut_loose(cuts, self.settings.anchoring, least_area) {
            if hold { self.hold(&piece) } else { self.detach(&piece, report) }
        }
        if !hold {
            self.release(self.ground.tiles_within(brush.bounds(1.0)), report);
        }
    }

    fn hold(&mut self, piece: &Cells) {
        piece.iter().for_each(|(index, cells)| self.ground.open(*index).unmoored.add(cells));
    }

    fn release(&mut self, tiles: impl Iterator<Item = usize>, report: &mut EditReport) {
        self.ground.adrift(tiles).iter().for_each(|piece| self.detach(piece, report));
    }

    pub(super) fn is_speck(&self, piece: &Cells) -> bool {
        area(piece) < self.settings.smallest_fragment.into()
    }

    /// Takes a piece out of the map, as a fragment or as debris.
    pub(super) fn detach(&mut self, piece: &Cells, report: &mut EditReport) {
        if self.is_speck(piece) {
            for (at, pixel) in self.ground.take_pixels(piece) {
                self.shed(at, pixel, report);
            }
        } else if self.fragments.len() >= MAX_FRAGMENTS {
            self.hold(piece);
        } else {
            let id = self.new_fragment_id(report);
            let (mut fragment, pixel) = Fragment::lift(id, &mut self.ground, piece, &self.settings);
            fragment.pose = self.frame().pose(Placement { pixel, turn: 0 });
            self.fragments.insert(id, fragment);
        }
    }

    fn new_fragment_id(&mut self, report: &mut EditReport) -> FragmentId {
        let id = FragmentId(self.next_fragment);
        self.next_fragment += 1;
        report.fragments.push(id);
        id
    }

    /// Lets a pixel that has been taken from its ground fall as a grain. A rigid one is debris.
    pub(super) fn shed(&mut self, at: [i32; 2], pixel: Pixel, report: &mut EditReport) {
        let (materials, mut becomes) = (&self.settings.materials, Some(pixel.material));
        if materials[usize::from(pixel.material)].phase == Phase::Rigid {
            report.debris.push((at, pixel));
            becomes = rubble_of(materials, pixel.material).filter(|_| self.settings.keep_debris);
        }
        let is_on_map = (0..2).all(|axis| (-2..self.size()[axis] as i32 + 2).contains(&at[axis]));
        let becomes = becomes.filter(|_| is_on_map);
        if becomes != Some(pixel.material) {
            report.removed[usize::from(pixel.material)] += 1;
            becomes.inspect(|&rubble| report.added[usize::from(rubble)] += 1);
        }
        if let Some(material) = becomes {
            self.flow.launch(&self.ground, at, Pixel { material, ..pixel }, [0.0; 2]);
        }
    }

    fn carve_fragment(
        &mut self,
        id: FragmentId,
        placement: Placement,
        shape: &Shape,
        scorch: Option<Scorch>,
        report: &mut EditReport,
    ) -> Result<()> {
        let mut fragment = self.fragments.remove(&id).ok_or_else(|| stale(id))?;
        let local = fragment.localise(shape, placement);
        let cuts = fragment.ground.carve(&Brush::new(&local), scorch, report);
        fragment.ground.commit();
        report.region = None;
        let least_area = self.settings.smallest_fragment.into();
        for piece in fragment.ground.cut_loose(&cuts, Anchoring::Largest, least_area) {
            if self.is_speck(&piece) {
                self.shed_from(&mut fragment, &piece, placement, report);
            } else if self.fragments.len() + 1 < MAX_FRAGMENTS {
                let child = self.new_fragment_id(report);
                let (mut split, at) =
                    Fragment::lift(child, &mut fragment.ground, &piece, &self.settings);
                split.parent = Some(id);
                split.pose.position = fragment.to_world(fragment.frame.to_world(at.map(f64::from)));
                split.pose.angle = fragment.pose.angle;
                self.fragments.insert(child, split);
            }
        }
        let spillage = fragment.ground.spillage();
        self.shed_from(&mut fragment, &spillage, placement, report);
        fragment.ground.commit();
        if fragment.measure() {
            self.fragments.insert(id, fragment);
        }
        Ok(())
    }

    fn shed_from(
        &mut self,
        fragment: &mut Fragment,
        cells: &Cells,
        placement: Placement,
        report: &mut EditReport,
    ) {
        let (turn, origin) = (Rotation::new(placement.angle()), placement.pixel.map(f64::from));
        for (at, pixel) in fragment.ground.take_pixels(cells) {
            let offset = subtract(add(at.map(f64::from), [0.5; 2]), fragment.frame.origin);
            self.shed(
                add(turn.apply(offset), origin).map(|part| part.floor() as i32),
                pixel,
                report,
            );
        }
    }
}

impl Ground {
    fn take_pixels(&mut self, piece: &Cells) -> Vec<([i32; 2], Pixel)> {
        let cells =
            piece.iter().flat_map(|(index, cells)| cells.cells().map(|cell| (*index, cell)));
        cells
            .filter_map(|(at, cell)| Some((self.pixel_at(at, cell), self.open(at).take(cell)?)))
            .collect()
    }
}
