//! `path`, `agents`, and the navmesh of `build`.

use image::{GrayImage, Luma};
use serde_json::Value;

use crate::support::Folder;

/// A wall down the middle with a gap at its south end, and a closed cell in the north-east.
fn walled(folder: &Folder) {
    let is_wall = |x: u32, z: u32| x == 20 && z < 25 || x.abs_diff(33).max(z.abs_diff(5)) == 3;
    GrayImage::from_fn(40, 30, |x, z| Luma([255 * u8::from(!is_wall(x, z))]))
        .save(folder.path("map.png"))
        .unwrap();
}

#[test]
fn path_tells_its_outcomes_apart() {
    let folder = Folder::new();
    walled(&folder);
    folder.write(
        "asked.csv",
        "From X;From Z;To X;To Z;note\n17;21;24;21;round\n2;2;33;4,5;cell\n20,5;3;2;2\n2;2;-9;2\n",
    );
    let paths = folder.json("path map.png --as walkable --radius 0 --queries asked.csv -o out/paths.png --picture-size 200")["paths"].clone();
    assert_eq!(
        [0, 1, 2, 3].map(|at| paths[at]["status"].as_str().unwrap()),
        ["found", "unreachable", "start_off_mesh", "goal_off_mesh"]
    );
    assert_eq!(
        (paths[0]["length"].as_f64(), paths[0]["points"][1].to_string()),
        (Some(11.0), "[20.0,0.0,25.0]".into())
    );
    assert_eq!(
        paths[1]["points"].as_array().unwrap().last().unwrap().to_string(),
        "[33.0,0.0,2.0]"
    );
    assert_eq!(
        [&paths[2]["reason"], &paths[3]["reason"]],
        ["the start is in a no-go area", "the goal is outside the world"]
    );
    assert_eq!(image::open(folder.path("out/paths.png")).unwrap().width(), 200);
}

#[test]
fn bad_queries_name_their_cause() {
    let folder = Folder::new();
    folder.write("broken.csv", "from_x,from_z,to_x,to_z\n1,2,3,4\n1,2,east,4\n");
    folder.write("nan.csv", "from_x,from_z,to_x,to_z\n1,2,NaN,4\n");
    folder.fails("path highlands --queries broken.csv", 1, "line 3, column to_x");
    folder.fails(
        "path highlands --queries nan.csv",
        1,
        "line 2: the position [NaN, 4.0] is not finite",
    );
    folder.fails("path highlands --from 0,0 --to 1e12,0", 1, "past the limit");
    folder.fails("path highlands --from 0,0 --to 5,0 --radius -1", 1, "the radius is -1");
    folder.fails("path highlands --from 0,0 --to 5,0 --max-slope 100", 1, "the slope limit is 100");
    folder.fails("path highlands --from 0,0 --to 5,0 -o a.glb", 1, "end it in .png");
    folder.fails("path highlands --from 0,0", 2, "--to");
    folder.fails("agents highlands --seconds -1", 1, "--seconds");
    folder.fails("agents highlands --count 99999 --seconds 80000", 1, "past the limit");
}

fn assert_thrived(report: &Value) {
    let [agents, alive, meals, stuck] =
        ["agents", "alive", "meals", "stuck"].map(|key| report[key].as_u64().unwrap());
    assert!(
        alive * 10 > agents * 9 && meals > agents && stuck == 0,
        "{agents} {alive} {meals} {stuck}"
    );
}

#[test]
fn agents_thrive_on_every_preset() {
    let folder = Folder::new();
    for preset in terrane::Recipe::preset_names() {
        assert_thrived(&folder.json(&format!("agents {preset} --count 20 --seconds 260")));
    }
}

#[test]
fn agents_run_alike_at_any_thread_count() {
    let folder = Folder::new();
    let hash = |flags| {
        folder.json(&format!("agents highlands --count 30 --seconds 40 {flags}"))["state_hash"]
            .clone()
    };
    assert_eq!(
        hash("--threads 1 --simd scalar"),
        hash("--threads 3 -o trails.png --picture-size 64")
    );
    assert!(image::open(folder.path("trails.png")).is_ok());
}

#[test]
fn build_writes_a_navmesh_that_covers_the_free_ground() {
    let folder = Folder::new();
    walled(&folder);
    folder.json("build map.png --as walkable --radius 0 -o out --map walkable --picture-size 80");
    let text = String::from_utf8(folder.read("out/navmesh.obj")).unwrap();
    let rows = |kind| {
        text.lines().filter_map(move |line| line.strip_prefix(kind)).map(|rest: &str| {
            Vec::from_iter(rest.split(' ').map(|word| word.parse::<f64>().unwrap()))
        })
    };
    let (vertices, mut area) = (Vec::from_iter(rows("v ")), 0.0);
    for face in rows("f ") {
        let corner = |at: usize| &vertices[face[at % face.len()] as usize - 1];
        area += (0..face.len())
            .map(|at| corner(at)[2] * corner(at + 1)[0] - corner(at)[0] * corner(at + 1)[2])
            .sum::<f64>()
            / 2.0;
    }
    assert_eq!(area, 1200.0 - 25.0 - 24.0);
    let map = image::open(folder.path("out/map.png")).unwrap().to_rgb8();
    let ([red, green, _], wall) = (map.get_pixel(10, 10).0, map.get_pixel(41, 10).0);
    assert!(green > red && wall[0] > wall[1] && wall[1] < 90, "{wall:?}");
}

#[test]
#[ignore = "needs ../shared/data"]
fn published_maps_give_their_published_lengths() {
    let folder = Folder::new();
    for name in ["arena", "across_the_cape"] {
        ["png", "csv"].iter().for_each(|ending| folder.borrow(&format!("paths/{name}.{ending}")));
        let paths =
            folder.json(&format!("path {name}.png --as walkable --radius 0 --queries {name}.csv"))
                ["paths"]
                .clone();
        for (number, row) in String::from_utf8(folder.read(&format!("{name}.csv")))
            .unwrap()
            .lines()
            .skip(1)
            .enumerate()
        {
            let (shortest, length): (f64, _) = (
                row.rsplit(',').next().unwrap().trim().parse().unwrap(),
                paths[number]["length"].as_f64().unwrap(),
            );
            assert!(
                paths[number]["status"] == "found" && (length - shortest).abs() <= 1e-4 * shortest,
                "{name} {row}: {length}"
            );
        }
    }
}

#[test]
#[ignore = "needs ../shared/data"]
fn agents_thrive_on_real_pictures() {
    let folder = Folder::new();
    for name in ["starry_night.jpg", "coffee.png"] {
        folder.borrow(&format!("pictures/{name}"));
        assert_thrived(&folder.json(&format!("agents {name} --count 200 --seconds 300")));
    }
}
