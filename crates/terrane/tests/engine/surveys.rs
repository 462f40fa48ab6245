//! Surveys' files: their units, their coordinate systems, the files beside them and their packing.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use image::{ImageBuffer, ImageFormat, Luma};
use terrane::{ErrorKind, OpenSettings, Recipe, World};

use crate::elevation::height;
use crate::files::{encode, open_file, open_recipe};
use crate::support::Random;

/// The ground of every file in `fixtures/surveys`, which has 16 × 12 pixels, 10 m apart.
pub fn relief(column: u32, row: u32) -> f64 {
    f64::from(500 + 8 * column - 5 * row + column * row % 7)
}

pub fn pixels() -> impl Iterator<Item = (u32, u32)> + Clone {
    (0..12).flat_map(|row| (0..16).map(move |column| (column, row)))
}

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/surveys").join(name)
}

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(fixture(name)).unwrap()
}

fn open_among(name: &str, files: &[(&str, &[u8])]) -> terrane::Result<World> {
    open_recipe(&format!("[heightmap]\nfile = '{name}'"), files)
}

#[track_caller]
fn assert_true_ground(world: &World, name: &str) {
    let [east, south] = world.bounds().unwrap().max;
    assert!(
        (east / 150.0 - 1.0).abs() < 0.012 && (south / 110.0 - 1.0).abs() < 0.012,
        "{name}: {east} × {south}"
    );
    for (x, z) in pixels().step_by(5) {
        let found = height(world, east * (f64::from(x) / 15.0), south * (f64::from(z) / 11.0));
        assert!((found - relief(x, z)).abs() < 0.05, "{name}: {found} at {x}, {z}");
    }
}

#[track_caller]
fn assert_fixtures_true(names: &[&str]) {
    for name in names {
        let world = World::open(fixture(name)).unwrap();
        assert_true_ground(&world, name);
        assert_eq!(world.warnings(), [""; 0]);
    }
}

#[test]
fn a_map_in_feet_or_chains_has_its_true_size() {
    assert_fixtures_true(&["utm.tif", "feet-by-code.tif"]);
    assert_true_ground(&World::open(fixture("chains.tif")).unwrap(), "chains");
}

#[test]
fn degrees_and_grads_are_sized_on_their_own_globe() {
    assert_fixtures_true(&["nad27-degrees.tif", "grads.tif", "moon-degrees.tif"]);
}

#[test]
fn a_cylindrical_map_is_sized_at_its_latitude() {
    assert_fixtures_true(&[
        "esri-mercator.tif",
        "mercator-at-45.tif",
        "plate-carree.tif",
        "mars-equirectangular.tif",
        "equal-area.tif",
    ]);
}

#[test]
fn heights_take_the_unit_and_scale_that_the_file_declares() {
    assert_fixtures_true(&[
        "vertical-code.tif",
        "depths.tif",
        "centimetres.tif",
        "z-scale.tif",
        "vertical-prj.asc",
    ]);
    let unplaced = open_file("a.tif", &bytes("scale-unplaced.tif"), |own| own.spacing = Some(10.0));
    assert_true_ground(&unplaced.unwrap(), "unplaced");
}

#[test]
fn heights_are_the_stored_values_however_a_tiff_would_be_shown() {
    assert_fixtures_true(&["min-is-white.tif", "grey-as-rgb.tif", "quarter-turn.tif"]);
}

#[test]
fn the_files_beside_a_raster_place_it() {
    let names = ["world-file.tif", "auxiliary.png", "esri.bil", "envi-feet.img", "points.xyz"];
    assert_fixtures_true(&names);
    for name in names {
        let world = World::open(fixture(name)).unwrap();
        let beside = world.recipe().heightmap.as_ref().unwrap().sidecars();
        assert!(world.sources()[1..].iter().all(|source| beside.contains(&source.path().into())));
    }
}

#[test]
fn a_mask_marks_missing_data() {
    for name in ["mask.tif", "mask-beside.tif"] {
        let world = World::open(fixture(name)).unwrap();
        assert_eq!(world.raster_info().unwrap().nodata, 1);
        assert!((height(&world, 80, 60) - relief(8, 6)).abs() < 4.0);
    }
}

#[test]
fn any_band_can_hold_the_heights() {
    for name in ["planar.tif", "chunky.tif", "bil.img", "bip.img", "bsq.img"] {
        let open = |channel: Option<&str>| {
            let mut settings = OpenSettings::default();
            settings.channel = channel.map(Into::into);
            World::open_with(fixture(&format!("bands-{name}")), &settings)
        };
        assert_true_ground(&open(Some("5")).unwrap(), name);
        assert!(open(None).unwrap().assumptions().concat().contains("--channel"));
        assert!(open(Some("7")).unwrap_err().to_string().contains("no channel \"7\""));
    }
}

