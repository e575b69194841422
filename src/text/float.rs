/// A decimal number such as `-1.5e3`, with no blanks, and none of the words for infinity.
pub fn parse_float(text: &str) -> Option<f64> {
    let is_digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let (mantissa, exponent) = unsigned(text).split_once(['e', 'E']).unwrap_or((unsigned(text), "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let has_digits = whole.len() + fraction.len() > 0 && !unsigned(exponent).is_empty();
    (has_digits && is_digits(whole) && is_digits(fraction) && is_digits(unsigned(exponent))).then(|| convert(text))
}

fn unsigned(text: &str) -> &str {
    text.strip_prefix(['+', '-']).unwrap_or(text)
}

/// The host rounds as Rust does, whose tables for it weigh 13 kB gzipped.
#[cfg(target_arch = "wasm32")]
fn convert(decimal: &str) -> f64 {
    js_sys::parse_float(decimal)
}

#[cfg(not(target_arch = "wasm32"))]
fn convert(decimal: &str) -> f64 {
    decimal.parse().unwrap_or(f64::NAN)
}

#[test]
fn takes_the_decimals_that_rust_takes() {
    let mut random = fastrand::Rng::with_seed(9);
    for _ in 0..20_000 {
        let pieces = ["0", "17", ".", "e", "E", "-", "+", " ", "x"];
        let text: String = (0..random.usize(..7)).map(|_| random.choice(pieces).unwrap()).collect();
        assert_eq!(parse_float(&text), text.parse().ok(), "{text:?}");
    }
    assert_eq!([parse_float("inf"), parse_float("NaN")], [None, None]);
}
