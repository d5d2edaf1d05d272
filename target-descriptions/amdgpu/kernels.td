// A kernel's interface to the runtime: its descriptor, the registers at its entry, and its hidden arguments.

//===--- The descriptor ---===//

// `width` bits from the bit `position` of the word at `byte`. In assembly text `.amdhsa_DIRECTIVE` sets it. One with no
// directive is computed by the assembler, from those with no width.
class DescriptorField<string directive, int byte, int position, int width, list<Predicate> requires = []> {
  string Directive = directive;
  int Start = !add(!mul(byte, 8), position);
  int Width = width;
  list<Predicate> Requires = requires;
}
def : Export<"DescriptorField", ["Directive", "Start", "Width", "Requires"]>;

defvar RSRC3 = 44;
defvar RSRC1 = 48;
defvar RSRC2 = 52;
defvar PROPERTIES = 56;

def KD_LDS_SIZE : DescriptorField<"group_segment_fixed_size", 0, 0, 32>;
def KD_SCRATCH_SIZE : DescriptorField<"private_segment_fixed_size", 4, 0, 32>;
def KD_KERNARG_SIZE : DescriptorField<"kernarg_size", 8, 0, 32>;

def KD_NEXT_VGPR : DescriptorField<"next_free_vgpr", 0, 0, 0>;
def KD_NEXT_SGPR : DescriptorField<"next_free_sgpr", 0, 0, 0>;
def KD_USES_VCC : DescriptorField<"reserve_vcc", 0, 0, 0>;
def KD_FIRST_AGPR : DescriptorField<"accum_offset", 0, 0, 0, [HasGfx90a]>;

def KD_FIRST_AGPR_BLOCK : DescriptorField<"", RSRC3, 0, 6, [HasGfx90a]>;
def KD_GROUP_SPLIT : DescriptorField<"tg_split", RSRC3, 16, 1, [HasGfx90a]>;
def KD_PREFETCH_LINES : DescriptorField<"inst_pref_size", RSRC3, 4, 6, [RDNA]>;

def KD_VGPR_BLOCKS : DescriptorField<"", RSRC1, 0, 6>;
def KD_SGPR_BLOCKS : DescriptorField<"", RSRC1, 6, 4, [GFX9]>;
def KD_DENORMALS_32 : DescriptorField<"float_denorm_mode_32", RSRC1, 16, 2>;
def KD_DENORMALS_16_64 : DescriptorField<"float_denorm_mode_16_64", RSRC1, 18, 2>;
def KD_DX10_CLAMP : DescriptorField<"dx10_clamp", RSRC1, 21, 1, [BeforeGFX12]>;
def KD_IEEE_MODE : DescriptorField<"ieee_mode", RSRC1, 23, 1, [BeforeGFX12]>;
def KD_WGP_MODE : DescriptorField<"workgroup_processor_mode", RSRC1, 29, 1, [RDNA]>;
def KD_MEMORY_ORDERED : DescriptorField<"memory_ordered", RSRC1, 30, 1, [RDNA]>;
def KD_FORWARD_PROGRESS : DescriptorField<"forward_progress", RSRC1, 31, 1, [RDNA]>;

def KD_SCRATCH : DescriptorField<"enable_private_segment", RSRC2, 0, 1>;
def KD_USER_SGPRS : DescriptorField<"user_sgpr_count", RSRC2, 1, 5>;
def KD_GROUP_X : DescriptorField<"system_sgpr_workgroup_id_x", RSRC2, 7, 1>;
def KD_GROUP_Y : DescriptorField<"system_sgpr_workgroup_id_y", RSRC2, 8, 1>;
def KD_GROUP_Z : DescriptorField<"system_sgpr_workgroup_id_z", RSRC2, 9, 1>;
def KD_LAST_ITEM_AXIS : DescriptorField<"system_vgpr_workitem_id", RSRC2, 11, 2>;

