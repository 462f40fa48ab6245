//! `props.csv`, and the choice of which props a build holds.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use terrane::internals::{PROP_COLUMNS, csv_text, prop_squares, write_whole};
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
    let complete = limits.map(|area| fits(world, area)).transpose()?.unwrap_or(false);
    let names = Vec::from_iter(world.prop_kinds().iter().map(|kind| csv_text(&kind.name)));
    let (mut counts, mut scene) = (vec![0; names.len()], Vec::new());
    write_whole(path, |file| {
        writeln!(file, "{PROP_COLUMNS}")?;
        list(stream, limits.filter(|_| complete), &mut scene, |prop| {
            counts[prop.kind] += 1;
            write_row(file, prop, &names[prop.kind])
        })
    })?;
    let counts = world.prop_kinds().iter().map(|kind| kind.name.clone()).zip(counts);
    Ok(Listing { counts: counts.filter(|&(_, count)| count > 0).collect(), complete, scene })
}

/// Visits every prop in `area`, or with none those that `stream` shows, and fills `scene`.
fn list(
    stream: &Stream,
    area: Option<Area>,
    scene: &mut Vec<Prop>,
    mut visit: impl FnMut(&Prop) -> io::Result<()>,
) -> io::Result<()> {
    let near = || stream.shown_props().iter().flat_map(|batch| batch.props()).collect::<Vec<_>>();
    let Some(squares) = area.as_ref().map(prop_squares) else {
        *scene = near();
        return scene.iter_mut().try_for_each(|prop| {
            // An instance's position is only a 32-bit float.
            *prop = stream.world().prop(prop.id).map_err(io::Error::other)?.unwrap_or(*prop);
            visit(prop)
        });
    };
    let bar = progress("Listing props", Some(squares.len() as u64));
    for square in bar.wrap_iter(squares.into_iter()) {
        let props = stream.world().props(square, None).map_err(io::Error::other)?;
        props.iter().try_for_each(&mut visit)?;
        scene.extend(props.iter().take((MAX_IN_SCENE + 1).saturating_sub(scene.len())));
    }
    if scene.len() > MAX_IN_SCENE {
        note("terrain.glb holds only the props near the viewer; props.csv lists them all.");
        *scene = near();
    }
    Ok(())
}

fn write_row(file: &mut dyn Write, prop: &Prop, kind: &str) -> io::Result<()> {
    let Prop { id, position: [x, y, z], scale, rotation: [i, j, k, w], variant, .. } = prop;
    writeln!(file, "{id},{kind},{x},{y},{z},{scale},{i},{j},{k},{w},{variant}")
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
