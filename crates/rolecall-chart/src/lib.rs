//! Dynamic programs over plain score slices. Internal to rolecall: no stable interface.
//!
//! Words count from 0 and spans include both ends. Headed spans (x inside i..j) and linked spans
//! (x outside) share one table, which the Eisner-Satta recurrence fills:
//!
//! ```text
//! C[i,i,i] = span[i,i] · T[i,i,i]
//! C[i,j,h] = span[i,j] · T[i,j,h] · Σ_k C[i,k,h] · C[k+1,j,h]     h inside i..j
//! C[i,j,p] =             T[i,j,p] · Σ_h C[i,j,h] · arc[p,h]       p outside i..j
//! ```
//!
//! [`Chart`] sums over trees and [`Viterbi`] finds the best one. `C[0,n-1,p]` covers the trees
//! headed by p, so one pass serves every predicate. [`Cky`] parses without heads.

mod band;
mod chart;
mod cky;
mod forest;
mod marginals;
mod outside;
mod scores;
mod semiring;
mod table;
mod viterbi;
mod weight;

pub use band::band;
pub use chart::Chart;
pub use cky::Cky;
pub use forest::{Forest, Segment};
pub use marginals::Link;
pub use scores::{Gradients, Scores, cell, cell_count};
pub use viterbi::Viterbi;