#[test]
fn a_world_file_puts_north_at_the_top_however_the_pixels_are_stored() {
    for turn in 0..8 {
        let [flip_x, flip_z, swap] = [1, 2, 4].map(|bit| turn & bit != 0);
        let ground = |column: u32, row: u32| {
            let (x, z) = if swap { (row, column) } else { (column, row) };
            (if flip_x { 15 - x } else { x }, if flip_z { 11 - z } else { z })
        };
        let (width, rows) = if swap { (12, 16) } else { (16, 12) };
        let picture = ImageBuffer::from_fn(width, rows, |column, row| {
            let (x, z) = ground(column, row);
            Luma([relief(x, z) as u16])
        });
        let [first, across, down] = [(0, 0), (1, 0), (0, 1)].map(|(column, row)| {
            let (x, z) = ground(column, row);
            [5e5 + 10.0 * f64::from(x), 5e6 - 10.0 * f64::from(z)]
        });
        let [across, down] = [across, down].map(|to| [to[0] - first[0], to[1] - first[1]]);
        let lines = [across, down, first].concat().into_iter().map(|n| format!("{n:.2}\r\n"));
        let text = format!("\u{feff}{}", lines.collect::<String>().replace('.', ","));
        let files =
            [("a.tif", &encode(picture, ImageFormat::Tiff)[..]), ("a.TFW", text.as_bytes())];
        assert_true_ground(&open_among("a.tif", &files).unwrap(), &format!("turn {turn}"));
    }
}

#[test]
fn what_cannot_be_made_true_gets_a_warning_that_names_the_remedy() {
    let (tiff, upright) = (bytes("world-file.tif"), "10 0 0 -10 500000 5000000");
    let projected = |method: &str, unit: f64| {
        format!("PROJCS[\"a\",PROJECTION[\"{method}\"],UNIT[\"b\",{unit}]]")
    };
    for (world_file, prj, remedy) in [
        ("8.66 5 5 -8.66 500000 5000000", projected("Transverse_Mercator", 1.0), "turned by 30.0°"),
        (upright, projected("Sinusoidal", 1.0), "gdalwarp -t_srs"),
        (upright, projected("Lambert_Conformal_Conic", 0.3048), "--height-scale 0.3048"),
        (upright, "<html>".into(), "the .prj beside it is not"),
        ("10 0 0", String::new(), "the world file beside it is not"),
    ] {
        let files =
            [("a.tif", &tiff[..]), ("a.wld", world_file.as_bytes()), ("a.prj", prj.as_bytes())];
        let warnings = open_among("a.tif", &files).unwrap().warnings().concat();
        assert!(warnings.contains(remedy), "{warnings}");
    }
}

#[test]
fn a_prj_is_parsed_in_each_dialect_and_its_names_mean_nothing() {
    let (grid, esri) =
        (bytes("vertical-prj.asc"), String::from_utf8(bytes("vertical-prj.prj")).unwrap());
    let second_version = r#"COMPOUNDCRS["a",
        PROJCRS["geographic feet", BASEGEOGCRS["b", ANGLEUNIT["degree",0.0174532925199433]],
            CONVERSION["c", METHOD["Transverse Mercator"], PARAMETER["False northing",0,LENGTHUNIT["foot",0.3048]]],
            CS[Cartesian,2], AXIS["(E)",east,LENGTHUNIT["metre",1]], AXIS["(N)",north,LENGTHUNIT["metre",1]]],
        VERTCRS["d", CS[vertical,1], AXIS["up",up,LENGTHUNIT["US survey foot",0.304800609601219]]]]"#;
    let utf16 = "\u{feff}".encode_utf16().chain(esri.encode_utf16()).flat_map(u16::to_le_bytes);
    for prj in [
        esri.replace("GCS_North", "Geographic_Web_Mercator").into_bytes(),
        utf16.collect(),
        second_version.into(),
        "Projection    UTM\r\nZone 10\r\nZunits        FEET\r\nUnits         METERS\r\n".into(),
    ] {
        let world = open_among("a.asc", &[("a.asc", &grid), ("a.prj", &prj)]).unwrap();
        assert_true_ground(&world, &String::from_utf8_lossy(&prj));
        assert_eq!([world.warnings(), world.assumptions()].concat(), [""; 0]);
    }
}

