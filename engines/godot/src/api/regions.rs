//! Hashes and regions, which keep machines in step.

use godot::prelude::*;
use rustc_hash::FxHashMap;
use terrane::{Area, MAX_COORDINATE, World};

use super::edits::Notice;
use crate::origin::Origin;
use crate::report::Outcome;
use crate::terrain::Terrane3D;

/// In spacings: the side of the squares in which a change is looked for.
const SIDE: f64 = 128.0;
const EVERYWHERE: Area = Area { min: [-MAX_COORDINATE; 2], max: [MAX_COORDINATE; 2] };

#[godot_api(secondary)]
impl Terrane3D {
    /// A hash of the recipe and all that edits have left, as the `terrane` command prints it. Machines with the
    /// same release and the same hash have the same world. What [method set_data] holds is not part of it.
    #[func]
    fn get_hash(&self) -> String {
        self.ask(|world, _| Ok(format!("{:016x}", world.try_hash()?)))
    }

    /// Rectangles along x and z that between them hold every edit. Each is about a kilometre across at most.
    #[func]
    fn get_edited_areas(&self) -> Array<Rect2> {
        self.ask(|world, origin| {
            Ok(world.edited_areas().into_iter().map(|area| origin.rect_of(area)).collect())
        })
    }

    /// All that edits have left in `area` and a little around it, for [method apply_region] on another machine.
    #[func]
    fn get_region(&self, area: Rect2) -> PackedByteArray {
        self.ask(|world, origin| Ok(world.region(origin.area_of(area))?.into()))
    }

    /// A hash of what [method get_region] would give, to find where two machines differ.
    #[func]
    fn get_region_hash(&self, area: Rect2) -> String {
        self.ask(|world, origin| Ok(format!("{:016x}", world.region_hash(origin.area_of(area))?)))
    }

    /// Makes an area exactly as it was where `region` was taken, as one step of undo. It refuses damaged bytes, and
    /// those of a world with another recipe.
    #[func]
    fn apply_region(&mut self, region: PackedByteArray) -> bool {
        self.change_regions(|world, _| Ok(world.apply_region(region.as_slice()).map(|_| true)?))
    }
}

impl Terrane3D {
    /// Makes a change that is no edit, and gives listeners the regions that repeat it.
    pub(super) fn change_regions<T: Default>(
        &mut self,
        change: impl FnOnce(&World, Origin) -> Outcome<T>,
    ) -> T {
        if !self.base().has_connections("region_changed") {
            return self.ask(change);
        }
        let (answer, notice) = self.ask(|world, origin| {
            let (before, answer) = (Survey::of(world)?, change(world, origin)?);
            let Some(area) = before.difference(&Survey::of(world)?) else {
                return Ok((answer, None));
            };
            Ok((
                answer,
                Some(Notice::RegionChanged(world.region(area)?.into(), origin.rect_of(area))),
            ))
        });
        self.send_notices(notice);
        answer
    }
}

/// The hash of each square that has edits. An undo does not say where it changed the world, so two of these
/// are compared.
struct Survey {
    side: f64,
    /// Of the water's clock, which is in every region.
    clock: u64,
    squares: FxHashMap<[i64; 2], u64>,
}

impl Survey {
    fn of(world: &World) -> terrane::Result<Self> {
        let clock = world.region_hash(Area::around(EVERYWHERE.max, 0.0))?;
        let side = (SIDE * world.spacing()).max(64.0);
        let mut survey = Self { side, clock, squares: FxHashMap::default() };
        for part in world.edited_areas().iter().flat_map(|area| area.squares(side)) {
            let key = part.centre().map(|own| (own / side).floor() as i64);
            survey.squares.insert(key, world.region_hash(survey.area_of(key))? ^ clock);
        }
        survey.squares.retain(|_, hash| *hash != 0);
        Ok(survey)
    }

    fn area_of(&self, key: [i64; 2]) -> Area {
        let [min, max] = [0, 1].map(|far| key.map(|own| (own + far) as f64 * self.side));
        Area { min, max }.overlap(&EVERYWHERE).unwrap_or(EVERYWHERE)
    }

    fn difference(&self, other: &Self) -> Option<Area> {
        let keys = self.squares.keys().chain(other.squares.keys());
        let changed = keys.filter(|key| self.squares.get(*key) != other.squares.get(*key));
        let area = changed.map(|&key| self.area_of(key)).reduce(|a, b| a.joined(&b));
        area.or((self.clock != other.clock).then(|| Area::around([0.0; 2], 0.0)))
    }
}
