// The exec mask.

// gfx9 has only the 64-bit forms.
class SaveExec<string mnemonic, list<int> opcodes>
    : OnMasks<SOP1_Layout, mnemonic, opcodes, [LaneMask], [LaneMask], []> {
  let Opaque = "It changes which lanes are active.";
  let Reads = [EXEC];
  let Clobbers = [EXEC, SCC];
}
def S_AND_SAVEEXEC_MASK : SaveExec<"s_and_saveexec", [0x1f, 0x20, 0x20]>;
def S_AND_NOT0_SAVEEXEC_MASK : SaveExec<"s_and_not0_saveexec", [0x32, 0x2c, 0x2c]>, OnGfx9<"s_andn1_saveexec">;

def Masks : MaskInstructions {
  let Exec = EXEC;
  let Narrow = S_AND_SAVEEXEC_MASK;
  let NarrowNot = S_AND_NOT0_SAVEEXEC_MASK;
  let Copy = S_MOV_MASK;
  let And = S_AND_MASK;
  let AndNot = S_AND_NOT1_MASK;
  let Or = S_OR_MASK;
  let OrNot = S_OR_NOT1_MASK;
  let Xor = S_XOR_MASK;
  let Skip = S_CBRANCH_EXECZ;
  let End = S_ENDPGM;

  // Vector memory does nothing without lanes either, but the waits that it brings along are worth skipping.
  let Inert = [DataShare];
  let Harmless = [ScalarAlu, VectorAlu];
  let Harmful = [Matrix, Jump];
  let SkipCost = 8;
}
