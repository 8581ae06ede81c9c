; RUN: verify-pass opt loop-simplify %s -o %t && FileCheck %s <%t && opt-22 -disable-output %t
; RUN: verify-pass loop-simplify %s

declare void @work()
declare i32 @personality(...)

; CHECK-LABEL: @all_three(
; CHECK: loop.preheader:
; CHECK-NEXT: phi i32 [ 0, %entry ], [ 1, %other ]
; CHECK: br i1 %b, label %loop.backedge, label %second{{$}}
; CHECK: loop.backedge:
; CHECK-NEXT: phi i32 [ 2, %loop ], [ 3, %second ]
; CHECK-NEXT: br label %loop, !llvm.loop
; CHECK: done.loopexit:
define void @all_three(i1 %a, i1 %b, i1 %c, ptr %p) {
entry:
  br i1 %a, label %loop, label %other
other:
  br i1 %b, label %loop, label %done
loop:
  %v = phi i32 [ 0, %entry ], [ 1, %other ], [ 2, %loop ], [ 3, %second ]
  store volatile i32 %v, ptr %p
  br i1 %b, label %loop, label %second, !llvm.loop !0
second:
  br i1 %c, label %loop, label %done, !llvm.loop !0
done:
  ret void
}

; CHECK-LABEL: @shared_header(
; CHECK: loop.outer:
; CHECK-NEXT: phi i32 [ 0, %entry ], [ %next, %latch ]
; CHECK: loop:
; CHECK-NEXT: load
define void @shared_header(ptr %p) {
entry:
  br label %loop
loop:
  %v = phi i32 [ 0, %entry ], [ %v, %loop ], [ %next, %latch ]
  %wait = load volatile i1, ptr %p
  br i1 %wait, label %loop, label %latch
latch:
  %next = add i32 %v, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @landing_pad(
; CHECK: pad.loopexit:
; CHECK-NEXT: landingpad
; CHECK: pad.split-lp:
; CHECK-NEXT: landingpad
; CHECK: %e.merged = phi
define void @landing_pad() personality ptr @work {
entry:
  invoke void @work() to label %before unwind label %pad
before:
  br label %loop
loop:
  invoke void @work() to label %loop unwind label %pad
pad:
  %e = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %e
}

; No block can be put on the edge of an indirectbr.
; CHECK-LABEL: @indirect(
; CHECK-NOT: preheader
; CHECK: ret void
define void @indirect(i1 %c) {
entry:
  indirectbr ptr blockaddress(@indirect, %loop), [label %loop]
loop:
  br i1 %c, label %loop, label %done
done:
  ret void
}

; CHECK-LABEL: @dead_entry(
; CHECK-NOT: dead:
; CHECK: ret void
define void @dead_entry(i1 %c) {
entry:
  br label %loop
dead:
  br label %latch
loop:
  br label %latch
latch:
  br i1 %c, label %loop, label %done
done:
  ret void
}

!0 = distinct !{!0}

; CHECK-LABEL: @exit_is_a_header(
; CHECK: second.loopexit:
; CHECK-NEXT: br label %second
define void @exit_is_a_header(i1 noundef %a, i1 noundef %b) {
entry:
  br label %first
first:
  br i1 %a, label %first, label %second
second:
  br i1 %b, label %second, label %exit
exit:
  ret void
}

; CHECK-LABEL: @pad_with_two_latches(
; CHECK: pad:
; CHECK-NEXT: %n = phi i8 [ 0, %pad.preheader ], [ %n.ph, %pad.split-lp ]{{$}}
define i8 @pad_with_two_latches() personality ptr @personality {
entry:
  invoke void @work() to label %exit unwind label %pad
pad:
  %n = phi i8 [ 0, %entry ], [ 1, %pad ], [ 2, %again ]
  %exception = landingpad { ptr, i32 } cleanup
  invoke void @work() to label %again unwind label %pad
again:
  invoke void @work() to label %exit unwind label %pad
exit:
  %r = phi i8 [ 7, %entry ], [ %n, %again ]
  ret i8 %r
}

; An indirectbr goes where its address says, so its edge takes no new block.
; CHECK-LABEL: @indirect_latch(
; CHECK: indirectbr {{.*}}, [label %loop]
define i8 @indirect_latch() {
entry:
  br label %loop
loop:
  %n = phi i8 [ 0, %entry ], [ 1, %indirect ], [ 2, %direct ]
  switch i8 %n, label %exit [ i8 0, label %indirect
                              i8 1, label %direct ]
indirect:
  indirectbr ptr blockaddress(@indirect_latch, %loop), [label %loop]
direct:
  br label %loop
exit:
  ret i8 %n
}

; The only way into the second loop is an exit of the first that cannot be split.
; CHECK-LABEL: @indirectbr_from_loop_to_loop(
; CHECK: indirectbr ptr %to, [label %first, label %second]
define void @indirectbr_from_loop_to_loop(ptr noundef %to) {
entry:
  br label %first
first:
  indirectbr ptr %to, [label %first, label %second]
second:
  br label %second
}
