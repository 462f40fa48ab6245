//! Baked files for other engines. `terrane::export` introduces them.

#![warn(missing_docs, clippy::disallowed_methods)]

mod features;
mod heights;
mod layers;
mod manifest;
mod maps;
mod meshes;
mod models;
mod navmesh;
mod obj;
mod pictures;
#[doc(hidden)]
pub mod prop_table;
mod props;
mod reduce;
mod settings;
mod structures;
mod terrain3d;
mod textures;
mod tiling;
mod volumes;

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;
use std::sync::Mutex;

use terrane_base::grid::{Area, Rect};
use terrane_base::jobs::{Progress, lock};
use terrane_base::{Error, Result, write_whole};
use terrane_world::resample::Resampler;
use terrane_world::scene::standing_bridges;
use terrane_world::structure::Structure;
use terrane_world::world::World;

use self::heights::HeightScale;
use self::layers::Layer;
use self::models::{Models, Pictures};
use self::settings::HeightFormat;
use self::tiling::{Tile, Tiling};

pub use self::settings::{ExportSettings, Target};

/// In square metres. Past it, placing props would take longer than all the rest.
const MAX_AREA_WITH_PROPS: f64 = 1e9;
/// In metres. A 32-bit float resolves 8 mm there.
const FARTHEST_MESH: f64 = 100_000.0;
/// In metres: the most that Unity's inspector takes for a terrain's width.
const WIDEST_UNITY_TILE: f64 = 100_000.0;

/// An export that is planned, and can be written. It shows the ground as it was when planned.
pub struct Export {
    settings: ExportSettings,
    ground: Resampler,
    tiling: Tiling,
    scale: HeightScale,
    /// The world's `[x, z]` at the origin of the scene that the files make.
    scene_origin: [f64; 2],
    has_props: bool,
    has_navmesh: bool,
    has_volumes: bool,
    /// Whether it lists sites, roads, rivers and lakes.
    has_features: bool,
    /// One for each weight map, or none if it has no textures.
    layers: Vec<Layer>,
    models: Models,
    /// Those that edits placed, and the recipe's bridges.
    structures: Vec<Structure>,
    warnings: Vec<String>,
}

