//! Work on the bits of a word, with the processor's own instructions where it has them.

/// The places of the ones in `bits`, from the lowest.
#[inline(always)]
pub(crate) fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        place
    })
}

/// An instruction set.
pub(crate) trait Cpu: Copy {
    /// Moves the low bits of `bits` to where `mask` has ones.
    fn deposit(self, bits: u64, mask: u64) -> u64;
    /// The reverse of [`deposit`](Self::deposit).
    fn extract(self, bits: u64, mask: u64) -> u64;
}

#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    #[inline]
    fn deposit(self, bits: u64, mask: u64) -> u64 {
        match bits {
            0 => 0,
            u64::MAX => mask,
            _ => (0..)
                .zip(set_bits(mask))
                .fold(0, |word, (from, to)| word | (bits >> from & 1) << to),
        }
    }

    #[inline]
    fn extract(self, bits: u64, mask: u64) -> u64 {
        (0..).zip(set_bits(mask)).fold(0, |word, (to, from)| word | (bits >> from & 1) << to)
    }
}

/// Evaluates its body, compiled once for each instruction set, with the best that there is. Only
/// what is inlined into the body gains.
macro_rules! with_best_cpu {
    (|$cpu:pat_param| $body:expr) => {
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some(best) = $crate::cpu::x86::Avx2::detect() {
                break 'chosen best.run(
                    #[inline(always)]
                    |$cpu| $body,
                );
            }
            $crate::cpu::Portable.run(
                #[inline(always)]
                |$cpu| $body,
            )
        }
    };
}
pub(crate) use with_best_cpu;

impl Portable {
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
        work(self)
    }
}

#[cfg(target_arch = "x86_64")]
#[expect(unsafe_code, reason = "sparse sections spread and pack many times faster with BMI2")]
pub(crate) mod x86 {
    use std::arch::x86_64::{_pdep_u64, _pext_u64};

    /// Proof that the processor has AVX2 and the bit instructions that came with it.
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

        #[inline(always)]
        pub fn run<T>(self, work: impl FnOnce(Self) -> T) -> T {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn enabled<T>(cpu: Avx2, work: impl FnOnce(Avx2) -> T) -> T {
                work(cpu)
            }
            // SAFETY: `self` exists, so those features were detected.
            unsafe { enabled(self, work) }
        }
    }

    impl super::Cpu for Avx2 {
        #[inline(always)]
        fn deposit(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists, so BMI2 was detected.
            unsafe { _pdep_u64(bits, mask) }
        }

        #[inline(always)]
        fn extract(self, bits: u64, mask: u64) -> u64 {
            // SAFETY: `self` exists, so BMI2 was detected.
            unsafe { _pext_u64(bits, mask) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_set_moves_bits_alike() {
        assert_eq!(Portable.deposit(0b101, 0b1101_0000), 0b1001_0000);
        let words =
            (0..64).map(|seed| 0x9e37_79b9_7f4a_7c15_u64.wrapping_pow(seed)).chain([0, u64::MAX]);
        for (bits, mask) in
            words.clone().flat_map(|bits| words.clone().map(move |mask| (bits, mask)))
        {
            let best = with_best_cpu!(|cpu| [cpu.deposit(bits, mask), cpu.extract(bits, mask)]);
            assert_eq!(best, [Portable.deposit(bits, mask), Portable.extract(bits, mask)]);
            assert_eq!(Portable.deposit(best[1], mask), bits & mask);
        }
    }
}
