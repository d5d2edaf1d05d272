//! What a code object says about itself: its version, and the processor and modes that it is for.

use std::fmt::Write;

use tdforge_codegen_core::backend::Request;
use tdforge_codegen_core::ir::{Metadata, Module};
use tdforge_codegen_core::{Diagnostic, Result, Unit};
use tdforge_generated::amdgpu::data::{self, CodeObjectVersion, code_object_version};

pub struct Identity {
    pub version: &'static CodeObjectVersion,
    /// Such as `amdgcn-amd-amdhsa--gfx942:xnack-`.
    pub target: String,
    pub elf_flags: u32,
}

impl Identity {
    pub fn new(unit: &Unit, request: &Request) -> Result<Identity> {
        let processor = unit.target.features.processor();
        let mut target = format!("{}-{processor}", full_triple(unit.module, request)?);
        let mut elf_flags = data::gpu::ALL.iter().find(|gpu| gpu.name == processor).map_or(0, |gpu| gpu.machine as u32);
        for mode in data::target_mode::ALL.iter().filter(|mode| unit.target.has(mode.requires)) {
            let (setting, sign) = match unit.target.has(&[mode.feature]) {
                true => (3, Some('+')),
                false if is_turned_off(unit.module, request, mode.name) => (2, Some('-')),
                false => (1, None),
            };
            elf_flags |= setting << mode.position;
            if let Some(sign) = sign {
                let _ = write!(target, ":{}{sign}", mode.name);
            }
        }
        Ok(Identity { version: version(unit.module)?, target, elf_flags })
    }
}

/// The triple with all of its four parts.
fn full_triple(module: &Module, request: &Request) -> Result<String> {
    let own = module.triple.as_ref().filter(|own| !own.value.is_empty() && request.triple.is_none());
    let triple = request.triple.as_deref().or(own.map(|own| own.value.as_str())).unwrap_or("amdgcn-amd-amdhsa");
    let is_plain = triple.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    match triple.split('-').collect::<Vec<_>>()[..] {
        [architecture, vendor, "amdhsa", ref rest @ ..] if rest.len() < 2 && is_plain => {
            let vendor = if vendor.is_empty() { "unknown" } else { vendor };
            Ok(format!("{architecture}-{vendor}-amdhsa-{}", rest.concat()))
        }
        _ => {
            let error = Diagnostic::new(format!("the triple `{}` is not supported", triple.escape_debug()))
                .note("code objects are for the HSA runtime: use `amdgcn-amd-amdhsa`");
            Err(own.into_iter().fold(error, |error, own| error.or_at(own.offset)))
        }
    }
}

fn is_turned_off(module: &Module, request: &Request, feature: &str) -> bool {
    let definitions =
        module.symbols.values().filter_map(|symbol| symbol.function()).filter(|function| function.defined);
    let lists = definitions.filter_map(|function| function.attributes.strings.get("target-features"));
    let mut switches = request.features.iter().map(String::as_str).chain(lists.flat_map(|list| list.split(',')));
    switches.any(|switch| switch.strip_prefix('-') == Some(feature))
}

fn version(module: &Module) -> Result<&'static CodeObjectVersion> {
    let flag = module.named_metadata("llvm.module.flags").iter().find_map(|flag| match flag {
        Metadata::Tuple(parts)
            if let [_, Metadata::String(key), Metadata::Int(number)] = &parts[..]
                && **key == *b"amdhsa_code_object_version" =>
        {
            Some(*number)
        }
        _ => None,
    });
    let Some(number) = flag else { return Ok(&code_object_version::VERSION_6) };
    code_object_version::ALL.iter().copied().find(|version| 100 * version.number == number).ok_or_else(|| {
        let known: Vec<_> = code_object_version::ALL.iter().map(|version| (100 * version.number).to_string()).collect();
        Diagnostic::new(format!("`amdhsa_code_object_version` is {number}, and must be one of {}", known.join(", ")))
    })
}
