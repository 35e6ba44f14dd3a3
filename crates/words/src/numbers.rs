//! Numbers and sizes.

use model::Reading;

/// Sizes below this are written out in bytes.
const EXACT_BYTES: u64 = 10_000;

/// A count, with commas.
pub fn whole(count: u64) -> String {
    let mut digits = count.to_string();
    for comma in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(comma, ',');
    }
    digits
}

/// A number rounded to a whole one, with commas.
pub fn number(value: f64) -> String {
    decimal(value, 0)
}

/// A number with commas and at most `places` decimals. Ties go to the even digit, as in the
/// profilers.
pub fn decimal(value: f64, places: u32) -> String {
    let scale = 10u64.pow(places);
    let scaled = (value.abs() * scale as f64).round_ties_even() as u64;
    let sign = if value < 0.0 && scaled > 0 { "-" } else { "" };
    let integer = whole(scaled / scale);
    let fraction = format!("{:0width$}", scaled % scale, width = places as usize);
    match fraction.trim_end_matches('0') {
        "" => format!("{sign}{integer}"),
        fraction => format!("{sign}{integer}.{fraction}"),
    }
}

/// A counter's value, as a profiler prints it.
pub fn reading(reading: Reading) -> String {
    match reading {
        Reading::Whole(count) => whole(count),
        Reading::Real(value) => decimal(value, 2),
    }
}

/// "33.3%".
pub fn percent(value: f64) -> String {
    format!("{}%", decimal(value, 1))
}

/// "2.25×".
pub fn times(ratio: f64) -> String {
    format!("{}×", decimal(ratio, 2))
}

/// A ratio of predicted times, with no more digits than it deserves: "1.3×", "6×", "18×".
pub fn roughly_times(ratio: f64) -> String {
    const WHOLE_FROM: f64 = 5.0;
    format!("{}×", decimal(ratio, if ratio < WHOLE_FROM { 1 } else { 0 }))
}

/// A predicted time, to two significant digits: "1.2 ms", "190 µs".
pub fn duration(seconds: f64) -> String {
    const UNITS: [(&str, f64); 4] = [("s", 1.0), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)];
    // Judged after rounding, so that 999 µs is 1 ms and not 1,000 µs.
    let reached = UNITS.into_iter().find(|(_, size)| seconds >= 0.995 * size);
    let (unit, size) = reached.unwrap_or(UNITS[UNITS.len() - 1]);
    let digits = match seconds / size {
        value if value < 10.0 => decimal(value, 1),
        value if value < 100.0 => number(value),
        value => number((value / 10.0).round() * 10.0),
    };
    format!("{digits} {unit}")
}

/// An amount of traffic: exact up to 9,999 B, and above that in powers of 1,000, as GB/s is.
pub fn bytes(count: u64) -> String {
    scaled(count, 1000.0, ["kB", "MB", "GB", "TB"])
}

/// The size of a memory or a cache, in powers of 1,024, as NVIDIA gives it: "48 KB".
pub fn capacity(count: u64) -> String {
    scaled(count, 1024.0, ["KB", "MB", "GB", "TB"])
}

fn scaled(count: u64, step: f64, units: [&str; 4]) -> String {
    let mut text = format!("{} B", whole(count));
    if count < EXACT_BYTES {
        return text;
    }
    let mut value = count as f64;
    for unit in units {
        value /= step;
        text = format!("{} {unit}", decimal(value, 2));
        // Judged after rounding, so that 999,999 B is 1 MB and not 1,000 kB.
        if (value * 100.0).round() < step * 100.0 {
            break;
        }
    }
    text
}

/// "0x080".
pub fn hex(address: u64) -> String {
    format!("0x{address:03x}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_drop_trailing_zeros_and_round_ties_to_even() {
        let written = [1234567.0, 0.125, 2.5, -0.001, -1.05].map(|value| decimal(value, 2));
        assert_eq!(written, ["1,234,567", "0.12", "2.5", "0", "-1.05"]);
        assert_eq!(number(2.5), "2");
    }

    #[test]
    fn predictions_have_two_digits() {
        let times = [0.0, 2.34e-6, 48.4e-6, 184.9e-6, 999e-6, 1.2029e-3, 75.0].map(duration);
        assert_eq!(times, ["0 ns", "2.3 µs", "48 µs", "180 µs", "1 ms", "1.2 ms", "75 s"]);
        assert_eq!([1.27, 3.0, 6.2, 17.9].map(roughly_times), ["1.3×", "3×", "6×", "18×"]);
    }

    #[test]
    fn traffic_is_decimal_and_capacity_is_binary() {
        let traffic = [9_999, 10_000, 999_999, 4_096_000_000, 5 << 50].map(bytes);
        assert_eq!(traffic, ["9,999 B", "10 kB", "1 MB", "4.1 GB", "5,629.5 TB"]);
        assert_eq!([48 << 10, 50 << 20, 1 << 40].map(capacity), ["48 KB", "50 MB", "1 TB"]);
    }
}
