; A hoisted call keeps its location: LLVM demands one of a call that it could inline.
; RUN: verify-pass opt licm %s -o %t
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes=verify -S %t | FileCheck %s

define i8 @pure() memory(none) nounwind willreturn !dbg !3 {
  ret i8 1
}

; CHECK-LABEL: @calls_in_a_loop(
; CHECK-NEXT: entry:
; CHECK-NEXT: call i8 @pure(), !dbg
define i8 @calls_in_a_loop(i1 noundef %again) !dbg !4 {
entry:
  br label %loop
loop:
  %v = call i8 @pure(), !dbg !DILocation(line: 2, scope: !4)
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %v
}

!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "pure", spFlags: DISPFlagDefinition, unit: !1)
!4 = distinct !DISubprogram(name: "calls_in_a_loop", spFlags: DISPFlagDefinition, unit: !1)
