//! `tdforge compile` and `tdforge targets`.

use crate::Project;

const SAXPY: &str = include_str!("../../examples/saxpy.ll");
const BROKEN: &str = "define ptx_kernel void @f() {\n  ret i32 %x\n}\n";

fn project() -> Project {
    Project::new(&[("a.ll", SAXPY), ("broken.ll", BROKEN)])
}

/// A module of `count` functions of different sizes.
fn functions(count: usize) -> String {
    let function = |n: usize| {
        let stores = format!("  store volatile i32 {n}, ptr %p\n").repeat(1 + n * 7 % 23);
        format!("define ptx_kernel void @f{n}(ptr %p) {{\n{stores}  ret void\n}}\n")
    };
    (0..count).map(function).collect()
}

#[test]
fn the_output_goes_where_it_is_sent() {
    let project = project();
    let ptx = project.succeed("compile a.ll -o -").output;
    assert!(ptx.contains(".entry saxpy("), "{ptx}");
    project.write("old/other", "");
    for (flags, path) in [("", "a.ptx"), ("-o b.s", "b.s"), ("-o old", "old/a.ptx"), ("-o new/er/", "new/er/a.ptx")] {
        let outcome = project.succeed(&format!("compile a.ll {flags}"));
        assert_eq!((outcome.output + &outcome.message, project.read(path)), (String::new(), ptx.clone()), "{flags}");
    }
    for line in ["compile -", "compile - -o -"] {
        assert_eq!(project.run_with_input(line, SAXPY).output, ptx, "{line}");
    }
}

#[test]
fn the_library_gives_what_the_command_does() {
    let project = project();
    let request = tdforge::Request { processor: Some("sm_90".to_owned()), ..Default::default() };
    let output = tdforge::compile(SAXPY.as_bytes(), &request).unwrap();
    assert_eq!(output.bytes, project.succeed("compile -mcpu=sm_90 a.ll -o -").output.as_bytes());

    let error = tdforge::compile(BROKEN.as_bytes(), &request).unwrap_err();
    assert_eq!(format!("{}\n", error.display("broken.ll")), project.fail(1, "compile -mcpu=sm_90 broken.ll"));
    assert_eq!(error.position.map(|position| position.line), Some(2));
}

#[test]
fn several_inputs_go_into_a_folder() {
    let project = Project::new(&[("a.ll", SAXPY), ("sub/f32.b.ll", &functions(1)), ("f32.c.ll", &functions(2))]);
    project.succeed("compile a.ll sub/f32.b.ll f32.c.ll -o out");
    assert_eq!(project.list("out"), ["a.ptx", "f32.b.ptx", "f32.c.ptx"]);
    assert_eq!(project.read("out/f32.b.ptx"), project.succeed("compile sub/f32.b.ll -o -").output);
}

#[test]
fn a_refused_input_does_not_stop_the_others() {
    let project = project();
    let message = project.fail(1, "compile broken.ll absent.ll a.ll -o out");
    assert!(message.starts_with("broken.ll:2:") && message.contains("\nabsent.ll: error: cannot read"), "{message}");
    assert_eq!(project.list("out"), ["a.ptx"]);
}

#[test]
fn threads_change_neither_output_nor_messages() {
    let bad = |name: &str| {
        format!("define void @{name}(ptr addrspace(4) %p) {{\nstore i8 0, ptr addrspace(4) %p\nret void\n}}\n")
    };
    let failing = [functions(30), bad("first"), bad("second")].concat();
    let project = Project::new(&[("a.ll", &functions(60)), ("b.ll", &functions(9)), ("c.ll", &failing)]);
    let outcome = |jobs: u8| {
        let dumps = project.succeed(&format!("compile -j{jobs} --print-after=select a.ll b.ll -o {jobs}")).message;
        let [a, b] = ["a", "b"].map(|stem| project.read(&format!("{jobs}/{stem}.ptx")));
        [a, b, dumps, project.fail(1, &format!("compile -j {jobs} c.ll"))]
    };
    assert!(outcome(1) == outcome(2) && outcome(1) == outcome(7));
}

#[test]
fn options_are_spelt_as_for_llc() {
    let project = project();
    let compile = |flags: &str| project.succeed(&format!("compile {flags} a.ll")).output;
    let ptx = compile("-mtriple=nvptx64-nvidia-cuda -mcpu=sm_86 -mattr=+ptx80 -O2 -filetype=asm -o -");
    assert!(ptx.contains(".version 8.0\n.target sm_86\n"), "{ptx}");
    for flags in [
        "--mtriple nvptx64 --mcpu sm_86 --mattr +ptx80 -O3 --filetype asm --o -",
        "-mcpu sm_86 -mattr -ptx85,+ptx80 -O=1 -o=-",
        "--mcpu=sm_90 --mcpu=sm_86 -mattr=+ptx70 -mattr=+ptx80 -fp-contract=on -verify-each -o -",
    ] {
        assert_eq!(compile(flags), ptx, "{flags}");
    }
    assert_ne!(compile("-mcpu=sm_86 -mattr=+ptx80 -O0 -o -"), ptx);
}

