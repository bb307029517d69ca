//! Vector instructions, chosen at run time. All of this crate's `unsafe` is here.
#![allow(unsafe_code)]

use super::extract::Extraction;

/// The instructions that a search may use.
///
/// On x86-64 the fast path needs AVX2 and BMI2. Elsewhere the compiler's baseline is used, which
/// on 64-bit Arm already has vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cpu {
    /// Only ever true once the instructions have been detected.
    avx2: bool,
    /// Whether `pext` is there, and fast.
    pext: bool,
}

impl Cpu {
    /// The words in one vector.
    pub const LANES: usize = 4;

    /// The best that this machine has.
    pub fn detect() -> Self {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
        {
            return Cpu { avx2: true, pext: !*avx2::HAS_SLOW_PEXT };
        }
        Cpu::portable()
    }

    /// The compiler's baseline.
    pub const fn portable() -> Self {
        Cpu { avx2: false, pext: false }
    }

    /// Runs `kernel`, compiled for these instructions. Mark the closure, and what it calls,
    /// `#[inline(always)]`: only code that is inlined here is compiled for them.
    #[inline(always)]
    pub fn run<R>(self, kernel: impl FnOnce(Cpu) -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
            fn with_avx2<R>(pext: bool, kernel: impl FnOnce(Cpu) -> R) -> R {
                kernel(Cpu { avx2: true, pext })
            }
            // SAFETY: `avx2` is set only after these features were detected.
            return unsafe { with_avx2(self.pext, kernel) };
        }
        #[inline(never)]
        fn with_baseline<R>(kernel: impl FnOnce(Cpu) -> R) -> R {
            kernel(Cpu::portable())
        }
        with_baseline(kernel)
    }

    /// The number of bits that two strings share: AND and popcount. Their lengths are taken down
    /// to a multiple of [`LANES`](Self::LANES). Call it inside [`run`](Self::run).
    #[inline(always)]
    pub fn shared_bits(self, a: &[u64], b: &[u64]) -> u64 {
        let (a, b) = (a.as_chunks::<{ Self::LANES }>().0, b.as_chunks().0);
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: `avx2` is set only after AVX2 was detected.
            return unsafe { avx2::shared_bits(a, b) };
        }
        a.as_flattened()
            .iter()
            .zip(b.as_flattened())
            .map(|(a, b)| u64::from((a & b).count_ones()))
            .sum()
    }

    /// Whether one fast instruction does the work of an [`Extraction`].
    #[inline(always)]
    pub(super) fn has_pext(self) -> bool {
        self.avx2 && self.pext
    }

    /// The bits of `word` that `keep` marks, moved together at the low end.
    #[inline(always)]
    pub(super) fn extract(self, word: u64, keep: u64) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.has_pext() {
            // SAFETY: `avx2` is set only after BMI2 was detected.
            return unsafe { std::arch::x86_64::_pext_u64(word, keep) };
        }
        Extraction::new([keep]).apply([word])[0]
    }

    /// Hands `take` each word's [`extract`](Self::extract), with what goes with the word.
    #[inline(always)]
    pub(super) fn extract_each<'a, T>(
        self,
        words: impl Iterator<Item = (T, &'a u64)>,
        keep: u64,
        mut take: impl FnMut(T, u64),
    ) {
        if self.has_pext() {
            for (with, &word) in words {
                take(with, self.extract(word, keep));
            }
        } else {
            let extraction = Extraction::new([keep]);
            for (with, &word) in words {
                take(with, extraction.apply([word])[0]);
            }
        }
    }

    /// One bit for each byte that lies in `first..=last`. Call it inside [`run`](Self::run).
    #[inline(always)]
    pub fn bytes_between(self, bytes: &[u8; 64], first: u8, last: u8) -> u64 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: `avx2` is set only after AVX2 was detected.
            return unsafe { avx2::bytes_between(bytes, first, last) };
        }
        let flags = bytes.map(|byte| u8::from((first..=last).contains(&byte)));
        let words = flags.as_chunks().0.iter().map(|&flags| u64::from_le_bytes(flags));
        // The product gathers the low bit of each byte into the top byte.
        words.rfold(0, |bits, word| bits << 8 | word.wrapping_mul(0x0102_0408_1020_4080) >> 56)
    }

    /// Adds to each of 64 counters those whose index has all its bits, and says how many then
    /// reach `min`.
    #[inline(always)]
    pub(crate) fn sum_supersets(self, block: &mut [u32; 64], min: u32) -> u32 {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: `avx2` is set only after AVX2 was detected.
            return unsafe { avx2::sum_supersets(block, min) };
        }
        for half in [32, 16, 8, 4, 2, 1] {
            for pair in block.chunks_exact_mut(2 * half) {
                let (without, with) = pair.split_at_mut(half);
                without.iter_mut().zip(with).for_each(|(without, with)| *without += *with);
            }
        }
        block.iter().map(|&count| u32::from(count >= min)).sum()
    }

    /// For each bit of the low `8 * BYTES`, the weight of the rows that have it.
    #[inline(always)]
    pub(crate) fn weigh_bits<const BYTES: usize>(
        self,
        rows: &[u64],
        weights: &[u32],
    ) -> [[u32; 8]; BYTES] {
        #[cfg(target_arch = "x86_64")]
        if self.avx2 {
            // SAFETY: `avx2` is set only after AVX2 was detected.
            return unsafe { avx2::weigh_bits(rows, weights) };
        }
        let mut sums = [[0; 8]; BYTES];
        for (row, weight) in rows.iter().zip(weights) {
            for (sums, byte) in sums.iter_mut().zip(row.to_le_bytes()) {
                let lanes = &LANES.0[usize::from(byte)];
                *sums = std::array::from_fn(|bit| sums[bit] + (lanes[bit] & weight));
            }
        }
        sums
    }
}