def KD_DISPATCH : DescriptorField<"user_sgpr_dispatch_ptr", PROPERTIES, 1, 1>;
def KD_QUEUE : DescriptorField<"user_sgpr_queue_ptr", PROPERTIES, 2, 1>;
def KD_KERNARG : DescriptorField<"user_sgpr_kernarg_segment_ptr", PROPERTIES, 3, 1>;
def KD_DISPATCH_ID : DescriptorField<"user_sgpr_dispatch_id", PROPERTIES, 4, 1>;
def KD_WAVE32 : DescriptorField<"wavefront_size32", PROPERTIES, 10, 1, [RDNA]>;
def KD_DYNAMIC_STACK : DescriptorField<"uses_dynamic_stack", PROPERTIES, 11, 1>;
def KD_PRELOADED_WORDS : DescriptorField<"user_sgpr_kernarg_preload_length", 58, 0, 7, [HasKernargPreload]>;

// The first row whose predicates hold is taken.
class LaunchLimits<list<Predicate> requires, int lds, int scratch, int vgpr_block> {
  list<Predicate> Requires = requires;
  int Lds = lds;              // Bytes for a workgroup.
  int Scratch = scratch;      // Bytes for a wave.
  int VgprBlock = vgpr_block; // The unit in which the descriptor counts VGPRs.
  int UserSgprs = 16;
}
def : Export<"LaunchLimits", ["Requires", "Lds", "Scratch", "VgprBlock", "UserSgprs"]>;

def Cdna4Launch : LaunchLimits<[HasGfx950], 163840, !mul(0x1fff, 1024), 8>;
def CdnaLaunch : LaunchLimits<[GFX9], 65536, !mul(0x1fff, 1024), 8>;
foreach wave = [Wave32, Wave64] in {
  defvar block = !if(!eq(wave, Wave32), 8, 4);
  def Rdna3Launch # wave : LaunchLimits<[GFX11, wave], 65536, !mul(0x7fff, 256), block>;
  def Rdna4Launch # wave : LaunchLimits<[GFX12, wave], 65536, !mul(0x3ffff, 256), block>;
}

//===--- Registers at entry ---===//

// A node for `llvm.amdgcn.NAME`. The pass `abi` replaces it.
multiclass LaunchNode<string name, ValueType type> {
  let Opaque = "The launch gives its value." in def NAME : SDNode<SDTypeProfile<(outs type), (ins)>>;
  def _intrinsic : Intrinsic<"llvm.amdgcn." # name, !cast<SDNode>(NAME)>;
}
defm dispatch_ptr : LaunchNode<"dispatch.ptr", ptr>;
defm queue_ptr : LaunchNode<"queue.ptr", ptr>;
defm kernarg_segment_ptr : LaunchNode<"kernarg.segment.ptr", ptr>;
defm implicitarg_ptr : LaunchNode<"implicitarg.ptr", ptr>;
defm dispatch_id : LaunchNode<"dispatch.id", i64>;
defm group_static_size : LaunchNode<"groupstaticsize", i32>;
foreach axis = ["x", "y", "z"] in {
  defm workgroup_id_ # axis : LaunchNode<"workgroup.id." # axis, i32>;
  defm workitem_id_ # axis : LaunchNode<"workitem.id." # axis, i32>;
}

def drop_known_mask : Pat<(within_mask i32:$a, imm:$mask), (value $a)>;

// A value that a launch puts in a register, and that callers pass on. A kernel gets only those that it can use: the
// user ones packed from s0 in this order, then its preloaded arguments, then the system ones. Lists hold at most one.
class EntryValue<list<SDNode> node, string attribute, ValueType type, list<int> in_functions> {
  list<SDNode> Node = node;
  string Attribute = attribute; // A function with this attribute does without it.
  ValueType Holds = type;       // A `ptr` points into constant memory.
  list<int> InFunctions = in_functions;
  list<Predicate> Requires = [];

