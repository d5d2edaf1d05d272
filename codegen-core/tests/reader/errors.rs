//! The messages for input that is refused.

use tdforge_codegen_core::llvm;

use crate::located;

/// One case a line.
fn messages(cases: &str, wrap: impl Fn(&str) -> String) -> String {
    let message = |case: &str| {
        let text = wrap(case);
        located(&text, &llvm::read(text.as_bytes()).map(drop).expect_err(case)) + "\n"
    };
    cases.lines().map(message).collect()
}

#[test]
fn modules() {
    insta::assert_snapshot!(messages(include_str!("bad-modules.txt"), str::to_owned));
}

#[test]
fn instructions() {
    let header = "define void @f(i1 %c, i32 %i, float %x, ptr %p, <2 x i32> %v, { i32, ptr } %s)";
    let wrap = |case: &str| format!("{header} {{\nentry:\n{case}\nret void\n}}");
    insta::assert_snapshot!(messages(include_str!("bad-instructions.txt"), wrap));
}

#[test]
fn bitcode_is_named() {
    for magic in [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"] {
        assert!(llvm::read(magic).unwrap_err().message().contains("bitcode"));
    }
}
