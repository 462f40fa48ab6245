//! Compiles only while every released Rust item is there, unchanged, under the same features.

#![allow(dangling_pointers_from_locals, reason = "nothing here is called")]
#![deny(ambiguous_glob_imports)]

/// Two paths must name one item, or a name from two globs is ambiguous.
macro_rules! same {
    ($first:path, $second:path) => {{
        mod both {
            mod first {
                pub use $first as Item;
            }
            mod second {
                pub use $second as Item;
            }
            use self::first::*;
            use self::second::*;
            use Item as _;
        }
    }};
}

#[rustfmt::skip]
#[path = "../0.1.0/api/terrane.rs"]
mod library;
#[cfg(feature = "plugin")]
#[rustfmt::skip]
#[path = "../0.1.0/api/bevy_terrane.rs"]
mod plugin;
