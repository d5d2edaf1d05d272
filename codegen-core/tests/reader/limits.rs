//! Input at each limit is read, and input past it is refused, on a small stack.

use tdforge_codegen_core::ir::print;
use tdforge_codegen_core::llvm::{self, limits};

const DEPTH: usize = limits::MAX_NESTING as usize;

/// The error's message, or nothing if the text is read and printed.
fn refusal(text: String) -> Option<String> {
    let read = move || llvm::read(text.as_bytes()).map(|module| print::module(&module)).err();
    let error = std::thread::Builder::new().stack_size(512 << 10).spawn(read).unwrap().join().unwrap();
    error.map(|error| error.message().to_owned())
}

#[track_caller]
fn assert_limit(limit: usize, far: usize, cause: &str, text: impl Fn(usize) -> String) {
    assert_eq!(refusal(text(limit)), None);
    for size in [limit + 1, far] {
        let message = refusal(text(size)).expect("it is past the limit");
        assert!(message.contains(cause), "{message}");
    }
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn types_nest() {
    for (open, close) in [("[1 x ", "]"), ("{ ", " }"), ("target(\"t\", ", ")")] {
        assert_limit(DEPTH, 50_000, "nested deeper", |n| {
            format!("@g = external global {}", nest(open, "i8", close, n))
        });
    }
}

#[test]
fn named_types_nest() {
    let link = |index: usize| format!("%t{index} = type {{ %t{} }}\n", index + 1);
    let last = |depth| format!("%t{depth} = type {{}}");
    assert_limit(DEPTH, 5000, "nested deeper", |n| (1..n).map(link).collect::<String>() + &last(n));
    assert_limit(DEPTH, 5000, "nested deeper", |n| last(n) + &(1..n).rev().map(link).collect::<String>());
}

#[test]
fn aliases_of_types_cannot_double_without_end() {
    let links = (1..60).map(|index| format!("%t{index} = type [1 x {{ %t{0}, %t{0} }}]\n", index - 1));
    let message = refusal(format!("%t0 = type i8\n{}", links.collect::<String>()));
    assert!(message.unwrap().contains("too many other aliases"));
}

#[test]
fn constants_nest() {
    let text = |depth| format!("@g = global ptr {}", nest("getelementptr (i8, ptr ", "@g", ", i8 1)", depth));
    assert_limit(DEPTH, 50_000, "nested deeper", text);
}

#[test]
fn values_have_a_size() {
    assert_limit(4096, 1 << 40, "4096 bits", |bits| format!("@g = global i{bits} -1"));
    assert_limit(2048, 1 << 40, "2048 lanes", |lanes| format!("@g = global <{lanes} x i8> splat (i8 1)"));
    let load = |count| format!("define void @f(ptr %p) {{ load [{count} x i8], ptr %p ret void }}");
    assert_limit(limits::MAX_VALUE_SCALARS as usize, 1 << 30, "in a value", load);
    let variable = |count| format!("@g = global [{count} x i8] zeroinitializer");
    assert_limit(limits::MAX_MEMORY_SCALARS as usize, usize::MAX, "in memory", variable);
}

#[test]
fn scopes_are_counted() {
    let fences = |count| (1..count).map(|n| format!("fence syncscope(\"{n}\") acquire\n")).collect::<String>();
    assert_limit(limits::MAX_SCOPES, 300, "scopes", |count| {
        format!("define void @f() {{ {} ret void }}", fences(count))
    });
}

#[test]
fn metadata_is_skipped_at_any_depth_and_read_within_bounds() {
    assert_eq!(refusal(format!("!0 = {}", nest("!{", "", "}", 50_000))), None);
    let doubling: String = (0..40).map(|n| format!("!{n} = !{{!{0}, !{0}, !{0}}}\n", n + 1)).collect();
    assert!(refusal(format!("!list = !{{!0}} {doubling} !40 = !{{}}")).unwrap().contains("too often"));
}

#[test]
fn numbers_may_leave_large_gaps() {
    let text = "define i8 @4000000000(i8 %4000000000) { ret i8 %4000000000, !a !4000000000 } !4000000000 = !{}";
    assert_eq!(refusal(text.to_owned()), None);
}
