// Casts between address spaces. LDS and scratch each have a 4 GiB window of the flat space, and their null is -1.

def global_to_flat : Expand<(i64 (to_generic i64:$p, $space)), (value $p)>;
def flat_to_global : Expand<(i64 (from_generic i64:$p, $space)), (value $p)>;
def flat_to_window : Expand<(i32 (from_generic i64:$p, $space)), (select (setcc $p, 0, SETNE), (trunc $p), -1)>;

// Only a 64-bit read of an aperture register gives its high half.
multiclass Window<AddressSpace space, FixedRegister aperture> {
  defvar name = !tolower(NAME);
  def name # _aperture : NodeWith<(outs i64), (ins)>, IsPrimitive<name # "_aperture">;
  defvar base = (!cast<SDNode>(name # "_aperture"));
  def S_MOV_ # NAME # _BASE
      : Scalar<Layout<32, " $d, src_" # name # "_base", SOP1_Layout.Fields # [(set 0, 8, aperture.First)]>,
               [1, 1, 1], [SgprI64], [], [base]>, Named<"s_mov_b64"> {
    let Runs = Anywhere;
  }

  defvar high = (i32 (subregister base, 1));
  defvar inside = (i64 (register_tuple $p, high));
  def name # _to_flat : Expand<(i64 (to_generic i32:$p, space.Number)), (select (setcc $p, -1, SETNE), inside, 0)>;
  def name # _object_to_flat : Expand<(i64 (to_generic i32:$p, space.Number)), inside, [(less 0, (known_zero $p))]>;

  def is_ # name : PureNode<SDTypeProfile<(outs i1), (ins iPTR:$p)>, (setcc (i32 (subregister (i64 $p), 1)), high, SETEQ)>;
  def : Intrinsic<"llvm.amdgcn.is." # name, !cast<SDNode>("is_" # name)>;
}
defm SHARED : Window<Local, SHARED_BASE>;
defm PRIVATE : Window<Scratch, PRIVATE_BASE>;
