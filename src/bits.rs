//! Walking, gathering and scattering the bits of a word.

use fearless_simd::Simd;

/// The places of the ones in `bits`, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// Each run of ones in `bits` by itself, from the lowest.
#[inline(always)]
pub(crate) fn runs_of_ones(mut bits: u64) -> impl Iterator<Item = u64> {
    std::iter::from_fn(move || {
        let rest = bits & bits.wrapping_add(bits & bits.wrapping_neg());
        Some(std::mem::replace(&mut bits, rest) ^ rest).filter(|&run| run != 0)
    })
}

/// Moves the low bits of `bits` to where `mask` has ones.
#[inline(always)]
pub(crate) fn deposit(_simd: impl Simd, mut bits: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = _simd.level().as_avx2() {
        return bmi2::deposit(avx2, bits, mask);
    }
    if bits.unbounded_shl(mask.count_zeros()) == 0 {
        return 0;
    }
    let mut word = 0;
    for run in runs_of_ones(mask) {
        word |= bits << run.trailing_zeros() & run;
        bits = bits.unbounded_shr(run.count_ones());
    }
    word
}

/// The reverse of [`deposit`].
#[inline(always)]
pub(crate) fn extract(_simd: impl Simd, bits: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = _simd.level().as_avx2() {
        return bmi2::extract(avx2, bits, mask);
    }
    let (mut word, mut filled) = (0, 0);
    for run in runs_of_ones(mask) {
        word |= (bits & run) >> run.trailing_zeros() << filled;
        filled += run.count_ones();
    }
    word
}

/// Each is one instruction, which no other processor has.
#[cfg(target_arch = "x86_64")]
mod bmi2 {
    use std::arch::x86_64::{_pdep_u64, _pext_u64};

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn deposit(avx2: Avx2, bits: u64, mask: u64) -> u64 {
            _pdep_u64(bits, mask)
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub fn extract(avx2: Avx2, bits: u64, mask: u64) -> u64 {
            _pext_u64(bits, mask)
        }
    );
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_are_scattered_and_gathered_in_order() {
        let words =
            (0..64).map(|seed| 0x9e37_79b9_7f4a_7c15_u64.wrapping_pow(seed)).chain([0, u64::MAX]);
        for (bits, mask) in words.clone().flat_map(|a| words.clone().map(move |b| (a, b))) {
            let pairs = || (0..).zip(set_bits(mask));
            let scattered = pairs().fold(0, |word, (from, to)| word | (bits >> from & 1) << to);
            let gathered = pairs().fold(0, |word, (to, from)| word | (bits >> from & 1) << to);
            for level in crate::testing::simd_levels() {
                fearless_simd::dispatch!(level, simd => {
                    assert_eq!(deposit(simd, bits, mask), scattered);
                    assert_eq!(extract(simd, bits, mask), gathered);
                });
            }
        }
    }
}
