//! The sizes past which input is refused, and the stack that makes the depths safe.
//!
//! Every limit is a count, so a file is accepted or refused alike on every machine and in every build profile.

/// Files open at once through `include`.
pub(crate) const INCLUDE_DEPTH: usize = 200;
/// `include` lines followed in all.
pub(crate) const INCLUDES: usize = 100_000;
/// Bytes of source, counting a file each time it is included.
pub(crate) const SOURCE_BYTES: usize = 1 << 30;
/// Brackets open at once, and statements inside one another.
pub(crate) const NESTING: usize = 2_000;
/// Levels in one value.
pub(crate) const VALUE_DEPTH: u16 = 20_000;
/// Parts in one value when it is written out in full.
pub(crate) const VALUE_PARTS: u32 = 100_000_000;
/// Levels of evaluation in progress. A call of a recursive class takes about five.
pub(crate) const RECURSION: u32 = 100_000;
/// Elements of a list or dag, and turns of a loop.
pub(crate) const ELEMENTS: usize = 2_000_000;
/// The `n` of `bits<n>`.
pub(crate) const BITS: usize = 65_536;
/// Bytes in one string.
pub(crate) const STRING_BYTES: usize = 64 << 20;
/// Finished records.
pub(crate) const RECORDS: usize = 2_000_000;
/// Superclasses of one record, counting one again each time it is reached.
pub(crate) const ANCESTORS: usize = 10_000;
/// Bytes of values and records.
pub(crate) const MEMORY_BYTES: usize = 1 << 30;
/// Evaluation steps in one statement, and the lengths of nested loops multiplied.
pub(crate) const STEPS: u64 = 100_000_000;
/// Errors reported before evaluation stops.
pub(crate) const ERRORS: usize = 20;
/// Lists, dags and records inside one another in a deserialized value, which is built on the caller's stack.
pub(crate) const DESERIALIZE_DEPTH: u32 = 100;

/// Levels of a value that print on any thread's stack.
pub(crate) const SHALLOW: u16 = 100;

/// Enough for the depths above in an unoptimised build. Only the pages in use take memory.
const STACK_BYTES: usize = 384 << 20;

/// Runs `work` on a thread whose stack fits the depth limits, whatever the caller's stack is.
pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> std::io::Result<T> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("tablegen".into()).stack_size(STACK_BYTES);
        Ok(thread.spawn_scoped(scope, work)?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