#[test]
fn the_processor_is_the_module_s_own_unless_one_is_named() {
    let project = Project::new(&[("a.ll", "define void @f() \"target-cpu\"=\"sm_89\" {\n  ret void\n}")]);
    assert!(project.succeed("compile a.ll -o -").output.contains(".target sm_89\n"));
    assert!(project.succeed("compile -mcpu=sm_70 a.ll -o -").output.contains(".version 6.0\n.target sm_70\n"));
}

#[test]
fn input_as_people_save_it_gives_the_same_output() {
    let project = project();
    let ptx = project.succeed("compile a.ll -o -").output;
    let forms =
        [SAXPY.replace('\n', "\r\n"), format!("\u{feff}{SAXPY}"), SAXPY.trim_end().into(), format!("; é\n{SAXPY}")];
    for text in forms {
        project.write("mes données/größe.ll", text);
        project.succeed("compile 'mes données/größe.ll' -o résultat/");
        assert_eq!(project.read("résultat/größe.ptx"), ptx);
    }
    project.write("latin-1.ll", [b"; caf\xe9\n", SAXPY.as_bytes()].concat());
    assert_eq!(project.succeed("compile latin-1.ll -o -").output, ptx);
}

#[test]
fn input_as_people_save_it_gives_the_same_message() {
    let project = project();
    let message = project.fail(1, "compile broken.ll");
    for text in [BROKEN.replace('\n', "\r\n"), format!("\u{feff}{BROKEN}"), BROKEN.trim_end().into()] {
        project.write("broken.ll", text);
        assert_eq!(project.fail(1, "compile broken.ll"), message);
    }
}

#[test]
fn utf_16_is_named() {
    let project = project();
    project.write("a.ll", format!("\u{feff}{SAXPY}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let message = project.fail(1, "compile a.ll");
    assert!(message.contains("UTF-16"), "{message}");
}

#[test]
fn refused_input_leaves_the_old_output_and_nothing_else() {
    let project = project();
    project.write("old.ptx", "old");
    for line in ["broken.ll", "broken.ll -o old.ptx", "-mcpu=sm_1 a.ll -o old.ptx", "absent.ll -o new/"] {
        project.fail(1, &format!("compile {line}"));
        assert_eq!(project.list("."), ["a.ll", "broken.ll", "old.ptx"]);
        assert_eq!(project.read("old.ptx"), "old");
    }
}

#[test]
fn no_input_is_overwritten() {
    let project = Project::new(&[("a.ll", SAXPY), ("b.ptx", SAXPY)]);
    for line in ["a.ll -o a.ll", "a.ll -o ./a.ll", "b.ptx", "b.ptx -o ."] {
        assert!(project.fail(1, &format!("compile {line}")).contains("would overwrite"), "{line}");
        assert_eq!([project.read("a.ll"), project.read("b.ptx")], [SAXPY; 2]);
    }
}

#[test]
fn statistics_count_the_instructions_of_all_inputs() {
    let project = Project::new(&[("a.ll", SAXPY), ("b.ll", SAXPY)]);
    let json: serde_json::Value = project.succeed("compile --stats=json a.ll b.ll").message.parse().unwrap();
    let is_instruction = |line: &&str| line.ends_with(';') && !line.trim_start().starts_with('.');
    let count = 2 * project.read("a.ptx").lines().filter(is_instruction).count();
    assert_eq!((&json["modules"], &json["instructions"]), (&2.into(), &count.into()));
    let sources = ["from_rules", "jumps", "inline_asm", "by_hand"].map(|key| json[key].as_u64().unwrap());
    assert_eq!(sources.iter().sum::<u64>(), count as u64);

    let text = project.succeed("compile -stats a.ll b.ll").message;
    assert!(text.lines().any(|line| line.trim() == format!("{count} instructions")), "{text}");
}

#[test]
fn each_pass_can_be_timed_and_printed() {
    let project = project();
    let passes = tdforge::targets().into_iter().find(|target| target.name == "nvptx").unwrap().passes;
    let times = project.succeed("compile --time-passes a.ll").message;
    let stages: Vec<&str> = times.lines().filter_map(|line| line.rsplit(' ').next()).collect();
    assert!(passes.iter().chain(&["read", "total"]).all(|pass| stages.contains(pass)), "{times}");

    let printed = |which: &str| {
        let dumps = project.succeed(&format!("compile --print-after={which} a.ll")).message;
        assert!(dumps.contains("saxpy"), "{dumps}");
        dumps.lines().filter_map(|line| line.strip_prefix("; after ").map(str::to_owned)).collect::<Vec<_>>()
    };
    assert_eq!(printed("select,legalize"), ["legalize", "select"]);
    assert_eq!(printed("all"), passes);
}

#[test]
fn every_listed_ptx_processor_compiles_a_kernel() {
    let project = project();
    let list = project.succeed("targets").output;
    let processors =
        list.lines().find_map(|line| line.strip_prefix("  processors: ").filter(|all| all.contains("sm_70")));
    for processor in processors.unwrap().split(' ') {
        let ptx = project.succeed(&format!("compile -mcpu={processor} a.ll -o -")).output;
        assert!(ptx.contains(&format!(".target {processor}\n")), "{ptx}");
    }
}
