//! Register allocation.

pub mod liveness;
