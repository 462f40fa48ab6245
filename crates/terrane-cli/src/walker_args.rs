//! The flags that describe a walker, and what it pays for each kind of ground.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use terrane::internals::suggest;
use terrane::nav::{Costs, Navmesh, Walker};
use terrane::{Marker, World};

use crate::args::EVERYWHERE;
use crate::output::note;

#[derive(clap::Args)]
pub struct WalkerArgs {
    /// The distance that an agent keeps from whatever blocks it; 0 lets paths touch walls
    #[arg(long, default_value_t = Walker::default().radius, value_name = "M", allow_negative_numbers = true)]
    radius: f64,
    /// The steepest ground that an agent stands on
    #[arg(long, default_value_t = Walker::default().max_slope, value_name = "DEG", allow_negative_numbers = true)]
    max_slope: f64,
    /// The deepest water that an agent wades through
    #[arg(long, default_value_t = Walker::default().max_depth, value_name = "M", allow_negative_numbers = true)]
    max_depth: f64,
    /// The headroom that an agent needs under a structure
    #[arg(long, default_value_t = Walker::default().height, value_name = "M", allow_negative_numbers = true)]
    height: f64,
    /// How far an agent steps up or down at a structure's edge [default: 0.5, or half the height if that is less]
    #[arg(long, value_name = "M", allow_negative_numbers = true)]
    step: Option<f64>,
    /// An agent passes the doors and links that are open to any of these groups, from 1 to 32
    #[arg(long, default_value = "1", value_name = "N,N,...", value_delimiter = ',', value_parser = group_bit)]
    groups: Vec<u32>,
}

impl WalkerArgs {
    pub fn checked(&self, world: &World) -> Result<Walker> {
        let mut walker = Walker::with_radius(self.radius);
        (walker.max_slope, walker.max_depth) = (self.max_slope, self.max_depth);
        walker.height = self.height;
        walker.step = self.step.unwrap_or(walker.step.min(self.height / 2.0));
        walker.groups = self.groups.iter().fold(0, |bits, bit| bits | bit);
        Ok(walker.check(world).map(|()| walker)?)
    }
}

/// The bit of a group's number.
pub fn group_bit(text: &str) -> Result<u32, String> {
    let number = text.trim().parse::<u32>().ok().filter(|own| (1..=32).contains(own));
    number.map(|own| 1 << (own - 1)).ok_or_else(|| format!("there is no group {text}; use 1 to 32"))
}

#[derive(clap::Args)]
pub struct PricedWalkerArgs {
    #[command(flatten)]
    walker: WalkerArgs,
    /// What a metre costs on a material, a biome, a zone, `road`, `water` or `slope:DEGREES`: 0.01 to
    /// 1000, or `inf` for never; may be repeated
    #[arg(long, value_name = "NAME=FACTOR", value_delimiter = ',', value_parser = cost)]
    cost: Vec<(String, f64)>,
}

impl PricedWalkerArgs {
    /// Adds its costs to `nav`.
    pub fn checked(&self, nav: &mut Navmesh) -> Result<Walker> {
        let mut walker = self.walker.checked(nav.world())?;
        if !self.cost.is_empty() {
            let names = priced_names(nav.world())?;
            let costs = self.cost.iter().try_fold(Costs::new(), |costs, (name, factor)| {
                price(costs, name, *factor, &names).with_context(|| format!("--cost {name}"))
            })?;
            walker.costs = Some(nav.add_costs(&costs)?);
        }
        Ok(walker)
    }
}

fn cost(text: &str) -> Result<(String, f64), String> {
    let (name, factor) = text.rsplit_once('=').ok_or("write it like road=0.3, with a point")?;
    let factor = factor.trim().parse().map_err(|_| format!("`{factor}` is not a number or inf"))?;
    Ok((name.trim().into(), factor))
}

/// Each kind of thing that is priced by its name, with the names that the world has.
type Names = [(&'static str, BTreeSet<String>); 3];

fn priced_names(world: &World) -> Result<Names> {
    let markers = world.markers(EVERYWHERE)?;
    let zones = markers.into_iter().filter_map(|marker| match marker {
        Marker::Zone(zone) => Some(zone.name),
        _ => None,
    });
    Ok([
        ("material", world.materials().iter().map(|own| own.name.clone()).collect()),
        ("biome", world.biome_names().iter().cloned().collect()),
        ("zone", zones.collect()),
    ])
}

fn price(costs: Costs, written: &str, factor: f64, names: &Names) -> Result<Costs> {
    let lower = written.to_lowercase();
    if lower == "road" {
        return Ok(costs.road(factor));
    } else if lower == "water" {
        return Ok(costs.water(factor));
    } else if let Some(degrees) = lower.strip_prefix("slope:") {
        let degrees = degrees.trim().parse().ok().context("write a slope like slope:20=3")?;
        return Ok(costs.slope(degrees, factor));
    }
    let prefixed = written.split_once(':').filter(|own| names.iter().any(|kind| kind.0 == own.0));
    let (only, name) = prefixed.map_or((None, written), |(kind, name)| (Some(kind), name));
    let kinds = Vec::from_iter(names.iter().filter(|own| only.is_none_or(|kind| kind == own.0)));
    let found = Vec::from_iter(kinds.iter().filter(|own| own.1.contains(name)).map(|own| own.0));
    if let [kind, other, ..] = found[..] {
        note(format_args!(
            "note: --cost prices the {kind} `{name}`; the {other} is {other}:{name}"
        ));
    }
    match found.first() {
        Some(&"material") => Ok(costs.material(name, factor)),
        Some(&"biome") => Ok(costs.biome(name, factor)),
        Some(_) => Ok(costs.zone(name, factor)),
        None => {
            let mut choices =
                BTreeSet::from_iter(kinds.iter().flat_map(|own| &own.1).map(|own| &**own));
            choices.extend(["road", "water", "slope:DEGREES"].iter().filter(|_| only.is_none()));
            let hint = match choices.is_empty() {
                true => "this world has none".into(),
                false => suggest(name, &Vec::from_iter(choices)),
            };
            bail!("there is no {} `{name}`; {hint}", only.unwrap_or("material, biome or zone"))
        }
    }
}
