//! `terrane carve`

use std::borrow::Cow;
use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use serde_json::{Map, Value, json};
use terrane::internals::flags::{colour, numbers, pixels};
use terrane::internals::write_whole;
use terrane::recipe::Colour;
use terrane::side::{Anchoring, Edit, Layer, Mesh, OpenSettings, Scorch, Terrain};

use crate::args::Global;
use crate::output::{Report, has_extension, make_parent, note, progress, write_png};
use crate::side::edits::{EditArgs, Editor};
use crate::side::picture::Overlay;
use crate::side::{picture, svg};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Anchor {
    /// The largest side of a cut
    Largest,
    /// What reaches the last row
    Bottom,
    /// What reaches any border
    Borders,
    /// All of them: nothing falls
    Everything,
}

#[derive(clap::Args)]
pub struct Args {
    /// A sprite, a preset (caves, islands), a recipe (.toml) or a save (.terrane)
    map: PathBuf,
    /// Write the ground as .png, .glb, .svg or .terrane; repeats
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// After the edits, let loose pieces, sand and water fall until all is at rest
    #[arg(long)]
    settle: bool,
    /// Burn a rim this many pixels wide round every cut
    #[arg(long, value_name = "WIDTH", value_parser = clap::value_parser!(u8).range(..=32))]
    scorch: Option<u8>,
    /// Which pieces stay after a cut [default: largest]
    #[arg(long, value_name = "RULE")]
    anchoring: Option<Anchor>,
    /// Pixels in one unit of the GLB [default: 100]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pixels_per_unit: Option<f64>,
    /// The GLB's origin, from 0,0 at the bottom left to 1,1 [default: 0.5,0.5]
    #[arg(long, value_name = "X,Y", value_parser = numbers::<2>, allow_hyphen_values = true)]
    pivot: Option<[f64; 2]>,
    /// A sprite's pixel is ground when its alpha is above this [default: 0]
    #[arg(long, value_name = "0-255")]
    alpha_threshold: Option<u8>,
    /// A sprite's pixels of this colour are empty, as ff00ff or 255,0,255
    #[arg(long, value_name = "COLOUR", value_parser = colour)]
    key: Option<Colour>,
    /// A picture of the sprite's materials: red is bedrock, yellow sand, blue water
    #[arg(long, value_name = "FILE")]
    materials: Option<PathBuf>,
    /// Override the recipe's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Override the recipe's size, in pixels
    #[arg(long, value_name = "W,H", value_parser = pixels)]
    size: Option<[u32; 2]>,
    /// Also draw the map against a backdrop, with its water
    #[arg(long, value_name = "FILE.png")]
    picture: Option<PathBuf>,
    /// Draw this over the picture; repeats
    #[arg(long, value_name = "WHAT", requires = "picture")]
    overlay: Vec<Overlay>,
    /// Simplify the SVG's and the overlay's outlines by up to this many pixels
    #[arg(long, default_value_t = 0.0, value_name = "PIXELS", allow_negative_numbers = true)]
    tolerance: f64,
    #[command(flatten)]
    edits: EditArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Png,
    Glb,
    Svg,
    Save,
}

fn format_of(path: &Path) -> Result<Format> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    Ok(match extension.as_str() {
        "png" => Format::Png,
        "glb" => Format::Glb,
        "svg" => Format::Svg,
        "terrane" => Format::Save,
        _ => bail!(
            "{}: cannot write this kind of file; end its name in .png, .glb, .svg or .terrane",
            path.display()
        ),
    })
}

impl Args {
    fn open(&self, global: &Global) -> Result<Terrain> {
        let mut settings = OpenSettings::default();
        settings.pixels_per_unit = self.pixels_per_unit;
        settings.pivot = self.pivot;
        settings.alpha_threshold = self.alpha_threshold;
        settings.key = self.key;
        settings.materials.clone_from(&self.materials);
        settings.seed = self.seed;
        settings.size = self.size;
        settings.runtime = Some(global.runtime()?);
        settings.anchoring = self.anchoring.map(|anchor| match anchor {
            Anchor::Largest => Anchoring::Largest,
            Anchor::Bottom => Anchoring::Bottom,
            Anchor::Borders => Anchoring::Borders,
            Anchor::Everything => Anchoring::Everything,
        });
        Ok(Terrain::open_with(&self.map, &settings)?)
    }
}

