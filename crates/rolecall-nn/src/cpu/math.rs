//! Branch-free arithmetic that the compiler vectorises. Sums run in sixteen fixed lanes, so they
//! round the same with any instructions.

pub(super) const LANES: usize = 16;

/// e^x for x up to 88, to about one part in a million; exactly zero below -60, so that no
/// subnormal number follows.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    // Adding 1.5 · 2^23 leaves the nearest integer in the low bits.
    const SHIFT: f32 = 12_582_912.0;
    let shifted = x * std::f32::consts::LOG2_E + SHIFT;
    let power = shifted - SHIFT;
    let r = x - power * 0.693_359_4 + power * 2.121_944_4e-4;
    let tail = 1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0 + r * (1.0 / 720.0)));
    let series = 1.0 + r * (1.0 + r * (0.5 + r * tail));
    let scale = f32::from_bits(shifted.to_bits().wrapping_add(127) << 23);
    if x < -60.0 { 0.0 } else { series * scale }
}

/// x · Φ(x) and its derivative. Φ is formula 7.1.26 of Abramowitz and Stegun, good to 1e-7.
#[inline(always)]
pub(super) fn gelu(x: f32) -> (f32, f32) {
    let bell = exp(-0.5 * x * x);
    let t = 1.0 / (1.0 + 0.231_641_9 * x.abs());
    let series =
        0.127_414_8 + t * (-0.142_248_37 + t * (0.710_706_9 + t * (-0.726_576 + t * 0.530_702_7)));
    let tail = series * t * bell;
    let below = if x < 0.0 { tail } else { 1.0 - tail };
    (x * below, below + x * bell * 0.398_942_3)
}

#[inline(always)]
pub(super) fn reduce(mut lanes: [f32; LANES], combine: impl Fn(f32, f32) -> f32) -> f32 {
    for width in [8, 4, 2, 1] {
        for lane in 0..width {
            lanes[lane] = combine(lanes[lane], lanes[lane + width]);
        }
    }
    lanes[0]
}

#[inline(always)]
fn sum_pairs(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sums[lane] += term(a[lane], b[lane]);
        }
    }
    // Hiding the lanes keeps the compiler from splitting the loop above to suit the reduction.
    let total = reduce(std::hint::black_box(sums), |a, b| a + b);
    a_rest
        .iter()
        .zip(b_rest)
        .fold(total, |total, (&a, &b)| total + term(a, b))
}

#[inline(always)]
pub(super) fn sum(values: &[f32]) -> f32 {
    sum_pairs(values, values, |value, _| value)
}

#[inline(always)]
pub(super) fn dot(a: &[f32], b: &[f32]) -> f32 {
    sum_pairs(a, b, |a, b| a * b)
}

/// Calls `change` on each target with the source beside it.
#[inline(always)]
pub(super) fn update(targets: &mut [f32], sources: &[f32], change: impl Fn(f32, f32) -> f32) {
    for (target, &source) in targets.iter_mut().zip(sources) {
        *target = change(*target, source);
    }
}

#[inline(always)]
pub(super) fn add(targets: &mut [f32], sources: &[f32]) {
    update(targets, sources, |target, source| target + source);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_matches_the_standard_library() {
        for x in (-5900..8000).map(|step| step as f32 / 100.0) {
            assert!((exp(x) / x.exp() - 1.0).abs() < 1e-6, "{x}");
        }
        assert_eq!(exp(f32::NEG_INFINITY), 0.0);
    }

    #[test]
    fn gelu_matches_the_integral_of_the_normal_density() {
        let density = |x: f64| (-0.5 * x * x).exp() / std::f64::consts::TAU.sqrt();
        let mut below = 0.0;
        for x in (-12_000..12_000).map(|step| f64::from(step) / 1000.0) {
            below += density(x - 0.0005) / 1000.0;
            let (value, slope) = gelu(x as f32);
            assert!((f64::from(value) - x * below).abs() < 2e-6, "{x}");
            assert!(
                (f64::from(slope) - below - x * density(x)).abs() < 2e-6,
                "{x}"
            );
        }
    }
}
