//! Prints the register map that `build.rs` made from `timer.td`. Run it with `cargo run -p register-map`.

struct Register {
    name: &'static str,
    offset: u16,
    writable: bool,
    reset: Option<u32>,
    /// The name and mask of each bit field.
    fields: &'static [(&'static str, u32)],
}

const REGISTERS: &[Register] = include!(concat!(env!("OUT_DIR"), "/registers.rs"));

fn describe(register: &Register) -> String {
    let access = if register.writable { "rw" } else { "r-" };
    let reset = register.reset.map_or_else(|| "?".to_owned(), |value| format!("{value:#x}"));
    let fields: String = register.fields.iter().map(|(name, mask)| format!(" {name}={mask:#x}")).collect();
    format!("{:#04x} {access} {:<12} reset={reset}{fields}", register.offset, register.name)
}

fn main() {
    for register in REGISTERS {
        println!("{}", describe(register));
    }
}

#[test]
fn the_table_follows_the_description() {
    let lines: Vec<String> = REGISTERS.iter().map(describe).collect();
    assert_eq!(lines.len(), 8);
    assert_eq!(lines[1], "0x04 r- COUNT        reset=? ticks=0xffffffff");
    assert_eq!(lines[6], "0x20 rw CH2_MODE     reset=0x2 capture=0x1 edge=0x6");
}
