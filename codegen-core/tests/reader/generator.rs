//! Writes a random, valid module from a seed.

use fastrand::Rng;

const INTEGERS: [&str; 6] = ["i1", "i8", "i32", "i64", "i24", "i128"];
const FLOATS: [&str; 4] = ["half", "bfloat", "float", "double"];
const VECTORS: [(&str, &str, usize); 3] = [("<2 x float>", "float", 2), ("<3 x i8>", "i8", 3), ("<2 x ptr>", "ptr", 2)];
const OTHERS: [&str; 3] = ["ptr", "%pair", "[3 x i8]"];

struct Generator {
    rng: Rng,
    /// The values that may be used here, each with its type.
    values: Vec<(String, &'static str)>,
    next_number: u32,
    text: String,
}

pub fn module(seed: u64) -> String {
    let mut generator =
        Generator { rng: Rng::with_seed(seed), values: Vec::new(), next_number: 0, text: String::new() };
    generator.text += "%pair = type { i32, ptr }\n@tile = addrspace(3) global [8 x i32] undef\n";
    for index in 0..3 {
        let ty = generator.any_type();
        let linkage = generator.pick(&["", "internal", "weak protected", "private unnamed_addr"]);
        let (kind, value) = (generator.pick(&["global", "constant"]), generator.constant(ty));
        generator.text += &format!("@g{index} = {linkage} {kind} {ty} {value}\n");
        generator.function(index);
    }
    generator.text
        + "attributes #0 = { convergent \"a\"=\"b\\22\" }\n!0 = distinct !{!0, !{!\"llvm.loop.unroll.disable\"}}\n"
}

impl Generator {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn any_type(&mut self) -> &'static str {
        self.pick(&[&INTEGERS[..], &FLOATS, &VECTORS.map(|row| row.0), &OTHERS].concat())
    }

    fn constant(&mut self, ty: &str) -> String {
        let mut members = |types: &[&str]| {
            types.iter().map(|ty| format!("{ty} {}", self.constant(ty))).collect::<Vec<_>>().join(", ")
        };
        let literal = match ty {
            "%pair" => format!("{{ {} }}", members(&["i32", "ptr"])),
            "[3 x i8]" => format!("[{}]", members(&["i8"; 3])),
            _ if let Some(row) = VECTORS.iter().find(|row| row.0 == ty) => {
                format!("<{}>", members(&vec![row.1; row.2]))
            }
            "half" => format!("0xH{:04X}", self.rng.u16(..)),
            "bfloat" => format!("0xR{:04X}", self.rng.u16(..)),
            "float" => format!("0x{:016X}", f64::from(f32::from_bits(self.rng.u32(..))).to_bits()),
            "double" if self.rng.bool() => format!("{:.3e}", self.rng.f64()),
            "double" => format!("0x{:016X}", self.rng.u64(..)),
            "ptr" => {
                let cast = "addrspacecast (ptr addrspace(3) @tile to ptr)";
                let base = self.pick(&["null", "@g0", "@g2", "@f1", cast]);
                let offset = self.rng.i8(1..4);
                if self.rng.bool() { base.to_owned() } else { format!("getelementptr (i8, ptr {base}, i8 {offset})") }
            }
            _ => (self.rng.i128(..) >> self.rng.u32(..128)).to_string(),
        };
        match self.rng.u8(..10) {
            0 => "poison".to_owned(),
            1 => "zeroinitializer".to_owned(),
            _ => literal,
        }
    }

    fn value(&mut self, ty: &str) -> String {
        let known: Vec<_> = self.values.iter().filter(|value| value.1 == ty).map(|value| value.0.clone()).collect();
        if known.is_empty() || self.rng.u8(..4) == 0 { self.constant(ty) } else { self.rng.choice(known).unwrap() }
    }

    fn typed(&mut self, ty: &str) -> String {
        format!("{ty} {}", self.value(ty))
    }

    fn define(&mut self, ty: &'static str) -> String {
        self.next_number += self.rng.u32(1..3);
        let number = self.next_number;
        let name =
            [format!("%{number}"), format!("%v.{number}"), format!("%\"{number} \\01\"")][self.rng.usize(..3)].clone();
        self.values.push((name.clone(), ty));
        name
    }

    /// Any block may branch to any but the entry. So a block uses the entry's values and its own, and takes others
    /// through phis, from the `%out` that each block defines last.
    fn function(&mut self, index: usize) {
        self.values.clear();
        let (result, count) = (self.any_type(), self.rng.usize(1..6));
        let parameters: Vec<_> = (0..4).map(|_| self.any_type()).collect();
        let parameters: Vec<_> = parameters.into_iter().map(|ty| format!("{ty} {}", self.define(ty))).collect();
        let convention = self.pick(&["", "fastcc", "cc 200"]);
        self.text += &format!("define {convention} {result} @f{index}({}) #0 {{\n", parameters.join(", "));
        let successors: Vec<Vec<usize>> = (0..count)
            .map(|_| (0..if count == 1 { 0 } else { self.rng.usize(..5) }).map(|_| self.rng.usize(1..count)).collect())
            .collect();
        let mut of_entry = self.values.len();
        for (block, targets) in successors.iter().enumerate() {
            self.values.truncate(of_entry);
            self.text += &format!("b{block}:\n");
            let edges = successors.iter().enumerate().flat_map(|(from, all)| all.iter().map(move |&to| (from, to)));
            let mut entries: Vec<_> =
                edges.filter(|e| e.1 == block).map(|(b, _)| format!("[ %out{b}, %b{b} ]")).collect();
            if !entries.is_empty() {
                self.rng.shuffle(&mut entries);
                let name = self.define("i32");
                self.text += &format!("  {name} = phi i32 {}\n", entries.join(", "));
            }
            (0..self.rng.u8(..12)).for_each(|_| self.instruction());
            let (out, terminator) = (self.typed("i32"), self.terminator(result, targets));
            self.text += &format!("  %out{block} = freeze {out}\n  {terminator}\n");
            of_entry = if block == 0 { self.values.len() } else { of_entry };
        }
        self.text += "}\n";
    }

