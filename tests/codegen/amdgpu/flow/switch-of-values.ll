; A small `switch` that only chooses a value needs no branch.
; compile: -mcpu=gfx1100
; count: 3 cndmask_b32
; check-not: exec
target triple = "amdgcn-amd-amdhsa"
define i32 @f(i32 %k, i32 %a, i32 %b, i32 %c, i32 %d) {
entry:
  switch i32 %k, label %join [i32 0, label %zero  i32 4, label %four  i32 9, label %nine]
zero:
  br label %join
four:
  br label %join
nine:
  br label %join
join:
  %r = phi i32 [%a, %entry], [%b, %zero], [%c, %four], [%d, %nine]
  ret i32 %r
}
