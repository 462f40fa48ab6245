//! The command's own limits. `.ci/run` also runs these with 2 GB and a time limit.

use crate::support::Folder;

#[test]
fn of_flags_and_files() {
    let folder = Folder::new();
    for (name, bytes) in [("long.csv", 257 << 20), ("long.toml", 5 << 20), ("huge.r8", 300 << 20)] {
        std::fs::File::create(folder.path(name)).unwrap().set_len(bytes).unwrap();
    }
    for (line, words) in [
        ("agents dunes --count 100001", "100000"),
        ("agents dunes --seconds 86401", "86400"),
        ("agents dunes --count 10000 --seconds 3001", "30000000"),
        ("fly dunes --distance 1e8", "10000000"),
        ("info dunes --threads 1026", "1024"),
        ("info long.toml", "4 MiB"),
        ("info huge.r8", "16385²"),
        ("sample dunes --points long.csv", "256 MiB"),
        ("path dunes --queries long.csv", "256 MiB"),
        ("edit dunes -o a.terrane --edits long.csv", "256 MiB"),
        ("carve caves --size 20000,20000", "16385²"),
        ("carve caves --size 64,64 --edits long.csv", "256 MiB"),
        ("export dunes --to unity -o out --area 0,0,9e4,9e4", "66,000²"),
    ] {
        folder.fails(line, 1, words);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_picture_within_the_limit_is_refused_if_memory_is_short() {
    let folder = Folder::new();
    for (name, header, depth) in [("a.r32", "", 4), ("a.ppm", "P6 16000 16000 65535 ", 6)] {
        folder.write(name, header);
        let file = std::fs::File::options().append(true).open(folder.path(name)).unwrap();
        file.set_len(header.len() as u64 + 16_000 * 16_000 * depth).unwrap();
        let script = r#"ulimit -v 900000; exec "$0" info --threads 1 "$1""#;
        let mut shell = std::process::Command::new("sh");
        shell.current_dir(folder.path("")).args([
            "-c",
            script,
            env!("CARGO_BIN_EXE_terrane"),
            name,
        ]);
        let output = shell.output().unwrap();
        assert!(String::from_utf8_lossy(&output.stderr).contains("MB of memory"), "{output:?}");
        assert_eq!(output.status.code(), Some(1));
    }
}

/// In 2 GB it is the memory that runs out, just before the limit.
#[cfg(target_os = "linux")]
#[test]
fn of_what_a_gzip_file_unpacks_to() {
    let (folder, mut shell) = (Folder::new(), std::process::Command::new("sh"));
    let part = shell.args(["-c", "head -c 16777216 /dev/zero | gzip"]).output().unwrap().stdout;
    folder.write("a.r16.gz", part.repeat(129));
    folder.fails("info --threads 1 a.r16.gz", 1, "it unpacks to more than");
}
