//! `terrane build`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;
use terrane::internals::flags::numbers;
use terrane::internals::view::{self, ViewpointSearch};
use terrane::internals::{PropLayout, overlay};
use terrane::map::{Map, MapColours, MapSettings};
use terrane::nav::{NavSettings, Navmesh};
use terrane::{Area, Change, Observer, Stream, World};

use crate::args::{DetailArgs, EVERYWHERE, Global, Place, area};
use crate::output::{Report, make_folder, progress, write_opaque_png, write_png};
use crate::walker_args::PricedWalkerArgs;
use crate::world_args::WorldArgs;
use crate::{dug_places, navmesh_obj, prop_list};

/// The viewer's height above the ground, in spacings: near enough for full detail.
const EYE_HEIGHT: f64 = 2.0;
/// In metres, up or down.
const MAX_ALTITUDE: f64 = 100_000.0;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum MapKind {
    /// The ground's own colours
    #[default]
    Relief,
    /// One colour for each biome
    Biomes,
    /// The chunks of terrain.glb, tinted by LOD
    Quadtree,
    /// Green where an agent can stand, orange where it is too steep, blue too deep, dark blocked
    Walkable,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// The folder to write into; made if it is missing
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Where detail is finest, and where view.png is seen from; X,Y,Z may be in a tunnel or a cave
    /// [default: the middle, with a viewpoint chosen nearby]
    #[arg(long, value_name = "X,Z", value_parser = Place::parse, allow_hyphen_values = true)]
    viewer: Option<Place>,
    /// How far above the ground view.png is seen from [default: chosen]
    #[arg(long, value_name = "M", value_parser = |text: &str| within(text, 0.1..=100_000.0))]
    eye: Option<f64>,
    /// The compass bearing that view.png faces: 0 is north, 90 east [default: chosen]
    #[arg(long, value_name = "DEGREES", value_parser = |text: &str| within(text, -360.0..=360.0), allow_hyphen_values = true)]
    heading: Option<f64>,
    /// Also write the materials' weights over map.png's area, four to a picture: splat_0.png...
    #[arg(long)]
    splat: bool,
    /// Write each prop as a node of its own in terrain.glb, for Godot and Unreal, which ignore instancing
    #[arg(long)]
    prop_nodes: bool,
    /// Cover exactly this rectangle, whatever the view range
    #[arg(long, value_name = "X0,Z0,X1,Z1", value_parser = area, allow_hyphen_values = true)]
    area: Option<Area>,
    #[command(flatten)]
    detail: DetailArgs,
    #[command(flatten)]
    walker: PricedWalkerArgs,
    /// What map.png shows
    #[arg(long, value_enum, default_value_t, value_name = "KIND")]
    map: MapKind,
    /// The width of view.png and the longer side of map.png, in pixels
    #[arg(long, default_value_t = 1600, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(16..=4096))]
    picture_size: u32,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let world = args.world.open(global)?;
    let mut nav = Navmesh::new(&world, NavSettings::default())?;
    let walker = args.walker.checked(&mut nav)?;
    let mut settings = args.detail.settings();
    if args.area.is_some() {
        (settings.area, settings.view_range) = (args.area, None);
    }
    let mut stream = Stream::new(&world, settings.clone())?;
    let limits = match (world.bounds(), args.area) {
        (Some(bounds), Some(area)) => bounds.overlap(&area),
        (bounds, area) => bounds.or(area),
    };
    let (point, altitude) = (args.viewer.map(|own| own.0), args.viewer.and_then(|own| own.1));
    let viewer = point.or(limits.map(|limits| limits.centre())).unwrap_or_default();
    stream.add_observer(Observer::camera(eye(&world, viewer)?))?;
    if let Some(y) = altitude {
        ensure!(args.eye.is_none(), "--viewer has a height already; leave out --eye, or give X,Z");
        ensure!(
            y.abs() <= MAX_ALTITUDE,
            "the viewer's height is {y}; use -{MAX_ALTITUDE} to {MAX_ALTITUDE}"
        );
        ensure!(
            !world.is_solid([viewer[0], y, viewer[1]])?,
            "the viewer is in solid ground; `terrane sample --inside X,Y,Z` tells where there is air"
        );
    }
    ensure!(
        !args.splat || !world.materials().is_empty(),
        "--splat needs materials, and this world has none; add a [[material]] to its recipe"
    );
    ensure!(!args.output.is_file(), "{} is a file; give a folder", args.output.display());
    make_folder(&args.output)?;

    let bar = progress("Building chunks", None);
    let mut built = 0;
    let mut load = |stream: &mut Stream| {
        super::finish(stream.load().inspect(|change| {
            built += usize::from(matches!(change, Change::AddChunk { .. }));
            bar.set_message(built.to_string());
        }))
    };
    load(&mut stream)?;
    if settings.volumes {
        dug_places::refine(&mut stream, &settings, viewer, load)?;
    }
    drop(bar);
    let shown = stream.shown_area().context("no ground is within the view range of the viewer")?;
    // Chunks at the very edge of an endless world reach past the limit on coordinates.
    let shown = shown.overlap(&EVERYWHERE).unwrap_or(shown);
    let with_props = args.detail.prop_detail > 0.0;
    let map = global.in_parallel(|| {
        let _bar = progress("Drawing the map", None);
        let mut settings = MapSettings::new(shown, args.picture_size);
        (settings.props, settings.seamless) = (with_props && args.map == MapKind::Relief, false);
        if args.map == MapKind::Biomes {
            (settings.colours, settings.water) = (MapColours::Biomes, false);
        }
        let mut map = Map::draw(&world, settings)?;
        match args.map {
            MapKind::Quadtree => overlay::quadtree(&mut map, &stream.shown()),
            MapKind::Walkable => overlay::walkable(&mut map, &mut nav, walker)?,
            MapKind::Relief | MapKind::Biomes => {}
        }
        Ok(map)
    })?;
    let props =
        prop_list::write(&args.output.join("props.csv"), &stream, limits.filter(|_| with_props))?;
    let bar = progress("Writing", None);
    let scene = terrane::internals::write_glb_with_props(
        &stream,
        &props.scene,
        if args.prop_nodes { PropLayout::Nodes } else { PropLayout::Instances },
        args.output.join("terrain.glb"),
    )?;
    let obj = args.output.join("navmesh.obj");
    let polygons = navmesh_obj::write(&obj, &mut nav, walker, viewer, shown, scene.origin)?;
    write_opaque_png(&args.output.join("map.png"), map.size, &map.rgba)?;
    // The view takes the most memory, and has chunks of its own.
    drop((stream, nav, map));
    bar.set_prefix("Drawing the view");
    let fixed = args.viewer.is_some();
    let search = ViewpointSearch {
        near: viewer,
        fixed,
        eye: args.eye,
        altitude,
        heading: args.heading,
        limits,
    };
    let (view_size, view) =
        global.in_parallel(|| Ok(view::draw(&world, &search, args.picture_size, with_props)?))?;
    write_opaque_png(&args.output.join("view.png"), view_size, &view)?;
    if args.splat {
        write_splat_maps(&world, shown, args)?;
    }

    let saved = 100.0 * (1.0 - scene.triangles as f64 / scene.full_triangles as f64);
    let mut text = format!(
        "Wrote terrain.glb, props.csv, navmesh.obj, map.png and view.png in {}\n{} chunks, {} triangles: {:.1}% fewer than the full grid\n",
        args.output.display(),
        scene.chunks,
        scene.triangles,
        (saved * 10.0).floor() / 10.0,
    );
    if !props.counts.is_empty() {
        let counts: Vec<_> =
            props.counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        let which = if props.complete { "Props" } else { "Props near the viewer" };
        text += &format!("{which}: {}\n", counts.join(", "));
    }
    if scene.origin != [0.0; 2] {
        text +=
            &format!("The GLB's origin is the world's {}, {}\n", scene.origin[0], scene.origin[1]);
    }
    let json = json!({
        "chunks": scene.chunks,
        "triangles": scene.triangles,
        "full_triangles": u64::try_from(scene.full_triangles).map_or(json!(scene.full_triangles as f64), Into::into),
        "props": props.counts,
        "props_complete": props.complete,
        "navmesh_polygons": polygons,
        "origin": scene.origin,
        "viewer": viewer,
        "area": [shown.min[0], shown.min[1], shown.max[0], shown.max[1]],
    });
    Ok(Report { json, text })
}

