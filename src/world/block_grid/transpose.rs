//! From packed indices to bit planes, and from those to each index's cells, a word at a time.

use super::Plane;

/// The four planes of indices that lie sixteen to a word, the first in the lowest nibble.
#[inline]
pub(crate) fn planes_of(nibbles: impl Fn(usize) -> u64) -> [Plane; 4] {
    let mut planes = [[0; 64]; 4];
    for word in 0..64 {
        let [mut a, mut b, mut c, mut d] = [0, 1, 2, 3].map(|part| nibbles(word * 4 + part));
        // A bit's place among the four words has eight digits, which these rotate by two.
        for shift in [16, 4, 1] {
            exchange(&mut a, &mut b, shift);
            exchange(&mut c, &mut d, shift);
            exchange(&mut a, &mut c, 2 * shift);
            exchange(&mut b, &mut d, 2 * shift);
        }
        planes.iter_mut().zip([a, b, c, d]).for_each(|(plane, bits)| plane[word] = bits);
    }
    planes
}

/// A delta swap: the upper half of each `2 * shift` bits of `low`, with the lower half in `high`.
#[inline(always)]
fn exchange(low: &mut u64, high: &mut u64, shift: u32) {
    let differences = (*low >> shift ^ *high) & (u64::MAX / ((1 << shift) + 1));
    (*low, *high) = (*low ^ differences << shift, *high ^ differences);
}

/// As many planes as the highest index has bits.
pub(crate) fn planes_of_indices(indices: &[u16; 4096]) -> Vec<Plane> {
    let bits = u16::BITS - indices.iter().fold(0, |all, index| all | index).leading_zeros();
    let mut planes = Vec::with_capacity(bits.next_multiple_of(4) as usize);
    for shift in (0..bits).step_by(4) {
        let mut bytes = [[0; 8]; 256];
        for (byte, [low, high]) in bytes.as_flattened_mut().iter_mut().zip(indices.as_chunks().0) {
            *byte = (low >> shift & 15 | high >> shift << 4) as u8;
        }
        planes.extend_from_slice(&planes_of(|word| u64::from_le_bytes(bytes[word])));
    }
    planes.truncate(bits as usize);
    planes
}

/// Sorts `cells` by their index, whose bits above those in `planes` are `high_bits`, and gives `found`
/// each that occurs.
pub(super) fn split(
    cells: &Plane,
    planes: &[Plane],
    high_bits: usize,
    found: &mut Vec<(usize, Plane)>,
) {
    let Some((top, rest)) = planes.split_last() else { return found.push((high_bits, *cells)) };
    for (bit, invert) in [u64::MAX, 0].into_iter().enumerate() {
        let mut part = *cells;
        part.iter_mut().zip(top).for_each(|(cells, top)| *cells &= top ^ invert);
        if part.iter().fold(0, |any, cells| any | cells) != 0 {
            split(&part, rest, high_bits << 1 | bit, found);
        }
    }
}
