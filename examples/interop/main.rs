//! Writes two AMDGPU modules that call each other with random signatures, for `tests/interop`.
//!
//! `interop SEED FOLDER` writes `kernel.ll`, `callees.ll` and `launch.json`. The kernel calls each function of the second
//! module, some of which call back into the first. Every bit that crosses a call, and every value that has to outlive
//! one, goes into a hash, so the output is the same whichever compiler takes either module.

mod values;

use std::fmt::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use fastrand::Rng;
use values::{Code, Type};

const FUNCTIONS: usize = 4;
const THREADS: usize = 64;
const TRIPLE: &str = "target triple = \"amdgcn-amd-amdhsa\"\n";
/// Functions of this convention use no hidden input, so they also work as `amdgpu_gfx`.
const NO_INPUTS: &str = "coldcc";
/// llc gives a kernel that calls another module the registers of the greediest function in its own.
const GREEDY: &str =
    "define void @greedy() {\n  call void asm sideeffect \"\", \"~{v255},~{s101},~{vcc}\"()\n  ret void\n}\n";

#[derive(Clone)]
struct Parameter {
    ty: Type,
    attribute: &'static str,
}

impl Parameter {
    fn random(random: &mut Rng, attributes: &[&'static str]) -> Parameter {
        let ty = Type::random(random, 2);
        let attribute = if ty.is_short_integer() && random.bool() { &["signext", "zeroext"] } else { attributes };
        Parameter { ty, attribute: attribute[random.usize(..attribute.len())] }
    }

    fn declaration(&self) -> String {
        match self.attribute {
            "byval" => format!("ptr addrspace(5) byval({}) align 4", self.ty),
            attribute => format!("{} {attribute}", self.ty),
        }
    }

    fn extension(&self) -> &'static str {
        if self.attribute == "signext" { "sext" } else { "zext" }
    }
}

#[derive(Clone)]
struct Signature {
    name: String,
    visibility: &'static str,
    convention: &'static str,
    result: Parameter,
    parameters: Vec<Parameter>,
    variadic: Option<Vec<Type>>,
}

impl Signature {
    fn random(random: &mut Rng, name: String) -> Signature {
        let convention = ["ccc", "ccc", "fastcc", NO_INPUTS][random.usize(..4)];
        let count = if random.bool() { random.usize(..6) } else { random.usize(6..24) };
        let parameters =
            (0..count).map(|_| Parameter::random(random, &["", "", "", "", "", "inreg", "inreg", "byval"])).collect();
        let mut result = Parameter::random(random, &[""]);
        if random.u32(..6) == 0 {
            result =
                Parameter { ty: Type::Array(random.u32(28..44), Box::new(Type::Scalar("i32", 32))), attribute: "" };
        }
        let is_variadic = convention == "ccc" && random.u32(..3) == 0;
        let variadic = is_variadic.then(|| (0..random.u32(..5)).map(|_| Type::random(random, 0)).collect());
        Signature { name, visibility: ["", "hidden"][random.usize(..2)], convention, result, parameters, variadic }
    }

    /// The list of parameters, each with what `rest` gives for its position.
    fn list(&self, each: impl Fn(usize, &Parameter) -> String) -> String {
        let listed = self.parameters.iter().enumerate().map(|(index, parameter)| each(index, parameter));
        listed.chain(self.variadic.as_ref().map(|_| "...".to_owned())).collect::<Vec<_>>().join(", ")
    }

    fn head(&self) -> String {
        let Signature { name, visibility, convention, result, .. } = self;
        let list = self.list(|index, parameter| format!("{} %p{index}", parameter.declaration()));
        format!("{visibility} {convention} {} {} @{name}({list})", result.attribute, result.ty)
    }

    /// Appends a call with arguments made from the seeds, and gives its result.
    fn call(&self, code: &mut Code, marker: &str, callee: &str, (seed, uniform): (&mut String, &mut String)) -> String {
        let mut arguments = Vec::new();
        for (index, parameter) in self.parameters.iter().enumerate() {
            let mut value = code.make(&parameter.ty, if parameter.attribute == "inreg" { uniform } else { seed });
            if parameter.attribute == "byval" {
                let object = format!("%{}.{index}", self.name);
                code.text.insert_str(0, &format!("  {object} = alloca {}, align 4, addrspace(5)\n", parameter.ty));
                code.line(format_args!("store {} {value}, ptr addrspace(5) {object}, align 4", parameter.ty));
                value = object;
            }
            arguments.push(format!("{} {value}", parameter.declaration()));
        }
        arguments.extend(self.variadic.iter().flatten().map(|ty| format!("{ty} {}", code.make(ty, seed))));
        let types = self.list(|_, parameter| match parameter.attribute {
            "byval" => "ptr addrspace(5)".to_owned(),
            _ => parameter.ty.to_string(),
        });
        let (convention, result, arguments) = (self.convention, &self.result, arguments.join(", "));
        code.value(format_args!(
            "{marker} call {convention} {} {} ({types}) {callee}({arguments})",
            result.attribute, result.ty
        ))
    }