  // The descriptor asks for it by giving this field at least the value `Setting`.
  list<DescriptorField> Field = [];
  int Setting = 1;
  bit IsUser = false;
  bit IsSystem = false;
  bit IsAlwaysOn = false;    // A kernel has it whatever its attributes say.
  list<int> InKernels = [];  // The register of one that is neither.
  list<int> Everywhere = []; // A register that holds it for as long as the wave runs.

  // It is these bits of its register. The bits of a value that the kernel does not ask for are 0.
  int Shift = 0;
  int Bits = 0;
  list<int> ItemAxis = []; // It is less than the size of a workgroup on this axis.
}
def : Export<"EntryValue", ["Node", "Attribute", "Holds", "InFunctions", "Requires", "Field", "Setting", "IsUser",
                            "IsSystem", "IsAlwaysOn", "InKernels", "Everywhere", "Shift", "Bits", "ItemAxis"]>;

class UserValue<SDNode node, string attribute, ValueType type, list<int> in_functions, DescriptorField enable>
    : EntryValue<[node], attribute, type, in_functions> {
  let Field = [enable];
  let IsUser = true;
}
def DISPATCH_POINTER : UserValue<dispatch_ptr, "amdgpu-no-dispatch-ptr", ptr, [4], KD_DISPATCH>;
def QUEUE_POINTER : UserValue<queue_ptr, "amdgpu-no-queue-ptr", ptr, [6], KD_QUEUE>;
def KERNARG_POINTER : UserValue<kernarg_segment_ptr, "", ptr, [], KD_KERNARG>;
def DISPATCH_NUMBER : UserValue<dispatch_id, "amdgpu-no-dispatch-id", i64, [10], KD_DISPATCH_ID>;

// A kernel computes it from the address of its arguments.
def HIDDEN_POINTER : EntryValue<[implicitarg_ptr], "amdgpu-no-implicitarg-ptr", ptr, [8]>;
// Our code finds LDS without it, but passes it on between functions that LLVM compiled.
def LDS_KERNEL_NUMBER : EntryValue<[], "amdgpu-no-lds-kernel-id", i32, [15]>;

