; verify-pass case, format 1
; command: verify-pass loop-rotate %s --opt opt-22
; expect: refuted
; kind: undefined-behaviour
; reason: the target has undefined behaviour (it must make progress, and never does again) where the source loops forever
; witness: w1
; known: a fault of LLVM 15, 16, 19 and 22
; note: An llvm.loop that means nothing on the header's branch stays on it when that becomes the latch, and makes an endless loop undefined.

define void @f() {
entry:
  br label %loop

loop:
  br i1 false, label %exit, label %body, !llvm.loop !0

body:
  br label %loop

exit:
  ret void
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}

; LLVM 22.1.8: opt-22 -S -passes=loop-rotate gives
; define void @f() {
; entry:
;   br label %loop
; loop:
;   br i1 false, label %exit, label %loop, !llvm.loop !{!{...}, !{...}}
; exit:
;   ret void
; }
