//! Facts about a function that several passes need.

pub mod calls;
pub mod cfg;
pub mod known_bits;
pub mod loops;
pub mod nest;
pub mod pointers;
pub mod provenance;
pub mod split;
pub mod ssa;
