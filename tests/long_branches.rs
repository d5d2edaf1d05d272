//! A branch over more code than it can reach arrives, by its hops, where it would have gone directly.

use std::collections::HashMap;
use std::fmt::Write;
use std::process::{Command, Output};

/// A loop with over 256 KiB of code, which some lanes skip.
fn long_kernel() -> String {
    let mut body = String::new();
    const STEPS: usize = 14_000;
    for step in 0..STEPS {
        let (number, next) = (1001 + 2 * step, step + 1);
        writeln!(body, "%y{step} = xor i32 %x{step}, {number}\n%x{next} = mul i32 %y{step}, {number}").unwrap();
    }
    format!(
        "target triple = \"amdgcn-amd-amdhsa\"
        define amdgpu_kernel void @long(ptr addrspace(1) %out, i32 %count) {{
        entry:
          %lane = call i32 @llvm.amdgcn.workitem.id.x()
          %skips = icmp eq i32 %lane, 3
          br i1 %skips, label %end, label %loop
        loop:
          %i = phi i32 [0, %entry], [%next, %loop]
          %x0 = phi i32 [%lane, %entry], [%x{STEPS}, %loop]
          {body}
          %next = add i32 %i, 1
          %again = icmp ult i32 %next, %count
          br i1 %again, label %loop, label %end
        end:
          %x = phi i32 [0, %entry], [%x{STEPS}, %loop]
          store i32 %x, ptr addrspace(1) %out
          ret void
        }}"
    )
}

/// The instructions that are not plain jumps, each with the positions of those that can run next.
fn flow(assembly: &str) -> Vec<(&str, usize, Option<usize>)> {
    let (mut labels, mut lines) = (HashMap::new(), Vec::new());
    for line in assembly.lines() {
        match line.strip_suffix(':') {
            Some(label) => _ = labels.insert(label, lines.len()),
            None if line.starts_with("\ts_") || line.starts_with("\tv_") || line.starts_with("\tglobal_") => {
                lines.push(line.trim().split_once(' ').unwrap_or((line.trim(), "")));
            }
            None => {}
        }
    }
    let kept: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].0 != "s_branch").collect();
    let arrival = |mut at: usize| {
        while let Some(("s_branch", label)) = lines.get(at) {
            at = labels[label];
        }
        kept.partition_point(|&other| other < at)
    };
    kept.iter().map(|&at| (lines[at].0, arrival(at + 1), labels.get(lines[at].1).map(|&to| arrival(to)))).collect()
}

#[test]
fn hops_lead_where_the_branch_went() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("long.ll"), long_kernel()).unwrap();
    let compile = |flags: &[&str]| -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tdforge"));
        command.current_dir(&folder).args(["compile", "-mcpu=gfx1100", "long.ll"]).args(flags).output().unwrap()
    };
    assert!(compile(&["-o", "long.co"]).status.success());
    let refusal = compile(&["--skip-pass=long-branches", "-o", "long.co"]).stderr;
    assert!(String::from_utf8_lossy(&refusal).contains("no encoding for the instruction `S_CBRANCH"));

    let assembly = String::from_utf8(compile(&["-filetype=asm", "-o", "-"]).stdout).unwrap();
    let flow = flow(&assembly);
    let find = |start: &'static str| (0..flow.len()).filter(|&at| flow[at].0.starts_with(start)).collect::<Vec<_>>();
    let (&[skip, repeat], &[store], work) = (&find("s_cbranch")[..], &find("global_store")[..], find("v_xor")) else {
        panic!("the kernel has two branches and a store");
    };
    assert!(flow.iter().enumerate().all(|(at, step)| step.1 == at + 1), "the code runs past each island");
    assert!((repeat + 1..=store).contains(&flow[skip].2.unwrap()));
    assert!((skip + 1..=work[0]).contains(&flow[repeat].2.unwrap()));
}
