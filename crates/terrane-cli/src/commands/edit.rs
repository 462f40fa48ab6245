//! `terrane edit`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};
use terrane::internals::flags::numbers;
use terrane::{Area, Edit, Error, ErrorKind, Stamp, World};

use crate::args::Global;
use crate::output::{Report, note, progress};
use crate::table::read_text;
use crate::world_args::WorldArgs;

/// How often to start again when another program saves first.
const ATTEMPTS: usize = 50;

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
    props_removed: usize,
    props_added: Vec<String>,
}

pub fn run(args: &Args, global: &Global) -> Result<Report> {
    let craters = args.crater.iter().map(|&[x, z, radius]| {
        (format!("--crater {x},{z},{radius}"), Edit::crater([x, z], radius))
    });
    let edits = match &args.edits {
        Some(file) => read_list(file).with_context(|| file.display().to_string())?,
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

fn apply(world: &World, edits: &[(String, Edit)]) -> Result<Totals> {
    let (mut totals, bar) = (Totals::default(), progress("Editing", Some(edits.len() as u64)));
    for (place, edit) in bar.wrap_iter(edits.iter()) {
        let report = world.apply(edit).with_context(|| format!("{place} (nothing was saved)"))?;
        totals.area = totals.area.into_iter().chain(report.area).reduce(|a, b| a.joined(&b));
        totals.volume_added += report.volume_added;
        totals.volume_removed += report.volume_removed;
        totals.props_removed += report.props_removed.len();
        totals.props_added.extend(report.prop_added.map(|id| id.to_string()));
    }
    Ok(totals)
}

fn report(world: &World, edits: usize, totals: &Totals, save: &Path) -> Result<Report> {
    let Totals { area, volume_added, volume_removed, props_removed, props_added } = totals;
    let json = json!({
        "edits": edits,
        "file": save.display().to_string(),
        "area": area.map(|area| [area.min[0], area.min[1], area.max[0], area.max[1]]),
        "volume_added": volume_added,
        "volume_removed": volume_removed,
        "props_removed": props_removed,
        "props_added": props_added,
        "hash": format!("{:016x}", world.try_hash()?),
    });
    let effect = match area {
        Some(_) => format!(
            "{volume_removed:.1} m³ dug, {volume_added:.1} m³ piled up; props: {props_removed} removed, {} added",
            props_added.len()
        ),
        None => "nothing changed; the edits miss the world, or are smaller than its spacing".into(),
    };
    Ok(Report {
        json,
        text: format!(
            "Saved {edits} edit{} in {}: {effect}",
            if edits == 1 { "" } else { "s" },
            save.display()
        ),
    })
}

/// Each edit, with the words that name its line.
fn read_list(file: &Path) -> Result<Vec<(String, Edit)>> {
    let text = read_text(file, "list")?;
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let folder = file.parent().unwrap_or(file);
    let read = |(line, number): (&str, usize)| {
        let edit = parse(line, folder).with_context(|| format!("line {number}"))?;
        Ok((format!("{}: line {number}", file.display()), edit))
    };
    lines.map(read).collect()
}

/// A stamp may name its picture, relative to the list, instead of holding it.
fn parse(line: &str, folder: &Path) -> Result<Edit> {
    let hint = |cause: serde_json::Error| {
        let problem = cause.to_string().replace(" at line 1 column", " at column");
        anyhow!(
            r#"{problem}; write one edit to a line, like {{"crater": {{"at": [0, 0], "radius": 6}}}}"#
        )
    };
    let mut value: Value = serde_json::from_str(line).map_err(hint)?;
    if let Some(picture) = value.pointer_mut("/stamp/picture")
        && let Some(name) = picture.as_str()
    {
        *picture = serde_json::to_value(Stamp::from_file(folder.join(name))?)?;
    }
    serde_json::from_value(value).map_err(hint)
}
