//! Holds the claim of the coverage check: each generic node on legal types compiles, or ends in a declared refusal.

use std::collections::BTreeSet;

use tdforge::{Options, Request};
use tdforge_tablegen::Datum;
use tdforge_tablegen::generator::Model;
use tdforge_tablegen::generator::model::{Node, Property, ValueType};

use crate::shipped;

/// The oldest and the newest of each family.
const PROCESSORS: &[&str] = &["sm_70", "sm_121", "gfx942", "gfx1100", "gfx1201"];
const INTEGER_CODES: &str = "eq ne slt sle sgt sge ult ule ugt uge";
const FLOAT_CODES: &str = "oeq one olt ole ogt oge ord uno ueq une ult ule ugt uge";
/// The nodes that are instructions of LLVM IR.
const INSTRUCTIONS: &str = "add sub mul and or xor shl srl:lshr sra:ashr udiv sdiv urem srem fadd fsub fmul fdiv frem \
    fneg trunc zext sext fpext fptrunc sitofp uitofp fptosi fptoui bitcast select setcc";

fn spelling(ty: &ValueType) -> String {
    let element = match ty.kind.as_str() {
        "IntKind" => format!("i{}", ty.bits),
        "HalfKind" => "half".to_owned(),
        "BFloatKind" => "bfloat".to_owned(),
        "FloatKind" => "float".to_owned(),
        _ => "double".to_owned(),
    };
    if ty.lanes == 0 { element } else { format!("<{} x {element}>", ty.lanes) }
}

/// Each way to give legal types to the results and operands of a node, the enums aside.
fn typings<'m>(model: &'m Model, node: &Node) -> Vec<Vec<&'m ValueType>> {
    let is_legal = |ty: &&ValueType| model.classes.iter().any(|class| class.types.contains(&ty.id));
    let (mut names, mut typings) = (Vec::new(), vec![Vec::new()]);
    for entry in node.profile.results.args.iter().chain(&node.profile.operands.args) {
        let Datum::Record(name) = &entry.value else { continue };
        let list = model.type_lists.iter().find(|list| &list.id == name);
        let is_listed = |ty: &ValueType| list.map_or(&ty.id == name, |list| list.types.contains(&ty.id));
        let has_lanes_of = |ty: &ValueType, one: &ValueType| (one.lanes, &one.kind, one.bits) == (0, &ty.kind, ty.bits);
        let fits = |ty: &&ValueType| {
            is_listed(ty) || list.is_some() && model.types.iter().any(|one| is_listed(one) && has_lanes_of(ty, one))
        };
        match names.iter().position(|&other| other == name) {
            _ if model.enums.iter().any(|record| &record.id == name) => continue,
            Some(earlier) => typings.iter_mut().for_each(|typing: &mut Vec<&ValueType>| typing.push(typing[earlier])),
            None => {
                let types = || model.types.iter().filter(is_legal).filter(fits);
                typings = typings.iter().flat_map(|one| types().map(|ty| [&one[..], &[ty]].concat())).collect();
            }
        }
        names.push(name);
    }
    typings
}

