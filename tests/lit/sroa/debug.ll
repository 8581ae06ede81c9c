; A variable in a slot that is cut is described in fragments.
; RUN: verify-pass opt sroa --stats %s -o %t 2>&1 | FileCheck %s --check-prefix=STATS
; RUN: FileCheck %s < %t
; RUN: opt-22 -passes=verify -disable-output %t 2>&1 | count 0
; STATS: 2 {{.*}}slots split

; CHECK-LABEL: @pair(
; CHECK-DAG: #dbg_value(i32 %x, [[PAIR:![0-9]+]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
; CHECK-DAG: #dbg_value(i32 %y, [[PAIR]], !DIExpression(DW_OP_LLVM_fragment, 32, 32)
; CHECK-NOT: #dbg_declare
define i32 @pair(i32 %x, i32 %y) !dbg !3 {
  %slot = alloca { i32, i32 }
    #dbg_declare(ptr %slot, !4, !DIExpression(), !6)
  %second = getelementptr inbounds i8, ptr %slot, i64 4
  store i32 %x, ptr %slot
  store i32 %y, ptr %second
  %a = load i32, ptr %slot
  %b = load i32, ptr %second
  %sum = add i32 %a, %b
  ret i32 %sum
}

; CHECK-LABEL: @half_in_memory(
; CHECK-DAG: #dbg_declare(ptr %slot, [[HALF:![0-9]+]], !DIExpression(DW_OP_plus_uconst, 4, DW_OP_LLVM_fragment, 32, 32)
; CHECK-DAG: #dbg_value(i32 %x, [[HALF]], !DIExpression(DW_OP_LLVM_fragment, 0, 32)
define i32 @half_in_memory(i32 %x) !dbg !7 {
  %slot = alloca { i32, i32 }, align 8
    #dbg_declare(ptr %slot, !8, !DIExpression(), !9)
  %second = getelementptr inbounds i8, ptr %slot, i64 4
  store i32 %x, ptr %slot
  store volatile i32 1, ptr %second
  %a = load i32, ptr %slot
  ret i32 %a
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "pair.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "pair", file: !1, type: !10, unit: !0, spFlags: DISPFlagDefinition)
!4 = !DILocalVariable(name: "p", scope: !3, type: !5)
!5 = !DIDerivedType(tag: DW_TAG_typedef, name: "Pair", baseType: !11)
!6 = !DILocation(line: 1, scope: !3)
!7 = distinct !DISubprogram(name: "half", file: !1, type: !10, unit: !0, spFlags: DISPFlagDefinition)
!8 = !DILocalVariable(name: "h", scope: !7, type: !5)
!9 = !DILocation(line: 2, scope: !7)
!10 = !DISubroutineType(types: !{null})
!11 = !DICompositeType(tag: DW_TAG_structure_type, name: "pair", size: 64)
