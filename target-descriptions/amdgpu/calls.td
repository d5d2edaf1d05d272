// The addresses of symbols, and the code of calls and frames.

//===--- Symbols ---===//

def Plain : Fixup<"", 6>;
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
#ifdef ALU
  (when GFX12, (S_SEXT_I32_I16 (unit $d, 1), (unit $d, 1))),
  (S_ADD_U32 (unit $d, 0), (unit $d, 0), (relocated $symbol, low, 0)),
  (S_ADDC_U32 (unit $d, 1), (unit $d, 1), (relocated $symbol, high, 0))
#endif
  ] # rest>;

class SymbolAddress<dag guard> : Instruction<(outs SgprI64:$d), (ins SgprI64:$a), "$d = &$a", [(copy $a)]> {
  let Selectable = false;
  let Clobbers = [SCC];
}