    /// A function that hashes what it is given, writes registers that it has to preserve, and may call `next`.
    fn define(&self, random: &mut Rng, next: Option<&Signature>) -> String {
        let (mut code, mut hash, mut uniform) = (Code::default(), "1".to_owned(), "7".to_owned());
        for (index, parameter) in self.parameters.iter().enumerate() {
            let mut value = format!("%p{index}");
            if parameter.attribute == "byval" {
                value = code.value(format_args!("load {}, ptr addrspace(5) {value}, align 4", parameter.ty));
            }
            code.hash(&parameter.ty, &value, parameter.extension(), &mut hash);
        }
        if let Some(types) = &self.variadic {
            code.line("%list = alloca ptr, addrspace(5)\n  call void @llvm.va_start.p5(ptr addrspace(5) %list)");
            let mut next = code.value("load ptr, ptr addrspace(5) %list");
            // As clang does it, since llc has no `va_arg`.
            for ty in types {
                let value = code.value(format_args!("load {ty}, ptr {next}, align 4"));
                let end = code.value(format_args!("getelementptr {ty}, ptr {next}, i32 1"));
                let beyond = code.value(format_args!("getelementptr i8, ptr {end}, i32 3"));
                next = code.value(format_args!("call ptr @llvm.ptrmask.p0.i64(ptr {beyond}, i64 -4)"));
                code.hash(ty, &value, "zext", &mut hash);
            }
        }
        if self.convention != NO_INPUTS && random.bool() {
            read_inputs(&mut code, &mut hash);
        }
        for _ in 0..random.u32(..4) {
            let (vector, scalar) = (random.u32(32..64), [random.u32(4..30), random.u32(35..90)][random.usize(..2)]);
            code.line(format_args!(
                "call void asm sideeffect \"\", \"{{v{vector}}},{{s{scalar}}}\"(i32 {hash}, i32 99)"
            ));
        }
        let result = match next {
            Some(next) if next.result.declaration() == self.result.declaration() => {
                let has_objects = next.parameters.iter().any(|parameter| parameter.attribute == "byval");
                next.call(
                    &mut code,
                    if has_objects { "" } else { "tail" },
                    &format!("@{}", next.name),
                    (&mut hash, &mut uniform),
                )
            }
            Some(next) => {
                let value = next.call(&mut code, "", &format!("@{}", next.name), (&mut hash.clone(), &mut uniform));
                code.hash(&next.result.ty, &value, next.result.extension(), &mut hash);
                code.make(&self.result.ty, &mut hash)
            }
            None => code.make(&self.result.ty, &mut hash),
        };
        format!("define {} #0 {{\n{}  ret {} {result}\n}}\n", self.head(), code.text, self.result.ty)
    }
}

/// Mixes in the ids, the size of the workgroup from the dispatch packet, and the size of the grid from a hidden argument.
fn read_inputs(code: &mut Code, hash: &mut String) {
    for name in ["workitem.id.x", "workitem.id.y", "workgroup.id.x", "workgroup.id.y"] {
        let id = code.value(format_args!("call i32 @llvm.amdgcn.{name}()"));
        *hash = code.mix(hash, &id);
    }
    for name in ["dispatch.ptr", "implicitarg.ptr"] {
        let base = code.value(format_args!("call ptr addrspace(4) @llvm.amdgcn.{name}()"));
        let address = code.value(format_args!("getelementptr i8, ptr addrspace(4) {base}, i64 4"));
        let word = code.value(format_args!("load i32, ptr addrspace(4) {address}, align 4"));
        *hash = code.mix(hash, &word);
    }
}

