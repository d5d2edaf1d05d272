// What a target refuses to compile, and what the engine does by itself. `tdforge check` finds the gaps from these.

// The target has no code for `nodes` on one of `types`, or on any type if that list is empty, except where a rule
// matches. `reason` is for the user whose program has such a node.
class Refuse<list<SDNode> nodes, list<ValueType> types, string reason> : Predicated {
  list<SDNode> Nodes = nodes;
  list<ValueType> Types = types;
  string Reason = reason;
}
def : Export<"Refuse", ["Nodes", "Types", "Predicates", "Reason"], "target::Refusal">;

// Features that a user can turn on for any processor, and that rules depend on. Each combination of them is checked.
class OptionalFeatures<list<Feature> features> {
  list<Feature> Features = features;
}

// Something that the engine knows of generic nodes. A node that no `EngineWay` names can reach the legalizer's actions
// on every combination of legal types.
class Way;
def Lowered : Way;            // The engine always says it in other nodes, or takes it past selection.
def OnlyFromRules : Way;      // No program has it. It exists where a rule builds it.
def OnlyIfLegal : Way;        // The engine forms it only where it is legal, and has another way elsewhere.
def OnlyWithoutBanks : Way;   // The engine forms it only on a target without banks.
def ExpandedByEngine : Way;   // The legalizer expands it if no rule does.
def Promotable : Way;         // `Promote` works for it on integers. On floats it works for every node.
def FreeOfRules : Way;        // Selection leaves it as it is.
def FreeWithBanks : Way;      // The same, on a target with banks.
def Widens : Way;             // Its result is wider than its first operand,
def Narrows : Way;            // or narrower,
def KeepsWidth : Way;         // or another type of the same width.
def MovesLanes : Way;         // Its scalars are the lanes of its vector.
def TakesConstant : Way;      // Its last operand is always a constant.
def CountsBits : Way;         // Its last operand is a constant from 1 to its width.
def OnlyUniform : Way;        // It is never done in each lane.
// For a target's own node, and taken on trust: rules build it only as an operand that its user's pattern takes in.
def OnlyAsOperand : Way;

// The engine treats each of `nodes` in this way.
class EngineWay<Way way, list<SDNode> nodes> {
  Way Way = way;
  list<SDNode> Nodes = nodes;
}

// The members of an enum that can be an operand of `nodes` on one of `types`, or the orderings that they can have.
class Arrives<list<SDNode> nodes, list<ValueType> types, list<Member> members> {
  list<SDNode> Nodes = nodes;
  list<ValueType> Types = types;
  list<Member> Members = members;
}

defvar AtomicUpdates = [
  atomic_xchg, atomic_add, atomic_sub, atomic_and, atomic_nand, atomic_or, atomic_xor, atomic_max, atomic_min, atomic_umax,
  atomic_umin, atomic_fadd, atomic_fsub, atomic_fmax, atomic_fmin, atomic_fmaximum, atomic_fminimum, atomic_uinc_wrap,
  atomic_udec_wrap, atomic_usub_cond, atomic_usub_sat, atomic_cas];

// So is every leaf, and every variadic node without a profile.
def : EngineWay<Lowered, [ptrmask, freeze, identity, insert_element, frem, va_start, va_copy]>;
def : EngineWay<OnlyFromRules, [
  sextload, load_apart, store_apart, within_mask, subregister, register_tuple, read_register, fflush, fadd_rounded,
  fmul_rounded, fdiv_rounded, fma_rounded, fsqrt_rounded, fintegral_rounded, fptrunc_rounded, sitofp_rounded,
  uitofp_rounded, fptrunc_odd, sitofp_odd, uitofp_odd, fma_odd]>;
def : EngineWay<OnlyIfLegal, [setcc_pair, build_vector, extract_element] # AtomicUpdates>;
def : EngineWay<OnlyWithoutBanks, [assign]>;
def : EngineWay<ExpandedByEngine, [is_fpclass, fptosi_sat, fptoui_sat]>;
def : EngineWay<Promotable, [
  add, sub, mul, and, or, xor, select, cttz, bswap, bitreverse, fptosi, fptoui, fptosi_sat, fptoui_sat, shl, sext_inreg,
  mulhu, mulhs, sra, setcc, srl, udiv, urem, umin, umax, ctpop, ctlz, uitofp, uitofp_rounded, sdiv, srem, smin, smax, abs,
  sitofp, sitofp_rounded]>;
def : EngineWay<FreeOfRules, [undef, subregister, register_tuple, read_register]>;
def : EngineWay<FreeWithBanks, [br, ret, unreachable]>;
def : EngineWay<Widens, [zext, sext, fpext]>;
def : EngineWay<Narrows, [trunc, fptrunc, fptrunc_rounded]>;
def : EngineWay<KeepsWidth, [bitcast]>;
def : EngineWay<MovesLanes, [build_vector, extract_element]>;
def : EngineWay<TakesConstant, [is_fpclass, within_mask]>;
def : EngineWay<CountsBits, [sext_inreg]>;
def : EngineWay<OnlyUniform, [copy]>;

defvar WholeNumberCodes = [SETEQ, SETNE, SETLT, SETLE, SETGT, SETGE, SETULT, SETULE, SETUGT, SETUGE];
def : Arrives<[setcc, setcc_pair], Integers # [v4i8, v2i16, v2i32], WholeNumberCodes>;
def : Arrives<[setcc, setcc_pair], Floats # [v2f16, v2bf16, v2f32],
              WholeNumberCodes # [SETOEQ, SETONE, SETOLT, SETOLE, SETOGT, SETOGE, SETO, SETUO, SETUEQ, SETUNE]>;
def : Arrives<[load], Values, [NotAtomic, Unordered, Monotonic, Acquire, SeqCst]>;
def : Arrives<[store], Values, [NotAtomic, Unordered, Monotonic, Release, SeqCst]>;
def : Arrives<AtomicUpdates # [atomic_cas_pair], Values, [Monotonic, Acquire, Release, AcqRel, SeqCst]>;
def : Arrives<[fence], [], [Acquire, Release, AcqRel, SeqCst]>;
