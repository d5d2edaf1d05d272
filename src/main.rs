//! The `tdforge` command.

mod cli;

fn main() -> std::process::ExitCode {
    keep_freed_memory();
    cli::main()
}

/// glibc gives free memory back to the system once there is twice as much as the largest block that was ever freed, and
/// each module of a batch would then fault its pages in again. This block is never touched, so it costs no memory.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}