#[test]
fn statistics_beside_a_file_leave_its_hash_alone() {
    let tiff = bytes("utm.tif");
    let deep = "<a>".repeat(100_000) + &"</a>".repeat(100_000);
    let alone = open_among("a.tif", &[("a.tif", &tiff)]).unwrap();
    for xml in
        ["<PAMDataset><PAMRasterBand band=\"1\"><Metadata/></PAMRasterBand></PAMDataset>", &deep]
    {
        let files =
            [("a.tif", &tiff[..]), ("a.tif.aux.xml", xml.as_bytes()), ("a.prj", b"EPSG:4326")];
        assert_eq!(open_among("a.tif", &files).unwrap().hash(), alone.hash());
    }
}

/// Floats in cells of 10 m, with a pixel scale along z, the height of its tie point, and GDAL's XML.
fn tiff_with(value: fn(f64) -> f64, [scale, tie]: [f64; 2], xml: &str) -> Vec<u8> {
    use tiff::tags::Tag;
    let mut bytes = Cursor::new(Vec::new());
    let mut file = tiff::encoder::TiffEncoder::new(&mut bytes).unwrap();
    let mut image = file.new_image::<tiff::encoder::colortype::Gray32Float>(16, 12).unwrap();
    let tags = image.encoder();
    tags.write_tag(Tag::ModelPixelScaleTag, &[10.0, 10.0, scale][..]).unwrap();
    tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, 5e5, 5e6, tie][..]).unwrap();
    tags.write_tag(Tag::GeoKeyDirectoryTag, &[1_u16, 1, 0, 1, 4099, 0, 1, 9001][..]).unwrap();
    tags.write_tag(Tag::GdalNodata, "nan").unwrap();
    tags.write_tag(Tag::Unknown(42112), xml).unwrap();
    image
        .write_data(&pixels().map(|(x, z)| value(relief(x, z)) as f32).collect::<Vec<_>>())
        .unwrap();
    bytes.into_inner()
}

#[test]
fn a_careless_third_axis_or_metadata_leaves_heights_true() {
    let xml = "<GDALMetadata><Item name=\"by\">A & B, H?he</Item><Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.1</Item></GDALMetadata>";
    let mut latin = tiff_with(|h| 10.0 * h, [0.0; 2], xml);
    let at = latin.windows(4).position(|word| word == b"H?he").unwrap();
    latin[at + 1] = 0xF6;
    for tiff in [
        tiff_with(|h| h, [10.0, 0.0], ""),
        tiff_with(|h| h, [1.0, 500.0], ""),
        tiff_with(|h| 4.0 * h, [0.25, 0.0], ""),
        latin,
    ] {
        let world = open_among("a.tif", &[("a.tif", &tiff)]).unwrap();
        assert_true_ground(&world, "careless");
        let statistics = [("a.tif", &tiff[..]), ("a.tif.aux.xml", b"<PAMDataset/>")];
        assert_eq!(open_among("a.tif", &statistics).unwrap().hash(), world.hash());
    }
}

#[test]
fn a_recipe_that_mended_a_misreading_by_hand_gets_a_warning() {
    let text = "[heightmap]\nfile = 'a.tif'\nheight_scale = 0.01";
    let warnings =
        |name| open_recipe(text, &[("a.tif", &bytes(name))]).unwrap().warnings().concat();
    assert!(
        warnings("centimetres.tif").contains("`height_scale` multiplies")
            && warnings("utm.tif").is_empty()
    );
}

#[test]
fn headers_are_read_as_surveys_write_them() {
    let floats: Vec<u8> = pixels().flat_map(|(x, z)| (relief(x, z) as f32).to_be_bytes()).collect();
    let grid_float = "ncols 16\r\nnrows 12\r\nxllcorner 5e5\r\nyllcorner 5e6\r\ncellsize 10\r\nNODATA_value -9999\r\nbyteorder MSBFIRST";
    let words = pixels().flat_map(|(x, z)| {
        let padding = if x == 15 { &[9; 4][..] } else { &[] };
        [&(relief(x, z) as i16).to_be_bytes()[..], padding].concat()
    });
    let padded: Vec<u8> = [7; 10].into_iter().chain(words).collect();
    let gtopo = "BYTEORDER M\nNROWS 12\nNCOLS 16 columns\nNBITS 16\nSKIPBYTES 10\nTOTALROWBYTES 36\nNODATA -9999\nULXMAP 500005\nULYMAP 5e6\nXDIM 10\nYDIM 10";
    for (name, data, beside, header) in
        [("a.flt", &floats, "a.hdr", grid_float), ("A.DEM", &padded, "A.HDR", gtopo)]
    {
        let open = |data: &[u8]| open_among(name, &[(name, data), (beside, header.as_bytes())]);
        assert_true_ground(&open(data).unwrap(), name);
        assert!(open(&data[..300]).unwrap_err().to_string().contains("cut off"));
    }
}

