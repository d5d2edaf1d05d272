; compile: -mcpu=sm_80
; check: .file 1 "/src/k\303\251.cu"
; check: .loc 1 7 3
; check: st.b32
; check: .loc 1 8 1
; check: ret;
define void @f(ptr %p) !dbg !3 {
  store i32 1, ptr %p, !dbg !4
  ret void, !dbg !5
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: LineTablesOnly)
!2 = !DIFile(filename: "k\C3\A9.cu", directory: "/src")
!3 = distinct !DISubprogram(name: "f", file: !2, line: 6, unit: !1, spFlags: DISPFlagDefinition)
!4 = !DILocation(line: 7, column: 3, scope: !3)
!5 = !DILocation(line: 8, column: 1, scope: !3)