impl Export {
    /// Lays out the tiles and finds the range of heights, in about a second at any size.
    pub fn new(world: &World, settings: ExportSettings) -> Result<Self> {
        settings.check(world)?;
        // 1009 samples are a size that Unreal advises, and fit one tile of every other target.
        let usual =
            world.bounds().unwrap_or(Rect { min: [-504; 2], max: [504; 2] }.area(world.spacing()));
        let rect = world.cover(&settings.area.unwrap_or(usual))?;
        let (cells, target) = (rect.cells().map(|cells| cells as f64), settings.target);
        let ratio = settings.size.map_or(1.0, |size| cells[0].max(cells[1]) / f64::from(size - 1));
        let tiling = Tiling::new(
            &settings,
            cells.map(|cells| (cells / ratio - 1e-6).ceil().max(1.0) + 1.0),
        )?;
        let ground = Resampler::new(world, rect.min, ratio);
        let last = tiling.last();
        let is_quantised = target.height_format().is_some_and(|own| own != HeightFormat::Exr);
        let scale = HeightScale::new(
            target,
            if is_quantised { ground.height_range(last)? } else { [0.0; 2] },
        );
        let area = Area::new(ground.place([0; 2]), ground.place(last));
        let is_far = area.centre().iter().any(|c| c.abs() > FARTHEST_MESH);
        let scene_origin = match target {
            Target::Unity => [area.min[0], area.max[1]],
            Target::Gltf | Target::Obj if !is_far => [0.0; 2],
            _ => area.min,
        };
        let mut warnings = Vec::new();
        if let Some(size) =
            settings.size.filter(|&size| tiling.samples.iter().max() != Some(&(size as usize)))
        {
            let [width, height] = tiling.samples;
            warnings.push(format!("{size} samples are not a size that {target} takes, so the area is extended east and south to {width} × {height}"));
        }
        let on_land =
            world.bounds().and_then(|bounds| bounds.overlap(&area)).unwrap_or(area).size();
        let is_too_wide = on_land[0] * on_land[1] > MAX_AREA_WITH_PROPS;
        let any_props =
            (0..world.prop_kinds().len()).any(|kind| world.prop_index().may_have_props(kind));
        let (wants_props, wants_navmesh) =
            (settings.props && target.is_scene(), settings.navmesh.is_some() && target.is_mesh());
        let (has_props, has_navmesh) =
            (wants_props && !(is_too_wide && any_props), wants_navmesh && !is_too_wide);
        let (mut structures, mut lacks_bridges) = (Vec::new(), false);
        if target.is_scene() {
            structures = world.placed_structures(&area);
            if is_too_wide {
                lacks_bridges = world.recipe().sites.iter().any(|kind| kind.roads);
            } else {
                structures.extend(standing_bridges(world, &area)?);
            }
        }
        // Generator 1 has all its rivers at hand, so it has no limit.
        let widest_list = world.field().facts.widest_list;
        let has_features = target.is_scene()
            && widest_list
                .is_none_or(|widest| !is_too_wide && on_land[0].max(on_land[1]) <= widest);
        if target.is_scene() && !has_features {
            warnings.push("the lists of sites, roads, rivers and lakes are left out, since the area is past the limit of 1000 km² or 131 km for them; export smaller areas".into());
        }
        for (what, is_left_out) in [
            ("props are", has_props != wants_props),
            ("navmesh is", has_navmesh != wants_navmesh),
            ("bridges are", lacks_bridges),
        ] {
            if is_left_out {
                warnings.push(format!("the {what} left out, since the area is past the limit of 1000 km² for that; export smaller areas"));
            }
        }
        let has_volumes =
            volumes::are_exported(world, &settings, &area, (ratio, is_too_wide), &mut warnings)?;
        if target == Target::Godot {
            warnings.extend(terrain3d::warnings(
                &tiling,
                ground.spacing(),
                world.weight_names().len(),
            ));
        }
        let width = ((tiling.sides[0] - 1) as f64 * ground.spacing()).round();
        if target == Target::Unity && width > WIDEST_UNITY_TILE {
            warnings.push(format!("a tile is {width} m wide, and Unity's inspector clamps that to {WIDEST_UNITY_TILE} m; give a smaller tile size"));
        }
        let tiles = tiling.counts[0] * tiling.counts[1];
        if !(0..tiles).any(|number| settings.owns(number)) {
            warnings.push(format!("this shard has no tile, since there are only {tiles} in all; give a smaller tile size"));
        }
        let layers = match settings.textures && target.is_scene() {
            true => layers::all(world, target),
            false => Vec::new(),
        };
        let mut models = Models::default();
        if has_props {
            models.add_props(world, settings.textures);
        }
        if target.takes_obj_models() {
            models.add_structures(world, &structures);
        }
        Ok(Self {
            settings,
            ground,
            tiling,
            scale,
            scene_origin,
            has_props,
            has_navmesh,
            has_volumes,
            has_features,
            layers,
            models,
            structures,
            warnings,
        })
    }

    /// How the export differs from what was asked for.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// A warning if `folder` has tiles of another export that this one does not replace. An importer that finds tiles
    /// by their names, as Unreal does, would join them to these.
    #[doc(hidden)]
    pub fn warning_of_stale_tiles(&self, folder: impl AsRef<Path>) -> Option<String> {
        let (stem, extension) = match self.settings.target.height_format() {
            Some(format) => ("height", format.extension()),
            None => ("terrain", self.settings.target.mesh_extension()),
        };
        let own = BTreeSet::from_iter(self.tiling.tiles().map(|tile| tile.file(stem, extension)));
        let is_tile = |name: &str| {
            let suffix = name.strip_prefix(stem).and_then(|own| own.strip_suffix(extension));
            suffix.is_some_and(|own| own.chars().all(|letter| "_xy.0123456789".contains(letter)))
        };
        let names = std::fs::read_dir(&folder).ok()?.flatten().map(|own| own.file_name());
        let names = names.filter_map(|name| name.into_string().ok());
        let stale = names.filter(|name| is_tile(name) && !own.contains(name)).min()?;
        let folder = folder.as_ref().display();
        Some(format!(
            "{folder} also has tiles of another export, such as {stale}; export into an empty folder"
        ))
    }

