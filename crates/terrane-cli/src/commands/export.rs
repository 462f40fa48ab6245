//! `terrane export`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use terrane::export::{Export, ExportSettings, Target};
use terrane::{Area, Progress};

use crate::args::{Global, area};
use crate::output::{Report, note, with_progress};
use crate::walker_args::WalkerArgs;
use crate::world_args::WorldArgs;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// What the files are for
    #[arg(long, value_name = "TARGET", ignore_case = true,
        value_parser = PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name())).try_map(|name| name.parse::<Target>()))]
    to: Target,
    /// The folder to write into; made if it is missing
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// The rectangle to export [default: all of a bounded world, or 1008 spacings square]
    #[arg(long, value_name = "X0,Z0,X1,Z1", value_parser = area, allow_hyphen_values = true)]
    area: Option<Area>,
    /// Samples along the area's longer side [default: the world's own]
    #[arg(long, value_name = "SAMPLES")]
    size: Option<u32>,
    /// Samples along the side of a tile [default: few tiles that waste little]
    #[arg(long, value_name = "SAMPLES")]
    tile_size: Option<u32>,
    /// For gltf and obj: the most that a mesh strays from the ground [default: a tenth of the spacing]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    max_error: Option<f64>,
    /// Write only every Nth tile, from the Ith; all N shards together make the whole
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<[u32; 2]>,
    /// Leave the props out
    #[arg(long)]
    no_props: bool,
    /// For gltf: write each prop as a node of its own, for Godot and Unreal, which ignore instancing
    #[arg(long, conflicts_with = "no_props")]
    prop_nodes: bool,
    /// Leave the ground's tiling textures out, and give built-in props simple models in flat colours
    #[arg(long)]
    no_textures: bool,
    /// The side of the ground's textures, a power of two from 64 to 4096 [default: 512, or the recipe's largest]
    #[arg(long, value_name = "PIXELS", conflicts_with = "no_textures")]
    texture_size: Option<u32>,
    /// For gltf and obj: leave tunnels, arches and caves out, and the top of the ground uncut
    #[arg(long)]
    no_volumes: bool,
    /// For gltf and obj: leave the navmesh out
    #[arg(long)]
    no_navmesh: bool,
    #[command(flatten)]
    walker: WalkerArgs,
}

fn shard(text: &str) -> Result<[u32; 2], String> {
    let parts = text.split_once('/').and_then(|(shard, shards)| {
        Some([shard.trim().parse().ok()?, shards.trim().parse().ok()?])
    });
    parts
        .filter(|&[shard, shards]| shards > 0 && shard <= shards)
        .ok_or_else(|| "give one of 1/N to N/N, such as 2/8".into())
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    ensure!(!args.output.is_file(), "{} is a file; give a folder", args.output.display());
    ensure!(
        args.max_error.is_none() || args.to.is_mesh(),
        "--max-error is for gltf and obj; leave it out, or use --size"
    );
    ensure!(!args.prop_nodes || args.to == Target::Gltf, "--prop-nodes is for gltf; leave it out");
    let (world, mut settings) = (args.world.open(global)?, ExportSettings::new(args.to));
    (settings.area, settings.size, settings.tile_size) = (args.area, args.size, args.tile_size);
    (settings.max_error, settings.props) = (args.max_error, !args.no_props);
    (settings.volumes, settings.prop_nodes) = (!args.no_volumes, args.prop_nodes);
    (settings.textures, settings.texture_size) = (!args.no_textures, args.texture_size);
    settings.shard = args.shard.unwrap_or(settings.shard);
    settings.navmesh = (!args.no_navmesh).then(|| args.walker.checked(&world)).transpose()?;
    let (export, count) = (Export::new(&world, settings)?, Progress::default());
    let stale = export.warning_of_stale_tiles(&args.output);
    let warnings = export.warnings().iter().chain(&stale);
    warnings.for_each(|warning| note(format_args!("warning: {warning}")));
    with_progress("Exporting", &count, || export.write(&args.output, &count))?;
    let part = args
        .shard
        .map_or(String::new(), |[shard, shards]| format!("shard {shard} of {shards} of "));
    let text =
        format!("Wrote {part}the export in {}\n{}", args.output.display(), export.instructions());
    Ok(Report { json: serde_json::from_str(&export.manifest())?, text })
}
