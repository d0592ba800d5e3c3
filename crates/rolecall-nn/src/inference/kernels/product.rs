//! The int8 product, with its scales, bias and activation applied while a tile is in registers.

use super::vector::Vector;
use crate::inference::linear::{Line, Linear};
use crate::inference::matrix::{Block, Grid, Quantized, padded};

/// What becomes of a product's value.
#[derive(Clone, Copy)]
pub enum Finish {
    Store,
    Gelu,
    /// Added to what the output holds: the residual connection.
    Add,
}

/// A panel of `STRIPS` strips stays in the cache while all rows pass by it.
#[inline(always)]
pub fn product<V: Vector, const ROWS: usize, const STRIPS: usize>(
    input: &Quantized,
    linear: &Linear,
    finish: Finish,
    output: &mut [f32],
) {
    let rows = input.grids.len();
    assert_eq!(input.bytes.stride(), padded(linear.inputs));
    assert_eq!(output.len(), rows * padded(linear.outputs));
    let output = output.as_chunks_mut().0;
    for strip in (0..linear.strips()).step_by(STRIPS) {
        let lines = linear.lines(strip, STRIPS);
        let mut panel = Panel {
            input,
            linear,
            finish,
            strip,
            lines,
            scales: &linear.scales.blocks(0)[strip..][..STRIPS],
            sums: &linear.sums.blocks(0)[strip..][..STRIPS],
            bias: &linear.bias.blocks(0)[strip..][..STRIPS],
            upcoming: lines.as_ptr_range().end,
        };
        let mut row = 0;
        while rows - row >= ROWS {
            panel.tile::<V, ROWS, STRIPS>(row, output);
            row += ROWS;
        }
        while rows - row >= 2 {
            panel.tile::<V, 2, STRIPS>(row, output);
            row += 2;
        }
        if row < rows {
            panel.tile::<V, 1, STRIPS>(row, output);
        }
    }
}

struct Panel<'a> {
    input: &'a Quantized,
    linear: &'a Linear,
    finish: Finish,
    strip: usize,
    lines: &'a [Line],
    scales: &'a [Block],
    sums: &'a [Block],
    bias: &'a [Block],
    /// Each tile prefetches one strip of the next panel. Never dereferenced.
    upcoming: *const Line,
}

impl Panel<'_> {
    #[inline(always)]
    fn tile<V: Vector, const ROWS: usize, const STRIPS: usize>(
        &mut self,
        first: usize,
        output: &mut [Block],
    ) {
        let bytes = self.input.bytes.span(first..first + ROWS);
        let dots = V::dots::<ROWS, STRIPS>(bytes, self.lines, self.upcoming);
        if first + ROWS < ROWS * STRIPS {
            self.upcoming = self.upcoming.wrapping_add(self.lines.len() / STRIPS);
        }
        let strips = self.linear.strips();
        let grids = &self.input.grids[first..][..ROWS];
        let output = &mut output[first * strips + self.strip..][..(ROWS - 1) * strips + STRIPS];
        // Choosing once, out here, lets each arm keep the tile in registers.
        match self.finish {
            Finish::Store => self.finish::<V, ROWS, STRIPS>(dots, grids, output, Finish::Store),
            Finish::Gelu => self.finish::<V, ROWS, STRIPS>(dots, grids, output, Finish::Gelu),
            Finish::Add => self.finish::<V, ROWS, STRIPS>(dots, grids, output, Finish::Add),
        }
    }

    /// `value = scale * (step * dot + offset * sum) + bias`
    #[inline(always)]
    fn finish<V: Vector, const ROWS: usize, const STRIPS: usize>(
        &self,
        dots: [[V; STRIPS]; ROWS],
        grids: &[Grid],
        output: &mut [Block],
        finish: Finish,
    ) {
        for row in 0..ROWS {
            let (step, offset) = (V::splat(grids[row].step), V::splat(grids[row].offset));
            let output = &mut output[row * self.linear.strips()..][..STRIPS];
            for at in 0..STRIPS {
                let unscaled = dots[row][at].mul_add(step, offset.mul(V::load(&self.sums[at])));
                let value = unscaled.mul_add(V::load(&self.scales[at]), V::load(&self.bias[at]));
                output[at] = match finish {
                    Finish::Store => value,
                    Finish::Gelu => value.gelu(),
                    Finish::Add => value.add(V::load(&output[at])),
                }
                .to_block();
            }
        }
    }
}