foreach i = [0, 1, 2] in {
  defvar axis = ["x", "y", "z"][i];
  defvar group = [!cast<SDNode>("workgroup_id_" # axis)];
  defvar no_group = "amdgpu-no-workgroup-id-" # axis;
  let Field = [[KD_GROUP_X, KD_GROUP_Y, KD_GROUP_Z][i]], IsAlwaysOn = !eq(i, 0) in {
    let Requires = [BeforeGFX12], IsSystem = true in
    def GROUP_IN_SGPR_ # i : EntryValue<group, no_group, i32, [!add(12, i)]>;
    let Requires = [GFX12], Everywhere = [[TTMP9, TTMP7, TTMP7][i].First], Shift = [0, 0, 16][i], Bits = [0, 16, 16][i] in
    def GROUP_IN_TTMP_ # i : EntryValue<group, no_group, i32, [!add(12, i)]>;
  }

  let Field = [KD_LAST_ITEM_AXIS], Setting = i, InKernels = [VGPR.First], Shift = !mul(10, i), Bits = 10, ItemAxis = [i],
      IsAlwaysOn = !eq(i, 0) in
  def ITEM_ # i : EntryValue<[!cast<SDNode>("workitem_id_" # axis)], "amdgpu-no-workitem-id-" # axis, i32,
                             [!add(VGPR.First, 31)]>;
}

//===--- Hidden arguments ---===//

// `.value_kind` is `hidden_KIND`. Each code object version from `Since` to `Until` has it at `offset`.
class HiddenArgument<string kind, int offset, int size, string attribute = ""> {
  string Kind = "hidden_" # kind;
  int Offset = offset;
  int Size = size;
  // If there is one, the argument is listed only for a kernel that lacks this attribute and may read it.
  string Attribute = attribute;
  int Since = 5;
  int Until = 6;
  bit NeedsPrintf = false;
  bit NeedsDynamicLds = false;
}
def : Export<"HiddenArgument", ["Kind", "Offset", "Size", "Attribute", "Since", "Until", "NeedsPrintf", "NeedsDynamicLds"]>;

foreach i = [0, 1, 2] in {
  defvar axis = ["_x", "_y", "_z"][i];
  def : HiddenArgument<"block_count" # axis, !mul(4, i), 4>;
  def : HiddenArgument<"group_size" # axis, !add(12, !mul(2, i)), 2>;
  def : HiddenArgument<"remainder" # axis, !add(18, !mul(2, i)), 2>;
  def : HiddenArgument<"global_offset" # axis, !add(40, !mul(8, i)), 8>;
}
def : HiddenArgument<"grid_dims", 64, 2>;
let NeedsPrintf = true in def : HiddenArgument<"printf_buffer", 72, 8>;
def : HiddenArgument<"hostcall_buffer", 80, 8, "amdgpu-no-hostcall-ptr">;
def : HiddenArgument<"multigrid_sync_arg", 88, 8, "amdgpu-no-multigrid-sync-arg">;
def : HiddenArgument<"heap_v1", 96, 8, "amdgpu-no-heap-ptr">;
def : HiddenArgument<"default_queue", 104, 8, "amdgpu-no-default-queue">;
def : HiddenArgument<"completion_action", 112, 8, "amdgpu-no-completion-action">;
let NeedsDynamicLds = true in def : HiddenArgument<"dynamic_lds_size", 120, 4>;
def HIDDEN_QUEUE : HiddenArgument<"queue_ptr", 200, 8, "amdgpu-no-queue-ptr">;

// Of those at one offset, the first that applies is listed.
let Since = 4, Until = 4 in {
  foreach i = [0, 1, 2] in def : HiddenArgument<"global_offset" # ["_x", "_y", "_z"][i], !mul(8, i), 8>;
  let NeedsPrintf = true in def : HiddenArgument<"printf_buffer", 24, 8>;
  def : HiddenArgument<"hostcall_buffer", 24, 8, "amdgpu-no-hostcall-ptr">;
  def : HiddenArgument<"default_queue", 32, 8, "amdgpu-no-default-queue">;
  def : HiddenArgument<"completion_action", 40, 8, "amdgpu-no-completion-action">;
  def : HiddenArgument<"multigrid_sync_arg", 48, 8, "amdgpu-no-multigrid-sync-arg">;
  foreach offset = [24, 32, 40, 48] in def : HiddenArgument<"none", offset, 8>;
}

class CodeObjectVersion<int number, int abi, int metadata, int hidden_bytes> {
  int Number = number;
  int Abi = abi;           // In the ELF header.
  int Metadata = metadata; // The minor version of the note.
  int HiddenBytes = hidden_bytes;
  // What a kernel whose stack has no known bound gets beyond its frames, if the descriptor cannot say so.
  int AssumedStack = 0;
}
def : Export<"CodeObjectVersion", ["Number", "Abi", "Metadata", "HiddenBytes", "AssumedStack"]>;

let AssumedStack = 16384 in def VERSION_4 : CodeObjectVersion<4, 2, 1, 56>;
def VERSION_5 : CodeObjectVersion<5, 3, 2, 256>;
def VERSION_6 : CodeObjectVersion<6, 4, 2, 256>;

// A mode that code can be compiled for, against, or to run with either setting of. The name of a target lists them in
// this order, and two bits from `position` of the ELF flags have their setting.
class TargetMode<Feature feature, int position, list<Predicate> requires> {
  string Name = feature.Text;
  Predicate Feature = feature;
  int Position = position;
  list<Predicate> Requires = requires;
}
def : Export<"TargetMode", ["Name", "Feature", "Position", "Requires"]>;

def : TargetMode<SramEcc, 10, [GFX9]>;
def : TargetMode<Xnack, 8, [GFX9]>;
