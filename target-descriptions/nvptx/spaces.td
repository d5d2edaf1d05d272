// Address spaces, PTX's state spaces, and addresses.

def Generic : AddressSpace<0>;
def Global : AddressSpace<1>;
let PointerBits = [32, 64] in {
  def Shared : AddressSpace<3> { let Overlaps = [7]; }
  def Const : AddressSpace<4> { let ReadOnly = true; }
  def Local : AddressSpace<5> { let Private = true; }
  def SharedCluster : AddressSpace<7>, Requires<[SM90]> { let Overlaps = [3]; }
}
def Param : AddressSpace<101> { let Private = true; }

def StateSpace : Enum;
def InGeneric : Member<StateSpace, "">;
def InGlobal : Member<StateSpace, ".global">;
def InShared : Member<StateSpace, ".shared">;
def InConst : Member<StateSpace, ".const">;
def InLocal : Member<StateSpace, ".local">;
def InSharedCluster : Member<StateSpace, ".shared::cluster">;
def InParam : Member<StateSpace, ".param">;

def StateSpaceOf : KeyedTable<[Number], StateSpace> {
  let Partial = true;
  let Rows = [
    (row Generic, InGeneric),
    (row Global, InGlobal),
    (row Shared, InShared),
    (row Const, InConst),
    (row Local, InLocal),
    (row SharedCluster, InSharedCluster),
    (row Param, InParam),
  ];
}
defvar SpaceOfAccess = (StateSpaceOf (address_space $m));

//===--- Addresses ---===//

// A register of either width, or a name. An absolute address is put into a register.
def Base : RegisterOperand<Bits64, [i32, i64]> { let AcceptsSymbol = true; }
def Offset : Immediate<i32> { let Prefix = "+"; let OmitZero = true; }

def Address : OperandMatcher<[i32, i64], (ins Base:$base, Offset:$offset), "[$base$offset]"> {
  let Alternatives = [
    Alternative<(add $base, imm:$offset), [(value $base), (const $offset)], [(fits_signed $offset, 32)]>,
    Alternative<(or:$n $base, imm:$offset), [(value $base), (const $offset)],
                [(fits_unsigned $offset, 31), (any_of (is_disjoint $n), (equal (and (known_zero $base), $offset), $offset))]>,
    Alternative<(value $base), [(value $base), (const 0)]>,
  ];
}

//===--- Casts, which always work on 64 bits ---===//

class AddressCast<string mnemonic, SDNode node>
    : Inst<(outs Int64:$d), (ins Int64:$a, StateSpace:$space), mnemonic # "${space}.u64 $d, $a", (node $a, imm:$number)>,
      WithModifiers<(modifiers (StateSpaceOf $number):$space)>, When<[(none_of (equal $number, Param))]>;
def CVTA : AddressCast<"cvta", to_generic>;
def CVTA_TO : AddressCast<"cvta.to", from_generic>;
let Predicates = [NeedsPTX77] in {
  def CVTA_PARAM : Unary<"cvta.param.u64", Int64, (to_generic $a, Param.Number)>;
  def CVTA_TO_PARAM : Unary<"cvta.to.param.u64", Int64, (from_generic $a, Param.Number)>;
}
def widen_short_pointer : Expand<(to_generic i32:$p, $space), (to_generic (i64 (zext $p)), $space)>;
def narrow_to_short_pointer : Expand<(i32 (from_generic $p, $space)), (trunc (i64 (from_generic $p, $space)))>;

def ptx_is_in_space : SDNode<SDTypeProfile<(outs i1), (ins iPTR:$p, StateSpace:$space)>>, IsPrimitive<"is_in_space">;
def ISSPACEP : Inst<(outs Pred:$d), (ins Int64:$p, StateSpace:$space), "isspacep${space} $d, $p",
                    (ptx_is_in_space $p, $space)>;
foreach name = ["Global", "Shared", "Const", "Local"] in
  def : NVVM<"isspacep." # !tolower(name), ptx_is_in_space, [!cast<Member>("In" # name)]>;