fn xyz(line: impl Fn(f64, f64, f64) -> String) -> Vec<String> {
    pixels()
        .map(|(x, z)| {
            line(5e5 + 10.0 * f64::from(x) + 0.5, 5e6 - 10.0 * f64::from(z), relief(x, z))
        })
        .collect()
}

#[test]
fn gridded_xyz_is_read_in_any_order_and_as_any_program_writes_it() {
    let mut random = Random(5);
    for (header, mut lines) in [
        ("", xyz(|x, y, z| format!("  {x:.2}   {y:.2} {z:.2}"))),
        ("\u{feff}X,Y,Z\r\n", xyz(|x, y, z| format!("{x},{y},{z}\r"))),
        ("# Survey of 2019\n\n", xyz(|x, y, z| format!("{x}, {y}, {z}"))),
        ("Rechts;Hoch;Höhe\n", xyz(|x, y, z| format!("{x};{y};{z:.1};").replace('.', ","))),
        ("POINT_Y,POINT_X,value\n", xyz(|x, y, z| format!("{y},{x},{z}"))),
        ("", xyz(|x, y, z| format!("{} {y} {z}", x + z % 3.0 / 1000.0))),
        ("", xyz(|x, y, z| format!("{x}\t{y}\t{z:.1}").replace('.', ","))),
        (
            "\"id\",\"Northing\",\"Easting\",\"Elevation (m)\"\n",
            xyz(|x, y, z| format!("\"p\",{y},{x},{z}")),
        ),
    ] {
        lines.sort_by_cached_key(|_| random.bits());
        let text = format!("{header}{}\n\n", lines.join("\n"));
        for name in ["a.xyz", "a.txt"] {
            assert_true_ground(&open_among(name, &[(name, text.as_bytes())]).unwrap(), &lines[0]);
        }
    }
}

#[test]
fn xyz_may_have_gaps_and_rounded_degrees() {
    let step = 1.0 / 3600.0;
    let points = (0..60)
        .flat_map(|z| (0..900).map(move |x| (x, z)))
        .filter(|&(x, z)| x != 7 && (x, z) != (3, 3));
    let lines: Vec<_> = points
        .map(|(x, z)| format!("{:.6} {:.6} {x}", 9.0 + step * f64::from(x), step * f64::from(z)))
        .collect();
    let world = open_among("a.xyz", &[("a.xyz", lines.join("\n").as_bytes())]).unwrap();
    let info = world.raster_info().unwrap();
    assert_eq!((info.width, info.height, info.nodata), (900, 60, 61));
    assert!((world.bounds().unwrap().max[0] / (899.0 * 30.922) - 1.0).abs() < 0.002);
    assert!(world.assumptions().concat().contains("taken as degrees"));
}

