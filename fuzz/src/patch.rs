//! Reads an input as changes to something sound, which gets further than random bytes do.

/// Targets then mend the checksums, so that the damage reaches the parsers behind them.
/// Each six bytes are a part's number, an action, a place in three bytes, and a value.
pub fn apply(parts: &mut [&mut Vec<u8>], input: &[u8]) {
    for &[part, action, scale, low, high, value] in input.as_chunks().0 {
        let bytes = &mut *parts[usize::from(part) % parts.len()];
        // Structure gathers at the start, so most places are near it.
        let place = usize::from(u16::from_le_bytes([low, high])) >> (scale % 16);
        let at = place % (bytes.len() + 1);
        match action % 8 {
            0 => bytes.truncate(at),
            1 => bytes.insert(at, value),
            // The greatest varint of some length.
            2 => drop(bytes.splice(at..at, vec![0xFF; usize::from(value % 10)])),
            _ if at == bytes.len() => {}
            3 => drop(bytes.remove(at)),
            4 => {
                let from_end = bytes.len() - 1 - at;
                bytes[from_end] = value;
            }
            _ => bytes[at] = value,
        }
    }
}

/// Changes one run of bytes, in parts short enough that any place in it is likely.
pub fn apply_anywhere(sound: &[u8], input: &[u8]) -> Vec<u8> {
    let mut parts = Vec::from_iter(sound.chunks(sound.len().div_ceil(256)).map(<[u8]>::to_vec));
    apply(&mut Vec::from_iter(&mut parts), input);
    parts.concat()
}

/// Each two bytes pick one of the numbers in `text`, and a value to put in its place. Set
/// `TERRANE_FUZZ_SHOW` to print the result.
pub fn with_extremes(text: &str, input: &[u8]) -> String {
    const EXTREMES: [&str; 24] = [
        "0", "1", "2", "4", "8", "12", "16", "45", "60", "89", "90", "255", "1000", "10000",
        "100000", "1e7", "1e10", "0.01", "0.1", "0.8", "0.99", "1e-300", "-1", "-100000",
    ];
    let is_numeric = |byte: &u8| byte.is_ascii_digit() || b".-".contains(byte);
    let mut words = Vec::from_iter(text.as_bytes().chunk_by(|a, b| is_numeric(a) == is_numeric(b)));
    let is_number = |&at: &usize| {
        words[at].iter().any(u8::is_ascii_digit)
            && words[at - 1].ends_with(b" ") | words[at - 1].ends_with(b"[")
    };
    let numbers = Vec::from_iter((1..words.len()).filter(is_number));
    for &[which, value] in input.as_chunks().0 {
        words[numbers[usize::from(which) % numbers.len()]] =
            EXTREMES[usize::from(value) % EXTREMES.len()].as_bytes();
    }
    let text = String::from_utf8_lossy(&words.concat()).into_owned();
    if std::env::var_os("TERRANE_FUZZ_SHOW").is_some() {
        println!("{text}");
    }
    text
}
