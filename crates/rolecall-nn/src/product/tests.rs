use super::*;

fn entry(matrix: Matrix, row: usize, column: usize) -> f32 {
    let (row_step, column_step) = matrix.steps();
    matrix.values[row * row_step + column * column_step]
}

/// Small integers are exact in bf16 and so are their sums in f32: every path must match the
/// plain loop to the bit, and leave the gaps between the rows of `c` alone.
#[test]
fn every_path_matches_a_plain_loop() {
    let mut random = fastrand::Rng::with_seed(1);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(3)
        .build()
        .unwrap();
    let mut shapes = vec![
        [0, 3, 3],
        [3, 0, 3],
        [3, 3, 0],
        [1, 1, 1],
        [301, 17, 9],
        [7, 130, 1100],
    ];
    shapes.extend((0..60).map(|_| {
        [
            random.usize(1..20),
            random.usize(1..140),
            random.usize(1..40),
        ]
    }));
    for [m, n, k] in shapes {
        let side = m.max(n).max(k) + 3;
        let mut integers = |count| {
            (0..count)
                .map(|_| random.i32(-9..10) as f32)
                .collect::<Vec<_>>()
        };
        let (left, right, before) = (
            integers(side * side),
            integers(side * side),
            integers(m * side),
        );
        for case in 0..8 {
            let view = |values, rows, columns, transposed| match transposed {
                true => Matrix::new(values, columns, rows, side).transposed(),
                false => Matrix::new(values, rows, columns, side),
            };
            let (a, b) = (
                view(&left, m, k, case & 1 > 0),
                view(&right, k, n, case & 2 > 0),
            );
            let accumulate = case & 4 > 0;
            let mut expected = before.clone();
            for (row, column) in (0..m * n).map(|index| (index / n, index % n)) {
                let sum: f32 = (0..k)
                    .map(|step| entry(a, row, step) * entry(b, step, column))
                    .sum();
                let target = &mut expected[row * side + column];
                *target = if accumulate { *target + sum } else { sum };
            }
            for kernels in Kernels::all() {
                let (mut serial, mut shared) = (before.clone(), before.clone());
                multiply_serial(kernels, a, b, &mut serial, side, accumulate);
                pool.install(|| {
                    Multiplier::new(kernels).multiply(a, b, &mut shared, side, accumulate)
                });
                assert!(serial == expected, "{kernels:?} {m}x{n}x{k}, case {case}");
                assert!(shared == expected, "{kernels:?} {m}x{n}x{k}, case {case}");
            }
        }
    }
}

#[test]
fn only_bf16_rounds_and_it_rounds_to_nearest() {
    let value = 1.0 + 3.0 / 512.0;
    for kernels in Kernels::all() {
        let mut c = [0.0];
        let (a, b) = ([value], [1.0]);
        Multiplier::new(kernels).multiply(
            Matrix::new(&a, 1, 1, 1),
            Matrix::new(&b, 1, 1, 1),
            &mut c,
            1,
            false,
        );
        assert_eq!(
            c[0],
            if kernels.has_bf16() {
                1.0 + 1.0 / 128.0
            } else {
                value
            }
        );
    }
}