#[test]
fn xyz_that_is_no_grid_is_refused_with_the_cause() {
    let mut random = Random(6);
    let scattered = (0..500)
        .map(|_| format!("{:.2} {:.2} 5\n", random.between(0.0, 99.0), random.between(0.0, 99.0)));
    for (text, cause) in [
        (scattered.collect(), "gdal_grid"),
        ("0 0 1\n1 0 2\n0 0 3".to_string(), "two heights"),
        ("0 0 1\n1 0 2\n0 1".into(), "line 3 is not a point"),
        ("0;0;999,5\n1;0;1.200".into(), "both points and commas"),
        ("0 0 high\n1 0 2".into(), "line 1 is not a point"),
        ("x y z".into(), "no line of three numbers"),
        ("0 0 1\n1e308 0 2\n-1e308 1 3".into(), "line 2 is not a point"),
    ] {
        let error = open_among("a.xyz", &[("a.xyz", text.as_bytes())]).unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut file = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    file.write_all(bytes).unwrap();
    file.finish().unwrap()
}

#[test]
fn one_raster_is_read_from_a_zip_or_a_gz_with_the_files_beside_it() {
    let [data, header, grid, prj] =
        ["esri.bil", "esri.hdr", "vertical-prj.asc", "vertical-prj.prj"].map(bytes);
    let survey = zipped(&[
        ("readme.txt", b"Heights"),
        ("preview.png", &bytes("auxiliary.png")),
        ("__MACOSX/dem/._a.bil", b"\0\x05"),
        ("dem/a.hdr", &header),
        ("dem/a.bil", &data),
    ]);
    assert_true_ground(&open_among("a.zip", &[("a.zip", &survey)]).unwrap(), "zip");
    let text = zipped(&[
        ("readme.txt", b"Heights"),
        ("a.png", &bytes("auxiliary.png")),
        ("a.txt", &bytes("points.xyz")),
    ]);
    assert_true_ground(&open_among("a.zip", &[("a.zip", &text)]).unwrap(), "text");
    let files = [("a.asc.gz", &gzipped(&grid)[..]), ("a.prj", &prj)];
    assert_true_ground(&open_among("a.asc.gz", &files).unwrap(), "gz");

    let tile = vec![1; 2 * 31 * 31];
    let plain = open_among("N60E010.hgt", &[("N60E010.hgt", &tile)]).unwrap();
    for (name, packed) in
        [("N60E010.hgt.gz", gzipped(&tile)), ("download.zip", zipped(&[("N60E010.hgt", &tile)]))]
    {
        assert_eq!(open_among(name, &[(name, &packed)]).unwrap().bounds(), plain.bounds());
    }
}

#[test]
fn an_archive_that_holds_no_single_whole_raster_is_refused() {
    let tiff = bytes("utm.tif");
    let (gz, mut vast) = (gzipped(&tiff), zipped(&[("a.tif", &tiff)]));
    let entry = vast.windows(4).rposition(|start| start == b"PK\x01\x02").unwrap();
    vast[entry + 24..entry + 28].copy_from_slice(&(3_u32 << 30).to_le_bytes());
    for (packed, cause) in [
        (zipped(&[("a.tif", &tiff), ("b.tif", &tiff)]), "\"a.tif\", \"b.tif\""),
        (gz[..gz.len() - 20].into(), "cut off"),
        (zipped(&[("a.tif", &tiff)])[..200].into(), "cut off"),
        (gzipped(&gz), "unpack it first"),
        (vast, "limit of 2 GiB"),
    ] {
        let error = open_among("a.zip", &[("a.zip", &packed)]).unwrap_err().to_string();
        assert!(error.starts_with("a.zip") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_format_that_is_not_read_gets_a_refusal_that_suggests_gdal_translate() {
    // Each is smooth and square, as a headerless heightmap is.
    for start in [&b"UHL1"[..], b"TERRAGENTERRAIN ", b"binterr1.3", b"CDF\x01\0"] {
        let mut file: Vec<u8> = (0..64 * 64).map(|at| (at / 32) as u8).collect();
        file[..start.len()].copy_from_slice(start);
        let error = open_file("a.dat", &file, |_| {}).unwrap_err();
        assert!(error.kind() == ErrorKind::Format && error.to_string().contains("gdal_translate"));
    }
    let unknown = open_file("a.dem", b"   A USGS quadrangle, by its name", |_| {}).unwrap_err();
    assert!(unknown.to_string().contains("gdal_translate"));
}

#[test]
fn a_scrambled_survey_or_sidecar_never_panics() {
    let mut random = Random(8);
    let mut names: Vec<_> = std::fs::read_dir(fixture(""))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    let mut opened = 0;
    for name in names.iter().filter(|name| {
        [".tif", ".png", ".bil", ".img", ".asc", ".xyz"].iter().any(|end| name.ends_with(end))
    }) {
        let stem = &name[..name.len() - 3];
        for _ in 0..25 {
            let own = names.iter().filter(|other| other.starts_with(stem));
            let mut files: Vec<_> = own.map(|other| (other.as_str(), bytes(other))).collect();
            for _ in 0..3 {
                let which = random.bits() as usize % files.len();
                let file = &mut files[which].1;
                let at = random.bits() as usize % file.len().min(700);
                file[at] = if random.one_in(2) { random.bits() as u8 } else { b"09e-"[at % 4] };
            }
            let mut settings = OpenSettings::default();
            settings.files =
                Some(files.into_iter().map(|(name, bytes)| (name.into(), bytes.into())).collect());
            let recipe =
                Recipe::from_toml(&format!("scatter = []\n[heightmap]\nfile = '{name}'")).unwrap();
            match World::from_recipe_with(recipe, &settings) {
                Ok(world) => {
                    assert!(height(&world, 0, 0).is_finite(), "{name}");
                    opened += 1;
                }
                Err(error) => assert!(error.to_string().starts_with(name.as_str()), "{error}"),
            }
        }
    }
    assert!(opened > 100);
}
