; A wide counter never repeats within the steps of a run, but its low bits show that it misses its bound.
; RUN: not verify-pass compare %s --engine concrete | FileCheck %s

; CHECK-LABEL: refuted {{.*}} @src_odd_bound
; CHECK-NEXT: the target returns where the source loops forever
define void @src_odd_bound(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 2
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_odd_bound(i64 noundef %n) {
  ret void
}

; With nsw the source overflows in the end, and with a step of 3 it meets every bound.
; CHECK-LABEL: tested {{.*}} @src_overflows
define void @src_overflows(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nsw i64 %i, 2
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_overflows(i64 noundef %n) {
  ret void
}

; CHECK-LABEL: tested {{.*}} @src_odd_step
define void @src_odd_step(i64 noundef %n) {
entry:
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 3
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %done
done:
  ret void
}
define void @tgt_odd_step(i64 noundef %n) {
  ret void
}
