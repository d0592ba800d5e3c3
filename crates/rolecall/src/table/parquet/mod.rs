//! Parquet's types and values, as kinds and cells.

mod pack;
mod schema;
mod values;

pub(super) use pack::pack;
pub(crate) use schema::kind_of;
pub(crate) use values::cell_of;
