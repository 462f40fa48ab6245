//! `features` and `--like`.

use serde_json::Value;

use crate::support::Folder;

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[test]
fn listed_rivers_are_where_sample_finds_flowing_water() {
    let (folder, line) = (Folder::new(), "features riverlands --area -4000,-4000,4000,4000");
    let report = folder.json(line);
    let [rivers, lakes] = ["rivers", "lakes"].map(|key| report[key].as_array().unwrap());
    let (mut csv, mut levels) = (String::from("x,z\n"), Vec::new());
    for reach in rivers {
        let points = reach["points"].as_array().unwrap();
        assert_eq!(points.len(), numbers(&reach["widths"]).len());
        assert!(["river", "lake", "sea"].contains(&reach["ends"].as_str().unwrap()));
        assert_eq!(reach["into"].is_string(), reach["ends"] == "river");
        let middle = numbers(&points[points.len() / 2]);
        csv += &format!("{},{}\n", middle[0], middle[2]);
        levels.push(middle[1]);
    }
    folder.write("middles.csv", csv);
    let sampled = folder.json("sample riverlands --points middles.csv");
    let mut flowing = 0;
    for (point, level) in sampled["points"].as_array().unwrap().iter().zip(levels) {
        let [height, depth] = ["height", "water_depth"].map(|key| point[key].as_f64().unwrap());
        assert!(depth > 0.0 && (height + depth - level).abs() < 1.0, "{point} at {level}");
        flowing += usize::from(numbers(&point["flow"]) != [0.0; 2]);
    }
    assert!(rivers.len() > 20 && 10 * flowing > 9 * rivers.len());

    let text =
        String::from_utf8(folder.run(&format!("{line} --only rivers,lakes")).stdout).unwrap();
    assert_eq!(text.lines().count(), 1 + rivers.len() + lakes.len());
    folder.fails("features riverlands --area 0,0,1e6,1e6", 1, "131 km");
}

#[test]
fn listed_roads_join_listed_sites_on_the_ground_that_sample_finds() {
    let (folder, line) = (Folder::new(), "features riverlands --area -2000,-2000,2000,2000");
    let report = folder.json(line);
    let wider = folder.json("features riverlands --area -6000,-6000,6000,6000 --only sites");
    let (sites, mut bridges) = (wider["sites"].as_array().unwrap(), 0);
    assert!(
        wider.get("roads").is_none()
            && report["sites"].as_array().unwrap().iter().all(|own| sites.contains(own))
    );
    for road in report["roads"].as_array().unwrap() {
        let points = road["points"].as_array().unwrap();
        for (key, end) in [("from", &points[0]), ("to", &points[points.len() - 1])] {
            let site = sites.iter().find(|site| site["id"] == road[key]).unwrap();
            assert!(
                numbers(&site["position"])
                    .iter()
                    .zip(numbers(end))
                    .all(|(a, b)| (a - b).abs() < 0.02)
            );
        }
        for bridge in road["bridges"].as_array().unwrap() {
            assert!(
                points.contains(&bridge["ends"][1])
                    && bridge["deck"].as_array().unwrap().len() == 4
            );
            bridges += 1;
        }
    }
    let capital = sites.iter().find(|site| site["kind"] == "capital").unwrap();
    let [x, y, z] = numbers(&capital["position"])[..] else { panic!() };
    let sampled = folder.json(&format!("sample riverlands --at {x},{z}"));
    assert!(bridges > 0 && (sampled["points"][0]["height"].as_f64().unwrap() - y).abs() < 0.02);
    assert!(String::from_utf8(folder.run(line).stdout).unwrap().contains(": capital at "));

    folder.write("own.toml", "preset = 'riverlands'\nstage = [{ name = 'lava', version = 3 }]");
    folder.fails("info own.toml", 1, "version 3 of the stage `lava`");
}

#[test]
fn a_heightmap_like_a_preset_is_built_and_saved_with_its_look() {
    let folder = Folder::new();
    let valley =
        image::GrayImage::from_fn(41, 41, |x, y| [(6 * x.abs_diff(20) + 2 * y) as u8].into());
    valley.save(folder.path("a.png")).unwrap();
    let world = "a.png --spacing 30 --height-range 100,300 --like sierra";
    let report = folder.json(&format!("build {world} -o out --picture-size 64"));
    assert!(report["props"]["pine"].as_u64().unwrap() > 100, "{report}");

    folder.json(&format!("edit {world} --crater 90,90,5 -o a.terrane"));
    std::fs::remove_file(folder.path("a.png")).unwrap();
    let rivers = &folder.json("features a.terrane --area 0,0,1200,1200")["rivers"];
    assert!(rivers.as_array().unwrap().iter().any(|reach| reach["ends"] == "edge"), "{rivers}");
    folder.fails("info a.terrane --like fjords", 1, "the look of a preset");
}
