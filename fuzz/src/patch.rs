//! Reads an input as changes to sound bytes. Targets then mend the checksums, so that the damage
//! reaches the parsers behind them.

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
