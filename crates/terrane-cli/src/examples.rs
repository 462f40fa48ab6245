//! The examples that end each `--help`.

pub const OVERVIEW: &str = "\
Examples:
  terrane build riverlands -o out        # a mesh and two pictures of a preset
  terrane build island.png -o out        # the same from a heightmap or a picture
  terrane new my.toml                    # a recipe to edit
  terrane agents highlands -o map.png    # foragers and their trails
  terrane export dunes --to unity -o u   # files for an engine
  terrane carve caves -o caves.png       # a side-view map

Presets with rivers without end: riverlands, sierra, badlands and fjords.
Of generator 1: highlands, alpine, canyon, dunes, archipelago and valley. In side view: caves and islands.";

pub const NEW: &str = "\
Examples:
  terrane new my.toml --preset riverlands
  terrane new level.toml --preset caves";

pub const INFO: &str = "\
Examples:
  terrane info valley
  terrane info N44W072.hgt --json";

pub const BUILD: &str = "\
Examples:
  terrane build sierra -o out --seed 7
  terrane build N44W072.hgt --like sierra -o out
  terrane build my.toml -o out --viewer -500,120 --eye 40 --heading 90
  terrane build mine.terrane -o out --viewer 20,-6.5,0
  terrane build island.png -o out --spacing 4 --height-range -20,300";

pub const SAMPLE: &str = "\
Examples:
  terrane sample highlands --at -5,120 --at 0,0
  terrane sample mine.terrane --inside 20,-6.5,0 --inside -3,40,8
  terrane sample my.toml --points spawns.csv --json";

pub const FEATURES: &str = "\
Examples:
  terrane features riverlands --area -2000,-2000,2000,2000
  terrane features N44W072.hgt --like sierra --area 0,0,9000,9000 --json";

pub const FLY: &str = "\
Examples:
  terrane fly canyon --distance 1000 --budget 1
  terrane fly my.toml --no-wait --keep-explored seen.terrane";

pub const EDIT: &str = r##"Examples:
  terrane edit highlands -o slot.terrane --crater 10,-20,6
  terrane edit slot.terrane --edits battle.jsonl

Each line of an edit list is one JSON object:
  {"crater": {"at": [10, -20], "radius": 6}}
  {"raise": {"at": [0, 0], "radius": 30, "height": 8}}
  {"paint": {"at": [0, 0], "radius": 5, "colour": "#c8b070"}}
  {"stamp": {"at": [0, 0], "size": 200, "height": 40, "picture": "hill.png"}}
  {"dig": {"from": [0, 12, 0], "to": [30, 10, 0], "radius": 2}}
  {"fill": {"from": [0, 20, 0], "to": [9, 20, 0], "radius": 1.5, "material": "rock"}}
  {"level": {"points": [[0, 0], [40, 0], [40, 30]], "width": 4, "height": 2.5}}
  {"paint_material": {"at": [5, 5], "radius": 3, "material": "dirt"}}
  {"pour": {"at": [5, 5], "volume": 40}}
  {"flow": {"seconds": 60}}
  {"add_structure": {"model": "tower.obj", "position": [10, 31, 4], "angle": 90}}
  {"add_structure": {"model": "house", "position": [40, 0]}}
  {"add_link": {"from": [0, 9, 0], "to": [0, 3, 4], "kind": "jump"}}
  {"attach": {"to": {"ground": [5, 5]}, "data": "3 coins"}}
The others are lower, smooth, flatten, cut_hole, close_hole, dig_box, fill_box, smooth_volume, add_prop,
add_numbered_prop, remove_prop, restore_prop, add_model, move_structure, remove_structure, add_door,
add_zone, set_open and remove_marker."##;

pub const PATH: &str = "\
Examples:
  terrane path highlands --from 0,0 --to 300,-100 --snap 20 -o path.png
  terrane path town.terrane --from 0,0 --to 40,34.2,0 --cost road=0.3 --cost water=inf
  terrane path maze.png --as walkable --radius 0 --queries trips.csv --json";

pub const AGENTS: &str = "\
Examples:
  terrane agents highlands -o trails.png
  terrane agents my.toml --count 1000 --seconds 30 --json";

pub const EXPORT: &str = "\
Examples:
  terrane export alpine --to unity -o unity --area 0,0,2048,2048
  terrane export valley --to unreal -o unreal --size 2017
  terrane export my.toml --to gltf -o meshes --area -200,-200,200,200 --max-error 0.05
  terrane export riverlands --to gltf -o godot --area 0,0,300,300 --prop-nodes";

pub const CARVE: &str = "\
Examples:
  terrane carve caves --picture caves.png
  terrane carve islands --capsule 850,640,1300,720,14 --settle -o level.terrane
  terrane carve sprite.png --circle 300,120,40 --scorch 6 -o carved.png -o carved.glb";

pub const SCHEMA: &str = "\
Examples:
  terrane schema > recipe.schema.json
  terrane schema --side > side.schema.json

Start a recipe with the line `#:schema ./recipe.schema.json` for an editor to use it.";

pub const COMPLETIONS: &str = "\
Examples:
  terrane completions bash > ~/.local/share/bash-completion/completions/terrane
  terrane completions zsh > ~/.zfunc/_terrane
  terrane completions powershell >> $PROFILE";

#[cfg(test)]
mod tests {
    use clap::{CommandFactory, Parser};

    use crate::Cli;

    #[test]
    fn every_command_has_examples_that_parse() {
        let top = Cli::command();
        for command in top.get_subcommands().chain([&top]) {
            let help = command.get_after_help().map(ToString::to_string).unwrap_or_default();
            let lines = Vec::from_iter(help.lines().filter(|line| line.starts_with("  terrane ")));
            assert!(lines.len() >= 2, "{}", command.get_name());
            for line in lines {
                let words = line.split(['#', '>']).next().unwrap().split_whitespace();
                assert!(Cli::try_parse_from(words).is_ok(), "{line}");
            }
        }
    }
}
