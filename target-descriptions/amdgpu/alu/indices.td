// The indices of unrolled loops. With their constants outermost they share the rest, and addresses take the constants.

defvar BitsUpToC = (low_mask (add (log2 $c), 1));
defvar CIsBelowBoth = [(less 0, $c), (equal (and (or OnesOfA, OnesOfB), BitsUpToC), 0)];
defvar CIsBesideA = [(less 0, $c), (equal (and OnesOfA, $c), 0)];

def low_bits_after_sum : Combine<(add (or i32:$a, imm:$c), $b), (or (add $a, $b), $c), CIsBelowBoth>;
def low_bits_after_shift : Combine<(shl (or i32:$a, imm:$c), imm:$b), (or (shl $a, $b), (const (shl $c, $b))),
                                   CIsBesideA>;
def low_bits_after_product : Combine<(mul (or i32:$a, imm:$c), $b), (add (mul $a, $b), (mul $b, $c)), CIsBesideA>;
