//! The text of lists of edits.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| terrane_fuzz::texts::try_edits(text));