/// The right-hand sides that make `node` on `types` from `%0`, `%1` and so on. None if LLVM IR has no such thing.
fn operations(model: &Model, node: &Node, types: &[&ValueType], result: &str) -> Vec<String> {
    let (first, name) = (node.profile.results.args.len(), node.id.as_str());
    let (to, from) = (types[0], types[first]);
    let size = |ty: &ValueType| ty.bits * ty.lanes.max(1);
    let is_valid = match name {
        "zext" | "sext" | "fpext" => to.bits > from.bits,
        "trunc" | "fptrunc" => to.bits < from.bits,
        "bitcast" => size(to) == size(from),
        "bswap" => to.bits.is_multiple_of(16),
        _ => true,
    };
    let same_lanes = types.iter().all(|ty| ty.lanes == to.lanes) || matches!(name, "bitcast" | "select");
    let mut operands: Vec<String> =
        (0..).zip(&types[first..]).map(|(n, ty)| format!("{} %{n}", spelling(ty))).collect();
    let mut pairs = INSTRUCTIONS.split_whitespace().map(|entry| entry.split_once(':').unwrap_or((entry, entry)));
    let intrinsic = model.intrinsics.iter().find(|intrinsic| intrinsic.node == name && intrinsic.extra.is_empty());
    match (pairs.find(|pair| pair.0 == name), intrinsic) {
        _ if !is_valid || !same_lanes => Vec::new(),
        (Some(("setcc", _)), _) => {
            let (keyword, codes) = if from.kind == "IntKind" { ("icmp", INTEGER_CODES) } else { ("fcmp", FLOAT_CODES) };
            codes.split(' ').map(|code| format!("{keyword} {code} {}, %1", operands[0])).collect()
        }
        (Some((_, keyword @ ("select" | "fneg"))), _) => vec![format!("{keyword} {}", operands.join(", "))],
        (Some((_, keyword)), _) if operands.len() == 1 => vec![format!("{keyword} {} to {result}", operands[0])],
        (Some((_, keyword)), _) => vec![format!("{keyword} {}, %1", operands[0])],
        (None, Some(intrinsic)) => {
            if name == "is_fpclass" {
                operands[1] = "i32 99".to_owned();
            }
            operands.extend((0..intrinsic.dropped).map(|_| "i1 false".to_owned()));
            vec![format!("call {result} @{}({})", intrinsic.name, operands.join(", "))]
        }
        (None, None) => Vec::new(),
    }
}

/// A module for each generic operation. Its one function takes the operands, so they differ from lane to lane.
fn modules(model: &Model) -> Vec<(&str, String)> {
    let generic = model.nodes.iter().take_while(|node| node.id != "builtin_op_end");
    let mut modules = Vec::new();
    for node in generic.filter(|node| node.has(Property::Lanewise) || node.id == "bitcast") {
        let count = node.profile.results.args.len();
        for types in typings(model, node).iter().filter(|types| types.len() > count) {
            let spelled: Vec<String> = types.iter().map(|ty| spelling(ty)).collect();
            let result = if count == 1 { spelled[0].clone() } else { format!("{{ {} }}", spelled[..count].join(", ")) };
            let parameters: Vec<String> = (0..).zip(&spelled[count..]).map(|(n, ty)| format!("{ty} %{n}")).collect();
            for operation in operations(model, node, types, &result) {
                let declaration = operation.strip_prefix("call ").map_or(String::new(), |call| {
                    let (head, arguments) = call.trim_end_matches(')').split_once('(').unwrap();
                    let types: Vec<&str> = arguments.split(", ").map(|one| one.rsplit_once(' ').unwrap().0).collect();
                    format!("declare {head}({})\n", types.join(", "))
                });
                let body = format!("entry:\n  %r = {operation}\n  ret {result} %r");
                let text = format!("{declaration}define {result} @f({}) {{\n{body}\n}}\n", parameters.join(", "));
                modules.push((node.id.as_str(), text));
            }
        }
    }
    modules
}

#[test]
fn each_operation_compiles_or_is_refused() {
    let mut failures = BTreeSet::new();
    for (target, (_, model)) in tdforge::targets().into_iter().zip(shipped()) {
        let (modules, mut refused) = (modules(&model), 0);
        assert!(modules.len() > 800, "{}", modules.len());
        for processor in target.processors.iter().filter(|processor| PROCESSORS.contains(processor)) {
            // Without combines, which could hide a gap.
            let options = Options { optimize: false, ..Options::default() };
            let (triple, processor) = (Some(triple_of(target.name).to_owned()), Some((*processor).to_owned()));
            let request = Request { triple, processor, options, ..Request::default() };
            for (node, text) in &modules {
                let Err(error) = tdforge::compile(text.as_bytes(), &request) else { continue };
                let is_declared = model.refusals.iter().any(|refusal| error.notes.contains(&refusal.reason));
                refused += usize::from(is_declared);
                failures.extend((!is_declared).then(|| format!("{node}: {}\n{text}", error.message)));
            }
        }
        assert!(refused > 0, "{} refuses nothing", target.name);
    }
    assert!(failures.is_empty(), "{} failures:\n{}", failures.len(), Vec::from_iter(failures).join("\n"));
}

fn triple_of(target: &str) -> &'static str {
    if target == "nvptx" { "nvptx64-nvidia-cuda" } else { "amdgcn-amd-amdhsa" }
}
