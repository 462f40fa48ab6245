//! `terrane edit`

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use serde_json::json;
use terrane::internals::flags::numbers;
use terrane::{Anchor, Area, Edit, Error, ErrorKind, World};

use crate::args::Global;
use crate::edit_list::{self, Line};
use crate::output::{Report, counted, note, progress};
use crate::structure_list::data_json;
use crate::world_args::WorldArgs;

/// How often to start again when another program saves first.
const ATTEMPTS: usize = 50;
/// The most ids of one kind in the text of a report.
const MAX_LISTED: usize = 10;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("what").required(true).args(["crater", "edits"]))]
pub struct Args {
    #[command(flatten)]
    world: WorldArgs,
    /// The save to write [default: WORLD itself, if it is a save]
    #[arg(short, long, value_name = "SAVE")]
    output: Option<PathBuf>,
    /// A crater's centre and radius; may be repeated
    #[arg(long, value_name = "X,Z,R", value_parser = numbers::<3>, allow_hyphen_values = true)]
    crater: Vec<[f64; 3]>,
    /// A list of edits, one to a line
    #[arg(long, value_name = "FILE.jsonl")]
    edits: Option<PathBuf>,
}

#[derive(Default)]
struct Totals {
    area: Option<Area>,
    volume_added: f64,
    volume_removed: f64,
    /// In cubic metres, by material.
    removed: BTreeMap<String, f64>,
    props_removed: usize,
    props_added: Vec<String>,
    models_added: Vec<String>,
    structures_added: Vec<String>,
    markers_added: Vec<String>,
    data_removed: Vec<(Anchor, Vec<u8>)>,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let craters = args.crater.iter().map(|&[x, z, radius]| {
        (format!("--crater {x},{z},{radius}"), Line::Plain(Edit::crater([x, z], radius)))
    });
    let edits = match &args.edits {
        Some(file) => edit_list::read(file).with_context(|| file.display().to_string())?,
        None => craters.collect(),
    };
    let mut replaces = None;
    for _ in 0..ATTEMPTS {
        let world = args.world.open(global)?;
        let Some(save) = args.output.clone().or(world.save_path()) else {
            bail!(
                "{} is not a save; add -o FILE.terrane to say where the edits go",
                args.world.world.display()
            );
        };
        let replaces =
            *replaces.get_or_insert_with(|| save.exists() && !super::is_own_save(&world, &save));
        let saved =
            apply(&world, &edits).and_then(|totals| super::save_as(&world, &save).map(|()| totals));
        // Another program has saved over the world meanwhile. Opening it again loses nothing.
        if !world.lost_areas().is_empty() {
            continue;
        }
        if replaces && saved.is_ok() {
            note(format_args!(
                "Replaced {0}. To add to a save instead, run: terrane edit {0} ...",
                save.display()
            ));
        }
        let kind = saved.as_ref().err().and_then(|error| error.downcast_ref().map(Error::kind));
        if kind != Some(ErrorKind::Conflict) {
            let file = args.output.as_ref().unwrap_or(&args.world.world);
            return report(&world, edits.len(), &saved?, file);
        }
    }
    bail!(
        "another program keeps saving to {}; it has none of these edits, so try again later",
        args.world.world.display()
    )
}

fn apply(world: &World, lines: &[(String, Line)]) -> Result<Totals> {
    let (mut totals, bar) = (Totals::default(), progress("Editing", Some(lines.len() as u64)));
    for (place, line) in bar.wrap_iter(lines.iter()) {
        line.edits(world)
            .and_then(|edits| edits.into_iter().try_for_each(|edit| totals.apply(world, edit)))
            .with_context(|| format!("{place} (nothing was saved)"))?;
    }
    Ok(totals)
}

impl Totals {
    fn apply(&mut self, world: &World, edit: Edit) -> Result<()> {
        let report = world.apply(&edit)?;
        self.area = self.area.into_iter().chain(report.area).reduce(|a, b| a.joined(&b));
        self.volume_added += report.volume_added;
        self.volume_removed += report.volume_removed;
        for (material, volume) in report.removed {
            *self.removed.entry(material).or_default() += volume;
        }
        self.props_removed += report.props_removed.len();
        self.props_added.extend(report.prop_added.map(|id| id.to_string()));
        self.structures_added.extend(report.structure_added.map(|id| id.to_string()));
        self.markers_added.extend(report.marker_added.map(|id| id.0.to_string()));
        self.data_removed.extend(report.data_removed);
        if let Edit::AddModel { name, .. } = edit {
            self.models_added.push(name);
        }
        Ok(())
    }
}

fn report(world: &World, edits: usize, totals: &Totals, save: &Path) -> Result<Report> {
    let Totals { area, volume_added, volume_removed, props_removed, props_added, .. } = totals;
    let json = json!({
        "edits": edits,
        "file": save.display().to_string(),
        "area": area.map(|area| [area.min[0], area.min[1], area.max[0], area.max[1]]),
        "volume_added": volume_added,
        "volume_removed": volume_removed,
        "removed": totals.removed,
        "props_removed": props_removed,
        "props_added": props_added,
        "models_added": totals.models_added,
        "structures_added": totals.structures_added,
        "markers_added": totals.markers_added,
        "data_removed": Vec::from_iter(totals.data_removed.iter().map(data_json)),
        "hash": format!("{:016x}", world.try_hash()?),
    });
    let mut effect = match area {
        Some(_) => format!(
            "{volume_removed:.1} m³ dug, {volume_added:.1} m³ piled up; props: {props_removed} removed, {} added",
            props_added.len()
        ),
        None if !totals.models_added.is_empty() => "nothing was placed".into(),
        None => "nothing changed; the edits miss the world, or are smaller than its spacing".into(),
    };
    if !totals.removed.is_empty() {
        let each =
            totals.removed.iter().map(|(material, volume)| format!("{volume:.1} m³ of {material}"));
        effect += &format!("\nRemoved: {}", Vec::from_iter(each).join(", "));
    }
    for (label, added) in [
        ("Models", &totals.models_added),
        ("Structures", &totals.structures_added),
        ("Markers", &totals.markers_added),
    ] {
        match added.len() {
            0 => {}
            1..=MAX_LISTED => effect += &format!("\n{label} added: {}", added.join(", ")),
            count => effect += &format!("\n{label} added: {count}, which --json lists"),
        }
    }
    let text = format!("Saved {} in {}: {effect}", counted(edits, "edit"), save.display());
    Ok(Report { json, text })
}
