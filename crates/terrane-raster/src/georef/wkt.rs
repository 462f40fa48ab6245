//! Well-known text, in its first and second versions and in ESRI's dialect.

use proj4wkt::parser::{self, Attribute, Processor};

use super::{Crs, Ellipsoid, Projection, normalised};

/// The parser recurses, so this bounds its depth. The longest real definitions have about 100.
const MAX_BRACKETS: usize = 300;

const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS", "LOCAL_CS", "ENGCRS"];
const GEOGRAPHIC: &[&str] = &["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS"];
const VERTICAL: &[&str] = &["VERT_CS", "VERTCS", "VERTCRS", "VERTICALCRS"];
const UNITS: &[&str] = &["UNIT", "LENGTHUNIT", "ANGLEUNIT"];

/// `KEYWORD["word", 1, CHILD[...]]`
#[derive(Default)]
struct Node<'a> {
    keyword: &'a str,
    words: Vec<&'a str>,
    numbers: Vec<f64>,
    children: Vec<Node<'a>>,
}

struct Tree;

impl<'a> Processor<'a> for Tree {
    type Err = std::io::Error;
    type Output = Node<'a>;

    fn process<I>(&self, keyword: &'a str, _: usize, parts: I) -> std::io::Result<Node<'a>>
    where
        I: Iterator<Item = Attribute<'a, Node<'a>>>,
    {
        let mut node = Node { keyword, ..Node::default() };
        for part in parts {
            match part {
                Attribute::Quoted(word) | Attribute::Label(word) => node.words.push(word),
                Attribute::Number(digits) => node.numbers.extend(digits.parse::<f64>()),
                Attribute::Keyword(_, child) => node.children.push(child),
            }
        }
        Ok(node)
    }
}

impl Node<'_> {
    fn is(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| keyword.eq_ignore_ascii_case(self.keyword))
    }

    fn child(&self, keywords: &[&str]) -> Option<&Self> {
        self.children.iter().find(|child| child.is(keywords))
    }

    /// The first at any depth, in the order of the text.
    fn find(&self, keywords: &[&str]) -> Option<&Self> {
        self.is(keywords)
            .then_some(self)
            .or_else(|| self.children.iter().find_map(|child| child.find(keywords)))
    }

    fn name(&self) -> &str {
        self.words.first().copied().unwrap_or_default()
    }

    /// In metres or radians. The second version may give it on each axis.
    fn unit(&self) -> Option<f64> {
        let unit = self.child(UNITS).or_else(|| self.child(&["AXIS"])?.child(UNITS))?;
        unit.numbers.first().copied()
    }

    /// The first parameter that has one of these plain names, and its own unit if it has one.
    fn parameter(&self, names: &[&str]) -> Option<(f64, Option<f64>)> {
        let all = &self.child(&["CONVERSION"]).unwrap_or(self).children;
        let own = all
            .iter()
            .find(|own| own.is(&["PARAMETER"]) && names.contains(&&*normalised(own.name())))?;
        Some((*own.numbers.first()?, own.unit()))
    }
}

pub(super) fn parse(text: &str) -> Option<Crs> {
    // Round brackets are legal too. Names mean nothing here, so theirs may change with the rest.
    let text = text.replace('(', "[").replace(')', "]");
    if text.matches('[').count() > MAX_BRACKETS {
        return None;
    }
    // ESRI writes a vertical system after the horizontal one, with nothing around the two.
    let text = format!("ALL[{text}]");
    let all = parser::parse(&text, &Tree).ok()?;
    let (map, vertical) = (all.find(&[PROJECTED, GEOGRAPHIC].concat()), all.find(VERTICAL));
    let mut crs = map.map(horizontal).or(vertical.map(|_| Crs::default()))?;
    crs.height_unit = vertical.and_then(|vertical| {
        let axis = vertical.child(&["AXIS"]).and_then(|axis| axis.words.get(1));
        let is_depth = axis.is_some_and(|direction| direction.eq_ignore_ascii_case("down"))
            || vertical.parameter(&["direction"]).is_some_and(|(sign, _)| sign < 0.0);
        Some(vertical.unit()? * if is_depth { -1.0 } else { 1.0 })
    });
    Some(crs)
}

fn horizontal(map: &Node) -> Crs {
    let ellipsoid = map.find(&["SPHEROID", "ELLIPSOID"]).and_then(|own| match own.numbers[..] {
        [radius, inverse_flattening] => {
            Ellipsoid::new(radius * own.unit().unwrap_or(1.0), inverse_flattening)
        }
        _ => None,
    });
    if map.is(GEOGRAPHIC) {
        let unit = Some(map.unit().map_or(1.0, f64::to_degrees));
        return Crs { unit, is_geographic: true, ellipsoid, ..Crs::default() };
    }
    let unit = map.unit();
    let angle = |names| {
        map.parameter(names).map(|(value, own)| own.map_or(value.to_radians(), |own| value * own))
    };
    let projection = map
        .child(&["CONVERSION"])
        .unwrap_or(map)
        .child(&["PROJECTION", "METHOD"])
        .map(|method| Projection {
            true_latitude: angle(&["standardparallel1", "latitudeof1ststandardparallel"])
                .unwrap_or(0.0),
            origin_latitude: angle(&["latitudeoforigin", "latitudeofnaturalorigin"]).unwrap_or(0.0),
            scale: map
                .parameter(&["scalefactor", "scalefactoratnaturalorigin"])
                .map_or(1.0, |own| own.0),
            false_northing: map
                .parameter(&["falsenorthing"])
                .map_or(0.0, |(value, own)| value * own.or(unit).unwrap_or(1.0)),
            ..Projection::named(method.name())
        });
    Crs { unit, ellipsoid, projection, ..Crs::default() }
}