    /// Writes this shard's tiles into `folder`, which is made if need be, and then `import.json`.
    /// It uses all of the world's workers. Each file appears whole or not at all.
    pub fn write(&self, folder: impl AsRef<Path>, progress: &Progress) -> Result<()> {
        let folder = folder.as_ref();
        std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder, &cause))?;
        let is_own = |number: usize| self.settings.owns(number);
        let tiles: Vec<_> =
            self.tiling.tiles().enumerate().filter(|&(number, _)| is_own(number)).collect();
        let pictures = match is_own(0) || self.settings.target == Target::Gltf {
            true => Pictures::paint(self)?,
            false => Pictures::default(),
        };
        for (done, (_, tile)) in tiles.iter().enumerate() {
            // Props take the last tenth of a tile's share.
            let report =
                |share: f64| progress.report((done as f64 + 0.9 * share) / tiles.len() as f64);
            match self.settings.target.is_mesh() {
                true => {
                    meshes::write(self, tile, &pictures, folder, &|share| report(0.9 * share))?;
                    maps::write(self, tile, folder, &|share| report(0.9 + 0.1 * share))?;
                }
                false => maps::write(self, tile, folder, &report)?,
            }
            if self.has_props {
                props::write_table(self, tile, &folder.join(tile.file("props", "csv")))?;
            }
        }
        if is_own(0) {
            self.write_shared(&pictures, folder)?;
        }
        write_whole(&folder.join("import.json"), |file| {
            file.write_all(self.manifest().as_bytes())
        })?;
        progress.report(1.0)
    }

    /// The files that belong to no one tile.
    fn write_shared(&self, pictures: &Pictures, folder: &Path) -> Result<()> {
        if self.has_props {
            props::write_models(self, pictures, &folder.join(props::MODELS))?;
        }
        if !self.structures.is_empty() {
            structures::write_models(self, &folder.join(structures::MODELS))?;
        }
        if self.has_obj_models() {
            self.models.write_objs(self, pictures, folder)?;
        }
        if self.has_features {
            features::write(self, &folder.join(features::FILE))?;
        }
        textures::write(self, folder)
    }

    fn has_textures(&self) -> bool {
        !self.layers.is_empty()
    }

    fn has_obj_models(&self) -> bool {
        self.settings.target.takes_obj_models() && (self.has_props || !self.structures.is_empty())
    }

    /// From the first sample of all to the last.
    fn area(&self) -> Area {
        Area::new(self.ground.place([0; 2]), self.ground.place(self.tiling.last()))
    }

    fn world(&self) -> &World {
        &self.ground.world
    }

    /// From a tile's first sample to its last or, if tiles share no edge, to the next tile's first.
    fn area_of(&self, tile: &Tile) -> Area {
        let end = [0, 1].map(|axis| {
            let end = tile.first[axis] + (tile.size[axis] - self.tiling.shared) as i64;
            end.min(self.tiling.last()[axis])
        });
        Area::new(self.ground.place(tile.first), self.ground.place(end))
    }

    /// A position from the scene's origin, and a quaternion, in the target's axes and units.
    fn in_target_axes(&self, [x, y, z]: [f64; 3], [i, j, k, w]: [f32; 4]) -> ([f64; 3], [f32; 4]) {
        let [east, south] = [x - self.scene_origin[0], z - self.scene_origin[1]];
        // A mirror of the axes also turns rotations the other way. Adding 0 leaves no -0.
        let (position, [i, j, k]) = match self.settings.target {
            Target::Unity => ([east, y, 0.0 - south], [-i, -j, k].map(|part| part + 0.0)),
            Target::Unreal => {
                ([east, south, y].map(|metres| 100.0 * metres), [-i, -k, -j].map(|part| part + 0.0))
            }
            _ => ([east, y, south], [i, j, k]),
        };
        (position, [i, j, k, w])
    }

    /// Runs `work` on each item on all workers, and keeps their order.
    fn in_parallel<I: Send, T: Send>(
        &self,
        items: Vec<I>,
        work: impl Fn(I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let results = Mutex::new(Vec::with_capacity(items.len()));
        self.world().runtime().for_each(items.into_iter().enumerate(), |(number, item)| {
            let result = work(item);
            lock(&results).push((number, result));
        });
        let mut results = std::mem::take(&mut *lock(&results));
        results.sort_unstable_by_key(|&(number, _)| number);
        results.into_iter().map(|(_, result)| result).collect()
    }
}

impl fmt::Debug for Export {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Export").field("settings", &self.settings).finish_non_exhaustive()
    }
}

/// A user's name as part of a file's or an object's: letters and digits, with `_` for the rest.
fn safe_name(name: &str) -> String {
    name.chars()
        .take(40)
        .map(|letter| if letter.is_alphanumeric() { letter } else { '_' })
        .collect()
}
