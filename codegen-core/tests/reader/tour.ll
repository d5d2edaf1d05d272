; One of everything that the reader takes. Grüße, café.
source_filename = "tour.c"
target datalayout = "e-p3:32:32-i64:64-A5-G1"
target triple = "tour-unknown-unknown"
module asm "first"
module asm "second\0A"

%pair = type { i32, %inner }
%inner = type <{ i8, [2 x half] }>
%0 = type { ptr }
%"0" = type { i1 }
%handle = type opaque
%word = type i32

$shared = comdat any

@table = internal unnamed_addr addrspace(4) constant [3 x i16] [i16 1, i16 -2, i16 u0xFF], section "ro", align 8
@text = private constant [4 x i8] c"a\22\\\00"
@bytes = global [2 x i8] [i8 1, i8 2]
@zeros = common global %pair { i32 0, %inner zeroinitializer }
@0 = hidden global %0 { ptr getelementptr inbounds (i8, ptr @later, i64 4) }
@"odd name\0A" = weak_odr global %"0" { i1 true }, comdat($shared), !note !0
@later = externally_initialized global %pair { i32 7, %inner <{ i8 1, [2 x half] [half 1.5, half 0xH7C01] }> }
@outside = external thread_local(localexec) addrspace("G") global %handle
@tile = addrspace(3) global [64 x float] poison, align 16
@wide = global i128 -170141183460469231731687303715884105728
@floats = global { float, float, double, bfloat } { float 0x7FF4000000000000, float -0.0, double 1.0e-300, bfloat 2.0 }
@exotic = global { x86_fp80, fp128 } { x86_fp80 0xK3FFF8000000000000000, fp128 0xL00000000000000013FFF000000000000 }
@distance = global i32 trunc (i64 sub (i64 ptrtoint (ptr @later to i64), i64 ptrtoint (ptr @text to i64)) to i32)
@llvm.used = appending global [1 x ptr] [ptr @arithmetic], section "llvm.metadata"
@other = alias i32, ptr @later
@field = internal alias i8, getelementptr (i8, ptr @later, i64 4)

declare i32 @printf(ptr noalias readonly captures(none), ...) nounwind
declare extern_weak fastcc zeroext i1 @callee(ptr byval(%pair) align 8, i8 signext, <2 x float> nofpclass(nan inf))
declare void @llvm.assume(i1 noundef)

define protected %word @arithmetic(i32 noundef range(i32 0, 9) %a, i32, <2 x float> %v) #0 comdat($shared) align 4 {
  %2 = add nuw nsw i32 %a, %0
  %7 = sdiv exact i32 %2, -3
  or disjoint i32 %7, 1
  %"x y" = lshr i32 %8, 2 /* a block comment */
  %small = trunc nuw i32 %"x y" to i5
  %big = zext nneg i5 %small to i200
  %sum = add i200 %big, 1606938044258990275541962092341162602522202993782792835301375
  %same = icmp samesign ult i200 %sum, %big
  %w = fmul fast <2 x float> %v, splat (float 2.5)
  %n = fneg nnan <2 x float> %w
  %less = fcmp nsz ult <2 x float> %n, zeroinitializer
  %pick = select <2 x i1> %less, <2 x float> %n, <2 x float> <float 1.0, float undef>
  %mix = shufflevector <2 x float> %pick, <2 x float> poison, <3 x i32> <i32 1, i32 poison, i32 0>
  %all = shufflevector <3 x float> %mix, <3 x float> %mix, <2 x i32> zeroinitializer
  %put = insertelement <2 x float> %all, float 0x3FB99999A0000000, i64 1
  %lane = extractelement <2 x float> %put, i32 %a
  %half = fptrunc contract float %lane to half
  %back = fptosi half %half to i32
  %bits = bitcast <2 x float> %put to i64
  %agg = insertvalue %pair poison, half %half, 1, 1, 0
  %got = extractvalue %pair %agg, 0
  %frozen = freeze i32 %got
  call void @llvm.assume(i1 true) [ "align"(ptr @later, i64 4) ]
  ret i32 %frozen
}

