//! The text of recipes.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| terrane_fuzz::texts::try_recipe(bytes));
