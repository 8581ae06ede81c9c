; A scope that is declared in the loop says nothing of a load that has left it.
; RUN: verify-pass opt licm %s | FileCheck %s
; RUN: verify-pass licm %s

; CHECK: %v = load i8, ptr %p, align 1{{$}}
; CHECK-NEXT: br label %loop
define i8 @scope_of_one_iteration(ptr %p, i1 noundef %again) {
entry:
  store i8 1, ptr %p, !noalias !0
  br label %loop
loop:
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %v = load i8, ptr %p, !alias.scope !0
  br i1 %again, label %loop, label %exit
exit:
  ret i8 %v
}
!0 = !{!1}
!1 = distinct !{!1, !2}
!2 = distinct !{!2}