    fn terminator(&mut self, result: &str, targets: &[usize]) -> String {
        match targets {
            [] if self.rng.u8(..4) == 0 => "unreachable".to_owned(),
            [] => format!("ret {}", self.typed(result)),
            [to] => format!("br label %b{to}{}", self.pick(&["", ", !llvm.loop !0"])),
            [yes, no] => format!("br {}, label %b{yes}, label %b{no}", self.typed("i1")),
            [default, cases @ ..] => {
                let cases: String =
                    cases.iter().zip(-1..).map(|(to, key)| format!("i64 {key}, label %b{to} ")).collect();
                format!("switch {}, label %b{default} [ {cases}]", self.typed("i64"))
            }
        }
    }

    fn instruction(&mut self) {
        let (int, float, any) = (self.pick(&INTEGERS), self.pick(&FLOATS), self.any_type());
        let (vector, element, lanes) = self.pick(&VECTORS);
        let fast = self.pick(&["", "fast", "nnan ninf", "contract afn", "reassoc nsz arcp"]);
        let (volatile, align) = (self.pick(&["", "volatile"]), self.pick(&["", ", align 1", ", align 64"]));
        let (scope, pointer) = (self.pick(&["", "syncscope(\"a\")", "syncscope(\"b\")"]), self.typed("ptr"));
        let (ty, text) = match self.rng.u8(..18) {
            0 => {
                let word =
                    self.pick(&["add nuw", "sub nsw", "mul", "shl nuw nsw", "ashr exact", "urem", "or disjoint"]);
                (int, format!("{word} {}, {}", self.typed(int), self.value(int)))
            }
            1 => {
                let word = self.pick(&["fadd", "fsub", "fmul", "fdiv", "frem"]);
                (float, format!("{word} {fast} {}, {}", self.typed(float), self.value(float)))
            }
            2 => {
                let code = self.pick(&["eq", "ne", "samesign ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"]);
                ("i1", format!("icmp {code} {}, {}", self.typed(int), self.value(int)))
            }
            3 => {
                let code = self.pick(&["oeq", "one", "olt", "oge", "ord", "uno", "ueq", "ult", "true", "false"]);
                ("i1", format!("fcmp {fast} {code} {}, {}", self.typed(float), self.value(float)))
            }
            4 => (float, format!("{} {} to {float}", self.pick(&["sitofp", "uitofp nneg"]), self.typed(int))),
            5 => ("i24", format!("bitcast {} to i24", self.typed("<3 x i8>"))),
            6 => (any, format!("select {}, {}, {}", self.typed("i1"), self.typed(any), self.typed(any))),
            7 => {
                (vector, format!("insertelement {}, {}, {}", self.typed(vector), self.typed(element), self.typed(int)))
            }
            8 => {
                let mask: Vec<_> = (0..lanes).map(|_| self.pick(&["i32 0", "i32 3", "i32 poison"])).collect();
                let (a, b) = (self.typed(vector), self.typed(vector));
                (vector, format!("shufflevector {a}, {b}, <{lanes} x i32> <{}>", mask.join(", ")))
            }
            9 => ("%pair", format!("insertvalue {}, {pointer}, 1", self.typed("%pair"))),
            10 => (
                "ptr",
                format!("getelementptr {} {any}, {pointer}, {}", self.pick(&["inbounds", "nuw"]), self.typed(int)),
            ),
            11 => (any, format!("load {volatile} {any}, {pointer}{align}")),
            12 => ("void", format!("store {volatile} {}, {pointer}{align}", self.typed(any))),
            13 => {
                let (word, order) = (self.pick(&["xchg", "nand", "usub_sat"]), self.pick(&["monotonic", "acq_rel"]));
                ("i32", format!("atomicrmw {volatile} {word} {pointer}, {} {scope} {order}{align}", self.typed("i32")))
            }
            14 => ("ptr", format!("alloca {any}, {}{align}", self.typed(int))),
            15 => (float, format!("call {fast} {float} (i8, ...) @f0(i8 zeroext 1, {})", self.typed(any))),
            16 => (float, format!("call {float} @llvm.fabs({})", self.typed(float))),
            _ => (
                int,
                format!("call {int} asm \"a\\0A\", \"=r,r\"({pointer}) {}", self.pick(&["", "#0", "memory(none)"])),
            ),
        };
        let name = if ty == "void" { String::new() } else { self.define(ty) + " = " };
        self.text += &format!("  {name}{text}\n");
    }
}
