//! Every kind of edit, and taking them back.

use terrane::recipe::Colour;
use terrane::{
    Anchor, Area, Door, Edit, Link, Marker, Model, NewProp, NewStructure, Stamp, World, Zone,
};

use super::Session;

const KINDS: u32 = 38;
const PLAYERS: u64 = 3;

impl Session<'_> {
    /// Each kind comes once in a round, in any order.
    pub fn edit(&mut self) {
        let (deck, bits) = (&mut self.soak.deck, self.soak.random.bits() as usize);
        if deck.is_empty() {
            deck.extend(0..KINDS);
        }
        let kind = deck.swap_remove(bits % deck.len());
        // An edit that finds nothing to change first makes something.
        for _ in 0..2 {
            match self.make_edit(kind) {
                Ok((edit, own)) => return self.apply(edit, own),
                Err(needed) => {
                    let (edit, own) = self.make_edit(needed).unwrap();
                    self.apply(edit, own);
                }
            }
        }
    }

    /// On the ground, or in a cave or a tunnel under it.
    pub fn spot(&mut self, [x, z]: [f64; 2]) -> [f64; 3] {
        let top = self.soak.twin.height([x, z]).unwrap().unwrap_or_default();
        let under = self.soak.twin.floor([x, top - 1.0, z]).unwrap();
        [x, under.filter(|_| !self.soak.random.one_in(3)).unwrap_or(top), z]
    }

    /// An edit and the area that it may change, or else the kind of edit that must come first.
    fn make_edit(&mut self, kind: u32) -> Result<(Edit, Area), u32> {
        let (at, twin) = (self.soak.near(25.0), self.soak.twin.clone());
        let (spot @ [x, y, z], random) = (self.spot(at), &mut self.soak.random);
        let (radius, height) = (random.between(1.0, 18.0), random.between(0.1, 6.0));
        let mut beside = |reach: f64| at.map(|c| c + random.between(-reach, reach));
        let points = vec![at, beside(radius), beside(radius)];
        let [from, to] =
            [1, 2].map(|at| [points[at][0], y - random.between(-2.0, 7.0), points[at][1]]);
        let rotation = Some([(); 4].map(|()| random.between(-1.0, 1.0) as f32));
        let (size, thick) = ([(); 3].map(|()| random.between(2.0, 9.0)), random.between(1.0, 4.0));
        let (number, is_usual) = (random.bits() as u32 % 1000, !random.one_in(3));
        let material = is_usual.then(|| "rock".to_owned());

        let near = Area::around(at, 40.0);
        let mut structure = || self.soak.pick(&twin.structures(near).unwrap()).ok_or(14_u32);
        let mut own = Area::around(at, 1.3 * radius + 4.0 * twin.spacing());
        // Props and data change by the plot, and volumes by the brick.
        if kind >= 9 {
            own = Area::around(at, 100.0);
        }
        let edit = match kind {
            0 => Edit::Raise { at, radius, height },
            1 => Edit::Lower { at, radius, depth: height },
            2 => Edit::Smooth { at, radius, strength: 0.8 },
            3 => Edit::Flatten { at, radius, height: None, strength: 1.0 },
            4 => Edit::Paint { at, radius, colour: Some(Colour([200, 30, 30])), strength: 0.7 },
            5 => {
                self.soak.holes.push(at);
                Edit::CutHole { at, radius: radius / 3.0 }
            }
            6 => Edit::CloseHole { at, radius },
            7 => Edit::PaintMaterial { at, radius, material, strength: 0.9 },
            8 => {
                let picture = Stamp::new([2, 1], vec![9000, 65_535]).unwrap();
                Edit::Stamp { at, size: radius, height, angle: 60.0 * height, picture }
            }
            9 => Edit::crater(at, radius),
            10 => Edit::AddProp(NewProp::new("rock", at)),
            11 => Edit::AddNumberedProp { prop: NewProp::new("tree", at), number: number % 4 },
            12 | 13 => {
                let prop = twin.nearest_prop(at, 25.0, None).unwrap().ok_or(10_u32)?.id;
                if kind == 13 {
                    self.apply(Edit::RemoveProp(prop), own);
                }
                if kind == 13 { Edit::RestoreProp(prop) } else { Edit::RemoveProp(prop) }
            }
            14 => {
                let deck = [radius as f32, 0.3, radius as f32];
                let new = NewStructure::cuboid([x, y + height - 1.0, z], deck);
                Edit::AddStructure(new.turned(60.0 * height))
            }
            15 => {
                own = Area::around([0.0; 2], 100.0);
                let model =
                    if is_usual { Model::footbridge(radius as f32 + 4.0) } else { Model::house() };
                Edit::AddModel { name: format!("model {}", number % 2), model }
            }
            16 => {
                let name =
                    twin.model_names().pop().filter(|name| name != Model::BOX).ok_or(15_u32)?;
                let mut new = NewStructure::new(&name, spot).turned(60.0 * height);
                (new.walkable, new.id) = (is_usual, Some(number.into()).filter(|own| own % 2 == 0));
                Edit::AddStructure(new)
            }
            17 | 18 => {
                let structure = structure()?;
                own = own.joined(&structure.area().grown(70.0));
                match kind {
                    17 => Edit::RemoveStructure(structure.id),
                    _ => Edit::MoveStructure { id: structure.id, position: spot, rotation },
                }
            }
            19 => {
                let mut link = Link::new(spot, self.spot(points[1]));
                (link.both_ways, link.cost) = (is_usual, Some(height).filter(|&own| own < 3.0));
                Edit::AddLink(link)
            }
            20 => Edit::AddDoor(Door::new(spot, radius, 3.0, 60.0 * height)),
            21 => Edit::AddZone(Zone::new("fire", points)),
            22 | 23 => {
                let mut markers = twin.markers(near).unwrap();
                markers.retain(|own| kind == 22 || !matches!(own, Marker::Zone(_)));
                let marker = self.soak.pick(&markers).ok_or(20_u32)?.id();
                own = own.grown(50.0);
                if kind == 22 {
                    Edit::RemoveMarker(marker)
                } else {
                    Edit::SetOpen { marker, open_to: number % 2 }
                }
            }
            24..=26 => {
                let to = match kind {
                    24 => Anchor::Ground(at),
                    25 => {
                        Anchor::Prop(twin.nearest_prop(at, 25.0, None).unwrap().ok_or(10_u32)?.id)
                    }
                    _ => Anchor::Structure(structure()?.id),
                };
                own = own.grown(100.0);
                Edit::Attach { to, data: (number % 8 > 0).then(|| vec![7; number as usize]) }
            }
            27 => Edit::Dig { from, to: None, radius: thick },
            28 | 29 => Edit::Dig { from: spot, to: Some(to), radius: thick },
            30 => Edit::Fill { from, to: Some(to), radius: thick, material },
            31 => Edit::DigBox { at: from, size, rotation },
            32 => Edit::FillBox { at: from, size, rotation, material },
            33 => Edit::SmoothVolume { at: spot, radius: 2.0 * thick + 3.0, strength: 0.9 },
            34 => Edit::Level(terrane::Level {
                points,
                width: thick,
                height: Some(y - height + 2.0),
                end_height: Some(y).filter(|_| number % 2 == 0),
                polygon: number % 3 == 0,
                edge: f64::from(number % 5),
                keep_props: !is_usual,
                material,
            }),
            35 => Edit::Pour { at, volume: radius * height },
            _ => {
                own = super::everywhere().grown(100.0);
                Edit::Flow { seconds: height / 5.0 }
            }
        };
        Ok((edit, own))
    }

    /// Promises 2 and 6. It may change only `own`, and nothing if it is refused.
    fn apply(&mut self, edit: Edit, own: Area) {
        let player = (self.soak.random.bits() % (PLAYERS + 1)).checked_sub(1);
        let apply = |world: &World| match player {
            Some(player) => world.apply_as(player as u32, &edit),
            None => world.apply(&edit),
        };
        println!("  {player:?}: {:.400}", format!("{edit:?}"));
        let (before, computed) = (self.world.hash(), self.world.stats().tiles_computed);
        let report = apply(&self.world);
        assert!(self.has_workers || self.world.stats().tiles_computed <= computed + 4);
        assert_eq!(report, apply(&self.soak.twin));
        self.joiner.iter().for_each(|joiner| assert_eq!(report, joiner.apply(&edit)));
        self.assert_in_step(&edit);
        let Ok(report) = report else { return assert_eq!(self.world.hash(), before) };
        let own = own.grown(if report.data_removed.is_empty() { 0.0 } else { 64.0 });
        let is_own = |area: Area| own.contains(area.min) && own.contains(area.max);
        assert!(report.area.is_none_or(is_own), "{report:?}");
        self.soak.applied.insert(std::mem::discriminant(&edit));
        if !matches!(edit, Edit::Flow { .. }) {
            self.hashes[0].push(before);
        }
    }

    /// Some steps back, and fewer forwards. Each leads to a hash that the world has had.
    pub fn undo_or_redo(&mut self) {
        let [back, forwards] = [4, 3].map(|most| self.soak.random.bits() as usize % most);
        for way in [vec![0; back], vec![1; forwards]].concat() {
            let (step, before) = ([World::undo, World::redo][way], self.world.hash());
            let has_stepped = step(&self.world).unwrap();
            println!("  {}: {has_stepped}", ["undo", "redo"][way]);
            assert_eq!(step(&self.soak.twin), Ok(has_stepped));
            let expected = if has_stepped { self.hashes[way].pop() } else { Some(before) };
            assert!(expected.is_none_or(|hash| hash == self.world.hash()));
            self.hashes[1 - way].extend(has_stepped.then_some(before));
            self.soak.count("undos", has_stepped);
        }
        self.send_everything();
        self.assert_in_step("undo");
    }

    /// The region of the area that it reports is all that a client needs.
    pub fn undo_or_redo_as_a_player(&mut self) {
        for _ in 0..2 {
            let (player, before) = ((self.soak.random.bits() % PLAYERS) as u32, self.world.hash());
            let way = usize::from(self.soak.random.one_in(3));
            let step = [World::undo_as, World::redo_as][way];
            let report = step(&self.world, player).unwrap();
            println!(
                "  {} as {player}: {:?}",
                ["undo", "redo"][way],
                report.as_ref().map(|own| own.area)
            );
            assert_eq!(report, step(&self.soak.twin, player).unwrap());
            self.hashes[0].extend(report.is_some().then_some(before));
            self.soak.count("players' undos", report.is_some());
            report.and_then(|own| own.area).into_iter().for_each(|area| self.send(area));
            self.assert_in_step("a player's undo");
        }
    }
}
