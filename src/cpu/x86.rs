//! AVX2, with the bit instructions that came with it.
//!
//! SAFETY: every `unsafe` block here only uses instructions of [`Avx2::detect`]'s list, and reads
//! through no pointer. Each has an `Avx2` at hand, which only a successful detection makes.

#![expect(unsafe_code, reason = "the mesher is measurably faster with it: see docs/performance.md")]

use std::arch::x86_64::*;

use bytemuck::cast;

use super::Cpu;

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

impl Avx2 {
    #[inline]
    pub fn detect() -> Option<Self> {
        let has_all = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        has_all.then_some(Self(()))
    }
}

impl Cpu for Avx2 {
    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn enabled<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        unsafe { enabled(work) }
    }

    #[inline(always)]
    fn deposit(self, bits: u64, mask: u64) -> u64 {
        unsafe { _pdep_u64(bits, mask) }
    }

    #[inline(always)]
    fn extract(self, bits: u64, mask: u64) -> u64 {
        unsafe { _pext_u64(bits, mask) }
    }

    #[inline(always)]
    fn bit_of_each(self, words: [&[u64; 3]; 3], place: u32) -> u32 {
        let mut bits = 0;
        for (row, &[a, b, c]) in words.into_iter().enumerate() {
            // Two loads that overlap, as a fourth word may not exist.
            let signs = unsafe {
                let four = _mm256_set_m128i(cast([b, c]), cast([a, b]));
                _mm256_movemask_pd(cast(_mm256_sllv_epi64(four, cast([u64::from(63 - place); 4]))))
            };
            bits |= (signs as u64) << (4 * row);
        }
        self.extract(bits, 0b1011_1011_1011) as u32
    }

    #[inline(always)]
    fn interleave(self, even: u64, odd: u64) -> [u8; 16] {
        unsafe { cast(_mm_unpacklo_epi8(cast([even, 0]), cast([odd, 0]))) }
    }

    #[inline(always)]
    fn shift_in(self, bytes: [u8; 32], bits: u32) -> [u8; 32] {
        const EACH: u64 = 0x0101_0101_0101_0101;
        let (bytes, bit) = (cast(bytes), cast([0x8040_2010_0804_0201_u64; 4]));
        unsafe {
            let copies = _mm256_shuffle_epi8(cast([bits; 8]), cast([0, EACH, 2 * EACH, 3 * EACH]));
            let minus_ones = _mm256_cmpeq_epi8(_mm256_and_si256(copies, bit), bit);
            cast(_mm256_sub_epi8(_mm256_add_epi8(bytes, bytes), minus_ones))
        }
    }

    #[inline(always)]
    fn prefetch(self, data: &[u64]) {
        for line in data.chunks(8) {
            unsafe { _mm_prefetch::<_MM_HINT_T1>(line.as_ptr().cast()) }
        }
    }

    #[inline(always)]
    fn nibble_sums(self, bytes: [u8; 16], picks: [u8; 16]) -> [u16; 8] {
        unsafe {
            let picked = _mm_shuffle_epi8(cast(bytes), cast(picks));
            let (nibble, ones) = (_mm_set1_epi8(15), _mm_set1_epi8(1));
            let low = _mm_maddubs_epi16(_mm_and_si128(picked, nibble), ones);
            let high = _mm_maddubs_epi16(_mm_and_si128(_mm_srli_epi16::<4>(picked), nibble), ones);
            cast(_mm_hadd_epi16(low, high))
        }
    }
}
