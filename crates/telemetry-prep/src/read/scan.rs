//! The inner loop of reading: a plain decimal number, correctly rounded.

use std::ops::Range;

/// The powers of ten that a `u64` holds.
const POWERS: [u64; 20] = {
    let mut powers = [1; 20];
    let mut index = 1;
    while index < powers.len() {
        powers[index] = powers[index - 1] * 10;
        index += 1;
    }
    powers
};

const fn in_each_byte(byte: u8) -> u64 {
    u64::from_ne_bytes([byte; 8])
}

/// For each power of ten, the leading 64 bits of its reciprocal, rounded down.
const RECIPROCALS: [u64; 20] = {
    let mut reciprocals = [0; 20];
    let mut index = 0;
    while index < reciprocals.len() {
        let power = POWERS[index];
        reciprocals[index] = (((1 << (64 + power.ilog2())) - 1) / power as u128) as u64;
        index += 1;
    }
    reciprocals
};

/// The top bit of each byte that is not the value of a digit. The byte after one that is not ASCII
/// may be marked too.
#[inline(always)]
fn above_nine(values: u64) -> u64 {
    (values.wrapping_add(in_each_byte(0x76)) | values) & in_each_byte(0x80)
}

/// The number that eight digits make. Each step joins neighbours: digits to pairs, pairs to fours,
/// and fours to the whole.
#[inline(always)]
fn joined(digits: u64) -> u64 {
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// `mantissa / 10^decimals` for a mantissa too long for an `f64`, unless it is too close to call.
#[inline(always)]
fn long_quotient(mantissa: u64, decimals: usize) -> Option<f64> {
    let zeros = (mantissa | 1).leading_zeros();
    let scaled = ((u128::from(mantissa << zeros) * u128::from(RECIPROCALS[decimals])) >> 64) as u64;
    // The true quotient is under 2 above it, and rounding changes only at multiples of 512.
    (scaled.wrapping_add(1) & 511 > 1).then(|| {
        let exponent = 1024 - zeros - POWERS[decimals].ilog2();
        (scaled >> 1 | 1) as i64 as f64 * f64::from_bits(u64::from(exponent) << 52)
    })
}

/// The eight bytes from `at`, each less the digit 0.
#[inline(always)]
fn eight(window: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(window[at..].first_chunk().copied().unwrap_or_default()) ^ in_each_byte(b'0')
}

#[inline(always)]
fn signed(size: f64, sign: usize) -> f64 {
    f64::from_bits(size.to_bits() | (sign as u64) << 63)
}

/// Numbers of up to eight digits that all have so many decimals, as most loggers write them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Fixed {
    /// In a cell's last eight bytes: those after the mark, the mark's own, and what that holds.
    after_mark: u64,
    at_mark: u64,
    mark: u64,
    /// The fewest digits that leave the mark inside the cell.
    fewest: usize,
    divisor: f64,
}

impl Fixed {
    /// The form of this cell, if it is short enough.
    pub(super) fn like(cell: &[u8], mark: u8) -> Option<Fixed> {
        let decimals = cell.iter().rev().position(|&byte| byte == mark);
        (cell.len() <= 10 && decimals < Some(8)).then(|| {
            let at_mark = decimals.map_or(0, |decimals| 0xff << (56 - 8 * decimals));
            Fixed {
                after_mark: decimals.map_or(u64::MAX, |decimals| !(u64::MAX >> (8 * decimals))),
                at_mark,
                mark: in_each_byte(mark ^ b'0') & at_mark,
                fewest: decimals.unwrap_or(0).max(1),
                divisor: POWERS[decimals.unwrap_or(0)] as f64,
            }
        })
    }

    /// Gives up on a cell of another form, and near the start of the text.
    #[inline(always)]
    pub(super) fn read(&self, text: &[u8], cell: Range<usize>) -> Option<f64> {
        let window: &[u8; 9] = text.get(..cell.end)?.last_chunk()?;
        let sign = usize::from(*text.get(cell.start)? == b'-');
        let digits = cell.end.wrapping_sub(cell.start + sign + usize::from(self.at_mark != 0));
        let (last, before) = (eight(window, 1), eight(window, 0));
        let inside = u64::MAX.wrapping_shl(64_u32.wrapping_sub(8_u32.wrapping_mul(digits as u32)));
        let values = (last & self.after_mark | before & !self.after_mark) & inside;
        let strays = above_nine(values) | (last & self.at_mark ^ self.mark);
        // Both fit an f64 exactly, so its own division rounds correctly.
        (strays == 0 && (self.fewest..=8).contains(&digits))
            .then(|| signed(joined(values) as i64 as f64 / self.divisor, sign))
    }
}

