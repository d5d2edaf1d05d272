// The addresses of symbols, and the code of calls and frames.

//===--- Symbols ---===//

let Relative = true in {
  def NearLow : Fixup<"@rel32@lo", 10>;
  let High = true in def NearHigh : Fixup<"@rel32@hi", 11>;
  let Indirect = true in {
    def TableLow : Fixup<"@gotpcrel32@lo", 8>;
    let High = true in def TableHigh : Fixup<"@gotpcrel32@hi", 9>;
  }
}

// The pass `entry-code` gives the relocations their addends. gfx12 does not extend the sign of its 48-bit counter.
class FromCounter<Fixup low, Fixup high, list<dag> rest = []> : Sequence<(ins $d, $symbol), [
  (S_GETPC_B64 $d),
  (when GFX12, (S_SEXT_I32_I16 (unit $d, 1), (unit $d, 1))),
  (S_ADD_U32 (unit $d, 0), (unit $d, 0), (relocated $symbol, low, 0)),
  (S_ADDC_U32 (unit $d, 1), (unit $d, 1), (relocated $symbol, high, 0))] # rest>;

let AcceptsSymbol = true in def SymbolName : Operand<[i64]>;
class SymbolAddress<dag guard> : Instruction<(outs SgprI64:$d), (ins SymbolName:$s), "", [(copy symbol:$s)]> {
  let Guards = [guard];
  let Runs = OncePerWave;
  let Traits = [ScalarAlu];
  let Clobbers = [SCC];
}

def NEAR_ADDRESS : SymbolAddress<(none_of (is_preemptible $s))>;
def NearAddress : FromCounter<NearLow, NearHigh>;
def : PseudoExpansion<NEAR_ADDRESS, NearAddress>;

// The loader writes the address into the global offset table.
def FAR_ADDRESS : SymbolAddress<(is_preemptible $s)>;
def FarAddress : FromCounter<TableLow, TableHigh, [(S_LOAD_B64 $d, $d)]>;
def : PseudoExpansion<FAR_ADDRESS, FarAddress>;

//===--- Frames ---===//

def RETURN_ADDRESS : FixedRegister<30, 2>;
def STACK_POINTER : FixedRegister<32, 1>;
def FRAME_POINTER : FixedRegister<33, 1>;
def TAIL_CALLEE : FixedRegister<40, 2>;

def EndKernel : Sequence<(ins), [(S_ENDPGM)]>;
def CallAddress : Sequence<(ins $callee), [(S_SWAPPC_B64 RETURN_ADDRESS, $callee)]>;
def JumpToAddress : Sequence<(ins $address), [(S_SETPC_B64 $address)]>;
def SetFrameRegister : Sequence<(ins $to, $from), [(S_MOV_B32 $to, $from)]>;
def AdvanceFrameRegister : Sequence<(ins $register, $bytes), [(S_ADD_U32 $register, $register, $bytes)]>;

// No convention passes anything in VCC or preserves it.
def S_OR_SAVEEXEC_MASK : SaveExec<"s_or_saveexec", [0x20, 0x22, 0x22]>;
def EnableAllLanes : Sequence<(ins), [(S_OR_SAVEEXEC_MASK VCC, -1)]>;
def RestoreActiveLanes : Sequence<(ins), [(S_MOV_MASK EXEC, VCC)]>;

def SaveInFrame : Sequence<(ins $register, $base, $offset), [(SCRATCH_STORE_B32 (parts $base, 0, $offset), $register)]>;
def RestoreFromFrame : Sequence<(ins $register, $base, $offset), [(SCRATCH_LOAD_B32 $register, (parts $base, 0, $offset))]>;
def SaveInLane : Sequence<(ins $vector, $scalar, $lane), [(V_WRITELANE_B32 $vector, $scalar, $lane, $vector)]>;
def RestoreFromLane : Sequence<(ins $vector, $scalar, $lane), [(V_READLANE_B32 $scalar, $vector, $lane)]>;

def STACK : StackModel {
  let StackPointer = STACK_POINTER;
  let FramePointer = FRAME_POINTER;
  let ReturnAddress = RETURN_ADDRESS;
  let TailCallee = TAIL_CALLEE;
  let Align = 16;
  let MaxOffset = 4095;

  let End = EndKernel;
  let Call = CallAddress;
  let Jump = JumpToAddress;
  let Copy = SetFrameRegister;
  let Advance = AdvanceFrameRegister;
  let AllLanes = EnableAllLanes;
  let ActiveLanes = RestoreActiveLanes;
  let Save = SaveInFrame;
  let Restore = RestoreFromFrame;
  let WriteLane = SaveInLane;
  let ReadLane = RestoreFromLane;
}

//===--- Preloaded arguments ---===//

// Firmware that preloads arguments enters a kernel 256 bytes in. Any other runs a header that loads them.
let Opaque = "It leaves a kernel's header.", Runs = Anywhere in
def S_BRANCH_OVER : SOPP<[0x02, 0x20, 0x20], [Imm32]>, Named<"s_branch">, Needs<[HasKernargPreload]>;

def PreloadWord : Sequence<(ins $d, $base, $offset), [(S_LOAD_B32 $d, (parts $base, 0, $offset))]>;
def PreloadPair : Sequence<(ins $d, $base, $offset), [(S_LOAD_B64 $d, (parts $base, 0, $offset))]>;
def LeaveHeader : Sequence<(ins $words), [(S_WAITCNT 0), (S_BRANCH_OVER $words)]>;
def HeaderPadding : Sequence<(ins), [(S_NOP 0)]>;
