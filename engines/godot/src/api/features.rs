//! What the recipe has made: sites, roads, bridges, rivers, lakes and caves.

use godot::prelude::*;
use terrane::{Area, Site, StructureId};

use super::convert::{named, nearest_first, text};
use crate::origin::Origin;
use crate::terrain::Terrane3D;

#[godot_api(secondary)]
impl Terrane3D {
    /// The village or other site with this id: its `id`, `kind`, `position`, `radius`, a `transform` that faces its
    /// way, and a `seed` to vary what you build there. It is empty if the world has no such site.
    #[func]
    fn get_site(&self, id: GString) -> VarDictionary {
        self.ask(|world, origin| {
            Ok(world
                .site(&id.to_string())?
                .map(|own| site_record(origin, &own))
                .unwrap_or_default())
        })
    }

    /// The sites that come within `radius` of `center` along x and z, loaded or not, nearest first. They are of one
    /// kind or of all, and each is as [method get_site] gives it. Many kilometres take seconds.
    #[func]
    fn get_sites(
        &self,
        center: Vector3,
        radius: f64,
        #[opt(default = "")] kind: GString,
    ) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let all = world.sites(origin.square_of(center, radius)?, named(&kind).as_deref())?;
            let sorted = nearest_first(all, origin.on_map(center), |own| [own.position]);
            Ok(sorted.map(|own| site_record(origin, &own)).collect())
        })
    }

    /// The site whose middle is nearest, or an empty dictionary. `reach` is at most 65 km, or any for a unique kind.
    #[func]
    fn get_nearest_site(
        &self,
        position: Vector3,
        reach: f64,
        #[opt(default = "")] kind: GString,
    ) -> VarDictionary {
        self.ask(|world, origin| {
            let site =
                world.nearest_site(origin.on_map(position), reach, named(&kind).as_deref())?;
            Ok(site.map(|own| site_record(origin, &own)).unwrap_or_default())
        })
    }

    /// The roads between sites that come within `radius` of `center` along x and z, whole and nearest first. Each has
    /// an `id`, the ids of the sites that it runs `from` and `to`, its `points` and its `width`.
    #[func]
    fn get_site_roads(&self, center: Vector3, radius: f64) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let all = world.site_roads(origin.square_of(center, radius)?)?;
            let sorted = nearest_first(all, origin.on_map(center), |own| own.points.clone());
            let records = sorted.map(|road| {
                record! {
                    "id" => road.id,
                    "from" => road.from,
                    "to" => road.to,
                    "points" => origin.line_of(road.points),
                    "width" => road.width,
                }
            });
            Ok(records.collect())
        })
    }

    /// Likewise the bridges of those roads that still stand. Each has an `id`, the two `ends` of its deck, its `width`,
    /// its `height` over the ground, and its id as a `structure`.
    #[func]
    fn get_bridges(&self, center: Vector3, radius: f64) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let (area, mut records) = (origin.square_of(center, radius)?, Array::new());
            for own in nearest_first(world.bridges(area)?, area.centre(), |own| own.ends) {
                let ([a, b], id) = (own.ends.map(|[x, _, z]| [x, z]), StructureId::of(&own));
                if Area::new(a, b).overlap(&area).is_some() && world.structure(id)?.is_some() {
                    records.push(&record! {
                        "id" => own.id,
                        "ends" => origin.line_of(own.ends),
                        "width" => own.width,
                        "height" => own.height,
                        "structure" => id.to_string(),
                    });
                }
            }
            Ok(records)
        })
    }

    /// Likewise the reaches of rivers, as they were before any edit. Each has an `id`, `points` on the water that run
    /// downstream, and their `widths`. It `ends` in a `river`, a `lake`, the `sea` or at an `edge`, and `into` is the id
    /// of the next reach.
    #[func]
    fn get_rivers(&self, center: Vector3, radius: f64) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let all = world.features(origin.square_of(center, radius)?)?.rivers;
            let line =
                |own: &terrane::Reach| Vec::from_iter(own.points.iter().map(|at| at.position));
            let records = nearest_first(all, origin.on_map(center), line).map(|reach| {
                let widths = reach.points.iter().map(|point| point.width as f32);
                record! {
                    "id" => reach.id,
                    "points" => origin.line_of(line(&reach)),
                    "widths" => PackedFloat32Array::from_iter(widths),
                    "ends" => reach.ends.name(),
                    "into" => text(reach.into),
                }
            });
            Ok(records.collect())
        })
    }

    /// Likewise the lakes. Each has an `id`, the `level` of its surface, and the `outline` of its shore.
    #[func]
    fn get_lakes(&self, center: Vector3, radius: f64) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let all = world.features(origin.square_of(center, radius)?)?.lakes;
            let shore = |own: &terrane::Lake| {
                Vec::from_iter(own.outline.iter().map(|&[x, z]| [x, own.level, z]))
            };
            let records = nearest_first(all, origin.on_map(center), shore).map(|lake| {
                record! {
                    "id" => lake.id,
                    "level" => lake.level,
                    "outline" => origin.line_of(shore(&lake)),
                }
            });
            Ok(records.collect())
        })
    }

    /// Likewise the natural caves, with the nearest mouth first. Each has an `id`, a `mouth` on the ground just
    /// outside, and `chambers`, which has a point on the floor of each.
    #[func]
    fn get_caves(&self, center: Vector3, radius: f64) -> Array<VarDictionary> {
        self.ask(|world, origin| {
            let all = world.features(origin.square_of(center, radius)?)?.caves;
            let records =
                nearest_first(all, origin.on_map(center), |own| [own.mouth]).map(|cave| {
                    record! {
                        "id" => cave.id,
                        "mouth" => origin.to_local(cave.mouth),
                        "chambers" => origin.line_of(cave.chambers),
                    }
                });
            Ok(records.collect())
        })
    }
}

fn site_record(origin: Origin, site: &Site) -> VarDictionary {
    record! {
        "id" => site.id,
        "kind" => site.kind,
        "position" => origin.to_local(site.position),
        "transform" => origin.transform_of(site.position, site.rotation(), [1.0; 3]),
        "radius" => site.radius,
        "seed" => site.seed,
    }
}
