//! `props.csv`, and the choice of which props a build holds.

use std::collections::BTreeMap;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use terrane::internals::{PROP_COLUMNS, csv_text, prop_squares};
use terrane::{Area, Prop, Stream, World};

use crate::output::{note, progress};

/// Past this many, only the props near the viewer are listed. They make about 1 GB of text.
const MAX_LISTED: f64 = 8e6;
/// In square metres: 100 km square. Placing takes time even where it places nothing.
const MAX_LISTED_AREA: f64 = 1e10;
/// Past this many, the scene holds only the props near the viewer.
const MAX_IN_SCENE: usize = 500_000;

pub struct Listing {
    /// By kind; those with none are left out.
    pub counts: BTreeMap<String, usize>,
    /// Whether it is every prop, not only those within their draw distance.
    pub complete: bool,
    /// The props for `terrain.glb`.
    pub scene: Vec<Prop>,
}

/// Lists every prop within `limits`. With no limits, or too many props, lists those that `stream`
/// shows.
pub fn write(path: &Path, stream: &Stream, limits: Option<Area>) -> Result<Listing> {
    let world = stream.world();
    let near = || stream.shown_props().iter().flat_map(|batch| batch.props()).collect::<Vec<_>>();
    let whole = limits.map(|area| fits(world, area)).transpose()?.unwrap_or(false);
    let mut table = Table::create(path, world)?;
    let mut scene = Vec::new();
    if let Some(area) = limits.filter(|_| whole) {
        let pieces = prop_squares(&area);
        let bar = progress("Listing props", Some(pieces.len() as u64));
        for piece in bar.wrap_iter(pieces.into_iter()) {
            let props = world.props(piece, None)?;
            table.append(&props)?;
            scene.extend(props.iter().take((MAX_IN_SCENE + 1).saturating_sub(scene.len())));
        }
        if scene.len() > MAX_IN_SCENE {
            note("terrain.glb holds only the props near the viewer; props.csv lists them all.");
            scene = near();
        }
    } else {
        scene = near();
        for prop in &mut scene {
            // An instance's position is only a 32-bit float.
            *prop = world.prop(prop.id)?.unwrap_or(*prop);
        }
        table.append(&scene)?;
    }
    Ok(Listing { counts: table.finish()?, complete: whole, scene })
}

fn fits(world: &World, area: Area) -> Result<bool> {
    let [width, depth] = area.size();
    let patch = world.patch(area, width.max(depth) / 256.0)?;
    let mut estimate = 0.0;
    for kind in world.prop_kinds() {
        let densities = terrane::internals::prop_density(world, &patch, &kind.name)?;
        let sum: f64 = densities.iter().copied().map(f64::from).sum();
        estimate += sum / densities.len() as f64 * width * depth;
    }
    let fits = estimate <= MAX_LISTED && width * depth <= MAX_LISTED_AREA;
    if !fits && (estimate > 0.0 || world.raster_info().is_some_and(|info| info.painted)) {
        note(format_args!(
            "warning: about {:.1} million props on {:.0} km² are past the limit of 8 million or \
             10,000 km², so props.csv lists only those near the viewer; list the rest part by part \
             with --area",
            estimate / 1e6,
            width * depth / 1e6
        ));
    }
    Ok(fits)
}

struct Table<'a> {
    path: &'a Path,
    file: BufWriter<AtomicWriteFile>,
    /// Each kind's name, its cell, and its count.
    kinds: Vec<(&'a str, String, usize)>,
}

impl<'a> Table<'a> {
    fn create(path: &'a Path, world: &'a World) -> Result<Self> {
        let kinds = world.prop_kinds().iter().map(|kind| (&*kind.name, csv_text(&kind.name), 0));
        let open = || {
            let mut file = BufWriter::new(AtomicWriteFile::open(path)?);
            writeln!(file, "{PROP_COLUMNS}").map(|()| file)
        };
        Ok(Self { path, file: open().with_context(|| cannot_write(path))?, kinds: kinds.collect() })
    }

    fn append(&mut self, props: &[Prop]) -> Result<()> {
        for prop in props {
            let &Prop { id, position: [x, y, z], scale, rotation: [i, j, k, w], variant, .. } =
                prop;
            let (_, kind, count) = &mut self.kinds[prop.kind];
            *count += 1;
            writeln!(self.file, "{id},{kind},{x},{y},{z},{scale},{i},{j},{k},{w},{variant}")
                .with_context(|| cannot_write(self.path))?;
        }
        Ok(())
    }

    fn finish(self) -> Result<BTreeMap<String, usize>> {
        let file = self.file.into_inner().map_err(std::io::IntoInnerError::into_error);
        file.and_then(AtomicWriteFile::commit).with_context(|| cannot_write(self.path))?;
        let present = self.kinds.into_iter().filter(|&(.., count)| count > 0);
        Ok(present.map(|(name, _, count)| (name.to_owned(), count)).collect())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
