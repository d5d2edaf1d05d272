//! `explain` and `coverage`.

use crate::Project;

const MODULE: &str = "define float @f(float %a, float %b, float %c, i32 %i, ptr %p) {
  %product = fmul contract float %a, %b
  %fused = fadd contract float %product, %c
  %other = fmul float %fused, %c
  %plain = fadd float %other, %a
  %scaled = mul i32 %i, 8
  store i32 %scaled, ptr %p
  ret float %plain
}
";

/// The instructions that the listing has under a line of the input.
fn under(listing: &str, line: usize) -> String {
    let (mut current, mut found) = (0, String::new());
    for text in listing.lines() {
        match text.split_once(" | ").and_then(|(number, _)| number.trim().parse().ok()) {
            Some(number) => current = number,
            None if current == line => found += text,
            None => {}
        }
    }
    found
}

/// The name of the first rule behind the last instruction of a line.
fn rule_of(listing: &str, line: usize) -> String {
    under(listing, line).rsplit(" <- ").next().unwrap().split(" (").next().unwrap().to_owned()
}

#[test]
fn each_instruction_stands_under_its_line_with_its_rules() {
    let project = Project::new(&[("a.ll", MODULE)]);
    for (processor, fused, shift) in [("sm_90", "fma.rn.f32", "shl.b32"), ("gfx942", "v_fma", "v_lshlrev_b32")] {
        let listing = project.succeed(&format!("explain -mcpu={processor} a.ll")).output;
        assert!(under(&listing, 3).contains(fused), "{listing}");
        assert_eq!(under(&listing, 2), "", "{listing}");
        let scaled = under(&listing, 6);
        assert!(scaled.contains(shift) && scaled.contains("<- mul_power_of_two (core/combines.td:"), "{listing}");
    }
    assert!(project.succeed("explain -mcpu=gfx1100 a.ll").output.contains("<- the pass waits"));
}

#[test]
fn it_says_how_a_rule_fared() {
    let project = Project::new(&[("a.ll", MODULE)]);
    let listing = project.succeed("explain -mcpu=sm_90 a.ll").output;
    let (fusing, plain) = (rule_of(&listing, 3), rule_of(&listing, 5));
    let why =
        |rule: &str, line: u32| project.succeed(&format!("explain -mcpu=sm_90 a.ll --why {rule} --line {line}")).output;
    assert!(why(&fusing, 3).contains(") fires"), "{}", why(&fusing, 3));
    assert!(why(&fusing, 5).contains("but it also needs (allows_contraction"), "{}", why(&fusing, 5));
    assert!(why(&plain, 3).contains("comes first"), "{}", why(&plain, 3));
    assert!(why("mul_zero", 6).contains("does not match: operand 2 of `mul` is 8, not 0"), "{}", why("mul_zero", 6));
    assert!(why("mul_zero", 7).contains("was not tried"));

    let unknown = project.run("explain -mcpu=sm_90 a.ll --why nothing --line 3");
    assert_eq!((unknown.status, unknown.message.trim()), (Some(1), "a.ll: error: nvptx has no rule `nothing`"));
    assert_eq!(project.run("explain -mcpu=sm_90 a.ll --why mul_zero --line 99").status, Some(1));
}

#[test]
fn an_error_keeps_its_place_while_explaining() {
    let module = "define void @f(ptr %p, i32 %a) {\n  %b = mul i32 %a, 8\n  call void @llvm.nvvm.cp.async.commit.group()\n  ret void\n}";
    let project = Project::new(&[("a.ll", module)]);
    let (explained, compiled) = (project.run("explain -mcpu=sm_75 a.ll"), project.run("compile -mcpu=sm_75 a.ll"));
    assert!(explained.message.starts_with("a.ll:3:3: error:"), "{explained:?}");
    assert_eq!(explained, compiled);
}

#[test]
fn coverage_lists_the_idle_rules() {
    let project = Project::new(&[("a.ll", MODULE), ("bad.ll", "nonsense")]);
    let idle = project.succeed("coverage -mcpu=sm_75 -mcpu=sm_90 a.ll bad.ll").output;
    assert!(idle.contains(" mul_zero: (mul") && !idle.contains(" mul_power_of_two:"), "{idle}");
    assert!(idle.ends_with("in 2 compilations; 2 were refused\n"));
    let all = project.succeed("coverage --all -mcpu=sm_90 a.ll").output;
    assert!(all.lines().any(|line| line.trim().starts_with("1 core/combines.td") && line.contains("mul_power_of_two")));
    assert_eq!(project.run("coverage --min=95 -mcpu=sm_90 a.ll").status, Some(1));
    assert_eq!(project.run("coverage -mcpu=sm_90 -mcpu=gfx942 a.ll").status, Some(1));
}
