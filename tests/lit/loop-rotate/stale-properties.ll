; Properties on a branch that is no latch mean nothing, and must not begin to when it becomes one.
; RUN: verify-pass opt loop-rotate %s | FileCheck %s --implicit-check-not=llvm.loop
; RUN: verify-pass loop-rotate %s

; CHECK: latch:
; CHECK-NEXT: br i1 %again, label %latch,
define void @properties_of_no_loop(i1 noundef %again) {
entry:
  br label %loop
loop:
  br i1 %again, label %latch, label %exit, !llvm.loop !0
latch:
  br label %loop
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
