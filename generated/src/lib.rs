//! The tables of tdforge's back ends, generated from their descriptions at build time.

#[cfg(feature = "nvptx")]
pub mod nvptx {
    include!(concat!(env!("OUT_DIR"), "/nvptx.rs"));
}

#[cfg(feature = "amdgpu")]
pub mod amdgpu {
    include!(concat!(env!("OUT_DIR"), "/amdgpu.rs"));
}