/// Calls each function, in some lanes or in all, while values of both kinds wait in registers.
fn kernel(random: &mut Rng, functions: &[Signature]) -> String {
    let mut code = Code::default();
    code.line("%x = call i32 @llvm.amdgcn.workitem.id.x()\n  %y = call i32 @llvm.amdgcn.workitem.id.y()");
    code.line(format_args!("%row = mul i32 %y, {}\n  %id = add i32 %row, %x", THREADS / 2));
    let mut waiting = Vec::new();
    for index in 0..24 {
        let (seed, bank) = if index % 2 == 0 { ("%id", "v") } else { ("%seed", "s") };
        let value = code.value(format_args!("add i32 {seed}, {index}"));
        waiting.push(code.value(format_args!("call i32 asm sideeffect \"\", \"={bank},0\"(i32 {value})")));
    }
    for (index, function) in functions.iter().enumerate() {
        let lanes = code.value(format_args!("and i32 %id, {}", [0, 0, 1, 6][random.usize(..4)]));
        let runs = code.value(format_args!("icmp eq i32 {lanes}, 0"));
        code.line(format_args!("br i1 {runs}, label %call{index}, label %next{index}\ncall{index}:"));
        let mut callee = format!("@{}", function.name);
        if random.u32(..4) == 0 {
            callee = code.value(format_args!(
                "call ptr asm sideeffect \"\", \"={},0\"(ptr {callee})",
                ["s", "v"][random.usize(..2)]
            ));
        }
        let mut hash = "%id".to_owned();
        let result = function.call(&mut code, "", &callee, (&mut hash, &mut "%seed".to_owned()));
        code.hash(&function.result.ty, &result, function.result.extension(), &mut hash);
        store(&mut code, index, &hash);
        code.line(format_args!("br label %next{index}\nnext{index}:"));
    }
    let hash = waiting.iter().fold("%id".to_owned(), |hash, value| code.mix(&hash, value));
    store(&mut code, functions.len(), &hash);
    format!("define amdgpu_kernel void @run(ptr addrspace(1) %out, i32 %seed) #0 {{\n{}  ret void\n}}\n", code.text)
}

fn store(code: &mut Code, row: usize, hash: &str) {
    let address =
        code.value(format_args!("getelementptr [{THREADS} x i32], ptr addrspace(1) %out, i32 {row}, i32 %id"));
    code.line(format_args!("store i32 {hash}, ptr addrspace(1) {address}"));
}

fn files(seed: u64) -> [(&'static str, String); 3] {
    let random = &mut Rng::with_seed(seed);
    let start = format!("{TRIPLE}attributes #0 = {{ \"amdgpu-flat-work-group-size\"=\"1,{THREADS}\" }}\n");
    let (mut first, mut second, mut functions) = (start.clone() + GREEDY, start, Vec::new());
    for index in 0..FUNCTIONS {
        let function = Signature::random(random, format!("callee{index}"));
        let mut back = Signature::random(random, format!("back{index}"));
        // Half of them can end in a tail call.
        if random.bool() {
            back.result = function.result.clone();
            back.parameters.retain(|parameter| parameter.attribute != "byval");
        }
        if function.convention == NO_INPUTS {
            (back.convention, back.variadic) = (function.convention, None);
        }
        let calls_back = random.u32(..3) != 0;
        let _ = writeln!(first, "declare {}\n{}", function.head(), back.define(random, None));
        let _ = writeln!(second, "declare {}\n{}", back.head(), function.define(random, calls_back.then_some(&back)));
        functions.push(function);
    }
    let (count, width) = ((FUNCTIONS + 1) * THREADS, THREADS / 2);
    let launch = format!(
        r#"{{"kernel": "run", "grid": [1, 2], "block": [{width}, 2],
            "args": [{{"buffer": "u32", "count": {count}, "out": "-"}}, {{"u32": 271828}}]}}"#
    );
    [("kernel.ll", first + &kernel(random, &functions)), ("callees.ll", second), ("launch.json", launch)]
}

fn main() -> ExitCode {
    let mut arguments = std::env::args().skip(1);
    let (Some(Ok(seed)), Some(folder)) =
        (arguments.next().map(|seed| seed.parse()), arguments.next().map(PathBuf::from))
    else {
        eprintln!("usage: interop SEED FOLDER");
        return ExitCode::from(2);
    };
    for (name, text) in files(seed) {
        if let Err(error) = std::fs::write(folder.join(name), text) {
            eprintln!("error: cannot write {name} in {}: {error}", folder.display());
            return ExitCode::FAILURE;
        }
    }
    ExitCode::SUCCESS
}