/// Reads a cell of up to 19 digits, with a minus and a decimal mark or without. It has no branch
/// on their places. Gives up on anything else, and near the end of the text.
#[inline(always)]
pub(super) fn plain_number(text: &[u8], cell: Range<usize>, mark: u8) -> Option<f64> {
    let window: &[u8; 32] = text.get(cell.start..)?.first_chunk()?;
    let sign = usize::from(window[0] == b'-');
    let (window, length) = (&window[sign..][..31], cell.end.wrapping_sub(cell.start + sign));
    let leading = |at| (above_nine(eight(window, at)).trailing_zeros() / 8) as usize;
    let mut whole = leading(0);
    if whole == 8 {
        whole += leading(8);
    }
    let whole = whole.min(length);
    let digits = length - usize::from(whole < length);
    if (whole < length) & (window[whole] != mark) {
        return None;
    }
    // Some digits from the one at `from` on, without the mark, at the top of a word.
    let word = |from: usize, count: usize| {
        let after_mark = u64::MAX.unbounded_shl(8 * whole.saturating_sub(from) as u32);
        (eight(window, from) & !after_mark | eight(window, from + 1) & after_mark)
            .unbounded_shl(64 - 8 * count as u32)
    };
    let (mantissa, strays) = match digits {
        1..=8 => (joined(word(0, digits)), above_nine(word(0, digits))),
        9..=19 => {
            let (middle, last) = (digits.min(16) - 8, digits.saturating_sub(16));
            let [a, b, c] = [word(0, 8), word(8, middle), word(16, last)];
            let upper = joined(a) * POWERS[middle] + joined(b);
            let mantissa = upper.wrapping_mul(POWERS[last]).wrapping_add(joined(c));
            (mantissa, above_nine(a) | above_nine(b) | above_nine(c))
        }
        _ => return None,
    };
    let size = match digits {
        _ if strays != 0 => return None,
        ..=15 => mantissa as i64 as f64 / POWERS[digits - whole] as i64 as f64,
        _ => long_quotient(mantissa, digits - whole)?,
    };
    Some(signed(size, sign))
}

/// Reads a whole cell as a finite number, which may have an exponent.
pub(super) fn any_number(cell: &[u8], mark: u8) -> Option<f64> {
    let mut copy = [0; 48];
    let cell = if mark == b'.' {
        cell
    } else {
        let copy = copy.get_mut(..cell.len()).filter(|_| !cell.contains(&b'.'))?;
        copy.iter_mut()
            .zip(cell)
            .for_each(|(to, &byte)| *to = if byte == mark { b'.' } else { byte });
        copy
    };
    fast_float2::parse(cell).ok().filter(|value: &f64| value.is_finite())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::{Fixed, any_number, plain_number};

    /// It includes numbers halfway between two floats, just above 2^53.
    const NUMBER: &str =
        r"-?([0-9]{1,4}|[0-9]{1,22}|900719925474099[0-9])(\.(50{0,3}|[0-9]{0,20}))?(e-?[0-9])?";

    fn seeded() -> ProptestConfig {
        ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(20_000) }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn agrees_with_the_standard_library(text in NUMBER, padding in 0..50_usize) {
            let expected = text.parse::<f64>()?.to_bits();
            let digits = text.bytes().filter(u8::is_ascii_digit).count();
            for (mark, byte) in [(".", b'.'), (",", b',')] {
                let cell = text.replace('.', mark);
                prop_assert_eq!(any_number(cell.as_bytes(), byte).map(f64::to_bits), Some(expected));
                let line = format!("{0};{cell};{0}", "7".repeat(padding));
                let (line, place) = (line.as_bytes(), padding + 1..padding + 1 + cell.len());
                let fixed = |like: &str| Fixed::like(like.as_bytes(), byte)?.read(line, place.clone());
                let found = [
                    (fixed(&cell), 7),
                    (fixed("1"), 0),
                    (fixed(&"1.25".replace('.', mark)), 0),
                    (plain_number(line, place.clone(), byte), 15),
                ];
                for (value, surely) in found {
                    match value {
                        Some(value) => prop_assert_eq!(value.to_bits(), expected),
                        None => prop_assert!(text.contains('e') || digits > surely || padding < 32),
                    }
                }
            }
        }
    }
}