/// Channels are in the order that `terrane info` lists the materials in.
fn write_splat_maps(world: &World, area: Area, args: &Args) -> Result<()> {
    let step = area.size()[0].max(area.size()[1]) / f64::from(args.picture_size);
    let maps = world.splat_maps(area, step)?;
    for (index, weights) in maps.layers.iter().enumerate() {
        let path = args.output.join(format!("splat_{index}.png"));
        write_png(&path, maps.size.map(|side| side as u32), weights.as_flattened())?;
    }
    Ok(())
}

fn within(text: &str, range: std::ops::RangeInclusive<f64>) -> Result<f64, String> {
    let [number] = numbers(text)?;
    let problem = || format!("use a value from {} to {}", range.start(), range.end());
    range.contains(&number).then_some(number).ok_or_else(problem)
}

/// Just above the ground at `point`, or at the height of the nearest ground if there is none.
pub fn eye(world: &World, point: [f64; 2]) -> Result<[f64; 3]> {
    let nearest =
        world.bounds().map_or(point, |b| [0, 1].map(|i| point[i].clamp(b.min[i], b.max[i])));
    // A patch has a height even in a hole.
    let in_hole = || {
        world
            .patch(Area::around(nearest, world.spacing()), world.spacing())
            .map(|patch| patch.heights[0].into())
    };
    let ground = world.height(nearest)?.map_or_else(in_hole, Ok)?;
    Ok([point[0], ground + EYE_HEIGHT * world.spacing(), point[1]])
}