/// A sprite whose background is a colour becomes all ground, or nearly all.
fn warn_of_solid_background(args: &Args, terrain: &Terrain) {
    const MAGENTA: [u8; 4] = [255, 0, 255, 255];
    let ([width, height], name) = (terrain.size().map(u64::from), args.map.display());
    let Some(corner) = terrain.pixel([0, 0]).map(|pixel| pixel.colour) else { return };
    let [red, green, blue, _] = corner;
    let hint = format!(
        " If the colour of its corner means empty, give --key {red:02x}{green:02x}{blue:02x}."
    );
    let hint = if Terrain::is_side_view(&args.map) { "" } else { &hint };
    if terrain.solid_count() == width * height {
        let lacks = args.key.map_or("transparent pixel".into(), |key| format!("pixel of {key}"));
        note(format_args!("{name} has no {lacks}, so all of it is ground.{hint}"));
    } else if corner == MAGENTA {
        note(format_args!("{name} has magenta ground.{hint}"));
    }
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let formats: Vec<_> = args.output.iter().map(|path| format_of(path)).collect::<Result<_>>()?;
    if let Some(path) = &args.picture {
        ensure!(
            has_extension(path, "png"),
            "{}: the picture is a PNG; end its name in .png",
            path.display()
        );
    }
    ensure!(args.tolerance >= 0.0, "the tolerance is {}; use 0 or more", args.tolerance);
    let mut terrain = args.open(global)?;
    warn_of_solid_background(args, &terrain);
    let _spinner = progress("Carving", None);
    let removed = vec![0; terrain.materials().len()];
    let mut editor =
        Editor { terrain: &mut terrain, scorch: args.scorch.map(Scorch::new), edits: 0, removed };
    editor.run(&args.edits)?;
    let Editor { edits, removed, .. } = editor;
    if args.settle {
        terrain.settle()?;
    }

    let flat = flattened(&terrain)?;
    args.output.iter().chain(&args.picture).try_for_each(|path| make_parent(path))?;
    for (path, format) in args.output.iter().zip(formats) {
        match format {
            Format::Png => write_sprite(&flat, path)?,
            Format::Glb => flat.write_glb(path)?,
            Format::Svg => {
                let text = svg::draw(&flat, args.tolerance)?;
                write_whole(path, |file| file.write_all(text.as_bytes()))?;
            }
            Format::Save => terrain.save_as(path)?,
        }
    }
    if let Some(path) = &args.picture {
        write_png(path, flat.size(), &picture::draw(&flat, &args.overlay, args.tolerance)?)?;
    }

    let Report { mut json, mut text } = describe(&terrain, &flat)?;
    let (by_name, list) = by_material(&terrain, &removed);
    (json["edits"], json["removed"]) = (edits.into(), by_name.into());
    if edits > 0 {
        writeln!(text, "Removed    {list}")?;
    }
    for path in args.output.iter().chain(&args.picture) {
        writeln!(text, "Wrote      {}", path.display())?;
    }
    if args.output.is_empty() && (edits > 0 || args.settle) {
        text += "The result is not kept; add -o FILE to write it.";
    }
    Ok(Report { json, text })
}

/// What `terrane info` says of a side-view preset, recipe or save.
pub fn info(terrain: &Terrain) -> Result<Report> {
    describe(terrain, &*flattened(terrain)?)
}

/// With the fragments of a save put into the map where they are, so that outputs show them.
fn flattened(terrain: &Terrain) -> Result<Cow<'_, Terrain>> {
    let mut flat = Cow::Borrowed(terrain);
    for fragment in terrain.fragments() {
        let placement = terrain.placement(fragment.pose());
        flat.to_mut().apply(Edit::Merge { fragment: fragment.id(), placement })?;
    }
    Ok(flat)
}

/// The counts that are not zero, for scripts and for people.
fn by_material(terrain: &Terrain, counts: &[u64]) -> (Map<String, Value>, String) {
    let names = terrain.materials().iter().map(|material| &material.name);
    let present = names.zip(counts).filter(|(_, count)| **count > 0);
    let list: Vec<_> = present.clone().map(|(name, count)| format!("{count} {name}")).collect();
    let list = if list.is_empty() { "nothing".into() } else { list.join(", ") };
    (present.map(|(name, &count)| (name.clone(), count.into())).collect(), list)
}

fn describe(terrain: &Terrain, flat: &Terrain) -> Result<Report> {
    let ([width, height], solid, pieces) =
        (flat.size(), flat.solid_count(), flat.piece_sizes().len());
    let (mut mesh, mut triangles) = (Mesh::default(), 0);
    for tile in flat.tiles() {
        flat.mesh(tile, &mut mesh);
        triangles += mesh.indices.len() / 3;
    }
    let (materials, list) = by_material(flat, &flat.material_counts());
    let json = json!({
        "view": "side",
        "width": width,
        "height": height,
        "solid": solid,
        "pieces": pieces,
        "triangles": triangles,
        "leaves": flat.leaves().count(),
        "fragments": terrain.fragments().len(),
        "materials": materials,
        "pixels_per_unit": flat.settings().pixels_per_unit,
        "hash": format!("{:016x}", terrain.hash()),
    });
    let text = format!(
        "Size       {width} × {height} pixels\nSolid      {solid}\nPieces     {pieces}\n\
         Triangles  {triangles}\nMaterials  {list}\n"
    );
    Ok(Report { json, text })
}

/// Transparent exactly where there is no ground.
fn write_sprite(terrain: &Terrain, path: &Path) -> Result<()> {
    let mut pixels = Vec::new();
    terrain.draw(terrain.region(), Layer::Solid, &mut pixels)?;
    write_png(path, terrain.size(), pixels.as_flattened())
}