#[repr(align(32))]
struct Lanes([[u32; 8]; 256]);

/// Each bit of each byte, widened to a lane of ones or zeros.
static LANES: Lanes = {
    let mut lanes = [[0; 8]; 256];
    let mut at = 0;
    while at < 256 * 8 {
        lanes[at / 8][at % 8] = ((at / 8) as u32 >> (at % 8) & 1).wrapping_neg();
        at += 1;
    }
    Lanes(lanes)
};

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;
    use std::sync::LazyLock;

    /// Before Zen 3, AMD's processors and Hygon's take up to 300 cycles for `pext`.
    pub(super) static HAS_SLOW_PEXT: LazyLock<bool> = LazyLock::new(|| {
        let (maker, signature) = (__cpuid(0).ebx.to_le_bytes(), __cpuid(1).eax);
        let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
        matches!(&maker, b"Auth" | b"Hygo") && family < 0x19
    });

    #[inline(always)]
    fn vector(lanes: [u32; 8]) -> __m256i {
        // SAFETY: the types have one size, and every bit pattern is valid in both.
        unsafe { std::mem::transmute(lanes) }
    }

    #[inline(always)]
    fn lanes(vector: __m256i) -> [u32; 8] {
        // SAFETY: the types have one size, and every bit pattern is valid in both.
        unsafe { std::mem::transmute(vector) }
    }

    /// Looks up the bits of each half byte, and sums bytes for as long as they cannot overflow.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn shared_bits(a: &[[u64; 4]], b: &[[u64; 4]]) -> u64 {
        // SAFETY: the types have one size, and every bit pattern is valid in both.
        let words = |words: &[u64; 4]| unsafe { std::mem::transmute::<[u64; 4], __m256i>(*words) };
        let (low, high) = (0x0302_0201_0201_0100, 0x0403_0302_0302_0201);
        let (bits_in, half) = (_mm256_set_epi64x(high, low, high, low), _mm256_set1_epi8(15));
        let mut sums = _mm256_setzero_si256();
        for (a, b) in a.chunks(31).zip(b.chunks(31)) {
            let mut bytes = _mm256_setzero_si256();
            for (a, b) in a.iter().zip(b) {
                let both = _mm256_and_si256(words(a), words(b));
                let low = _mm256_shuffle_epi8(bits_in, _mm256_and_si256(both, half));
                let high = _mm256_shuffle_epi8(
                    bits_in,
                    _mm256_and_si256(_mm256_srli_epi16::<4>(both), half),
                );
                bytes = _mm256_add_epi8(bytes, _mm256_add_epi8(low, high));
            }
            sums = _mm256_add_epi64(sums, _mm256_sad_epu8(bytes, _mm256_setzero_si256()));
        }
        let sums = _mm_add_epi64(_mm256_castsi256_si128(sums), _mm256_extracti128_si256::<1>(sums));
        _mm_cvtsi128_si64(_mm_add_epi64(sums, _mm_unpackhi_epi64(sums, sums))) as u64
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn bytes_between(bytes: &[u8; 64], first: u8, last: u8) -> u64 {
        let mut bits = 0;
        for &half in bytes.as_chunks::<32>().0.iter().rev() {
            // SAFETY: the types have one size, and every bit pattern is valid in both.
            let half = unsafe { std::mem::transmute::<[u8; 32], __m256i>(half) };
            let offsets = _mm256_sub_epi8(half, _mm256_set1_epi8(first as i8));
            let capped = _mm256_min_epu8(offsets, _mm256_set1_epi8((last - first) as i8));
            bits = bits << 32
                | u64::from(_mm256_movemask_epi8(_mm256_cmpeq_epi8(capped, offsets)) as u32);
        }
        bits
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn sum_supersets(block: &mut [u32; 64], min: u32) -> u32 {
        let eighths = block.as_chunks_mut::<8>().0;
        let mut sums = [_mm256_setzero_si256(); 8];
        for (sum, eighth) in sums.iter_mut().zip(&*eighths) {
            *sum = vector(*eighth);
        }
        for (without, with) in [
            (0, 4),
            (1, 5),
            (2, 6),
            (3, 7),
            (0, 2),
            (1, 3),
            (4, 6),
            (5, 7),
            (0, 1),
            (2, 3),
            (4, 5),
            (6, 7),
        ] {
            sums[without] = _mm256_add_epi32(sums[without], sums[with]);
        }
        let (min, mut reached) = (_mm256_set1_epi32(min as i32), _mm256_setzero_si256());
        for (eighth, mut sum) in eighths.iter_mut().zip(sums) {
            sum = _mm256_add_epi32(sum, _mm256_srli_epi64::<32>(sum));
            sum = _mm256_add_epi32(sum, _mm256_bsrli_epi128::<8>(sum));
            sum = _mm256_add_epi32(sum, _mm256_permute2x128_si256::<0x81>(sum, sum));
            reached =
                _mm256_sub_epi32(reached, _mm256_cmpeq_epi32(_mm256_max_epu32(sum, min), sum));
            *eighth = lanes(sum);
        }
        lanes(reached).iter().sum()
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn weigh_bits<const BYTES: usize>(
        rows: &[u64],
        weights: &[u32],
    ) -> [[u32; 8]; BYTES] {
        let mut sums = [_mm256_setzero_si256(); BYTES];
        for (row, &weight) in rows.iter().zip(weights) {
            let weight = _mm256_set1_epi32(weight as i32);
            for (sum, byte) in sums.iter_mut().zip(row.to_le_bytes()) {
                let has = vector(super::LANES.0[usize::from(byte)]);
                *sum = _mm256_add_epi32(*sum, _mm256_and_si256(has, weight));
            }
        }
        sums.map(lanes)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::lookup::ones;

    /// Every path that this machine can take, fast or not.
    fn paths() -> [Cpu; 3] {
        [Cpu { pext: true, ..Cpu::detect() }, Cpu { pext: false, ..Cpu::detect() }, Cpu::portable()]
    }

    fn check(cpu: Cpu, rows: [u64; 64], keep: u64, weights: [u32; 64], min: u32) {
        let shared = rows.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
        assert_eq!(cpu.shared_bits(&rows.repeat(5), &[!0; 320]), 5 * shared);
        let most = keep | !(keep >> 9);
        assert_eq!(cpu.shared_bits(&[!0; 320], &[most; 320]), 320 * u64::from(most.count_ones()));

        let bytes = rows.map(|row| row as u8);
        let between = (0..64).filter(|&at| (48..=200).contains(&bytes[at])).map(|at| 1 << at);
        assert_eq!(cpu.bytes_between(&bytes, 48, 200), between.sum::<u64>());

        for keep in [keep, keep & rows[1] & rows[2], most, 1 << 63, 0, !0] {
            cpu.extract_each(rows.iter().zip(&rows), keep, |row, extracted| {
                let packed = ones(keep).enumerate().map(|(to, from)| (row >> from & 1) << to);
                assert_eq!([extracted, cpu.extract(*row, keep)], [packed.sum::<u64>(); 2]);
            });
        }

        let weight =
            |bit| (0..64).filter(|&row| rows[row] >> bit & 1 == 1).map(|row| weights[row]).sum();
        let expected: [u32; 64] = std::array::from_fn(weight);
        assert_eq!(cpu.weigh_bits::<8>(&rows, &weights).concat(), expected);

        let sum =
            |set| (0..64).filter(|other| other & set == set).map(|other| weights[other]).sum();
        let (expected, mut block): ([u32; 64], _) = (std::array::from_fn(sum), weights);
        let reached = cpu.sum_supersets(&mut block, min);
        assert_eq!(block, expected);
        assert_eq!(reached as usize, expected.iter().filter(|&&count| count >= min).count());
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]

        #[test]
        fn every_path_matches_the_definitions(
            rows: [u64; 64],
            keep: u64,
            weights in prop::array::uniform(0..1u32 << 26),
            min: u32,
        ) {
            paths().into_iter().for_each(|cpu| check(cpu, rows, keep, weights, min));
        }
    }
}
