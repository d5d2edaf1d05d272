//! The back ends of this build. Each folder holds what its target's tables cannot say.

#[cfg(feature = "amdgpu")]
mod amdgpu;
#[cfg(feature = "nvptx")]
mod nvptx;

use tdforge_codegen_core::backend::Backend;

pub static ALL: &[&Backend] = &[
    #[cfg(feature = "nvptx")]
    &nvptx::BACKEND,
    #[cfg(feature = "amdgpu")]
    &amdgpu::BACKEND,
];
