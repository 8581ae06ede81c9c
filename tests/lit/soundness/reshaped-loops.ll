; Wrong pairs that induction reshapes before it pairs them. The copy must hide no difference.
; RUN: not verify-pass compare %s --engine induction --budget 20 --timeout 600 | FileCheck %s

declare void @see(i32)

; CHECK: unknown {{.*}} @src_progress_promised_around_deleted_loop
; CHECK-NEXT: a loop of the target must make progress
; The deleted loop goes back on the edge that carries the new promise.
define void @src_progress_promised_around_deleted_loop(i1 noundef %c) {
entry:
  br label %outer
outer:
  br i1 %c, label %inner, label %exit
inner:
  %i = phi i32 [ 0, %outer ], [ %next, %inner ]
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 10
  br i1 %more, label %inner, label %latch
latch:
  br label %outer
exit:
  ret void
}

define void @tgt_progress_promised_around_deleted_loop(i1 noundef %c) {
entry:
  br label %outer
outer:
  br i1 %c, label %outer, label %exit, !llvm.loop !0
exit:
  ret void
}

; CHECK: unknown {{.*}} @src_inexact_step_would_trap
; CHECK-NEXT: no proof that a floating-point counter stays exact
; The float stops at 2^24. Only an integer in its place divides by zero.
define void @src_inexact_step_would_trap() {
entry:
  br label %loop
loop:
  %f = phi float [ 16777214.0, %entry ], [ %next, %loop ]
  %next = fadd float %f, 1.0
  %n = fptosi float %next to i32
  %d = sub i32 16777217, %n
  %q = udiv i32 100, %d
  call void @see(i32 %q)
  br label %loop
}

define void @tgt_inexact_step_would_trap() {
entry:
  br label %loop
loop:
  %i = phi i32 [ 16777214, %entry ], [ %n, %loop ]
  %n = add i32 %i, 1
  %d = sub i32 16777217, %n
  %q = udiv i32 100, %d
  call void @see(i32 %q)
  br label %loop
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.mustprogress"}
