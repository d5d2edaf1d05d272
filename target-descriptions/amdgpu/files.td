// What a code object holds beside the functions.

def DataAddress : Fixup<"", 3>;
def DataDistance : Fixup<"", 5> { let Relative = true; }

// Instructions are fetched ahead, so the code is followed by copies of `word`: up to a multiple of `align` bytes, and
// then for `size` bytes more.
class CodePadding<Predicate generation, int word, int align, int size> : Requires<[generation]> {
  int Word = word;
  int Align = align;
  int Size = size;
}
def : Export<"CodePadding", ["Predicates", "Word", "Align", "Size"]>;
def : CodePadding<GFX9, 0xbf800000, 64, 1024>; // s_nop 0
def : CodePadding<RDNA, 0xbf9f0000, 128, 384>; // s_code_end
