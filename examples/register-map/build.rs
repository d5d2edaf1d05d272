//! Reads `timer.td`, checks that no two registers share an offset, and writes a Rust table of them.

use std::collections::HashMap;
use std::path::Path;

use serde::Deserialize;
use tdforge_tablegen::{Error, Loader, Location};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Register {
    #[serde(rename = "$name")]
    name: String,
    #[serde(rename = "$location")]
    location: Location,
    offset: u16,
    access: Access,
    fields: Vec<BitField>,
    reset: Option<u32>,
}

#[derive(Deserialize, PartialEq)]
enum Access {
    ReadOnly,
    ReadWrite,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct BitField {
    name: String,
    mask: u32,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let records = Loader::new().load("timer.td")?;
    records.print_rerun_if_changed();
    records.warnings().iter().for_each(|warning| warning.print_for_cargo());
    let registers: Vec<Register> = records.all("Register")?;
    check_offsets(&registers)?;

    let rows: String = registers.iter().map(row).collect();
    std::fs::write(Path::new(&std::env::var("OUT_DIR")?).join("registers.rs"), format!("&[\n{rows}]\n"))?;
    Ok(())
}

fn check_offsets(registers: &[Register]) -> Result<(), Error> {
    let mut by_offset = HashMap::new();
    for register in registers {
        if let Some(other) = by_offset.insert(register.offset, register) {
            let message = format!("`{}` is at offset {:#x}, which is taken", register.name, register.offset);
            return Err(Error::at(&register.location, message).note(&other.location, format!("by `{}`", other.name)));
        }
    }
    Ok(())
}

fn row(register: &Register) -> String {
    let Register { name, offset, reset, .. } = register;
    let writable = register.access == Access::ReadWrite;
    let fields: Vec<_> = register.fields.iter().map(|field| (&field.name, field.mask)).collect();
    let head = format!("name: {name:?}, offset: {offset}, writable: {writable}");
    format!("Register {{ {head}, reset: {reset:?}, fields: &{fields:?} }},\n")
}