define void @memory(ptr %p, ptr addrspace(1) %q, <2 x i64> %offsets, i32* %typed) !dbg !12 {
entry:
  %one = alloca %pair, align 8, addrspace(5)
  %many = alloca i8, i64 12, addrspace("A")
  %at = getelementptr inbounds nuw %pair, ptr %p, i64 1, i32 1, i32 1, i16 0, !dbg !13
    #dbg_value(ptr %at, !16, !DIExpression(DW_OP_deref), !13)
  %each = getelementptr nusw float, ptr %p, <2 x i64> %offsets, !dbg !14
  %a = load volatile i32, ptr addrspace(1) %q, !invariant.load !{}, !dbg !13
  %b = load atomic float, ptr %p syncscope("block") acquire, align 4
  store i32 %a, ptr addrspacecast (ptr addrspace(3) @tile to ptr), align 2, !nontemporal !{i32 1}
  store <2 x ptr> <ptr addrspacecast (ptr addrspace(3) @tile to ptr), ptr null>, ptr %typed
  store atomic volatile i32 0, ptr %p seq_cst, align 4
  %old = atomicrmw volatile fmax ptr %p, float %b syncscope("device") monotonic
  %swap = cmpxchg weak ptr addrspace(1) %q, i32 %a, i32 1 acq_rel acquire, align 4
  fence syncscope("block") release
  %address = ptrtoaddr ptr %p to i64
  %next = va_arg ptr %p, i32
  ret void
}

define i32 @control(i32 %n, ptr %f) {
  switch i32 %n, label %loop [
    i32 1, label %done
    i32 2, label %done
  ]
done:
  %result = phi i32 [ %step, %loop ], [ 5, %0 ], [ 5, %0 ]
  ret i32 %result
loop:
  %i = phi i32 [ %step, %loop ], [ 0, %0 ]
  %step = tail call i32 @llvm.smax.i32(i32 %i, i32 %n)
  %printed = call i32 (ptr, ...) @printf(ptr @text, i32 %i, double 1.0)
  %more = notail call fastcc zeroext i1 %f(ptr byval(%pair) align 8 @later, i8 signext 1, <2 x float> undef) #1
  %two = call { i32, float } asm "op $0, $1, $2;", "=r,=f,r"(i32 %i) #1
  call void asm sideeffect "barrier;", "~{memory}"() #1
  call void asm "", "r"(i32 0)
  br i1 %more, label %loop, label %done, !llvm.loop !3
"never runs":
  %self = add i32 %self, 1
  unreachable
}

attributes #0 = { noinline optnone memory(read, argmem: readwrite) uwtable(sync) alignstack=8 "key"="value" "bare" }
attributes #1 = { convergent memory(none) }

!annotations = !{!0, !1}
!annotations = !{!2}
!llvm.module.flags = !{!5}
!llvm.dbg.cu = !{!10}

!0 = !{ptr @memory, !"kernel", i32 1}
!1 = !{i1 true, i64 -5000000000, null, float 1.0, !{!"nested"}}
!2 = distinct !{!2}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.unroll.count", i32 1}
!5 = !{i32 2, !"Debug Info Version", i32 3}
!10 = distinct !DICompileUnit(language: DW_LANG_C, file: !11, producer: "a ) ; !99", emissionKind: FullDebug)
!11 = !DIFile(filename: "tour.c", directory: "/src")
!12 = distinct !DISubprogram(name: "memory", file: !11, type: !DISubroutineType(types: !{}),
                             spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !10)
!13 = !DILocation(line: 3, column: 7, scope: !12)
!14 = !DILocation(line: 40, scope: !15, inlinedAt: !13)
!15 = distinct !DISubprogram(name: "helper", file: !DIFile(filename: "/usr/helper.h", directory: "/src"),
                             type: !DISubroutineType(types: !{}), spFlags: DISPFlagDefinition, unit: !10)
!16 = !DILocalVariable(name: "at", scope: !12)
