; RUN: verify-pass opt indvars %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t 2>&1 | not grep .

target datalayout = "e-n8:16:32:64"

; The variables follow the wide counter. One that describes a sunk value is restated.
; CHECK: #dbg_value(i32 %n, ![[#]], !DIExpression(DW_OP_plus_uconst, 5, DW_OP_stack_value)
; CHECK: #dbg_value(i64 %indvars.iv, ![[#]], !DIExpression(DW_OP_LLVM_convert, 64, DW_ATE_unsigned, DW_OP_LLVM_convert, 32, DW_ATE_unsigned, DW_OP_stack_value)
; CHECK: %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1, !dbg
; CHECK: icmp ne i64 %indvars.iv.next, 8, !dbg
; CHECK: #dbg_value(i64 %indvars.iv.next,
define i32 @f(ptr %p, i32 %n) !dbg !3 {
entry:
  %late = add i32 %n, 5
    #dbg_value(i32 %late, !5, !DIExpression(), !7)
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
    #dbg_value(i32 %i, !5, !DIExpression(), !7)
  %x = sext i32 %i to i64
  %at = getelementptr i8, ptr %p, i64 %x
  store i8 0, ptr %at
  %next = add nsw i32 %i, 1, !dbg !7
    #dbg_value(i32 %next, !5, !DIExpression(), !7)
  %more = icmp slt i32 %next, 8, !dbg !7
  br i1 %more, label %loop, label %done
done:
  ret i32 %late
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "f.c", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "f", file: !1, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = !DILocalVariable(name: "i", scope: !3, type: !6)
!6 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!7 = !DILocation(line: 2, scope: !3)
