//! The few operations that plain Rust cannot have the processor do well, and the choice among
//! instruction sets at run time.

mod bits;
mod instruction_set;
mod portable;
#[cfg(target_arch = "x86_64")]
pub(crate) mod x86;

pub(crate) use bits::set_bits;
pub(crate) use instruction_set::Cpu;
pub(crate) use portable::Portable;

/// Evaluates its body with the best [`Cpu`] that there is.
macro_rules! with_best_cpu {
    (|$cpu:ident| $body:expr) => {{
        #[cfg_attr(not(target_arch = "x86_64"), allow(unused_labels))]
        'chosen: {
            #[cfg(target_arch = "x86_64")]
            if let Some($cpu) = $crate::cpu::x86::Avx2::detect() {
                break 'chosen $body;
            }
            let $cpu = $crate::cpu::Portable;
            $body
        }
    }};
}

/// Compiles a block for a [`Cpu`]. `return` leaves only the block.
macro_rules! compiled_for {
    ($cpu:expr, $body:block) => {
        $crate::cpu::Cpu::run(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
}
pub(crate) use {compiled_for, with_best_cpu};

#[cfg(test)]
mod tests {
    use super::*;

    fn results(cpu: impl Cpu, a: u64, b: u64) -> ([u64; 2], u32, [u8; 16], [u8; 32], [u16; 8]) {
        let bytes: [u8; 16] = bytemuck::cast([a, b]);
        (
            [cpu.deposit(a, b), cpu.extract(a, b)],
            cpu.bit_of_each([&[a, b, a ^ b], &[!a, a, b], &[b, !b, a & b]], b as u32 % 64),
            cpu.interleave(a, b),
            cpu.shift_in(
                bytemuck::cast([a, b, !a, !b].map(|word| word & 0x7f7f_7f7f_7f7f_7f7f)),
                a as u32,
            ),
            cpu.nibble_sums(bytes, bytes.map(|byte| byte.rotate_left(3) % 16)),
        )
    }

    #[test]
    fn every_instruction_set_gives_the_same() {
        assert_eq!(Portable.deposit(0b101, 0b1101_0000), 0b1001_0000);
        let words =
            (0..64).map(|seed| 0x9e37_79b9_7f4a_7c15_u64.wrapping_pow(seed)).chain([0, u64::MAX]);
        for (a, b) in words.clone().flat_map(|a| words.clone().map(move |b| (a, b))) {
            assert_eq!(with_best_cpu!(|cpu| results(cpu, a, b)), results(Portable, a, b));
            assert_eq!(Portable.deposit(Portable.extract(a, b), b), a & b);
        }
    }
}
