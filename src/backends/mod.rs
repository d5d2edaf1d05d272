//! The back ends of this build. Each folder holds what its target's tables cannot say.

#[cfg(feature = "nvptx")]
mod nvptx;

use tdforge_codegen_core::backend::Backend;

pub static ALL: &[&Backend] = &[
    #[cfg(feature = "nvptx")]
    &nvptx::BACKEND,
];
