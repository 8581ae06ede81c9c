; Properties that only one latch has do not pass to the latch that serves both.
; RUN: verify-pass opt loop-simplify %s | FileCheck %s --implicit-check-not=llvm.loop

; CHECK: loop.backedge:
define void @latches_disagree(i1 noundef %plain, i1 noundef %again) {
entry:
  br label %loop
loop:
  br i1 %plain, label %first, label %second
first:
  br label %loop
second:
  br i1 %again, label %loop, label %exit, !llvm.loop !0
exit:
  ret void
}
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
