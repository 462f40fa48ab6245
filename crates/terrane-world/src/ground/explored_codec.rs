//! A tile of explored ground as bytes that compress well. The layout belongs to save format 1.

use terrane_gen::field::{CHANNELS, Field};

use super::samples::{PADDED_SAMPLES, PADDED_SIDE, Unedited};

/// Format 1 has a place for this many channels. The others follow, if the world has them.
const FIRST_CHANNELS: usize = 4;

/// A float's bits, guessed from its neighbours to the west, north and north-west.
fn guess(bits: &[u32], at: usize) -> u32 {
    match (at % PADDED_SIDE, at.checked_sub(PADDED_SIDE)) {
        (0, None) => 0,
        (0, Some(north)) => bits[north],
        (_, None) => bits[at - 1],
        (_, Some(north)) => bits[at - 1].wrapping_add(bits[north]).wrapping_sub(bits[north - 1]),
    }
}

/// Each plane is the zigzagged errors of `guess`, one byte of them all at a time.
pub(super) fn encode(key: &[u8], unedited: &Unedited) -> Vec<u8> {
    let plane = |values: &[f32]| {
        let (bits, mut bytes): (&[u32], _) =
            (bytemuck::cast_slice(values), vec![0; 4 * values.len()]);
        for at in 0..bits.len() {
            let error = bits[at].wrapping_sub(guess(bits, at)) as i32;
            for (byte, value) in
                ((error << 1) ^ (error >> 31)).to_le_bytes().into_iter().enumerate()
            {
                bytes[byte * bits.len() + at] = value;
            }
        }
        bytes
    };
    let weights: Vec<_> =
        unedited.weights.iter().map(|(biome, values)| (*biome, plane(values))).collect();
    let channels = unedited.channels.each_ref().map(|values| plane(values));
    let (first, later) = channels.split_first_chunk::<FIRST_CHANNELS>().expect("there are more");
    let body = postcard::to_stdvec(&(key, plane(&unedited.heights), weights, first));
    [body.unwrap_or_default(), later.concat()].concat()
}

pub(super) fn decode(key: &[u8], body: &[u8], field: &Field) -> Option<Unedited> {
    type Planes<'a> = (&'a [u8], &'a [u8], Vec<(u16, &'a [u8])>, [&'a [u8]; FIRST_CHANNELS]);
    let ((written_for, heights, weights, stored), later): (Planes, _) =
        postcard::take_from_bytes(body).ok()?;
    let mut later = later.chunks(4 * PADDED_SAMPLES);
    let plane = |bytes: &[u8]| {
        let mut bits = (bytes.len() == 4 * PADDED_SAMPLES).then(|| vec![0_u32; PADDED_SAMPLES])?;
        for at in 0..PADDED_SAMPLES {
            let error =
                u32::from_le_bytes([0, 1, 2, 3].map(|byte| bytes[byte * PADDED_SAMPLES + at]));
            bits[at] = guess(&bits, at).wrapping_add((error >> 1) ^ (error & 1).wrapping_neg());
        }
        Some(bytemuck::cast_vec(bits))
    };
    let alone = weights.len() == 1;
    let weight = |(biome, bytes): (u16, &[u8])| {
        let values = if alone && bytes.is_empty() { Vec::new() } else { plane(bytes)? };
        (usize::from(biome) < field.facts.biome_names.len()).then_some((biome, values))
    };
    let weights = weights.into_iter().map(weight).collect::<Option<_>>()?;
    let mut channels: [Vec<f32>; CHANNELS] = Default::default();
    for at in (0..channels.len()).filter(|&at| field.facts.channels[at]) {
        channels[at] = plane(stored.get(at).copied().or_else(|| later.next())?)?;
    }
    (written_for == key).then_some(Unedited { heights: plane(heights)?, weights, channels })
}
